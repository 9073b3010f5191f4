#pragma once

#include <glib.h>

/* Steps through valid UTF-8. GLib's macro for that casts `const` away. */

static inline const char *
bd_utf8_next (const char *text)
{
  return text + g_utf8_skip[(guint8) *text];
}

/* Returns the place @n_chars characters on, or the end of @text if that comes first. */
static inline const char *
bd_utf8_advance (const char *text, gsize n_chars)
{
  for (; n_chars > 0 && *text != '\0'; n_chars--)
    text = bd_utf8_next (text);

  return text;
}

/* Appends one @unit of UTF-16. The first half of a pair waits in @high, which starts as 0. A half
 * without its partner is left out.
 */
static inline void
bd_utf8_append_utf16 (GString *text, guint16 unit, gunichar *high)
{
  if ((unit & 0xf800) != 0xd800)
    g_string_append_unichar (text, unit);
  else if (unit >= 0xdc00 && *high != 0)
    g_string_append_unichar (text, 0x10000 + ((*high & 0x3ff) << 10 | (unit & 0x3ff)));

  *high = (unit & 0xfc00) == 0xd800 ? unit : 0;
}
