#pragma once

#include "symbols/names/bd-symbol-name.h"

/* The names that the engines of JavaScript and Python write into perf maps and jitdump files. Each
 * `split` function returns FALSE for other text, and sets only those @parts that @text has.
 */

/* `JS:*parse /app.js:1:2`, or `JS:parse-4-liftoff` for WebAssembly. See V8's `logging/log.cc`. */
gboolean bd_script_name_split_v8 (BdSlice text, BdJitName *parts);

/* `Ion: parse (/app.js:1:2)`. See SpiderMonkey's `jit/PerfSpewer.cpp`. */
gboolean bd_script_name_split_spidermonkey (BdSlice text, BdJitName *parts);

/* `py::parse:/app.py`. See CPython's `Python/perf_trampoline.c`. */
gboolean bd_script_name_split_cpython (BdSlice text, BdJitName *parts);

/* V8 names the code of a regular expression after its pattern, all of which tells it from others.
 */
gboolean bd_script_name_is_regexp (BdSlice text);
