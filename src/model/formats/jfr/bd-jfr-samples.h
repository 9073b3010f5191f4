#pragma once

#include "formats/jfr/bd-jfr-constants.h"

/* The samples of a flight recording. What one stands for depends on who took it:
 *
 *     The JDK's jdk.ExecutionSample   no known time, since the JDK drops the samples that it cannot
 *                                     walk and looks at only a few threads each period
 *     The JDK's jdk.CPUTimeSample     the CPU time that the event gives
 *     async-profiler                  the interval in its settings, of CPU time or of wall time
 *
 * A recording may hold several kinds. Each gets its own metric, and `samples` counts the first of
 * them, so that no moment counts twice.
 */

typedef enum
{
  BD_JFR_SAMPLER_EXECUTION,
  BD_JFR_SAMPLER_CPU_TIME,
  BD_JFR_SAMPLER_WALL,
  BD_JFR_N_SAMPLERS,
} BdJfrSampler;

typedef struct
{
  gint64 time_ns;
  gint64 period_ns; /* 0 if unknown */
  BdTrackIndex track;
  BdStackIndex stack;
  guint32 count;
} BdJfrSample;

/* Set @constants, and zero the rest. */
typedef struct
{
  BdJfrConstants *constants;

  /* private */
  BdStringId event; /* that async-profiler sampled; 0 for the JDK */
  gint64 interval_ns;
  gint64 wall_interval_ns;
  gboolean samples_wall_too;
  gint64 jdk_period_ns;
  BD_COLUMN (BdJfrSample) rows[BD_JFR_N_SAMPLERS];
  unsigned long long n_without_stack;
  double n_lost;
} BdJfrSamples;

/* Begin each chunk, and give its settings before its samples. */
void bd_jfr_samples_begin_chunk (BdJfrSamples *self);
void bd_jfr_samples_add_setting (BdJfrSamples *self, const BdJfrObject *setting);

/* Takes a sample of any kind, or the event that counts lost ones. */
void bd_jfr_samples_add (BdJfrSamples *self, BdJfrKind kind, const BdJfrObject *event);

/* Moves the samples to their tracks. */
void bd_jfr_samples_commit (BdJfrSamples *self);
void bd_jfr_samples_clear (BdJfrSamples *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdJfrSamples, bd_jfr_samples_clear)
