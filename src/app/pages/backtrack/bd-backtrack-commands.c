#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "app/bd-chooser.h"
#include "app/bd-messages.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "report/wording/bd-critical-path-box-text.h"

static gboolean
has_catalog (gpointer page)
{
  return BD_BACKTRACK_PAGE (page)->catalog != NULL;
}

static gboolean
has_walk (gpointer page)
{
  return BD_BACKTRACK_PAGE (page)->walk != NULL;
}

static const BdCriticalPathBox *
get_box (BdBacktrackPage *self)
{
  return bd_critical_path_lanes_get_box (self->view->selected);
}

static gboolean
has_box (gpointer page)
{
  return get_box (page) != NULL;
}

static BdTrackIndex
get_track (BdBacktrackPage *self)
{
  return has_box (self)
             ? bd_critical_path_box_get_track (get_box (self), self->walk->graph, self->walk->path)
             : BD_NONE;
}

static gboolean
has_track (gpointer page)
{
  return get_track (page) != BD_NONE;
}

/* Work that a thread ran has causes of its own. A wait is on this path already. */
static gboolean
has_work (gpointer page)
{
  const BdCriticalPathBox *box = get_box (page);

  return has_track (page) && box->type != BD_CRITICAL_PATH_BOX_PHASE &&
         (box->type != BD_CRITICAL_PATH_BOX_SEGMENT ||
          BD_BACKTRACK_PAGE (page)->walk->path->segments.items[box->index].kind == BD_SEGMENT_RUN);
}

/* The box of a sub-objective is its slack, but its work is in the task before that. */
static BdRange
get_work (BdBacktrackPage *self)
{
  const BdCriticalPathBox *box = get_box (self);

  if (box->type != BD_CRITICAL_PATH_BOX_NEED)
    return (BdRange){ box->start_ns, box->end_ns };

  const BdTask *task = &self->walk->graph->tasks[self->walk->path->needs.items[box->index].task];

  return (BdRange){ task->start_ns, MAX (task->end_ns, task->start_ns + 1) };
}

static void
choose_objective (gpointer page, GVariant *name)
{
  const BdCatalog *catalog = BD_BACKTRACK_PAGE (page)->catalog;
  g_autoptr (GError) error = NULL;
  const BdObjectiveGroup *group = bd_objective_list_find (
      catalog->list, catalog->graph, g_variant_get_string (name, NULL), &error);

  if (group != NULL)
    bd_backtrack_page_choose (page, (guint32) (group - catalog->list->groups.items), BD_NONE);
  else
    bd_notify (page, error->message);
}

static GVariant *
get_objective (gpointer page)
{
  const BdWalk *walk = BD_BACKTRACK_PAGE (page)->walk;

  return g_variant_new_string (
      walk != NULL ? bd_objective_get_title (&walk->path->objective, walk->graph) : "");
}

static void
step_occurrence (gpointer page, GVariant *step)
{
  BdBacktrackPage *self = page;
  const BdObjectiveGroup *group = bd_backtrack_page_get_group (self);
  gint64 occurrence = (gint64) self->choice.occurrence + g_variant_get_int32 (step);

  if (group != NULL && occurrence >= 0 && occurrence < group->n_occurrences)
    bd_backtrack_page_choose (self, self->choice.group, (guint32) occurrence);
}

static void
toggle_named_need (gpointer page, GVariant *name)
{
  bd_backtrack_page_toggle_need (page, g_variant_get_string (name, NULL));
}

static void
show_section (gpointer page, GVariant *name)
{
  GtkStack *sections = BD_BACKTRACK_PAGE (page)->sections;
  GtkWidget *table = gtk_stack_get_child_by_name (sections, g_variant_get_string (name, NULL));

  if (table != NULL)
    gtk_stack_set_visible_child (sections, table);
}

static GVariant *
get_section (gpointer page)
{
  return g_variant_new_string (
      gtk_stack_get_visible_child_name (BD_BACKTRACK_PAGE (page)->sections));
}

static void
show_threads (gpointer page, GVariant *state)
{
  BdBacktrackPage *self = page;

  bd_lane_view_set_fold (self->view, &self->walk->lanes->whole.lane,
                         g_variant_get_boolean (state) ? BD_LANE_OPEN : BD_LANE_COLLAPSED);
}

static GVariant *
shows_threads (gpointer page)
{
  const BdWalk *walk = BD_BACKTRACK_PAGE (page)->walk;

  return g_variant_new_boolean (walk == NULL || walk->lanes->whole.lane.fold != BD_LANE_COLLAPSED);
}

static void
zoom_to_selection (gpointer page, GVariant *parameter)
{
  BdLaneView *view = BD_BACKTRACK_PAGE (page)->view;

  bd_lane_view_zoom_to (view, bd_lane_view_get_current_range (view));
}

/* A thread with nothing in the current metric, as when it was not sampled, gets one of its own. */
static void
show_in_view (gpointer page, GVariant *view)
{
  BdDocument *document = bd_page_get_document (page);
  BdTrackIndex index = get_track (page);
  const BdTrack *track = &bd_document_get_profile (document)->tracks[index];
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  bd_query_set_tracks (query, &index, 1);
  query->range = get_work (page);
  if (bd_track_get_series (track, query->metric) == NULL && track->n_series > 0)
    query->metric = track->series[0].metric;

  bd_document_set_query (document, query);
  gtk_widget_activate_action_variant (page, "win.view", view);
}

/* Its very end could belong to the next task. */
static void
walk_from_selection (gpointer page, GVariant *parameter)
{
  bd_backtrack_page_walk_from (page, get_track (page), get_work (page).end_ns - 1, FALSE);
}

/* The point is a track and a time in nanoseconds. */
static void
walk_from (gpointer page, GVariant *point, gboolean seeks_objective)
{
  const BdProfile *profile = bd_document_get_profile (bd_page_get_document (page));
  BdTrackIndex track;
  gint64 time_ns;

  g_variant_get (point, "(ux)", &track, &time_ns);
  if (track < profile->n_tracks)
    bd_backtrack_page_walk_from (page, track,
                                 CLAMP (time_ns, profile->range.start_ns, profile->range.end_ns),
                                 seeks_objective);
}

static void
walk_from_point (gpointer page, GVariant *point)
{
  walk_from (page, point, FALSE);
}

static void
walk_from_event (gpointer page, GVariant *point)
{
  walk_from (page, point, TRUE);
}

static void
focus_filter (gpointer page, GVariant *parameter)
{
  gtk_widget_grab_focus (GTK_WIDGET (BD_BACKTRACK_PAGE (page)->filter));
}

static GVariant *
describe_selection (gpointer page)
{
  return g_variant_new_take_string (
      bd_lane_spot_describe (BD_BACKTRACK_PAGE (page)->view->selected));
}

static void
include_browser (gpointer page, GVariant *state)
{
  bd_backtrack_page_include_browser (page, g_variant_get_boolean (state));
}

static GVariant *
includes_browser (gpointer page)
{
  return g_variant_new_boolean (BD_BACKTRACK_PAGE (page)->includes_browser);
}

static void
set_without (gpointer page, GVariant *kinds)
{
  g_autoptr (GError) error = NULL;

  if (bd_budgets_parse_without (&BD_BACKTRACK_PAGE (page)->budgets, "backtrack-without",
                                g_variant_get_string (kinds, NULL), &error))
    bd_backtrack_page_show_summary (page);
  else
    bd_notify (page, error->message);
}

static GVariant *
get_without (gpointer page)
{
  return g_variant_new_take_string (bd_budgets_format_without (&BD_BACKTRACK_PAGE (page)->budgets));
}

static void
set_budget (gpointer page, GVariant *text)
{
  gtk_editable_set_text (BD_BACKTRACK_PAGE (page)->budget_entry, g_variant_get_string (text, NULL));
}

static GVariant *
get_budget (gpointer page)
{
  return g_variant_new_string (gtk_editable_get_text (BD_BACKTRACK_PAGE (page)->budget_entry));
}

static void
set_percentile (gpointer page, GVariant *percentile)
{
  if (isfinite (g_variant_get_double (percentile)))
    gtk_adjustment_set_value (BD_BACKTRACK_PAGE (page)->percentile,
                              g_variant_get_double (percentile));
}

static GVariant *
get_percentile (gpointer page)
{
  return g_variant_new_double (BD_BACKTRACK_PAGE (page)->budgets.percentile);
}

static void
recordings_chosen_cb (gpointer page, const GSList *files, gpointer data)
{
  for (; files != NULL; files = files->next)
    if (bd_chooser_peek_path (files) != NULL)
      bd_backtrack_page_add_recordings (page,
                                        (const char *[]){ bd_chooser_peek_path (files), NULL });
}

static void
choose_recordings (gpointer page, GVariant *parameter)
{
  bd_choose_files (page, page,
                   &(BdChooserRequest){ _ ("Add Recordings"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                        .takes_several = TRUE, recordings_chosen_cb });
}

static void
add_recording (gpointer page, GVariant *path)
{
  bd_backtrack_page_add_recordings (page,
                                    (const char *[]){ g_variant_get_bytestring (path), NULL });
}

static void
remove_recordings (gpointer page, GVariant *parameter)
{
  bd_backtrack_page_add_recordings (page, NULL);
}

const BdCommand bd_backtrack_page_commands[] = {
  { "backtrack-focus-filter", focus_filter },
  { "backtrack-objective", choose_objective, "s", has_catalog, get_objective },
  { "backtrack-step-occurrence", step_occurrence, "i" },
  { "backtrack-toggle-need", toggle_named_need, "s", has_walk },
  { "backtrack-section", show_section, "s", NULL, get_section },
  { "backtrack-threads", show_threads, NULL, has_walk, shows_threads },
  { "backtrack-zoom-to-selection", zoom_to_selection, NULL, has_box },
  { "backtrack-show-in", show_in_view, "s", has_track },
  { "backtrack-from-selection", walk_from_selection, NULL, has_work },
  { "backtrack-from-point", walk_from_point, "(ux)" },
  { "backtrack-from-event", walk_from_event, "(ux)" },
  { "backtrack-browser", include_browser, NULL, NULL, includes_browser },
  { "backtrack-without", set_without, "s", NULL, get_without },
  { "backtrack-budget", set_budget, "s", NULL, get_budget },
  { "backtrack-percentile", set_percentile, "d", NULL, get_percentile },
  { "backtrack-add-recordings", choose_recordings },
  { "backtrack-add-path", add_recording, "ay" },
  { "backtrack-remove-recordings", remove_recordings },
  { "backtrack-answer" },
  { "backtrack-advice" },
  { "backtrack-summary" },
  { "backtrack-over-budget" },
  { "backtrack-selection", .get_state = describe_selection },
  { NULL },
};
