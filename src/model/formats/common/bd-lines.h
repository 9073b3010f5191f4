#pragma once

#include "formats/bd-importer.h"

/* What the formats that are lines of text share: a relay that reads lines on one thread and has
 * them parsed on another, in order, and a count of the lines that could not be read. Fetching and
 * splitting text is a third of the work of a plain format.
 */

/* @line is padded as a window is, and @number counts from 1. It must not touch the input. */
typedef void (*BdLineFunc) (BdSlice line, guint64 number, gpointer data);

/* Calls @func for each line that has a line end, and returns when all calls have. Meanwhile
 * @builder belongs to @func, and reading stops if it fails. Returns TRUE if a last line without an
 * end is left, which @unterminated then gives.
 */
gboolean bd_relay_lines (BdInput *input,
                         BdBuilder *builder,
                         BdLineFunc func,
                         gpointer data,
                         BdSlice *unterminated);

/* Counts the lines of a text format that could not be read. Start with a zeroed struct. */
typedef struct
{
  guint64 n_lines;
  guint64 first_line;
} BdSkippedLines;

void bd_skipped_lines_add (BdSkippedLines *self, guint64 line_number);

/* Adds one warning for all of them, if there are any. */
void bd_skipped_lines_warn (const BdSkippedLines *self, BdBuilder *builder);
