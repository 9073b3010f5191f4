#pragma once

#include "io/bd-input.h"

/* A source map of version 3, plain or an index of sections. */
typedef struct BdSourceMap BdSourceMap;

/* Lines and columns count from 1. Strings belong to the map. */
typedef struct
{
  const char *file;
  guint32 line;
  guint32 column;
  const char *name; /* NULL if the map has none for the function */
} BdSourceOrigin;

BdSourceMap *bd_source_map_read (BdInput *input, GError **error);
void bd_source_map_free (BdSourceMap *self);

/* Finds where a function came from. Engines place a function at its parameters, at @line and
 * @column of the generated script, and call it @name there. Returns FALSE for unmapped code.
 */
gboolean bd_source_map_find_function (const BdSourceMap *self,
                                      const char *name,
                                      guint32 line,
                                      guint32 column,
                                      BdSourceOrigin *origin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSourceMap, bd_source_map_free)
