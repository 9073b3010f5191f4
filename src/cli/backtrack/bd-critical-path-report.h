#pragma once

#include "analysis/backtrack/bd-critical-path-summary.h"
#include "cli/backtrack/bd-recording.h"
#include "cli/bd-report.h"

/* Critical paths for people and for programs. The JSON functions add members to the open object.
 * @counted are the kinds that --without leaves.
 */

/* Lists the @limit longest segments, or all for 0. */
void bd_critical_path_report_print (BdOutput *output,
                                    const BdRecording *recording,
                                    const BdCriticalPath *path,
                                    guint32 limit);
void bd_critical_path_report_print_summary (BdOutput *output,
                                            BdCriticalPathSummary *summary,
                                            BdSegmentKinds counted,
                                            guint32 limit);

void bd_critical_path_report_add (BdJsonWriter *json,
                                  const BdRecording *recording,
                                  const BdCriticalPath *path,
                                  BdSegmentKinds counted);

/* "summary". */
void bd_critical_path_report_add_summary (BdJsonWriter *json,
                                          BdCriticalPathSummary *summary,
                                          BdSegmentKinds counted);
