#pragma once

#include "report/table/bd-table-layout.h"
#include "widgets/table/bd-cell-painter.h"
#include "widgets/table/bd-table.h"

/* What the files of BdTable share: its state, and the calls between its header, body and input. */

typedef struct
{
  const BdTableColumn *described;
  int width_chars;
  gboolean is_optional;
  BdTablePaintFunc paint;
  GtkWidget *button; /* its visibility is the column's */
  GtkLabel *title;
  GtkImage *arrow;
} BdHeaderColumn;

#define BD_TYPE_TABLE_BODY (bd_table_body_get_type ())
G_DECLARE_FINAL_TYPE (BdTableBody, bd_table_body, BD, TABLE_BODY, GtkWidget)

struct _BdTable
{
  GtkWidget parent_instance;

  GtkWidget *scroller;
  BdTableBody *body;
  GtkWidget *empty_label;
  char *empty_text;
  GSimpleActionGroup *actions;

  char *label;
  const BdTableSource *source;
  GArray *columns; /* of BdHeaderColumn */
  GArray *spans;   /* of BdColumnSpan, one for each column */
  BdSortOrder order;
  gboolean presorted;
  gpointer data;
  BdOutline *outline; /* never NULL */
  BdItem selected;
  guint32 selected_row; /* BD_NONE also when the item lies under a closed one */
  gboolean single_click;
  BdSearch *search;
  gint64 used_us; /* when it last had a click or the focus */
};

static inline BdHeaderColumn *
bd_table_get_column (BdTable *self, guint column)
{
  return &g_array_index (self->columns, BdHeaderColumn, column);
}

static inline const BdColumnSpan *
bd_table_get_span (BdTable *self, guint column)
{
  return &g_array_index (self->spans, BdColumnSpan, column);
}

/* bd-table.c */

/* With the marks of the search. */
BdCell bd_table_get_cell (BdTable *self, BdItem item, guint column);

/* Follows any change to the outline's rows. */
void bd_table_rows_changed (BdTable *self);

/* Selects @row, or nothing for BD_NONE, on the user's behalf. */
void bd_table_choose_row (BdTable *self, guint32 row);

/* The first text column that is visible, or BD_NONE. */
guint bd_table_get_name_column (BdTable *self);

/* bd-table-header.c */

void bd_table_header_add (BdTable *self, const BdShownColumn *shown);
void bd_table_header_update (BdTable *self);
int bd_table_header_get_height (BdTable *self);

/* Lays out the columns too. */
void bd_table_header_allocate (BdTable *self, int width);

/* bd-table-input.c */

void bd_table_input_attach (BdTable *self);

/* bd-table-text.c */

/* The whole text of a cell. */
char *bd_table_dup_cell_text (BdTable *self, BdItem item, guint column);

/* bd-table-body.c: the rows in view, and scrolling. */

typedef enum
{
  BD_ROW_PART_OTHER,
  BD_ROW_PART_EXPANDER,
  BD_ROW_PART_CHECK,
} BdRowPart;

typedef enum
{
  BD_SCROLL_NEAREST,
  BD_SCROLL_CENTER, /* unless the row is in view already */
  BD_SCROLL_TOP,
} BdScrollMode;

BdTableBody *bd_table_body_new (BdTable *table);
BdCellPainter *bd_table_body_get_painter (BdTableBody *self);

/* Has the rows painted afresh. */
void bd_table_body_invalidate (BdTableBody *self);

/* Takes effect once the body has a size. */
void bd_table_body_scroll_to (BdTableBody *self, guint32 row, BdScrollMode mode);

/* Returns the row at a point, or BD_NONE. @part may be NULL. */
guint32 bd_table_body_pick (BdTableBody *self, double x, double y, BdRowPart *part);

/* Where the row's text begins, in the body's coordinates. */
graphene_point_t bd_table_body_locate (BdTableBody *self, guint32 row);
guint32 bd_table_body_get_page_rows (BdTableBody *self);
