#pragma once

#include "formats/perf-script/bd-perf-script-line.h"

/* What follows the header in a line that is no plain sample: a tracepoint's fields, or a record. */

/* Adds a tracepoint's printed fields, `pid=7 state=S` or `fd: 0x3, n: 2`, to @arguments. Whole
 * decimal numbers become numbers, and all else text. What comes before any key goes under "text".
 */
void bd_perf_script_read_fields (BdSlice text, BdArguments *arguments);

/* Reads what `--show-switch-events`, `--show-task-events` and `--show-lost-events` add. Returns
 * FALSE unless @header is that of a PERF_RECORD_ line.
 */
gboolean bd_perf_script_read_record (const BdPerfScriptHeader *header, BdPerfRecording *recording);
