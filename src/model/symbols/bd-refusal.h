#pragma once

#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-diagnostic.h"
#include "symbols/bd-symbol-file.h"

/* A refusal is a diagnostic that says why a symbol file was found and not used. It starts as NULL.
 * Of several reasons it keeps the first, but an unreadable file tells the user more than a file of
 * another build, and takes its place.
 */

/* Takes @reason, which may be NULL. */
void bd_refusal_add (BdDiagnostic **refusal, BdDiagnostic *reason);

void bd_refusal_add_other_build (BdDiagnostic **refusal,
                                 const BdSymbolFile *file,
                                 const char *found_id,
                                 const char *recorded_id);

/* A file that is merely absent is no refusal. */
void bd_refusal_add_error (BdDiagnostic **refusal, const BdSymbolFile *file, const GError *error);
