#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-importer.h"
#include "formats/bd-preamble.h"
#include "formats/v8/bd-v8-profile.h"

static BdMatch
sniff (const BdHead *head)
{
  if (head->json_opener != '{' || bd_head_has_key (head, "traceEvents") ||
      bd_head_has_key (head, "snapshot"))
    return BD_MATCH_NO;

  if (bd_head_has_key (head, "timeDeltas"))
    return BD_MATCH_CERTAIN;

  gboolean is_wrapped = bd_head_has_key (head, "profile") || bd_head_has_key (head, "result");

  /* A heap profile has the same tree, but with sizes. */
  if ((!is_wrapped && !bd_head_has_key (head, "nodes") && !bd_head_has_key (head, "head")) ||
      bd_slice_find (head->bytes, "\"selfSize\"") != NULL ||
      bd_slice_find (head->bytes, "\"functionName\"") == NULL)
    return BD_MATCH_NO;

  return bd_head_has_key (head, "nodes") || bd_slice_find (head->bytes, "\"hitCount\"") != NULL
             ? BD_MATCH_CERTAIN
             : BD_MATCH_POSSIBLE;
}

/* Gives each sample an equal share of the recording, as DevTools does. */
static void
share_out_time (const BdV8Profile *profile,
                BdBuilder *builder,
                BdRows *rows,
                const BdWeightColumn *counts)
{
  double n_samples = 0;

  for (guint32 row = 0; row < counts->len; row++)
    n_samples += counts->items[row];

  if (profile->end_ns == BD_TIME_NEVER || profile->start_ns >= profile->end_ns || n_samples == 0)
    return;

  BdMetricIndex metric = bd_builder_add_metric (builder, BD_METRIC_TIME, BD_UNIT_NS);
  BdWeightColumn *weights = bd_rows_measure (rows, metric);
  double interval_ns = (double) (profile->end_ns - profile->start_ns) / n_samples;

  for (guint32 row = 0; row < counts->len; row++)
    bd_column_append (bd_builder_get_allocator (builder), weights,
                      counts->items[row] * interval_ns);
  bd_builder_set_metric_note (builder, metric, BD_NOTE_TIME_BY_EQUAL_SHARES);
}

/* For a file that does not say when its samples were taken, or only how many each node got. */
static void
commit_untimed (BdV8Profile *profile,
                BdBuilder *builder,
                BdTrackBuilder *track,
                BdSampleFaults *faults)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdRows *rows = bd_track_builder_add_samples (track);
  BdWeightColumn *counts =
      bd_rows_measure (rows, bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT));

  bd_v8_profile_resolve (profile, builder, faults);

  for (guint32 i = 0; i < profile->samples.len; i++)
    {
      BdStackIndex stack =
          bd_v8_profile_add_sample_stack (profile, builder, &profile->samples.items[i]);

      faults->n_without_stack += stack == BD_NONE;
      bd_column_append (allocator, &rows->stacks, stack);
      bd_column_append (allocator, counts, 1);
    }

  for (guint32 i = 0; profile->samples.len == 0 && i < profile->tree.nodes.len; i++)
    {
      const BdV8Node *node = &profile->tree.nodes.items[i];
      double n_left = node->hit_count;

      /* The hits that no tick accounts for come last, and have no line. */
      for (guint32 t = 0; n_left > 0; t++)
        {
          BdV8Tick tick = t < node->n_ticks ? profile->tree.ticks.items[node->first_tick + t]
                                            : (BdV8Tick){ 0, n_left };
          BdStackIndex stack = bd_v8_add_position (builder, node->stack, tick.line, 0);

          bd_column_append (allocator, &rows->stacks, stack);
          bd_column_append (allocator, counts, MIN (tick.count, n_left));
          n_left = t < node->n_ticks ? n_left - tick.count : 0;
        }
    }

  share_out_time (profile, builder, rows, counts);
}

static void
read_cpuprofile (BdInput *input, BdBuilder *builder)
{
  g_auto (BdJson) json;
  g_auto (BdV8Profile) profile = BD_V8_PROFILE_INIT;
  BdSampleSink sink = { 0 };
  BdSampleFaults faults = { 0 };

  bd_json_init (&json, input);
  bd_v8_profile_read (&profile, &json, builder, 0);
  bd_preamble_skip_below (&json, builder);

  BdTrackBuilder *track = bd_v8_add_lone_track (builder);

  if (profile.samples.len > 0 && profile.times.len > 0)
    {
      bd_v8_profile_commit (&profile, builder, track, &sink, &faults);
      if (profile.start_ns != BD_TIME_NEVER)
        bd_builder_include_time (builder, profile.start_ns);
      if (profile.end_ns != BD_TIME_NEVER && profile.start_ns != BD_TIME_NEVER &&
          profile.end_ns > profile.start_ns)
        bd_builder_include_time (builder, profile.end_ns);
    }
  else
    commit_untimed (&profile, builder, track, &faults);

  bd_sample_faults_warn (&faults, builder);
}

const BdImporter bd_cpuprofile_importer = {
  .id = "cpuprofile",
  .title = N_ ("V8 CPU profile"),
  .sniff = sniff,
  .read = read_cpuprofile,
};
