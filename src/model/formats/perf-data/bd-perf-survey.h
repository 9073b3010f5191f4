#pragma once

#include "formats/perf-data/bd-installed-files.h"
#include "formats/perf-data/bd-perf-header.h"

/* The first pass over the records, which takes in all that the samples depend on. Set the pointers,
 * initialize @installed and zero the rest.
 */
typedef struct
{
  BdPerfHeader *header;
  BdPerfProcesses *processes;
  BdInstalledFiles installed;

  BD_COLUMN (BdPerfChange) jitdumps; /* the mappings that announce them */
  BdStringId kernel_build_id;        /* if its mapping gives one */
  guint64 n_samples;
  gboolean has_deferred_chains;
  gboolean has_hardware_trace;

  /* private */
  guint64 n_lost_records;
  guint64 n_lost_samples;
  BdIdMap known_jitdumps;
} BdPerfSurvey;

/* A BdPerfRecordFunc. */
gboolean bd_perf_survey_add_record (gpointer survey, const BdPerfRecord *record);

guint64 bd_perf_survey_count_lost (const BdPerfSurvey *self);

/* Returns where a record lies in the history of the processes: at @time_ns, or in a recording
 * without times at its place in the file.
 */
gint64 bd_perf_get_moment (const BdPerfAttrs *attrs, const BdPerfRecord *record, guint64 time_ns);

void bd_perf_survey_clear (BdPerfSurvey *self);
