#include "cli/bd-option-spelling.h"

#include <string.h>

static int
find_flags (const GOptionEntry *entries, const char *word)
{
  for (; g_str_has_prefix (word, "--") && entries->long_name != NULL; entries++)
    if (g_str_equal (word + strlen ("--"), entries->long_name))
      return entries->flags;

  return 0;
}

static gboolean
is_operand (const char *word)
{
  return word != NULL && (word[0] != '-' || word[1] == '\0');
}

GStrv
bd_options_respell (const GOptionEntry *entries, GStrv arguments)
{
  GPtrArray *words = g_ptr_array_new ();
  gboolean has_ended = FALSE;

  for (GStrv word = arguments; *word != NULL; word++)
    {
      const char *option = *word;
      int flags = has_ended ? 0 : find_flags (entries, option);

      has_ended |= g_str_equal (option, "--");
      if (flags & BD_OPTION_TAKES_ALL && is_operand (word[1]))
        while (is_operand (word[1]))
          g_ptr_array_add (words, g_strconcat (option, "=", *++word, NULL));
      else
        g_ptr_array_add (words,
                         g_strconcat (option, flags & BD_OPTION_MAY_BE_BARE ? "=" : "", NULL));
    }

  g_ptr_array_add (words, NULL);
  return (GStrv) g_ptr_array_free (words, FALSE);
}
