#pragma once

#include "app/pages/bd-page.h"
#include "paint/bd-palette.h"
#include "report/results/bd-event-tables.h"
#include "widgets/table/bd-table.h"

/* A page within the Markers view: one table, which its BdSection describes.
 *
 * Signal: rows-changed ()
 */
#define BD_TYPE_SECTION_PAGE (bd_section_page_get_type ())
G_DECLARE_FINAL_TYPE (BdSectionPage, bd_section_page, BD, SECTION_PAGE, BdPage)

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
  BdPageInfo page;
  const char *tooltip; /* these two are marked with N_() */
  const char *empty_text;
  const BdTableSource *source;
  const BdShownColumn *shown;

  /* A click selects the row's range, so the rows must not depend on the range, nor on the search.
   */
  gboolean picks_ranges;
  gboolean follows_transforms;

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

/* NULL until they are in. */
const BdSectionRows *bd_section_page_get_rows (BdSectionPage *self);

/* Makes the range of the selected row that of the query. */
void bd_section_page_select_range (BdSectionPage *self);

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
