#pragma once

#include "document/bd-compare-question.h"
#include "document/bd-document.h"

/* The documents that a window compares, with the settings, the result and the selection that the
 * views of a comparison share. Either both sides have documents or neither has. Main thread only.
 *
 * Signal: changed (BdPairingChanges changes)
 */
#define BD_TYPE_PAIRING (bd_pairing_get_type ())
G_DECLARE_FINAL_TYPE (BdPairing, bd_pairing, BD, PAIRING, GObject)

/* Adds the actions of the settings to @actions, which must not use them once the pairing is gone.
 */
BdPairing *bd_pairing_new (GActionMap *actions);

/* Returns NULL for a document that is on neither side of any pairing. */
BdPairing *bd_pairing_from_document (BdDocument *document);

/* Copies two arrays of BdDocument. If either is NULL or empty, nothing is compared. */
void bd_pairing_set_sides (BdPairing *self, GPtrArray *before, GPtrArray *after);
gboolean bd_pairing_is_empty (BdPairing *self);

/* The first of a side's documents gives it its threads and range. */
const GPtrArray *bd_pairing_get_side (BdPairing *self, BdSideIndex side);
GPtrArray *bd_pairing_dup_side (BdPairing *self, BdSideIndex side);

/* The first document's title, and how many more there are. */
char *bd_pairing_dup_title (BdPairing *self, BdSideIndex side);

const BdCompareSettings *bd_pairing_get_settings (BdPairing *self);

/* Sets the state of a setting's action, and consumes a floating @value. */
void bd_pairing_choose (BdPairing *self, const char *action, GVariant *value);

/* The settings for a new pair of files. */
void bd_pairing_reset_settings (BdPairing *self);

/* A pairing compares only while it is on show. */
void bd_pairing_set_active (BdPairing *self, gboolean active);
BdJobGroup *bd_pairing_get_jobs (BdPairing *self);

/* Whether a comparison has yet to start, as it waits until all runs have their symbols. */
gboolean bd_pairing_is_due (BdPairing *self);

/* The newest outcome: a result, an error, or neither before the first. */
const BdCompareResult *bd_pairing_get_result (BdPairing *self);
const GError *bd_pairing_get_error (BdPairing *self);

/* @text may be NULL. The matches are of the result's catalog, and NULL without a search. */
void bd_pairing_set_search (BdPairing *self, const char *text);
const BdSearch *bd_pairing_get_search (BdPairing *self);

/* A function of the result's catalog, or BD_NONE. */
void bd_pairing_select (BdPairing *self, BdFunctionIndex function);
BdFunctionIndex bd_pairing_get_selected (BdPairing *self);
