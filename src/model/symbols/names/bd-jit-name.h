#pragma once

#include "base/bd-slice.h"

/* The names that JIT compilers write into perf maps and jitdump files. */

typedef enum
{
  BD_JIT_JAVASCRIPT,
  BD_JIT_PYTHON,
  BD_JIT_DOTNET,
} BdJitLanguage;

/* What a JIT compiler calls a piece of code. Parts that are unknown are empty or 0. */
typedef struct
{
  BdJitLanguage language;
  BdSlice name; /* empty for an anonymous function */
  BdSlice file;
  guint32 line;
  guint32 column;
  BdSlice library; /* a .NET assembly */
  BdSlice tier;    /* "interpreter", "turbofan", "QuickJitted" and so on */
} BdJitName;

/* Splits `JS:*parse /app.js:1:2` (V8), `Ion: parse (/app.js:1:2)` (SpiderMonkey),
 * `py::parse:/app.py` (CPython) or `void [App] Cart::Add(int32)[QuickJitted]` (.NET). Returns FALSE
 * for other text, an engine's own stubs included.
 */
gboolean bd_jit_name_split (BdSlice symbol, BdJitName *parts);

/* The same for .NET alone, whose names stand without a prefix. It sets only the @parts that @text
 * has. */
gboolean bd_jit_name_split_dotnet (BdSlice text, BdJitName *parts);

/* V8 names the code of a regular expression after its pattern, all of which tells it from others.
 */
gboolean bd_jit_name_is_regexp (BdSlice text);
