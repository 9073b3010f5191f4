#pragma once

#include "import/bd-importer.h"

/* Reads as much of @source as it takes to tell its format. Returns the importer, or NULL with
 * @error set. On success *@source is replaced by one that gives all the bytes from the start.
 *
 * @preamble_bytes is the length of any text above a JSON document, such as a tool's messages.
 */
const BdImporter *
bd_head_choose_importer (BdSource **source, gsize *preamble_bytes, GError **error);

/* Only JSON can tell its format late. This gives the part of @self that is worth reading by lines.
 */
BdHead bd_head_shorten (const BdHead *self);
