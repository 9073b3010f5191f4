#include "config.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "app/bd-actions.h"
#include "app/bd-messages.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "profile/bd-causal-builder.h"
#include "report/wording/bd-critical-path-box-text.h"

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

  bd_backtrack_page_choose (self, (guint32) (group - self->catalog->list->groups.items), BD_NONE);
  bd_backtrack_page_mark_choice (self);
}

static void
step_occurrence_cb (GSimpleAction *action, GVariant *step, gpointer page)
{
  BdBacktrackPage *self = page;
  const BdObjectiveGroup *group = bd_backtrack_page_get_group (self);
  gint64 occurrence = (gint64) self->choice.occurrence + g_variant_get_int32 (step);

  if (group == NULL || occurrence < 0 || occurrence >= group->n_occurrences)
    return;

  bd_backtrack_page_choose (self, self->choice.group, (guint32) occurrence);
  bd_backtrack_page_mark_choice (self);
}

static void
toggle_need_cb (GSimpleAction *action, GVariant *name, gpointer page)
{
  bd_backtrack_page_toggle_need (page, g_variant_get_string (name, NULL));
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
    bd_backtrack_page_walk_from (page, get_selected_track (page),
                                 get_selected_work (page).end_ns - 1);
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
    bd_backtrack_page_walk_from (page, track,
                                 CLAMP (time_ns, profile->range.start_ns, profile->range.end_ns));
}

static const GActionEntry actions[] = {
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

/* Work that a thread ran has causes of its own. A wait is on this path already. */
static gboolean
is_work (const BdWalk *walk, const BdCriticalPathBox *box)
{
  if (box->type == BD_CRITICAL_PATH_BOX_SEGMENT)
    return walk->path->segments.items[box->index].kind == BD_SEGMENT_RUN;

  return box->type != BD_CRITICAL_PATH_BOX_PHASE;
}

void
bd_backtrack_page_refresh_actions (BdBacktrackPage *self)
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

static gboolean
focus_filter_cb (GtkWidget *widget, GVariant *arguments, gpointer page)
{
  return gtk_widget_grab_focus (GTK_WIDGET (BD_BACKTRACK_PAGE (page)->filter));
}

void
bd_backtrack_page_add_shortcuts (BdBacktrackPage *self)
{
  static const char *const bindings[][3] = {
    { "t", "win.backtrack-threads" },
    { "b", "win.backtrack-from-selection" },
    { "v", "win.backtrack-show-in", "'flame'" },
    { "<Shift>v", "win.backtrack-show-in", "'chart'" },
    { "bracketleft", "win.backtrack-step-occurrence", "-1" },
    { "bracketright", "win.backtrack-step-occurrence", "1" },
  };
  GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER (gtk_shortcut_controller_new ());

  for (gsize i = 0; i < G_N_ELEMENTS (bindings); i++)
    {
      GtkShortcut *shortcut = gtk_shortcut_new (gtk_shortcut_trigger_parse_string (bindings[i][0]),
                                                gtk_named_action_new (bindings[i][1]));

      if (bindings[i][2] != NULL)
        gtk_shortcut_set_arguments (shortcut, g_variant_new_parsed (bindings[i][2]));
      gtk_shortcut_controller_add_shortcut (keys, shortcut);
    }

  gtk_shortcut_controller_add_shortcut (
      keys, gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_o, 0),
                              gtk_callback_action_new (focus_filter_cb, self, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (keys));
}

static gboolean
is_available (const BdProfile *profile)
{
  return profile->has_time && bd_profile_get_hook (profile, BD_CAUSAL_HOOK) != NULL;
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
