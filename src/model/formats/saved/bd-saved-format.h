#pragma once

#include "profile/bd-builder.h"
#include "profile/bd-side-tables.h"

/* The `backdraft` key of a saved profile: what the Firefox format has no place for. The writer and
 * the reader both follow the schemas listed here and those of the side tables, which stand at the
 * key's top level. docs/saving.md explains them.
 *
 * A time is written as its difference from the row before, a text as its index in
 * `shared.stringArray`, and 64 bits as hex digits, since JSON readers keep only 53. BD_NONE and
 * BD_TIME_NEVER are null.
 *
 * Every later release must read what was ever written. So a key or a word is never renamed or given
 * a new meaning. A new table or column needs no new version: older readers skip it, and it reads as
 * zeroes from older files. Anything else needs a new version, with the old one's reader kept.
 */

#define BD_SAVED_KEY "backdraft"
#define BD_SAVED_VERSION 2

/* The Firefox Profiler uploads a key that it does not know as it is, and cleans only its own
 * tables. So the key must hold no text of the profile. Version 1 had its texts in place.
 */
#define BD_SAVED_FIRST_VERSION_WITH_INDEXED_TEXTS 2

/* Of the Firefox format around the key. Mozilla's tools upgrade a file before they change it, so
 * another version tells that the key may no longer match the rest.
 */
#define BD_SAVED_PROCESSED_VERSION 60

/* A payload that the Firefox Profiler cannot take as it is stays whole, as text under this key. It
 * is inside a payload of the type below, or inside that of a collection, rewritten.
 */
#define BD_SAVED_DETAILS_KEY "details"
#define BD_SAVED_TYPE_KEY "kind"
#define BD_SAVED_WRAPPER_TYPE "BackdraftEvent"

/* The members of `meta` that make up BdProvenance.machine. NULL-terminated. */
extern const char *const bd_saved_machine_keys[];

typedef enum
{
  /* The top level */
  BD_SAVED_PROFILE,
  BD_SAVED_WARNINGS,
  BD_SAVED_CATEGORIES,
  BD_SAVED_LIBRARIES,
  BD_SAVED_FUNCTIONS,
  BD_SAVED_FRAMES,
  BD_SAVED_METRICS,
  BD_SAVED_SCHEMAS,
  BD_SAVED_FIELDS,
  BD_SAVED_NAMES, /* of all side tables */

  /* An element of `threads` */
  BD_SAVED_THREAD,
  BD_SAVED_OPEN_MARKERS,
  BD_SAVED_SPANS,
  BD_SAVED_FLOW_EVENTS,

  /* An element of `series` or `counters` */
  BD_SAVED_SERIES,
  BD_SAVED_COUNTER,
  BD_SAVED_MEASURES,
  BD_SAVED_STACKS,
  BD_SAVED_TIMES,
  BD_SAVED_DURATIONS,
  BD_SAVED_IDLE,
  BD_SAVED_CLASSES,
  BD_SAVED_FREES,
  BD_SAVED_VALUES,
} BdSavedTableId;

#define BD_N_SAVED_TABLES (BD_SAVED_VALUES + 1)

extern const BdSchema bd_saved_tables[BD_N_SAVED_TABLES];

/* The rows of the tables that have no struct in the model. */

typedef struct
{
  BdRange range;
  gint64 open_end_ns; /* of the markers that were still open; else the range's start */
  gint64 interval_ns;
  gint64 duration_ns;
  gboolean has_time;
  gboolean has_baseline;
  BdClock clock;
  BdStringId product;
  BdMetricIndex default_metric;
  gboolean major_windows_span_minors; /* version 1 said these two once for all GCs */
  gboolean heap_growth_is_allocation;
  const char *kernel_symbol;
  guint64 kernel_address;
} BdSavedProfile;

typedef struct
{
  guint64 address; /* 0 where `frameTable.address` has it */
  BdAddressKind address_kind;
  BdStringId tier;
} BdSavedFrame;

typedef struct
{
  BdStringId type;
  const char *definition;
} BdSavedSchema;

typedef struct
{
  BdTrackKind kind;
  BdStringId name;
  BdStringId process_name;
  guint32 n_markers;
  gint64 cut_ns;
  gboolean is_browser;
} BdSavedThread;

typedef struct
{
  guint32 marker;
  BdMarkerFlags flags;
} BdSavedOpenMarker;

/* Where the Firefox tables of the thread hold the stacks and times of a set of rows. */
typedef enum
{
  BD_SAVED_ROWS_OWN,
  BD_SAVED_ROWS_SAMPLES,
  BD_SAVED_ROWS_JS_ALLOCATIONS, /* with their classes */
} BdSavedRowSource;

typedef struct
{
  BdTrackIndex track;
  BdSavedRowSource source;
  gboolean has_times;
} BdSavedSeries;

typedef enum
{
  BD_SAVED_WEIGHTS_OWN, /* the next stretch of `values` */
  BD_SAVED_WEIGHTS_UNIFORM,
  BD_SAVED_WEIGHTS_DURATIONS,
  BD_SAVED_WEIGHTS_GAPS,  /* the time to the next row; BdSavedMeasure.weight for the last */
  BD_SAVED_WEIGHTS_TABLE, /* `weight` of the Firefox table */
  BD_SAVED_WEIGHTS_CPU,   /* its `threadCPUDelta` */
} BdSavedWeightSource;

typedef struct
{
  BdMetricIndex metric;
  BdSavedWeightSource source;
  double weight;
} BdSavedMeasure;
