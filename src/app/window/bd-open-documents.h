#pragma once

#include "app/pages/bd-page.h"
#include "app/window/bd-load-plan.h"

/* What one window has open, and which of that it shows. One profile is in front. If there is a
 * comparison, that profile is one of its runs.
 *
 * Properties:
 *   document  the BdDocument in front, or NULL
 *   screen    what fills the window: start, loading, error, workspace or comparison. It is also
 *             notified whenever the view or the runs of the comparison may have changed
 * and these, which are also actions:
 *   view      a BdPageInfo's name. Until a document is on show, any is taken on trust
 *   search    which outlasts the documents
 *   side      a or b while a side of the comparison is being explored, and else empty
 *
 * Signal: message (const char *text), to be shown for a moment
 */
#define BD_TYPE_OPEN_DOCUMENTS (bd_open_documents_get_type ())
G_DECLARE_FINAL_TYPE (BdOpenDocuments, bd_open_documents, BD, OPEN_DOCUMENTS, GObject)

/* For bd_actions_new(). */
extern const BdCommand bd_open_documents_commands[];

BdOpenDocuments *bd_open_documents_new (void);

/* NULL when nothing is open. */
BdDocument *bd_open_documents_get_front (BdOpenDocuments *self);

/* There is always one, though it may be empty. */
BdComparisonDocument *bd_open_documents_get_comparison (BdOpenDocuments *self);

/* One of those two, or NULL unless the screen shows a document. */
BdBaseDocument *bd_open_documents_get_shown (BdOpenDocuments *self);
const BdPageInfo *bd_open_documents_get_view (BdOpenDocuments *self);

/* Whether a document is on show and there is anything for @view. */
gboolean bd_open_documents_offer_view (BdOpenDocuments *self, const BdPageInfo *view);

/* Returns the document in front and all that it is compared with, in an array that holds
 * references. */
GPtrArray *bd_open_documents_list (BdOpenDocuments *self);

/* Returns the BdFileVersion of each file that those were read from. They are borrowed. */
GPtrArray *bd_open_documents_list_inputs (BdOpenDocuments *self);

/* Brings @document to the front. That ends the comparison, unless it is one of its runs. */
void bd_open_documents_show (BdOpenDocuments *self, BdDocument *document);

/* A plan that keeps both sides as they are. */
BdLoadPlan *bd_open_documents_plan_sides (BdOpenDocuments *self);

/* Ends a load with the documents that @plan keeps: as a comparison, or the first alone if a side
 * has none.
 */
void bd_open_documents_show_plan (BdOpenDocuments *self, const BdLoadPlan *plan);

/* Covers the documents with the loading screen, or with an @error, or with neither. */
void bd_open_documents_cover (BdOpenDocuments *self, gboolean is_loading, const char *error);
gboolean bd_open_documents_is_loading (BdOpenDocuments *self);
const char *bd_open_documents_get_error (BdOpenDocuments *self);

/* The side that an action's parameter names, as a or b. */
BdSideIndex bd_side_from_id (const char *id);
