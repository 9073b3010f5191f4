/* Text from a profile, made fit to be laid out: printable, and short enough to be quick. */

#pragma once

#include <glib.h>

/* One line, as by bd_format_printable(). What is too long ends in an ellipsis. */
char *bd_excerpt_line (const char *text);

/* The same for each line of a text whose line breaks are ours. */
char *bd_excerpt_lines (const char *text);

/* bd_excerpt_lines() for a widget that takes nothing but Pango markup. */
char *bd_excerpt_markup (const char *text);

/* bd_excerpt_line() for a menu, which takes a lone underscore for a mnemonic. */
char *bd_excerpt_menu_label (const char *text);
