#pragma once

#include <gtk/gtk.h>

#include "report/table/bd-table-source.h"

/* A sortable table or tree that asks only for the rows in view:
 *
 *   static BdCell
 *   get_cell (gpointer data, BdItem item, guint column) { ... return bd_cell_cost (...); }
 *
 *   static const BdTableSource source = { get_cell };
 *
 *   table = bd_table_new (_("Functions"));
 *   bd_table_add_column (table, _("Self"), BD_TABLE_COST, 0);
 *   bd_table_add_column (table, _("Function"), BD_TABLE_TEXT, 0);
 *   bd_table_set_sort (table, (BdSortOrder){ 0, TRUE });
 *   bd_table_set_rows (table, &source, self, n_functions);
 *
 * Signals, which tell only of what the user did. An item is a guint.
 *   selection-changed (item)   BD_NONE when Escape cleared it
 *   activated (item)           Enter or a double click
 *   toggled (item)             Space or a click on the row's check box
 *   expansion-changed ()
 *   sort-changed ()            only in a presorted table
 *   context-menu (item, x, y)  at doubles in the table's coordinates; the item is selected first
 *
 * Actions: table.copy-row, table.copy-all, table.expand-subtree, table.toggle-expanded.
 */
#define BD_TYPE_TABLE (bd_table_get_type ())
G_DECLARE_FINAL_TYPE (BdTable, bd_table, BD, TABLE, GtkWidget)

typedef enum
{
  BD_TABLE_TEXT,   /* the first of these carries a tree's indentation */
  BD_TABLE_NUMBER, /* aligned right, and sorted largest first */
  BD_TABLE_COST,   /* the same, with room for a share */
} BdTableColumnKind;

/* @label names the table for screen readers. */
BdTable *bd_table_new (const char *label);

/* Returns the column's number, counting from 0. With a @width_chars of 0, text columns share the
 * spare width and the others fit a usual value.
 */
guint
bd_table_add_column (BdTable *self, const char *title, BdTableColumnKind kind, int width_chars);
void bd_table_set_column_title (BdTable *self, guint column, const char *title);
void bd_table_set_column_tooltip (BdTable *self, guint column, const char *tooltip);
void bd_table_set_column_visible (BdTable *self, guint column, gboolean visible);
void bd_table_set_column_sortable (BdTable *self, guint column, gboolean sortable);

/* The column is left out where the table is too narrow for all, unless the rows are sorted by it.
 */
void bd_table_set_column_optional (BdTable *self, guint column);

/* Paints a cell within @area. @data is that of the rows. */
typedef void (*BdTablePaintFunc) (gpointer data,
                                  BdItem item,
                                  GtkSnapshot *snapshot,
                                  const graphene_rect_t *area);

/* Shows a column as pictures. Its cells still serve for sorting, copying and screen readers. */
void bd_table_set_column_painter (BdTable *self, guint column, BdTablePaintFunc paint);

/* Leaves sorting to the owner, who can do it in a worker: rows stay in the order of their items,
 * and a new order emits `sort-changed`. Call it before there are rows.
 */
void bd_table_set_presorted (BdTable *self);

/* These replace all rows and clear the selection. The sort order stays. @source is static, and
 * @data must live until the rows are replaced or the table is disposed.
 */
void bd_table_set_rows (BdTable *self, const BdTableSource *source, gpointer data, guint32 n_items);
void bd_table_set_tree (BdTable *self, const BdTableSource *source, gpointer data);
void bd_table_clear (BdTable *self);

/* Clears the table, and gives the reason until its rows are next changed. */
void bd_table_show_error (BdTable *self, const GError *error);

/* Asks for the cells in view again. The rows and their order stay. */
void bd_table_refresh (BdTable *self);

/* Shown when there are no rows. */
void bd_table_set_empty_text (BdTable *self, const char *text);

/* Makes one click activate a row, as in a menu. */
void bd_table_set_single_click (BdTable *self, gboolean single_click);

BdSortOrder bd_table_get_sort (BdTable *self);
void bd_table_set_sort (BdTable *self, BdSortOrder order);

guint32 bd_table_get_n_rows (BdTable *self);
BdItem bd_table_get_item (BdTable *self, guint32 row);

/* BD_NONE is no selection. Selecting opens the item's ancestors and scrolls to it. */
BdItem bd_table_get_selected (BdTable *self);
void bd_table_select (BdTable *self, BdItem item);

/* Opens the item's ancestors and scrolls to it. */
void bd_table_reveal (BdTable *self, BdItem item);

gboolean bd_table_is_expanded (BdTable *self, BdItem item);

/* Opens each of @items, in one pass over the rows. */
void bd_table_expand (BdTable *self, const BdItem *items, guint n_items);

/* The item at the top of the view, or BD_NONE; and the way back to it once the rows are new. */
BdItem bd_table_get_top_item (BdTable *self);
void bd_table_set_top_item (BdTable *self, BdItem item);

/* Returns a context menu: @first, which may be NULL, then the table's own items. They work in a
 * popover within @host, which must not outlive the table.
 */
GMenuModel *bd_table_new_menu (BdTable *self, GMenuModel *first, GtkWidget *host);

/* Tab-separated lines, as they are copied: one row, or the titles and all rows. */
char *bd_table_dup_row_text (BdTable *self, BdItem item);
char *bd_table_dup_text (BdTable *self);

/* What a screen reader is told about the selection. */
char *bd_table_dup_description (BdTable *self);
