#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-utf8.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/bd-report-private.h"
#include "report/wording/bd-diagnostic-text.h"

/* The parts of a report, and their writers for people: text, Markdown and HTML. */

/* Text is measured and written this much at a time, so that memory stays small however long the
 * table is. A column can grow wider from one such batch to the next.
 */
#define BATCH_BYTES (1024 * 1024)
#define COLUMN_GAP 2

/* A wider cell pushes the rest of its own row aside, so that one long name is neither cut nor
 * allowed to spread out all other rows.
 */
#define MAX_COLUMN_WIDTH 60

/* Deeper rows state their depth instead, or the output would grow with its square. */
#define MAX_INDENTED_DEPTH 40

/* The page has no script, and its policy forbids it to load anything. */
static const char page_start[] =
    "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"
    "body{font:14px/1.45 system-ui,sans-serif;margin:2em;color:#222;background:#fff}\n"
    "h2{font-size:1.15em;margin-top:1.6em}p{margin:.3em 0}summary{cursor:pointer;margin:.4em 0}\n"
    ".warning{border-left:4px solid #e5a50a;padding-left:.6em}\n"
    "table{border-collapse:collapse}td,th{padding:.15em .6em;text-align:left}\n"
    "td{border-top:1px solid #e4e4e4;overflow-wrap:anywhere}\n"
    ".number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}\n";

/* One column as it is written. A cost becomes two: its value and its share. */
typedef struct
{
  const BdTableColumn *column;
  const char *title;
  gboolean is_share;
  gboolean is_indented;
  gsize width; /* in text */
} Slot;

/* A table for people, while it is written. */
typedef struct
{
  BdReport *report;
  const BdReportTable *table;
  GArray *slots;
  GString *batch; /* in text, the cells that are not written yet, each with a NUL */
} Grid;

gboolean
bd_report_format_guess (const char *path, BdReportFormat *format)
{
  static const char *const suffixes[] = { ".txt", ".md", ".csv", ".html", ".json" };

  for (BdReportFormat candidate = 0; candidate < G_N_ELEMENTS (suffixes); candidate++)
    if (g_str_has_suffix (path, suffixes[candidate]))
      {
        *format = candidate;
        return TRUE;
      }

  return FALSE;
}

/* An underscore inside a word means nothing in Markdown, and is common in names. */
static gboolean
is_markdown_syntax (const char *text, const char *pos)
{
  if (*pos == '_')
    return pos == text || !g_ascii_isalnum (pos[-1]) || !g_ascii_isalnum (pos[1]);

  return strchr ("\\`*[]|~#$!@", *pos) != NULL || g_str_has_prefix (pos, "://") ||
         (*pos == '.' && pos - text >= 3 && g_str_has_prefix (pos - 3, "www"));
}

/* Returns the character that would make a paragraph a list or a rule, or NULL. */
static const char *
find_list_marker (const char *text)
{
  const char *pos = text + strspn (text, "0123456789");

  return *pos != '\0' && strchr (pos == text ? "+-" : ".)", *pos) != NULL ? pos : NULL;
}

static void
write_markdown (BdOutput *output, const char *text, gboolean starts_line)
{
  g_autofree char *printable = bd_format_printable (text);

  /* Leading spaces would open a block of code. */
  const char *marker = starts_line ? find_list_marker (g_strchug (printable)) : NULL;

  for (const char *pos = printable; *pos != '\0'; pos++)
    if (*pos == '<' || *pos == '>' || *pos == '&')
      bd_output_print (output, *pos == '<' ? "&lt;" : *pos == '>' ? "&gt;" : "&amp;");
    else
      {
        bd_output_repeat (output, '\\', pos == marker || is_markdown_syntax (printable, pos));
        bd_output_put (output, *pos);
      }
}

void
bd_report_add_html (BdReport *self, const char *before, const char *text, const char *after)
{
  g_autofree char *printable = bd_format_printable (text);
  g_autofree char *escaped = g_markup_escape_text (printable, -1);

  bd_output_print (self->output, before);
  bd_output_print (self->output, escaped);
  bd_output_print (self->output, after);
}

static void
begin_markdown_block (BdReport *self, const char *opener)
{
  bd_output_print (self->output, self->has_content ? "\n" : "");
  bd_output_print (self->output, opener);
  self->has_content = TRUE;
}

static void
add_block (BdReport *self,
           const char *text,
           const char *markdown_opener,
           const char *html_opener,
           const char *html_closer)
{
  if (self->format == BD_REPORT_HTML)
    bd_report_add_html (self, html_opener, text, html_closer);
  else if (self->format == BD_REPORT_MARKDOWN)
    {
      begin_markdown_block (self, markdown_opener);
      write_markdown (self->output, text, *markdown_opener == '\0');
      bd_output_put (self->output, '\n');
    }
  else if (self->format == BD_REPORT_TEXT)
    {
      g_autofree char *printable = bd_format_printable (text);

      bd_output_print (self->output, printable);
      bd_output_put (self->output, '\n');
    }
}

void
bd_report_add_heading (BdReport *self, const char *text)
{
  bd_report_add_gap (self);
  add_block (self, text, "### ", "<h2>", "</h2>\n");
}

void
bd_report_add_line (BdReport *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  add_block (self, line, "", "<p>", "</p>\n");
}

void
bd_report_add_headline (BdReport *self, const char *text, const char *class)
{
  g_autofree char *opener = g_strdup_printf ("<h1 class=\"%s\">", class);

  add_block (self, text, "## ", opener, "</h1>\n");
}

void
bd_report_begin_fold (BdReport *self, const char *summary)
{
  if (self->format == BD_REPORT_MARKDOWN)
    begin_markdown_block (self, "");
  if (self->format == BD_REPORT_HTML || self->format == BD_REPORT_MARKDOWN)
    bd_report_add_html (self, "<details><summary>", summary, "</summary>\n");
  else
    bd_report_add_heading (self, summary);
}

void
bd_report_end_fold (BdReport *self)
{
  if (self->format == BD_REPORT_MARKDOWN)
    begin_markdown_block (self, "</details>\n");
  else if (self->format == BD_REPORT_HTML)
    bd_output_print (self->output, "</details>\n");
}

void
bd_report_add_warning (BdReport *self, const BdDiagnostic *warning)
{
  g_autofree char *text = bd_diagnostic_describe (warning);
  /* At the start of a quote, a file's name could open a list or a block of code. */
  g_autofree char *line = g_strdup_printf (_ ("warning: %s"), text);

  if (self->format != BD_REPORT_TEXT)
    add_block (self, self->format == BD_REPORT_HTML ? text : line, "> ", "<p class=\"warning\">",
               "</p>\n");
}

void
bd_report_add_gap (BdReport *self)
{
  if (self->format == BD_REPORT_TEXT)
    bd_output_put (self->output, '\n');
}

const BdTableColumn *
bd_table_source_find (const BdTableSource *self, const char *id)
{
  const BdTableColumn *column = self->columns;

  while (column->id != NULL && !g_str_equal (column->id, id))
    column++;
  g_assert (column->id != NULL);

  return column;
}

const char *
bd_shown_column_get_title (const BdShownColumn *self, const BdTableColumn *column)
{
  if (self->title != NULL)
    return self->title;

  return column->title != NULL ? _ (column->title) : "";
}

static Slot *
get_slot (const Grid *self, guint index)
{
  return &g_array_index (self->slots, Slot, index);
}

static gboolean
is_number (const Slot *slot)
{
  return slot->column->kind != BD_TABLE_TEXT;
}

static GArray *
list_slots (const BdReportTable *table)
{
  GArray *slots = g_array_new (FALSE, FALSE, sizeof (Slot));
  gboolean has_text = FALSE;

  for (const BdShownColumn *shown = table->shown; shown->id != NULL; shown++)
    {
      const BdTableColumn *column = bd_table_source_find (table->source, shown->id);
      Slot slot = { column, bd_shown_column_get_title (shown, column) };

      if (shown->is_hidden)
        continue;

      slot.is_indented = !has_text && !is_number (&slot);
      has_text |= slot.is_indented;
      g_array_append_val (slots, slot);
      if (column->kind == BD_TABLE_COST && !shown->hides_share)
        g_array_append_vals (slots, &(Slot){ column, "", .is_share = TRUE }, 1);
    }

  return slots;
}

/* Returns printable text. */
static char *
format_cell (const BdReportTable *table, const Slot *slot, BdItem item)
{
  g_auto (BdCell) cell = table->source->get_cell (table->data, item, slot->column->field);

  if (slot->is_share)
    return cell.kind == BD_CELL_COST ? bd_format_share (cell.value, cell.total) : g_strdup ("");

  /* The window writes a plus where a bar would hide the sign, and a report has no bars. */
  cell.flags &= ~BD_CELL_SIGNED;
  if (table->shows_details && cell.kind == BD_CELL_FUNCTION && cell.detail == NULL)
    cell.detail = cell.owned_detail = bd_wording_origin (cell.profile, cell.function);

  g_autofree char *text = bd_cell_format_text (&cell);

  if (*text == '\0' && slot->column->flags & BD_DASH_IF_EMPTY)
    return g_strdup ("-");
  if (!table->shows_details || cell.detail == NULL || *cell.detail == '\0')
    return g_steal_pointer (&text);

  g_autofree char *detail = bd_cell_format_detail (&cell);

  return g_strconcat (text, "  (", detail, ")", NULL);
}

/* Takes @text. Markdown and HTML would drop plain spaces, so they get ones that do not break. */
static char *
indent (char *text, guint32 depth, BdReportFormat format)
{
  GString *indented = g_string_new (NULL);

  for (guint32 level = 0; level < MIN (depth, MAX_INDENTED_DEPTH); level++)
    g_string_append (indented, format == BD_REPORT_TEXT ? "  " : "\u00a0\u00a0");
  if (depth >= MAX_INDENTED_DEPTH)
    g_string_append_printf (indented, "[%u] ", depth + 1);
  g_string_append (indented, text);
  g_free (text);

  return g_string_free (indented, FALSE);
}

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
align_row (const Grid *self, const char *cell)
{
  BdOutput *output = self->report->output;
  gsize n_spaces = self->table->indent; /* held back, so that no line ends in them */

  for (guint i = 0; i < self->slots->len; i++, cell += strlen (cell) + 1)
    {
      const Slot *slot = get_slot (self, i);
      gsize width = measure (cell);
      gsize padding = slot->width - MIN (width, slot->width);
      gsize left_padding = is_number (slot) ? padding : 0;

      n_spaces += left_padding;
      if (*cell != '\0')
        {
          bd_output_repeat (output, ' ', n_spaces);
          bd_output_print (output, cell);
          n_spaces = 0;
        }
      n_spaces += padding - left_padding + COLUMN_GAP;
    }

  bd_output_put (output, '\n');
  return cell;
}

static void
flush_batch (const Grid *self)
{
  for (const char *cell = self->batch->str; cell < self->batch->str + self->batch->len;)
    cell = align_row (self, cell);
  g_string_truncate (self->batch, 0);
}

static void
write_text_row (const Grid *self, char **cells)
{
  for (guint i = 0; i < self->slots->len; i++)
    {
      gsize width = measure (cells[i]);

      if (width <= MAX_COLUMN_WIDTH)
        get_slot (self, i)->width = MAX (get_slot (self, i)->width, width);
      g_string_append_len (self->batch, cells[i], (gssize) strlen (cells[i]) + 1);
    }

  if (self->batch->len >= BATCH_BYTES)
    flush_batch (self);
}

static void
write_markdown_row (const Grid *self, char **cells, gboolean is_heading)
{
  BdOutput *output = self->report->output;

  for (guint i = 0; i < self->slots->len; i++)
    {
      bd_output_print (output, i == 0 ? "| " : " | ");
      write_markdown (output, cells[i], FALSE);
    }
  bd_output_print (output, " |\n");

  for (guint i = 0; is_heading && i < self->slots->len; i++)
    bd_output_print (output, is_number (get_slot (self, i)) ? "|--:" : "|---");
  bd_output_print (output, is_heading ? "|\n" : "");
}

static void
write_html_row (const Grid *self, char **cells, BdItem item)
{
  const BdReportTable *table = self->table;
  BdOutput *output = self->report->output;
  const char *class = item != BD_NONE && table->get_row_class != NULL
                          ? table->get_row_class (table->data, item)
                          : NULL;

  bd_report_add_html (self->report, class != NULL ? "<tr class=\"" : "<tr",
                      class != NULL ? class : "", class != NULL ? "\">" : ">");
  for (guint i = 0; i < self->slots->len; i++)
    {
      bd_output_print (output, item == BD_NONE ? "<th" : "<td");
      bd_report_add_html (self->report, is_number (get_slot (self, i)) ? " class=\"number\">" : ">",
                          cells[i], item == BD_NONE ? "</th>" : "</td>");
    }
  bd_output_print (output, "</tr>\n");
}

/* Writes the titles for the item BD_NONE. Only Markdown needs them if all are empty. */
static void
write_row (const Grid *self, BdOutlineRow row)
{
  BdReportFormat format = self->report->format;
  g_auto (GStrv) cells = g_new0 (char *, self->slots->len + 1);
  gboolean is_needed = row.item != BD_NONE;

  for (guint i = 0; i < self->slots->len; i++)
    {
      const Slot *slot = get_slot (self, i);

      cells[i] = row.item != BD_NONE ? format_cell (self->table, slot, row.item)
                                     : bd_format_printable (slot->title);
      if (slot->is_indented && row.depth > 0)
        cells[i] = indent (cells[i], row.depth, format);
      is_needed |= *cells[i] != '\0';
    }

  if (format == BD_REPORT_MARKDOWN)
    write_markdown_row (self, cells, row.item == BD_NONE);
  else if (is_needed && format == BD_REPORT_HTML)
    write_html_row (self, cells, row.item);
  else if (is_needed)
    write_text_row (self, cells);
}

static void
write_grid (BdReport *self, const BdReportTable *table)
{
  g_autoptr (GArray) slots = list_slots (table);
  g_autoptr (GString) batch = g_string_new (NULL);
  g_auto (BdRowWalk) walk = { self, table };
  const Grid grid = { self, table, slots, batch };

  if (self->format == BD_REPORT_MARKDOWN)
    begin_markdown_block (self, "");
  bd_output_print (self->output, self->format == BD_REPORT_HTML ? "<table>\n" : "");

  write_row (&grid, (BdOutlineRow){ BD_NONE });
  while (bd_row_walk_next (&walk))
    write_row (&grid, walk.row);

  flush_batch (&grid);
  bd_output_print (self->output, self->format == BD_REPORT_HTML ? "</table>\n" : "");
}

void
bd_report_add_table (BdReport *self, const BdReportTable *table)
{
  if (self->format == BD_REPORT_JSON)
    bd_report_write_json_table (self, table);
  else if (self->format == BD_REPORT_CSV)
    bd_report_write_csv_table (self, table);
  else
    write_grid (self, table);
}

static BdCell
get_term_cell (gpointer data, BdItem item, guint field)
{
  const GPtrArray *texts = data;

  return bd_cell_text (texts->pdata[2 * item + field]);
}

void
bd_report_add_terms (BdReport *self, GPtrArray *texts, guint indent)
{
  static const BdTableColumn columns[] = { { "term", 0 }, { "meaning", 1 }, { NULL } };
  static const BdShownColumn shown[] = { { "term" }, { "meaning" }, { NULL } };
  static const BdTableSource source = { get_term_cell, .columns = columns };

  if (bd_report_format_is_for_people (self->format))
    write_grid (self,
                &(BdReportTable){ NULL, &source, texts, texts->len / 2, shown, .indent = indent });
}

BdJsonWriter *
bd_report_begin (BdReport *self)
{
  if (self->format == BD_REPORT_HTML)
    {
      bd_output_print (self->output, page_start);
      bd_output_print (self->output, self->style != NULL ? self->style : "");
      bd_report_add_html (self, "</style>\n<title>", self->title, "</title>\n");
    }

  if (self->format != BD_REPORT_JSON)
    return NULL;

  /* Each row of a table gets one line. */
  self->json = bd_json_writer (self->output);
  self->json.line_depth = 2;
  bd_json_writer_begin_object (&self->json, NULL);

  return &self->json;
}

/* Adds the warnings of two NULL-terminated @lists, each of which may be NULL itself. */
static void
add_warnings (BdJsonWriter *json, const BdDiagnostic *const *const lists[2], gboolean as_codes)
{
  bd_json_writer_begin_array (json, as_codes ? "diagnostics" : "warnings");
  for (guint i = 0; i < 2; i++)
    for (const BdDiagnostic *const *warning = lists[i]; warning != NULL && *warning != NULL;
         warning++)
      if (as_codes)
        bd_json_writer_add_raw (json, NULL,
                                bd_slice_from_string (bd_diagnostic_get_json (*warning)));
      else
        {
          g_autofree char *sentence = bd_diagnostic_describe (*warning);

          bd_json_writer_add_string (json, NULL, sentence);
        }
  bd_json_writer_end_array (json);
}

gboolean
bd_report_finish (BdReport *self,
                  const BdProfile *profile,
                  const BdDiagnostic *const *more,
                  GError **error)
{
  if (!bd_allocator_check (&self->allocator, error))
    return FALSE;
  if (self->format != BD_REPORT_JSON)
    return TRUE;

  const BdDiagnostic *const *const lists[] = { profile != NULL ? profile->warnings : NULL, more };

  if (profile != NULL || more != NULL)
    {
      add_warnings (&self->json, lists, FALSE);
      add_warnings (&self->json, lists, TRUE);
    }
  bd_json_writer_end_object (&self->json);
  bd_output_put (self->output, '\n');
  return TRUE;
}

void
bd_report_clear (BdReport *self)
{
  bd_allocator_clear (&self->allocator);
}
