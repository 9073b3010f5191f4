#pragma once

#include "formats/chrome/bd-text-pairs.h"
#include "formats/chrome/writers/bd-trace-writer.h"

/* A trace has few distinct names and categories, so what each pair of them means is worked out once
 * and kept in this table.
 */

/* What an event's `name` and `cat` become. */
typedef struct
{
  BdStringId name;
  BdStringId categories; /* the whole of `cat` */
  BdCategoryIndex category;
  BdFunctionFlags flags;
  BdFrameIndex frame;           /* BD_NONE until a span needs it */
  const BdTraceWriter *watcher; /* NULL for nearly all */
  gboolean is_claimed;          /* the watcher has left out one of its events */
} BdTraceLabel;

/* A zeroed table is empty. */
typedef struct
{
  BdTextPairs keys;
  BD_COLUMN (BdTraceLabel) labels;
} BdTraceLabels;

/* The label is valid until the next call, and NULL after the allocator has failed. */
BdTraceLabel *
bd_trace_labels_ensure (BdTraceLabels *self, BdBuilder *builder, const BdTraceEvent *event);
void bd_trace_labels_clear (BdTraceLabels *self);

static inline BdFrameIndex
bd_trace_label_ensure_frame (BdTraceLabel *self, BdBuilder *builder)
{
  if (G_UNLIKELY (self->frame == BD_NONE))
    self->frame = bd_builder_add_plain_frame (
        builder, &(BdFunction){ .name = self->name, .flags = self->flags }, self->category);

  return self->frame;
}
