#pragma once

#include "profile/bd-side-tables.h"

/* The side table of the source code that a profile carries: the scripts and source maps that were
 * recorded in it, and the original sources that maps gave for its functions. All of it is private,
 * so stripping leaves the table empty.
 */

/* Each text is among the set's names, and is 0 where it is unknown. */
typedef struct
{
  guint32 url;          /* as the file of its functions */
  gboolean is_original; /* a source map gave it, and it never ran as it stands */
  guint32 text;
  guint32 map_url; /* relative to @url; a `data:` URL holds the map itself */
  guint32 map;     /* the JSON of its source map */
} BdScript;

/* Rows may be added for one script again and again, as each frame of a page or each joined file
 * knows it. They become one row, which keeps only what they do not contradict each other in.
 */
typedef struct
{
  BdSideTables side;
  BD_COLUMN (BdScript) rows; /* by @is_original, and then by @url */
} BdScripts;

extern const BdSideTablesType bd_scripts_type;

/* Returns NULL if there is no such row. The set must be finished. */
const BdScript *bd_scripts_find (const BdScripts *self, const char *url, gboolean is_original);

static inline BdSlice
bd_scripts_get_text (const BdScripts *self, guint32 name)
{
  return bd_interner_get (&self->side.names, name);
}

/* Returns the text of the file of @function if the profile carries it, and else the empty slice. */
BdSlice bd_scripts_find_source (const BdProfile *profile, BdFunctionIndex function);

/* Engines count columns in UTF-16 code units, and so do source maps. This is the address of a frame
 * that has BD_ADDRESS_IN_SCRIPT. Both count from 1, and @column is 0 if it is unknown.
 */
static inline guint64
bd_script_address (guint32 line, guint32 column)
{
  return (guint64) line << 32 | column;
}
