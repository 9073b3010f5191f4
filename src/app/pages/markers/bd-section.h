#pragma once

#include "paint/bd-palette.h"
#include "report/results/bd-event-tables.h"
#include "widgets/table/bd-table.h"

/* What a section shows for one query. */
typedef struct
{
  BdEventRows events; /* comes first, so that its table's source and painters share one pointer */
  char *count;        /* "4 of 19 requests" */
  guint32 n_janks;    /* on the query's threads, for the page to announce */
  BdRange axis;       /* of the bars */
} BdSectionRows;

/* One table of the Markers page. Its source and painters get the BdSectionRows as their data. */
typedef struct
{
  const char *name;
  const char *title; /* these three are marked with N_() */
  const char *tooltip;
  const char *empty_text;
  const BdTableSource *source;
  const BdShownColumn *shown;

  /* A click selects the row's range, so the rows must not depend on the range, nor on the search.
   */
  gboolean picks_ranges;

  /* Sets the first order, and any painters. */
  void (*prepare) (BdTable *table);

  /* Runs in a worker. @order matters only to a table that is presorted. */
  gboolean (*fill) (BdSectionRows *rows,
                    const BdQuery *query,
                    BdSortOrder order,
                    GCancellable *cancellable,
                    GError **error);

  /* What identifies a row from one query to the next. */
  guint64 (*get_key) (const BdSectionRows *rows, BdItem item);
  BdRange (*get_range) (const BdSectionRows *rows, BdItem item);
  void (*add_details) (const BdSectionRows *rows, BdItem item, GtkBox *details);

  /* Optional: the parts of its bars. */
  guint n_parts;
  const char *(*get_part_label) (guint part);
  BdColor (*get_part_color) (guint part);
} BdSection;

extern const BdSection bd_list_section;
extern const BdSection bd_summary_section;
extern const BdSection bd_network_section;
extern const BdSection bd_jank_section;

void bd_section_rows_free (BdSectionRows *self);

/* Returns a key to the colours of the section's bars. */
GtkWidget *bd_section_new_legend (const BdSection *self);

/* The rest are the parts that sections share. */

/* Fills the part of @area that @stretch has of @axis, and at least one pixel. */
void bd_section_paint_bar (GtkSnapshot *snapshot,
                           graphene_rect_t area,
                           BdRange axis,
                           BdRange stretch,
                           BdColor color);

/* Start, thread and process. */
void bd_section_add_place (GtkBox *details,
                           const BdProfile *profile,
                           BdTrackIndex track,
                           gint64 start_ns);

/* Adds a field for a share of @total_ns, unless it is 0. */
void bd_section_add_part (GtkBox *details, const char *name, gint64 part_ns, gint64 total_ns);
void bd_section_add_range_button (GtkBox *details, const char *label);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSectionRows, bd_section_rows_free)
