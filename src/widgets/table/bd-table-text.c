#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/bd-language.h"
#include "widgets/table/bd-table-private.h"

/* Past this, indentation would grow with the square of the depth. */
#define MAX_COPIED_INDENT 100

static gboolean
is_visible (BdTable *self, guint column)
{
  return gtk_widget_get_visible (bd_table_get_column (self, column)->button);
}

static const char *
get_title (BdTable *self, guint column)
{
  return gtk_label_get_text (bd_table_get_column (self, column)->title);
}

char *
bd_table_dup_cell_text (BdTable *self, BdItem item, guint column)
{
  g_auto (BdCell) cell = bd_table_get_cell (self, item, column);
  g_autofree char *text = bd_cell_format_text (&cell);
  g_autofree char *detail = bd_cell_format_detail (&cell);

  return *detail != '\0' ? g_strdup_printf ("%s (%s)", text, detail) : g_steal_pointer (&text);
}

static void
append_row (BdTable *self, GString *out, BdOutlineRow row)
{
  guint name_column = bd_table_get_name_column (self);
  const char *separator = "";

  for (guint i = 0; i < self->columns->len; i++)
    {
      if (!is_visible (self, i))
        continue;

      g_autofree char *text = bd_table_dup_cell_text (self, row.item, i);
      int indent = i == name_column ? 2 * (int) MIN (row.depth, MAX_COPIED_INDENT) : 0;

      /* A spreadsheet would run such a name as a formula. */
      gboolean quote = bd_table_get_column (self, i)->described->kind == BD_TABLE_TEXT &&
                       *text != '\0' && strchr ("=+-@", *text) != NULL;

      g_string_append_printf (out, "%s%*s%s%s", separator, indent, "", quote ? "'" : "", text);
      separator = "\t";
    }

  g_string_append_c (out, '\n');
}

char *
bd_table_dup_row_text (BdTable *self, BdItem item)
{
  GString *out = g_string_new (NULL);

  append_row (self, out, (BdOutlineRow){ item, 0 });
  return g_string_free (out, FALSE);
}

char *
bd_table_dup_text (BdTable *self)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < self->columns->len; i++)
    if (is_visible (self, i))
      g_string_append_printf (out, "%s%s", out->len > 0 ? "\t" : "", get_title (self, i));
  g_string_append_c (out, '\n');

  for (guint32 row = 0; row < bd_table_get_n_rows (self); row++)
    append_row (self, out, self->outline->rows.items[row]);

  return g_string_free (out, FALSE);
}

gboolean
bd_table_export (BdTable *self, BdReportFormat format, BdOutput *output, GError **error)
{
  g_autofree BdShownColumn *shown = g_new0 (BdShownColumn, self->columns->len + 1);
  g_auto (BdReport) report = { output, format, self->label };

  for (guint i = 0; i < self->columns->len; i++)
    shown[i] = (BdShownColumn){ bd_table_get_column (self, i)->described->id, get_title (self, i),
                                .is_hidden = !is_visible (self, i) };

  /* What is written for programs is the same in every language. */
  bd_language_set_thread_neutral (!bd_report_format_is_for_people (format));
  bd_report_begin (&report);
  bd_report_add_table (&report,
                       &(BdReportTable){ "rows", self->source, self->data, .shown = shown,
                                         .outline = self->outline, .shows_details = TRUE });

  gboolean is_whole = bd_report_finish (&report, NULL, NULL, error);

  bd_language_set_thread_neutral (FALSE);
  return is_whole;
}

static void
describe_name (BdTable *self, guint column, GStrvBuilder *parts)
{
  g_auto (BdCell) cell = bd_table_get_cell (self, self->selected, column);
  g_autofree char *text = bd_table_dup_cell_text (self, self->selected, column);

  g_strv_builder_add (parts, text);
  if (cell.check != BD_CHECK_NONE)
    g_strv_builder_add (parts, cell.check == BD_CHECK_ON    ? _ ("checked")
                               : cell.check == BD_CHECK_OFF ? _ ("not checked")
                                                            : _ ("partly checked"));
  if (cell.flags & BD_CELL_MATCH)
    g_strv_builder_add (parts, _ ("matches the search"));
}

static void
describe_place (BdTable *self, GStrvBuilder *parts)
{
  guint32 depth = self->outline->rows.items[self->selected_row].depth;
  /* Translators: how deep a row lies in a tree, counted from 1. */
  g_autofree char *level = g_strdup_printf (_ ("level %u"), depth + 1);
  g_autofree char *row =
      g_strdup_printf (_ ("row %u of %u"), self->selected_row + 1, bd_table_get_n_rows (self));

  if (bd_outline_has_children (self->outline, self->selected))
    g_strv_builder_add (parts, bd_table_is_expanded (self, self->selected) ? _ ("expanded")
                                                                           : _ ("collapsed"));
  if (bd_outline_is_tree (self->outline))
    g_strv_builder_add (parts, level);
  g_strv_builder_add (parts, row);
}

char *
bd_table_dup_description (BdTable *self)
{
  guint32 n_rows = bd_table_get_n_rows (self);
  guint name_column = bd_table_get_name_column (self);

  if (n_rows == 0)
    return g_strdup (gtk_label_get_text (GTK_LABEL (self->empty_label)));
  if (self->selected_row == BD_NONE)
    return g_strdup_printf (ngettext ("%u row, none selected", "%u rows, none selected", n_rows),
                            n_rows);

  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();

  if (name_column != BD_NONE)
    describe_name (self, name_column, parts);

  for (guint i = 0; i < self->columns->len; i++)
    if (i != name_column && is_visible (self, i))
      {
        g_autofree char *text = bd_table_dup_cell_text (self, self->selected, i);
        g_autofree char *part = g_strdup_printf ("%s: %s", get_title (self, i), text);

        g_strv_builder_add (parts, part);
      }

  describe_place (self, parts);

  g_auto (GStrv) list = g_strv_builder_end (parts);

  return g_strjoinv (", ", list);
}
