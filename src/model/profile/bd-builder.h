#pragma once

#include <gio/gio.h>

#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-profile.h"
#include "profile/bd-track-builder.h"

/* A profile under construction, used by one thread at a time.
 *
 * The `add` functions intern: equal rows get the same index. After the allocator has failed they
 * return an index that is safe to pass back in, and bd_builder_finish() reports the failure.
 */
typedef struct BdBuilder BdBuilder;

/* A counter under construction. Append to the columns directly, in any order of time. */
typedef struct
{
  BdStringId name;
  BdCounterKind kind;
  BdUnit unit;
  BdTrackIndex track;
  gboolean values_are_changes; /* they are summed up once they are sorted */
  BdTimeColumn times_ns;
  BdWeightColumn values;
} BdCounterBuilder;

BdBuilder *bd_builder_new (void);
void bd_builder_free (BdBuilder *self);

/* For the columns of the builder's tracks, and for the importer's own. */
BdAllocator *bd_builder_get_allocator (BdBuilder *self);

/* Reading stops when it is cancelled, but much of a large load comes after it. There, cancelling is
 * a failure of the allocator, which every step is prepared for. @cancellable is borrowed.
 */
void bd_builder_set_cancellable (BdBuilder *self, GCancellable *cancellable);

/* Call this between long steps. Tells whether the allocator has failed, as by cancelling. */
gboolean bd_builder_should_stop (BdBuilder *self);

/* Both strings are static. @title is marked with N_(). */
void bd_builder_set_format (BdBuilder *self, const char *id, const char *title);
void bd_builder_set_product (BdBuilder *self, BdStringId product);
void bd_builder_set_clock (BdBuilder *self, BdClock clock);
void bd_builder_set_interval (BdBuilder *self, gint64 interval_ns);
void bd_builder_set_provenance (BdBuilder *self, const BdProvenance *provenance);

/* An @address of 0, which users who may not see the kernel's addresses record, sets nothing. */
void bd_builder_set_kernel_anchor (BdBuilder *self, const char *symbol, guint64 address);

/* How long the recording ran. It is used only if no row has a time. */
void bd_builder_set_duration (BdBuilder *self, gint64 duration_ns);

/* See BdProfile.has_baseline. */
void bd_builder_set_has_baseline (BdBuilder *self, gboolean has_baseline);

/* Makes the profile's range hold @time_ns, as it does the time of each row. */
void bd_builder_include_time (BdBuilder *self, gint64 time_ns);

/* For a profile whose range is known already: makes it end no earlier than @end_ns. Unlike
 * bd_builder_include_time(), this does not prolong the spans and markers that are still open.
 */
void bd_builder_set_end (BdBuilder *self, gint64 end_ns);

/* Adds a warning for the user, unless it is there already. Count repeated faults and warn once. */
void bd_builder_warn (BdBuilder *self, const char *signature, ...) G_GNUC_PRINTF (2, 3);
void bd_builder_take_warning (BdBuilder *self, BdDiagnostic *warning);

/* Invalid UTF-8 is replaced. @text must not point into the builder. */
BdStringId bd_builder_add_slice (BdBuilder *self, BdSlice text);
BdStringId bd_builder_add_string (BdBuilder *self, const char *text);

/* Adds @number in decimal digits, as for an id. */
BdStringId bd_builder_add_number (BdBuilder *self, gint64 number);

/* NUL-terminated, and valid until the next string is added. */
BdSlice bd_builder_get_string (const BdBuilder *self, BdStringId id);

/* Copies @json as it is. `{}`, `null` and the empty slice give 0; recent duplicates are shared. */
BdPayloadId bd_builder_add_payload (BdBuilder *self, BdSlice json);

/* Joins two objects, as of a begin and an end event. In look-ups, @second wins. */
BdPayloadId bd_builder_join_payloads (BdBuilder *self, BdPayloadId first, BdPayloadId second);

/* Padded for bd_json_path_*(), and valid until the next payload is added. */
BdSlice bd_builder_get_payload (const BdBuilder *self, BdPayloadId id);
const char *bd_builder_get_payload_text (const BdBuilder *self,
                                         BdPayloadId id); /* does not measure it */

/* See BdTrackBuilder.payload_strings. */
BdIndexColumn *bd_builder_get_payload_strings (BdBuilder *self);

BdCategoryIndex bd_builder_add_category (BdBuilder *self, BdStringId name, BdRole role);
BdLibraryIndex bd_builder_add_library (BdBuilder *self, const BdLibrary *library);
void bd_builder_add_page (BdBuilder *self, const BdWebPage *page);

/* Has @func called with each new library, on the thread that adds it. */
typedef void (*BdLibraryFunc) (const BdBuilder *builder, const BdLibrary *library, gpointer data);
void bd_builder_watch_libraries (BdBuilder *self, BdLibraryFunc func, gpointer data);

/* An empty name becomes "(anonymous)". */
BdFunctionIndex bd_builder_add_function (BdBuilder *self, const BdFunction *function);
BdFrameIndex bd_builder_add_frame (BdBuilder *self, const BdFrame *frame);

/* For a frame that is nothing more than its function. */
BdFrameIndex
bd_builder_add_plain_frame (BdBuilder *self, const BdFunction *function, BdCategoryIndex category);

/* @parent is BD_NONE for a root. */
BdStackIndex bd_builder_add_stack (BdBuilder *self, BdStackIndex parent, BdFrameIndex frame);

guint32 bd_builder_get_n_frames (const BdBuilder *self);

/* Copies of rows that were added. */
BdFunction bd_builder_get_function (const BdBuilder *self, BdFunctionIndex function);
BdFrame bd_builder_get_frame (const BdBuilder *self, BdFrameIndex frame);

/* Both return BD_NONE for BD_NONE. */
BdStackIndex bd_builder_get_stack_parent (const BdBuilder *self, BdStackIndex stack);
BdFrameIndex bd_builder_get_stack_frame (const BdBuilder *self, BdStackIndex stack);

/* Finds or adds a metric. One that measures no rows in the end is left out of the profile. Give
 * the samples' time as BD_METRIC_TIME: it becomes BD_METRIC_SAMPLE_TIME if there are spans too.
 */
#define BD_BUILDER_MAX_METRICS 4096
BdMetricIndex bd_builder_add_metric (BdBuilder *self, const char *id, BdUnit unit);
void bd_builder_set_metric_unit_name (BdBuilder *self, BdMetricIndex metric, const char *unit_name);
void bd_builder_set_metric_alias (BdBuilder *self, BdMetricIndex metric, const char *alias);

/* The first is for a @signature without arguments. @note may be NULL. */
void bd_builder_set_metric_note (BdBuilder *self, BdMetricIndex metric, const char *signature);
void bd_builder_take_metric_note (BdBuilder *self, BdMetricIndex metric, BdDiagnostic *note);

/* Without this the default is `sample-time`, else `time`, else `samples`, else the first. */
void bd_builder_set_default_metric (BdBuilder *self, BdMetricIndex metric);

/* Finds or adds the process with @pid. A later @name replaces an earlier one, as after an exec.
 * Either may be 0. Only their names tell processes without a pid apart, and with neither the result
 * is 0.
 */
BdProcessIndex bd_builder_add_process (BdBuilder *self, BdStringId pid, BdStringId name);

/* The process is valid until the next one is added. */
BdProcess *bd_builder_get_process (BdBuilder *self, BdProcessIndex process);

/* Appends the site of @url to the name of @process: "Renderer: https://example.com". A URL that has
 * no host changes nothing.
 */
void bd_builder_name_process_after_site (BdBuilder *self, BdProcessIndex process, const char *url);

/* Names each process that has no name after its main thread, or else after its first thread. */
void bd_builder_name_processes_after_threads (BdBuilder *self);

/* Tracks and counters belong to the builder and do not move. Past BD_BUILDER_MAX_TRACKS of either,
 * the allocator fails.
 */
#define BD_BUILDER_MAX_TRACKS 500000
BdTrackBuilder *bd_builder_add_track (BdBuilder *self);
BdCounterBuilder *bd_builder_add_counter (BdBuilder *self);

/* Returns the track that an earlier call made for these ids, or a new one. */
BdTrackBuilder *bd_builder_ensure_track (BdBuilder *self, BdProcessIndex process, BdStringId tid);

guint32 bd_builder_get_n_tracks (const BdBuilder *self);
BdTrackBuilder *bd_builder_get_track (BdBuilder *self, BdTrackIndex track);

/* Returns FALSE, and adds nothing, if a schema of that type is there already. */
gboolean bd_builder_add_marker_schema (BdBuilder *self, const BdMarkerSchema *schema);
void bd_builder_add_marker_field (BdBuilder *self, const BdMarkerField *field);

/* Lets two threads build one profile: one adds functions, frames and stacks to the builder, while
 * the other adds payloads and strings to a side builder. No id depends on which is quicker. The
 * side builder has the payloads of @self, and strings and an allocator of its own.
 */
BdBuilder *bd_builder_split (BdBuilder *self);

/* Takes the payloads back, with any failure of @side, and frees that. @strings, which is empty,
 * gets the id in @self of each string that @side had.
 */
void bd_builder_rejoin (BdBuilder *self, BdBuilder *side, BdIndexColumn *strings);

/* Sorts, nests and hands over the tables; the builder can then only be freed. Fails when memory
 * ran out, when a time is past BD_TIME_LIMIT or when the weights add up to infinity. With no rows
 * at all the profile has an empty `samples` metric.
 */
BdProfile *bd_builder_finish (BdBuilder *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdBuilder, bd_builder_free)
