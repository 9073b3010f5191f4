#pragma once

#include "formats/bd-importer.h"
#include "io/json/bd-json.h"

/* Output that is redirected to a file often has a tool's messages above and below the profile. */

/* How many lines of them may come before the first sample of a format that is made of lines. */
#define BD_PREAMBLE_MAX_LINES 1000

/* Consumes padded @text up to the end of the next JSON object, or array of objects, that starts a
 * line, and gives that as @value. One that is not closed reaches to the end of @text.
 */
gboolean bd_preamble_take_json (BdSlice *text, BdSlice *value);

/* Consumes the @size_bytes that lie above a JSON document, and warns of their lines. */
void bd_preamble_skip_above (BdInput *input, gsize size_bytes, BdBuilder *builder);

/* Consumes all that follows a JSON document, and warns of its lines. More JSON is a failure, since
 * it may be a second profile or the rest of a damaged one.
 */
void bd_preamble_skip_below (BdJson *json, BdBuilder *builder);
