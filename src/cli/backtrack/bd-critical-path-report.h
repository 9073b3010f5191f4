#pragma once

#include "analysis/backtrack/bd-critical-path-summary.h"
#include "cli/backtrack/bd-recording.h"
#include "report/bd-report.h"

/* What `backtrack` reports: the longest path, and the summary of all paths. */
typedef struct
{
  const BdRecording *recording; /* of the path */
  const BdCriticalPath *path;
  BdCriticalPathSummary *summary;
  BdSegmentKinds counted; /* the kinds that --without leaves */
  guint32 limit;          /* on the rows of each table; 0 also lists the tiny ones */
} BdCriticalPathReport;

#define BD_CRITICAL_PATH_TABLE_IDS "segments|blockers|kinds|sub_objectives"

/* @json is what bd_report_begin() returned. */
void bd_critical_path_report_add (const BdCriticalPathReport *self,
                                  BdReport *report,
                                  BdJsonWriter *json);
