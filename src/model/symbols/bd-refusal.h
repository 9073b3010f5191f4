#pragma once

#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-diagnostic.h"
#include "symbols/bd-library-id.h"
#include "symbols/bd-symbol-file.h"

/* A refusal records that a symbol file was found and not used, so that the user can be told why. */

/* In order of how much they tell the user. */
typedef enum
{
  BD_REFUSAL_NONE,
  BD_REFUSAL_OTHER_BUILD,
  BD_REFUSAL_BROKEN,
} BdRefusalKind;

/* Why a file that was found for a library was not used. Of several, it keeps the first of the most
 * telling kind. A zeroed one is empty.
 */
typedef struct
{
  BdRefusalKind kind;
  BdDiagnostic *reason;
} BdRefusal;

void bd_refusal_add_other_build (BdRefusal *self,
                                 const BdSymbolFile *file,
                                 const char *found_id,
                                 const char *recorded_id);

/* A file that is merely absent is no refusal. */
void bd_refusal_add_error (BdRefusal *self, const BdSymbolFile *file, const GError *error);
void bd_refusal_merge (BdRefusal *self, const BdRefusal *other);
void bd_refusal_clear (BdRefusal *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdRefusal, bd_refusal_clear)
