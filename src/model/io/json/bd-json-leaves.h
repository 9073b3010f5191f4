#pragma once

#include "io/json/bd-json.h"

/* A walk over the leaves of a piece of JSON, which are its values other than objects and arrays. */

typedef struct
{
  const char *path; /* "data.headers.0.name"; empty for a bare value */
  BdJsonKind kind;
  const char *text; /* valid UTF-8: a string decoded, and anything else as written */
} BdJsonLeaf;

/* Returns TRUE to stop. The leaf is valid only during the call. */
typedef gboolean (*BdJsonLeafFunc) (const BdJsonLeaf *leaf, gpointer data);

/* Visits each value of a small piece of JSON in order, and tells whether @func stopped it. Nulls
 * are left out, and a container more than eight levels down is one leaf. @text is padded as
 * bd_input_init_for_slice() says.
 */
gboolean bd_json_visit_leaves (BdSlice text, BdJsonLeafFunc func, gpointer data);

/* Whether all of @text is a number by JSON's strict rules. */
gboolean bd_json_is_number (const char *text);
