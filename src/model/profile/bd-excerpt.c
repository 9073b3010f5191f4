#include "profile/bd-excerpt.h"

#include "profile/bd-format.h"

/* Wrapping takes time by the length of the text, and a profile's names have no bound. */
#define MAX_LINE_CHARS 2000

/* A menu is as wide as its longest label. */
#define MAX_MENU_CHARS 80

/* A character takes at most this many bytes. */
#define MAX_CHAR_SIZE 4

static char *
excerpt (const char *text, glong max_chars)
{
  gsize enough_bytes = (gsize) (max_chars + 1) * MAX_CHAR_SIZE;
  g_autofree char *start = g_strndup (text, strnlen (text, enough_bytes));
  g_autofree char *printable = bd_format_printable (start);

  if (g_utf8_strlen (printable, -1) <= max_chars)
    return g_steal_pointer (&printable);

  *g_utf8_offset_to_pointer (printable, max_chars) = '\0';
  return g_strconcat (printable, "…", NULL);
}

char *
bd_excerpt_line (const char *text)
{
  return excerpt (text, MAX_LINE_CHARS);
}

char *
bd_excerpt_lines (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      g_autofree char *whole = *line;

      *line = bd_excerpt_line (whole);
    }

  return g_strjoinv ("\n", lines);
}

char *
bd_excerpt_markup (const char *text)
{
  g_autofree char *lines = bd_excerpt_lines (text);

  return g_markup_escape_text (lines, -1);
}

char *
bd_excerpt_menu_label (const char *text)
{
  g_autofree char *line = excerpt (text, MAX_MENU_CHARS);
  GString *label = g_string_new (line);

  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, FALSE);
}
