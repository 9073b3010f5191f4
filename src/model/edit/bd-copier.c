#include "config.h"

#include "edit/bd-copier-private.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "base/bd-parallel.h"
#include "base/bd-time-sort.h"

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

static void
clear_target (gpointer data)
{
  BdCopyTarget *self = data;

  g_free (self->pid);
  g_free (self->tid);
  g_array_unref (self->parts);
}

BdCopier *
bd_copier_new (BdScrubber *scrubber)
{
  BdCopier *self = g_new0 (BdCopier, 1);

  self->sources = g_ptr_array_new_with_free_func (free_source);
  self->targets = g_array_new (FALSE, FALSE, sizeof (BdCopyTarget));
  g_array_set_clear_func (self->targets, clear_target);
  self->cuts_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->stamps = g_array_new (FALSE, FALSE, sizeof (BdRunStamp));
  self->warnings = bd_diagnostics_new ();
  self->scrubber = scrubber;
  self->scratch = g_string_new (NULL);

  return self;
}

void
bd_copier_free (BdCopier *self)
{
  g_ptr_array_unref (self->sources);
  g_array_unref (self->targets);
  g_array_unref (self->cuts_ns);
  g_array_unref (self->stamps);
  g_ptr_array_unref (self->warnings);
  g_clear_pointer (&self->scrubber, bd_scrubber_free);
  bd_id_map_clear (&self->payload_string_indexes);
  bd_column_clear (&self->pending_stacks);
  g_string_free (self->scratch, TRUE);
  g_free (self);
}

BdCopySource *
bd_copier_add_source (BdCopier *self, const BdProfile *profile, BdCopyOptions options)
{
  BdCopySource *source = g_new (BdCopySource, 1);

  *source = (BdCopySource){
    .copier = self,
    .profile = bd_profile_ref (profile),
    .index = self->sources->len,
    .shift_ns = options.shift_ns,
    .query = options.query != NULL ? bd_query_copy (options.query) : bd_query_new (profile),
    .metric_ids = options.metric_ids,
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
bd_copier_add_track (BdCopySource *source, BdTrackIndex track, const char *pid, const char *tid)
{
  GArray *targets = source->copier->targets;
  BdCopyTarget target = { { source, track },
                          g_strdup (pid),
                          g_strdup (tid),
                          g_array_new (FALSE, FALSE, sizeof (BdCopyPart)) };

  g_array_append_val (targets, target);
  bd_copier_route (source, track, targets->len - 1);
  return targets->len - 1;
}

void
bd_copier_route (BdCopySource *source, BdTrackIndex track, BdTrackIndex target)
{
  BdCopyPart part = { source, track };

  source->targets[track] = target;
  g_array_append_val (g_array_index (source->copier->targets, BdCopyTarget, target).parts, part);
}

void
bd_copier_start_run (BdCopier *self, gint64 time_ns)
{
  g_array_append_val (self->cuts_ns, time_ns);
}

void
bd_copier_add_stamps (BdCopier *self, const GArray *stamps)
{
  g_array_append_vals (self->stamps, stamps->data, stamps->len);
}

void
bd_copier_warn (BdCopier *self, const char *signature)
{
  g_ptr_array_add (self->warnings, bd_diagnostic_new_plain (signature));
}

static gint64
get_first_span_time (const BdCopyPart *part)
{
  const BdTrack *track = bd_copy_part_get_track (part);

  return track->n_spans > 0 ? bd_copy_time (part->source, track->spans->start_ns) : BD_TIME_NEVER;
}

/* Nothing sorts spans again, so their parts must come in order. Ties go by source, and then by
 * track. */
static int
compare_parts (gconstpointer a, gconstpointer b)
{
  const BdCopyPart *first = a;
  const BdCopyPart *second = b;
  gint64 first_ns = get_first_span_time (first);
  gint64 second_ns = get_first_span_time (second);

  if (first_ns == second_ns && first->source == second->source)
    return first->track < second->track ? -1 : 1;

  return (first_ns > second_ns) - (first_ns < second_ns);
}

static gboolean
copy_metrics (BdCopySource *source, GPtrArray *units, GError **error)
{
  const BdProfile *profile = source->profile;
  BdCopier *self = source->copier;

  for (BdMetricIndex i = 0; i < profile->n_metrics; i++)
    {
      const BdMetric *metric = &profile->metrics[i];
      const char *id = source->metric_ids != NULL ? source->metric_ids[i]
                                                  : bd_profile_get_string (profile, metric->id);
      const char *unit = bd_profile_get_string (profile, metric->unit_name);
      g_autofree char *clean_id = bd_scrubber_dup_text (self->scrubber, BD_TEXT_FREE, id);
      g_autofree char *clean_unit = bd_scrubber_dup_text (self->scrubber, BD_TEXT_FREE, unit);

      g_autofree char *alias = bd_scrubber_dup_text (
          self->scrubber, BD_TEXT_FREE, bd_profile_get_string (profile, metric->alias));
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
  for (guint32 i = 0; i < runs->stamps.len; i++)
    if (i + 1 == runs->stamps.len ||
        bd_copy_time (source, runs->stamps.items[i + 1].start_ns) > range.start_ns)
      {
        BdRunStamp stamp = {
          MAX (bd_copy_time (source, runs->stamps.items[i].start_ns), range.start_ns),
          bd_time_limit (runs->stamps.items[i].offset_ns - bd_time_limit (source->shift_ns))
        };

        g_array_append_val (self->stamps, stamp);
      }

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

static BdStringId
copy_id (BdCopySource *source, const char *chosen, BdStringId own)
{
  return chosen != NULL ? bd_copy_text (source->copier, BD_TEXT_FREE, bd_slice_from_string (chosen))
                        : bd_copy_string (source, own);
}

static void
copy_track (BdCopier *self, const BdCopyTarget *target)
{
  BdCopySource *source = target->model.source;
  const BdTrack *model = bd_copy_part_get_track (&target->model);
  const BdProcess *process = &source->profile->processes[model->process];
  BdTrackBuilder *track = bd_builder_add_track (self->builder);

  if (bd_allocator_failed (self->allocator))
    return;

  BdStringId pid = copy_id (source, target->pid, process->pid);

  track->kind = model->kind;
  track->tid = copy_id (source, target->tid, model->tid);
  track->process = bd_builder_add_process (
      self->builder, pid, bd_copy_string_as (source, BD_TEXT_PROCESS_NAME, process->name));
  bd_builder_get_process (self->builder, track->process)->is_browser = process->is_browser;
  track->name = bd_copy_string_as (source, BD_TEXT_NAME, model->name);
  track->is_main = model->is_main;
  g_array_sort (target->parts, compare_parts);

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
    for (guint i = 0; i < self->targets->len; i++)
      copy_track (self, &g_array_index (self->targets, BdCopyTarget, i));
  else
    BD_FOR_EACH_SIDE_TYPE (type)
      bd_profile_get_side_tables (((BdCopySource *) self->sources->pdata[step - 1])->profile, *type,
                                  NULL);
}

static void
mark_runs (BdCopier *self)
{
  BdRuns runs = { { (gint64 *) (gpointer) self->cuts_ns->data, self->cuts_ns->len },
                  { (BdRunStamp *) (gpointer) self->stamps->data, self->stamps->len } };

  if (runs.cuts_ns.len == 0 || runs.stamps.len == 0 || bd_builder_get_n_tracks (self->builder) == 0)
    return;

  bd_time_sort_rows (self->allocator, runs.cuts_ns.items, runs.cuts_ns.len, sizeof (gint64));
  bd_time_sort_rows (self->allocator, runs.stamps.items, runs.stamps.len, sizeof (BdRunStamp));
  bd_runs_write (&runs, self->range, self->builder, bd_builder_get_track (self->builder, 0));
}

BdProfile *
bd_copier_finish (BdCopier *self, GError **error)
{
  g_return_val_if_fail (self->sources->len > 0 && self->builder == NULL, NULL);

  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (GPtrArray) units = g_ptr_array_new ();

  self->builder = builder;
  self->allocator = bd_builder_get_allocator (builder);
  self->range = (BdRange){ G_MAXINT64, G_MININT64 };
  for (guint i = 0; i < self->sources->len; i++)
    {
      BdCopySource *source = self->sources->pdata[i];

      if (!bd_copy_tables_prepare (source, error) || !copy_metrics (source, units, error) ||
          !include_range (source, error))
        return NULL;
    }

  self->n_metrics = units->len;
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
