#pragma once

#include "base/bd-id-map.h"
#include "base/bd-parallel.h"
#include "base/bd-prefix-tree.h"
#include "profile/bd-activity-rules.h"
#include "profile/bd-payload-store.h"
#include "profile/bd-profile-private.h"
#include "profile/bd-rows-private.h"

/* The state of a builder, and the steps of finishing it that have files of their own. */

/* A column in which equal rows are one. Rows are compared as bytes, so they have no padding. */
#define BD_INTERNED(Type)                                                                          \
  struct                                                                                           \
  {                                                                                                \
    BD_COLUMN (Type) rows;                                                                         \
    BdHashIndex index;                                                                             \
  }

struct BdBuilder
{
  BdAllocator allocator;
  GCancellable *cancellable;
  BdProfile *profile; /* holds the strings, warnings and side tables from the start */

  BdPayloadStore payloads;
  BdIndexColumn payload_strings;
  BD_INTERNED (BdCategory) categories;
  BD_INTERNED (BdLibrary) libraries;
  BD_INTERNED (BdFunction) functions;
  BD_INTERNED (BdFrame) frames;
  BD_INTERNED (BdWebPage) pages;
  BdPrefixTree stacks;

  BdLibraryFunc library_added;
  gpointer library_added_data;

  BD_COLUMN (BdMetric) metrics;
  BdIdMap metric_ids;
  BdMetricIndex default_metric;
  BdActivityRules activity_rules; /* NULL for none */
  const char *task_name;

  BD_COLUMN (BdProcess) processes;
  BdIdMap process_ids; /* by pid; by name where that is 0 */

  GPtrArray *tracks;
  GPtrArray *counters;
  BdIdMap track_ids;

  /* Handed out past the limit, when the load is failing anyway. */
  BdTrackBuilder *spare_track;
  BdCounterBuilder *spare_counter;

  BD_COLUMN (BdMarkerSchema) marker_schemas;
  BD_COLUMN (BdMarkerField) marker_fields;
  BdIdMap schema_types;

  /* Of the times that were included. The first is past the last while there are none. */
  gint64 first_ns;
  gint64 last_ns;
  gint64 least_end_ns;

  guint n_threads; /* for finishing */
};

/* Calls @func with the index of each track, in parallel if there is enough to do. Once the
 * allocator has failed, as by cancelling, some tracks may have been left out.
 */
void bd_builder_for_each_track (BdBuilder *self, BdParallelFunc func, gpointer data);

/* The steps of bd_builder_finish() that have a file of their own. */

/* Sets the profile's range, closes the spans and markers that are open at either end, and sorts
 * the markers and flow events.
 */
gboolean bd_builder_settle_times (BdBuilder *self, GError **error);

/* Gives each raw span an end that is not before its start. Those that are still open end with the
 * last event of their own thread, since the file shows nothing of them after that.
 */
void bd_track_builder_close_spans (BdTrackBuilder *track);

/* Turns the raw spans of each track into the spans of its element of @tracks, and into rows. */
void bd_builder_nest_spans (BdBuilder *self, BdTrack *tracks);

/* Adds the rows of the metric `activity`, from the samples and the spans of @tracks. */
void bd_builder_merge_activity (BdBuilder *self, const BdTrack *tracks);

/* Turns the rows of each track into the series of its element of @tracks, and lists the metrics. */
gboolean bd_builder_finish_series (BdBuilder *self, BdTrack *tracks, GError **error);

/* Hands the categories, libraries, functions, frames and stacks to the profile. */
void bd_builder_finish_stacks (BdBuilder *self);

/* Returns the profile, or NULL if the allocator has failed. */
BdProfile *bd_builder_release (BdBuilder *self, GError **error);
