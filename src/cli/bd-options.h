#pragma once

#include <glib.h>

/* Parses a command's options: GLib's parser, with more kinds of value and more spellings. */

/* Options take their values as they were typed. GLib's strings would refuse UTF-8 in the C locale,
 * and its numbers follow the locale and read 010 as 8.
 */
#define BD_OPTION_TEXT G_OPTION_ARG_FILENAME
#define BD_OPTION_TEXTS G_OPTION_ARG_FILENAME_ARRAY

/* These kinds are read as by the functions below, and leave their variable as it is unless the
 * option is given. The choices of a word are the entry's arg_description.
 */
#define BD_OPTION_COUNT ((GOptionArg) 100) /* a guint32, which never becomes G_MAXUINT32 */
#define BD_OPTION_SHARE ((GOptionArg) 101) /* a double */
#define BD_OPTION_WORD ((GOptionArg) 102)  /* a guint or an enum */

/* A flag: `--before a b` means `--before a --before b`, so that a shell's pattern can follow. */
#define BD_OPTION_TAKES_ALL (1 << 16)

/* A flag: the value needs an equals sign, and is empty without one. GLib would take the next word.
 */
#define BD_OPTION_MAY_BE_BARE (1 << 17)

/* @entries holds GOptionEntry and is zero-terminated. Their callbacks get @data. */
gboolean bd_options_parse (GArray *entries, GStrv arguments, gpointer data, GError **error);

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
