#include "formats/chrome/bd-trace-reader.h"

#include "base/bd-tokens.h"

/* Numbers the ids, which may be any text, from 1 as V8 does. */
static guint32
add_frame_id (BdTraceReader *self, BdSlice id)
{
  return bd_interner_add (&self->frame_ids, self->allocator, id) + 1;
}

/* Hermes names a frame "function(url:line:column)", by the position being executed. */
static BdV8CallFrame
parse_frame_name (BdBuilder *builder, BdSlice name)
{
  const char *open = memchr (name.data, '(', name.len);

  if (open != NULL && bd_slice_has_suffix (name, ")"))
    {
      BdSlice url = bd_slice_between (open + 1, bd_slice_end (name) - 1);
      guint32 position;

      if (bd_tokens_take_last_number (&url, &position) &&
          bd_tokens_take_last_number (&url, &position))
        {
          BdStringId function = bd_builder_add_slice (builder, bd_slice_between (name.data, open));

          return (BdV8CallFrame){ .name = function, .url = bd_builder_add_slice (builder, url) };
        }
    }

  return (BdV8CallFrame){ .name = bd_builder_add_slice (builder, name), .is_foreign = TRUE };
}

static void
read_frame (BdTraceReader *self, BdJson *json, guint32 id)
{
  BdV8Node node = BD_V8_NODE_INIT;
  gboolean is_script = FALSE;
  BdSlice key;

  if (!bd_json_enter_object (json))
    return;

  while (bd_json_next_member (json, &key))
    if (bd_slice_is (key, "name"))
      node.call_frame = parse_frame_name (self->builder, bd_json_read_text (json));
    else if (bd_slice_is (key, "category"))
      is_script = bd_slice_is (bd_json_read_text (json), "JavaScript");
    else if (bd_slice_is (key, "parent") && bd_json_peek (json) != BD_JSON_NULL)
      node.parent_id = add_frame_id (self, bd_json_read_text (json));
    else
      bd_json_skip (json);

  node.id = id;
  node.call_frame.has_script = is_script;
  if (!bd_json_failed (json))
    bd_column_append (self->allocator, &self->stack_frames.nodes, node);
}

void
bd_trace_reader_read_stack_frames (BdTraceReader *self, BdJson *json)
{
  BdSlice id;

  if (bd_json_peek (json) != BD_JSON_OBJECT)
    bd_json_skip (json);
  else if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &id))
      read_frame (self, json, add_frame_id (self, id));
}

void
bd_trace_reader_add_stack_sample (BdTraceReader *self,
                                  const BdTraceThread *thread,
                                  const BdTraceEvent *event)
{
  BdAllocator *allocator = self->allocator;
  BdStringId name =
      bd_builder_add_slice (self->builder, bd_trace_event_get_text (event, BD_FIELD_NAME));
  guint32 group = bd_id_map_get (&self->sample_group_indexes, thread->index, name);

  if (group == BD_NONE)
    {
      group = self->sample_groups.len;
      bd_column_append (allocator, &self->sample_groups,
                        (BdStackSampleGroup){ thread->index, name });
      bd_id_map_set (&self->sample_group_indexes, allocator, thread->index, name, group);
    }

  BdTimedSample sample = {
    .time_ns = bd_trace_event_get_time (event, BD_FIELD_TIME, 0),
    .stack = add_frame_id (self, bd_trace_event_get_text (event, BD_FIELD_STACK_FRAME)),
  };

  if (bd_number_scan_double (bd_trace_event_get_text (event, BD_FIELD_WEIGHT), &sample.count) ==
          0 ||
      sample.count < 0)
    sample.count = 1;

  if (!bd_allocator_failed (allocator))
    bd_column_append (allocator, &self->sample_groups.items[group].run, sample);
}

/* Samples of different events are never added together, so all but the first get their own metric.
 */
static void
commit_other_event (BdTraceReader *self, const BdStackSampleGroup *group, BdTrackBuilder *track)
{
  BdBuilder *builder = self->builder;
  g_autofree char *id =
      g_strconcat ("event:", bd_builder_get_string (builder, group->event_name).data, NULL);
  BdRows *rows = bd_track_builder_add_samples (track);
  BdWeightColumn *counts =
      bd_rows_measure (rows, bd_builder_add_metric (builder, id, BD_UNIT_COUNT));

  for (guint32 i = 0; i < group->run.len; i++)
    {
      const BdTimedSample *sample = &group->run.items[i];

      self->sample_faults.n_without_stack += sample->stack == BD_NONE;
      bd_column_append (self->allocator, &rows->stacks, sample->stack);
      bd_column_append (self->allocator, &rows->times_ns, sample->time_ns);
      bd_column_append (self->allocator, counts, sample->count);
    }
}

void
bd_trace_reader_commit_stack_samples (BdTraceReader *self)
{
  if (self->sample_groups.len == 0)
    return;

  self->sample_faults.n_orphan_nodes += bd_v8_tree_resolve (&self->stack_frames, self->builder);

  for (guint32 i = 0; i < self->sample_groups.len; i++)
    {
      BdStackSampleGroup *group = &self->sample_groups.items[i];
      BdTraceThread *thread = &self->threads.items[group->thread];
      BdTrackBuilder *track = bd_trace_reader_ensure_track (self, thread);

      for (guint32 j = 0; j < group->run.len; j++)
        group->run.items[j].stack =
            bd_v8_tree_find_stack (&self->stack_frames, group->run.items[j].stack);

      if (group->event_name == self->sample_groups.items[0].event_name)
        bd_sample_run_commit (&group->run, BD_SAMPLE_GAP_MAY_BE_SLEEP, self->builder, track,
                              &thread->samples, &self->sample_faults);
      else
        commit_other_event (self, group, track);
    }
}
