#pragma once

#include "formats/perf-data/bd-perf-header.h"

/* The first pass over the records, which takes in all that the samples depend on. Set the pointers
 * and zero the rest.
 */
typedef struct
{
  BdPerfHeader *header;
  BdMappings *mappings; /* owned */

  BD_COLUMN (BdMapping) jitdumps; /* the mappings that announce them */
  BdStringId kernel_build_id;     /* if its mapping gives one */
  guint64 n_samples;
  guint64 n_lost_records; /* as the kernel reports each overflow */
  guint64 n_lost_samples; /* the total of the same, which newer perf adds when it stops */
  gboolean has_deferred_chains;
  gboolean has_hardware_trace;

  /* private */
  BdIdMap known_jitdumps;
  BD_COLUMN (struct BdPerfNaming) namings;
  BdIdMap thread_names; /* by pid and tid */
} BdPerfSurvey;

/* A BdPerfRecordFunc. */
gboolean bd_perf_survey_add_record (gpointer survey, const BdPerfRecord *record);

/* Call it once, after the last record and the last jitdump, and before any look-up. */
void bd_perf_survey_seal (BdPerfSurvey *self);

/* Returns the thread's last name, or 0. */
BdStringId bd_perf_survey_get_thread_name (const BdPerfSurvey *self, gint64 pid, gint64 tid);

/* Returns where a record lies in the history of the processes: at @time_ns, or in a recording
 * without times at its place in the file.
 */
gint64 bd_perf_get_moment (const BdPerfAttrs *attrs, const BdPerfRecord *record, guint64 time_ns);

void bd_perf_survey_clear (BdPerfSurvey *self);
