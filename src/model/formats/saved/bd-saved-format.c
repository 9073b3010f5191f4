#include "formats/saved/bd-saved-format.h"

/* Flags are stored as numbers. */
G_STATIC_ASSERT (BD_FUNCTION_JS == 1 && BD_FUNCTION_RELEVANT_FOR_JS == 2 &&
                 BD_FUNCTION_UNRESOLVED == 4 && BD_FUNCTION_STAND_IN == 8);
G_STATIC_ASSERT (BD_FUNCTION_HAS_SUBJECT == 16 && BD_FUNCTION_MAPPED == 32);
G_STATIC_ASSERT (BD_SPAN_CONTINUED == 1 && BD_SPAN_ENDS_AT_CUT == 2);
G_STATIC_ASSERT (BD_MARKER_INSTANT == 1 && BD_MARKER_NO_START == 2 && BD_MARKER_NO_END == 4);
G_STATIC_ASSERT (BD_MARKER_MEASURE == 8);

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
  [BD_ADDRESS_IN_SCRIPT] = "in-script",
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

static const BdSchemaField profile_fields[] = {
  { "start", offsetof (BdSavedProfile, range.start_ns), BD_SCHEMA_TIME },
  { "end", offsetof (BdSavedProfile, range.end_ns), BD_SCHEMA_TIME },
  { "openEnd", offsetof (BdSavedProfile, open_end_ns), BD_SCHEMA_TIME },
  { "interval", offsetof (BdSavedProfile, interval_ns), BD_SCHEMA_INT64 },
  { "duration", offsetof (BdSavedProfile, duration_ns), BD_SCHEMA_INT64 },
  { "hasTime", offsetof (BdSavedProfile, has_time), BD_SCHEMA_BOOLEAN },
  { "hasBaseline", offsetof (BdSavedProfile, has_baseline), BD_SCHEMA_BOOLEAN },
  { "clock", offsetof (BdSavedProfile, clock), BD_SCHEMA_WORD, .words = clocks },
  { "product", offsetof (BdSavedProfile, product), BD_SCHEMA_STRING },
  { "defaultMetric", offsetof (BdSavedProfile, default_metric), BD_SCHEMA_ROW,
    .target = BD_SAVED_METRICS },
  { "majorWindowsSpanMinors", offsetof (BdSavedProfile, major_windows_span_minors),
    BD_SCHEMA_BOOLEAN, BD_SCHEMA_RETIRED },
  { "heapGrowthIsAllocation", offsetof (BdSavedProfile, heap_growth_is_allocation),
    BD_SCHEMA_BOOLEAN, BD_SCHEMA_RETIRED },
  { "kernelSymbol", offsetof (BdSavedProfile, kernel_symbol), BD_SCHEMA_TEXT },
  { "kernelAddress", offsetof (BdSavedProfile, kernel_address), BD_SCHEMA_HEX },
};

static const BdSchemaField categories_fields[] = {
  { "name", offsetof (BdCategory, name), BD_SCHEMA_STRING },
  { "role", offsetof (BdCategory, role), BD_SCHEMA_WORD, .words = roles },
};

static const BdSchemaField libraries_fields[] = {
  { "name", offsetof (BdLibrary, name), BD_SCHEMA_STRING },
  { "path", offsetof (BdLibrary, path), BD_SCHEMA_STRING },
  { "debugName", offsetof (BdLibrary, debug_name), BD_SCHEMA_STRING },
  { "debugPath", offsetof (BdLibrary, debug_path), BD_SCHEMA_STRING },
  { "buildId", offsetof (BdLibrary, build_id), BD_SCHEMA_STRING },
  { "breakpadId", offsetof (BdLibrary, breakpad_id), BD_SCHEMA_STRING },
  { "evidence", offsetof (BdLibrary, evidence), BD_SCHEMA_STRING },
};

static const BdSchemaField functions_fields[] = {
  { "flags", offsetof (BdFunction, flags), BD_SCHEMA_UINT },
};

static const BdSchemaField frames_fields[] = {
  { "address", offsetof (BdSavedFrame, address), BD_SCHEMA_HEX },
  { "addressKind", offsetof (BdSavedFrame, address_kind), BD_SCHEMA_WORD, .words = address_kinds },
  { "tier", offsetof (BdSavedFrame, tier), BD_SCHEMA_STRING },
};

static const BdSchemaField metrics_fields[] = {
  { "id", offsetof (BdMetric, id), BD_SCHEMA_STRING },
  { "unit", offsetof (BdMetric, unit), BD_SCHEMA_WORD, .words = units },
  { "unitName", offsetof (BdMetric, unit_name), BD_SCHEMA_STRING },
  { "note", offsetof (BdMetric, note_json), BD_SCHEMA_STRING },
  { "alias", offsetof (BdMetric, alias), BD_SCHEMA_STRING },
};

static const BdSchemaField schemas_fields[] = {
  { "type", offsetof (BdSavedSchema, type), BD_SCHEMA_STRING },
  { "definition", offsetof (BdSavedSchema, definition), BD_SCHEMA_TEXT },
};

static const BdSchemaField marker_field_fields[] = {
  { "type", offsetof (BdMarkerField, type), BD_SCHEMA_STRING },
  { "key", offsetof (BdMarkerField, key), BD_SCHEMA_STRING },
  { "label", offsetof (BdMarkerField, label), BD_SCHEMA_STRING },
  { "format", offsetof (BdMarkerField, format), BD_SCHEMA_STRING },
  { "isStringIndex", offsetof (BdMarkerField, is_string_index), BD_SCHEMA_BOOLEAN },
};

static const BdSchemaField thread_fields[] = {
  { "kind", offsetof (BdSavedThread, kind), BD_SCHEMA_WORD, .words = track_kinds },
  { "name", offsetof (BdSavedThread, name), BD_SCHEMA_STRING },
  { "processName", offsetof (BdSavedThread, process_name), BD_SCHEMA_STRING },
  { "markers", offsetof (BdSavedThread, n_markers), BD_SCHEMA_UINT },
  { "cut", offsetof (BdSavedThread, cut_ns), BD_SCHEMA_TIME, BD_SCHEMA_OPTIONAL },
  { "isBrowser", offsetof (BdSavedThread, is_browser), BD_SCHEMA_BOOLEAN },
};

static const BdSchemaField open_markers_fields[] = {
  { "marker", offsetof (BdSavedOpenMarker, marker), BD_SCHEMA_UINT },
  { "flags", offsetof (BdSavedOpenMarker, flags), BD_SCHEMA_UINT },
};

static const BdSchemaField spans_fields[] = {
  { "stack", offsetof (BdSpan, stack), BD_SCHEMA_STACK },
  { "depth", offsetof (BdSpan, depth), BD_SCHEMA_UINT },
  { "flags", offsetof (BdSpan, flags), BD_SCHEMA_UINT },
};

static const BdSchemaField flow_events_fields[] = {
  { "time", offsetof (BdFlowEvent, time_ns), BD_SCHEMA_TIME },
  { "key", offsetof (BdFlowEvent, key), BD_SCHEMA_HEX },
  { "name", offsetof (BdFlowEvent, name), BD_SCHEMA_STRING },
  { "phase", offsetof (BdFlowEvent, phase), BD_SCHEMA_WORD, .words = flow_phases },
};

static const BdSchemaField series_fields[] = {
  { "thread", offsetof (BdSavedSeries, track), BD_SCHEMA_TRACK },
  { "source", offsetof (BdSavedSeries, source), BD_SCHEMA_WORD, .words = row_sources },
  { "hasTimes", offsetof (BdSavedSeries, has_times), BD_SCHEMA_BOOLEAN },
};

static const BdSchemaField counter_fields[] = {
  { "name", offsetof (BdCounter, name), BD_SCHEMA_STRING },
  { "kind", offsetof (BdCounter, kind), BD_SCHEMA_WORD, .words = counter_kinds },
  { "unit", offsetof (BdCounter, unit), BD_SCHEMA_WORD, .words = units },
  { "thread", offsetof (BdCounter, track), BD_SCHEMA_TRACK, BD_SCHEMA_OPTIONAL },
};

static const BdSchemaField measures_fields[] = {
  { "metric", offsetof (BdSavedMeasure, metric), BD_SCHEMA_ROW, .target = BD_SAVED_METRICS },
  { "source", offsetof (BdSavedMeasure, source), BD_SCHEMA_WORD, .words = weight_sources },
  { "weight", offsetof (BdSavedMeasure, weight), BD_SCHEMA_DOUBLE },
};

const BdSchema bd_saved_tables[BD_N_SAVED_TABLES] = {
  [BD_SAVED_PROFILE] = { BD_SCHEMA_OF_STRUCTS ("profile", BdSavedProfile, profile_fields),
                         .is_single = TRUE },
  [BD_SAVED_WARNINGS] = { BD_SCHEMA_OF_VALUES ("warnings", const char *, BD_SCHEMA_TEXT) },
  [BD_SAVED_CATEGORIES] = { BD_SCHEMA_OF_STRUCTS ("categories", BdCategory, categories_fields) },
  [BD_SAVED_LIBRARIES] = { BD_SCHEMA_OF_STRUCTS ("libraries", BdLibrary, libraries_fields) },
  [BD_SAVED_FUNCTIONS] = { BD_SCHEMA_OF_STRUCTS ("functions", BdFunction, functions_fields) },
  [BD_SAVED_FRAMES] = { BD_SCHEMA_OF_STRUCTS ("frames", BdSavedFrame, frames_fields) },
  [BD_SAVED_METRICS] = { BD_SCHEMA_OF_STRUCTS ("metrics", BdMetric, metrics_fields) },
  [BD_SAVED_SCHEMAS] = { BD_SCHEMA_OF_STRUCTS ("markerSchemas", BdSavedSchema, schemas_fields) },
  [BD_SAVED_FIELDS] = { BD_SCHEMA_OF_STRUCTS ("markerFields", BdMarkerField, marker_field_fields) },
  [BD_SAVED_NAMES] = { BD_SCHEMA_OF_VALUES ("graphNames", const char *, BD_SCHEMA_TEXT) },
  [BD_SAVED_THREAD] = { BD_SCHEMA_OF_STRUCTS ("thread", BdSavedThread, thread_fields),
                        .is_single = TRUE },
  [BD_SAVED_OPEN_MARKERS] = { BD_SCHEMA_OF_STRUCTS ("openMarkers",
                                                    BdSavedOpenMarker,
                                                    open_markers_fields) },
  [BD_SAVED_SPANS] = { BD_SCHEMA_OF_STRUCTS ("spans", BdSpan, spans_fields) },
  [BD_SAVED_FLOW_EVENTS] = { BD_SCHEMA_OF_STRUCTS ("flowEvents", BdFlowEvent, flow_events_fields) },
  [BD_SAVED_SERIES] = { BD_SCHEMA_OF_STRUCTS ("rows", BdSavedSeries, series_fields),
                        .is_single = TRUE },
  [BD_SAVED_COUNTER] = { BD_SCHEMA_OF_STRUCTS ("counter", BdCounter, counter_fields),
                         .is_single = TRUE },
  [BD_SAVED_MEASURES] = { BD_SCHEMA_OF_STRUCTS ("measures", BdSavedMeasure, measures_fields) },
  [BD_SAVED_STACKS] = { BD_SCHEMA_OF_VALUES ("stacks",
                                             BdStackIndex,
                                             BD_SCHEMA_STACK,
                                             BD_SCHEMA_OPTIONAL) },
  [BD_SAVED_TIMES] = { BD_SCHEMA_OF_VALUES ("times", gint64, BD_SCHEMA_TIME) },
  [BD_SAVED_DURATIONS] = { BD_SCHEMA_OF_VALUES ("durations", gint64, BD_SCHEMA_INT64) },
  [BD_SAVED_IDLE] = { BD_SCHEMA_OF_VALUES ("idle", guint8, BD_SCHEMA_BYTE) },
  [BD_SAVED_CLASSES] = { BD_SCHEMA_OF_VALUES ("classes", BdStringId, BD_SCHEMA_STRING) },
  [BD_SAVED_FREES] = { BD_SCHEMA_OF_VALUES ("frees", gint64, BD_SCHEMA_TIME, BD_SCHEMA_OPTIONAL) },
  [BD_SAVED_VALUES] = { BD_SCHEMA_OF_VALUES ("values", double, BD_SCHEMA_DOUBLE) },
};
