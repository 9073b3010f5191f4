#pragma once

#include "base/bd-interner.h"
#include "io/bd-input.h"

/* A source map of version 3, plain or an index of sections. It cuts a generated script into
 * segments, most of them one token long, and says where each came from. It never changes once it
 * is read.
 */

/* Both count from 0, and columns count UTF-16 code units. */
typedef struct
{
  guint32 line;
  guint32 column;
} BdTextPosition;

typedef struct
{
  BdTextPosition generated;
  BdTextPosition original;
  guint32 source; /* BD_NONE for code that has no original */
  guint32 name;   /* the string of the identifier that stood there, or BD_NONE */
} BdMapSegment;

typedef struct
{
  guint32 path;    /* a string */
  guint32 content; /* a string, which is empty if the map does not hold the text */
} BdMapSource;

typedef struct
{
  BdInterner strings;
  BD_COLUMN (BdMapSource) sources;
  BD_COLUMN (BdMapSegment) segments; /* in order of generated position */
} BdSourceMap;

BdSourceMap *bd_source_map_read (BdInput *input, GError **error);

/* @text is the map's JSON, or a `data:` URL that holds it. */
BdSourceMap *bd_source_map_parse (BdSlice text, GError **error);
void bd_source_map_free (BdSourceMap *self);

/* Returns the last segment of its line that starts at or before @position, or NULL. */
const BdMapSegment *bd_source_map_find (const BdSourceMap *self, BdTextPosition position);

/* Returns a segment of the generated @line if all of that line came from one line, or else NULL. */
const BdMapSegment *bd_source_map_find_whole_line (const BdSourceMap *self, guint32 line);

static inline BdSlice
bd_source_map_get_string (const BdSourceMap *self, guint32 string)
{
  return bd_interner_get (&self->strings, string);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSourceMap, bd_source_map_free)
