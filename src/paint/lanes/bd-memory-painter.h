#pragma once

#include "analysis/memory/bd-gc-list.h"
#include "analysis/memory/bd-memory-curves.h"
#include "paint/lanes/bd-time-painter.h"

typedef enum
{
  BD_MEMORY_BAND_RATE,
  BD_MEMORY_BAND_GCS,
  BD_MEMORY_BAND_SIZE,
} BdMemoryBand;

#define BD_N_MEMORY_BANDS 3

/* Paints the memory of a query's threads over time, in bands: the allocation rate, the
 * collections, and the heap's size. A band with nothing to show is left out. Its fields are
 * borrowed, and lengths are pixels.
 */
typedef struct
{
  BdTimePainter time; /* the titles fill the room to its left */
  const BdQuery *query;
  const BdMemoryCurves *curves;
  const BdGcList *collections;
} BdMemoryPainter;

/* 0 for a band that is left out. */
int bd_memory_painter_get_band_height (const BdMemoryPainter *self, BdMemoryBand band);

/* BD_N_MEMORY_BANDS gives the whole height. */
int bd_memory_painter_get_band_y (const BdMemoryPainter *self, guint band);

/* Paints the background too. */
void bd_memory_painter_paint (const BdMemoryPainter *self, cairo_t *cr);

/* Returns the row of the collection that is drawn at or just beside @x, or BD_NONE. */
guint32 bd_memory_painter_pick (const BdMemoryPainter *self, double x);
