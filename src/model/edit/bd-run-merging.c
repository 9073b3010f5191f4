#include "edit/bd-edits.h"

#include "base/bd-id-map.h"
#include "base/bd-time-sort.h"
#include "edit/bd-copier.h"
#include "profile/bd-runs.h"

/* Sorts last, and overlaps nothing. */
#define NO_LIFETIME ((BdRange){ G_MAXINT64, G_MININT64 })

/* A process or a thread. */
typedef struct
{
  BdRange lifetime;
  guint64 kind[2];    /* only members of one kind share a set */
  guint64 n_rows;     /* in the default metric */
  BdTrackIndex track; /* the thread, or the first of the process */
  guint32 set;
} Member;

/* Members that follow one another in time. */
typedef struct
{
  BdTrackIndex first_track;
  gint64 end_ns;
  guint32 n_lives; /* members that have a lifetime */
  guint64 n_rows;
  guint32 next; /* set of the same kind, or BD_NONE */
} Set;

typedef struct
{
  BD_COLUMN (Member) members;
  BD_COLUMN (Set) sets;
} Packing;

static void
packing_clear (Packing *self)
{
  bd_column_clear (&self->members);
  bd_column_clear (&self->sets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Packing, packing_clear)

static BdRange
unite (BdRange first, BdRange second)
{
  return (BdRange){ MIN (first.start_ns, second.start_ns), MAX (first.end_ns, second.end_ns) };
}

static gboolean
has_lifetime (const Member *member)
{
  return member->lifetime.start_ns <= member->lifetime.end_ns;
}

static BdRange
measure_series (const BdSeries *series)
{
  guint32 last = series->n_rows - 1;

  /* Rows without times could never be told apart again. */
  if (series->times_ns == NULL)
    return BD_RANGE_ALL;

  return (BdRange){ series->times_ns[0],
                    series->times_ns[last] +
                        MAX (series->durations_ns != NULL ? series->durations_ns[last] : 0, 1) };
}

/* Markers count only where there is nothing else: they may tell of times before the thread began.
 */
static BdRange
measure_lifetime (const BdTrack *track)
{
  BdRange lifetime = NO_LIFETIME;

  for (guint32 i = 0; i < track->n_series; i++)
    lifetime = unite (lifetime, measure_series (&track->series[i]));
  for (guint32 i = 0; i < track->n_spans; i++)
    lifetime = unite (lifetime, (BdRange){ track->spans[i].start_ns, track->spans[i].end_ns });

  for (guint32 i = 0; track->n_series + track->n_spans == 0 && i < track->n_markers; i++)
    if (!(track->markers[i].flags & BD_MARKER_NO_START))
      lifetime =
          unite (lifetime, (BdRange){ track->markers[i].start_ns, track->markers[i].start_ns + 1 });

  return lifetime;
}

/* Sorts the members by their start, and puts each into the first set that it fits. */
static void
pack (Packing *self, BdAllocator *allocator)
{
  g_auto (BdIdMap) first_sets = { 0 };

  bd_time_sort_rows (allocator, self->members.items, self->members.len, sizeof (Member));
  for (guint32 i = 0; i < self->members.len && bd_column_reserve (allocator, &self->sets, 1); i++)
    {
      Member *member = &self->members.items[i];
      guint32 first = bd_id_map_get (&first_sets, member->kind[0], member->kind[1]);
      guint32 *link = &first;

      while (*link != BD_NONE && self->sets.items[*link].end_ns > member->lifetime.start_ns)
        link = &self->sets.items[*link].next;
      if (*link == BD_NONE)
        {
          *link = self->sets.len;
          self->sets.items[self->sets.len++] = (Set){ member->track, G_MININT64, .next = BD_NONE };
          bd_id_map_set (&first_sets, allocator, member->kind[0], member->kind[1], first);
        }

      Set *set = &self->sets.items[member->set = *link];

      set->end_ns = MAX (set->end_ns, member->lifetime.end_ns);
      set->n_lives += has_lifetime (member) ? 1 : 0;
      set->n_rows += member->n_rows;
    }
}

/* A thread whose process is unknown stands for one. Returns a key that is equal within a process.
 */
static guint64
get_process_key (const BdProfile *profile, BdTrackIndex track)
{
  BdStringId pid = bd_profile_get_track_process (profile, track)->pid;

  return pid != 0 ? pid : (guint64) BD_NONE + track;
}

static void
list_members (const BdProfile *profile,
              Packing *processes,
              Packing *threads,
              BdAllocator *allocator)
{
  g_auto (BdIdMap) indexes = { 0 };

  for (BdTrackIndex t = 0; t < profile->n_tracks; t++)
    {
      const BdTrack *track = &profile->tracks[t];
      const BdProcess *owner = bd_profile_get_track_process (profile, t);
      const BdSeries *series = bd_track_get_series (track, profile->default_metric);
      Member thread = { measure_lifetime (track), .track = t };
      guint32 index = bd_id_map_get (&indexes, 0, get_process_key (profile, t));

      bd_column_append (allocator, &threads->members, thread);
      if (index == BD_NONE)
        {
          index = processes->members.len;
          bd_id_map_set (&indexes, allocator, 0, get_process_key (profile, t), index);
          bd_column_append (allocator, &processes->members,
                            (Member){ NO_LIFETIME, { owner->name }, .track = t });
        }
      if (bd_allocator_failed (allocator))
        return;

      Member *process = &processes->members.items[index];

      process->lifetime = unite (process->lifetime, thread.lifetime);
      process->n_rows += series != NULL ? series->n_rows : 0;
      if (track->is_main || owner->pid == 0)
        process->kind[1] = track->name;
    }
}

/* Threads are of one kind if they have one name, and their processes one set. */
static void
classify_threads (const BdProfile *profile,
                  const Packing *processes,
                  Packing *threads,
                  BdAllocator *allocator)
{
  g_auto (BdIdMap) sets = { 0 };

  for (guint32 i = 0; i < processes->members.len; i++)
    bd_id_map_set (&sets, allocator, 0,
                   get_process_key (profile, processes->members.items[i].track),
                   processes->members.items[i].set);

  for (guint32 i = 0; i < threads->members.len; i++)
    {
      Member *thread = &threads->members.items[i];
      const BdTrack *track = &profile->tracks[thread->track];

      thread->kind[0] = bd_id_map_get (&sets, 0, get_process_key (profile, thread->track));
      thread->kind[1] = (guint64) track->name << 1 | (track->is_main ? 1 : 0);
    }
}

/* Returns the set of repeated processes with the most rows, or BD_NONE if most rows lie in
 * processes that do not repeat: then the repeated ones are helpers within one run.
 */
static guint32
find_workload (const Packing *processes)
{
  guint64 n_rows[2] = { 0 };
  guint32 heaviest = BD_NONE;

  for (guint32 i = 0; i < processes->sets.len; i++)
    {
      const Set *set = &processes->sets.items[i];

      n_rows[set->n_lives > 1] += set->n_rows;
      if (set->n_lives > 1 &&
          (heaviest == BD_NONE || set->n_rows > processes->sets.items[heaviest].n_rows))
        heaviest = i;
    }

  return n_rows[TRUE] >= n_rows[FALSE] ? heaviest : BD_NONE;
}

/* Each run has a process of the workload, and starts in a gap between repeated processes: before
 * the kind that opened the first run, or else in the last gap before its workload. Returns FALSE if
 * there is no such gap.
 */
static gboolean
mark_runs (const Packing *processes, BdCopier *copier)
{
  guint32 workload = find_workload (processes);
  guint32 opener = BD_NONE;
  gint64 end_ns = G_MININT64;
  gint64 cut_ns = BD_TIME_NEVER;
  gboolean cut_is_settled = FALSE;
  guint32 n_runs = 0;

  for (guint32 i = 0; workload != BD_NONE && i < processes->members.len; i++)
    {
      const Member *process = &processes->members.items[i];

      if (processes->sets.items[process->set].n_lives < 2 || !has_lifetime (process))
        continue;

      opener = opener != BD_NONE ? opener : process->set;
      if (n_runs > 0 && !cut_is_settled && process->lifetime.start_ns >= end_ns)
        {
          cut_ns = end_ns + (process->lifetime.start_ns - end_ns) / 2;
          cut_is_settled = process->set == opener;
        }
      end_ns = MAX (end_ns, process->lifetime.end_ns);

      if (process->set == workload && (n_runs == 0 || cut_ns != BD_TIME_NEVER))
        {
          if (n_runs++ > 0)
            bd_copier_start_run (copier, cut_ns);
          cut_ns = BD_TIME_NEVER;
          cut_is_settled = FALSE;
        }
    }

  return n_runs > 1;
}

/* The tracks of the result keep the order that their first threads had. */
static void
route_threads (const BdProfile *profile,
               const Packing *processes,
               const Packing *threads,
               BdCopier *copier)
{
  BdCopySource *source = bd_copier_add_source (copier, profile, (BdCopyOptions){ 0 });
  g_autofree const Member **by_track = g_new (const Member *, profile->n_tracks);
  g_autofree BdTrackIndex *targets = g_new (BdTrackIndex, threads->sets.len);

  for (guint32 i = 0; i < threads->members.len; i++)
    by_track[threads->members.items[i].track] = &threads->members.items[i];

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (threads->sets.items[by_track[track]->set].first_track == track)
      {
        const Set *process = &processes->sets.items[by_track[track]->kind[0]];
        BdStringId pid = bd_profile_get_track_process (profile, process->first_track)->pid;

        targets[by_track[track]->set] =
            bd_copier_add_track (source, track, bd_profile_get_string (profile, pid), NULL);
      }

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (threads->sets.items[by_track[track]->set].first_track != track)
      bd_copier_route (source, track, targets[by_track[track]->set]);
}

BdProfile *
bd_run_merging_apply (const BdProfile *profile, const GArray *stamps, GError **error)
{
  const BdRuns *runs = bd_runs_get (profile, error);
  g_autoptr (BdCopier) copier = bd_copier_new (NULL);
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (Packing) processes = { 0 };
  g_auto (Packing) threads = { 0 };

  if (runs == NULL)
    return NULL;

  list_members (profile, &processes, &threads, &allocator);
  pack (&processes, &allocator);
  classify_threads (profile, &processes, &threads, &allocator);
  pack (&threads, &allocator);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  route_threads (profile, &processes, &threads, copier);
  if (bd_runs_get_size (runs) > 1)
    return bd_copier_finish (copier, error);

  if (stamps != NULL)
    bd_copier_add_stamps (copier, stamps);
  if (threads.sets.len == threads.members.len)
    bd_copier_warn (copier, BD_WARN_NO_RUNS_TO_MERGE);
  else if (!mark_runs (&processes, copier))
    bd_copier_warn (copier, BD_WARN_MERGED_WITHOUT_RUNS);

  return bd_copier_finish (copier, error);
}
