#pragma once

#include "base/bd-id-map.h"
#include "symbols/pdb/bd-pdb.h"

/* One module of a PDB, indexed for a look-up: its procedures, its lines, and the files that they
 * refer to. A file is known by the offset of its entry in the module's list of checksums.
 */

/* The kinds of symbol records. */
typedef enum
{
  BD_S_THUNK32 = 0x1102,
  BD_S_LPROC32 = 0x110f,
  BD_S_GPROC32 = 0x1110,
  BD_S_SEPCODE = 0x1132,
  BD_S_LPROC32_ID = 0x1146,
  BD_S_GPROC32_ID = 0x1147,
  BD_S_INLINESITE = 0x114d,
  BD_S_INLINESITE_END = 0x114e,
  BD_S_INLINESITE2 = 0x115d,
} BdPdbSymbolKind;

typedef struct
{
  BdPdbPlace start;
  guint32 size_bytes;
  BdSlice bytes; /* that describe the code; they also order stretches with the same start */
} BdPdbStretch;

/* A procedure's code in one place. Profile-guided optimisation moves its cold parts to others. */
typedef struct
{
  BdPdbStretch stretch; /* its bytes are the records that follow the procedure's own */
  BdSlice name;
  BdPdbPlace entry; /* where the procedure starts */
  guint32 number;   /* 0 for the chunk that starts there */
} BdPdbChunk;

typedef struct
{
  guint32 file; /* BD_NONE if unknown */
  guint32 line; /* 0 if unknown */
} BdPdbPosition;

/* A zeroed one is empty. */
typedef struct
{
  BD_COLUMN (BdPdbChunk) chunks;
  BD_COLUMN (BdPdbStretch) line_tables;
  BD_COLUMN (BdPdbPosition) definitions;
  BdIdMap definition_rows; /* by the id of an inlined function */
  BdSlice checksums;
  BdSlice imports;
  BdSlice exports;
  BdByteColumn symbols_copy;
  BdByteColumn subsections_copy;
} BdPdbModule;

/* Reads module @number into the empty @self. Returns FALSE if it is damaged. */
gboolean
bd_pdb_module_read (BdPdbModule *self, const BdPdb *pdb, guint32 number, BdAllocator *allocator);
void bd_pdb_module_clear (BdPdbModule *self);

/* Returns the last chunk to start at or before @place, which may also end before it; or NULL. Of
 * functions that the linker folded into one, the first always stands for all.
 */
const BdPdbChunk *bd_pdb_module_find_chunk (const BdPdbModule *self, BdPdbPlace place);

/* In inlined code, this gives the line of the outermost call. */
BdPdbPosition bd_pdb_module_find_line (const BdPdbModule *self, BdPdbPlace place);

/* Returns the position from which the lines of an inlined function count. */
BdPdbPosition bd_pdb_module_find_definition (const BdPdbModule *self, guint32 inlinee);

/* Takes the next of a run of symbol records, without its length: the kind, and then the body. */
static inline BdSlice
bd_pdb_take_record (BdUnpacker *records)
{
  return bd_unpack_bytes (records, bd_unpack_u16 (records));
}

/* Compilers give one of two numbers to code that has no line. */
static inline guint32
bd_pdb_get_visible_line (guint32 line)
{
  return line == 0xfeefee || line == 0xf00f00 || line > 0xffffff ? 0 : line;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdPdbModule, bd_pdb_module_clear)
