#pragma once

#include "base/bd-id-map.h"
#include "base/bd-interner.h"
#include "formats/common/bd-mappings.h"
#include "profile/bd-builder.h"

/* The symbol tables that simpleperf embeds in its perf.data. A zeroed value is empty. */
typedef struct
{
  /* private */
  BD_COLUMN (struct BdSimpleperfFile) files;
  BdIdMap by_path;
  BdInterner names;
} BdSimpleperfSymbols;

/* Reads a feature section, whose newer kind @is_protobuf. Gives FALSE if it is malformed. */
gboolean bd_simpleperf_symbols_read (BdSimpleperfSymbols *self,
                                     BdBuilder *builder,
                                     BdSlice bytes,
                                     gboolean is_protobuf);

/* Returns the symbol, still mangled, at the run-time @address in @mapping, or the empty slice. */
BdSlice bd_simpleperf_symbols_find (const BdSimpleperfSymbols *self,
                                    const BdMapping *mapping,
                                    guint64 address);

void bd_simpleperf_symbols_clear (BdSimpleperfSymbols *self);

/* Returns a frame, not yet added, for a @symbol that simpleperf found in the file at @path. A Java
 * method is one function whether it is interpreted or compiled, though each form lies in another
 * file. No slice may point into the builder.
 */
BdFrame
bd_android_frame_describe (BdBuilder *builder, BdSlice symbol, BdSlice path, BdSlice build_id);

gboolean bd_android_path_is_kernel (BdSlice path);
