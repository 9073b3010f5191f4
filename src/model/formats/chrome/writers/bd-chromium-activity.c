/* What Chromium's spans and V8's samples mean for the metric `activity`. The spans that make frames
 * are those that the Performance panel of DevTools shows.
 */

#include "base/bd-number.h"
#include "base/bd-time-sort.h"
#include "formats/chrome/bd-trace-reader.h"
#include "profile/bd-activity-rules.h"

#define MAX_ID_BYTES 32
#define N_NEAR_ROWS 16

/* The first row that matches wins. */
static const struct
{
  BdActivityKind kind;
  const char *names; /* see bd_trace_words_match() */
} kinds[] = {
  { BD_ACTIVITY_NO_SCRIPT, "(program)|(root)" },
  { BD_ACTIVITY_IDLE, "(idle)" },
  { BD_ACTIVITY_NO_STACK, "(garbage collector)" },
  { BD_ACTIVITY_MICROTASKS, "RunMicrotasks" },
  { BD_ACTIVITY_SCRIPT, "FunctionCall|EvaluateScript|v8.evaluateModule|V8Console::runTask" },
  { BD_ACTIVITY_DISPATCH,
    "EventDispatch|TimerFire|FireAnimationFrame|FireIdleCallback|RunPostTaskCallback|"
    "HandlePostMessage|XHRLoad|XHRReadyStateChange|EmbedderCallback|AsyncTask|"
    "WebSocketReceive|WebSocketSend|DoDecryptReply|DoDigestReply|DoEncryptReply|DoSignReply|"
    "DoVerifyReply|v8.wasm.streamFromResponseCallback" },
  { BD_ACTIVITY_WORK,
    "UpdateLayoutTree|RecalculateStyles|Layout|HitTest|ComputeIntersections|PrePaint|"
    "Layerize|UpdateLayerTree|ScrollLayer|Paint|PaintSetup|Commit|CompositeLayers|"
    "RasterTask|Decode Image|GPUTask|ParseHTML|ParseAuthorStyleSheet" },
  { BD_ACTIVITY_WORK, "MinorGC|MajorGC|GCEvent|BlinkGC.AtomicPhase|CppGC.IncrementalSweep" },
  { BD_ACTIVITY_WORK, "v8.compile|V8.CompileCode|V8.CompileModule|V8.OptimizeCode|v8.produceCache|"
                      "v8.produceModuleCache|v8.parseOnBackground*|v8.deserializeOnBackground|"
                      "V8.FinalizeDeserialization|v8.wasm.cachedModule|v8.wasm.compiledModule|"
                      "v8.wasm.moduleCache*|CpuProfiler::StartProfiling|"
                      "DoDecrypt|DoDigest|DoEncrypt|DoSign|DoVerify" },
  { BD_ACTIVITY_HIDDEN_SCRIPT,
    "v8.callFunction|v8.run|v8.newInstance|v8.callAsConstructor|V8.Execute|V8.RunMicrotasks" },
  { BD_ACTIVITY_SKIPPED, "V8.GC*" },
  { BD_ACTIVITY_INTERRUPT, "V8.*|v8.*|v8::*" },
};

static BdActivityKind
classify_name (BdSlice name)
{
  if (bd_chromium_trace_is_task (name.data))
    return BD_ACTIVITY_TASK;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (bd_trace_words_match (kinds[i].names, name))
      return kinds[i].kind;

  return BD_ACTIVITY_SKIPPED;
}

static BdActivityKind
classify (const BdBuilder *builder, const BdFunction *function)
{
  return function->flags & BD_FUNCTION_JS
             ? BD_ACTIVITY_SKIPPED
             : classify_name (bd_builder_get_string (builder, function->name));
}

BdCategoryIndex
bd_chromium_trace_get_span_category (BdBuilder *builder, const BdTraceLabel *label)
{
  /* As V8's samples and Firefox have them. */
  static const char *const names[BD_ROLE_KERNEL + 1] = {
    [BD_ROLE_SCRIPT] = "JavaScript", [BD_ROLE_DOM] = "DOM", [BD_ROLE_LAYOUT] = "Layout",
    [BD_ROLE_GRAPHICS] = "Graphics", [BD_ROLE_GC] = "GC",   [BD_ROLE_NETWORK] = "Network",
  };
  BdSlice categories = bd_builder_get_string (builder, label->categories);
  BdActivityKind kind = classify_name (bd_builder_get_string (builder, label->name));

  if (kind < BD_ACTIVITY_TASK || kind == BD_ACTIVITY_HIDDEN_SCRIPT ||
      (bd_slice_find (categories, "devtools.timeline") == NULL &&
       bd_slice_find (categories, "v8") == NULL && label->role != BD_ROLE_GC))
    return label->category;
  if (names[label->role] == NULL)
    return 0;

  return bd_builder_add_category (builder, bd_builder_add_string (builder, names[label->role]),
                                  label->role);
}

/* Chromium has V8 take a sample for some events, and puts that sample's id in their `args`. @row is
 * where the last id was found: mostly the next one is near.
 */
static void
add_event_stack (BdTraceReader *reader,
                 BdTraceThread *thread,
                 guint32 *row,
                 gint64 time_ns,
                 BdPayloadId payload)
{
  static const char key[] = "\"sampleTraceId\":";
  const char *found = strstr (bd_builder_get_payload_text (reader->builder, payload), key);
  const BdEventStack *traced = thread->traced_stacks.items;
  guint32 n_traced = thread->traced_stacks.len;
  guint64 id;

  if (found == NULL)
    return;

  found += strlen (key);
  if (bd_number_scan_decimal (bd_slice_trim ((BdSlice){ found, strnlen (found, MAX_ID_BYTES) }),
                              &id) == 0)
    return;

  for (guint32 end = MIN (*row + N_NEAR_ROWS, n_traced);
       *row < end && traced[*row].time_ns < (gint64) id;)
    ++*row;
  if (*row == n_traced || traced[*row].time_ns != (gint64) id)
    *row = bd_time_lower_bound (&traced->time_ns, sizeof *traced, n_traced, (gint64) id);
  if (*row < n_traced && traced[*row].time_ns == (gint64) id)
    bd_column_append (reader->allocator, &thread->track->event_stacks,
                      (BdEventStack){ time_ns, traced[*row].stack });
}

/* @is_wanted is by frame. Most spans are tasks and details, whose `args` need no look. */
static void
add_event_stacks (BdTraceReader *reader, BdTraceThread *thread, const guint8 *is_wanted)
{
  const BdTrackBuilder *track = thread->track;
  guint32 n_frames = bd_builder_get_n_frames (reader->builder);
  guint32 row = 0;

  bd_time_sort_rows (reader->allocator, thread->traced_stacks.items, thread->traced_stacks.len,
                     sizeof (BdEventStack));

  for (const BdRawSpan *span = track->spans.items; span < track->spans.items + track->spans.len;
       span++)
    if (span->payload != 0 && span->frame < n_frames && is_wanted[span->frame])
      add_event_stack (reader, thread, &row, span->start_ns, span->payload);

  for (const BdMarker *marker = track->markers.items;
       marker < track->markers.items + track->markers.len; marker++)
    if (marker->payload != 0 && marker->flags & BD_MARKER_INSTANT)
      add_event_stack (reader, thread, &row, marker->start_ns, marker->payload);
}

void
bd_chromium_trace_set_activity_rules (BdTraceReader *reader)
{
  BdBuilder *builder = reader->builder;
  guint32 n_frames = bd_builder_get_n_frames (builder);
  g_autofree guint8 *is_wanted = bd_allocator_new0 (reader->allocator, guint8, n_frames);

  for (guint32 i = 0; is_wanted != NULL && i < reader->labels.len; i++)
    {
      const BdTraceLabel *label = &reader->labels.items[i];

      if (label->frame >= n_frames)
        continue;

      BdActivityKind kind = classify_name (bd_builder_get_string (builder, label->name));

      is_wanted[label->frame] = kind != BD_ACTIVITY_SKIPPED && kind != BD_ACTIVITY_TASK;
    }

  for (guint32 i = 0; is_wanted != NULL && i < reader->threads.len; i++)
    if (reader->threads.items[i].traced_stacks.len > 0)
      add_event_stacks (reader, &reader->threads.items[i], is_wanted);

  bd_builder_set_activity_rules (builder, classify, "RunTask");
}
