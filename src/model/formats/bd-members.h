#pragma once

#include "io/bd-archive.h"

/* The list of an archive's files, which says which of them are profiles. */

/* A file in an archive. It is immutable, and belongs to its list. */
typedef struct
{
  char *name; /* unique in the archive; see BdArchiveEntry */
  guint64 size_bytes;

  /* A damaged file counts, so that it fails where it is loaded and is not just left out. */
  gboolean is_profile;
  gboolean is_doubtful;     /* it reads as a profile, but so would any list of names and numbers */
  const char *advice;       /* for a well-known file that is not read, or NULL */
  const char *format_title; /* untranslated; NULL if it is not known */

  BdArchive *archive; /* NULL unless it is a profile */
  guint position;
} BdMember;

/* Returns the BdMembers of @archive by name, with numbers in their order. An archive in the archive
 * is listed like a folder. It reads the start of each file.
 */
GPtrArray *bd_members_list (BdArchive *archive, GCancellable *cancellable, GError **error);

/* Returns the names of the first @limit @members, each on a new, indented line with any advice. */
char *bd_members_format (const GPtrArray *members, guint limit);
