#pragma once

#include "io/json/bd-json-writer.h"
#include "report/table/bd-cell.h"

/* The one description of a table: which columns it has, and how to get its cells and the shape of
 * its tree from the owner's data. The window's BdTable and every writer of a BdReport read it.
 *
 *   enum { SELF, NAME };
 *
 *   static const BdTableColumn columns[] = {
 *     { "name", NAME, BD_TABLE_TEXT, N_("Function") },
 *     { "self", SELF, BD_TABLE_COST, N_("Self") },
 *     { NULL },
 *   };
 *
 *   static BdCell
 *   get_cell (gpointer data, BdItem item, guint field) { ... return bd_cell_cost (...); }
 *
 *   const BdTableSource source = { get_cell, .columns = columns };
 *
 * JSON and CSV have the columns in this order. People see those that a front end chooses, as a list
 * of BdShownColumn.
 */

/* The owner's number for what a row shows: an index into its array, or a node of its tree. It
 * stays the same however the rows are sorted. Items are small, dense numbers.
 */
typedef guint32 BdItem;

typedef enum
{
  BD_TABLE_TEXT,   /* the first of these that is shown carries a tree's indentation */
  BD_TABLE_NUMBER, /* aligned right, and sorted largest first */
  BD_TABLE_COST,   /* the same, with a share */
  BD_TABLE_NESTED, /* an object or an array, which add_nested() writes; CSV holds its JSON text */
} BdTableColumnKind;

typedef enum
{
  BD_NOT_IN_JSON = 1 << 0,
  BD_NOT_IN_CSV = 1 << 1,
  BD_FOR_PEOPLE = BD_NOT_IN_JSON | BD_NOT_IN_CSV,
  BD_DASH_IF_EMPTY = 1 << 2, /* where it is written as text, which has no lines between columns */
  BD_UNSORTABLE = 1 << 3,
} BdTableColumnFlags;

typedef struct
{
  /* The JSON member and the CSV header, so it is permanent. Neighbours such as "work_ms.gc" and
   * "work_ms.layout" form one object in JSON.
   */
  const char *id;
  guint field; /* what the source is asked for */
  BdTableColumnKind kind;
  const char *title; /* marked with N_(), or NULL; so is the tooltip */
  BdTableColumnFlags flags;
  const char *tooltip;
} BdTableColumn;

typedef struct
{
  BdCell (*get_cell) (gpointer data, BdItem item, guint field);

  /* A tree sets the next three. This returns the number of children, which are the items from
   * @first on. The top rows are the children of BD_NONE.
   */
  guint32 (*get_children) (gpointer data, BdItem item, BdItem *first);

  /* Asked for each row in view, so it should not have to make the children. */
  gboolean (*has_children) (gpointer data, BdItem item);

  /* Returns BD_NONE for a top row. */
  BdItem (*get_parent) (gpointer data, BdItem item);

  const BdTableColumn *columns; /* ends with an empty one */

  /* Optional. JSON and CSV leave out the fields that this data lacks. */
  gboolean (*has_field) (gpointer data, guint field);

  /* For nested columns. It may write nothing. */
  void (*add_nested) (gpointer data, BdItem item, guint field, BdJsonWriter *json, const char *key);

  /* In JSON a tree is a flat list with "parent" and "depth", because parsers give up on nesting
   * that real stacks reach. A tree of two levels may name a member for the children instead.
   */
  const char *children_id;
} BdTableSource;

/* A front end's choice of a column for people. A list of them ends with an empty one. */
typedef struct
{
  const char *id;
  const char *title; /* translated; NULL for the column's own */
  gboolean is_hidden;
  gboolean hides_share; /* of a cost, in a report */

  /* In the window. With no width, text columns share the spare room and others fit a usual value.
   * An optional column is left out where the table is too narrow, unless it sorts the rows.
   */
  int width_chars;
  gboolean is_optional;
} BdShownColumn;

/* Siblings that compare equal keep the order of their items. */
typedef struct
{
  guint column; /* a field, or a position in a BdTable; BD_NONE for the order of the items */
  gboolean descending;
} BdSortOrder;

#define BD_UNSORTED ((BdSortOrder){ BD_NONE, FALSE })

/* @id must be that of one of the columns. */
const BdTableColumn *bd_table_source_find (const BdTableSource *self, const char *id);

static inline BdCell
bd_table_source_get_cell (const BdTableSource *self,
                          gconstpointer data,
                          BdItem item,
                          const char *id)
{
  return self->get_cell (bd_unconst (data), item, bd_table_source_find (self, id)->field);
}

/* Translated, and empty if @column has none. */
const char *bd_shown_column_get_title (const BdShownColumn *self, const BdTableColumn *column);
