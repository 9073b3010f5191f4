#include "formats/common/bd-skipped-lines.h"

void
bd_skipped_lines_add (BdSkippedLines *self, guint64 line_number)
{
  if (self->n_lines++ == 0 || line_number < self->first_line)
    self->first_line = line_number;
}

void
bd_skipped_lines_warn (const BdSkippedLines *self, BdBuilder *builder)
{
  unsigned long long n_lines = self->n_lines;

  if (n_lines == 0)
    return;

  bd_builder_warn (builder, BD_WARN_LINES_SKIPPED, n_lines, (unsigned long long) self->first_line);
}
