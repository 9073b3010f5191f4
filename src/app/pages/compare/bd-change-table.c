#include "config.h"

#include "app/pages/compare/bd-change-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/pages/bd-page.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "widgets/bd-style.h"

/* The figures of a change. The table has them twice: for self cost, and for totals. */
typedef enum
{
  FIGURE_BEFORE,
  FIGURE_AFTER,
  FIGURE_CHANGE,
  FIGURE_MARGIN,
  FIGURE_PERCENT,
  N_FIGURES,
} Figure;

#define COLUMN_VERDICT (2 * N_FIGURES)
#define COLUMN_NAME (COLUMN_VERDICT + 1)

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

  return bd_diff_get_text_color (bd_style_get_palette (), colors, bd_diff_get_strength (change, 0));
}

BdTable *
bd_change_table_new (const char *label, const char *empty_text)
{
  const BdShownColumn shown[] = {
    { "before", .width_chars = 8 },
    { "after", .width_chars = 8 },
    { "change", .width_chars = 9 },
    { "margin", "±", .width_chars = 8 },
    { "percent", "%", .width_chars = 8 },
    { "total_before", _ ("Total A"), .width_chars = 8 },
    { "total_after", _ ("Total B"), .width_chars = 8 },
    { "total_change", .width_chars = 9 },
    { "total_margin", "±", .width_chars = 8, .is_optional = TRUE },
    { "total_percent", "%", .width_chars = 8, .is_optional = TRUE },
    { "verdict", .width_chars = 10 },
    { "full_name" },
    { NULL },
  };
  BdTable *table = bd_table_new (label, &bd_change_source, shown);

  bd_table_set_empty_text (table, empty_text);
  bd_page_give_table_menu (table, NULL);
  return table;
}

static gboolean
has_tests (const BdChangeRows *rows)
{
  for (guint i = 0; i < rows->rows.len; i++)
    if (!isnan (rows->rows.items[i].change.p))
      return TRUE;

  return FALSE;
}

static void
show_columns (BdTable *table, BdChangeColumns columns)
{
  gboolean has_totals = (columns & BD_SHOW_TOTALS) != 0;

  for (Figure figure = 0; figure < N_FIGURES; figure++)
    {
      gboolean visible = (figure != FIGURE_MARGIN || (columns & BD_SHOW_MARGIN)) &&
                         (figure != FIGURE_PERCENT || (columns & BD_SHOW_PERCENT));

      bd_table_set_column_visible (table, figure, visible);
      bd_table_set_column_visible (table, N_FIGURES + figure, visible && has_totals);
    }

  bd_table_set_column_visible (table, COLUMN_VERDICT, (columns & BD_SHOW_VERDICT) != 0);
  bd_table_set_column_title (table, FIGURE_BEFORE, has_totals ? _ ("Self A") : _ ("A"));
  bd_table_set_column_title (table, FIGURE_AFTER, has_totals ? _ ("Self B") : _ ("B"));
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

  if (!(columns & BD_SHOW_TOTALS) && sorted >= N_FIGURES && sorted < COLUMN_VERDICT)
    bd_table_set_sort (table, BD_UNSORTED);
  show_columns (table, has_tests (rows) ? columns : columns & ~BD_SHOW_MARGIN);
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
