#pragma once

#include "base/bd-slice.h"

/* Finds and reads the source code that is shown beside the costs of its lines. */

#define BD_SOURCE_TEXT_MAX_BYTES (8 * 1024 * 1024)
#define BD_SOURCE_TEXT_MAX_LINE_CHARS 1000

/* A file of source code that a profile names, made safe to show. */
typedef struct
{
  char *path; /* where it was found */
  char *text; /* valid UTF-8; lines end in a line feed only, and long ones are cut */
  guint32 n_lines;
} BdSourceText;

/* @recorded is a path or a URL; nothing is ever fetched. The longest end of it that is a file below
 * one of @roots is taken, or else, with @may_leave_roots, the recorded path itself. A profile can
 * name any path, so all but regular files count as absent. Fails with a sentence for the user.
 */
BdSourceText *bd_source_text_new (const char *recorded,
                                  const char *const *roots,
                                  gboolean may_leave_roots,
                                  GError **error);

/* For a text that the profile carries. It fails if that is too large. */
BdSourceText *bd_source_text_new_embedded (const char *recorded, BdSlice text, GError **error);
void bd_source_text_free (BdSourceText *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSourceText, bd_source_text_free)
