#pragma once

#include "symbols/bd-lookup.h"
#include "symbols/bd-symbol-report.h"
#include "symbols/bd-symbol-search.h"

/* Names the frames of one library, by trying each kind of symbol file in turn. */

/* Of a frame whose file offset could not be converted. It sorts last. */
#define BD_NO_ADDRESS G_MAXUINT64

/* A frame that wants a name. */
typedef struct
{
  guint64 address;
  BdFrameIndex frame;
} BdWantedFrame;

/* The work on one library, which needs nothing of any other's. A zeroed one is empty. */
typedef struct
{
  BD_COLUMN (BdWantedFrame) wanted; /* in any order */
  BD_COLUMN (guint64) addresses;
  BdLookup found;
} BdLibraryLookup;

/* Names the wanted frames of @library from the best source that @search leads to. */
BdSymbolOutcome bd_library_lookup_run (BdLibraryLookup *self,
                                       const BdProfile *profile,
                                       BdLibraryIndex library,
                                       BdSymbolSearch *search,
                                       BdAllocator *allocator,
                                       GCancellable *cancellable);

void bd_library_lookup_clear (BdLibraryLookup *self);

/* Tells whether any source could name such an address in @library. */
gboolean
bd_library_lookup_accepts (const BdProfile *profile, BdLibraryIndex library, BdAddressKind kind);
