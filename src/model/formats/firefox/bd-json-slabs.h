#pragma once

#include "base/bd-column.h"
#include "io/bd-input.h"

/* JsonSlabs: a JSON document whose large parts are stored apart, as JSON or as typed arrays. */

typedef enum
{
  BD_SLAB_INT8,
  BD_SLAB_UINT8,
  BD_SLAB_INT16,
  BD_SLAB_UINT16,
  BD_SLAB_INT32,
  BD_SLAB_UINT32,
  BD_SLAB_FLOAT32,
  BD_SLAB_FLOAT64,
  BD_SLAB_INT64,
  BD_SLAB_UINT64,
  BD_SLAB_JSON,
} BdSlabType;

typedef struct
{
  BdSlabType type;
  guint32 offset;
  guint32 size_bytes;
} BdSlab;

typedef struct
{
  BdInput *file;
  BD_COLUMN (BdSlab) slabs;
  guint32 root;
  guint64 budget_bytes; /* what may still be read: slabs can refer to each other many times over */
} BdJsonSlabs;

gboolean bd_json_slabs_sniff (BdSlice head);

/* Reads the table of slabs into the zeroed @self. Failures go to @file. Clear
 * BdJsonSlabs.slabs in either case.
 */
gboolean bd_json_slabs_open (BdJsonSlabs *self, BdInput *file, BdAllocator *allocator);

/* Returns a window on a slab, or NULL after failing @referrer. */
BdInput *
bd_json_slabs_open_slab (BdJsonSlabs *self, gint64 index, BdInput *referrer, BdSlabType *type);

/* Reads the next element of a typed slab. Returns FALSE at its end. */
gboolean bd_slab_read_number (BdInput *slab, BdSlabType type, double *value);
