#pragma once

#include "app/document/bd-compare-settings.h"
#include "app/document/bd-document.h"
#include "session/bd-compare-request.h"

/* The documents that a window compares, with the settings, the result and the selection that the
 * views of a comparison share. Either both sides have documents or neither has. Main thread only.
 *
 * Signal: changed (BdComparisonDocumentChanges changes)
 */
#define BD_TYPE_COMPARISON_DOCUMENT (bd_comparison_document_get_type ())
G_DECLARE_FINAL_TYPE (BdComparisonDocument,
                      bd_comparison_document,
                      BD,
                      COMPARISON_DOCUMENT,
                      GObject)

/* Adds the actions of the settings to @actions, which must not use them once the pairing is gone.
 */
BdComparisonDocument *bd_comparison_document_new (GActionMap *actions);

/* Returns NULL for a document that is on neither side of any pairing. */
BdComparisonDocument *bd_comparison_document_from_document (BdDocument *document);

/* Copies two arrays of BdDocument. If either is NULL or empty, nothing is compared. */
void
bd_comparison_document_set_sides (BdComparisonDocument *self, GPtrArray *before, GPtrArray *after);
gboolean bd_comparison_document_is_empty (BdComparisonDocument *self);

/* The first of a side's documents gives it its threads and range. */
const GPtrArray *bd_comparison_document_get_side (BdComparisonDocument *self, BdSideIndex side);
GPtrArray *bd_comparison_document_dup_side (BdComparisonDocument *self, BdSideIndex side);

/* The first document's title, and how many more there are. */
char *bd_comparison_document_dup_title (BdComparisonDocument *self, BdSideIndex side);

const BdCompareSettings *bd_comparison_document_get_settings (BdComparisonDocument *self);

/* Sets the state of a setting's action, and consumes a floating @value. */
void
bd_comparison_document_choose (BdComparisonDocument *self, const char *action, GVariant *value);

/* The settings for a new pair of files. */
void bd_comparison_document_reset_settings (BdComparisonDocument *self);

/* A pairing compares only while it is on show. */
void bd_comparison_document_set_active (BdComparisonDocument *self, gboolean active);
BdJobGroup *bd_comparison_document_get_jobs (BdComparisonDocument *self);

/* Whether a comparison has yet to start, as it waits until all runs have their symbols. */
gboolean bd_comparison_document_is_due (BdComparisonDocument *self);

/* The newest outcome: a result, an error, or neither before the first. */
const BdCompareResult *bd_comparison_document_get_result (BdComparisonDocument *self);
const GError *bd_comparison_document_get_error (BdComparisonDocument *self);

/* @text may be NULL. The matches are of the result's catalog, and NULL without a search. */
void bd_comparison_document_set_search (BdComparisonDocument *self, const char *text);
const BdSearch *bd_comparison_document_get_search (BdComparisonDocument *self);

/* A function of the result's catalog, or BD_NONE. */
void bd_comparison_document_select (BdComparisonDocument *self, BdFunctionIndex function);
BdFunctionIndex bd_comparison_document_get_selected (BdComparisonDocument *self);
