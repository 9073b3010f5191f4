#pragma once

#include <glib.h>

/* Reads the values of options, such as counts, shares and words from a list. */

/* Options take their values as they were typed. GLib's strings would refuse UTF-8 in the C locale,
 * and its numbers follow the locale and read 010 as 8.
 */
#define BD_OPTION_TEXT G_OPTION_ARG_FILENAME
#define BD_OPTION_TEXTS G_OPTION_ARG_FILENAME_ARRAY

/* Sets the error of wrong usage, and returns FALSE. */
gboolean bd_option_refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* These read the @text of @option, such as "--limit", and fail with a G_OPTION_ERROR. They leave
 * @value as it is when @text is NULL.
 */

gboolean
bd_option_parse_count (const char *option, const char *text, guint32 *value, GError **error);

/* Reads a percentage from 0 to 100, with or without its sign, and gives a fraction of 1. */
gboolean
bd_option_parse_share (const char *option, const char *text, double *value, GError **error);

/* Gives the position of @text in @words, which are written as in "self|total". */
gboolean bd_option_parse_word (const char *option,
                               const char *text,
                               const char *words,
                               guint *value,
                               GError **error);
