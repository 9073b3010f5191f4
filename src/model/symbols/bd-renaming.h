#pragma once

#include "profile/bd-builder.h"
#include "symbols/bd-library-lookup.h"
#include "symbols/source-map/bd-script-mapper.h"

/* Builds the profile in which recorded frames are replaced by those that were found for them. */
typedef struct BdRenaming BdRenaming;

/* Borrows both, and fills in the origins and the scripts of @report. */
BdRenaming *bd_renaming_new (const BdProfile *profile, BdSymbolReport *report);
void bd_renaming_free (BdRenaming *self);

void bd_renaming_add_library (BdRenaming *self, const BdLibraryLookup *lookup);

/* Comes after the libraries, since a JIT map may name minified functions. */
void bd_renaming_apply_source_maps (BdRenaming *self, BdSymbolSearch *search);

/* Fails only when memory ran out. */
BdProfile *bd_renaming_finish (BdRenaming *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdRenaming, bd_renaming_free)
