#include "config.h"

#include "app/pages/backtrack/bd-backtrack-page-private.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/events/bd-requests.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-critical-path-box-text.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-packet-details.h"

#define N_FUNCTIONS 6
#define N_BLOCKERS 5

static const char *const kind_notes[] = {
  [BD_SEGMENT_RUN] = N_ ("This work is on the path: making it faster brings the objective closer."),
  [BD_SEGMENT_QUEUE] = N_ ("The next work on the path was ready, but did not run."),
  [BD_SEGMENT_NETWORK] = N_ ("A request was under way."),
  [BD_SEGMENT_TIMER] = N_ ("A delay that the program asked for ran out."),
  [BD_SEGMENT_FRAME] = N_ ("The path waited for a frame to begin or to reach the screen."),
  [BD_SEGMENT_LOCK] = N_ ("The thread was blocked on a lock."),
  [BD_SEGMENT_IO] = N_ ("The thread was blocked on input or output."),
};

static gint64
get_length (BdRange range)
{
  return range.end_ns - range.start_ns;
}

static void
add_share_figure (GtkBox *details, const BdWalk *walk, const char *name, gint64 time_ns)
{
  BdCell cell = bd_cell_cost ((double) time_ns, (double) walk->tally->ranking.total_ns, BD_UNIT_NS);

  bd_details_add_figure (details, name, &cell);
}

static void
add_figures (GtkBox *details, const BdWalk *walk, const char *name, const BdCriticalPathBox *box)
{
  add_share_figure (details, walk, name, box->end_ns - box->start_ns);
  bd_details_add_duration (details, _ ("Starts at"), box->start_ns - walk->path->range.start_ns);
  bd_details_add_thread (details, walk->profile,
                         bd_critical_path_box_get_track (box, walk->graph, walk->path));
}

static const char *
get_origin_name (const BdCausalGraph *graph, guint32 origin)
{
  return origin != BD_NONE ? bd_causal_graph_get_name (graph, graph->origins[origin].name)
                           : C_ ("origin", "unknown");
}

static void
add_button (GtkBox *details, const char *label, const char *detailed_action)
{
  GtkWidget *button = gtk_button_new_with_label (label);
  gboolean is_first = !GTK_IS_BUTTON (gtk_widget_get_last_child (GTK_WIDGET (details)));

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), detailed_action);
  gtk_widget_set_margin_top (button, is_first ? 14 : 6);
  gtk_box_append (details, button);
}

static void
add_functions (GtkBox *details,
               const BdWalk *walk,
               const char *heading,
               BdCriticalPathFunctions functions)
{
  if (functions.len > 0)
    bd_details_add_heading (details, heading);

  for (guint32 i = 0; i < MIN (functions.len, N_FUNCTIONS); i++)
    {
      g_autofree char *origin = bd_wording_origin (walk->profile, functions.items[i]);

      bd_details_add_line (
          details, bd_profile_get_function_name (walk->profile, functions.items[i]), origin);
    }
}

static void
add_work_functions (GtkBox *details, const BdWalk *walk, const BdCriticalPathBox *box)
{
  BdTrackIndex track = bd_critical_path_box_get_track (box, walk->graph, walk->path);

  add_functions (details, walk, _ ("Functions, Heaviest First"),
                 bd_critical_path_functions_for_range (walk->profile, track,
                                                       (BdRange){ box->start_ns, box->end_ns }));
}

static void
add_time_line (GtkBox *details, const char *name, gint64 time_ns)
{
  g_autofree char *time = bd_format_duration ((double) time_ns);

  bd_details_add_line (details, name, time);
}

static void
add_phases (GtkBox *details, const BdWalk *walk, const BdSegment *segment)
{
  gint64 phases_ns[BD_N_NETWORK_PHASES];
  gint64 rest_ns = segment->end_ns - segment->start_ns;

  if (!bd_segment_get_phases (segment, walk->graph, phases_ns))
    return;

  bd_details_add_heading (details, _ ("Phases"));
  for (BdPhase phase = 0; phase < BD_N_NETWORK_PHASES; phase++)
    if (phases_ns[phase] > 0)
      {
        add_time_line (details, bd_phase_get_label (phase), phases_ns[phase]);
        rest_ns -= phases_ns[phase];
      }

  if (rest_ns > 0)
    add_time_line (details, _ ("In no recorded phase"), rest_ns);
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  gint64 first_ns = get_length ((*(const BdBlocker *const *) a)->range);
  gint64 second_ns = get_length ((*(const BdBlocker *const *) b)->range);

  return (first_ns < second_ns) - (first_ns > second_ns);
}

static void
add_blockers (GtkBox *details, const BdWalk *walk, const BdSegment *segment)
{
  g_autoptr (GPtrArray) longest = g_ptr_array_new ();
  BdBlocker *blockers = walk->path->blockers.items;
  gint64 blocked_ns = 0;

  for (guint32 i = segment->first_blocker; i < segment->first_blocker + segment->n_blockers; i++)
    {
      g_ptr_array_add (longest, &blockers[i]);
      blocked_ns += get_length (blockers[i].range);
    }
  g_ptr_array_sort (longest, compare_longest_first);

  gint64 idle_ns = segment->end_ns - segment->start_ns - blocked_ns;
  gboolean has_idle = bd_segment_may_be_idle (segment) && idle_ns > 0;

  if (segment->n_blockers > 0 || has_idle)
    bd_details_add_heading (details, segment->kind == BD_SEGMENT_LOCK ? _ ("What the Holder Ran")
                                                                      : _ ("What Ran Instead"));

  for (guint rank = 0; rank < MIN (longest->len, N_BLOCKERS); rank++)
    {
      const BdBlocker *blocker = longest->pdata[rank];
      BdCriticalPathBox box = { .index = (guint32) (blocker - blockers),
                                .type = BD_CRITICAL_PATH_BOX_BLOCKER };
      g_autofree char *label =
          bd_critical_path_box_dup_label (&box, walk->profile, walk->graph, walk->path);

      add_time_line (details, label, get_length (blocker->range));
      blocked_ns -= get_length (blocker->range);
    }

  if (segment->n_blockers > N_BLOCKERS)
    {
      guint32 n_others = segment->n_blockers - N_BLOCKERS;
      g_autofree char *others =
          g_strdup_printf (ngettext ("%'u other task", "%'u other tasks", n_others), n_others);

      add_time_line (details, others, blocked_ns);
    }
  if (has_idle)
    add_time_line (details, _ ("Nothing: the thread was idle"), idle_ns);
}

static void
describe_segment (GtkBox *details, const BdWalk *walk, const BdCriticalPathBox *box)
{
  const BdSegment *segment = &walk->path->segments.items[box->index];
  const char *kind = bd_segment_get_title (segment);
  g_autofree char *label =
      bd_critical_path_box_dup_label (box, walk->profile, walk->graph, walk->path);
  const BdPacketLog *packets = bd_packet_log_get (walk->profile);
  gboolean is_run = segment->kind == BD_SEGMENT_RUN;
  BdTrackIndex holder =
      segment->wait != BD_NONE ? walk->graph->waits[segment->wait].holder : BD_NONE;

  bd_details_add_title (
      details, segment->name != 0 ? bd_causal_graph_get_name (walk->graph, segment->name) : kind);
  if (!bd_link_evidence_is_absent (segment->evidence))
    bd_details_add_note (details, _ (kind_notes[segment->kind]));
  if (segment->evidence != BD_EVIDENCE_RECORDED)
    bd_details_add_warning (details, bd_link_evidence_describe (segment->evidence));

  add_figures (details, walk, box->type == BD_CRITICAL_PATH_BOX_PHASE ? label : kind, box);
  if (segment->kind == BD_SEGMENT_LOCK)
    bd_details_take_field (details, _ ("Held by"),
                           holder != BD_NONE ? bd_wording_track_distinctly (walk->profile, holder)
                                             : g_strdup (C_ ("holder", "unknown")));

  bd_details_add_packets (details, packets, bd_segment_get_exchange (segment, walk->graph, packets),
                          (BdRange){ segment->start_ns, segment->end_ns });
  add_phases (details, walk, segment);
  add_blockers (details, walk, segment);
  add_functions (details, walk, is_run ? _ ("Functions, Heaviest First") : _ ("Blocked In"),
                 bd_critical_path_functions_for_segment (walk->profile, walk->graph, segment));
}

static void
describe_blocker (GtkBox *details, const BdWalk *walk, const BdCriticalPathBox *box)
{
  const BdBlocker *blocker = &walk->path->blockers.items[box->index];

  bd_details_add_title (details, bd_blocker_get_title (blocker, walk->profile, walk->graph));
  bd_details_add_note (details, blocker->is_related
                                    ? _ ("A related blocker: the objective needs this work too.")
                                    : _ ("An unrelated blocker: the recording shows no need for it "
                                         "here. Postponing it saves at most its delay."));
  add_figures (details, walk, _ ("Delay"), box);
  if (blocker->task != BD_NONE)
    bd_details_take_field (
        details, _ ("Whole task"),
        bd_format_duration ((double) (walk->graph->tasks[blocker->task].end_ns -
                                      walk->graph->tasks[blocker->task].start_ns)));
  bd_details_add_field (details, _ ("Scheduled by"),
                        blocker->scheduler != BD_NONE
                            ? bd_task_get_title (walk->graph, blocker->scheduler)
                            : C_ ("scheduler", "unknown"));
  bd_details_add_field (details, _ ("Its input"), get_origin_name (walk->graph, blocker->origin));
  add_work_functions (details, walk, box);
}

static void
describe_task (GtkBox *details, const BdWalk *walk, const BdCriticalPathBox *box)
{
  bd_details_add_title (details, bd_task_get_title (walk->graph, box->index));
  bd_details_add_note (details, _ ("This work was neither on the path nor in its way."));
  bd_details_add_duration (details, _ ("Duration"), box->end_ns - box->start_ns);
  bd_details_add_duration (details, _ ("Starts at"), box->start_ns - walk->path->range.start_ns);
  bd_details_add_thread (details, walk->profile, walk->graph->tasks[box->index].track);
  add_work_functions (details, walk, box);
}

static void
describe_need (GtkBox *details, const BdWalk *walk, const BdCriticalPathBox *box)
{
  const BdNeed *need = &walk->path->needs.items[box->index];

  bd_details_add_title (details, bd_causal_graph_get_name (walk->graph, need->name));
  bd_details_add_note (details, need->is_on_path
                                    ? _ ("A sub-objective on the path: any delay to it delays the "
                                         "objective.")
                                    : _ ("A sub-objective with slack: making it faster gains "
                                         "nothing until the path is shorter."));
  bd_details_add_duration (details, _ ("Slack"), need->slack_ns);
  bd_details_add_duration (details, _ ("Done at"), need->time_ns - walk->path->range.start_ns);
  if (need->task != BD_NONE)
    bd_details_add_thread (details, walk->profile, walk->graph->tasks[need->task].track);
}

static void
describe_path (GtkBox *details, const BdWalk *walk)
{
  const BdCriticalPath *path = walk->path;

  bd_details_add_title (details, bd_objective_get_title (&path->objective, walk->graph));
  if (path->segments.len > 0)
    {
      bd_details_add_note (details, _ ("Select a segment or a blocker for its details."));
      bd_details_add_duration (details,
                               path->end == BD_WALK_ORIGIN ? _ ("Latency") : _ ("At least"),
                               get_length (path->range));
      bd_details_add_duration (details, _ ("Unrelated work"), path->unrelated_ns);
    }

  bd_details_add_field (details, _ ("Input"), get_origin_name (walk->graph, path->origin));
  bd_details_take_field (details, _ ("Segments"),
                         bd_format_value (path->segments.len, BD_UNIT_COUNT));
  bd_details_take_field (details, _ ("Threads"),
                         bd_format_value (walk->lanes->boxes->threads.len, BD_UNIT_COUNT));
  bd_details_take_field (details, _ ("Inferred links"),
                         bd_format_value (path->n_inferred_links, BD_UNIT_COUNT));

  bd_details_add_warnings (details, walk->graph->warnings);
}

GtkWidget *
bd_backtrack_details_new (const BdWalk *walk, const BdCriticalPathBox *box)
{
  GtkBox *details = bd_details_new ();

  if (box == NULL)
    describe_path (details, walk);
  else if (box->type == BD_CRITICAL_PATH_BOX_BLOCKER)
    describe_blocker (details, walk, box);
  else if (box->type == BD_CRITICAL_PATH_BOX_TASK)
    describe_task (details, walk, box);
  else if (box->type == BD_CRITICAL_PATH_BOX_NEED)
    describe_need (details, walk, box);
  else
    describe_segment (details, walk, box);

  if (box == NULL || bd_critical_path_box_get_track (box, walk->graph, walk->path) == BD_NONE)
    return GTK_WIDGET (details);

  add_button (details, _ ("Show in Flame Graph"), "win.backtrack-show-in::flame");
  if (box->type != BD_CRITICAL_PATH_BOX_SEGMENT && box->type != BD_CRITICAL_PATH_BOX_PHASE)
    add_button (details, _ ("Backtrack from Here"), "win.backtrack-from-selection");
  return GTK_WIDGET (details);
}
