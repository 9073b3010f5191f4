#pragma once

#include "symbols/bd-lookup.h"
#include "symbols/pdb/bd-msf.h"

/* A PDB, the file in which a Windows linker leaves the symbols of an image.
 *
 * Its debug information is split into modules, one for each object file. Opening it reads only the
 * list of modules. All other tables are searched where they lie, so a look-up costs the modules
 * that hold its addresses, whatever the size of the file. A BdPdb never changes once it is open.
 */

/* A PDB places code by the number of a section, which is in the upper half, and an offset in it. */
typedef guint64 BdPdbPlace;

#define BD_PDB_NO_PLACE 0

static inline BdPdbPlace
bd_pdb_place (guint16 section, guint32 offset)
{
  return (guint64) section << 32 | offset;
}

/* Its stream holds the symbols, then lines in an obsolete form, and then the subsections. */
typedef struct
{
  BdSlice name;
  guint32 symbol_bytes;
  guint32 old_line_bytes;
  guint32 subsection_bytes;
  guint16 stream;
} BdPdbModuleEntry;

typedef struct
{
  char *id;           /* the GUID and the age, written as a Breakpad id */
  gboolean has_lines; /* FALSE if it was stripped down to its public symbols */
  BdMsf msf;
  BD_COLUMN (BdPdbModuleEntry) modules;

  /* private */
  gboolean is_x86;
  BdByteColumn modules_copy;
  BdMsfStream dbi;
  guint64 contributions_offset; /* in @dbi */
  guint32 contribution_bytes;
  guint32 n_contributions;
  BdMsfStream sections;
  BdMsfStream omap;
  BdMsfStream publics;
  BdMsfStream symbol_records;
  BdMsfStream strings;
} BdPdb;

/* Borrows @file. One of another kind fails with BD_ERROR_UNKNOWN_FORMAT. */
BdPdb *bd_pdb_open (BdSlice file, GError **error);
void bd_pdb_free (BdPdb *self);

/* Names the addresses of @lookup, which count from the start of the image. Damage costs the names
 * of the modules that it lies in, and makes this fail after it has named the rest.
 */
gboolean bd_pdb_look_up (const BdPdb *self, BdLookup *lookup, GError **error);

/* Returns BD_PDB_NO_PLACE for an @address that lies in no section. */
BdPdbPlace bd_pdb_find_place (const BdPdb *self, guint64 address);

/* A stretch of a section that one module gave to the image. */
typedef struct
{
  BdPdbPlace start; /* BD_PDB_NO_PLACE if there is only data or padding */
  guint32 module;   /* BD_NONE if the file does not say */
} BdPdbContribution;

BdPdbContribution bd_pdb_find_contribution (const BdPdb *self, BdPdbPlace place);

/* The results of these two last until @scratch is used again, and are empty if there is none. */

/* Returns the name of the last public symbol from @earliest up to @place. */
BdSlice bd_pdb_find_public (const BdPdb *self,
                            BdPdbPlace earliest,
                            BdPdbPlace place,
                            BdByteColumn *scratch,
                            BdAllocator *allocator);

/* Returns the name of a file or a module from the table of strings. */
BdSlice bd_pdb_read_string (const BdPdb *self,
                            guint32 offset,
                            BdByteColumn *scratch,
                            BdAllocator *allocator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPdb, bd_pdb_free)
