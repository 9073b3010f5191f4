#include "config.h"

#include "cli/bd-text-table.h"

#include <glib/gi18n.h>

#include "base/bd-utf8.h"
#include "profile/bd-format.h"

#define BATCH_BYTES (1024 * 1024)
#define COLUMN_GAP 2

/* A wider cell pushes the rest of its own row aside, so that one long name is neither cut nor
 * allowed to spread out all other rows.
 */
#define MAX_COLUMN_WIDTH 60

struct BdTextTable
{
  BdOutput *output;
  const BdTextColumn *columns;
  guint n_columns;
  guint indent;
  gsize *widths;

  GString *cells; /* of the rows that are not written yet, each with a NUL */
  guint next_column;
};

/* In cells of a terminal. @text is valid UTF-8. */
static gsize
measure (const char *text)
{
  gsize width = 0;

  for (; *text != '\0'; text = bd_utf8_next (text))
    {
      gunichar c = g_utf8_get_char (text);

      if (c < 0x80)
        width++;
      else if (!g_unichar_iszerowidth (c))
        width += g_unichar_iswide (c) ? 2 : 1;
    }

  return width;
}

/* Returns the first cell of the next row. */
static const char *
write_row (const BdTextTable *self, const char *cell)
{
  gsize n_spaces = self->indent; /* held back, so that no line ends in them */

  for (guint i = 0; i < self->n_columns; i++, cell += strlen (cell) + 1)
    {
      gsize width = measure (cell);
      gsize padding = self->widths[i] - MIN (width, self->widths[i]);
      gsize left_padding = self->columns[i].alignment == BD_ALIGN_RIGHT ? padding : 0;

      n_spaces += left_padding;
      if (*cell != '\0')
        {
          bd_output_repeat (self->output, ' ', n_spaces);
          bd_output_print (self->output, cell);
          n_spaces = 0;
        }
      n_spaces += padding - left_padding + COLUMN_GAP;
    }

  bd_output_put (self->output, '\n');
  return cell;
}

static void
add_heading (BdTextTable *self)
{
  gboolean has_titles = FALSE;

  for (guint i = 0; i < self->n_columns; i++)
    has_titles |= self->columns[i].title != NULL;

  for (guint i = 0; has_titles && i < self->n_columns; i++)
    bd_text_table_add (self, self->columns[i].title != NULL ? _ (self->columns[i].title) : "");
}

BdTextTable *
bd_text_table_new (BdOutput *output, const BdTextColumn *columns, guint n_columns)
{
  BdTextTable *self = g_new (BdTextTable, 1);

  *self = (BdTextTable){
    .output = output,
    .columns = columns,
    .n_columns = n_columns,
    .widths = g_new0 (gsize, n_columns),
    .cells = g_string_new (NULL),
  };
  add_heading (self);

  return self;
}

void
bd_text_table_free (BdTextTable *self)
{
  g_string_free (self->cells, TRUE);
  g_free (self->widths);
  g_free (self);
}

void
bd_text_table_set_indent (BdTextTable *self, guint indent)
{
  self->indent = indent;
}

void
bd_text_table_add (BdTextTable *self, const char *text)
{
  g_autofree char *printable = bd_format_printable (text);
  gsize width = measure (printable);
  gsize *column_width = &self->widths[self->next_column];

  if (width <= MAX_COLUMN_WIDTH)
    *column_width = MAX (*column_width, width);
  g_string_append_len (self->cells, printable, (gssize) strlen (printable) + 1);

  self->next_column = (self->next_column + 1) % self->n_columns;
  if (self->next_column == 0 && self->cells->len >= BATCH_BYTES)
    bd_text_table_finish (self);
}

void
bd_text_table_take (BdTextTable *self, char *text)
{
  bd_text_table_add (self, text);
  g_free (text);
}

void
bd_text_table_add_cost (BdTextTable *self, double value, double total, BdUnit unit)
{
  bd_text_table_take (self, bd_format_value (value, unit));
  bd_text_table_take (self, bd_format_share (value, total));
}

void
bd_text_table_finish (BdTextTable *self)
{
  g_return_if_fail (self->next_column == 0);

  for (const char *cell = self->cells->str; cell < self->cells->str + self->cells->len;)
    cell = write_row (self, cell);
  g_string_truncate (self->cells, 0);
}
