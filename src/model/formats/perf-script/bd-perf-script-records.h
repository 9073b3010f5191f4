#pragma once

#include "formats/perf-script/bd-perf-script-line.h"

/* Reads what `--show-switch-events`, `--show-task-events` and `--show-lost-events` add. Returns
 * FALSE unless @header is that of a PERF_RECORD_ line.
 */
gboolean bd_perf_script_read_record (const BdPerfScriptHeader *header,
                                     BdPerfRecording *recording,
                                     BdBuilder *builder);
