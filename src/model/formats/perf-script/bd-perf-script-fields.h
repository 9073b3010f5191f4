#pragma once

#include "base/bd-slice.h"

/* Sets @json to an object of a tracepoint's printed fields, `pid=7 state=S` or `fd: 0x3, n: 2`.
 * Whole decimal numbers become numbers, and all else strings. Text that comes before any key goes
 * under "text".
 */
void bd_perf_script_fields_to_json (BdSlice text, GString *json);
