#include "config.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "app/bd-keys.h"
#include "app/bd-menus.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "base/bd-error.h"
#include "profile/bd-causal-builder.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-plain-text.h"

G_DEFINE_FINAL_TYPE (BdBacktrackPage, bd_backtrack_page, BD_TYPE_PAGE)

void
bd_backtrack_page_show_message (BdBacktrackPage *self, const char *title, const char *text)
{
  g_autofree char *markup = bd_excerpt_markup (text);

  adw_status_page_set_title (self->message, title);
  adw_status_page_set_description (self->message, markup);
  gtk_stack_set_visible_child_name (self->states, "message");
}

static char *
dup_caption (BdBacktrackPage *self)
{
  const BdObjectiveGroup *group = bd_backtrack_page_get_group (self);
  const BdWalk *walk = self->walk;
  const char *kind = bd_objective_kind_get_title (walk->path->objective.kind);
  g_autofree char *thread = bd_wording_track (walk->profile, walk->path->track);
  g_autofree char *time =
      bd_format_duration ((double) (walk->path->objective.time_ns - walk->profile->range.start_ns));
  /* Translators: as in "Mark at 1.20 s on Main". */
  g_autofree char *place = g_strdup_printf (_ ("%s at %s on %s"), kind, time, thread);

  if (group == NULL || group->n_occurrences == 1)
    return g_steal_pointer (&place);
  if (group->n_known > 0 && self->choice.occurrence == group->worst)
    return g_strdup_printf (_ ("%s · occurrence %'u of %'u, the slowest"), place,
                            self->choice.occurrence + 1, group->n_occurrences);

  return g_strdup_printf (_ ("%s · occurrence %'u of %'u"), place, self->choice.occurrence + 1,
                          group->n_occurrences);
}

static void
show_selection (BdBacktrackPage *self)
{
  const BdCriticalPathBox *box = bd_critical_path_lanes_get_box (self->view->selected);
  gboolean is_segment = box != NULL && box->type == BD_CRITICAL_PATH_BOX_SEGMENT;

  if (self->walk == NULL)
    return;

  bd_table_select (self->segments, is_segment ? box->index : BD_NONE);
  bd_page_set_details (BD_PAGE (self), bd_backtrack_details_new (self->walk, box));
  bd_page_refresh_actions (self);
}

void
bd_backtrack_page_select (BdBacktrackPage *self, BdLaneSpot spot)
{
  bd_lane_view_set_selected (self->view, spot);
  bd_lane_view_reveal_selected (self->view);
  show_selection (self);
}

/* A range that has nothing to do with the path would shade all of it. */
static void
follow_range (BdBacktrackPage *self)
{
  BdRange range = bd_document_get_query (bd_page_get_document (BD_PAGE (self)))->range;
  BdRange bounds = self->view->axis.bounds;
  gboolean overlaps = range.start_ns < bounds.end_ns && range.end_ns > bounds.start_ns;

  bd_lane_view_set_range (self->view, overlaps ? range : BD_RANGE_ALL);
}

static void
show_answer (BdBacktrackPage *self)
{
  const BdWalk *walk = self->walk;
  g_autofree char *caption = dup_caption (self);
  g_autoptr (BdDiagnostic) dead_end = bd_critical_path_dup_warning (walk->path, walk->graph);
  GtkBox *warning = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  bd_show_line (self->caption, caption);
  bd_show_line (self->answer, walk->answer);
  bd_page_set_action_text (BD_PAGE (self), "backtrack-answer", walk->answer);
  bd_details_add_warnings (warning, (const BdDiagnostic *[]){ dead_end, NULL });
  adw_bin_set_child (self->warning, GTK_WIDGET (warning));
  gtk_widget_set_visible (GTK_WIDGET (self->bar), walk->path->segments.len > 0);
  gtk_widget_set_child_visible (GTK_WIDGET (self->view), walk->path->segments.len > 0);
  bd_lane_view_set_bounds (self->view, walk->path->range);
  follow_range (self);
}

/* While the page had nothing to show, it held the focus itself. */
static void
reveal_content (BdBacktrackPage *self)
{
  gboolean had_focus = gtk_widget_is_focus (GTK_WIDGET (self->states));

  gtk_stack_set_visible_child_name (self->states, "content");
  gtk_widget_set_focusable (GTK_WIDGET (self->states), FALSE);
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

void
bd_backtrack_page_take_walk (BdBacktrackPage *self, BdWalk *walk)
{
  g_autoptr (BdWalk) old = self->walk;
  BdCriticalPathLanes *lanes = walk != NULL ? walk->lanes : NULL;

  if (lanes != NULL)
    lanes->whole.lane.is_pinned = TRUE;
  if (old != NULL && lanes != NULL)
    lanes->whole.lane.fold = old->lanes->whole.lane.fold;

  self->walk = walk;
  bd_lane_view_set_selected (self->view, BD_LANE_SPOT_NONE);
  bd_lane_view_set_lanes (self->view,
                          lanes != NULL && walk->path->segments.len > 0 ? lanes->list : NULL);
  bd_critical_path_bar_set_path (self->bar, walk != NULL ? walk->path : NULL);
  bd_backtrack_page_fill_path_tables (self);
  bd_backtrack_page_fill_tally_tables (self);
  if (walk == NULL)
    {
      bd_page_set_details (BD_PAGE (self), NULL);
      return;
    }

  show_answer (self);
  reveal_content (self);
}

static void
bd_backtrack_page_update (BdPage *page, BdChanges changes)
{
  BdBacktrackPage *self = BD_BACKTRACK_PAGE (page);

  if (changes & BD_CHANGED_PROFILE)
    bd_backtrack_page_load (self);
  follow_range (self);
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
      self->choice = BD_BACKTRACK_NO_CHOICE;
      bd_table_clear (self->objectives);
      bd_backtrack_page_take_walk (self, NULL);
    }

  g_clear_pointer (&self->tally, bd_critical_path_tally_free);
  g_clear_pointer (&self->catalog, bd_catalog_free);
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
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, warning);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, bar);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, view);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, filter);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, objectives_box);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, section_buttons);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, sections);
  gtk_widget_class_bind_template_callback (widget_class, bd_page_set_hint);
  gtk_widget_class_bind_template_callback (widget_class, bd_page_refresh_actions);
  gtk_widget_class_bind_template_callback (widget_class, show_selection);
  gtk_widget_class_bind_template_callback (widget_class, range_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, context_menu_cb);
}

static void
bd_backtrack_page_init (BdBacktrackPage *self)
{
  self->choice = BD_BACKTRACK_NO_CHOICE;
  self->own_needs =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_hash_table_unref);
  self->listed_groups = g_array_new (FALSE, FALSE, sizeof (guint32));

  gtk_widget_init_template (GTK_WIDGET (self));
  bd_backtrack_page_add_tables (self);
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
  .is_available = is_available,
  .commands = bd_backtrack_page_commands,
};
