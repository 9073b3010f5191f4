#include "symbols/bd-library-id.h"

#define GUID_BYTES 16

/* No id is longer, and a longer one would make no file name. */
#define MAX_ID_DIGITS 128

BdLibraryId
bd_library_id_from_profile (const BdProfile *profile, BdLibraryIndex library)
{
  const BdLibrary *row = &profile->libraries[library];

  return bd_library_id_normalize (&(BdLibraryId){
      .name = bd_profile_get_string (profile, row->name),
      .path = bd_profile_get_string (profile, row->path),
      .debug_name = bd_profile_get_string (profile, row->debug_name),
      .debug_path = bd_profile_get_string (profile, row->debug_path),
      .build_id = bd_profile_get_string (profile, row->build_id),
      .breakpad_id = bd_profile_get_string (profile, row->breakpad_id),
      .evidence = bd_profile_get_string (profile, row->evidence),
  });
}

static gboolean
is_all_zeros (const char *digits)
{
  return digits[strspn (digits, "0")] == '\0';
}

static const char *
normalize_text (const char *text)
{
  return text != NULL ? text : "";
}

static const char *
normalize_id (const char *id)
{
  gsize n_digits = strspn (normalize_text (id), "0123456789abcdefABCDEF");

  return n_digits > 2 && n_digits <= MAX_ID_DIGITS && id[n_digits] == '\0' && !is_all_zeros (id)
             ? id
             : "";
}

BdLibraryId
bd_library_id_normalize (const BdLibraryId *self)
{
  return (BdLibraryId){
    .name = normalize_text (self->name),
    .path = normalize_text (self->path),
    .debug_name = normalize_text (self->debug_name),
    .debug_path = normalize_text (self->debug_path),
    .build_id = normalize_id (self->build_id),
    .breakpad_id = normalize_id (self->breakpad_id),
    .evidence = normalize_text (self->evidence),
  };
}

const char *
bd_library_id_get_recorded (const BdLibraryId *self)
{
  return *self->build_id != '\0' ? self->build_id : self->breakpad_id;
}

gboolean
bd_library_id_is_checkable (const BdLibraryId *self)
{
  return *bd_library_id_get_recorded (self) != '\0';
}

static gboolean
is_of_windows (const BdLibraryId *self)
{
  gsize len = strlen (self->debug_name);

  return (len > 4 && g_ascii_strcasecmp (self->debug_name + len - 4, ".pdb") == 0) ||
         (*self->path != '/' && strchr (self->path, '\\') != NULL);
}

/* The Breakpad id of a Mach-O image is its UUID and a 0. That of an ELF file has its bytes swapped.
 */
BdLibraryKind
bd_library_id_get_kind (const BdLibraryId *self)
{
  gboolean fits_build_id = strlen (self->build_id) == 2 * GUID_BYTES;
  gboolean fits_breakpad_id =
      strlen (self->breakpad_id) == 2 * GUID_BYTES + 1 && g_str_has_suffix (self->breakpad_id, "0");

  if (is_of_windows (self))
    return BD_LIBRARY_WINDOWS;
  if (fits_build_id && fits_breakpad_id &&
      g_ascii_strncasecmp (self->build_id, self->breakpad_id, 2 * GUID_BYTES) == 0)
    return BD_LIBRARY_MACHO;

  /* Asking for both kinds would unpack a large library from an archive twice. */
  if (g_str_has_suffix (self->name, ".so") || strstr (self->name, ".so.") != NULL)
    return BD_LIBRARY_ELF;

  return (fits_build_id && *self->breakpad_id == '\0') ||
                 (fits_breakpad_id && *self->build_id == '\0')
             ? BD_LIBRARY_ELF_OR_MACHO
             : BD_LIBRARY_ELF;
}

char *
bd_library_id_dup_uuid (const BdLibraryId *self)
{
  BdLibraryKind kind = bd_library_id_get_kind (self);

  return kind == BD_LIBRARY_MACHO || kind == BD_LIBRARY_ELF_OR_MACHO
             ? g_ascii_strup (bd_library_id_get_recorded (self), 2 * GUID_BYTES)
             : NULL;
}

/* Breakpad reads the first 16 bytes as a little-endian GUID, and appends an age of 0. */
static char *
convert_to_breakpad_id (const char *build_id)
{
  static const guint8 order[GUID_BYTES] = { 3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15 };
  char *id = g_strnfill (2 * GUID_BYTES + 1, '0');
  gsize n_digits = strlen (build_id);

  for (gsize i = 0; i < 2 * GUID_BYTES; i++)
    {
      gsize source = 2 * order[i / 2] + i % 2;

      if (source < n_digits)
        id[i] = g_ascii_toupper (build_id[source]);
    }

  return id;
}

char *
bd_library_id_dup_breakpad_id (const BdLibraryId *self)
{
  return *self->breakpad_id == '\0' && *self->build_id != '\0'
             ? convert_to_breakpad_id (self->build_id)
             : g_ascii_strup (self->breakpad_id, -1);
}

gboolean
bd_library_id_matches_breakpad_id (const BdLibraryId *self, const char *breakpad_id)
{
  g_autofree char *wanted = bd_library_id_dup_breakpad_id (self);

  return *wanted != '\0' && g_ascii_strcasecmp (wanted, breakpad_id) == 0;
}

gboolean
bd_library_id_matches_build_id (const BdLibraryId *self, const char *build_id)
{
  gsize n_digits = strlen (build_id);

  if (n_digits == 0)
    return FALSE;

  /* Older versions of perf pad an id to 20 bytes. */
  if (*self->build_id != '\0')
    return g_ascii_strncasecmp (self->build_id, build_id, n_digits) == 0 &&
           is_all_zeros (self->build_id + n_digits);

  g_autofree char *converted = convert_to_breakpad_id (build_id);

  return bd_library_id_matches_breakpad_id (self, converted);
}
