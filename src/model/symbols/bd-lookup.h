#pragma once

#include "base/bd-interner.h"
#include "symbols/bd-refusal.h"
#include "symbols/bd-symbol-search.h"

/* A look-up is a batch of addresses in one library, with what has been found for each. Every kind
 * of symbol file fills in the same struct, and returns a new reference to the file that it used, or
 * NULL.
 */

/* One function of those that an address lies in. Strings are numbers in BdLookup.strings. */
typedef struct
{
  guint32 name;          /* as the source has it, perhaps mangled */
  guint32 file;          /* BD_NONE if unknown */
  guint32 function_line; /* where it is defined; 0 if unknown */
  guint32 line;          /* being executed, in @file; 0 if unknown */
} BdFoundFrame;

typedef struct
{
  guint32 first; /* in BdLookup.frames: the outermost, and then what is inlined into it */
  guint32 n_frames;
} BdFoundRun;

/* The distinct addresses of one library, and what a source of symbols knows of each. */
typedef struct
{
  const guint64 *addresses; /* ascending */
  guint32 n_addresses;
  BdAllocator *allocator;

  BdFoundRun *runs; /* for each address */
  BD_COLUMN (BdFoundFrame) frames;
  BdInterner strings;
  BdDiagnostic *refusal; /* see bd-refusal.h */
} BdLookup;

/* Borrows both pointers. Returns FALSE if memory ran out. */
gboolean bd_lookup_init (BdLookup *self,
                         const guint64 *addresses,
                         guint32 n_addresses,
                         BdAllocator *allocator);
void bd_lookup_clear (BdLookup *self);

typedef void (*BdLookupFunc) (BdLookup *lookup, gpointer data);

/* Calls @func while @base is added to each address, for a file whose addresses do not start at 0.
 */
void bd_lookup_run_at_base (BdLookup *self, guint64 base, BdLookupFunc func, gpointer data);

/* Returns the index of the first address that is not below @address. */
guint32 bd_lookup_find_first (const BdLookup *self, guint64 address);

/* Gives BD_NONE for the empty text. */
guint32 bd_lookup_add_string (BdLookup *self, BdSlice text);

/* Appends to the frames of address number @index, which must come one after another. A frame
 * without a name is dropped.
 */
void bd_lookup_add_frame (BdLookup *self, guint32 index, BdFoundFrame frame);

/* For a source that knows nothing but a name. One that lists inlined methods gives several frames.
 */
void bd_lookup_add_name (BdLookup *self, guint32 index, BdSlice name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdLookup, bd_lookup_clear)
