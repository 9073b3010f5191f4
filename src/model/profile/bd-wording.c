#include "config.h"

#include "profile/bd-wording.h"

#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-format.h"
#include "profile/bd-heap-graph.h"

static const struct
{
  const char *id;
  const char *label;
} metric_labels[] = {
  { BD_METRIC_SAMPLES, N_ ("Samples") },
  { BD_METRIC_TIME, N_ ("Time") },
  { BD_METRIC_SAMPLE_TIME, N_ ("Sampled time") },
  /* Translators: what a browser's thread was doing: its tasks, with the JavaScript in them. */
  { BD_METRIC_ACTIVITY, N_ ("Activity") },
  { BD_METRIC_CPU, N_ ("CPU time") },
  { BD_METRIC_WALL, N_ ("Wall time") },
  { BD_METRIC_OFF_CPU, N_ ("Off-CPU time") },
  { BD_METRIC_OFF_CPU_SLEEPING, N_ ("Time sleeping") },
  { BD_METRIC_OFF_CPU_BLOCKED, N_ ("Time blocked") },
  { BD_METRIC_OFF_CPU_RUNNABLE, N_ ("Time waiting for a CPU") },
  { BD_METRIC_ALLOC_BYTES, N_ ("Allocated bytes") },
  { BD_METRIC_ALLOC_COUNT, N_ ("Allocations") },
  { BD_METRIC_RETAINED_BYTES, N_ ("Retained bytes") },
  { BD_METRIC_RETAINED_COUNT, N_ ("Retained blocks") },
  { BD_METRIC_PEAK_BYTES, N_ ("Bytes at the peak") },
  { BD_METRIC_PEAK_COUNT, N_ ("Blocks at the peak") },
  { BD_METRIC_TEMPORARY_BYTES, N_ ("Temporary bytes") },
  { BD_METRIC_TEMPORARY_COUNT, N_ ("Temporary allocations") },
  { BD_METRIC_GC_PAUSE, N_ ("GC pause caused") },
  { BD_METRIC_HEAP_BYTES, N_ ("Heap bytes") },
  { BD_METRIC_HEAP_OBJECTS, N_ ("Objects") },
  { BD_METRIC_WEIGHT, N_ ("Weight") },
};

char *
bd_wording_track (const BdProfile *profile, BdTrackIndex track)
{
  const BdTrack *thread = &profile->tracks[track];

  if (thread->name != 0)
    return g_strdup (bd_profile_get_string (profile, thread->name));
  if (thread->tid == 0)
    return g_strdup (_ ("Unnamed thread"));

  /* Translators: %s is the thread's id. */
  return g_strdup_printf (_ ("Thread %s"), bd_profile_get_string (profile, thread->tid));
}

static gboolean
has_namesake (const BdProfile *profile, BdTrackIndex track)
{
  for (BdTrackIndex other = 0; other < profile->n_tracks; other++)
    if (other != track && profile->tracks[other].name == profile->tracks[track].name)
      return TRUE;

  return FALSE;
}

char *
bd_wording_track_distinctly (const BdProfile *profile, BdTrackIndex track)
{
  const BdTrack *thread = &profile->tracks[track];
  BdStringId pid = bd_profile_get_track_process (profile, track)->pid;
  gboolean shows_pid = pid != 0 && pid != thread->tid;

  if (thread->name == 0 || thread->tid == 0 ||
      bd_profile_find_metric (profile, BD_METRIC_OFF_CPU) == BD_NONE ||
      !has_namesake (profile, track))
    return bd_wording_track (profile, track);

  return g_strdup_printf ("%s (%s%s%s)", bd_profile_get_string (profile, thread->name),
                          shows_pid ? bd_profile_get_string (profile, pid) : "",
                          shows_pid ? "/" : "", bd_profile_get_string (profile, thread->tid));
}

char *
bd_wording_process (const BdProfile *profile, BdTrackIndex track)
{
  const BdProcess *process = bd_profile_get_track_process (profile, track);

  if (process->name != 0)
    return g_strdup (bd_profile_get_string (profile, process->name));
  if (process->pid == 0)
    return g_strdup (_ ("Unnamed process"));

  /* Translators: %s is the process's id. */
  return g_strdup_printf (_ ("Process %s"), bd_profile_get_string (profile, process->pid));
}

char *
bd_wording_metric (const BdProfile *profile, BdMetricIndex metric)
{
  const char *id = bd_profile_get_string (profile, profile->metrics[metric].id);

  for (gsize i = 0; i < G_N_ELEMENTS (metric_labels); i++)
    if (g_str_equal (id, metric_labels[i].id))
      return g_strdup (_ (metric_labels[i].label));

  return g_strdup (id);
}

char *
bd_wording_short_name (const char *location)
{
  gboolean is_url = strstr (location, "://") != NULL;
  const char *end = location + (is_url ? strcspn (location, "?#") : strlen (location));

  while (end > location + 1 && end[-1] == '/')
    end--;

  const char *start = end;

  while (start > location && start[-1] != '/' && start[-1] != '\\')
    start--;

  return start < end ? bd_slice_dup (bd_slice_between (start, end)) : g_strdup (location);
}

/* A subject may be a path, or a name such as `Matrix<2>::operator/`. */
static gboolean
is_name (const BdFunction *function, const char *location)
{
  return function->flags & BD_FUNCTION_HAS_SUBJECT && location[0] != '/' &&
         (strpbrk (location, "<>") != NULL || strstr (location, "::") != NULL ||
          g_str_has_prefix (location, "operator/"));
}

char *
bd_wording_origin (const BdProfile *profile, BdFunctionIndex function)
{
  const BdFunction *row = &profile->functions[function];

  if (row->file == 0)
    return g_strdup (bd_profile_get_function_library (profile, function));

  const char *location = bd_profile_get_string (profile, row->file);
  g_autofree char *file =
      is_name (row, location) ? g_strdup (location) : bd_wording_short_name (location);

  return row->line == 0 ? g_steal_pointer (&file) : g_strdup_printf ("%s:%u", file, row->line);
}

/* The number by which ngettext() chooses a form. Fractions take that of a large number. */
static gulong
get_plural_count (double value)
{
  double size = fabs (value);

  return size == floor (size) && size < G_MAXUINT32 ? (gulong) size : 1000;
}

char *
bd_wording_amount (const BdProfile *profile, BdMetricIndex metric, double value)
{
  const BdMetric *row = &profile->metrics[metric];
  const char *id = bd_profile_get_string (profile, row->id);
  g_autofree char *number = bd_format_value (value, row->unit);
  gulong n = get_plural_count (value);

  if (row->unit != BD_UNIT_COUNT && row->unit != BD_UNIT_OTHER)
    return g_steal_pointer (&number);
  if (g_str_equal (id, BD_METRIC_SAMPLES))
    return g_strdup_printf (ngettext ("%s sample", "%s samples", n), number);
  if (g_str_equal (id, BD_METRIC_ALLOC_COUNT) || g_str_equal (id, BD_METRIC_TEMPORARY_COUNT))
    return g_strdup_printf (ngettext ("%s allocation", "%s allocations", n), number);
  if (g_str_equal (id, BD_METRIC_HEAP_OBJECTS))
    return g_strdup_printf (ngettext ("%s object", "%s objects", n), number);

  const char *noun =
      row->unit == BD_UNIT_OTHER ? bd_profile_get_string (profile, row->unit_name) : id;

  /* Translators: a number, then the file's own word for what it counts: "12 page-faults". */
  return g_strdup_printf (C_ ("amount", "%s %s"), number, noun);
}

char *
bd_label_share_base (const BdProfile *profile, BdMetricIndex metric, double base)
{
  g_autofree char *amount = bd_wording_amount (profile, metric, base);

  if (profile->has_baseline)
    /* Translators: %s is an amount, such as "738 ms". */
    return g_strdup_printf (_ ("These are changes from a base profile. Shares are of %s."), amount);

  /* Translators: %s is an amount, such as "738 ms". */
  return g_strdup_printf (_ ("These are net changes. Shares are of %s, which is all increases and "
                             "decreases together."),
                          amount);
}

char *
bd_label_with_samples (const char *amount, double n_samples)
{
  g_autofree char *number = bd_format_value (n_samples, BD_UNIT_COUNT);

  if (n_samples == 0)
    return g_strdup (amount);

  /* Translators: as in "738 ms in 1,204 samples". */
  return g_strdup_printf (
      ngettext ("%s in %s sample", "%s in %s samples", get_plural_count (n_samples)), amount,
      number);
}
