#pragma once

#include <glib.h>

/* The JSON reader's search for the ends of strings and containers, which looks at many bytes at
 * once.
 */

/* Where a scan for the end of a container stands when it runs out of bytes. */
typedef struct
{
  guint64 depth;
  gboolean in_string;
  gboolean escaped;
} BdJsonNesting;

/* The inner loops of the JSON reader, once for each instruction set. All give the same results,
 * and may read up to 64 bytes past @end.
 */
typedef struct
{
  const char *name;

  /* Returns the first quote or backslash, or @end. */
  const char *(*find_quote) (const char *pos, const char *end);

  /* Returns the byte after the bracket that takes the depth to 0, or else @end. */
  const char *(*close_brackets) (const char *pos, const char *end, BdJsonNesting *nesting);
} BdJsonScanner;

/* Returns the scanners that this processor can run, NULL-terminated: the fastest first, and the
 * portable one last.
 */
const BdJsonScanner *const *bd_json_scanner_list (void);
