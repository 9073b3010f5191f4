#include "config.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-critical-path-advice.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-plain-text.h"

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
  g_autofree char *thread = bd_wording_track_distinctly (walk->profile, walk->path->track);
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

void
bd_backtrack_page_show_selection (BdBacktrackPage *self)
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
  bd_backtrack_page_show_selection (self);
}

/* A range that has nothing to do with the path would shade all of it. */
void
bd_backtrack_page_follow_range (BdBacktrackPage *self)
{
  BdRange range = bd_document_get_query (bd_page_get_document (BD_PAGE (self)))->range;
  BdRange bounds = self->view->axis.bounds;
  gboolean overlaps = range.start_ns < bounds.end_ns && range.end_ns > bounds.start_ns;

  bd_lane_view_set_range (self->view, overlaps ? range : BD_RANGE_ALL);
}

/* Shows @text in @label unless it is NULL or empty, and gives it to scripts too. */
static void
show_sentence (BdBacktrackPage *self, GtkLabel *label, const char *action, const char *text)
{
  bd_show_line (label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL && *text != '\0');
  bd_page_set_action_text (BD_PAGE (self), action, text);
}

static char *
describe_counted (BdBacktrackPage *self)
{
  g_autoptr (GString) kinds = g_string_new (NULL);
  g_autofree char *time = bd_format_duration (
      (double) bd_critical_path_sum_kinds (self->walk->path, self->budgets.counted));

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (!(self->budgets.counted >> kind & 1))
      g_string_append_printf (kinds, kinds->len > 0 ? ", %s" : "%s",
                              bd_segment_kind_get_title (kind));

  /* Translators: kinds of time, and a duration, as in "Without Network, Timer: 80 ms." */
  return g_strdup_printf (self->walk->path->end == BD_WALK_ORIGIN ? _ ("Without %s: %s.")
                                                                  : _ ("Without %s: at least %s."),
                          kinds->str, time);
}

static char *
describe_recordings (BdBacktrackPage *self, const BdCriticalPathTally *all)
{
  guint n_paths = bd_critical_path_summary_get_n_paths (all->summary);
  g_autofree char *paths = g_strdup_printf (ngettext ("%'u path", "%'u paths", n_paths), n_paths);
  g_autofree char *median =
      bd_format_duration ((double) self->kind_times.median_ns[BD_COUNTED_KINDS]);
  g_autofree char *p95 = bd_format_duration ((double) self->kind_times.p95_ns[BD_COUNTED_KINDS]);

  /* Translators: the first %s is such as "9 paths", and there are at least two recordings. */
  return g_strdup_printf (
      self->kind_times.is_lower_bound
          ? _ ("%s in %u recordings: median at least %s, 95th percentile at least %s.")
          : _ ("%s in %u recordings: median %s, 95th percentile %s."),
      paths, all->n_recordings, median, p95);
}

/* @faults is NULL while the paths are not all in. */
static void
show_warnings (BdBacktrackPage *self, const BdCriticalPathTally *all, GStrv faults)
{
  g_autoptr (BdDiagnostic) dead_end =
      bd_critical_path_dup_warning (self->walk->path, self->walk->graph);
  GtkBox *warnings = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  g_autofree char *verdict = faults != NULL ? g_strjoinv (" ", faults) : g_strdup ("");

  bd_details_add_warnings (warnings, (const BdDiagnostic *[]){ dead_end, NULL });
  if (*verdict != '\0')
    bd_details_add_warning (warnings, verdict);
  if (all != NULL && all->n_lacking > 0)
    {
      g_autofree char *text =
          g_strdup_printf (ngettext ("%u of the recordings lacks this objective.",
                                     "%u of the recordings lack this objective.", all->n_lacking),
                           all->n_lacking);

      bd_details_add_warning (warnings, text);
    }

  adw_bin_set_child (self->warning, GTK_WIDGET (warnings));
  bd_page_set_action_text (BD_PAGE (self), "backtrack-over-budget", verdict);
}

void
bd_backtrack_page_show_summary (BdBacktrackPage *self)
{
  bd_backtrack_page_fill_tally_tables (self);
  if (self->walk == NULL)
    return;

  const BdCriticalPathTally *all = bd_backtrack_page_get_all_paths (self);
  g_auto (GStrv) faults =
      all != NULL ? bd_budgets_list_faults (&self->budgets, all->summary) : NULL;
  g_autofree char *advice = bd_critical_path_dup_advice (self->walk->path, self->walk->profile,
                                                         self->walk->graph, self->budgets.counted);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  if (self->budgets.counted != BD_SEGMENT_KINDS_ALL)
    g_ptr_array_add (parts, describe_counted (self));
  if (all != NULL && all->n_recordings > 1)
    g_ptr_array_add (parts, describe_recordings (self, all));
  if (faults != NULL && faults[0] == NULL && bd_budgets_has_any (&self->budgets))
    g_ptr_array_add (parts, g_strdup_printf (_ ("The budgets are met at percentile %g."),
                                             self->budgets.percentile));

  g_autofree char *summary = g_strjoinv (" ", (GStrv) parts->pdata);

  show_sentence (self, self->advice, "backtrack-advice", advice);
  show_sentence (self, self->summary, "backtrack-summary", summary);
  show_warnings (self, all, faults);
  bd_page_refresh_actions (self);
}

static void
show_answer (BdBacktrackPage *self)
{
  const BdWalk *walk = self->walk;
  g_autofree char *caption = dup_caption (self);

  bd_show_line (self->caption, caption);
  show_sentence (self, self->answer, "backtrack-answer", walk->answer);
  gtk_widget_set_visible (GTK_WIDGET (self->bar), walk->path->segments.len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->view), walk->path->segments.len > 0);
  bd_lane_view_set_bounds (self->view, walk->path->range);
  bd_backtrack_page_follow_range (self);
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

  if (old != NULL && lanes != NULL)
    lanes->whole.lane.fold = old->lanes->whole.lane.fold;

  self->walk = walk;
  bd_lane_view_set_selected (self->view, BD_LANE_SPOT_NONE);
  bd_lane_view_set_lanes (self->view,
                          lanes != NULL && walk->path->segments.len > 0 ? lanes->list : NULL);
  bd_critical_path_bar_set_path (self->bar, walk != NULL ? walk->path : NULL);
  bd_backtrack_page_fill_path_tables (self);
  bd_backtrack_page_show_summary (self);
  if (walk == NULL)
    {
      bd_page_set_details (BD_PAGE (self), NULL);
      return;
    }

  show_answer (self);
  reveal_content (self);
}
