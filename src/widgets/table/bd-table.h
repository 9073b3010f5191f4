#pragma once

#include <gtk/gtk.h>

#include "analysis/query/bd-search.h"
#include "report/bd-report.h"

/* A sortable table or tree that shows a BdTableSource, and asks only for the rows in view:
 *
 *   static const BdShownColumn shown[] = { { "self" }, { "name" }, { NULL } };
 *
 *   table = bd_table_new (_("Functions"), &bd_function_source, shown);
 *   bd_table_set_sort (table, (BdSortOrder){ 0, TRUE });
 *   bd_table_set_rows (table, &rows, n_functions);
 *
 * A column's number is its position among those that were given as shown.
 *
 * Signals, which tell only of what the user did. An item is a guint.
 *   selection-changed (item)   BD_NONE when Escape cleared it
 *   activated (item)           Enter or a double click
 *   toggled (item)             Space or a click on the row's check box
 *   expansion-changed ()
 *   sort-changed ()            only in a presorted table
 *   context-menu (item, x, y)  at doubles in the table's coordinates; the item is selected first
 *
 * Actions: table.copy-row, table.copy-all, table.expand-subtree, table.toggle-expanded. Its menu
 * also has win.export-table, which the window answers with bd_table_find_current().
 */
#define BD_TYPE_TABLE (bd_table_get_type ())
G_DECLARE_FINAL_TYPE (BdTable, bd_table, BD, TABLE, GtkWidget)

/* @label names the table for screen readers. @source is static. */
BdTable *bd_table_new (const char *label, const BdTableSource *source, const BdShownColumn *shown);

void bd_table_set_column_title (BdTable *self, guint column, const char *title);
void bd_table_set_column_tooltip (BdTable *self, guint column, const char *tooltip);
void bd_table_set_column_visible (BdTable *self, guint column, gboolean visible);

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

/* These replace all rows, and clear the selection and the search. The sort order stays. @data must
 * live until the rows are replaced or the table is disposed. A tree ignores @n_items.
 */
void bd_table_set_rows (BdTable *self, gpointer data, guint32 n_items);
void bd_table_clear (BdTable *self);

/* Clears the table, and gives the reason until its rows are next changed. */
void bd_table_show_error (BdTable *self, const GError *error);

/* Asks for the cells in view again. The rows and their order stay. */
void bd_table_refresh (BdTable *self);

/* Marks the functions that match, and dims the others. @search is of their profile, or NULL. */
void bd_table_set_search (BdTable *self, const BdSearch *search);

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

/* Opens the item's ancestors and scrolls to it. Returns its row. */
guint32 bd_table_reveal (BdTable *self, BdItem item);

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

/* Writes the rows on show, in their order. People get the visible columns, and programs all.
 * There must be rows. Fails only when memory runs out.
 */
gboolean bd_table_export (BdTable *self, BdReportFormat format, BdOutput *output, GError **error);

/* Of the tables on screen within @root, the one that was used last, or else the first; or NULL. */
BdTable *bd_table_find_current (GtkWidget *root);

/* What a screen reader is told about the selection. */
char *bd_table_dup_description (BdTable *self);
