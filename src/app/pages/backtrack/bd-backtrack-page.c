#include "config.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "app/bd-actions.h"
#include "app/bd-keys.h"
#include "app/bd-menus.h"
#include "app/bd-messages.h"
#include "app/pages/backtrack/bd-backtrack-details.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "base/bd-error.h"
#include "paint/backtrack/bd-critical-path-overlay.h"
#include "profile/bd-causal-builder.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-critical-path-box-text.h"
#include "report/wording/bd-diagnostic-text.h"
#include "widgets/bd-plain-text.h"

G_DEFINE_FINAL_TYPE (BdBacktrackPage, bd_backtrack_page, BD_TYPE_PAGE)

#define NO_CHOICE ((BdBacktrackChoice){ .group = BD_NONE, .track = BD_NONE })

/* NULL when a point or nothing is chosen. */
static const BdObjectiveGroup *
get_chosen_group (BdBacktrackPage *self)
{
  return self->choice.group != BD_NONE ? &self->catalog->list->groups.items[self->choice.group]
                                       : NULL;
}

static const BdCriticalPathBox *
get_selected_box (BdBacktrackPage *self)
{
  return bd_critical_path_lanes_get_box (bd_lane_view_get_selected (self->view));
}

static BdTrackIndex
get_selected_track (BdBacktrackPage *self)
{
  const BdCriticalPathBox *box = get_selected_box (self);

  return box != NULL ? bd_critical_path_box_get_track (box, self->walk->graph, self->walk->path)
                     : BD_NONE;
}

/* Work that a thread ran has causes of its own. A wait is on this path already. */
static gboolean
is_work (const BdWalk *walk, const BdCriticalPathBox *box)
{
  if (box->type == BD_CRITICAL_PATH_BOX_SEGMENT)
    return walk->path->segments.items[box->index].kind == BD_SEGMENT_RUN;

  return box->type != BD_CRITICAL_PATH_BOX_PHASE;
}

static void
show_in_actions (BdBacktrackPage *self)
{
  BdPage *page = BD_PAGE (self);
  const BdWalk *walk = self->walk;

  if (walk == NULL)
    return;

  gboolean has_track = get_selected_track (self) != BD_NONE;
  g_autofree char *selection = bd_lane_spot_describe (bd_lane_view_get_selected (self->view));

  bd_page_enable_action (page, "backtrack-zoom-to-selection", get_selected_box (self) != NULL);
  bd_page_enable_action (page, "backtrack-show-in", has_track);
  bd_page_enable_action (page, "backtrack-from-selection",
                         has_track && is_work (walk, get_selected_box (self)));
  bd_page_set_action_state (
      page, "backtrack-threads",
      g_variant_new_boolean (walk->lanes->whole.lane.fold != BD_LANE_COLLAPSED));
  bd_page_set_action_text (page, "backtrack-objective",
                           bd_objective_get_title (&walk->path->objective, walk->graph));
  bd_page_set_action_text (page, "backtrack-answer", walk->answer);
  bd_page_set_action_text (page, "backtrack-selection", selection);
}

static const char *
get_group_name (const BdCatalog *catalog, guint32 group)
{
  return bd_causal_graph_get_name (catalog->graph, catalog->list->groups.items[group].name);
}

static void
show_message (BdBacktrackPage *self, const char *title, const char *description)
{
  g_autofree char *markup = bd_excerpt_markup (description);

  adw_status_page_set_title (self->message, title);
  adw_status_page_set_description (self->message, markup);
  gtk_stack_set_visible_child_name (self->states, "message");
}

static char *
dup_caption (BdBacktrackPage *self)
{
  const BdObjectiveGroup *group = get_chosen_group (self);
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
  const BdCriticalPathBox *box =
      bd_critical_path_lanes_get_box (bd_lane_view_get_selected (self->view));
  gboolean is_segment = box != NULL && box->type == BD_CRITICAL_PATH_BOX_SEGMENT;

  if (self->walk == NULL)
    return;

  bd_table_select (self->segments, is_segment ? box->index : BD_NONE);
  bd_page_set_details (BD_PAGE (self), bd_backtrack_details_new (self->walk, box));
  show_in_actions (self);
}

static void
select_spot (BdBacktrackPage *self, BdLaneSpot spot)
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
  BdRange bounds = bd_lane_view_get_axis (self->view)->bounds;
  gboolean overlaps = range.start_ns < bounds.end_ns && range.end_ns > bounds.start_ns;

  bd_lane_view_set_range (self->view, overlaps ? range : BD_RANGE_ALL);
}

/* Hands @walk, which may be NULL, to the widgets, so that the one before can be freed. */
static void
take_walk (BdBacktrackPage *self, BdWalk *walk)
{
  g_autoptr (BdWalk) old = self->walk;
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  BdCriticalPathLanes *lanes = walk != NULL ? walk->lanes : NULL;

  if (lanes != NULL)
    lanes->whole.lane.is_pinned = TRUE;
  if (old != NULL && lanes != NULL)
    lanes->whole.lane.fold = old->lanes->whole.lane.fold;

  self->walk = walk;
  bd_lane_view_set_selected (self->view, BD_LANE_SPOT_NONE);
  bd_lane_view_set_lanes (self->view,
                          lanes != NULL && walk->path->segments.len > 0 ? lanes->list : none);
  bd_lane_view_set_overlay (self->view, lanes != NULL ? bd_critical_path_overlay_paint : NULL,
                            lanes);
  bd_critical_path_bar_set_lanes (self->bar, lanes);
  bd_backtrack_page_fill_path_tables (self);
  bd_backtrack_page_fill_tally_tables (self);
}

static void
show_answer (BdBacktrackPage *self)
{
  const BdWalk *walk = self->walk;
  g_autofree char *caption = dup_caption (self);
  g_autoptr (BdDiagnostic) dead_end = bd_critical_path_dup_warning (walk->path, walk->graph);
  g_autofree char *warning = bd_diagnostic_describe (dead_end);

  bd_show_line (self->caption, caption);
  bd_show_line (self->answer, walk->answer);
  bd_show_line (self->warning, warning);
  gtk_widget_set_visible (self->warning_box, dead_end != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->bar), walk->path->segments.len > 0);
  gtk_widget_set_child_visible (GTK_WIDGET (self->view), walk->path->segments.len > 0);
  bd_lane_view_set_bounds (self->view, walk->path->range);
  follow_range (self);
}

static void
select_wanted_blocker (BdBacktrackPage *self)
{
  BdRange range = self->wanted_blocker;

  self->wanted_blocker = (BdRange){ 0 };
  select_spot (self, range.start_ns < range.end_ns
                         ? bd_critical_path_lanes_find_blocker (self->walk->lanes, range)
                         : BD_LANE_SPOT_NONE);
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

static void
walk_made_cb (gpointer owner, gpointer result, const GError *error)
{
  BdBacktrackPage *self = owner;

  take_walk (self, result);
  if (result == NULL)
    {
      bd_page_set_details (owner, NULL);
      show_message (self, _ ("The Path Cannot Be Found"), error->message);
      return;
    }

  show_answer (self);
  reveal_content (self);
  select_wanted_blocker (self);
}

static const BdJobKind walk_job = {
  .run = bd_walk_make,
  .done = walk_made_cb,
  .free_input = (GDestroyNotify) bd_walk_order_free,
  .free_result = (GDestroyNotify) bd_walk_free,
};

static void
take_tally (BdBacktrackPage *self, BdCriticalPathTally *tally)
{
  G_GNUC_UNUSED g_autoptr (BdCriticalPathTally) old = self->tally;

  self->tally = tally;
  bd_backtrack_page_fill_tally_tables (self);
}

static void
tally_made_cb (gpointer owner, gpointer result, const GError *error)
{
  take_tally (owner, result);
  if (result == NULL)
    bd_table_show_error (BD_BACKTRACK_PAGE (owner)->blockers, error);
}

static const BdJobKind tally_job = {
  .run = bd_critical_path_tally_make,
  .done = tally_made_cb,
  .free_input = (GDestroyNotify) bd_walk_order_free,
  .free_result = (GDestroyNotify) bd_critical_path_tally_free,
};

/* All points share one set. */
static GHashTable *
get_own_needs (BdBacktrackPage *self)
{
  const char *objective =
      self->choice.group != BD_NONE ? get_group_name (self->catalog, self->choice.group) : "";
  GHashTable *names = g_hash_table_lookup (self->own_needs, objective);

  if (names == NULL)
    {
      names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      g_hash_table_insert (self->own_needs, g_strdup (objective), names);
    }

  return names;
}

static BdWalkOrder *
new_order (BdBacktrackPage *self, guint32 first_occurrence, guint32 n_occurrences)
{
  const BdObjectiveList *list = self->catalog->list;
  const BdObjectiveGroup *group = get_chosen_group (self);
  GHashTable *needs = get_own_needs (self);
  BdWalkOrder *order = bd_walk_order_new (self->catalog->profile);

  order->track = self->choice.track;
  order->time_ns = self->choice.time_ns;
  for (guint32 i = 0; group != NULL && i < n_occurrences; i++)
    g_array_append_vals (order->objectives, &group->occurrences[first_occurrence + i].objective, 1);
  for (guint32 i = 0; g_hash_table_size (needs) > 0 && i < list->groups.len; i++)
    if (g_hash_table_contains (needs, get_group_name (self->catalog, i)))
      g_array_append_val (order->needs, list->groups.items[i].name);

  return order;
}

static void
start_walk (BdBacktrackPage *self)
{
  bd_job_start (bd_page_get_job (self, &walk_job), new_order (self, self->choice.occurrence, 1));
}

static void
start_tally (BdBacktrackPage *self)
{
  const BdObjectiveGroup *group = get_chosen_group (self);

  if (group != NULL && group->n_occurrences > 1)
    bd_job_start (bd_page_get_job (self, &tally_job), new_order (self, 0, group->n_occurrences));
  else
    bd_job_cancel (bd_page_get_job (self, &tally_job));
  take_tally (self, NULL);
}

/* An @occurrence of BD_NONE is the whole group, of which the slowest is drawn. */
static void
choose (BdBacktrackPage *self, guint32 group, guint32 occurrence)
{
  const BdObjectiveGroup *row = &self->catalog->list->groups.items[group];
  gboolean is_new_group = group != self->choice.group;

  self->choice = (BdBacktrackChoice){ group, occurrence != BD_NONE ? occurrence : row->worst,
                                      occurrence == BD_NONE && row->n_occurrences > 1, BD_NONE };
  self->wanted_blocker = (BdRange){ 0 };
  start_walk (self);
  if (is_new_group)
    start_tally (self);
  else
    bd_backtrack_page_fill_tally_tables (self);
}

/* Shows the path that led to what @track ran at that time. */
static void
walk_from (BdBacktrackPage *self, BdTrackIndex track, gint64 time_ns)
{
  self->choice = (BdBacktrackChoice){ .group = BD_NONE, .track = track, .time_ns = time_ns };
  self->wanted_blocker = (BdRange){ 0 };
  if (self->catalog == NULL)
    return;

  bd_backtrack_page_mark_choice (self);
  start_walk (self);
  start_tally (self);
}

/* Selects a blocker on the path of an occurrence of the chosen group, walking to it if need be. */
static void
seek_blocker (BdBacktrackPage *self, guint32 occurrence, BdRange range)
{
  self->wanted_blocker = range;
  if (occurrence != self->choice.occurrence)
    {
      self->choice.occurrence = occurrence;
      start_walk (self);
    }
  else if (!bd_job_is_running (bd_page_get_job (self, &walk_job)))
    select_wanted_blocker (self);
}

/* Adds or removes one of the user's own sub-objectives. */
static void
toggle_need (BdBacktrackPage *self, const char *name)
{
  if (self->walk == NULL)
    return;

  if (!g_hash_table_remove (get_own_needs (self), name))
    g_hash_table_add (get_own_needs (self), g_strdup (name));

  start_walk (self);
  start_tally (self);
}

/* The slowest of the most telling kind, among those that lead to an input. */
static guint32
suggest_group (const BdObjectiveList *list)
{
  const BdObjectiveGroup *groups = list->groups.items;
  guint32 best = 0;

  for (guint32 i = 1; i < list->groups.len; i++)
    if (groups[i].median_ns > groups[best].median_ns &&
        (groups[best].n_known == 0 || groups[i].kind == groups[best].kind))
      best = i;

  return best;
}

static void
explain_no_objectives (BdBacktrackPage *self)
{
  g_autofree char *advice =
      bd_diagnostic_describe (bd_causal_graph_get_advice (self->catalog->graph));
  g_autofree char *text = g_strjoin (
      *advice != '\0' ? "\n\n" : "",
      _ ("Backtrack starts at a mark, a paint or the end of an interaction, and this recording has "
         "none. Call performance.mark() where the result shows, or choose “Backtrack from Here” "
         "at any point of the chart."),
      advice, NULL);

  show_message (self, _ ("No Objectives"), text);
}

/* A profile that replaces another is of the same recording, so the choice is found by name. */
static void
restore_choice (BdBacktrackPage *self, const BdCatalog *old, BdBacktrackChoice choice)
{
  const BdObjectiveList *list = self->catalog->list;
  const BdObjectiveGroup *group =
      choice.group != BD_NONE ? bd_objective_list_find (list, self->catalog->graph,
                                                        get_group_name (old, choice.group), NULL)
                              : NULL;

  if (choice.track != BD_NONE)
    walk_from (self, choice.track, choice.time_ns);
  else if (group != NULL && choice.occurrence < group->n_occurrences)
    choose (self, (guint32) (group - list->groups.items),
            choice.is_whole_group ? BD_NONE : choice.occurrence);
  else if (list->groups.len > 0)
    choose (self, suggest_group (list), BD_NONE);
  else
    explain_no_objectives (self);
}

static void
catalog_made_cb (gpointer owner, gpointer result, const GError *error)
{
  BdBacktrackPage *self = owner;

  if (result == NULL)
    {
      show_message (self, _ ("The Objectives Cannot Be Listed"), error->message);
      return;
    }

  g_autoptr (BdCatalog) old = self->catalog;
  BdBacktrackChoice choice = self->choice;

  self->catalog = result;
  self->choice = NO_CHOICE;
  bd_backtrack_page_list_objectives (self);
  restore_choice (self, old, choice);
  bd_backtrack_page_mark_choice (self);
}

static const BdJobKind catalog_job = {
  .run = bd_catalog_make,
  .done = catalog_made_cb,
  .free_input = (GDestroyNotify) bd_profile_unref,
  .free_result = (GDestroyNotify) bd_catalog_free,
};

static void
bd_backtrack_page_update (BdPage *page, BdChanges changes)
{
  BdBacktrackPage *self = BD_BACKTRACK_PAGE (page);

  if (changes & BD_CHANGED_PROFILE)
    bd_job_start (bd_page_get_job (self, &catalog_job),
                  bd_profile_ref (bd_document_get_profile (bd_page_get_document (page))));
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

static void
objective_selected_cb (BdBacktrackPage *self, BdItem item)
{
  if (item == BD_NONE)
    return;

  guint32 occurrence;
  guint32 group = bd_objective_rows_get_group (&self->objective_rows, item, &occurrence);

  choose (self, group, occurrence);
}

static void
take_first_match_cb (BdBacktrackPage *self)
{
  if (bd_table_get_n_rows (self->objectives) == 0)
    return;

  if (bd_table_get_selected (self->objectives) == BD_NONE)
    {
      objective_selected_cb (self, bd_table_get_item (self->objectives, 0));
      bd_backtrack_page_mark_choice (self);
    }
  gtk_widget_grab_focus (GTK_WIDGET (self->objectives));
}

static void
blocker_selected_cb (BdBacktrackPage *self, BdItem item)
{
  if (item == BD_NONE || self->walk == NULL)
    return;

  const BdRankedBlocker *blocker = &self->ranked->ranking.blockers[item];

  seek_blocker (self, self->choice.is_whole_group ? blocker->worst_path : self->choice.occurrence,
                blocker->worst.range);
}

static void
segment_selected_cb (BdBacktrackPage *self, BdItem item)
{
  select_spot (self, item != BD_NONE ? bd_critical_path_lanes_find_segment (self->walk->lanes, item)
                                     : BD_LANE_SPOT_NONE);
}

static void
need_selected_cb (BdBacktrackPage *self, BdItem item)
{
  guint32 need = item != BD_NONE ? self->walk->choices.items[item].need : BD_NONE;

  select_spot (self, need != BD_NONE && self->walk->path->segments.len > 0
                         ? bd_critical_path_lanes_find_need (self->walk->lanes, need)
                         : BD_LANE_SPOT_NONE);
}

static void
need_toggled_cb (BdBacktrackPage *self, BdItem item)
{
  const BdNeedChoice *choice = &self->walk->choices.items[item];

  if (choice->is_optional)
    toggle_need (self, bd_causal_graph_get_name (self->walk->graph, choice->name));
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
      self->choice = NO_CHOICE;
      bd_table_clear (self->objectives);
      take_walk (self, NULL);
      take_tally (self, NULL);
    }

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
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, warning_box);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, warning);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, bar);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, view);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, filter);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, objectives_box);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, section_buttons);
  gtk_widget_class_bind_template_child (widget_class, BdBacktrackPage, sections);
  gtk_widget_class_bind_template_callback (widget_class, bd_page_set_hint);
  gtk_widget_class_bind_template_callback (widget_class, show_in_actions);
  gtk_widget_class_bind_template_callback (widget_class, show_selection);
  gtk_widget_class_bind_template_callback (widget_class, range_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, context_menu_cb);
}

static void
bd_backtrack_page_init (BdBacktrackPage *self)
{
  self->choice = NO_CHOICE;
  self->own_needs =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_hash_table_unref);
  self->listed_groups = g_array_new (FALSE, FALSE, sizeof (guint32));

  gtk_widget_init_template (GTK_WIDGET (self));
  bd_backtrack_page_add_objectives (self);
  bd_backtrack_page_add_tables (self);
  bd_keys_add (self, BD_KEYS_BACKTRACK);

  g_signal_connect_swapped (self->objectives, "selection-changed",
                            G_CALLBACK (objective_selected_cb), self);
  g_signal_connect_swapped (self->filter, "activate", G_CALLBACK (take_first_match_cb), self);
  g_signal_connect_swapped (self->blockers, "selection-changed", G_CALLBACK (blocker_selected_cb),
                            self);
  g_signal_connect_swapped (self->segments, "selection-changed", G_CALLBACK (segment_selected_cb),
                            self);
  g_signal_connect_swapped (self->needs, "selection-changed", G_CALLBACK (need_selected_cb), self);
  g_signal_connect_swapped (self->needs, "toggled", G_CALLBACK (need_toggled_cb), self);
}

/* The box of a sub-objective is its slack, but its work is in the task before that. */
static BdRange
get_selected_work (BdBacktrackPage *self)
{
  const BdCriticalPathBox *box = get_selected_box (self);

  if (box->type != BD_CRITICAL_PATH_BOX_NEED)
    return (BdRange){ box->start_ns, box->end_ns };

  const BdTask *task = &self->walk->graph->tasks[self->walk->path->needs.items[box->index].task];

  return (BdRange){ task->start_ns, MAX (task->end_ns, task->start_ns + 1) };
}

static void
choose_objective_cb (GSimpleAction *action, GVariant *name, gpointer page)
{
  BdBacktrackPage *self = page;
  g_autoptr (GError) error = NULL;

  if (self->catalog == NULL)
    return;

  const BdObjectiveGroup *group = bd_objective_list_find (
      self->catalog->list, self->catalog->graph, g_variant_get_string (name, NULL), &error);

  if (group == NULL)
    {
      bd_notify (page, error->message);
      return;
    }

  choose (self, (guint32) (group - self->catalog->list->groups.items), BD_NONE);
  bd_backtrack_page_mark_choice (self);
}

static void
step_occurrence_cb (GSimpleAction *action, GVariant *step, gpointer page)
{
  BdBacktrackPage *self = page;
  const BdObjectiveGroup *group = get_chosen_group (self);
  gint64 occurrence = (gint64) self->choice.occurrence + g_variant_get_int32 (step);

  if (group == NULL || occurrence < 0 || occurrence >= group->n_occurrences)
    return;

  choose (self, self->choice.group, (guint32) occurrence);
  bd_backtrack_page_mark_choice (self);
}

static void
toggle_need_cb (GSimpleAction *action, GVariant *name, gpointer page)
{
  toggle_need (page, g_variant_get_string (name, NULL));
}

static void
show_section_cb (GSimpleAction *action, GVariant *name, gpointer page)
{
  GtkStack *sections = BD_BACKTRACK_PAGE (page)->sections;
  GtkWidget *table = gtk_stack_get_child_by_name (sections, g_variant_get_string (name, NULL));

  if (table == NULL)
    return;

  gtk_stack_set_visible_child (sections, table);
  g_simple_action_set_state (action, name);
}

static void
show_threads_cb (GSimpleAction *action, GVariant *state, gpointer page)
{
  BdBacktrackPage *self = page;

  if (self->walk != NULL)
    bd_lane_view_set_fold (self->view, &self->walk->lanes->whole.lane,
                           g_variant_get_boolean (state) ? BD_LANE_OPEN : BD_LANE_COLLAPSED);
}

static void
zoom_to_selection_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const BdCriticalPathBox *box = get_selected_box (page);

  if (box != NULL)
    bd_lane_view_zoom_to (BD_BACKTRACK_PAGE (page)->view, (BdRange){ box->start_ns, box->end_ns });
}

/* A thread that has nothing in the current metric, as when it was not sampled, gets one of its own.
 */
static void
show_in_view_cb (GSimpleAction *action, GVariant *view, gpointer page)
{
  BdDocument *document = bd_page_get_document (page);
  BdTrackIndex index = get_selected_track (page);

  if (index == BD_NONE)
    return;

  const BdTrack *track = &bd_document_get_profile (document)->tracks[index];
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  bd_query_set_tracks (query, &index, 1);
  query->range = get_selected_work (page);
  if (bd_track_get_series (track, query->metric) == NULL && track->n_series > 0)
    query->metric = track->series[0].metric;

  bd_document_set_query (document, query);
  gtk_widget_activate_action_variant (page, "win.view", view);
}

/* Its very end could belong to the next task. */
static void
walk_from_selection_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  if (get_selected_track (page) != BD_NONE)
    walk_from (page, get_selected_track (page), get_selected_work (page).end_ns - 1);
}

/* The point is a track and a time in nanoseconds. */
static void
walk_from_point_cb (GSimpleAction *action, GVariant *point, gpointer page)
{
  BdTrackIndex track;
  gint64 time_ns;

  g_variant_get (point, "(ux)", &track, &time_ns);

  const BdProfile *profile = bd_document_get_profile (bd_page_get_document (page));

  if (track < profile->n_tracks)
    walk_from (page, track, CLAMP (time_ns, profile->range.start_ns, profile->range.end_ns));
}

static void
focus_filter_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  gtk_widget_grab_focus (GTK_WIDGET (BD_BACKTRACK_PAGE (page)->filter));
}

static const GActionEntry actions[] = {
  { "backtrack-focus-filter", focus_filter_cb },
  { "backtrack-objective", choose_objective_cb, "s", "''", bd_action_ignore },
  { "backtrack-step-occurrence", step_occurrence_cb, "i" },
  { "backtrack-toggle-need", toggle_need_cb, "s" },
  { "backtrack-section", NULL, "s", "'blockers'", show_section_cb },
  { "backtrack-threads", NULL, NULL, "true", show_threads_cb },
  { "backtrack-zoom-to-selection", zoom_to_selection_cb },
  { "backtrack-show-in", show_in_view_cb, "s" },
  { "backtrack-from-selection", walk_from_selection_cb },
  { "backtrack-from-point", walk_from_point_cb, "(ux)" },
  BD_STATE_ACTION ("backtrack-answer", "''"),
  BD_STATE_ACTION ("backtrack-selection", "''"),
};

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
  .actions = actions,
  .n_actions = G_N_ELEMENTS (actions),
};
