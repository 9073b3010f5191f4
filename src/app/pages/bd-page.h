#pragma once

#include <adwaita.h>

#include "app/document/bd-comparison-document.h"
#include "app/document/bd-document.h"
#include "paint/image/bd-image-file.h"
#include "paint/image/bd-view-images.h"
#include "widgets/table/bd-table.h"

/* One view of a document, or of a comparison. A page is built when it is first shown, lives as long
 * as its document is open, and works only while it is on show. A page may hold pages of its own, as
 * Functions and Compare do. To add a view, derive from BdPage, define a BdPageInfo, and
 * list that in bd-pages.c. Unless a page says otherwise, the focus goes to its first table or
 * canvas.
 *
 * Signals, which only the outermost page emits:
 *   hint (const char *text)
 *   details-changed ()
 */
#define BD_TYPE_PAGE (bd_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (BdPage, bd_page, BD, PAGE, AdwBin)

struct _BdPageClass
{
  AdwBinClass parent_class;

  /* All of these are optional.
   *
   * Brings the page up to date with all of its document's changes since the last call, and with
   * every flag the first time. It is called only while the page is on show, and for a BdDocument
   * only while that has a result.
   */
  void (*update) (BdPage *self, guint changes);

  /* Whether a widget of the page is working without a BdJob. */
  gboolean (*is_busy) (BdPage *self);

  /* The page keeps a metric and a direction apart from those of the other pages, and these are its
   * first. They are in the document's query for as long as the page is on show.
   */
  BdMeasure (*choose_measure) (const BdProfile *profile);

  /* For a page that is a picture. It fails with a sentence on why there is no image now. */
  BdImage *(*create_image) (BdPage *self, GError **error);

  /* Words any text that the picture keeps again, since an image is in English. */
  void (*reword) (BdPage *self);
};

/* What is known of a page before it is built. */
typedef struct
{
  const char *name;  /* for the action that shows it */
  const char *title; /* short, and marked with N_() */
  GType (*get_type) (void);
  gboolean has_legend;      /* it fills boxes by bd_document_get_color_by() */
  gboolean ignores_query;   /* so the timeline and the row of the query are not shown with it */
  gboolean has_own_matches; /* it searches other things than functions, and counts them itself */

  /* Optional. Whether the profile has anything for this page. It must be quick. */
  gboolean (*is_available) (const BdProfile *profile);

  /* Optional. The window has these, and the page's own BD_PARAM_SETTING and BD_PARAM_READING
   * properties, from when the page is built. They are first asked for their states before the first
   * update.
   */
  const BdCommand *commands;
} BdPageInfo;

/* Shows the page of @info in @stack, and first builds it for @document if it is not there. */
BdPage *bd_page_show (GtkStack *stack, const BdPageInfo *info, gpointer document);

/* These are set from `constructed` on. Call the one that fits the page's document. */
const BdPageInfo *bd_page_get_info (BdPage *self);
BdDocument *bd_page_get_document (BdPage *self);
BdComparisonDocument *bd_page_get_comparison (BdPage *self);

/* Returns the page's one job of this kind, whose owner is the page. It ends with the page. */
BdJob *bd_page_get_job (gpointer self, const BdJobKind *kind);

/* Whether the page or its document still waits for a worker. */
gboolean bd_page_is_busy (BdPage *self);

/* What the image of a page of a BdDocument is about. */
BdImageSubject bd_page_get_image_subject (BdPage *self);

/* For a page whose class has `create_image`. Without an @output, it only checks that there is an
 * image now. The image is in English, whatever the locale.
 */
gboolean
bd_page_write_image (BdPage *self, const BdImageOptions *options, BdOutput *output, GError **error);

/* Derives the states of the page's commands again, and which are enabled. That happens by itself
 * after each update and each command.
 */
void bd_page_refresh_actions (gpointer self);

/* For a command that has only a name. It does nothing while the page is in no window, as when it is
 * being built. A NULL @text is the empty string.
 */
void bd_page_set_action_text (BdPage *self, const char *name, const char *text);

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

/* Has @table, which will lie within a page, always open that menu. @first is static. */
void bd_page_give_table_menu (BdTable *table, const char *first);
