#pragma once

#include <adwaita.h>

#include "app/document/bd-document.h"
#include "widgets/table/bd-table.h"

/* One view of a document. A page is built when it is first shown and lives as long as the document
 * is open. To add one, derive from BdPage, define a BdPageInfo, and list that in bd-pages.c.
 *
 * Signals, for the workspace:
 *   hint (const char *text)
 *   details-changed ()
 */
#define BD_TYPE_PAGE (bd_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (BdPage, bd_page, BD, PAGE, AdwBin)

struct _BdPageClass
{
  AdwBinClass parent_class;

  /* Brings the page up to date. It is called only while the page is on show and the document has
   * an answer, with all the changes since the last call; the first call has BD_CHANGED_ALL.
   */
  void (*update) (BdPage *self, BdChanges changes);

  /* Optional. Whether a widget of the page is working without a BdJob. */
  gboolean (*is_busy) (BdPage *self);

  /* For a page that stands alone. */
  void (*focus_search) (BdPage *self);
};

typedef struct
{
  const char *name;  /* for --view and the `view` action */
  const char *title; /* one word, marked with N_() */
  GType (*get_type) (void);
  gboolean has_legend;      /* it fills boxes by bd_document_get_color_by() */
  gboolean has_own_matches; /* it searches other things than functions, and counts them itself */

  /* It is about more than the document, so it has no timeline, query row, details or keys for
   * transforms around it.
   */
  gboolean stands_alone;

  /* Optional. Whether the document has anything for this page. It must be quick. */
  gboolean (*is_available) (BdDocument *document);

  /* Optional. The page keeps a metric and a direction apart from those of the other pages, and
   * these are its first.
   */
  BdMeasure (*choose_measure) (const BdProfile *profile);

  /* Optional. Appends BdTimeMarks for the timeline, in a worker, even if the page is never built.
   */
  void (*add_marks) (const BdProfile *profile, GArray *marks, GCancellable *cancellable);

  /* Optional. The window has these from when the page is built, with the page as their data. */
  const GActionEntry *actions;
  guint n_actions;
} BdPageInfo;

BdPage *bd_page_new (const BdPageInfo *info, BdDocument *document);

/* Set from `constructed` on, so that is the place for bd_job_new(). */
BdDocument *bd_page_get_document (BdPage *self);

/* Only the current page gets updates. */
void bd_page_set_current (BdPage *self, gboolean current);
gboolean bd_page_is_busy (BdPage *self);

/* For the page's own actions. These do nothing while the page is in no window, as when it is being
 * built. A NULL @text is the empty string.
 */
void bd_page_set_action_state (BdPage *self, const char *name, GVariant *state);
void bd_page_set_action_text (BdPage *self, const char *name, const char *text);
void bd_page_enable_action (BdPage *self, const char *name, gboolean enabled);

/* Puts plain text in the status line, as for what is under the pointer. NULL clears it. */
void bd_page_set_hint (BdPage *self, const char *text);

/* Fills the details pane while this page is on show. NULL gives the selected function's again. */
void bd_page_set_details (BdPage *self, GtkWidget *details);
GtkWidget *bd_page_get_details (BdPage *self);

/* Opens @menu at a point of @widget, which is within the page. A NULL @menu is the one for the
 * selected function.
 */
void bd_page_popup_menu (BdPage *self, GMenuModel *menu, GtkWidget *widget, double x, double y);

/* The same with the table's own items, after those of the menu in gtk/menus.ui that has the id
 * @first, if that is not NULL.
 */
void bd_page_popup_table_menu (BdPage *self, const char *first, BdTable *table, double x, double y);
