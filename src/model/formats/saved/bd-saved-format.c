#include "formats/saved/bd-saved-format.h"

#include "profile/bd-causal-graph.h"
#include "profile/bd-gc-log.h"
#include "profile/bd-jank-log.h"
#include "profile/bd-request-log.h"

/* Flags are stored as numbers. */
G_STATIC_ASSERT (BD_FUNCTION_JS == 1 && BD_FUNCTION_RELEVANT_FOR_JS == 2 &&
                 BD_FUNCTION_UNRESOLVED == 4 && BD_FUNCTION_STAND_IN == 8);
G_STATIC_ASSERT (BD_FUNCTION_HAS_SUBJECT == 16);
G_STATIC_ASSERT (BD_SPAN_CONTINUED == 1 && BD_SPAN_ENDS_AT_CUT == 2);
G_STATIC_ASSERT (BD_MARKER_INSTANT == 1 && BD_MARKER_NO_START == 2 && BD_MARKER_NO_END == 4);

const char *const bd_saved_machine_keys[] = {
  "oscpu",      "platform", "abi",  "device",     "CPUName",   "physicalCPUs", "logicalCPUs",
  "mainMemory", "toolkit",  "misc", "appBuildID", "sourceURL", "debug",        NULL,
};

static const char *const clocks[] = {
  [BD_CLOCK_UNKNOWN] = "unknown",
  [BD_CLOCK_MONOTONIC] = "monotonic",
  [BD_CLOCK_MONOTONIC_RAW] = "monotonic-raw",
  [BD_CLOCK_BOOTTIME] = "boottime",
  [BD_CLOCK_REALTIME] = "realtime",
  NULL,
};

static const char *const roles[] = {
  [BD_ROLE_OTHER] = "other",
  [BD_ROLE_IDLE] = "idle",
  [BD_ROLE_SCRIPT] = "script",
  [BD_ROLE_DOM] = "dom",
  [BD_ROLE_LAYOUT] = "layout",
  [BD_ROLE_GRAPHICS] = "graphics",
  [BD_ROLE_GC] = "gc",
  [BD_ROLE_NETWORK] = "network",
  [BD_ROLE_IPC] = "ipc",
  [BD_ROLE_KERNEL] = "kernel",
  NULL,
};

static const char *const address_kinds[] = {
  [BD_ADDRESS_NONE] = "none",
  [BD_ADDRESS_RELATIVE] = "relative",
  [BD_ADDRESS_FILE_OFFSET] = "file-offset",
  [BD_ADDRESS_ABSOLUTE] = "absolute",
  NULL,
};

static const char *const units[] = {
  [BD_UNIT_NONE] = "none",   [BD_UNIT_COUNT] = "count", [BD_UNIT_NS] = "ns",
  [BD_UNIT_BYTES] = "bytes", [BD_UNIT_OTHER] = "other", NULL,
};

static const char *const track_kinds[] = {
  [BD_TRACK_THREAD] = "thread",
  [BD_TRACK_LANE] = "lane",
  NULL,
};

static const char *const flow_phases[] = {
  [BD_FLOW_START] = "start",
  [BD_FLOW_STEP] = "step",
  [BD_FLOW_END] = "end",
  [BD_FLOW_END_AT_NEXT] = "end-at-next",
  NULL,
};

static const char *const counter_kinds[] = {
  [BD_COUNTER_OTHER] = "other",
  [BD_COUNTER_MEMORY] = "memory",
  [BD_COUNTER_CPU] = "cpu",
  [BD_COUNTER_INPUT_DELAY] = "input-delay",
  NULL,
};

static const char *const collection_kinds[] = {
  [BD_GC_MINOR] = "minor",
  [BD_GC_MAJOR] = "major",
  NULL,
};

static const char *const statuses[] = {
  [BD_GC_COMPLETED] = "completed",
  [BD_GC_ABORTED] = "aborted",
  [BD_GC_UNFINISHED] = "unfinished",
  NULL,
};

static const char *const causes[] = {
  [BD_CAUSE_UNKNOWN] = "unknown",
  [BD_CAUSE_NURSERY_FULL] = "nursery-full",
  [BD_CAUSE_HEAP_LIMIT] = "heap-limit",
  [BD_CAUSE_EXTERNAL_MEMORY] = "external-memory",
  [BD_CAUSE_LAST_RESORT] = "last-resort",
  [BD_CAUSE_WRITE_BARRIER] = "write-barrier",
  [BD_CAUSE_OTHER_GC] = "other-collection",
  [BD_CAUSE_REQUESTED] = "requested",
  [BD_CAUSE_SCHEDULED] = "scheduled",
  [BD_CAUSE_PAGE_CHANGE] = "page-change",
  [BD_CAUSE_SYSTEM_MEMORY] = "system-memory",
  [BD_CAUSE_TOOL] = "tool",
  [BD_CAUSE_SHUTDOWN] = "shutdown",
  [BD_CAUSE_HOUSEKEEPING] = "housekeeping",
  [BD_CAUSE_NOTHING_TO_DO] = "nothing-to-do",
  [BD_CAUSE_UNRECORDED_START] = "unrecorded-start",
  NULL,
};

static const char *const jank_kinds[] = {
  [BD_JANK_LONG_TASK] = "long-task",
  [BD_JANK_INPUT_DELAY] = "input-delay",
  [BD_JANK_DROPPED_FRAMES] = "dropped-frames",
  NULL,
};

static const char *const outcomes[] = {
  [BD_REQUEST_UNFINISHED] = "unfinished",
  [BD_REQUEST_DONE] = "done",
  [BD_REQUEST_REDIRECTED] = "redirected",
  [BD_REQUEST_FAILED] = "failed",
  NULL,
};

static const char *const segment_kinds[] = {
  [BD_SEGMENT_RUN] = "run",         [BD_SEGMENT_QUEUE] = "queue",
  [BD_SEGMENT_NETWORK] = "network", [BD_SEGMENT_TIMER] = "timer",
  [BD_SEGMENT_FRAME] = "frame",     [BD_SEGMENT_LOCK] = "lock",
  [BD_SEGMENT_IO] = "io",           NULL,
};

static const char *const objective_kinds[] = {
  [BD_OBJECTIVE_MARK] = "mark",
  [BD_OBJECTIVE_MILESTONE] = "milestone",
  [BD_OBJECTIVE_INTERACTION] = "interaction",
  [BD_OBJECTIVE_LONG_TASK] = "long-task",
  [BD_OBJECTIVE_LONG_FRAME] = "long-frame",
  NULL,
};

static const char *const row_sources[] = {
  [BD_SAVED_ROWS_OWN] = "own",
  [BD_SAVED_ROWS_SAMPLES] = "samples",
  [BD_SAVED_ROWS_JS_ALLOCATIONS] = "js-allocations",
  NULL,
};

static const char *const weight_sources[] = {
  [BD_SAVED_WEIGHTS_OWN] = "own",
  [BD_SAVED_WEIGHTS_UNIFORM] = "uniform",
  [BD_SAVED_WEIGHTS_DURATIONS] = "durations",
  [BD_SAVED_WEIGHTS_GAPS] = "gaps",
  [BD_SAVED_WEIGHTS_TABLE] = "table",
  [BD_SAVED_WEIGHTS_CPU] = "cpu",
  NULL,
};

static const BdSavedField profile_fields[] = {
  { "start", offsetof (BdSavedProfile, range.start_ns), BD_SAVED_TIME },
  { "end", offsetof (BdSavedProfile, range.end_ns), BD_SAVED_TIME },
  { "openEnd", offsetof (BdSavedProfile, open_end_ns), BD_SAVED_TIME },
  { "interval", offsetof (BdSavedProfile, interval_ns), BD_SAVED_INT64 },
  { "duration", offsetof (BdSavedProfile, duration_ns), BD_SAVED_INT64 },
  { "hasTime", offsetof (BdSavedProfile, has_time), BD_SAVED_BOOLEAN },
  { "hasBaseline", offsetof (BdSavedProfile, has_baseline), BD_SAVED_BOOLEAN },
  { "clock", offsetof (BdSavedProfile, clock), BD_SAVED_WORD, .words = clocks },
  { "product", offsetof (BdSavedProfile, product), BD_SAVED_STRING },
  { "defaultMetric", offsetof (BdSavedProfile, default_metric), BD_SAVED_ROW,
    .target = BD_SAVED_METRICS },
  { "hasCollections", offsetof (BdSavedProfile, has_collections), BD_SAVED_BOOLEAN },
  { "majorWindowsSpanMinors", offsetof (BdSavedProfile, major_windows_span_minors),
    BD_SAVED_BOOLEAN },
  { "heapGrowthIsAllocation", offsetof (BdSavedProfile, heap_growth_is_allocation),
    BD_SAVED_BOOLEAN },
  { "kernelSymbol", offsetof (BdSavedProfile, kernel_symbol), BD_SAVED_TEXT },
  { "kernelAddress", offsetof (BdSavedProfile, kernel_address), BD_SAVED_HEX },
};

static const BdSavedField categories_fields[] = {
  { "name", offsetof (BdCategory, name), BD_SAVED_STRING },
  { "role", offsetof (BdCategory, role), BD_SAVED_WORD, .words = roles },
};

static const BdSavedField libraries_fields[] = {
  { "name", offsetof (BdLibrary, name), BD_SAVED_STRING },
  { "path", offsetof (BdLibrary, path), BD_SAVED_STRING },
  { "debugName", offsetof (BdLibrary, debug_name), BD_SAVED_STRING },
  { "debugPath", offsetof (BdLibrary, debug_path), BD_SAVED_STRING },
  { "buildId", offsetof (BdLibrary, build_id), BD_SAVED_STRING },
  { "breakpadId", offsetof (BdLibrary, breakpad_id), BD_SAVED_STRING },
  { "evidence", offsetof (BdLibrary, evidence), BD_SAVED_STRING },
};

static const BdSavedField functions_fields[] = {
  { "flags", offsetof (BdFunction, flags), BD_SAVED_UINT },
};

static const BdSavedField frames_fields[] = {
  { "address", offsetof (BdSavedFrame, address), BD_SAVED_HEX },
  { "addressKind", offsetof (BdSavedFrame, address_kind), BD_SAVED_WORD, .words = address_kinds },
  { "tier", offsetof (BdSavedFrame, tier), BD_SAVED_STRING },
};

static const BdSavedField metrics_fields[] = {
  { "id", offsetof (BdMetric, id), BD_SAVED_STRING },
  { "unit", offsetof (BdMetric, unit), BD_SAVED_WORD, .words = units },
  { "unitName", offsetof (BdMetric, unit_name), BD_SAVED_STRING },
  { "note", offsetof (BdMetric, note_json), BD_SAVED_STRING },
  { "alias", offsetof (BdMetric, alias), BD_SAVED_STRING },
};

static const BdSavedField schemas_fields[] = {
  { "type", offsetof (BdSavedSchema, type), BD_SAVED_STRING },
  { "definition", offsetof (BdSavedSchema, definition), BD_SAVED_TEXT },
};

static const BdSavedField marker_field_fields[] = {
  { "type", offsetof (BdMarkerField, type), BD_SAVED_STRING },
  { "key", offsetof (BdMarkerField, key), BD_SAVED_STRING },
  { "label", offsetof (BdMarkerField, label), BD_SAVED_STRING },
  { "format", offsetof (BdMarkerField, format), BD_SAVED_STRING },
  { "isStringIndex", offsetof (BdMarkerField, is_string_index), BD_SAVED_BOOLEAN },
};

static const BdSavedField collections_fields[] = {
  { "thread", offsetof (BdGc, track), BD_SAVED_TRACK },
  { "kind", offsetof (BdGc, kind), BD_SAVED_WORD, .words = collection_kinds },
  { "status", offsetof (BdGc, status), BD_SAVED_WORD, .words = statuses },
  { "cause", offsetof (BdGc, cause), BD_SAVED_WORD, .words = causes },
  { "reason", offsetof (BdGc, reason), BD_SAVED_TEXT },
  { "startReason", offsetof (BdGc, start_reason), BD_SAVED_TEXT },
  { "nonincrementalReason", offsetof (BdGc, nonincremental_reason), BD_SAVED_TEXT },
  { "start", offsetof (BdGc, range.start_ns), BD_SAVED_TIME },
  { "end", offsetof (BdGc, range.end_ns), BD_SAVED_TIME },
  { "pause", offsetof (BdGc, pause_ns), BD_SAVED_INT64 },
  { "longestSlice", offsetof (BdGc, longest_slice_ns), BD_SAVED_INT64 },
  { "isNonincremental", offsetof (BdGc, is_nonincremental), BD_SAVED_BOOLEAN },
  { "firstSlice", offsetof (BdGc, first_slice), BD_SAVED_UINT },
  { "slices", offsetof (BdGc, n_slices), BD_SAVED_UINT },
  { "earlySlices", offsetof (BdGc, n_early_slices), BD_SAVED_UINT },
  { "earlyTime", offsetof (BdGc, early_ns), BD_SAVED_INT64 },
  { "heapBefore", offsetof (BdGc, heap_before_bytes), BD_SAVED_DOUBLE },
  { "heapAfter", offsetof (BdGc, heap_after_bytes), BD_SAVED_DOUBLE },
  { "heapIsNursery", offsetof (BdGc, heap_is_nursery), BD_SAVED_BOOLEAN },
};

static const BdSavedField slices_fields[] = {
  { "start", offsetof (BdRange, start_ns), BD_SAVED_TIME },
  { "end", offsetof (BdRange, end_ns), BD_SAVED_TIME },
};

static const BdSavedField janks_fields[] = {
  { "thread", offsetof (BdJank, track), BD_SAVED_TRACK },
  { "kind", offsetof (BdJank, kind), BD_SAVED_WORD, .words = jank_kinds },
  { "start", offsetof (BdJank, range.start_ns), BD_SAVED_TIME },
  { "end", offsetof (BdJank, range.end_ns), BD_SAVED_TIME },
  { "delay", offsetof (BdJank, delay_ns), BD_SAVED_INT64 },
  { "frames", offsetof (BdJank, n_frames), BD_SAVED_UINT },
};

static const BdSavedField requests_fields[] = {
  { "start", offsetof (BdRequest, range.start_ns), BD_SAVED_TIME },
  { "end", offsetof (BdRequest, range.end_ns), BD_SAVED_TIME },
  { "queueingStart", offsetof (BdRequest, phases[BD_PHASE_QUEUEING].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "queueingEnd", offsetof (BdRequest, phases[BD_PHASE_QUEUEING].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "dnsStart", offsetof (BdRequest, phases[BD_PHASE_DNS].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "dnsEnd", offsetof (BdRequest, phases[BD_PHASE_DNS].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "connectStart", offsetof (BdRequest, phases[BD_PHASE_CONNECT].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "connectEnd", offsetof (BdRequest, phases[BD_PHASE_CONNECT].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "tlsStart", offsetof (BdRequest, phases[BD_PHASE_TLS].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "tlsEnd", offsetof (BdRequest, phases[BD_PHASE_TLS].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "serverStart", offsetof (BdRequest, phases[BD_PHASE_SERVER].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "serverEnd", offsetof (BdRequest, phases[BD_PHASE_SERVER].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "downloadStart", offsetof (BdRequest, phases[BD_PHASE_DOWNLOAD].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "downloadEnd", offsetof (BdRequest, phases[BD_PHASE_DOWNLOAD].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "deliveryStart", offsetof (BdRequest, phases[BD_PHASE_DELIVERY].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "deliveryEnd", offsetof (BdRequest, phases[BD_PHASE_DELIVERY].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "url", offsetof (BdRequest, url), BD_SAVED_TEXT },
  { "method", offsetof (BdRequest, method), BD_SAVED_TEXT },
  { "mimeType", offsetof (BdRequest, mime_type), BD_SAVED_TEXT },
  { "outcome", offsetof (BdRequest, outcome), BD_SAVED_WORD, .words = outcomes },
  { "status", offsetof (BdRequest, status), BD_SAVED_UINT },
  { "size", offsetof (BdRequest, size_bytes), BD_SAVED_INT64 },
  { "firstThread", offsetof (BdRequest, first.track), BD_SAVED_TRACK },
  { "firstMarker", offsetof (BdRequest, first.index), BD_SAVED_UINT },
  { "lastThread", offsetof (BdRequest, last.track), BD_SAVED_TRACK },
  { "lastMarker", offsetof (BdRequest, last.index), BD_SAVED_UINT },
};

static const BdSavedField graph_fields[] = {
  { "advice", offsetof (BdCausalGraph, advice_json), BD_SAVED_ROW, .target = BD_SAVED_GRAPH_NAMES },
};

static const BdSavedField tasks_fields[] = {
  { "thread", offsetof (BdTask, track), BD_SAVED_TRACK },
  { "start", offsetof (BdTask, start_ns), BD_SAVED_TIME },
  { "end", offsetof (BdTask, end_ns), BD_SAVED_TIME },
  { "name", offsetof (BdTask, name), BD_SAVED_ROW, .target = BD_SAVED_GRAPH_NAMES },
};

static const BdSavedField edges_fields[] = {
  { "at", offsetof (BdEdge, at_ns), BD_SAVED_TIME },
  { "ready", offsetof (BdEdge, ready_ns), BD_SAVED_TIME },
  { "scopeStart", offsetof (BdEdge, scope_start_ns), BD_SAVED_TIME },
  { "scopeEnd", offsetof (BdEdge, scope_end_ns), BD_SAVED_TIME },
  { "source", offsetof (BdEdge, source), BD_SAVED_ROW, .may_be_null = TRUE,
    .target = BD_SAVED_TASKS },
  { "target", offsetof (BdEdge, target), BD_SAVED_ROW, .target = BD_SAVED_TASKS },
  { "name", offsetof (BdEdge, name), BD_SAVED_ROW, .target = BD_SAVED_GRAPH_NAMES },
  { "request", offsetof (BdEdge, request), BD_SAVED_ROW, .may_be_null = TRUE,
    .target = BD_SAVED_GRAPH_REQUESTS },
  { "kind", offsetof (BdEdge, kind), BD_SAVED_WORD, .words = segment_kinds },
  { "rank", offsetof (BdEdge, rank), BD_SAVED_INT16 },
  { "isInferred", offsetof (BdEdge, is_inferred), BD_SAVED_BYTE },
};

static const BdSavedField waits_fields[] = {
  { "start", offsetof (BdWait, start_ns), BD_SAVED_TIME },
  { "end", offsetof (BdWait, end_ns), BD_SAVED_TIME },
  { "task", offsetof (BdWait, task), BD_SAVED_ROW, .target = BD_SAVED_TASKS },
  { "kind", offsetof (BdWait, kind), BD_SAVED_WORD, .words = segment_kinds },
  { "name", offsetof (BdWait, name), BD_SAVED_ROW, .target = BD_SAVED_GRAPH_NAMES },
  { "stack", offsetof (BdWait, stack), BD_SAVED_STACK, .may_be_null = TRUE },
  { "holder", offsetof (BdWait, holder), BD_SAVED_TRACK, .may_be_null = TRUE },
};

static const BdSavedField origins_fields[] = {
  { "time", offsetof (BdOrigin, time_ns), BD_SAVED_TIME },
  { "dispatch", offsetof (BdOrigin, dispatch_ns), BD_SAVED_TIME },
  { "task", offsetof (BdOrigin, task), BD_SAVED_ROW, .target = BD_SAVED_TASKS },
  { "name", offsetof (BdOrigin, name), BD_SAVED_ROW, .target = BD_SAVED_GRAPH_NAMES },
};

static const BdSavedField objectives_fields[] = {
  { "time", offsetof (BdObjective, time_ns), BD_SAVED_TIME },
  { "taskTime", offsetof (BdObjective, task_time_ns), BD_SAVED_TIME },
  { "task", offsetof (BdObjective, task), BD_SAVED_ROW, .target = BD_SAVED_TASKS },
  { "name", offsetof (BdObjective, name), BD_SAVED_ROW, .target = BD_SAVED_GRAPH_NAMES },
  { "kind", offsetof (BdObjective, kind), BD_SAVED_WORD, .words = objective_kinds },
};

static const BdSavedField sub_objectives_fields[] = {
  { "time", offsetof (BdSubObjective, time_ns), BD_SAVED_TIME },
  { "objective", offsetof (BdSubObjective, objective), BD_SAVED_ROW,
    .target = BD_SAVED_OBJECTIVES },
  { "task", offsetof (BdSubObjective, task), BD_SAVED_ROW, .target = BD_SAVED_TASKS },
  { "name", offsetof (BdSubObjective, name), BD_SAVED_ROW, .target = BD_SAVED_GRAPH_NAMES },
};

static const BdSavedField graph_requests_fields[] = {
  { "queueingStart", offsetof (BdCausalRequest, phases[BD_NETWORK_QUEUEING].start_ns),
    BD_SAVED_TIME, .may_be_null = TRUE },
  { "queueingEnd", offsetof (BdCausalRequest, phases[BD_NETWORK_QUEUEING].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "dnsStart", offsetof (BdCausalRequest, phases[BD_NETWORK_DNS].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "dnsEnd", offsetof (BdCausalRequest, phases[BD_NETWORK_DNS].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "connectStart", offsetof (BdCausalRequest, phases[BD_NETWORK_CONNECT].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "connectEnd", offsetof (BdCausalRequest, phases[BD_NETWORK_CONNECT].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "tlsStart", offsetof (BdCausalRequest, phases[BD_NETWORK_TLS].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "tlsEnd", offsetof (BdCausalRequest, phases[BD_NETWORK_TLS].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "serverStart", offsetof (BdCausalRequest, phases[BD_NETWORK_SERVER].start_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "serverEnd", offsetof (BdCausalRequest, phases[BD_NETWORK_SERVER].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "downloadStart", offsetof (BdCausalRequest, phases[BD_NETWORK_DOWNLOAD].start_ns),
    BD_SAVED_TIME, .may_be_null = TRUE },
  { "downloadEnd", offsetof (BdCausalRequest, phases[BD_NETWORK_DOWNLOAD].end_ns), BD_SAVED_TIME,
    .may_be_null = TRUE },
  { "url", offsetof (BdCausalRequest, url), BD_SAVED_ROW, .target = BD_SAVED_GRAPH_NAMES },
};

static const BdSavedField thread_fields[] = {
  { "kind", offsetof (BdSavedThread, kind), BD_SAVED_WORD, .words = track_kinds },
  { "name", offsetof (BdSavedThread, name), BD_SAVED_STRING },
  { "processName", offsetof (BdSavedThread, process_name), BD_SAVED_STRING },
  { "markers", offsetof (BdSavedThread, n_markers), BD_SAVED_UINT },
  { "cut", offsetof (BdSavedThread, cut_ns), BD_SAVED_TIME, .may_be_null = TRUE },
};

static const BdSavedField open_markers_fields[] = {
  { "marker", offsetof (BdSavedOpenMarker, marker), BD_SAVED_UINT },
  { "flags", offsetof (BdSavedOpenMarker, flags), BD_SAVED_UINT },
};

static const BdSavedField spans_fields[] = {
  { "stack", offsetof (BdSpan, stack), BD_SAVED_STACK },
  { "depth", offsetof (BdSpan, depth), BD_SAVED_UINT },
  { "flags", offsetof (BdSpan, flags), BD_SAVED_UINT },
};

static const BdSavedField flow_events_fields[] = {
  { "time", offsetof (BdFlowEvent, time_ns), BD_SAVED_TIME },
  { "key", offsetof (BdFlowEvent, key), BD_SAVED_HEX },
  { "name", offsetof (BdFlowEvent, name), BD_SAVED_STRING },
  { "phase", offsetof (BdFlowEvent, phase), BD_SAVED_WORD, .words = flow_phases },
};

static const BdSavedField series_fields[] = {
  { "thread", offsetof (BdSavedSeries, track), BD_SAVED_TRACK },
  { "source", offsetof (BdSavedSeries, source), BD_SAVED_WORD, .words = row_sources },
  { "hasTimes", offsetof (BdSavedSeries, has_times), BD_SAVED_BOOLEAN },
};

static const BdSavedField counter_fields[] = {
  { "name", offsetof (BdCounter, name), BD_SAVED_STRING },
  { "kind", offsetof (BdCounter, kind), BD_SAVED_WORD, .words = counter_kinds },
  { "unit", offsetof (BdCounter, unit), BD_SAVED_WORD, .words = units },
  { "thread", offsetof (BdCounter, track), BD_SAVED_TRACK, .may_be_null = TRUE },
};

static const BdSavedField measures_fields[] = {
  { "metric", offsetof (BdSavedMeasure, metric), BD_SAVED_ROW, .target = BD_SAVED_METRICS },
  { "source", offsetof (BdSavedMeasure, source), BD_SAVED_WORD, .words = weight_sources },
  { "weight", offsetof (BdSavedMeasure, weight), BD_SAVED_DOUBLE },
};

#define FIELDS(fields) fields, G_N_ELEMENTS (fields)
#define ARRAY(key, Type, ...)                                                                      \
  {                                                                                                \
    key, sizeof (Type), &(const BdSavedField){ NULL, 0, __VA_ARGS__ }, 1                           \
  }

const BdSavedTable bd_saved_tables[BD_N_SAVED_TABLES] = {
  [BD_SAVED_PROFILE] = { "profile", sizeof (BdSavedProfile), FIELDS (profile_fields),
                         .is_single = TRUE },
  [BD_SAVED_WARNINGS] = ARRAY ("warnings", const char *, BD_SAVED_TEXT),
  [BD_SAVED_CATEGORIES] = { "categories", sizeof (BdCategory), FIELDS (categories_fields) },
  [BD_SAVED_LIBRARIES] = { "libraries", sizeof (BdLibrary), FIELDS (libraries_fields) },
  [BD_SAVED_FUNCTIONS] = { "functions", sizeof (BdFunction), FIELDS (functions_fields) },
  [BD_SAVED_FRAMES] = { "frames", sizeof (BdSavedFrame), FIELDS (frames_fields) },
  [BD_SAVED_METRICS] = { "metrics", sizeof (BdMetric), FIELDS (metrics_fields) },
  [BD_SAVED_SCHEMAS] = { "markerSchemas", sizeof (BdSavedSchema), FIELDS (schemas_fields) },
  [BD_SAVED_FIELDS] = { "markerFields", sizeof (BdMarkerField), FIELDS (marker_field_fields) },
  [BD_SAVED_GCS] = { "collections", sizeof (BdGc), FIELDS (collections_fields) },
  [BD_SAVED_SLICES] = { "collectionSlices", sizeof (BdRange), FIELDS (slices_fields) },
  [BD_SAVED_JANKS] = { "jank", sizeof (BdJank), FIELDS (janks_fields) },
  [BD_SAVED_REQUESTS] = { "requests", sizeof (BdRequest), FIELDS (requests_fields) },
  [BD_SAVED_GRAPH] = { "graph", sizeof (BdCausalGraph), FIELDS (graph_fields), .is_single = TRUE },
  [BD_SAVED_GRAPH_NAMES] = ARRAY ("graphNames", const char *, BD_SAVED_TEXT),
  [BD_SAVED_GRAPH_WARNINGS] = ARRAY ("graphWarnings", const char *, BD_SAVED_TEXT),
  [BD_SAVED_TASKS] = { "tasks", sizeof (BdTask), FIELDS (tasks_fields) },
  [BD_SAVED_EDGES] = { "edges", sizeof (BdEdge), FIELDS (edges_fields) },
  [BD_SAVED_WAITS] = { "waits", sizeof (BdWait), FIELDS (waits_fields) },
  [BD_SAVED_ORIGINS] = { "origins", sizeof (BdOrigin), FIELDS (origins_fields) },
  [BD_SAVED_OBJECTIVES] = { "objectives", sizeof (BdObjective), FIELDS (objectives_fields) },
  [BD_SAVED_SUB_OBJECTIVES] = { "subObjectives", sizeof (BdSubObjective),
                                FIELDS (sub_objectives_fields) },
  [BD_SAVED_GRAPH_REQUESTS] = { "graphRequests", sizeof (BdCausalRequest),
                                FIELDS (graph_requests_fields) },
  [BD_SAVED_THREAD] = { "thread", sizeof (BdSavedThread), FIELDS (thread_fields),
                        .is_single = TRUE },
  [BD_SAVED_OPEN_MARKERS] = { "openMarkers", sizeof (BdSavedOpenMarker),
                              FIELDS (open_markers_fields) },
  [BD_SAVED_SPANS] = { "spans", sizeof (BdSpan), FIELDS (spans_fields) },
  [BD_SAVED_FLOW_EVENTS] = { "flowEvents", sizeof (BdFlowEvent), FIELDS (flow_events_fields) },
  [BD_SAVED_SERIES] = { "rows", sizeof (BdSavedSeries), FIELDS (series_fields), .is_single = TRUE },
  [BD_SAVED_COUNTER] = { "counter", sizeof (BdCounter), FIELDS (counter_fields),
                         .is_single = TRUE },
  [BD_SAVED_MEASURES] = { "measures", sizeof (BdSavedMeasure), FIELDS (measures_fields) },
  [BD_SAVED_STACKS] = ARRAY ("stacks", BdStackIndex, BD_SAVED_STACK, .may_be_null = TRUE),
  [BD_SAVED_TIMES] = ARRAY ("times", gint64, BD_SAVED_TIME),
  [BD_SAVED_DURATIONS] = ARRAY ("durations", gint64, BD_SAVED_INT64),
  [BD_SAVED_IDLE] = ARRAY ("idle", guint8, BD_SAVED_BYTE),
  [BD_SAVED_CLASSES] = ARRAY ("classes", BdStringId, BD_SAVED_STRING),
  [BD_SAVED_FREES] = ARRAY ("frees", gint64, BD_SAVED_TIME, .may_be_null = TRUE),
  [BD_SAVED_VALUES] = ARRAY ("values", double, BD_SAVED_DOUBLE),
};
