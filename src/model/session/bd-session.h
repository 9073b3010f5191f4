#pragma once

#include "formats/bd-archive-path.h"
#include "symbols/bd-symbol-search.h"

/* A session is what one window, or one run of a command, keeps from request to request: its open
 * archives, and where it looks for symbols. Immutable, reference-counted and safe from any thread.
 *
 * A request is a plain struct that holds all on which a piece of work depends, with a function that
 * runs it and blocks. There is one to open, to edit, to find symbols, to compare and to save. The
 * command line fills one in from its options, with borrowed fields, and runs it at once. The window
 * fills in one that owns its fields, and gives it to a BdJob, which frees it.
 */
typedef struct
{
  BdOpenArchives *archives;
  BdSymbolSearch *symbols;
} BdSession;

/* The first two are as for bd_symbol_search_new(). A session that follows a @previous one takes
 * over its archives, and looks for symbols afresh. @previous may be NULL.
 */
BdSession *bd_session_new (const char *const *symbol_places,
                           BdSymbolSearchFlags symbol_flags,
                           const BdSession *previous);
BdSession *bd_session_ref (BdSession *self);
void bd_session_unref (BdSession *self);

/* bd_symbolicate() for a @profile that was read from @path. */
BdProfile *bd_session_symbolicate (const BdSession *self,
                                   const char *path,
                                   const BdProfile *profile,
                                   GCancellable *cancellable,
                                   GError **error);

/* Finds the symbols of a profile that is already on show. */
typedef struct
{
  BdSession *session;
  char *path;
  BdProfile *profile;
} BdSymbolRequest;

/* Both fields are NULL if there was nothing to look up. */
typedef struct
{
  BdProfile *profile;
  BdFunctionIndex *function_map; /* see bd_symbolicate_map_functions() */
} BdSymbolResult;

BdSymbolRequest *
bd_symbol_request_new (BdSession *session, const char *path, const BdProfile *profile);
void bd_symbol_request_free (BdSymbolRequest *self);

BdSymbolResult *
bd_symbol_request_run (const BdSymbolRequest *self, GCancellable *cancellable, GError **error);
void bd_symbol_result_free (BdSymbolResult *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSession, bd_session_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSymbolResult, bd_symbol_result_free)
