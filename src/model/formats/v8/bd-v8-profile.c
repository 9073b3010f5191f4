#include "formats/v8/bd-v8-profile.h"

#include "base/bd-bisect.h"
#include "base/bd-number.h"
#include "base/bd-time-sort.h"

#define GOLDEN_SECTION 0.618

/* `startTime` or `endTime`, whose unit is known only once the tree's shape is. */
typedef struct
{
  gint64 if_microseconds_ns;
  gint64 if_seconds_ns;
} Bound;

typedef struct
{
  BdV8Profile *profile;
  BdJson *json;
  BdBuilder *builder;
  BdAllocator *allocator;
  gint64 time_ns;

  BdIndexColumn lines;
  BdIndexColumn columns;
  Bound start;
  Bound end;
  gboolean has_nested_tree;
} Chunk;

void
bd_v8_profile_clear (BdV8Profile *self)
{
  bd_v8_tree_clear (&self->tree);
  bd_column_clear (&self->samples);
  bd_column_clear (&self->times);
  bd_column_clear (&self->traced_samples);
}

static gboolean
is_time (gint64 time_ns)
{
  return time_ns >= -BD_TIME_LIMIT && time_ns <= BD_TIME_LIMIT;
}

static gint64
scan_time (BdSlice text, guint decimals)
{
  gint64 time_ns;

  return bd_number_scan_scaled (text, decimals, &time_ns) > 0 && is_time (time_ns) ? time_ns
                                                                                   : BD_TIME_NEVER;
}

static Bound
read_bound (BdJson *json)
{
  BdSlice text = bd_json_read_text (json);

  return (Bound){ scan_time (text, 3), scan_time (text, 9) };
}

/* Reads the next number of an array. One that the end of the file may have cut does not count. */
static gboolean
read_next_number (BdJson *json, guint decimals, gint64 fallback, gint64 *value)
{
  if (!bd_json_next_element (json))
    return FALSE;

  *value = bd_json_read_scaled (json, decimals, fallback);
  return bd_input_prefetch (json->input, 1) || bd_json_next_element (json);
}

static void
read_samples (Chunk *chunk)
{
  gint64 id;

  if (bd_json_enter_array (chunk->json))
    while (read_next_number (chunk->json, 0, BD_V8_NO_ID, &id))
      bd_column_append (chunk->allocator, &chunk->profile->samples,
                        (BdV8Sample){ chunk->time_ns, id });
}

static void
read_times (Chunk *chunk, gboolean are_deltas)
{
  BdV8Profile *profile = chunk->profile;
  gint64 value_ns;

  /* Where a file has both kinds, either will do. */
  if (profile->times.len > 0 && profile->times_are_deltas != are_deltas)
    {
      bd_json_skip (chunk->json);
      return;
    }

  profile->times_are_deltas = are_deltas;
  if (bd_json_enter_array (chunk->json))
    while (read_next_number (chunk->json, 3, 0, &value_ns))
      bd_column_append (chunk->allocator, &profile->times,
                        (BdV8SampleTime){ chunk->time_ns, value_ns });
}

static void
read_positions (Chunk *chunk, BdIndexColumn *positions)
{
  gint64 position;

  if (bd_json_enter_array (chunk->json))
    while (read_next_number (chunk->json, 0, 0, &position))
      bd_column_append (chunk->allocator, positions,
                        position > 0 && position <= G_MAXINT32 ? (guint32) position : 0);
}

static void
read_trace_ids (Chunk *chunk)
{
  BdSlice key;

  if (bd_json_enter_object (chunk->json))
    while (bd_json_next_member (chunk->json, &key))
      {
        BdV8TracedSample traced;
        gboolean has_id = bd_number_scan_decimal (key, &traced.trace_id) > 0;

        traced.node_id = bd_json_read_int (chunk->json, BD_V8_NO_ID);
        if (has_id)
          bd_column_append (chunk->allocator, &chunk->profile->traced_samples, traced);
      }
}

static void
read_member (Chunk *chunk, BdSlice key)
{
  if (bd_slice_is (key, "nodes"))
    bd_v8_tree_read_list (&chunk->profile->tree, chunk->json, chunk->builder);
  else if (bd_slice_is (key, "head"))
    {
      chunk->has_nested_tree = TRUE;
      bd_v8_tree_read_nested (&chunk->profile->tree, chunk->json, chunk->builder);
    }
  else if (bd_slice_is (key, "samples"))
    read_samples (chunk);
  else if (bd_slice_is (key, "timeDeltas"))
    read_times (chunk, TRUE);
  else if (bd_slice_is (key, "timestamps"))
    read_times (chunk, FALSE);
  else if (bd_slice_is (key, "lines"))
    read_positions (chunk, &chunk->lines);
  else if (bd_slice_is (key, "columns"))
    read_positions (chunk, &chunk->columns);
  else if (bd_slice_is (key, "trace_ids") && bd_json_peek (chunk->json) == BD_JSON_OBJECT)
    read_trace_ids (chunk);
  else if (bd_slice_is (key, "startTime"))
    chunk->start = read_bound (chunk->json);
  else if (bd_slice_is (key, "endTime"))
    chunk->end = read_bound (chunk->json);
  else
    bd_json_skip (chunk->json);
}

static gboolean
is_wrapper (BdSlice key)
{
  return bd_slice_is (key, "data") || bd_slice_is (key, "cpuProfile") ||
         bd_slice_is (key, "result") || bd_slice_is (key, "profile");
}

static void
apply_bound (const Chunk *chunk, Bound bound, gint64 *time_ns)
{
  gint64 value_ns = chunk->has_nested_tree ? bound.if_seconds_ns : bound.if_microseconds_ns;

  if (value_ns != BD_TIME_NEVER)
    *time_ns = value_ns;
}

void
bd_v8_profile_read (BdV8Profile *self, BdJson *json, BdBuilder *builder, gint64 chunk_ns)
{
  guint32 first_sample = self->samples.len;
  Chunk chunk = {
    .profile = self,
    .json = json,
    .builder = builder,
    .allocator = bd_builder_get_allocator (builder),
    .time_ns = chunk_ns,
    .start = { BD_TIME_NEVER, BD_TIME_NEVER },
    .end = { BD_TIME_NEVER, BD_TIME_NEVER },
  };

  for (guint64 depth = bd_json_enter_object (json) ? 1 : 0; depth > 0;)
    {
      BdSlice key;

      if (!bd_json_next_member (json, &key))
        depth--;
      else if (!is_wrapper (key))
        read_member (&chunk, key);
      else if (bd_json_peek (json) != BD_JSON_OBJECT)
        bd_json_skip (json);
      else if (bd_json_enter_object (json))
        depth++;
    }

  apply_bound (&chunk, chunk.start, &self->start_ns);
  apply_bound (&chunk, chunk.end, &self->end_ns);

  if (chunk.lines.len == self->samples.len - first_sample)
    for (guint32 i = 0; i < chunk.lines.len; i++)
      self->samples.items[first_sample + i].line = chunk.lines.items[i];
  if (chunk.columns.len == self->samples.len - first_sample)
    for (guint32 i = 0; i < chunk.columns.len; i++)
      self->samples.items[first_sample + i].column = chunk.columns.items[i];

  bd_column_clear (&chunk.lines);
  bd_column_clear (&chunk.columns);
}

/* The samples of one node, while they are given their lines. */
typedef struct
{
  guint32 n_samples;
  guint64 stride;
  guint64 place;
} Deal;

static gboolean
are_coprime (guint64 a, guint64 b)
{
  for (guint64 rest; b != 0; b = rest)
    {
      rest = a % b;
      a = b;
    }

  return a == 1;
}

/* Returns the line of the next sample of @node, or 0. The ticks do not say
 * which sample was on which line. So the samples are shuffled by a stride that visits each once,
 * and then cut into the lines' shares, which spreads each line evenly over any range of time.
 */
static guint32
deal_line (const BdV8Tree *tree, const BdV8Node *node, Deal *deal)
{
  const BdV8Tick *ticks = &tree->ticks.items[node->first_tick];
  guint32 tick;

  if (deal->stride == 0)
    for (deal->stride = (guint64) (deal->n_samples * GOLDEN_SECTION) + 1;
         !are_coprime (deal->stride, deal->n_samples);)
      deal->stride++;
  deal->place = (deal->place + deal->stride) % deal->n_samples;

  double place = ((double) deal->place + 0.5) / deal->n_samples *
                 MAX (node->hit_count, ticks[node->n_ticks - 1].reach);

  BD_BISECT (tick, 0, node->n_ticks, ticks[probe].reach <= place);
  return tick < node->n_ticks ? ticks[tick].line : 0;
}

void
bd_v8_profile_resolve (BdV8Profile *self, BdBuilder *builder, BdSampleFaults *faults)
{
  faults->n_orphan_nodes += bd_v8_tree_resolve (&self->tree, builder);
  if (self->tree.ticks.len == 0)
    return;

  g_autofree Deal *deals =
      bd_allocator_new0 (bd_builder_get_allocator (builder), Deal, self->tree.nodes.len);

  for (guint pass = 0; deals != NULL && pass < 2; pass++)
    for (BdV8Sample *sample = self->samples.items; sample < self->samples.items + self->samples.len;
         sample++)
      {
        const BdV8Node *node = bd_v8_tree_find_node (&self->tree, sample->node_id);

        if (node == NULL || node->n_ticks == 0 || sample->line != 0)
          continue;

        Deal *deal = &deals[node - self->tree.nodes.items];

        if (pass == 0)
          deal->n_samples++;
        else
          sample->line = deal_line (&self->tree, node, deal);
      }
}

BdStackIndex
bd_v8_profile_add_sample_stack (const BdV8Profile *self,
                                BdBuilder *builder,
                                const BdV8Sample *sample)
{
  return bd_v8_add_position (builder, bd_v8_tree_find_stack (&self->tree, sample->node_id),
                             sample->line, sample->column);
}

void
bd_v8_profile_commit (BdV8Profile *self,
                      BdBuilder *builder,
                      BdTrackBuilder *track,
                      BdSampleSink *sink,
                      BdSampleFaults *faults)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  gint64 time_ns = self->start_ns != BD_TIME_NEVER ? self->start_ns : 0;
  BdSampleRun run = { 0 };

  bd_time_sort_rows (allocator, self->samples.items, self->samples.len, sizeof (BdV8Sample));
  bd_v8_profile_resolve (self, builder, faults);
  bd_time_sort_rows (allocator, self->times.items, self->times.len, sizeof (BdV8SampleTime));

  for (guint32 i = 0; i < MIN (self->samples.len, self->times.len); i++)
    {
      gint64 value_ns = self->times.items[i].value_ns;

      if (bd_allocator_failed (allocator) || !is_time (value_ns))
        break;

      time_ns = self->times_are_deltas ? time_ns + value_ns : value_ns;
      if (!is_time (time_ns))
        break;

      BdStackIndex stack = bd_v8_profile_add_sample_stack (self, builder, &self->samples.items[i]);

      bd_column_append (allocator, &run, (BdTimedSample){ time_ns, 1, stack });
    }

  faults->n_without_time += self->samples.len - run.len;
  bd_sample_run_commit (&run, BD_SAMPLE_GAP_COUNTS, builder, track, sink, faults);
}
