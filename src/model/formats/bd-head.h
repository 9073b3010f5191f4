#pragma once

#include "formats/bd-importer.h"

/* The choice of an importer. Each is shown the head of the file, and the surest one wins. */

/* What the start of a file tells besides its format. */
typedef struct
{
  gsize preamble_bytes; /* of any text above a JSON document, such as a tool's messages */
  gboolean is_doubtful; /* see BD_MATCH_DOUBTFUL */
  const char *advice;   /* static: the error's message for a well-known file that is not read */
} BdHeadFindings;

/* Reads as much of @source as it takes to tell its format. Returns the importer, or NULL with
 * @error set. On success *@source is replaced by one that gives all the bytes from the start.
 */
const BdImporter *
bd_head_choose_importer (BdByteSource **source, BdHeadFindings *findings, GError **error);

/* Returns the importer for a file that starts with @bytes, if its format has parts, or else NULL.
 */
const BdImporter *bd_head_choose_importer_of_parts (BdSlice bytes);

/* Only JSON can tell its format late. This gives the part of @self that is worth reading by lines.
 */
BdHead bd_head_shorten (const BdHead *self);

/* If @head starts a well-known kind of file that no importer reads, returns a translated message
 * that says what it is and how to get a profile from it. Otherwise returns NULL.
 */
const char *bd_foreign_formats_explain (const BdHead *head);
