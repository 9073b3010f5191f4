#include "config.h"

#include "cli/bd-options.h"

#include <glib/gi18n.h>

#include "base/bd-number.h"

gboolean
bd_option_refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error,
                     g_error_new_valist (G_OPTION_ERROR, G_OPTION_ERROR_FAILED, format, arguments));
  va_end (arguments);

  return FALSE;
}

gboolean
bd_option_parse_count (const char *option, const char *text, guint32 *value, GError **error)
{
  guint64 count;

  if (text == NULL)
    return TRUE;

  if (!g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, &count, NULL))
    return bd_option_refuse (error, _ ("%s takes a whole number from 0 up, not “%s”."), option,
                             text);

  *value = (guint32) MIN (count, G_MAXUINT32 - 1);
  return TRUE;
}

gboolean
bd_option_parse_share (const char *option, const char *text, double *value, GError **error)
{
  if (text == NULL)
    return TRUE;

  double percent = 0;
  gsize len = bd_number_scan_double (bd_slice_from_string (text), &percent);
  gboolean is_number = len > 0 && (text[len] == '\0' || g_str_equal (text + len, "%"));

  if (!is_number || percent < 0 || percent > 100)
    return bd_option_refuse (error, _ ("%s takes a percentage from 0 to 100, not “%s”."), option,
                             text);

  *value = percent / 100;
  return TRUE;
}

gboolean
bd_option_parse_word (const char *option,
                      const char *text,
                      const char *words,
                      guint *value,
                      GError **error)
{
  if (text == NULL)
    return TRUE;

  g_auto (GStrv) list = g_strsplit (words, "|", -1);

  for (guint i = 0; list[i] != NULL; i++)
    if (g_str_equal (list[i], text))
      {
        *value = i;
        return TRUE;
      }

  /* Translators: as in "--sort takes one of self|total, not “name”." */
  return bd_option_refuse (error, _ ("%s takes one of %s, not “%s”."), option, words, text);
}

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

/* Returns @arguments in the spelling that GLib reads. */
static GStrv
respell (const GOptionEntry *entries, GStrv arguments)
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

static gboolean
convert (const GOptionEntry *entry, const char *text, GError **error)
{
  g_autofree char *name = g_strconcat ("--", entry->long_name, NULL);

  if (entry->arg == BD_OPTION_COUNT)
    return bd_option_parse_count (name, text, entry->arg_data, error);
  if (entry->arg == BD_OPTION_SHARE)
    return bd_option_parse_share (name, text, entry->arg_data, error);

  return bd_option_parse_word (name, text, entry->arg_description, entry->arg_data, error);
}

gboolean
bd_options_parse (GArray *entries, GStrv arguments, gpointer data, GError **error)
{
  const GOptionEntry *typed = &g_array_index (entries, GOptionEntry, 0);
  g_autofree GOptionEntry *plain = g_memdup2 (typed, (entries->len + 1) * sizeof *plain);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GStrv) words = respell (typed, arguments);

  g_ptr_array_set_size (texts, (int) entries->len);
  for (guint i = 0; i < entries->len; i++)
    if (typed[i].arg >= BD_OPTION_COUNT)
      {
        plain[i].arg = BD_OPTION_TEXT;
        plain[i].arg_data = &texts->pdata[i];
      }

  /* GLib's own help would exit without checking that it was written. */
  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_set_main_group (context, g_option_group_new ("main", "", "", data, NULL));
  g_option_context_add_main_entries (context, plain, NULL);

  gboolean is_valid = g_option_context_parse_strv (context, &words, error);

  for (guint i = 0; is_valid && i < entries->len; i++)
    is_valid = convert (&typed[i], texts->pdata[i], error);

  return is_valid;
}
