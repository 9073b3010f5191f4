#pragma once

#include "analysis/bd-collections.h"
#include "analysis/bd-memory-curves.h"
#include "paint/bd-time-painter.h"

typedef enum
{
  BD_HEAP_BAND_RATE,
  BD_HEAP_BAND_COLLECTIONS,
  BD_HEAP_BAND_SIZE,
} BdHeapBand;

#define BD_N_HEAP_BANDS 3

/* Paints the memory of a query's threads over time, in bands: the allocation rate, the
 * collections, and the heap's size. A band with nothing to show is left out. Its fields are
 * borrowed, and lengths are pixels.
 */
typedef struct
{
  BdTimePainter time; /* the titles fill the room to its left */
  const BdQuery *query;
  const BdMemoryCurves *curves;
  const BdCollections *collections;
} BdHeapPainter;

/* 0 for a band that is left out. */
int bd_heap_painter_get_band_height (const BdHeapPainter *self, BdHeapBand band);

/* BD_N_HEAP_BANDS gives the whole height. */
int bd_heap_painter_get_band_y (const BdHeapPainter *self, guint band);

/* Paints the background too. */
void bd_heap_painter_paint (const BdHeapPainter *self, cairo_t *cr);

/* Returns the row of the collection that is drawn at or just beside @x, or BD_NONE. */
guint32 bd_heap_painter_pick (const BdHeapPainter *self, double x);
