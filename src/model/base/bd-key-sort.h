#pragma once

#include "base/bd-column.h"

/* A radix sort for pairs of a 64-bit key and a value. */

typedef struct
{
  gint64 key;
  guint64 value;
} BdKeyed;

/* Sorts by key, stably and in linear time. If the allocator fails, the items stay as they are. */
void bd_key_sort (BdAllocator *allocator, BdKeyed *items, guint32 n_items);
