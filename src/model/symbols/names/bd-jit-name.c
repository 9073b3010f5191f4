#include "symbols/names/bd-jit-name.h"

#include "base/bd-tokens.h"
#include "symbols/names/bd-linker-name.h"
#include "symbols/names/bd-name-syntax.h"

typedef struct
{
  const char *prefix;
  const char *tier;
} TierMark;

/* Skips the first of @marks that starts @text, and sets @tier to its tier. */
static gboolean
skip_mark (BdSlice *text, const TierMark *marks, BdSlice *tier)
{
  for (; marks->prefix != NULL; marks++)
    if (bd_tokens_skip (text, marks->prefix))
      {
        *tier = bd_slice_from_string (marks->tier);
        return TRUE;
      }

  return FALSE;
}

/* Takes `:line` or `:line:column` off the end of @text. */
static gboolean
take_position (BdSlice *text, BdJitName *parts)
{
  guint32 last;

  if (!bd_tokens_take_last_number (text, &last))
    return FALSE;

  if (bd_tokens_take_last_number (text, &parts->line))
    parts->column = last;
  else
    parts->line = last;
  return TRUE;
}

/* Names (`get size`) and paths can both hold spaces, so look for the start of a path first. */
static const char *
find_space_before_file (BdSlice text)
{
  static const char *const starts[] = { " /", " file:", " http:", " https:", " native " };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    {
      const char *space = bd_slice_find (text, starts[i]);

      if (space != NULL)
        return space;
    }

  return memrchr (text.data, ' ', text.len);
}

/* The number before the tier is the function's index in its module, and stays. */
static void
take_wasm_tier (BdJitName *parts)
{
  if (bd_name_drop_suffix (&parts->name, "-liftoff"))
    parts->tier = bd_slice_from_string ("liftoff");
  else if (bd_name_drop_suffix (&parts->name, "-turbofan"))
    parts->tier = bd_slice_from_string ("turbofan");
}

/* `JS:*parse /app.js:1:2`, or `JS:parse-4-liftoff` for WebAssembly. See V8's `logging/log.cc`. */
static gboolean
split_v8 (BdSlice text, BdJitName *parts)
{
  static const TierMark kinds[] = {
    { "JS:", "" },     { "LazyCompile:", "" }, { "Function:", "" },
    { "Script:", "" }, { "Eval:", "" },        { "InterpretedFunction:", "interpreter" },
    { NULL },
  };
  static const TierMark tiers[] = {
    { "~", "interpreter" }, { "^", "baseline" }, { "+'", "maglev" }, { "+", "maglev" },
    { "*'", "turbofan" },   { "*", "turbofan" }, { NULL },
  };

  /* A second colon makes it a C++ scope, such as SpiderMonkey's `JS::Call`. */
  if (!skip_mark (&text, kinds, &parts->tier) || bd_slice_has_prefix (text, ":"))
    return FALSE;
  skip_mark (&text, tiers, &parts->tier);

  gboolean has_position = take_position (&text, parts);
  const char *space = find_space_before_file (text);

  parts->name = text;
  if (space != NULL && (has_position || space == text.data || bd_slice_find (text, " /") == space))
    {
      parts->name = bd_slice_between (text.data, space);
      parts->file = bd_slice_between (space + 1, bd_slice_end (text));
    }
  else
    take_wasm_tier (parts);

  return TRUE;
}

/* `Ion: parse (/app.js:1:2)`. See SpiderMonkey's `jit/PerfSpewer.cpp`. */
static gboolean
split_spidermonkey (BdSlice text, BdJitName *parts)
{
  static const TierMark tiers[] = {
    { "Interpreter: ", "interpreter" }, { "Baseline: ", "baseline" }, { "Ion: ", "ion" }, { NULL }
  };

  if (!skip_mark (&text, tiers, &parts->tier))
    return FALSE;

  const char *open = bd_slice_find (text, " (");

  if (open != NULL && bd_slice_has_suffix (text, ")"))
    {
      parts->name = bd_slice_between (text.data, open);
      text = bd_slice_between (open + 2, bd_slice_end (text) - 1);
    }
  if (!take_position (&text, parts))
    return FALSE;

  parts->file = text;
  return TRUE;
}

/* `py::parse:/app.py`. See CPython's `Python/perf_trampoline.c`. */
static gboolean
split_cpython (BdSlice text, BdJitName *parts)
{
  if (!bd_tokens_skip (&text, "py::"))
    return FALSE;

  const char *colon = memchr (text.data, ':', text.len);

  /* `py::object::attr` is C++. */
  if (colon == NULL || bd_slice_find (text, "::") != NULL)
    return FALSE;

  parts->name = bd_slice_between (text.data, colon);
  parts->file = bd_slice_between (colon + 1, bd_slice_end (text));
  parts->language = BD_JIT_PYTHON;
  return TRUE;
}

gboolean
bd_jit_name_is_regexp (BdSlice text)
{
  return (bd_slice_has_prefix (text, "RegExp:") && !bd_slice_has_prefix (text, "RegExp::")) ||
         bd_slice_has_prefix (text, "RegExp.< src: ") ||
         bd_slice_has_prefix (text, "RegExp.> src: ");
}

static gboolean
starts_with_il_type (BdSlice text)
{
  static const char *const keywords[] = {
    "bool",  "char",   "class",  "float32", "float64",  "generic", "instance",  "int8",
    "int16", "int32",  "int64",  "method",  "native",   "object",  "string",    "typedref",
    "uint8", "uint16", "uint32", "uint64",  "unsigned", "void",    "valuetype", NULL,
  };

  /* `!0` and `!!0` are the first type parameters of a class and of a method. */
  return bd_slice_has_prefix (text, "!") ||
         bd_name_is_one_of (bd_name_take_word (&text, ""), keywords);
}

/* Consumes @text up to the class. The assembly of a returned class has no space after it. */
static BdSlice
take_assembly (BdSlice *text)
{
  for (const char *open; (open = bd_slice_find (*text, " [")) != NULL;)
    {
      *text = bd_slice_between (open + 2, bd_slice_end (*text));

      BdSlice assembly = bd_name_take_word (text, ".- ");

      if (bd_tokens_skip (text, "] "))
        return assembly;
    }

  return BD_SLICE_EMPTY;
}

/* `instance void [App] Shop.Cart::Total(int32)[OptimizedTier1]`: a signature in IL's syntax, with
 * the assembly before the class, and then the tier. See .NET's `vm/perfmap.cpp`. */
gboolean
bd_jit_name_split_dotnet (BdSlice text, BdJitName *parts)
{
  BdSlice tier = BD_SLICE_EMPTY;
  BdSlice name = text;
  BdSlice parameters;

  if (bd_slice_find (text, "] ") == NULL)
    return FALSE;

  BdSlice assembly = take_assembly (&name);

  bd_name_drop_group (&name, '[', ']', &tier);
  if (assembly.len == 0 || bd_name_has_char (tier, ' ') ||
      !bd_name_drop_group (&name, '(', ')', &parameters) || bd_slice_find (name, "::") == NULL ||
      !(bd_name_is_word_char (name.data[0]) || name.data[0] == '<') ||
      (tier.len == 0 && !starts_with_il_type (text)))
    return FALSE;

  parts->language = BD_JIT_DOTNET;
  parts->name = name;
  parts->library = assembly;
  parts->tier = tier;
  return TRUE;
}

gboolean
bd_jit_name_split (BdSlice symbol, BdJitName *parts)
{
  static gboolean (*const rules[]) (BdSlice, BdJitName *) = {
    split_v8,
    split_spidermonkey,
    split_cpython,
    bd_jit_name_split_dotnet,
  };

  symbol = bd_linker_name_strip_offset (symbol);
  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      *parts = (BdJitName){ .name = BD_SLICE_EMPTY,
                            .file = BD_SLICE_EMPTY,
                            .library = BD_SLICE_EMPTY,
                            .tier = BD_SLICE_EMPTY };
      if (rules[i](symbol, parts))
        return TRUE;
    }

  return FALSE;
}
