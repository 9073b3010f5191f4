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

struct _BdChangeTable
{
  AdwBin parent_instance;

  BdTable *table;
  BdChangeRows *rows;
  BdDiffColors colors;
};

G_DEFINE_FINAL_TYPE (BdChangeTable, bd_change_table, ADW_TYPE_BIN)

static guint selected_signal;
static guint activated_signal;

static const BdChangeRow *
get_row (BdChangeTable *self, BdItem item)
{
  return item != BD_NONE ? &self->rows->rows.items[item] : NULL;
}

static guint32
get_color (const BdChange *change, gpointer data)
{
  const BdChangeTable *self = data;

  return bd_diff_get_text_color (bd_style_get_palette (), self->colors,
                                 bd_diff_get_strength (change, 0));
}

static void
selection_changed_cb (BdChangeTable *self, BdItem item)
{
  g_signal_emit (self, selected_signal, 0, get_row (self, item));
}

static void
activated_cb (BdChangeTable *self, BdItem item)
{
  g_signal_emit (self, activated_signal, 0, get_row (self, item));
}

static void
bd_change_table_dispose (GObject *object)
{
  BdChangeTable *self = BD_CHANGE_TABLE (object);

  if (self->rows != NULL)
    bd_table_clear (self->table);
  g_clear_pointer (&self->rows, bd_change_rows_free);

  G_OBJECT_CLASS (bd_change_table_parent_class)->dispose (object);
}

static void
bd_change_table_class_init (BdChangeTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = bd_change_table_dispose;

  selected_signal = g_signal_new ("selected", BD_TYPE_CHANGE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  activated_signal = g_signal_new ("activated", BD_TYPE_CHANGE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
bd_change_table_init (BdChangeTable *self)
{
}

BdChangeTable *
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
  BdChangeTable *self = g_object_new (BD_TYPE_CHANGE_TABLE, NULL);

  self->table = bd_table_new (label, &bd_change_source, shown);
  bd_table_set_empty_text (self->table, empty_text);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->table));

  g_signal_connect_object (self->table, "selection-changed", G_CALLBACK (selection_changed_cb),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->table, "activated", G_CALLBACK (activated_cb), self,
                           G_CONNECT_SWAPPED);
  bd_page_give_table_menu (self->table, NULL);
  return self;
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
bd_change_table_take_rows (BdChangeTable *self,
                           BdChangeRows *rows,
                           const char *subject,
                           BdChangeColumns columns)
{
  guint sorted = bd_table_get_sort (self->table).column;
  g_autoptr (GError) error = NULL;

  bd_table_clear (self->table);
  g_clear_pointer (&self->rows, bd_change_rows_free);
  self->rows = rows;

  if (!(columns & BD_SHOW_TOTALS) && sorted >= N_FIGURES && sorted < COLUMN_VERDICT)
    bd_table_set_sort (self->table, BD_UNSORTED);
  show_columns (self->table, has_tests (rows) ? columns : columns & ~BD_SHOW_MARGIN);
  bd_table_set_column_title (self->table, COLUMN_NAME, subject);
  rows->get_color = get_color;
  rows->color_data = self;
  if (bd_allocator_check (&rows->allocator, &error))
    bd_table_set_rows (self->table, rows, rows->rows.len);
  else
    bd_table_show_error (self->table, error);
}

void
bd_change_table_set_colors (BdChangeTable *self, BdDiffColors colors)
{
  self->colors = colors;
  bd_table_refresh (self->table);
}

void
bd_change_table_select_function (BdChangeTable *self, BdFunctionIndex function)
{
  BdItem selected = bd_table_get_selected (self->table);
  BdItem found = BD_NONE;

  if (selected != BD_NONE && get_row (self, selected)->function == function)
    return;

  for (BdItem item = 0; function != BD_NONE && item < self->rows->rows.len && found == BD_NONE;
       item++)
    if (get_row (self, item)->function == function)
      found = item;

  bd_table_select (self->table, found);
}

char *
bd_change_table_describe (BdChangeTable *self, const BdChangeRow *row)
{
  if (row == NULL)
    return NULL;

  g_auto (BdCell) cell = bd_table_source_get_cell (
      &bd_change_source, self->rows, (BdItem) (row - self->rows->rows.items), "full_name");
  g_autofree char *name = bd_cell_format_text (&cell);
  const char *verdict = bd_change_row_get_verdict (row);
  g_autofree char *change =
      bd_describe_change (&row->change, row->unit, verdict[0] != '\0' ? verdict : NULL);

  return g_strdup_printf ("%s: %s", name, change);
}
