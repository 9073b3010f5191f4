#pragma once

#include "formats/bd-archive-path.h"
#include "io/bd-input.h"
#include "profile/bd-profile.h"
#include "symbols/bd-symbol-search.h"

/* Loading makes a profile of a file: it undoes compression and text encodings, chooses the importer
 * by the file's head, and runs it.
 */

typedef struct
{
  BdProgressFunc progress;
  gpointer progress_data;
  gsize window_bytes; /* 0 for the default; the result does not depend on it */

  /* Where an importer finds the binaries that it unwinds with; NULL for the defaults. Loading names
   * no addresses: bd_symbolicate() does.
   */
  BdSymbolSearch *symbols;
  BdOpenArchives *archives; /* NULL to keep none open */

  /* The paths of the recording's other files, from bd_parts_group(); NULL if it has none. */
  const char *const *other_parts;
} BdLoadOptions;

/* Reads a profile of any known format, compression and text encoding, and blocks while it does.
 * @path may be "-" for standard input, and @options NULL. An error's message names the file, the
 * format tried, the place and the cause.
 */
BdProfile *bd_load_file (const char *path,
                         const BdLoadOptions *options,
                         GCancellable *cancellable,
                         GError **error);

/* The same in two steps, for a caller that wants to look at the decoded bytes first. The second
 * takes the source that the first returns.
 */
BdByteSource *bd_load_open (const char *path,
                            const BdLoadOptions *options,
                            GCancellable *cancellable,
                            GError **error);
BdProfile *bd_load_opened (BdByteSource *source,
                           const char *path,
                           const BdLoadOptions *options,
                           GCancellable *cancellable,
                           GError **error);

/* Returns what messages call the file at @path. */
char *bd_load_dup_name (const char *path);

/* @name is for messages. */
BdProfile *bd_load_bytes (GBytes *bytes,
                          const char *name,
                          const BdLoadOptions *options,
                          GCancellable *cancellable,
                          GError **error);

/* Takes @source. */
BdProfile *bd_load_source (BdByteSource *source,
                           const char *name,
                           const BdLoadOptions *options,
                           GCancellable *cancellable,
                           GError **error);
