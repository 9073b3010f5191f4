#pragma once

#include "base/bd-column.h"

/* The rows of a profile's tables. Times are nanoseconds on the file's own clock. */

typedef guint32 BdStringId;      /* 0 is the empty string; all strings are valid UTF-8 */
typedef guint32 BdPayloadId;     /* a piece of JSON; 0 is none */
typedef guint32 BdCategoryIndex; /* 0 is "Other" */
typedef guint32 BdLibraryIndex;  /* 0 is none */
typedef guint32 BdFunctionIndex;
typedef guint32 BdFrameIndex;
typedef guint32 BdStackIndex; /* BD_NONE is no stack */
typedef guint32 BdMetricIndex;
typedef guint32 BdProcessIndex; /* 0 is none */
typedef guint32 BdTrackIndex;

/* Times lie within +-BD_TIME_LIMIT (146 years), so any two can be subtracted. */
#define BD_TIME_LIMIT (G_MAXINT64 / 2)
#define BD_TIME_NEVER G_MAXINT64

static inline gint64
bd_time_limit (gint64 time_ns)
{
  return CLAMP (time_ns, -BD_TIME_LIMIT, BD_TIME_LIMIT);
}

/* Includes its start and excludes its end. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
} BdRange;

#define BD_RANGE_ALL ((BdRange){ -BD_TIME_LIMIT, BD_TIME_LIMIT + 1 })

/* What a category means, in the same terms for every format. Views choose colours by it. */
typedef enum
{
  BD_ROLE_OTHER,
  BD_ROLE_IDLE,
  BD_ROLE_SCRIPT,
  BD_ROLE_DOM,
  BD_ROLE_LAYOUT,
  BD_ROLE_GRAPHICS,
  BD_ROLE_GC,
  BD_ROLE_NETWORK,
  BD_ROLE_IPC,
  BD_ROLE_KERNEL,
} BdRole;

typedef struct
{
  BdStringId name;
  BdRole role;
} BdCategory;

typedef struct
{
  BdStringId name;
  BdStringId path;
  BdStringId debug_name;
  BdStringId debug_path;
  BdStringId build_id; /* as hex digits */
  BdStringId breakpad_id;
  BdStringId evidence; /* in place of a build id; see symbols/bd-evidence.h */
} BdLibrary;

typedef enum
{
  BD_FUNCTION_JS = 1 << 0,
  BD_FUNCTION_RELEVANT_FOR_JS = 1 << 1, /* a label that stays when only JavaScript is shown */
  BD_FUNCTION_UNRESOLVED = 1 << 2,      /* the name is only an address: symbols are missing */
  BD_FUNCTION_STAND_IN = 1 << 3,    /* not in the file: it stands for frames that a query hides */
  BD_FUNCTION_HAS_SUBJECT = 1 << 4, /* a span whose file is what it worked on, and not its code */
  BD_FUNCTION_MAPPED = 1 << 5,      /* a source map was applied to it, and none is to be again */
} BdFunctionFlags;

/* All fields together are the function's identity. */
typedef struct
{
  BdStringId name; /* bare: no file, arguments, offset or JIT tier; never empty */
  BdStringId file;
  BdLibraryIndex library;
  guint32 line; /* where it is defined, from 1; 0 if unknown */
  guint32 column;
  BdFunctionFlags flags;
} BdFunction;

typedef enum
{
  BD_ADDRESS_NONE,
  BD_ADDRESS_RELATIVE,    /* to the library's first loaded segment */
  BD_ADDRESS_FILE_OFFSET, /* in the library's file */
  BD_ADDRESS_ABSOLUTE,    /* at run time: kernel and JIT code */
  BD_ADDRESS_IN_SCRIPT,   /* the line and the column in the script that ran: see bd-scripts.h */
} BdAddressKind;

typedef struct
{
  guint64 address; /* ready for look-up: a return address already has 1 subtracted */
  BdAddressKind address_kind;
  BdFunctionIndex function;
  BdCategoryIndex category; /* BD_NONE inherits the caller's */
  guint32 line;             /* the line being executed, from 1; 0 if unknown */
  guint32 inline_depth;     /* 0 unless inlined into its caller */
  BdStringId tier;          /* of the JIT compiler */
  BdStringId subcategory;   /* its name within the frame's own category; 0 for "Other" */
  BdStringId window;        /* the BdWebPage.window whose code ran; 0 if none */
} BdFrame;

/* A document in a browser. Ids are decimal numbers, held as text; 0 is none. */
typedef struct
{
  BdStringId window;   /* frames refer to it, and so does `innerWindowID` in payloads */
  BdStringId embedder; /* the window around an iframe */
  BdStringId tab;
  BdStringId url;
  BdStringId icon;     /* a URL */
  gboolean is_private; /* it was shown in a private window */
} BdWebPage;

/* The system clock that a profile's times were read from. Two profiles of one boot of one machine
 * line up if they share a clock.
 */
typedef enum
{
  BD_CLOCK_UNKNOWN,
  BD_CLOCK_MONOTONIC,
  BD_CLOCK_MONOTONIC_RAW,
  BD_CLOCK_BOOTTIME,
  BD_CLOCK_REALTIME,
} BdClock;

/* Where a symbol of the kernel lay during the recording. The kernel moves at each boot, and this
 * lets a kallsyms copy from another boot be moved to match.
 */
typedef struct
{
  guint64 address;
  char symbol[];
} BdKernelAnchor;

/* When and where a profile was recorded, as far as the file says. */
typedef struct
{
  gint64 date_ns;            /* of time 0, since 1970; 0 if unknown */
  BdStringId update_channel; /* of the browser: "release", "nightly" and so on */
  BdPayloadId machine;       /* an object, in the words of the Firefox format's `meta` */
} BdProvenance;

typedef enum
{
  BD_UNIT_NONE,
  BD_UNIT_COUNT,
  BD_UNIT_NS,
  BD_UNIT_BYTES,
  BD_UNIT_OTHER, /* named by BdMetric.unit_name */
} BdUnit;

#define BD_METRIC_SAMPLES "samples"
#define BD_METRIC_TIME "time"
#define BD_METRIC_SAMPLE_TIME "sample-time"
#define BD_METRIC_ACTIVITY "activity" /* see profile/bd-activity-rules.h */
#define BD_METRIC_CPU "cpu"
#define BD_METRIC_WALL "wall"
#define BD_METRIC_OFF_CPU "off-cpu"
#define BD_METRIC_OFF_CPU_SLEEPING "off-cpu-sleeping"
#define BD_METRIC_OFF_CPU_BLOCKED "off-cpu-blocked"
#define BD_METRIC_OFF_CPU_RUNNABLE "off-cpu-runnable"
#define BD_METRIC_ALLOC_BYTES "alloc-bytes"
#define BD_METRIC_ALLOC_COUNT "alloc-count"
#define BD_METRIC_RETAINED_BYTES "retained-bytes"
#define BD_METRIC_RETAINED_COUNT "retained-count"
#define BD_METRIC_PEAK_BYTES "peak-bytes" /* held when the heap was at its largest */
#define BD_METRIC_PEAK_COUNT "peak-count"
#define BD_METRIC_TEMPORARY_BYTES "temporary-bytes" /* freed by the very next heap event */
#define BD_METRIC_TEMPORARY_COUNT "temporary-count"
#define BD_METRIC_GC_PAUSE "gc-pause" /* at the start of a GC, on the stack that called for it */
#define BD_METRIC_WEIGHT "weight"

typedef struct
{
  BdStringId id;
  BdUnit unit;
  BdStringId unit_name; /* "none", "count", "ns", "bytes" or the file's own word */
  BdStringId note_json; /* see bd_profile_get_note() */
  BdStringId alias;     /* the file's own name for it, which users may give in place of the id */
  double total;         /* of all rows that have a stack */
  double magnitude;     /* the same, with each weight taken without its sign */
} BdMetric;

/* Whether some weights are negative, as in the difference of two profiles. */
static inline gboolean
bd_metric_is_signed (const BdMetric *self)
{
  return self->magnitude > self->total;
}

/* The weighted stacks of one track in one metric, in order of time. Series of the same rows share
 * their columns.
 */
typedef struct
{
  BdMetricIndex metric;
  guint32 n_rows;
  const gint64 *times_ns;     /* NULL when the rows have no times */
  const BdStackIndex *stacks; /* a row without a stack counts for nothing */
  const double *weights;      /* NULL: see bd_series_get_weight() */
  double uniform_weight;

  /* These are NULL where they do not apply. */
  const gint64 *durations_ns; /* rows do not overlap, and a range takes its share of each */
  const guint8 *idle;
  const BdStringId *classes; /* of the allocated objects */
  const gint64 *freed_ns;    /* BD_TIME_NEVER for what is still held at the end */
} BdSeries;

static inline double
bd_series_get_weight (const BdSeries *self, guint32 row)
{
  if (self->weights != NULL)
    return self->weights[row];

  return self->durations_ns != NULL ? (double) self->durations_ns[row] : self->uniform_weight;
}

typedef enum
{
  BD_SPAN_CONTINUED = 1 << 0, /* a further piece of a call that crosses the edge of a longer one */
  BD_SPAN_ENDS_AT_CUT = 1 << 1, /* it is finished, although it ends at BdTrack.cut_ns */
} BdSpanFlags;

/* One call on a thread. Spans are sorted by start, with parents first. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  BdStackIndex stack; /* of this span under its ancestors; the last frame names it */
  guint32 parent;     /* in the same track, or BD_NONE */
  guint32 depth;
  BdPayloadId payload;
  BdSpanFlags flags;
} BdSpan;

typedef enum
{
  BD_MARKER_INSTANT = 1 << 0,
  BD_MARKER_NO_START = 1 << 1, /* began before the recording; it starts with the profile */
  BD_MARKER_NO_END = 1 << 2,   /* was still open; it ends with the profile */
  BD_MARKER_MEASURE =
      1 << 3, /* the page timed it and chose its name, as by performance.measure() */
} BdMarkerFlags;

/* Markers of this type say whether their thread ran or waited. Those of a thread never overlap. */
#define BD_MARKER_TYPE_THREAD_STATE "thread-state"

/* An instant, or an interval that need not nest. Markers are sorted by start. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  BdStringId name;
  BdCategoryIndex category;
  BdStringId type; /* the name of its schema, if any */
  BdStackIndex stack;
  BdPayloadId payload;
  BdMarkerFlags flags;
} BdMarker;

typedef enum
{
  BD_FLOW_START,
  BD_FLOW_STEP,
  BD_FLOW_END,         /* in the span around it */
  BD_FLOW_END_AT_NEXT, /* in the next span to start */
} BdFlowPhase;

/* One end of an arrow between spans. Flow events are sorted by time. */
typedef struct
{
  gint64 time_ns;
  guint64 key; /* equal for the events of one flow, across tracks */
  BdStringId name;
  BdFlowPhase phase;
} BdFlowEvent;

typedef struct
{
  BdStringId type; /* of the markers that have this field */
  BdStringId key;
  BdStringId label;
  BdStringId format;        /* "duration", "bytes", "url", "flow-id" and so on */
  gboolean is_string_index; /* the value indexes BdTrack.payload_strings */
} BdMarkerField;

typedef struct
{
  BdStringId type;
  BdPayloadId definition; /* as the file gave it */
} BdMarkerSchema;

/* Ids are text, because some pass 2^53 and some are not integers. No two processes share a pid. */
typedef struct
{
  BdStringId pid; /* 0 if unknown */
  BdStringId name;
  gboolean is_browser; /* one of a browser's own, as opposed to those that run the recorded page */
} BdProcess;

typedef enum
{
  BD_TRACK_THREAD,
  BD_TRACK_LANE, /* no single thread ran it: a whole heap, or the samples that share some labels */
} BdTrackKind;

/* The rows that belong to one thread, or to one lane of a process or of the whole recording. */
typedef struct
{
  BdTrackKind kind;
  BdProcessIndex process;
  BdStringId tid; /* a lane may have one too, by which users choose it */
  BdStringId name;
  gboolean is_main;
  gboolean is_private;  /* it works for a browser's private windows only */
  guint32 user_context; /* the browser's container that it works for; 0 is the default one */

  const BdSeries *series; /* at most one for each metric */
  guint32 n_series;
  const BdSpan *spans;
  guint32 n_spans;
  gint64 cut_ns; /* where the spans that were still open end; BD_TIME_NEVER if there were none */
  const BdMarker *markers;
  guint32 n_markers;
  const BdFlowEvent *flow_events;
  guint32 n_flow_events;
  const BdStringId *payload_strings;
  guint32 n_payload_strings;
} BdTrack;

static inline gboolean
bd_span_is_unfinished (const BdSpan *self, const BdTrack *track)
{
  return self->end_ns == track->cut_ns && !(self->flags & BD_SPAN_ENDS_AT_CUT);
}

typedef enum
{
  BD_COUNTER_OTHER,
  BD_COUNTER_MEMORY,
  BD_COUNTER_CPU,
  BD_COUNTER_INPUT_DELAY, /* how long an event would have waited, in ns */
} BdCounterKind;

/* A value over time, which holds from each point to the next. */
typedef struct
{
  BdStringId name;
  BdCounterKind kind;
  BdUnit unit;
  BdTrackIndex track; /* its thread, or the main one of its process; may be BD_NONE */
  guint32 n_points;
  const gint64 *times_ns;
  const double *values; /* levels, not changes */
} BdCounter;
