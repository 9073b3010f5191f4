#include "symbols/names/bd-dotnet-name.h"

#include "base/bd-tokens.h"
#include "symbols/names/bd-name-syntax.h"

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

gboolean
bd_dotnet_name_split (BdSlice text, BdJitName *parts)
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
