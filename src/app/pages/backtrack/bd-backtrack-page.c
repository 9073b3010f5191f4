#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-keys.h"
#include "app/bd-menus.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "app/workspace/bd-wrap-layout.h"
#include "base/bd-error.h"
#include "profile/bd-causal-builder.h"

G_DEFINE_FINAL_TYPE (BdBacktrackPage, bd_backtrack_page, BD_TYPE_PAGE)

static void
objective_selected_cb (BdBacktrackPage *self, BdItem item)
{
  if (item == BD_NONE)
    return;

  guint32 occurrence;
  guint32 group = bd_objective_rows_get_group (&self->objective_rows, item, &occurrence);

  bd_backtrack_page_choose (self, group, occurrence);
}

static void
take_first_match_cb (BdBacktrackPage *self)
{
  if (bd_table_get_n_rows (self->objectives) == 0)
    return;

  if (bd_table_get_selected (self->objectives) == BD_NONE)
    objective_selected_cb (self, bd_table_get_item (self->objectives, 0));
  gtk_widget_grab_focus (GTK_WIDGET (self->objectives));
}

/* The longest delay of a blocker may lie in another recording, whose paths are not drawn. */
static void
blocker_selected_cb (BdBacktrackPage *self, BdItem item)
{
  if (item == BD_NONE || self->walk == NULL)
    return;

  guint32 index = self->blocker_rows->indexes[item];
  const BdRankedBlocker *blocker = index != BD_NONE ? &self->ranked->ranking.blockers[index] : NULL;
  gboolean is_whole_group = self->choice.is_whole_group;

  if (blocker == NULL ||
      (is_whole_group && blocker->worst_path >= bd_backtrack_page_get_group (self)->n_occurrences))
    bd_backtrack_page_select (self, BD_LANE_SPOT_NONE);
  else
    bd_backtrack_page_seek_blocker (
        self, is_whole_group ? blocker->worst_path : self->choice.occurrence, blocker->worst.range);
}

static void
segment_selected_cb (BdBacktrackPage *self, BdItem item)
{
  bd_backtrack_page_select (self, item != BD_NONE
                                      ? (BdLaneSpot){ &self->walk->lanes->whole.lane,
                                                      BD_CRITICAL_PATH_ROW_SEGMENTS, item }
                                      : BD_LANE_SPOT_NONE);
}

static void
need_selected_cb (BdBacktrackPage *self, BdItem item)
{
  guint32 need = item != BD_NONE ? self->walk->choices.items[item].need : BD_NONE;

  bd_backtrack_page_select (self, need != BD_NONE && self->walk->path->segments.len > 0
                                      ? (BdLaneSpot){ &self->walk->lanes->needs.lane, need, need }
                                      : BD_LANE_SPOT_NONE);
}

static void
need_toggled_cb (BdBacktrackPage *self, BdItem item)
{
  const BdNeedChoice *choice = &self->walk->choices.items[item];

  if (choice->is_optional)
    bd_backtrack_page_toggle_need (self,
                                   bd_causal_graph_get_name (self->walk->graph, choice->name));
}

static void
kind_toggled_cb (BdBacktrackPage *self, BdItem item)
{
  self->budgets.counted ^=
      BD_SEGMENT_KINDS_ALL & 1u << bd_critical_path_rows_get_kind (&self->kind_rows, item);
  bd_backtrack_page_show_summary (self);
}

/* A text that cannot be read sets no budgets, so that none seems to be met. */
static void
budgets_changed_cb (BdBacktrackPage *self)
{
  GtkWidget *entry = GTK_WIDGET (self->budget_entry);
  g_autoptr (GError) error = NULL;

  self->budgets.percentile = gtk_adjustment_get_value (self->percentile);
  if (!bd_budgets_parse_limits (&self->budgets, _ ("Budget"),
                                gtk_editable_get_text (self->budget_entry), &error))
    bd_budgets_parse_limits (&self->budgets, "", "", NULL);

  (error != NULL ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (entry, "error");
  bd_page_set_hint (BD_PAGE (self), error != NULL ? error->message : NULL);
  bd_backtrack_page_show_summary (self);
}

static void
stop_filter_cb (BdBacktrackPage *self)
{
  gtk_editable_set_text (self->filter, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->objectives));
}

static void
add_objectives (BdBacktrackPage *self)
{
  static const BdShownColumn shown[] = {
    { "median_ms", .width_chars = 7 },
    { "p95_ms", .width_chars = 7 },
    { "count", .width_chars = 5 },
    { "name" },
    { NULL },
  };
  BdTable *table = self->objectives = bd_table_new (_ ("Objectives"), &bd_objective_source, shown);

  gtk_box_append (self->objectives_box, GTK_WIDGET (table));

  bd_page_give_table_menu (table, NULL);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (gtk_widget_grab_focus), self);
  g_signal_connect_swapped (self->filter, "changed", G_CALLBACK (bd_backtrack_page_list_objectives),
                            self);
  g_signal_connect_swapped (self->filter, "stop-search", G_CALLBACK (stop_filter_cb), self);
  g_signal_connect_swapped (self->filter, "activate", G_CALLBACK (take_first_match_cb), self);
  g_signal_connect_swapped (table, "selection-changed", G_CALLBACK (objective_selected_cb), self);
}

static void
activated_cb (GtkWidget *page)
{
  gtk_widget_activate_action (page, "win.backtrack-zoom-to-selection", NULL);
}

static void
add_section (BdBacktrackPage *self, const char *name, const char *title, gpointer content)
{
  bd_add_choice (self->section_buttons, "win.backtrack-section", name, title, NULL);
  gtk_stack_add_named (self->sections, content, name);
}

static void
add_summary (BdBacktrackPage *self)
{
  static const BdShownColumn shown[] = {
    { "path_ms" },
    { "median_ms", .width_chars = 7 },
    { "p95_ms", .width_chars = 7 },
    { "budget", .width_chars = 15 },
    { "kind" },
    { NULL },
  };

  self->kinds = bd_table_new (_ ("Kinds"), &bd_kind_source, shown);
  gtk_box_append (self->kinds_box, GTK_WIDGET (self->kinds));
  bd_wrap_children (self->budget_row);
  add_section (self, "kinds", _ ("Summary"), self->kinds_box);
  bd_page_give_table_menu (self->kinds, NULL);
  g_signal_connect_swapped (self->kinds, "toggled", G_CALLBACK (kind_toggled_cb), self);
}

/* For a table whose rows are in the lanes. */
static BdTable *
add_table (BdBacktrackPage *self,
           const char *name,
           const char *title,
           const BdTableSource *source,
           const BdShownColumn *shown,
           void (*selected_cb) (BdBacktrackPage *self, BdItem item))
{
  BdTable *table = bd_table_new (title, source, shown);

  add_section (self, name, title, table);
  bd_page_give_table_menu (table, "backtrack-menu");
  g_signal_connect_swapped (table, "selection-changed", G_CALLBACK (selected_cb), self);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (activated_cb), self);
  return table;
}

static void
add_tables (BdBacktrackPage *self)
{
  static const BdShownColumn blockers[] = {
    { "blocked_ms" }, { "paths", .width_chars = 5 }, { "name" }, { "relation", .width_chars = 9 },
    { NULL },
  };
  static const BdShownColumn segments[] = {
    { "start_ms", .width_chars = 7 },
    { "duration_ms" },
    { "kind", .width_chars = 8 },
    { "short_name" },
    { NULL },
  };
  static const BdShownColumn needs[] = {
    { "time_ms", .width_chars = 7 },
    { "slack_ms", .width_chars = 11 },
    { "name" },
    { NULL },
  };

  add_objectives (self);
  self->blockers = add_table (self, "blockers", _ ("Blockers"), &bd_folded_blocker_source, blockers,
                              blocker_selected_cb);
  self->segments = add_table (self, "segments", _ ("Segments"), &bd_segment_source, segments,
                              segment_selected_cb);
  add_summary (self);
  self->needs =
      add_table (self, "needs", _ ("Sub-objectives"), &bd_need_source, needs, need_selected_cb);
  g_signal_connect_swapped (self->needs, "toggled", G_CALLBACK (need_toggled_cb), self);
  bd_table_set_empty_text (self->needs, _ ("Marks set during the path can be added here."));
}

static void
bd_backtrack_page_update (BdPage *page, BdChanges changes)
{
  BdBacktrackPage *self = BD_BACKTRACK_PAGE (page);
  const BdProfile *profile = bd_document_get_profile (bd_page_get_document (page));

  if (changes & BD_CHANGED_PROFILE)
    {
      g_autoptr (BdQuery) query = bd_objectives_query_new (profile, FALSE);

      gtk_widget_set_visible (self->browser_button, query->tracks != NULL);
      bd_backtrack_page_load (self);
    }
  bd_backtrack_page_follow_range (self);
}

static void
range_selected_cb (BdPage *self, gint64 start_ns, gint64 end_ns)
{
  bd_document_set_range (bd_page_get_document (self), (BdRange){ start_ns, end_ns });
}

static void
context_menu_cb (BdBacktrackPage *self, double x, double y)
{
  bd_page_popup_menu (BD_PAGE (self), bd_menus_get ("backtrack-menu"), GTK_WIDGET (self->view), x,
                      y);
}

static gboolean
bd_backtrack_page_grab_focus (GtkWidget *widget)
{
  BdBacktrackPage *self = BD_BACKTRACK_PAGE (widget);

  if (self->walk == NULL)
    return gtk_widget_grab_focus (GTK_WIDGET (self->states));

  return gtk_widget_grab_focus (self->walk->path->segments.len > 0 ? GTK_WIDGET (self->view)
                                                                   : GTK_WIDGET (self->objectives));
}

static void
bd_backtrack_page_dispose (GObject *object)
{
  BdBacktrackPage *self = BD_BACKTRACK_PAGE (object);

  if (self->own_needs != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->view, self);
      g_signal_handlers_disconnect_by_data (self->budget_entry, self);
      g_signal_handlers_disconnect_by_data (self->percentile, self);
      self->choice = BD_BACKTRACK_NO_CHOICE;
      bd_table_clear (self->objectives);
      bd_backtrack_page_take_walk (self, NULL);
    }

  g_clear_pointer (&self->tally, bd_critical_path_tally_free);
  g_clear_pointer (&self->catalog, bd_catalog_free);
  g_clear_pointer (&self->recordings, g_hash_table_unref);
  g_clear_pointer (&self->awaited_paths, g_strfreev);
  g_clear_pointer (&self->own_needs, g_hash_table_unref);
  g_clear_pointer (&self->listed_groups, g_array_unref);

  G_OBJECT_CLASS (bd_backtrack_page_parent_class)->dispose (object);
}

static BdImage *
bd_backtrack_page_create_image (BdPage *page, GError **error)
{
  BdImageSubject subject = bd_page_get_image_subject (page);
  const BdWalk *walk = BD_BACKTRACK_PAGE (page)->walk;

  if (walk != NULL)
    return bd_image_new_backtrack (&subject, walk->lanes);

  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, _ ("Choose an objective first."));
  return NULL;
}

static void
bd_backtrack_page_reword (BdPage *page)
{
  bd_critical_path_lanes_reword (BD_BACKTRACK_PAGE (page)->walk->lanes,
                                 bd_document_get_profile (bd_page_get_document (page)));
}

static void
bd_backtrack_page_class_init (BdBacktrackPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_backtrack_page_dispose;
  widget_class->grab_focus = bd_backtrack_page_grab_focus;
  BD_PAGE_CLASS (klass)->update = bd_backtrack_page_update;
  BD_PAGE_CLASS (klass)->create_image = bd_backtrack_page_create_image;
  BD_PAGE_CLASS (klass)->reword = bd_backtrack_page_reword;

  g_type_ensure (BD_TYPE_LANE_VIEW);
  g_type_ensure (BD_TYPE_CRITICAL_PATH_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, BD_RESOURCES
                                               "/pages/backtrack/bd-backtrack-page.ui");
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, states);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, message);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, caption);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, answer);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, advice);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, summary);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, warning);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, bar);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, view);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, filter);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, objectives_box);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, section_buttons);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, sections);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, browser_button);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, kinds_box);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, budget_row);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, budget_entry);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, percentile);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, remove_button);
  gtk_widget_class_bind_template_callback (widget_class, bd_page_set_hint);
  gtk_widget_class_bind_template_callback (widget_class, bd_page_refresh_actions);
  gtk_widget_class_bind_template_callback (widget_class, bd_backtrack_page_show_selection);
  gtk_widget_class_bind_template_callback (widget_class, budgets_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, range_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, context_menu_cb);
}

static void
bd_backtrack_page_init (BdBacktrackPage *self)
{
  self->choice = BD_BACKTRACK_NO_CHOICE;
  self->own_needs =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_hash_table_unref);
  self->recordings = bd_recordings_new ();
  self->budgets = bd_budgets ();
  self->listed_groups = g_array_new (FALSE, FALSE, sizeof (guint32));

  gtk_widget_init_template (GTK_WIDGET (self));
  add_tables (self);
  bd_keys_add (self, BD_KEYS_BACKTRACK);
}

static gboolean
is_available (const BdProfile *profile)
{
  return profile->has_time && bd_profile_has_side_tables (profile, &bd_causal_graph_type);
}

const BdPageInfo bd_backtrack_page_info = {
  .name = "backtrack",
  /* Translators: the view of the critical path from an input to its result. Keep it short. */
  .title = N_ ("Backtrack"),
  .get_type = bd_backtrack_page_get_type,
  .ignores_query = TRUE,
  .is_available = is_available,
  .commands = bd_backtrack_page_commands,
};
