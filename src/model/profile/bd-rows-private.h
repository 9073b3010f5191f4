#pragma once

#include "profile/bd-track-builder.h"

/* How a builder turns a set of rows into one series for each metric. */

typedef enum
{
  BD_MEASURE_UNIFORM,
  BD_MEASURE_COLUMN,
  BD_MEASURE_GAPS,
  BD_MEASURE_DURATIONS,
} BdMeasureKind;

/* How a set of rows is weighed in one metric. */
typedef struct
{
  BdMetricIndex metric;
  BdMeasureKind kind;
  double uniform_weight; /* for gaps: that of the last row */
  BdWeightColumn weights;

  /* Of the rows that have a stack, once they are settled. */
  double total;
  double magnitude; /* the sum without signs */
} BdMeasure;

/* Tells whether each column is empty or as long as the stacks, as it must be in the end. */
gboolean bd_rows_are_whole (const BdRows *self);

/* Sorts the rows by time, cuts durations that overlap, and works out the gaps and the totals. */
void bd_rows_settle (BdRows *self, BdAllocator *allocator);

BdTrackBuilder *bd_track_builder_new (BdTrackIndex index);
void bd_track_builder_free (BdTrackBuilder *self);
