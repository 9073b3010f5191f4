#include "config.h"

#include "edit/bd-copier-private.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "base/bd-parallel.h"
#include "base/bd-time-sort.h"

BdThreadIdentity
bd_thread_identity (const BdProfile *profile, BdTrackIndex track)
{
  const BdTrack *thread = &profile->tracks[track];
  const BdProcess *process = bd_profile_get_track_process (profile, track);

  return (BdThreadIdentity){
    bd_profile_get_string (profile, process->pid),
    bd_profile_get_string (profile, thread->tid),
    bd_profile_get_string (profile, process->name),
    bd_profile_get_string (profile, thread->name),
    thread->is_main,
    thread->kind,
  };
}

static void
free_source (gpointer data)
{
  BdCopySource *self = data;

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    g_free (self->event_copies[track]);
  g_free (self->event_copies);
  g_clear_pointer (&self->filter, bd_row_filter_free);
  g_clear_pointer (&self->paths, bd_call_path_table_unref);
  bd_query_free (self->query);
  bd_profile_unref (self->profile);
  bd_column_clear (&self->string_fields);
  g_free (self->metric_ids);
  g_free (self->targets);
  g_free (self->metrics);
  g_free (self->strings);
  g_free (self->categories);
  g_free (self->functions);
  g_free (self->frames);
  g_free (self->stacks);
  g_free (self->path_subcategories);
  g_free (self->stack_windows);
  bd_id_map_clear (&self->window_stacks);
  g_free (self);
}

BdCopier *
bd_copier_new (void)
{
  BdCopier *self = g_new0 (BdCopier, 1);

  self->sources = g_ptr_array_new_with_free_func (free_source);
  self->identities = g_array_new (FALSE, FALSE, sizeof (BdThreadIdentity));
  self->parts = g_array_sized_new (FALSE, FALSE, sizeof (BdCopyPart), 1);
  self->part_starts = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->cuts_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->warnings = bd_diagnostics_new ();
  self->texts = g_string_chunk_new (1024);
  self->scratch = g_string_new (NULL);

  return self;
}

void
bd_copier_free (BdCopier *self)
{
  g_ptr_array_unref (self->sources);
  g_array_unref (self->identities);
  g_array_unref (self->parts);
  g_array_unref (self->part_starts);
  g_array_unref (self->cuts_ns);
  g_ptr_array_unref (self->warnings);
  g_string_chunk_free (self->texts);
  g_clear_pointer (&self->scrubber, bd_scrubber_free);
  bd_id_map_clear (&self->payload_string_indexes);
  bd_column_clear (&self->pending_stacks);
  g_string_free (self->scratch, TRUE);
  g_free (self);
}

BdCopySource *
bd_copier_add_source (BdCopier *self, const BdProfile *profile, gint64 shift_ns)
{
  BdCopySource *source = g_new (BdCopySource, 1);

  *source = (BdCopySource){
    .copier = self,
    .profile = bd_profile_ref (profile),
    .index = self->sources->len,
    .shift_ns = shift_ns,
    .query = bd_query_new (profile),
    .metric_ids = g_new0 (const char *, profile->n_metrics),
    .metrics = g_new0 (BdMetricIndex, profile->n_metrics),
    .targets = g_new (BdTrackIndex, profile->n_tracks),
    .event_copies = g_new0 (guint32 *, profile->n_tracks),
  };
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    source->targets[track] = BD_NONE;
  g_ptr_array_add (self->sources, source);

  return source;
}

BdTrackIndex
bd_copier_add_track (BdCopier *self, const BdThreadIdentity *identity)
{
  BdThreadIdentity copy = {
    g_string_chunk_insert_const (self->texts, identity->pid),
    g_string_chunk_insert_const (self->texts, identity->tid),
    g_string_chunk_insert_const (self->texts, identity->process_name),
    g_string_chunk_insert_const (self->texts, identity->name),
    identity->is_main,
    identity->kind,
  };

  g_array_append_val (self->identities, copy);
  return self->identities->len - 1;
}

void
bd_copier_route (BdCopier *self, BdCopySource *source, BdTrackIndex track, BdTrackIndex target)
{
  BdCopyPart part = { source, track, target };

  g_return_if_fail (target < self->identities->len && source->targets[track] == BD_NONE);

  source->targets[track] = target;
  g_array_append_val (self->parts, part);
}

void
bd_copier_keep_track (BdCopier *self, BdCopySource *source, BdTrackIndex track)
{
  BdThreadIdentity identity = bd_thread_identity (source->profile, track);

  bd_copier_route (self, source, track, bd_copier_add_track (self, &identity));
}

void
bd_copy_source_set_query (BdCopySource *self, const BdQuery *query)
{
  bd_query_free (self->query);
  self->query = bd_query_copy (query);
}

void
bd_copy_source_rename_metric (BdCopySource *self, BdMetricIndex metric, const char *id)
{
  self->metric_ids[metric] = id;
}

void
bd_copier_start_run (BdCopier *self, gint64 time_ns)
{
  g_array_append_val (self->cuts_ns, time_ns);
}

void
bd_copier_take_scrubber (BdCopier *self, BdScrubber *scrubber)
{
  self->scrubber = scrubber;
}

void
bd_copier_warn (BdCopier *self, const char *signature)
{
  g_ptr_array_add (self->warnings, bd_diagnostic_new_plain (signature));
}

char *
bd_copier_dup_text (const BdCopier *self, BdTextKind kind, const char *text)
{
  if (self->scrubber == NULL)
    return g_strdup (text);

  GString *clean = g_string_new (NULL);

  bd_scrubber_scrub (self->scrubber, kind, bd_slice_from_string (text), clean);
  return g_string_free (clean, FALSE);
}

static gint64
get_first_span_time (const BdCopyPart *part)
{
  const BdTrack *track = bd_copy_part_get_track (part);

  return track->n_spans > 0 ? bd_copy_time (part->source, track->spans->start_ns) : BD_TIME_NEVER;
}

/* Nothing sorts spans again, so their parts must come in order. */
static int
compare_parts (gconstpointer a, gconstpointer b)
{
  const BdCopyPart *first = a;
  const BdCopyPart *second = b;
  gint64 first_ns = get_first_span_time (first);
  gint64 second_ns = get_first_span_time (second);

  if (first->target != second->target)
    return first->target < second->target ? -1 : 1;

  return (first_ns > second_ns) - (first_ns < second_ns);
}

static void
index_parts (BdCopier *self)
{
  guint32 part = 0;

  g_array_sort (self->parts, compare_parts);
  for (BdTrackIndex target = 0; target <= self->identities->len; target++)
    {
      while (part < self->parts->len &&
             g_array_index (self->parts, BdCopyPart, part).target < target)
        part++;
      g_array_append_val (self->part_starts, part);
    }
}

static gboolean
copy_metrics (BdCopySource *source, GPtrArray *units, GError **error)
{
  const BdProfile *profile = source->profile;
  BdCopier *self = source->copier;

  for (BdMetricIndex i = 0; i < profile->n_metrics; i++)
    {
      const BdMetric *metric = &profile->metrics[i];
      const char *id = source->metric_ids[i] != NULL ? source->metric_ids[i]
                                                     : bd_profile_get_string (profile, metric->id);
      const char *unit = bd_profile_get_string (profile, metric->unit_name);
      g_autofree char *clean_id = bd_copier_dup_text (self, BD_TEXT_FREE, id);
      g_autofree char *clean_unit = bd_copier_dup_text (self, BD_TEXT_FREE, unit);

      g_autofree char *alias =
          bd_copier_dup_text (self, BD_TEXT_FREE, bd_profile_get_string (profile, metric->alias));
      BdMetricIndex copy = bd_builder_add_metric (self->builder, clean_id, metric->unit);

      if (!bd_allocator_check (self->allocator, error))
        return FALSE;

      source->metrics[i] = copy;
      if (copy == units->len)
        {
          g_ptr_array_add (units, bd_unconst (unit));
          bd_builder_set_metric_unit_name (self->builder, copy, clean_unit);
          bd_builder_take_metric_note (
              self->builder, copy,
              bd_scrubber_scrub_diagnostic (self->scrubber, bd_profile_get_note (profile, i)));
          bd_builder_set_metric_alias (self->builder, copy, alias);
        }
      else if (!g_str_equal (unit, units->pdata[copy]))
        {
          g_set_error (
              error, BD_ERROR, BD_ERROR_BAD_QUERY,
              _ ("One file measures “%s” in %s and another in %s, so they cannot be joined."), id,
              (const char *) units->pdata[copy], unit);
          return FALSE;
        }
    }

  return TRUE;
}

static gboolean
include_range (BdCopySource *source, GError **error)
{
  BdCopier *self = source->copier;
  const BdRuns *runs = bd_runs_get (source->profile, error);

  if (runs == NULL || !source->profile->has_time)
    return runs != NULL;

  BdRange range = bd_copy_clipped (source, source->profile->range);

  if (range.start_ns >= range.end_ns && bd_query_has_range (source->query))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                           _ ("The range holds no part of the profile."));
      return FALSE;
    }

  self->range.start_ns = MIN (self->range.start_ns, range.start_ns);
  self->range.end_ns = MAX (self->range.end_ns, range.end_ns);
  bd_builder_include_time (self->builder, range.start_ns);
  bd_builder_include_time (self->builder, range.end_ns);
  for (guint32 i = 0; i < runs->cuts_ns.len; i++)
    bd_copier_start_run (self, bd_copy_time (source, runs->cuts_ns.items[i]));

  return TRUE;
}

static void
add_warnings (BdCopier *self, const BdDiagnostic *const *warnings)
{
  for (; *warnings != NULL; warnings++)
    bd_builder_take_warning (self->builder,
                             bd_scrubber_scrub_diagnostic (self->scrubber, *warnings));
}

static void
describe (BdCopier *self)
{
  BdCopySource *first = self->sources->pdata[0];
  gint64 interval_ns = 0;
  gint64 duration_ns = 0;
  gboolean has_baseline = TRUE;
  BdClock clock = first->profile->clock;

  for (guint i = 0; i < self->sources->len; i++)
    {
      const BdCopySource *source = self->sources->pdata[i];

      interval_ns = interval_ns != 0 ? interval_ns : source->profile->interval_ns;
      duration_ns += MIN (source->profile->duration_ns, BD_TIME_LIMIT - duration_ns);
      has_baseline = has_baseline && source->profile->has_baseline;
      clock = source->shift_ns == 0 ? clock : BD_CLOCK_UNKNOWN;
      add_warnings (self, source->profile->warnings);
    }
  add_warnings (self, bd_diagnostics_get (self->warnings));

  bd_builder_set_format (self->builder, first->profile->format, first->profile->format_title);
  bd_builder_set_product (self->builder,
                          bd_copy_string_as (first, BD_TEXT_NAME, first->profile->product));
  bd_builder_set_default_metric (self->builder, first->metrics[first->profile->default_metric]);
  bd_builder_set_interval (self->builder, interval_ns);
  bd_builder_set_duration (self->builder, duration_ns);
  bd_builder_set_has_baseline (self->builder, has_baseline);
  bd_builder_set_clock (self->builder, clock);
}

static void
copy_track (BdCopier *self, const BdThreadIdentity *identity)
{
  BdTrackBuilder *track = bd_builder_add_track (self->builder);

  if (bd_allocator_failed (self->allocator))
    return;

  BdStringId pid = bd_copy_text (self, BD_TEXT_FREE, bd_slice_from_string (identity->pid));

  track->kind = identity->kind;
  track->tid = bd_copy_text (self, BD_TEXT_FREE, bd_slice_from_string (identity->tid));
  track->process = bd_builder_add_process (
      self->builder, pid,
      bd_copy_text (self, BD_TEXT_PROCESS_NAME, bd_slice_from_string (identity->process_name)));
  track->name = bd_copy_text (self, BD_TEXT_NAME, bd_slice_from_string (identity->name));
  track->is_main = identity->is_main;

  BdCopyParts parts = bd_copier_get_parts (self, track->index);

  for (const BdCopyPart *part = parts.items; part < parts.items + parts.len; part++)
    {
      track->is_private |= bd_copy_part_get_track (part)->is_private;
      if (track->user_context == 0)
        track->user_context = bd_copy_part_get_track (part)->user_context;
    }

  bd_copy_series (self, track);
  bd_copy_events (self, track);
}

/* The first step copies the tracks. The others meanwhile have each source find its side tables, and
 * leave any failure for bd_copy_side_tables() to meet again.
 */
static void
do_long_step (guint32 step, BdAllocator *allocator, gpointer data)
{
  BdCopier *self = data;

  if (step == 0)
    for (guint i = 0; i < self->identities->len; i++)
      copy_track (self, &g_array_index (self->identities, BdThreadIdentity, i));
  else
    BD_FOR_EACH_SIDE_TYPE (type)
      bd_profile_get_side_tables (((BdCopySource *) self->sources->pdata[step - 1])->profile, *type,
                                  NULL);
}

static void
mark_runs (BdCopier *self)
{
  BdRuns runs = { { (gint64 *) (gpointer) self->cuts_ns->data, self->cuts_ns->len } };

  if (runs.cuts_ns.len == 0 || bd_builder_get_n_tracks (self->builder) == 0)
    return;

  bd_time_sort_rows (self->allocator, runs.cuts_ns.items, runs.cuts_ns.len, sizeof (gint64));
  bd_runs_write (&runs, self->range, self->builder, bd_builder_get_track (self->builder, 0));
}

BdProfile *
bd_copier_finish (BdCopier *self, GError **error)
{
  g_return_val_if_fail (self->sources->len > 0 && self->part_starts->len == 0, NULL);

  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (GPtrArray) units = g_ptr_array_new ();

  self->builder = builder;
  self->allocator = bd_builder_get_allocator (builder);
  self->range = (BdRange){ G_MAXINT64, G_MININT64 };
  index_parts (self);
  for (guint i = 0; i < self->sources->len; i++)
    {
      BdCopySource *source = self->sources->pdata[i];

      if (!bd_copy_tables_prepare (source, error) || !copy_metrics (source, units, error) ||
          !include_range (source, error))
        return NULL;
    }

  bd_parallel_for (self->sources->len + 1, bd_parallel_get_n_threads (), &(BdAllocator){ 0 },
                   do_long_step, self);
  if (!bd_allocator_check (self->allocator, error))
    return NULL;

  describe (self);
  bd_copy_provenance (self);
  bd_copy_pages (self);
  bd_copy_counters (self);
  bd_copy_schemas (self);
  mark_runs (self);

  return bd_copy_side_tables (self, error) ? bd_builder_finish (builder, error) : NULL;
}
