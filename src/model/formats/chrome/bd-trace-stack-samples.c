#include "formats/chrome/bd-trace-stack-samples.h"

#include "base/bd-tokens.h"

/* Numbers the ids, which may be any text, from 1 as V8 does. */
static guint32
add_frame_id (BdStackSamples *self, BdBuilder *builder, BdSlice id)
{
  return bd_interner_add (&self->frame_ids, bd_builder_get_allocator (builder), id) + 1;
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
read_frame (BdStackSamples *self, BdJson *json, BdBuilder *builder, guint32 id)
{
  BdV8CallFrame call_frame = { 0 };
  gint64 parent_id = BD_V8_NO_ID;
  gboolean is_script = FALSE;
  BdSlice key;

  if (!bd_json_enter_object (json))
    return;

  while (bd_json_next_member (json, &key))
    if (bd_slice_is (key, "name"))
      call_frame = parse_frame_name (builder, bd_json_read_text (json));
    else if (bd_slice_is (key, "category"))
      is_script = bd_slice_is (bd_json_read_text (json), "JavaScript");
    else if (bd_slice_is (key, "parent") && bd_json_peek (json) != BD_JSON_NULL)
      parent_id = add_frame_id (self, builder, bd_json_read_text (json));
    else
      bd_json_skip (json);

  call_frame.has_script = is_script;
  if (!bd_json_failed (json))
    bd_v8_tree_add (&self->tree, builder, id, parent_id, &call_frame);
}

void
bd_stack_samples_read_frames (BdStackSamples *self, BdJson *json, BdBuilder *builder)
{
  BdSlice id;

  if (bd_json_peek (json) != BD_JSON_OBJECT)
    bd_json_skip (json);
  else if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &id))
      read_frame (self, json, builder, add_frame_id (self, builder, id));
}

void
bd_stack_samples_add (BdStackSamples *self,
                      BdBuilder *builder,
                      const BdTraceThread *thread,
                      const BdTraceEvent *event)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdStringId name = bd_builder_add_slice (builder, bd_trace_event_get_text (event, BD_FIELD_NAME));
  guint32 group = bd_id_map_get (&self->group_indexes, thread->index, name);

  if (group == BD_NONE)
    {
      group = self->groups.len;
      bd_column_append (allocator, &self->groups, (BdStackSampleGroup){ thread->index, name });
      bd_id_map_set (&self->group_indexes, allocator, thread->index, name, group);
    }

  BdTimedSample sample = {
    .time_ns = bd_trace_event_get_time (event, BD_FIELD_TIME, 0),
    .stack = add_frame_id (self, builder, bd_trace_event_get_text (event, BD_FIELD_STACK_FRAME)),
  };

  if (bd_number_scan_double (bd_trace_event_get_text (event, BD_FIELD_WEIGHT), &sample.count) ==
          0 ||
      sample.count < 0)
    sample.count = 1;

  if (!bd_allocator_failed (allocator))
    bd_column_append (allocator, &self->groups.items[group].run, sample);
}

/* Samples of different events are never added together, so all but the first get their own metric.
 */
static void
commit_other_event (const BdStackSampleGroup *group,
                    BdBuilder *builder,
                    BdTrackBuilder *track,
                    BdSampleFaults *faults)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  g_autofree char *id =
      g_strconcat ("event:", bd_builder_get_string (builder, group->event_name).data, NULL);
  BdRows *rows = bd_track_builder_add_samples (track);
  BdWeightColumn *counts =
      bd_rows_measure (rows, bd_builder_add_metric (builder, id, BD_UNIT_COUNT));

  for (guint32 i = 0; i < group->run.len; i++)
    {
      const BdTimedSample *sample = &group->run.items[i];

      faults->n_without_stack += sample->stack == BD_NONE;
      bd_column_append (allocator, &rows->stacks, sample->stack);
      bd_column_append (allocator, &rows->times_ns, sample->time_ns);
      bd_column_append (allocator, counts, sample->count);
    }
}

void
bd_stack_samples_commit (BdStackSamples *self,
                         BdBuilder *builder,
                         BdTraceThreads *threads,
                         BdSampleFaults *faults)
{
  if (self->groups.len == 0)
    return;

  faults->n_orphan_nodes += bd_v8_tree_resolve (&self->tree, builder);

  for (guint32 i = 0; i < self->groups.len; i++)
    {
      BdStackSampleGroup *group = &self->groups.items[i];
      BdTraceThread *thread = &threads->threads.items[group->thread];
      BdTrackBuilder *track = bd_trace_thread_ensure_track (thread, builder);

      for (guint32 j = 0; j < group->run.len; j++)
        group->run.items[j].stack = bd_v8_tree_find_stack (&self->tree, group->run.items[j].stack);

      if (group->event_name == self->groups.items[0].event_name)
        bd_sample_run_commit (&group->run, BD_SAMPLE_GAP_MAY_BE_SLEEP, builder, track,
                              &thread->samples, faults);
      else
        commit_other_event (group, builder, track, faults);
    }
}

void
bd_stack_samples_clear (BdStackSamples *self)
{
  for (guint32 i = 0; i < self->groups.len; i++)
    bd_column_clear (&self->groups.items[i].run);

  bd_interner_clear (&self->frame_ids);
  bd_v8_tree_clear (&self->tree);
  bd_column_clear (&self->groups);
  bd_id_map_clear (&self->group_indexes);
}
