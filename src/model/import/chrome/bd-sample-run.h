#pragma once

#include "profile/bd-builder.h"

typedef struct
{
  gint64 time_ns;
  double count;
  BdStackIndex stack;
} BdTimedSample;

/* What one profiler took on one thread between its start and its stop, in any order. */
typedef BD_COLUMN (BdTimedSample) BdSampleRun;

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
 * so the last counts for no time. Those within the range of @sink are left out, so commit a
 * track's runs in order of time.
 */
void bd_sample_run_commit (BdSampleRun *self,
                           BdBuilder *builder,
                           BdTrackBuilder *track,
                           BdSampleSink *sink,
                           BdSampleFaults *faults);

void bd_sample_faults_warn (const BdSampleFaults *self, BdBuilder *builder);
