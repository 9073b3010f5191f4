#include "config.h"

#include "cli/bd-option-values.h"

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

  *value = (guint32) MIN (count, G_MAXUINT32);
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
