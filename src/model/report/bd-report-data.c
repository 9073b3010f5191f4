#include <math.h>

#include "profile/bd-format.h"
#include "report/bd-report-private.h"

/* The rows of a report, and their writers for programs: JSON and CSV. */

#define NS_TO_MS_DECIMALS 6

static gboolean
is_tree (const BdTableSource *source)
{
  return source->get_children != NULL;
}

static void
enter (BdRowWalk *self, BdItem item)
{
  const BdReportTable *table = self->table;
  BdRowLevel level = { .n_left = table->n_items };

  if (is_tree (table->source))
    level.n_left = table->source->get_children (table->data, item, &level.next);
  bd_column_append (&self->report->allocator, &self->levels, level);
}

static gboolean
step_in_source (BdRowWalk *self)
{
  while (self->levels.len > 0 && self->levels.items[self->levels.len - 1].n_left == 0)
    self->levels.len--;
  if (self->levels.len == 0)
    return FALSE;

  BdRowLevel *level = &self->levels.items[self->levels.len - 1];

  level->n_left--;
  self->row = (BdOutlineRow){ level->next++, self->levels.len - 1 };
  return TRUE;
}

static gboolean
step_in_outline (BdRowWalk *self)
{
  if (self->outline_row == self->table->outline->rows.len)
    return FALSE;

  self->row = self->table->outline->rows.items[self->outline_row++];
  if (self->row.depth == self->levels.len)
    bd_column_append (&self->report->allocator, &self->levels, (BdRowLevel){ 0 });
  return TRUE;
}

gboolean
bd_row_walk_next (BdRowWalk *self)
{
  const BdReportTable *table = self->table;

  if (table->limit > 0 && self->n_rows == table->limit)
    return FALSE;

  if (table->outline == NULL && self->n_rows == 0)
    enter (self, BD_NONE);
  else if (table->outline == NULL && is_tree (table->source) &&
           self->row.depth + 1 != table->max_depth &&
           table->source->has_children (table->data, self->row.item))
    enter (self, self->row.item);

  do
    if (!(table->outline != NULL ? step_in_outline (self) : step_in_source (self)) ||
        bd_allocator_failed (&self->report->allocator) || bd_output_failed (self->report->output))
      return FALSE;
  while (table->keeps != NULL && !table->keeps (table->filter, self->row.item));

  self->levels.items[self->row.depth].position = self->n_rows++;
  self->parent = self->row.depth > 0 ? self->levels.items[self->row.depth - 1].position : BD_NONE;
  return TRUE;
}

void
bd_row_walk_clear (BdRowWalk *self)
{
  bd_column_clear (&self->levels);
}

guint32
bd_report_count_rows (BdReport *self, const BdReportTable *table)
{
  g_auto (BdRowWalk) walk = { self, table };

  while (bd_row_walk_next (&walk))
    continue;

  return walk.n_rows;
}

static gboolean
has_column (const BdTableSource *source,
            gpointer data,
            const BdTableColumn *column,
            BdTableColumnFlags excluded)
{
  return !(column->flags & excluded) &&
         (source->has_field == NULL || source->has_field (data, column->field));
}

void
bd_report_add_duration (BdJsonWriter *json, const char *key, gint64 duration_ns)
{
  bd_json_writer_add_scaled (json, key, duration_ns, NS_TO_MS_DECIMALS);
}

void
bd_report_add_time (BdJsonWriter *json, const char *key, const BdProfile *profile, gint64 time_ns)
{
  bd_report_add_duration (json, key, time_ns - profile->range.start_ns);
}

void
bd_report_add_string (BdJsonWriter *json, const char *key, const BdProfile *profile, BdStringId id)
{
  bd_json_writer_add_slice (json, key, bd_interner_get (&profile->strings, id));
}

void
bd_report_add_metric (BdJsonWriter *json, const BdProfile *profile, BdMetricIndex metric)
{
  bd_report_add_string (json, "metric", profile, profile->metrics[metric].id);
  bd_report_add_string (json, "unit", profile, profile->metrics[metric].unit_name);
}

static void
add_json_datum (BdJsonWriter *json, const char *key, BdDatum datum)
{
  switch (datum.kind)
    {
    case BD_DATUM_TEXT:
    case BD_DATUM_WORD:
      bd_json_writer_add_slice (json, key, datum.text);
      break;
    case BD_DATUM_NUMBER:
      bd_json_writer_add_double (json, key, datum.number);
      break;
    case BD_DATUM_DURATION:
      bd_report_add_duration (json, key, datum.duration_ns);
      break;
    case BD_DATUM_BOOLEAN:
      bd_json_writer_add_boolean (json, key, datum.is_true);
      break;
    default:
      bd_json_writer_add_null (json, key);
    }
}

/* Opens and closes objects so that the member @id can be added, and returns its key there. @open is
 * the id that opened the current object, or NULL.
 */
static const char *
enter_object (BdJsonWriter *json, const char *id, const char **open)
{
  const char *dot = strchr (id, '.');

  if (*open != NULL && (dot == NULL || strncmp (*open, id, (gsize) (dot + 1 - id)) != 0))
    {
      bd_json_writer_end_object (json);
      *open = NULL;
    }

  if (dot != NULL && *open == NULL)
    {
      g_autofree char *key = g_strndup (id, (gsize) (dot - id));

      bd_json_writer_begin_object (json, key);
      *open = id;
    }

  return dot != NULL ? dot + 1 : id;
}

void
bd_report_add_row (BdJsonWriter *json, const BdTableSource *source, gpointer data, BdItem item)
{
  const char *open = NULL;

  for (const BdTableColumn *column = source->columns; column->id != NULL; column++)
    {
      if (!has_column (source, data, column, BD_NOT_IN_JSON))
        continue;

      if (column->kind == BD_TABLE_NESTED)
        {
          source->add_nested (data, item, column->field, json,
                              enter_object (json, column->id, &open));
          continue;
        }

      g_auto (BdCell) cell = source->get_cell (data, item, column->field);

      if (cell.datum.kind != BD_DATUM_ABSENT)
        add_json_datum (json, enter_object (json, column->id, &open), bd_cell_get_datum (&cell));
    }

  if (open != NULL)
    bd_json_writer_end_object (json);
}

static BdDatum
get_parent (const BdRowWalk *walk)
{
  return bd_datum_number (walk->parent != BD_NONE ? (double) walk->parent : (double) NAN);
}

static void
close_children (BdJsonWriter *json)
{
  bd_json_writer_end_array (json);
  bd_json_writer_end_object (json);
}

void
bd_report_write_json_table (BdReport *self, const BdReportTable *table)
{
  const char *children_id = table->source->children_id;
  BdJsonWriter *json = &self->json;
  g_auto (BdRowWalk) walk = { self, table };

  bd_json_writer_begin_array (json, table->id);
  while (bd_row_walk_next (&walk))
    {
      gboolean holds_children = children_id != NULL && walk.row.depth == 0;

      if (holds_children && walk.n_rows > 1)
        close_children (json);

      bd_json_writer_begin_object (json, NULL);
      if (is_tree (table->source) && children_id == NULL)
        {
          add_json_datum (json, "parent", get_parent (&walk));
          bd_json_writer_add_uint (json, "depth", walk.row.depth + 1);
        }
      bd_report_add_row (json, table->source, table->data, walk.row.item);

      if (holds_children)
        bd_json_writer_begin_array (json, children_id);
      else
        bd_json_writer_end_object (json);
    }

  if (children_id != NULL && walk.n_rows > 0)
    close_children (json);
  bd_json_writer_end_array (json);
}

/* A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe leads.
 */
static void
write_csv_text (BdOutput *output, const char *text)
{
  g_autofree char *printable = bd_format_printable (text);
  char first = printable[strspn (printable, " ")];

  bd_output_print (output, first != '\0' && strchr ("=+-@", first) != NULL ? "\"'" : "\"");
  for (const char *pos = printable; *pos != '\0'; pos++)
    bd_output_repeat (output, *pos, *pos == '"' ? 2 : 1);
  bd_output_put (output, '"');
}

static void
write_csv_datum (BdOutput *output, BdDatum datum)
{
  BdJsonWriter bare = bd_json_writer (output);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (datum.kind == BD_DATUM_TEXT)
    write_csv_text (output, datum.text.data);
  else if (datum.kind == BD_DATUM_WORD)
    bd_output_write (output, datum.text);
  else if (datum.kind == BD_DATUM_DURATION || datum.kind == BD_DATUM_BOOLEAN)
    add_json_datum (&bare, NULL, datum);
  else if (datum.kind == BD_DATUM_NUMBER && isfinite (datum.number))
    /* These are all the digits that a spreadsheet keeps. */
    bd_output_print (output, g_ascii_formatd (digits, sizeof digits, "%.15g", datum.number));
}

static void
write_csv_nested (BdOutput *output, const BdReportTable *table, BdItem item, guint field)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (BdOutput) buffer = { 0 };

  bd_output_init_for_string (&buffer, text);

  BdJsonWriter json = bd_json_writer (&buffer);

  table->source->add_nested (table->data, item, field, &json, NULL);
  if (bd_output_flush (&buffer, NULL) && text->len > 0)
    write_csv_text (output, text->str);
}

/* Writes the headers for a NULL @walk. */
static void
write_csv_line (BdOutput *output, const BdReportTable *table, const BdRowWalk *walk)
{
  const BdTableSource *source = table->source;
  const char *separator = is_tree (source) ? "," : "";

  if (is_tree (source) && walk == NULL)
    bd_output_print (output, "parent,depth");
  else if (is_tree (source))
    {
      write_csv_datum (output, get_parent (walk));
      bd_output_printf (output, ",%u", walk->row.depth + 1);
    }

  for (const BdTableColumn *column = source->columns; column->id != NULL; column++)
    {
      if (!has_column (source, table->data, column, BD_NOT_IN_CSV))
        continue;

      bd_output_print (output, separator);
      separator = ",";
      if (walk == NULL)
        bd_output_print (output, column->id);
      else if (column->kind == BD_TABLE_NESTED)
        write_csv_nested (output, table, walk->row.item, column->field);
      else
        {
          g_auto (BdCell) cell = source->get_cell (table->data, walk->row.item, column->field);

          write_csv_datum (output, bd_cell_get_datum (&cell));
        }
    }

  bd_output_print (output, "\r\n");
}

void
bd_report_write_csv_table (BdReport *self, const BdReportTable *table)
{
  g_auto (BdRowWalk) walk = { self, table };

  if (self->csv_table != NULL && !g_str_equal (self->csv_table, table->id))
    return;

  if (!self->has_content)
    write_csv_line (self->output, table, NULL);
  self->has_content = TRUE;

  while (bd_row_walk_next (&walk))
    write_csv_line (self->output, table, &walk);
}
