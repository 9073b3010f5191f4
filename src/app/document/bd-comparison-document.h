#pragma once

#include "app/document/bd-compare-settings.h"
#include "app/document/bd-document.h"
#include "session/bd-compare-request.h"

/* A comparison of the documents on two sides, with the settings, the result and the selection that
 * its pages share. Either both sides have documents or neither has. The settings outlast the sides.
 *
 * Properties: one for each setting of bd-compare-settings.c, which is also an action, and `result`.
 *
 * Signal: changed (BdComparisonDocumentChanges changes)
 */
#define BD_TYPE_COMPARISON_DOCUMENT (bd_comparison_document_get_type ())
G_DECLARE_FINAL_TYPE (BdComparisonDocument,
                      bd_comparison_document,
                      BD,
                      COMPARISON_DOCUMENT,
                      BdBaseDocument)

BdComparisonDocument *bd_comparison_document_new (void);

/* Copies two arrays of BdDocument. If either is NULL or empty, nothing is compared. */
void
bd_comparison_document_set_sides (BdComparisonDocument *self, GPtrArray *before, GPtrArray *after);
gboolean bd_comparison_document_is_empty (BdComparisonDocument *self);

/* The first of a side's documents gives it its threads and range. */
const GPtrArray *bd_comparison_document_get_side (BdComparisonDocument *self, BdSideIndex side);
GPtrArray *bd_comparison_document_dup_side (BdComparisonDocument *self, BdSideIndex side);

/* Returns BD_N_SIDES for a document that is on neither side. */
BdSideIndex bd_comparison_document_find_side (BdComparisonDocument *self, BdDocument *document);

/* The side's name: see bd-side-names.h. */
char *bd_comparison_document_dup_title (BdComparisonDocument *self, BdSideIndex side);

const BdCompareSettings *bd_comparison_document_get_settings (BdComparisonDocument *self);

/* It compares only while it is on show. */
void bd_comparison_document_set_active (BdComparisonDocument *self, gboolean active);

/* Whether a comparison has yet to start, as it waits until all runs have their symbols. */
gboolean bd_comparison_document_is_due (BdComparisonDocument *self);

/* The newest outcome: a result, an error, or neither before the first. */
const BdCompareResult *bd_comparison_document_get_result (BdComparisonDocument *self);
const GError *bd_comparison_document_get_error (BdComparisonDocument *self);

/* The matches are of the result's catalog, and NULL without a search. */
const BdSearch *bd_comparison_document_get_search (BdComparisonDocument *self);

/* A function of the result's catalog, or BD_NONE. */
void bd_comparison_document_select (BdComparisonDocument *self, BdFunctionIndex function);
BdFunctionIndex bd_comparison_document_get_selected (BdComparisonDocument *self);
