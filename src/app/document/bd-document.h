#pragma once

#include "app/bd-actions.h"
#include "app/document/bd-base-document.h"
#include "app/document/bd-file-version.h"
#include "paint/bd-palette.h"
#include "session/bd-history.h"
#include "session/bd-query-result.h"
#include "session/bd-session.h"

/* One profile with the query and the selection that all pages share. A query runs in a worker, and
 * a newer one cancels an older.
 *
 * Its properties are also actions. The settings `invert`, `hide-idle`, `frames` and `metric` stand
 * for parts of the query, so undo takes them back, and `color-by` stands apart. The readings are
 * `shown`, `matches` and `selection`.
 *
 * Signals:
 *   changed (BdChanges changes)
 *   failed (const char *message)  a query ran out of memory, and has been taken back
 */
#define BD_TYPE_DOCUMENT (bd_document_get_type ())
G_DECLARE_FINAL_TYPE (BdDocument, bd_document, BD, DOCUMENT, BdBaseDocument)

/* For bd_actions_new(). */
extern const BdCommand bd_document_commands[];

typedef enum
{
  BD_CHANGED_PROFILE = 1 << 0, /* it was replaced: forget every index into the old one */
  BD_CHANGED_QUERY = 1 << 1,   /* at once, before its result is in */

  /* These three come with a new result. */
  BD_CHANGED_COSTS = 1 << 2, /* the breakdown and the function table */
  BD_CHANGED_TREE = 1 << 3,  /* with the costs, or by inversion */
  BD_CHANGED_MATCHES = 1 << 4,

  BD_CHANGED_SELECTION = 1 << 5,
  BD_CHANGED_COLORS = 1 << 6,
  BD_CHANGED_ALL = (1 << 7) - 1,
} BdChanges;

/* @path is "-" for standard input. */
BdDocument *bd_document_new (const char *path, const BdProfile *profile, const BdQuery *query);

/* Returns a document that is made from the same files as @origin. */
BdDocument *
bd_document_new_derived (BdDocument *origin, const BdProfile *profile, const BdQuery *query);

/* The BdFileVersion of each file that was read for it: its own, and then any that were joined to
 * it. Add them before the document is shown.
 */
void bd_document_add_input (BdDocument *self, BdFileVersion *version);
const GPtrArray *bd_document_get_inputs (BdDocument *self);

/* What a document of @path is called. Free it with g_free(). */
char *bd_document_title_for_path (const char *path);

const char *bd_document_get_path (BdDocument *self);
const BdProfile *bd_document_get_profile (BdDocument *self);

/* Swaps in a profile of the same recording, with the same tracks and metrics, such as one with
 * symbols. @function_map gives the new index of each old function, or BD_NONE.
 */
void bd_document_replace_profile (BdDocument *self,
                                  const BdProfile *profile,
                                  const BdFunctionIndex *function_map);

/* Looks for symbols in a worker, and swaps in the profile that has them. The query, its history and
 * the selection stay. A newer call cancels an older one.
 */
void bd_document_symbolicate (BdDocument *self, BdSession *session);
gboolean bd_document_is_symbolicating (BdDocument *self);

/* The session that found its symbols, for opening further files in the same way. */
BdSession *bd_document_dup_session (BdDocument *self);

/* To change the query, set a changed copy. That is one step for undo. */
const BdQuery *bd_document_get_query (BdDocument *self);
BdQuery *bd_document_dup_query (BdDocument *self);
void bd_document_set_query (BdDocument *self, const BdQuery *query);
void bd_document_set_range (BdDocument *self, BdRange range);

/* Replaces the metric and the direction, in the steps of undo too, and returns those that were in
 * force. If they differ, there is no result until the new one is in.
 */
BdMeasure bd_document_swap_measure (BdDocument *self, BdMeasure measure);

/* @step is -1 to undo and 1 to redo. */
gboolean bd_document_can_step (BdDocument *self, int step);
void bd_document_step (BdDocument *self, int step);

/* The newest result, which lags behind the query while a worker runs. It is NULL until the first
 * one for the profile is in.
 */
const BdQueryResult *bd_document_get_result (BdDocument *self);

/* BD_NONE is no selection. Nodes are those of @tree, which may be any tree of the profile. A
 * selection that a tree does not have gives BD_NONE there, and is kept.
 */
BdFunctionIndex bd_document_get_selected_function (BdDocument *self);
gboolean bd_document_has_selection (gpointer self); /* and a result to find it in */
BdNodeIndex bd_document_find_selected_node (BdDocument *self, BdCallTree *tree);
void bd_document_select_function (BdDocument *self, BdFunctionIndex function);
void bd_document_select_node (BdDocument *self, const BdCallTree *tree, BdNodeIndex node);

BdColorBy bd_document_get_color_by (BdDocument *self);
