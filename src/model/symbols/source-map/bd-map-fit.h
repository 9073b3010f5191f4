#pragma once

#include "symbols/source-map/bd-source-map.h"

/* Holds a source map against the functions that a recording has of one script. This tells where
 * each came from, and whether the map is of the build that ran at all.
 *
 * Engines place a function at its parameters. If `kg` stands at column 509, the script has one of
 * these there, and its own map has segments where their tokens start and none within them:
 *
 *   function kg(        kg=function(        kg=(        kg(
 *   ^498     ^507       ^497                ^506        ^507
 *
 * The map of another build has its segments anywhere. Where the map holds the original text, those
 * segments also lead to the head of a function there, and that gives the name.
 */

typedef enum
{
  BD_FIT_UNMAPPED, /* the map says nothing of this code */
  BD_FIT_WRONG,    /* the map has other code there */
  BD_FIT_OPEN,     /* the map gives it a place, and nothing shows whether that is right */
  BD_FIT_LIKELY,   /* the segments lie where its tokens do */
  BD_FIT_SURE,     /* they lead to a function in the original text */
} BdFit;

/* A function as the engine knew it. */
typedef struct
{
  const char *name; /* empty if it has none */
  BdTextPosition position;
} BdGeneratedFunction;

typedef struct
{
  BdFit fit;
  guint32 source; /* these are set from BD_FIT_OPEN on */
  BdTextPosition position;
  char *name; /* NULL if the recorded name has to stay */
} BdFunctionOrigin;

typedef struct
{
  const BdSourceMap *map;
  BD_COLUMN (BdFunctionOrigin) origins; /* for each function */
  guint32 n_wrong;
  guint32 evidence; /* for the map: 1 for each likely fit, and 3 for each sure one */
  gboolean is_other_build;
} BdMapFit;

/* @functions are in order of position. @script is the text that ran, or empty. @map is borrowed. */
BdMapFit *bd_map_fit_new (const BdSourceMap *map,
                          const BdGeneratedFunction *functions,
                          guint32 n_functions,
                          BdSlice script,
                          BdAllocator *allocator);
void bd_map_fit_free (BdMapFit *self);

/* Whether two fits of the same functions give each the same name, file and line. */
gboolean bd_map_fit_agrees (const BdMapFit *self, const BdMapFit *other);

/* Returns the original line, from 1, of a place in the function with @origin; or 0 if that is
 * unknown or in another file. @line and @column count from 1, and @column is 0 if it is unknown.
 */
guint32 bd_map_fit_find_line (const BdMapFit *self,
                              const BdFunctionOrigin *origin,
                              guint32 line,
                              guint32 column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdMapFit, bd_map_fit_free)
