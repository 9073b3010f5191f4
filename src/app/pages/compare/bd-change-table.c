#include "config.h"

#include "app/pages/compare/bd-change-table.h"

#include <glib/gi18n.h>

#include "app/pages/bd-page.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "widgets/bd-style.h"

/* In the order of the table. */
enum
{
  COLUMN_BEFORE,
  COLUMN_AFTER,
  COLUMN_CHANGE,
  COLUMN_ADJUSTED,
  COLUMN_MARGIN,
  COLUMN_PERCENT,
  COLUMN_FIRST_TOTAL,
  COLUMN_VERDICT = COLUMN_FIRST_TOTAL + 3,
  COLUMN_NAME,
};

static BdChangeRows *
get_rows (BdTable *table)
{
  return g_object_get_data (G_OBJECT (table), "change-rows");
}

const BdChangeRow *
bd_change_table_get_row (BdTable *table, BdItem item)
{
  return item != BD_NONE ? &get_rows (table)->rows.items[item] : NULL;
}

static guint32
get_color (const BdChange *change, gpointer table)
{
  BdPage *page = BD_PAGE (gtk_widget_get_ancestor (table, BD_TYPE_PAGE));
  BdDiffColors colors = bd_comparison_document_get_settings (bd_page_get_comparison (page))->colors;

  return bd_diff_get_change_color (bd_style_get_palette (), colors, change);
}

BdTable *
bd_change_table_new (const char *label, const char *empty_text)
{
  const BdShownColumn shown[] = {
    { "before", .width_chars = 9 },
    { "after", .width_chars = 9 },
    { "change", .width_chars = 10 },
    { "adjusted", .width_chars = 10 },
    { "margin", .width_chars = 9 },
    { "percent", .width_chars = 8 },
    { "total_before", _ ("Total A"), .width_chars = 9, .is_optional = TRUE },
    { "total_after", _ ("Total B"), .width_chars = 9, .is_optional = TRUE },
    { "total_change", _ ("Total change"), .width_chars = 12 },
    { "verdict", .width_chars = 11 },
    { "full_name" },
    { NULL },
  };
  BdTable *table = bd_table_new (label, &bd_change_source, shown);

  bd_table_set_empty_text (table, empty_text);
  bd_page_give_table_menu (table, NULL);
  return table;
}

static void
show_columns (BdTable *table, const BdChangeRows *rows, BdChangeColumns columns)
{
  gboolean has_totals = (columns & BD_SHOW_TOTALS) != 0;

  bd_table_set_column_visible (table, COLUMN_ADJUSTED, rows->has_corrections);
  bd_table_set_column_visible (table, COLUMN_MARGIN, rows->has_margins);
  bd_table_set_column_visible (table, COLUMN_PERCENT, (columns & BD_SHOW_PERCENT) != 0);
  for (guint column = COLUMN_FIRST_TOTAL; column < COLUMN_VERDICT; column++)
    bd_table_set_column_visible (table, column, has_totals);
  bd_table_set_column_visible (table, COLUMN_VERDICT, (columns & BD_SHOW_VERDICT) != 0);
  bd_table_set_column_title (table, COLUMN_BEFORE, has_totals ? _ ("Self A") : _ ("A"));
  bd_table_set_column_title (table, COLUMN_AFTER, has_totals ? _ ("Self B") : _ ("B"));
}

void
bd_change_table_set_rows (BdTable *table,
                          BdChangeRows *rows,
                          const char *subject,
                          BdChangeColumns columns)
{
  guint sorted = bd_table_get_sort (table).column;
  g_autoptr (GError) error = NULL;

  bd_table_clear (table);
  g_object_set_data_full (G_OBJECT (table), "change-rows", bd_change_rows_ref (rows),
                          (GDestroyNotify) bd_change_rows_unref);

  if (!(columns & BD_SHOW_TOTALS) && sorted >= COLUMN_FIRST_TOTAL && sorted < COLUMN_VERDICT)
    bd_table_set_sort (table, BD_UNSORTED);
  show_columns (table, rows, columns);
  bd_table_set_column_title (table, COLUMN_NAME, subject);
  rows->get_color = get_color;
  rows->color_data = table;
  if (bd_allocator_check (&rows->allocator, &error))
    bd_table_set_rows (table, rows, rows->rows.len);
  else
    bd_table_show_error (table, error);
}

void
bd_change_table_select_function (BdTable *table, BdFunctionIndex function)
{
  const BdChangeRows *rows = get_rows (table);
  BdItem selected = bd_table_get_selected (table);
  BdItem found = BD_NONE;

  if (selected != BD_NONE && rows->rows.items[selected].function == function)
    return;

  for (BdItem item = 0; function != BD_NONE && item < rows->rows.len && found == BD_NONE; item++)
    if (rows->rows.items[item].function == function)
      found = item;

  bd_table_select (table, found);
}

char *
bd_change_table_describe (BdTable *table, BdItem item)
{
  const BdChangeRow *row = bd_change_table_get_row (table, item);

  if (row == NULL)
    return NULL;

  g_auto (BdCell) cell =
      bd_table_source_get_cell (&bd_change_source, get_rows (table), item, "full_name");
  g_autofree char *name = bd_cell_format_text (&cell);
  const char *verdict = bd_change_row_get_verdict (row);
  g_autofree char *change =
      bd_change_describe (&row->change, row->unit, verdict[0] != '\0' ? verdict : NULL);

  return g_strdup_printf ("%s: %s", name, change);
}
