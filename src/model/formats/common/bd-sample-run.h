#pragma once

#include "profile/bd-builder.h"

/* Samples that have a time but no length, which is taken from the gap to the next one. They are
 * gathered in runs, because a file may hold them out of order or from several profilers.
 */

typedef struct
{
  gint64 time_ns;
  double count;
  BdStackIndex stack;
} BdTimedSample;

/* What one profiler took on one thread between its start and its stop, in any order. */
typedef BD_COLUMN (BdTimedSample) BdSampleRun;

/* What the time between two samples is. */
typedef enum
{
  BD_SAMPLE_GAP_COUNTS,       /* V8 samples an idle thread too, so it belongs to the first */
  BD_SAMPLE_GAP_MAY_BE_SLEEP, /* other profilers may sample only threads that run */
} BdSampleGapKind;

/* The samples of one track, which may come from several runs. Zero it before the first. */
typedef struct
{
  BdRows *rows;
  BdWeightColumn *counts;
  BdWeightColumn *gaps_ns;
  BdRange range; /* from the first sample to the last */
} BdSampleSink;

/* What was wrong with a file's samples, counted over all its runs. */
typedef struct
{
  guint64 n_without_stack;
  guint64 n_without_time;
  guint64 n_orphan_nodes;
  guint64 n_repeated; /* taken while another profiler sampled the thread too */
} BdSampleFaults;

/* Moves the samples to the `samples` and `time` metrics of @track. Each lasts until the next one,
 * so the last counts for no time; one before a sleep lasts for the usual gap. Those within the
 * range of @sink are left out, so commit a track's runs in order of time.
 */
void bd_sample_run_commit (BdSampleRun *self,
                           BdSampleGapKind gap_kind,
                           BdBuilder *builder,
                           BdTrackBuilder *track,
                           BdSampleSink *sink,
                           BdSampleFaults *faults);

void bd_sample_faults_warn (const BdSampleFaults *self, BdBuilder *builder);
