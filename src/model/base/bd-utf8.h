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
