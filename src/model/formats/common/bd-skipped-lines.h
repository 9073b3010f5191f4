#pragma once

#include "formats/bd-importer.h"

/* Counts the lines of a text format that could not be read. Start with a zeroed struct. */
typedef struct
{
  guint64 n_lines;
  guint64 first_line;
} BdSkippedLines;

void bd_skipped_lines_add (BdSkippedLines *self, guint64 line_number);

/* Adds one warning for all of them, if there are any. */
void bd_skipped_lines_warn (const BdSkippedLines *self, BdBuilder *builder);
