#pragma once

#include "base/bd-column.h"

/* Aligns two flat lists, such as the callees of two calls, in the manner of a text diff. */

typedef struct
{
  guint32 key;   /* only items with equal keys can be paired */
  guint32 shape; /* equal for items that are alike through and through; 0 if unknown */
  float weight;  /* positive */
  guint32 index; /* the caller's own */
} BdAlignedItem;

typedef void (*BdPairFunc) (guint32 before, guint32 after, gpointer data);

/* Pairs items of two lists without crossing, and reports the indexes of each pair, in order. A pair
 * is worth its lesser weight, and double that if its shapes are equal.
 *
 * Lists of up to BD_ALIGNMENT_WINDOW items without shapes get the best pairing there is. Longer
 * ones are paired through a sliding window of that size, in linear time and constant memory.
 */
#define BD_ALIGNMENT_WINDOW 256

void bd_sequences_align (const BdAlignedItem *before,
                         guint32 n_before,
                         const BdAlignedItem *after,
                         guint32 n_after,
                         BdPairFunc func,
                         gpointer data);
