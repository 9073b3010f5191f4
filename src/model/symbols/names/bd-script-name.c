#include "symbols/names/bd-script-name.h"

#include "base/bd-tokens.h"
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

gboolean
bd_script_name_split_v8 (BdSlice text, BdJitName *parts)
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

gboolean
bd_script_name_split_spidermonkey (BdSlice text, BdJitName *parts)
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

gboolean
bd_script_name_split_cpython (BdSlice text, BdJitName *parts)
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
bd_script_name_is_regexp (BdSlice text)
{
  return (bd_slice_has_prefix (text, "RegExp:") && !bd_slice_has_prefix (text, "RegExp::")) ||
         bd_slice_has_prefix (text, "RegExp.< src: ") ||
         bd_slice_has_prefix (text, "RegExp.> src: ");
}
