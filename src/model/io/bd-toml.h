#pragma once

#include "base/bd-slice.h"

/* The part of TOML that rule files need: comments, arrays of tables, and keys whose values are
 * strings, of all four kinds, or arrays of strings. The rest is refused by name.
 */

typedef struct
{
  guint line;   /* from 1 */
  guint column; /* from 1, in characters */
} BdTomlPlace;

typedef struct
{
  char *text; /* valid UTF-8 */
  BdTomlPlace place;
} BdTomlString;

typedef struct
{
  BdTomlString key;
  gboolean is_array;
  GArray *strings; /* of BdTomlString; exactly one unless @is_array */
} BdTomlEntry;

/* What follows one `[[name]]`. */
typedef struct
{
  BdTomlString name;
  GPtrArray *entries; /* of BdTomlEntry, with distinct keys */
} BdTomlTable;

/* Returns the tables in their order. The first has no name, and holds the keys before any header.
 * Fails with BD_ERROR_MALFORMED and a message that starts with "LINE:COLUMN: ".
 */
GPtrArray *bd_toml_parse (BdSlice text, GError **error);

/* Returns NULL for a key that the table lacks. */
const BdTomlEntry *bd_toml_table_find (const BdTomlTable *self, const char *key);

/* Sets an error like those of bd_toml_parse(), and returns FALSE. */
gboolean bd_toml_refuse (BdTomlPlace place, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
