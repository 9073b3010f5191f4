#pragma once

#include "profile/bd-profile.h"

/* What a recording says of a library: the fields of BdLibrary as text. Each is borrowed, and is
 * empty or NULL where unknown.
 */
typedef struct
{
  const char *name;
  const char *path;
  const char *debug_name;
  const char *debug_path;
  const char *build_id;
  const char *breakpad_id;
  const char *evidence;
} BdLibraryId;

BdLibraryId bd_library_id_from_profile (const BdProfile *profile, BdLibraryIndex library);

/* Returns @self with the empty string for NULL, and for ids that are all zeros or not hex. */
BdLibraryId bd_library_id_normalize (const BdLibraryId *self);

/* The functions below need a normalized id. */

typedef enum
{
  BD_LIBRARY_ELF,
  BD_LIBRARY_WINDOWS,
  BD_LIBRARY_MACHO,
  BD_LIBRARY_ELF_OR_MACHO, /* it has only one id, which would suit both */
} BdLibraryKind;

/* Tells what kind of binary the library is, by the shape of its names and ids. */
BdLibraryKind bd_library_id_get_kind (const BdLibraryId *self);

/* Returns the UUID that it would have as a Mach-O image, in upper case; or NULL if it is none. */
char *bd_library_id_dup_uuid (const BdLibraryId *self);

/* Tells whether the recording identifies the build, so that a file can be checked against it. */
gboolean bd_library_id_is_checkable (const BdLibraryId *self);

/* @build_id is a file's, as hex digits. */
gboolean bd_library_id_matches_build_id (const BdLibraryId *self, const char *build_id);
gboolean bd_library_id_matches_breakpad_id (const BdLibraryId *self, const char *breakpad_id);

/* Returns the build id, or else the Breakpad id, or else the empty string. */
const char *bd_library_id_get_recorded (const BdLibraryId *self);

/* Returns the Breakpad id as recorded, or else the one that follows from the build id. */
char *bd_library_id_dup_breakpad_id (const BdLibraryId *self);
