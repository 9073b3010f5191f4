#include "symbols/names/bd-rust-name.h"

#include "base/bd-tokens.h"
#include "symbols/names/bd-name-syntax.h"

gboolean
bd_rust_name_drop_hash (BdSlice *name)
{
  return bd_name_drop_hex (name, "::h", 16);
}

/* Reads what follows a `$`, with the closing one. Returns 0 if that is no escape. */
static gunichar
take_escape (BdSlice *text)
{
  static const struct
  {
    const char *code;
    gunichar character;
  } named[] = {
    { "LT$", '<' }, { "GT$", '>' }, { "LP$", '(' }, { "RP$", ')' },
    { "RF$", '&' }, { "BP$", '*' }, { "SP$", '@' }, { "C$", ',' },
  };
  guint64 code;

  for (gsize i = 0; i < G_N_ELEMENTS (named); i++)
    if (bd_tokens_skip (text, named[i].code))
      return named[i].character;

  if (!bd_tokens_skip (text, "u") || !bd_name_has_char (*text, '$') ||
      !bd_tokens_parse_hex (bd_tokens_take_until (text, '$'), &code) || code > G_MAXUINT32)
    return 0;

  return g_unichar_isprint ((gunichar) code) ? (gunichar) code : 0;
}

char *
bd_rust_name_unescape (BdSlice name)
{
  gboolean is_rust = bd_rust_name_drop_hash (&name);
  BdSlice rest = name;

  if (!bd_name_has_char (name, '$') && !(is_rust && bd_slice_find (name, "..") != NULL))
    return NULL;
  if (bd_name_take_word (&rest, ".:").len < name.len)
    return NULL;

  g_autoptr (GString) text = g_string_sized_new (name.len);

  for (rest = name; rest.len > 0;)
    {
      gboolean starts_part = rest.data == name.data || rest.data[-1] == ':';

      /* A part that would start with `$` is given an underscore. */
      if ((starts_part && bd_tokens_skip (&rest, "_$")) || bd_tokens_skip (&rest, "$"))
        {
          gunichar character = take_escape (&rest);

          if (character == 0)
            return NULL;

          /* `$C$` alone proves nothing: it is also Java's inner class C. */
          is_rust |= character != ',';
          g_string_append_unichar (text, character);
        }
      else if (bd_tokens_skip (&rest, ".."))
        g_string_append (text, "::");
      else
        {
          g_string_append_c (text, rest.data[0]);
          rest = (BdSlice){ rest.data + 1, rest.len - 1 };
        }
    }

  return is_rust && strstr (text->str, "::") != NULL
             ? g_string_free (g_steal_pointer (&text), FALSE)
             : NULL;
}
