#pragma once

#include <elfutils/libdw.h>

#include "symbols/bd-lookup.h"

/* A Mach-O image: a binary of macOS or iOS, or the file in a dSYM bundle that holds its DWARF. A
 * universal file holds one image for each architecture. Like libdw, it is for one thread at a time.
 */

#define BD_MACHO_MAX_IMAGES 32

typedef struct
{
  BdSlice name; /* of a section, at most 16 bytes */
  guint64 address;
  guint64 size_bytes;
  gboolean is_code;
  BdSlice dwarf; /* its bytes, if it is one of DWARF's sections */
} BdMachoSection;

typedef struct
{
  char uuid[33]; /* in upper-case hex digits; empty if it has none */
  gboolean has_dwarf;

  /* private */
  gboolean is_64_bit;
  gboolean is_arm; /* of 32 bits */
  guint64 base;    /* the address of the segment __TEXT */
  BD_COLUMN (BdMachoSection) sections;
  BdSlice symbols;
  BdSlice strings;
  BdSlice function_starts;
  char *elf_image;
  Elf *elf;
  Dwarf *dwarf;
} BdMacho;

/* Finds the images of a thin or universal @file, and returns their number or 0. A file of another
 * kind fails with BD_ERROR_UNKNOWN_FORMAT. An image that lies outside the file is empty.
 */
guint bd_macho_list_images (BdSlice file, BdSlice images[BD_MACHO_MAX_IMAGES], GError **error);

/* Borrows @image, and reads only its load commands. */
BdMacho *bd_macho_open (BdSlice image, GError **error);
void bd_macho_free (BdMacho *self);

/* Prepares the DWARF of an image that has some. Without this, or after it has failed, a look-up
 * has only the symbol table.
 */
gboolean bd_macho_begin_dwarf (BdMacho *self, GError **error);

/* Names the addresses of @lookup, which count from the start of the segment __TEXT. */
void bd_macho_look_up (BdMacho *self, BdLookup *lookup);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdMacho, bd_macho_free)
