#include "config.h"

#include "report/wording/bd-critical-path-advice.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-packets.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "base/bd-id-map.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-critical-path-box-text.h"

/* These follow the kinds of segment, each of which has a remedy for the time that no blocker took.
 */
enum
{
  REMEDY_UNRELATED = BD_N_SEGMENT_KINDS,
  REMEDY_RELATED,
  REMEDY_PROCESSOR,
  REMEDY_UNEXPLAINED,
  REMEDY_PACKETS, /* the first of one for each BdPacketPart */
  N_REMEDIES = REMEDY_PACKETS + BD_N_PACKET_PARTS,
};

/* Translators: what to do about a slow path. %s is the name of some work, request or lock. */
static const char *const remedies[N_REMEDIES] = {
  [BD_SEGMENT_RUN] = N_ ("Make “%s” faster"),
  [BD_SEGMENT_QUEUE] = N_ ("Find out why the thread stood idle while “%s” was ready"),
  [BD_SEGMENT_NETWORK] = N_ ("Request “%s” sooner, or have it answered faster"),
  [BD_SEGMENT_TIMER] = N_ ("Shorten the delay of “%s”"),
  [BD_SEGMENT_FRAME] = N_ ("Wait for fewer frames before “%s”"),
  [BD_SEGMENT_LOCK] = N_ ("Hold “%s” for less time, or do without it here"),
  [BD_SEGMENT_IO] = N_ ("Start the input or output of “%s” sooner, or avoid it"),
  [REMEDY_UNRELATED] = N_ ("Postpone “%s”, split it up, or move it to another thread"),
  [REMEDY_RELATED] = N_ ("Make “%s” faster, since the path has to wait for it"),
  [REMEDY_PROCESSOR] = N_ ("Free a CPU, since the threads were ready to run but had none"),
  [REMEDY_UNEXPLAINED] = N_ ("Find out what “%s” waited for, which the recording does not show"),
  [REMEDY_PACKETS + BD_PACKET_CONNECTING] = N_ ("Connect sooner for “%s”, or reuse a connection"),
  [REMEDY_PACKETS + BD_PACKET_ROUND_TRIP] = N_ ("Serve “%s” from nearer by, or from a cache"),
  [REMEDY_PACKETS + BD_PACKET_SERVER] = N_ ("Have the server answer “%s” faster"),
  [REMEDY_PACKETS + BD_PACKET_SHARED] = N_ ("Load less on the connection that “%s” shares"),
  [REMEDY_PACKETS + BD_PACKET_TRANSFER] = N_ ("Make “%s” smaller, or have it sent faster"),
  [REMEDY_PACKETS + BD_PACKET_STALL] = N_ ("Find out why packets of “%s” were lost"),
  [REMEDY_PACKETS + BD_PACKET_BROWSER] = N_ ("Find out why the browser held up “%s”"),
};

typedef struct
{
  guint remedy;
  BdCausalName name;
  gint64 time_ns;
} Candidate;

typedef struct
{
  BdAllocator allocator;
  BdIdMap indexes; /* (remedy, name) -> candidate */
  BD_COLUMN (Candidate) candidates;
  Candidate best;
} Ranking;

static void
add_time (Ranking *self, guint remedy, BdCausalName name, gint64 time_ns)
{
  guint32 index = bd_id_map_get (&self->indexes, remedy, name);

  if (index == BD_NONE)
    {
      index = self->candidates.len;
      bd_column_append (&self->allocator, &self->candidates, (Candidate){ remedy, name });
      bd_id_map_set (&self->indexes, &self->allocator, remedy, name, index);
    }
  if (bd_allocator_failed (&self->allocator))
    return;

  self->candidates.items[index].time_ns += time_ns;
  if (self->candidates.items[index].time_ns > self->best.time_ns)
    self->best = self->candidates.items[index];
}

static BdCausalName
get_task_name (const BdCausalGraph *graph, BdTaskIndex task)
{
  return task != BD_NONE ? graph->tasks[task].name : 0;
}

/* What the holder of a lock ran belongs to the lock's own remedy. */
static void
add_segment (Ranking *self,
             const BdCriticalPath *path,
             const BdCausalGraph *graph,
             const BdPacketLog *packets,
             const BdSegment *segment)
{
  BdCausalName name = segment->name != 0 ? segment->name : get_task_name (graph, segment->task);
  BdPacketSplit split = bd_segment_split (segment, graph, packets);
  gint64 rest_ns = segment->end_ns - segment->start_ns;

  if (segment->kind == BD_SEGMENT_QUEUE && segment->is_off_cpu)
    {
      add_time (self, REMEDY_PROCESSOR, 0, rest_ns);
      return;
    }

  for (guint32 i = 0; i < segment->n_blockers && segment->kind != BD_SEGMENT_LOCK; i++)
    {
      const BdBlocker *blocker = &path->blockers.items[segment->first_blocker + i];
      gint64 time_ns = blocker->range.end_ns - blocker->range.start_ns;

      add_time (self, blocker->is_related ? REMEDY_RELATED : REMEDY_UNRELATED,
                get_task_name (graph, blocker->task), time_ns);
      rest_ns -= time_ns;
    }

  for (BdPacketPart part = 0; part < BD_N_PACKET_PARTS; part++)
    if (split.parts_ns[part] > 0)
      {
        add_time (self, REMEDY_PACKETS + part, name, split.parts_ns[part]);
        rest_ns -= split.parts_ns[part];
      }

  gboolean is_unexplained = bd_link_evidence_is_absent (segment->evidence) ||
                            segment->evidence == BD_EVIDENCE_PRESUMED_LOCK;

  add_time (self, is_unexplained ? REMEDY_UNEXPLAINED : segment->kind, name, rest_ns);
}

/* A native lock is named after the function that waits for it, so the remedy lies with its holder.
 * Goes by the longest wait for @lock. Returns NULL if what the holder did is unknown.
 */
static char *
dup_holder_remedy (const BdCriticalPath *path,
                   const BdProfile *profile,
                   const BdCausalGraph *graph,
                   BdCausalName lock)
{
  BdTrackIndex holder = BD_NONE;
  BdRange longest = { 0 };

  for (guint32 i = 0; i < path->segments.len; i++)
    {
      const BdSegment *segment = &path->segments.items[i];

      if (segment->kind == BD_SEGMENT_LOCK && segment->name == lock && segment->wait != BD_NONE &&
          segment->end_ns - segment->start_ns > longest.end_ns - longest.start_ns)
        {
          holder = graph->waits[segment->wait].holder;
          longest = (BdRange){ segment->start_ns, segment->end_ns };
        }
    }

  if (holder == BD_NONE || lock == 0 ||
      bd_profile_find_metric (profile, BD_METRIC_OFF_CPU) == BD_NONE)
    return NULL;

  const char *work = bd_critical_path_name_work (profile, holder, longest);
  g_autofree char *thread = bd_wording_track_distinctly (profile, holder);

  /* Translators: a function, a thread and another function. */
  return work != NULL
             ? g_strdup_printf (_ ("Shorten “%s”, in which %s held the lock that “%s” waited for"),
                                work, thread, bd_causal_graph_get_name (graph, lock))
             : NULL;
}

/* In a framework's app a task is named after the scheduler's entry point, which nobody can make
 * faster. So the remedy also names the heaviest function of its longest run. Returns NULL if that
 * adds nothing, as for a name in parentheses.
 */
static char *
dup_run_remedy (const BdCriticalPath *path,
                const BdProfile *profile,
                const BdCausalGraph *graph,
                BdCausalName run)
{
  BdTrackIndex track = BD_NONE;
  BdRange longest = { 0 };

  for (guint32 i = 0; i < path->segments.len; i++)
    {
      const BdSegment *segment = &path->segments.items[i];

      if (segment->kind == BD_SEGMENT_RUN && segment->name == run &&
          segment->end_ns - segment->start_ns > longest.end_ns - longest.start_ns)
        {
          track = segment->track;
          longest = (BdRange){ segment->start_ns, segment->end_ns };
        }
    }

  const char *work =
      track != BD_NONE && run != 0 ? bd_critical_path_name_work (profile, track, longest) : NULL;
  g_autofree char *name = bd_causal_name_dup_short (graph, run);

  /* Translators: a task, and a function that ran in it. */
  return work != NULL && *work != '(' && !g_str_equal (work, name)
             ? g_strdup_printf (_ ("Make “%s” faster, starting with “%s”"), name, work)
             : NULL;
}

char *
bd_critical_path_dup_advice (const BdCriticalPath *self,
                             const BdProfile *profile,
                             const BdCausalGraph *graph,
                             BdSegmentKinds counted)
{
  const BdPacketLog *packets = bd_packet_log_get (profile);
  Ranking ranking = { 0 };

  for (guint32 i = 0; i < self->segments.len; i++)
    if (counted >> self->segments.items[i].kind & 1)
      add_segment (&ranking, self, graph, packets, &self->segments.items[i]);

  gboolean is_known = ranking.best.time_ns > 0 && !bd_allocator_failed (&ranking.allocator);

  bd_column_clear (&ranking.candidates);
  bd_id_map_clear (&ranking.indexes);
  bd_allocator_clear (&ranking.allocator);
  if (!is_known)
    return NULL;

  g_auto (GStrv) parts = g_strsplit (_ (remedies[ranking.best.remedy]), "%s", 2);
  g_autofree char *name = bd_causal_name_dup_short (graph, ranking.best.name);
  g_autofree char *remedy = ranking.best.remedy == BD_SEGMENT_LOCK
                                ? dup_holder_remedy (self, profile, graph, ranking.best.name)
                                : NULL;
  g_autofree char *time = bd_format_duration ((double) ranking.best.time_ns);

  if (ranking.best.remedy == BD_SEGMENT_RUN)
    remedy = dup_run_remedy (self, profile, graph, ranking.best.name);
  if (remedy == NULL)
    remedy = g_strjoinv (*name != '\0' ? name : bd_task_get_title (graph, BD_NONE), parts);

  /* Most of the time may lie before the point at which the walk had to stop. */
  if (self->end != BD_WALK_ORIGIN && self->end != BD_WALK_LIMIT)
    return g_strdup_printf (_ ("For the known part of the path: %s. That saves up to %s."), remedy,
                            time);

  /* Translators: as in "Make “render” faster. That saves up to 30 ms." */
  return g_strdup_printf (_ ("%s. That saves up to %s."), remedy, time);
}
