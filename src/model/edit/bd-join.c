#include "edit/bd-join.h"

#include "edit/bd-copier.h"
#include "profile/bd-runs.h"

#define GAP_NS 1000000
#define SAMPLE_CPU "sample-cpu"

typedef struct
{
  const BdProfile *profile;
  guint timeline; /* the first file that it lines up with, or its own number */
  gint64 shift_ns;
  gboolean has_spans;
  const char **metric_ids; /* as they are to be in the result */
  GHashTable *tids;        /* from text to the first track with it, plus one */
  GHashTable *pids;        /* from text to that in the result */
  BdCopySource *source;
  BdTrackIndex *targets;
} File;

typedef struct
{
  BdCopier *copier;
  File *files;
  guint n_files;
  GHashTable *taken_pids;
  GHashTable *taken_tids;
  GPtrArray *occupants; /* for each track of the result: the set of its metrics' ids */
} Join;

static const char *
get_tid (const BdProfile *profile, BdTrackIndex track)
{
  return bd_profile_get_string (profile, profile->tracks[track].tid);
}

static const char *
get_pid (const BdProfile *profile, BdTrackIndex track)
{
  return bd_profile_get_string (profile, bd_profile_get_track_process (profile, track)->pid);
}

static void
file_init (File *self, const BdProfile *profile)
{
  self->profile = profile;
  self->metric_ids = g_new (const char *, profile->n_metrics);
  self->tids = g_hash_table_new (g_str_hash, g_str_equal);
  self->pids = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  self->targets = g_new0 (BdTrackIndex, profile->n_tracks);

  for (BdMetricIndex i = 0; i < profile->n_metrics; i++)
    self->metric_ids[i] = bd_profile_get_string (profile, profile->metrics[i].id);
  for (BdTrackIndex track = profile->n_tracks; track-- > 0;)
    {
      self->has_spans = self->has_spans || profile->tracks[track].n_spans > 0;
      g_hash_table_insert (self->tids, bd_unconst (get_tid (profile, track)),
                           GUINT_TO_POINTER (track + 1));
    }
}

static void
join_clear (Join *self)
{
  for (File *file = self->files; file < self->files + self->n_files; file++)
    {
      g_free (file->metric_ids);
      g_hash_table_unref (file->tids);
      g_hash_table_unref (file->pids);
      g_free (file->targets);
    }

  g_free (self->files);
  g_hash_table_unref (self->taken_pids);
  g_hash_table_unref (self->taken_tids);
  g_ptr_array_unref (self->occupants);
  bd_copier_free (self->copier);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Join, join_clear)

/* Where spans measure @id, samples that measure it too would count the same time again. */
static void
separate_metric (Join *self, const char *id, const char *sampled_id)
{
  gboolean spans_have_it = FALSE;

  for (const File *file = self->files; file < self->files + self->n_files; file++)
    spans_have_it =
        spans_have_it || (file->has_spans && bd_profile_find_metric (file->profile, id) != BD_NONE);

  for (File *file = self->files; spans_have_it && file < self->files + self->n_files; file++)
    {
      BdMetricIndex metric = bd_profile_find_metric (file->profile, id);

      if (!file->has_spans && metric != BD_NONE &&
          bd_profile_find_metric (file->profile, sampled_id) == BD_NONE)
        file->metric_ids[metric] = sampled_id;
    }
}

static gboolean
overlap (const File *first, const File *second)
{
  return first->profile->has_time && second->profile->has_time &&
         first->profile->range.start_ns < second->profile->range.end_ns &&
         second->profile->range.start_ns < first->profile->range.end_ns;
}

/* Returns the track of @other with the ids of @track, or BD_NONE. A pid may be unknown. */
static BdTrackIndex
find_namesake (const File *file, BdTrackIndex track, const File *other)
{
  const char *tid = get_tid (file->profile, track);
  BdTrackIndex found = GPOINTER_TO_UINT (g_hash_table_lookup (other->tids, tid)) - 1;

  if (found == BD_NONE || tid[0] == '\0' ||
      file->profile->tracks[track].kind != other->profile->tracks[found].kind)
    return BD_NONE;

  const char *own_pid = get_pid (file->profile, track);
  const char *pid = get_pid (other->profile, found);

  return own_pid[0] == '\0' || pid[0] == '\0' || g_str_equal (own_pid, pid) ? found : BD_NONE;
}

static gboolean
share_a_metric (const File *first, const File *second)
{
  for (BdMetricIndex i = 0; i < first->profile->n_metrics; i++)
    for (BdMetricIndex j = 0; j < second->profile->n_metrics; j++)
      if (g_str_equal (first->metric_ids[i], second->metric_ids[j]))
        return TRUE;

  return FALSE;
}

/* Repetitions may have the same ids and times too, but they measure the same things. */
static gboolean
seem_simultaneous (const File *file, const File *other)
{
  if (!overlap (file, other) || share_a_metric (file, other))
    return FALSE;

  for (BdTrackIndex track = 0; track < file->profile->n_tracks; track++)
    if (find_namesake (file, track, other) != BD_NONE)
      return TRUE;

  return FALSE;
}

static guint
find_timeline (Join *self, guint index)
{
  const File *file = &self->files[index];

  for (guint i = 0; i < index; i++)
    if (file->profile->clock != BD_CLOCK_UNKNOWN &&
        file->profile->clock == self->files[i].profile->clock)
      return self->files[i].timeline;

  for (guint i = 0; i < index; i++)
    if (seem_simultaneous (file, &self->files[i]))
      {
        bd_copier_warn (self->copier, BD_WARN_JOIN_CLOCKS_UNKNOWN);
        return self->files[i].timeline;
      }

  return index;
}

static void
place_files (Join *self, gboolean marks_runs)
{
  gint64 end_ns = G_MININT64;

  for (guint i = 0; i < self->n_files; i++)
    {
      File *file = &self->files[i];
      BdRange range = file->profile->range;

      file->timeline = find_timeline (self, i);
      file->shift_ns = self->files[file->timeline].shift_ns;
      if (!file->profile->has_time)
        continue;

      if (file->timeline == i && end_ns != G_MININT64)
        file->shift_ns =
            CLAMP (end_ns - range.start_ns, -BD_TIME_LIMIT, BD_TIME_LIMIT - GAP_NS) + GAP_NS;
      if (marks_runs && end_ns != G_MININT64 && range.start_ns + file->shift_ns >= end_ns)
        bd_copier_start_run (self->copier, range.start_ns + file->shift_ns);
      end_ns = MAX (end_ns, MIN (range.end_ns + file->shift_ns, BD_TIME_LIMIT));
    }
}

/* Notes the thread's metrics in @target, unless one of them is there already. */
static gboolean
move_in (Join *self, const File *file, BdTrackIndex track, BdTrackIndex target)
{
  const BdTrack *thread = &file->profile->tracks[track];
  GHashTable *metrics = self->occupants->pdata[target];

  for (guint32 i = 0; i < thread->n_series; i++)
    if (g_hash_table_contains (metrics, file->metric_ids[thread->series[i].metric]))
      return FALSE;
  for (guint32 i = 0; i < thread->n_series; i++)
    g_hash_table_add (metrics, bd_unconst (file->metric_ids[thread->series[i].metric]));

  return TRUE;
}

static gboolean
are_simultaneous (const File *first, const File *second)
{
  return first->timeline == second->timeline && overlap (first, second);
}

/* Returns @id, or that with a suffix if it is among @taken. */
static char *
make_unique (GHashTable *taken, const char *id, guint number)
{
  char *unique = g_strdup (id);

  for (; g_hash_table_contains (taken, unique); number++)
    {
      g_free (unique);
      unique = g_strdup_printf ("%s.%u", id, number);
    }

  return unique;
}

static const char *
choose_pid (Join *self, File *file, const char *pid)
{
  const char *chosen = g_hash_table_lookup (file->pids, pid);

  if (chosen != NULL)
    return chosen;

  for (const File *other = self->files; chosen == NULL && other < file; other++)
    if (are_simultaneous (file, other))
      chosen = g_hash_table_lookup (other->pids, pid);

  char *own = chosen != NULL || pid[0] == '\0'
                  ? g_strdup (chosen != NULL ? chosen : pid)
                  : make_unique (self->taken_pids, pid, (guint) (file - self->files) + 1);

  g_hash_table_insert (file->pids, bd_unconst (pid), own);
  g_hash_table_add (self->taken_pids, own);
  return own;
}

/* Adds the new track's tid to @new_tids: within a file, processes may use the same ones. */
static BdTrackIndex
route_track (Join *self, File *file, BdTrackIndex track, GPtrArray *new_tids)
{
  for (const File *other = self->files; other < file; other++)
    {
      BdTrackIndex same =
          are_simultaneous (file, other) ? find_namesake (file, track, other) : BD_NONE;

      if (same != BD_NONE && move_in (self, file, track, other->targets[same]))
        {
          bd_copier_route (file->source, track, other->targets[same]);
          return other->targets[same];
        }
    }

  char *tid = make_unique (self->taken_tids, get_tid (file->profile, track),
                           (guint) (file - self->files) + 1);
  BdTrackIndex target = bd_copier_add_track (
      file->source, track, choose_pid (self, file, get_pid (file->profile, track)), tid);

  g_ptr_array_add (new_tids, tid);
  g_ptr_array_add (self->occupants, g_hash_table_new (g_str_hash, g_str_equal));
  move_in (self, file, track, target);
  return target;
}

static void
add_file (Join *self, File *file)
{
  g_autoptr (GPtrArray) new_tids = g_ptr_array_new ();

  file->source =
      bd_copier_add_source (self->copier, file->profile,
                            (BdCopyOptions){ file->shift_ns, .metric_ids = file->metric_ids });
  for (BdTrackIndex track = 0; track < file->profile->n_tracks; track++)
    file->targets[track] = route_track (self, file, track, new_tids);

  for (guint i = 0; i < new_tids->len; i++)
    g_hash_table_add (self->taken_tids, new_tids->pdata[i]);
}

BdProfile *
bd_join (const BdProfile *const *profiles, guint n_profiles, GArray *stamps, GError **error)
{
  g_auto (Join) self = {
    .copier = bd_copier_new (NULL),
    .files = g_new0 (File, n_profiles),
    .taken_pids = g_hash_table_new (g_str_hash, g_str_equal),
    .taken_tids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .occupants = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref),
  };
  gboolean has_runs = FALSE;

  for (guint i = 0; i < n_profiles; i++)
    {
      const BdRuns *runs = bd_runs_get (profiles[i], error);

      if (runs == NULL)
        return NULL;
      has_runs = has_runs || bd_runs_get_size (runs) > 1;
      file_init (&self.files[self.n_files++], profiles[i]);
    }

  separate_metric (&self, BD_METRIC_TIME, BD_METRIC_SAMPLE_TIME);
  separate_metric (&self, BD_METRIC_CPU, SAMPLE_CPU);
  place_files (&self, has_runs);
  for (guint i = 0; i < n_profiles; i++)
    add_file (&self, &self.files[i]);

  for (const File *file = self.files; stamps != NULL && file < self.files + n_profiles; file++)
    if (file->profile->has_time)
      g_array_append_vals (
          stamps,
          &(BdRunStamp){
              bd_time_limit (file->profile->range.start_ns + file->shift_ns),
              bd_time_limit (CLAMP (file->profile->provenance.date_ns, 0, BD_TIME_LIMIT) -
                             bd_time_limit (file->shift_ns)) },
          1);

  return bd_copier_finish (self.copier, error);
}
