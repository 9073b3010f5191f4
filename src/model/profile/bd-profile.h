#pragma once

#include "base/bd-interner.h"
#include "base/bd-slice.h"
#include "profile/bd-diagnostic.h"
#include "profile/bd-tables.h"

/* The profile is what every format is read into, and what every analysis reads. */

typedef struct BdProfileStorage BdProfileStorage;
typedef struct BdSymbolReport BdSymbolReport;

/* A loaded recording. It is immutable and reference-counted, so threads share it without locks. */
typedef struct
{
  const char *format; /* the importer's id, for reports only: never branch on it */
  const char *format_title;
  BdStringId product;                  /* what was recorded, if the file says */
  const BdDiagnostic *const *warnings; /* NULL-terminated */
  BdProvenance provenance;
  const BdKernelAnchor *kernel_anchor; /* NULL if the recording has none */
  const BdSymbolReport *symbol_report; /* NULL unless symbolication had anything to look up */

  gboolean has_time;
  BdClock clock;
  BdRange range;      /* holds all rows; its start is the origin of the times that users see */
  gint64 interval_ns; /* between samples, as configured; 0 if unknown */
  gint64 duration_ns; /* of the recording: that of the range, or what a file without times states */

  /* The negative weights are a whole profile, which was subtracted from that of the others. */
  gboolean has_baseline;

  BdInterner strings;
  const char *payloads;

  const BdCategory *categories;
  guint32 n_categories;
  const BdLibrary *libraries;
  guint32 n_libraries;
  const BdFunction *functions;
  guint32 n_functions;
  const BdFrame *frames;
  guint32 n_frames;

  /* One prefix tree for all tracks. A parent always precedes its children. */
  const BdStackIndex *stack_parents;
  const BdFrameIndex *stack_frames;
  const BdCategoryIndex *stack_categories; /* with inheritance resolved */
  guint32 n_stacks;

  const BdMetric *metrics; /* there is at least one */
  guint32 n_metrics;
  BdMetricIndex default_metric;

  const BdProcess *processes; /* some may have no track */
  guint32 n_processes;
  const BdTrack *tracks;
  guint32 n_tracks;
  const BdCounter *counters;
  guint32 n_counters;
  const BdMarkerSchema *marker_schemas;
  guint32 n_marker_schemas;
  const BdMarkerField *marker_fields;
  guint32 n_marker_fields;
  const BdWebPage *pages;
  guint32 n_pages;

  /* Stand-ins for a stack of which a query hides every frame. */
  BdFunctionIndex no_js_function;
  BdFunctionIndex no_native_function;
  BdFunctionIndex hidden_function; /* by transforms */

  BdProfileStorage *storage;
} BdProfile;

BdProfile *bd_profile_ref (const BdProfile *self);
void bd_profile_unref (BdProfile *self);

static inline const char *
bd_profile_get_string (const BdProfile *self, BdStringId id)
{
  return bd_interner_get (&self->strings, id).data;
}

/* Returns BD_NONE for a string that the profile does not hold. */
BdStringId bd_profile_find_string (const BdProfile *self, const char *text);

/* Gives JSON for bd_json_path_*(); the empty slice for payload 0. */
BdSlice bd_profile_get_payload (const BdProfile *self, BdPayloadId id);

/* Returns BD_NONE for a metric that the profile does not have. */
BdMetricIndex bd_profile_find_metric (const BdProfile *self, const char *id);

/* Says what the numbers of @metric are, where they could be misread. May be NULL. */
static inline const BdDiagnostic *
bd_profile_get_note (const BdProfile *self, BdMetricIndex metric)
{
  return bd_diagnostic_from_json (bd_profile_get_string (self, self->metrics[metric].note_json));
}

/* Returns what counts as 100% among weights that add up to @total, and without their signs to
 * @magnitude. As in pprof, that is the baseline if there is one, and otherwise @magnitude.
 */
double bd_profile_get_share_base (const BdProfile *self, double total, double magnitude);

/* The same for all weights of @metric. */
double bd_profile_get_metric_base (const BdProfile *self, BdMetricIndex metric);

/* For a track that belongs to no process, the result has neither a pid nor a name. */
static inline const BdProcess *
bd_profile_get_track_process (const BdProfile *self, BdTrackIndex track)
{
  return &self->processes[self->tracks[track].process];
}

/* FALSE only for a thread of a browser's own processes, such as those of its toolbar and its GPU
 * work. Views start without those. In a recording of anything else, this is TRUE for all tracks.
 */
static inline gboolean
bd_profile_is_page_track (const BdProfile *self, BdTrackIndex track)
{
  return !bd_profile_get_track_process (self, track)->is_browser;
}

/* Returns NULL when the track has no rows in @metric. */
const BdSeries *bd_track_get_series (const BdTrack *self, BdMetricIndex metric);

static inline BdFunctionIndex
bd_profile_get_stack_function (const BdProfile *self, BdStackIndex stack)
{
  return self->frames[self->stack_frames[stack]].function;
}

static inline const char *
bd_profile_get_function_name (const BdProfile *self, BdFunctionIndex function)
{
  return bd_profile_get_string (self, self->functions[function].name);
}

/* Orders by name, as bytes. No two functions are equal, so a sort by this is repeatable. */
int bd_profile_compare_functions (const BdProfile *self, BdFunctionIndex a, BdFunctionIndex b);

/* The empty string for a function with no library. */
static inline const char *
bd_profile_get_function_library (const BdProfile *self, BdFunctionIndex function)
{
  return bd_profile_get_string (self, self->libraries[self->functions[function].library].name);
}

/* A table that is worked out from the profile on first use, and then kept with it. The address of
 * this struct is the table's key, so define it statically. The table must hold no reference to
 * the profile.
 */
typedef struct
{
  gpointer (*derive) (const BdProfile *profile, GError **error);
  GDestroyNotify free;
} BdDerivation;

/* Returns the table, borrowed, or NULL on failure. Safe from any thread; one derivation may use
 * another.
 */
gconstpointer
bd_profile_get_derived (const BdProfile *self, const BdDerivation *derivation, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdProfile, bd_profile_unref)
