#include "config.h"

#include "formats/common/bd-skipped-lines.h"

#include <glib/gi18n.h>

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

  bd_builder_warn (
      builder,
      ngettext ("Skipped %llu line that could not be read: line %llu.",
                "Skipped %llu lines that could not be read, the first being line %llu.",
                (gulong) n_lines),
      n_lines, (unsigned long long) self->first_line);
}
