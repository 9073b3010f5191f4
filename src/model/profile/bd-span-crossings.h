#pragma once

#include "profile/bd-track-builder.h"

/* Makes spans nest that overlap without nesting, as those of GPU streams and context managers do.
 *
 * At any time, the stack is all the spans that are open, with the longest at the root. So where two
 * cross, the longer stays whole, and the shorter is split at its edge:
 *
 *   enter  [----]                        [-][region-----------]
 *   region    [-----------------]   ->      [-]
 *
 * Each span keeps its length and its children, and the roots cover the time that any span covered.
 * A sliver that is only due to the rounding of times is dropped instead.
 *
 * @spans are sorted by start, with the longer first, and stay so. Returns how many were cut short
 * because so many overlap at once that their pieces would take quadratic memory.
 */
guint32 bd_span_crossings_resolve (BdRawSpans *spans, BdAllocator *allocator);
