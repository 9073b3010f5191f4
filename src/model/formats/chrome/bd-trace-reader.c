#include "formats/chrome/bd-trace-reader.h"

#include "formats/chrome/bd-trace-finders.h"
#include "formats/probe/bd-probe-trace.h"
#include "io/json/bd-json-path.h"

/* An event with what all phases need to know of it. */
typedef struct
{
  const BdTraceEvent *fields;
  gint64 time_ns;
  BdTraceThread *thread;
  BdTraceLabel *label;
} Event;

void
bd_trace_reader_clear (BdTraceReader *self)
{
  for (guint32 i = 0; i < self->threads.len; i++)
    {
      bd_column_clear (&self->threads.items[i].edges);
      bd_column_clear (&self->threads.items[i].traced_stacks);
    }
  for (guint32 i = 0; i < self->profiles.len; i++)
    bd_v8_profile_clear (&self->profiles.items[i].profile);
  for (guint32 i = 0; i < self->sample_groups.len; i++)
    bd_column_clear (&self->sample_groups.items[i].run);

  g_clear_error (&self->error);
  bd_column_clear (&self->threads);
  bd_text_pairs_clear (&self->thread_keys);
  bd_id_map_clear (&self->threads_by_ids);
  bd_id_map_clear (&self->process_texts);
  bd_column_clear (&self->labels);
  bd_text_pairs_clear (&self->label_keys);
  bd_column_clear (&self->async_edges);
  bd_column_clear (&self->counters);
  bd_id_map_clear (&self->counter_indexes);
  bd_column_clear (&self->profiles);
  bd_id_map_clear (&self->latest_profiles);
  bd_column_clear (&self->sample_groups);
  bd_id_map_clear (&self->sample_group_indexes);
  bd_interner_clear (&self->frame_ids);
  bd_v8_tree_clear (&self->stack_frames);
  g_clear_pointer (&self->scripts, bd_trace_scripts_free);
}

void
bd_trace_reader_set_finders (BdTraceReader *self)
{
  bd_builder_set_cause_finder (self->builder, bd_trace_find_causes);
  bd_builder_set_request_finder (self->builder, bd_trace_find_requests);
  bd_builder_set_web_event_finder (self->builder, bd_trace_find_web_events);
  bd_builder_set_jank_finder (self->builder, bd_trace_find_jank);
  bd_builder_set_shift_finder (self->builder, bd_trace_find_shifts);
  bd_builder_set_gc_finder (self->builder, bd_v8_find_gcs);
}

static inline gboolean
has_usable_time (const BdTraceEvent *event)
{
  gint64 time_ns = bd_trace_event_get_time (event, BD_FIELD_TIME, BD_TIME_NEVER);

  return time_ns >= -BD_TIME_LIMIT && time_ns <= BD_TIME_LIMIT;
}

static inline BdFrameIndex
ensure_frame (BdTraceReader *self, BdTraceLabel *label)
{
  if (G_UNLIKELY (label->frame == BD_NONE))
    label->frame = bd_builder_add_plain_frame (
        self->builder, &(BdFunction){ .name = label->name, .flags = label->flags },
        bd_chromium_trace_get_span_category (self->builder, label));

  return label->frame;
}

static inline BdPayloadId
add_payload (BdTraceReader *self, const Event *event)
{
  BdSlice args = bd_trace_event_get_text (event->fields, BD_FIELD_ARGS);

  return args.len > strlen ("{}") ? bd_builder_add_payload (self->builder, args) : 0;
}

static void
add_complete (BdTraceReader *self, const Event *event)
{
  BdTrackBuilder *track = bd_trace_reader_ensure_track (self, event->thread);
  gint64 duration_ns = bd_trace_event_get_time (event->fields, BD_FIELD_DURATION, -1);
  gint64 cpu_ns = bd_trace_event_get_time (event->fields, BD_FIELD_CPU_DURATION, -1);

  if (G_UNLIKELY (duration_ns < 0 || duration_ns > BD_TIME_LIMIT - event->time_ns))
    {
      self->n_without_duration++;
      duration_ns = 0;
      cpu_ns = -1;
    }

  BdRawSpan span = {
    .start_ns = event->time_ns,
    .end_ns = event->time_ns + duration_ns,
    .cpu_ns = CLAMP (cpu_ns, -1, BD_TIME_LIMIT),
    .frame = ensure_frame (self, event->label),
    .payload = add_payload (self, event),
  };

  bd_column_append (self->allocator, &track->spans, span);
}

static void
add_edge (BdTraceReader *self, const Event *event, gboolean is_begin)
{
  BdTraceEdge edge = {
    .time_ns = event->time_ns,
    .cpu_time_ns = bd_trace_event_get_time (event->fields, BD_FIELD_CPU_TIME, -1),
    .name = event->label->name,
    .frame = is_begin ? ensure_frame (self, event->label) : BD_NONE,
    .payload = add_payload (self, event),
  };

  bd_trace_reader_ensure_track (self, event->thread);
  bd_column_append (self->allocator, &event->thread->edges, edge);
}

static void
add_marker (BdTraceReader *self, const Event *event, BdMarkerFlags flags)
{
  BdTrackBuilder *track = bd_trace_reader_ensure_track (self, event->thread);
  BdMarker marker = {
    .start_ns = event->time_ns,
    .end_ns = event->time_ns,
    .name = event->label->name,
    .category = event->label->category,
    .stack = BD_NONE,
    .payload = add_payload (self, event),
    .flags = flags,
  };

  bd_column_append (self->allocator, &track->markers, marker);
}

/* DevTools hides profiles and counters in instants. */
static void
add_instant_or_content (BdTraceReader *self, const Event *event)
{
  BdSlice name = bd_trace_event_get_text (event->fields, BD_FIELD_NAME);

  if (bd_slice_is (name, "UpdateCounters"))
    bd_trace_reader_add_counters (self, event->thread, event->fields);
  if (!bd_slice_is (name, "CpuProfile") ||
      !bd_trace_reader_add_profile (self, event->thread, event->fields))
    add_marker (self, event, BD_MARKER_INSTANT);
}

static void
add_async_edge (BdTraceReader *self, const Event *event, gboolean is_begin)
{
  gboolean is_local;
  guint64 id = bd_trace_event_hash_id (event->fields, &is_local);
  gboolean has_track = bd_trace_event_has (event->fields, BD_FIELD_TRACK);
  BdAsyncEdge edge = {
    .time_ns = event->time_ns,
    .id = has_track ? id : bd_hash_mix (id, event->label->categories),
    .track = bd_trace_reader_ensure_track (self, event->thread)->index,
    .name = event->label->name,
    .category = event->label->category,
    .payload = add_payload (self, event),
    .is_begin = is_begin,
    .has_local_id = is_local != 0,
    .has_track = has_track != 0,
    .is_measure = event->label->is_user_timing,
  };

  bd_column_append (self->allocator, &self->async_edges, edge);
}

static void
add_flow_event (BdTraceReader *self, const Event *event, guint64 key, BdFlowPhase phase)
{
  BdTrackBuilder *track = bd_trace_reader_ensure_track (self, event->thread);

  bd_column_append (self->allocator, &track->flow_events,
                    (BdFlowEvent){ event->time_ns, key, event->label->name, phase });
}

static void
add_flow (BdTraceReader *self, const Event *event, BdFlowPhase phase)
{
  gboolean is_local;
  guint64 key = bd_trace_event_hash_id (event->fields, &is_local);

  key = bd_hash_mix (key, (guint64) event->label->categories << 32 | event->label->name);
  add_flow_event (self, event, is_local ? bd_hash_mix (key, event->thread->pid) : key, phase);
}

static BdFlowPhase
get_flow_end_phase (const BdTraceEvent *event)
{
  return bd_slice_is (bd_trace_event_get_text (event, BD_FIELD_BINDING_POINT), "e")
             ? BD_FLOW_END
             : BD_FLOW_END_AT_NEXT;
}

static gboolean
is_set (const BdTraceEvent *event, BdTraceField flag)
{
  BdSlice text = bd_trace_event_get_text (event, flag);

  return text.len > 0 && !bd_slice_is (text, "false") && !bd_slice_is (text, "0");
}

/* A slice can be the end of a flow itself. These match by `bind_id` alone. */
static void
add_bound_flow (BdTraceReader *self, const Event *event)
{
  guint64 key = bd_hash_bytes (bd_trace_event_get_text (event->fields, BD_FIELD_BIND_ID));
  gboolean flows_in = is_set (event->fields, BD_FIELD_FLOW_IN);

  if (is_set (event->fields, BD_FIELD_FLOW_OUT))
    add_flow_event (self, event, key, flows_in ? BD_FLOW_STEP : BD_FLOW_START);
  else if (flows_in)
    add_flow_event (self, event, key, BD_FLOW_END);
}

static void
add_sample_event (BdTraceReader *self, const Event *event)
{
  if (bd_trace_reader_add_profile (self, event->thread, event->fields))
    return;

  if (bd_trace_event_has (event->fields, BD_FIELD_STACK_FRAME))
    bd_trace_reader_add_stack_sample (self, event->thread, event->fields);
  else
    add_marker (self, event, BD_MARKER_INSTANT);
}

static void
add_by_phase (BdTraceReader *self, const Event *event, char phase)
{
  switch (phase)
    {
    case 'X':
      add_complete (self, event);
      break;
    case 'B':
    case 'E':
      add_edge (self, event, phase == 'B');
      break;
    case 'I':
    case 'i':
      add_instant_or_content (self, event);
      break;
    case 'b':
    case 'S':
      add_async_edge (self, event, TRUE);
      break;
    case 'e':
    case 'F':
      add_async_edge (self, event, FALSE);
      break;
    case 's':
      add_flow (self, event, BD_FLOW_START);
      break;
    case 't':
      add_flow (self, event, BD_FLOW_STEP);
      break;
    case 'f':
      add_flow (self, event, get_flow_end_phase (event->fields));
      break;
    case 'C':
      bd_trace_reader_add_counters (self, event->thread, event->fields);
      break;
    case 'P':
      add_sample_event (self, event);
      break;
    case 'n':
      /* Chromium writes a measure of no length as a step. */
      add_marker (self, event,
                  event->label->is_user_timing ? BD_MARKER_MEASURE : BD_MARKER_INSTANT);
      break;
    default:
      /* Marks, steps of async operations, objects, memory dumps, clock syncs and contexts. */
      if (phase != '\0' && strchr ("RTpNODVvc()=", phase) != NULL)
        add_marker (self, event, BD_MARKER_INSTANT);
      else
        self->n_unknown_phase++;
    }
}

/* The end of a track's slice has no name, so without its begin it would close the span around it.
 */
static void
keep_bare_begin (BdTraceReader *self, Event event)
{
  BdTraceEvent bare = *event.fields;

  if (bd_trace_event_get_phase (&bare) != 'B' || !bd_trace_event_has (&bare, BD_FIELD_TRACK))
    return;

  bare.present &= ~(1U << BD_FIELD_ARGS);
  event.fields = &bare;
  add_edge (self, &event, TRUE);
}

void
bd_trace_reader_add_event (BdTraceReader *self, const BdTraceEvent *fields)
{
  char phase = bd_trace_event_get_phase (fields);

  if (G_UNLIKELY (phase == 'M'))
    {
      if (bd_slice_is (bd_trace_event_get_text (fields, BD_FIELD_NAME), "backdraft_probe"))
        self->probe_version =
            bd_json_path_get_int (bd_trace_event_get_text (fields, BD_FIELD_ARGS), "version", 1);
      bd_trace_reader_add_metadata (self, fields);
      return;
    }

  /* Some writers end the list with `{}`, so that every event can be followed by a comma. */
  if (G_UNLIKELY (!has_usable_time (fields)))
    {
      self->n_without_time += fields->present != 0;
      return;
    }

  Event event = { fields, bd_trace_event_get_time (fields, BD_FIELD_TIME, 0) };

  event.thread = bd_trace_reader_ensure_thread (self, fields);
  event.label = bd_trace_reader_ensure_label (self, fields);
  if (G_UNLIKELY (event.thread == NULL || event.label == NULL))
    return;

  if (G_UNLIKELY (event.label->watcher != NULL) &&
      (phase = event.label->watcher->amend (self, fields, phase)) == BD_PHASE_LEFT_OUT)
    {
      event.label->is_claimed = TRUE;
      keep_bare_begin (self, event);
      return;
    }

  add_by_phase (self, &event, phase);
  if (bd_trace_event_has (fields, BD_FIELD_BIND_ID))
    add_bound_flow (self, &event);
}

void
bd_trace_reader_add_sample (BdTraceReader *self, const BdTraceEvent *event)
{
  const BdTraceThread *thread = bd_trace_reader_ensure_thread (self, event);

  if (!has_usable_time (event))
    self->sample_faults.n_without_time++;
  else if (thread != NULL)
    bd_trace_reader_add_stack_sample (self, thread, event);
}

static void
warn_of_faults (const BdTraceReader *self)
{
  gulong n;

  if ((n = self->n_unknown_phase) > 0)
    bd_builder_warn (self->builder, BD_WARN_EVENTS_OF_UNKNOWN_KIND, n);
  if ((n = self->n_without_time) > 0)
    bd_builder_warn (self->builder, BD_WARN_EVENTS_WITHOUT_TIME, n);
  if ((n = self->n_without_duration) > 0)
    bd_builder_warn (self->builder, BD_WARN_SPANS_WITHOUT_DURATION, n);
  if ((n = self->n_without_begin) > 0)
    bd_builder_warn (self->builder, BD_WARN_SPANS_WITHOUT_BEGINNING, n);
  if ((n = self->n_without_end) > 0)
    bd_builder_warn (self->builder, BD_WARN_SPANS_WITHOUT_END, n);

  bd_sample_faults_warn (&self->sample_faults, self->builder);
}

void
bd_trace_reader_finish (BdTraceReader *self)
{
  if (bd_builder_should_stop (self->builder))
    return;

  for (guint32 i = 0; i < self->threads.len; i++)
    if (self->threads.items[i].track != NULL)
      bd_trace_reader_pair_edges (self, &self->threads.items[i]);

  bd_trace_reader_pair_async_edges (self);
  bd_trace_reader_commit_profiles (self);
  for (guint32 i = 0; i < self->threads.len; i++)
    if (self->threads.items[i].samples.rows != NULL)
      bd_v8_add_gc_callers (self->builder, self->threads.items[i].track,
                            self->threads.items[i].samples.rows);
  bd_trace_reader_commit_stack_samples (self);
  bd_trace_reader_commit_scripts (self);
  bd_trace_reader_name_tracks (self);
  bd_trace_writers_finish (self);
  warn_of_faults (self);
  if (self->probe_version > 0)
    bd_probe_trace_finish (self->builder, self->probe_version);
}
