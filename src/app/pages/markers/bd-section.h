#pragma once

#include "paint/bd-palette.h"
#include "report/results/bd-event-tables.h"
#include "session/bd-job.h"
#include "widgets/table/bd-table.h"

/* A section of the Markers view is one table, with its details and the key to its colours. */

/* What a section shows for one query. */
typedef struct
{
  BdEventRows events; /* comes first, so that its table's source and painters share one pointer */
  char *count;        /* "4 of 19 requests" */
  guint32 n_janks;    /* on the query's threads, for the page to announce */
  BdRange axis;       /* of the bars */
} BdSectionRows;

/* The source and painters get the BdSectionRows as their data. */
typedef struct
{
  const char *name;  /* for the action that shows it */
  const char *title; /* these three are marked with N_() */
  const char *tooltip;
  const char *empty_text;
  const BdEventTable *table;
  const BdShownColumn *shown;
  BdSortOrder first_order;
  const BdMarkerOrder *orders; /* for each column, if the rows are to be sorted in the worker */

  /* A click selects the row's range, so the rows must not depend on the range, nor on the search.
   */
  gboolean picks_ranges;
  gboolean follows_transforms;

  /* Runs in a worker once the rows are listed. It sets their count, and any axis. */
  void (*measure) (BdSectionRows *rows, const BdQuery *query);

  /* Optional. Shows or hides the columns that depend on what the profile has. */
  void (*choose_columns) (BdTable *table, const BdSectionRows *rows);
  void (*add_details) (const BdSectionRows *rows, BdItem item, GtkBox *details);

  /* Optional: a column of bars, and their parts. */
  guint bar_column;
  BdTablePaintFunc paint_bar;
  guint n_parts;
  gboolean (*has_part) (const BdSectionRows *rows, guint part); /* NULL if all are always there */
  const char *(*get_part_label) (guint part);
  BdColor (*get_part_color) (guint part);
} BdSection;

extern const BdSection bd_list_section;
extern const BdSection bd_summary_section;
extern const BdSection bd_network_section;
extern const BdSection bd_jank_section;
extern const BdSection bd_shift_section;

/* The input of a job that lists the rows of a section. It owns @input. */
typedef struct
{
  BdJobInput *input;
  const BdSection *section;
  BdSortOrder order;
} BdSectionRequest;

void bd_section_request_free (BdSectionRequest *self);

/* A BdJobFunc, which returns BdSectionRows. */
gpointer bd_section_request_run (gpointer self, GCancellable *cancellable, GError **error);
void bd_section_rows_free (BdSectionRows *self);

static inline BdMoment
bd_section_rows_locate (const BdSectionRows *self, BdItem item)
{
  return self->events.table->locate (&self->events, item);
}

/* Returns an empty table above the key to its colours, and sets @table to the former. */
GtkWidget *bd_section_new_view (const BdSection *self, BdTable **table);

/* Puts @rows in the @table of a view that the last function made. */
void bd_section_show_rows (const BdSection *self, BdTable *table, BdSectionRows *rows);

/* The rest are the parts that sections share. */

/* Fills the part of @area that @stretch has of @axis, and at least one pixel. */
void bd_section_paint_bar (GtkSnapshot *snapshot,
                           graphene_rect_t area,
                           BdRange axis,
                           BdRange stretch,
                           BdColor color);

/* Adds the fields of the row's start, thread and process. */
void bd_section_add_place (GtkBox *details, const BdSectionRows *rows, BdItem item);

/* Adds a field with the title and the text that the table has in the column @id. */
void bd_section_add_cell (GtkBox *details, const BdSectionRows *rows, BdItem item, const char *id);

/* Adds a field for a share of @total_ns, unless it is 0. */
void bd_section_add_part (GtkBox *details, const char *name, gint64 part_ns, gint64 total_ns);
void bd_section_add_range_button (GtkBox *details, const char *label);
