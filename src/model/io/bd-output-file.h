#pragma once

#include "io/bd-output.h"

/* A file that appears whole or not at all. Until it is committed it has no name, so a full disk, an
 * interrupt or a crash leaves any older file as it was, and nothing beside it.
 *
 * A link is followed, even to a file that is not there yet, and an older file's permissions are
 * kept. What is no regular file, such as a pipe or /dev/null, is written to directly.
 */
typedef struct BdOutputFile BdOutputFile;

/* Open it before the work, to fail early. Refuses a @path that is, under any name, one of @inputs:
 * NULL-terminated paths, with "-" for standard input, or NULL. Errors name the file.
 */
BdOutputFile *bd_output_file_new (const char *path, const char *const *inputs, GError **error);

/* Discards what was not committed. */
void bd_output_file_free (BdOutputFile *self);

BdOutput *bd_output_file_get_output (BdOutputFile *self);

/* Puts the file in place. Fails if that or any write did. */
gboolean bd_output_file_commit (BdOutputFile *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdOutputFile, bd_output_file_free)
