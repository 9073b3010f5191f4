#pragma once

#include "session/bd-job.h"

/* What a window can show: either one profile, which is a BdDocument, or a BdComparisonDocument.
 * Main thread only.
 *
 * A control follows a single property. A page has to apply related changes together, so it follows
 * `changed`, whose flags the derived type defines. That comes after the properties' notifications.
 *
 * Properties, whose strings are plain text and never NULL:
 *   title, summary   for the header bar
 *   search           what the user searches for; the only one that others set
 *   search-problem   what is wrong with that expression
 *   busy             whether any of its jobs is running
 *
 * Signal: changed (guint changes)
 */
#define BD_TYPE_BASE_DOCUMENT (bd_base_document_get_type ())
G_DECLARE_DERIVABLE_TYPE (BdBaseDocument, bd_base_document, BD, BASE_DOCUMENT, GObject)

struct _BdBaseDocumentClass
{
  GObjectClass parent_class;
};

/* These take a document of either type. */
const char *bd_base_document_get_title (gpointer self);
const char *bd_base_document_get_search (gpointer self);

/* For bd_job_new(). */
BdJobGroup *bd_base_document_get_jobs (gpointer self);
gboolean bd_base_document_is_busy (gpointer self);

/* Calls @changed (follower, changes, document) now, with every flag, and then on each `changed` for
 * as long as the GObject @follower lives. That keeps the document alive, and may follow only one.
 */
void bd_base_document_follow (gpointer self, GCallback changed, gpointer follower);

/* For the derived types. */
void bd_base_document_emit_changed (gpointer self, guint changes);
