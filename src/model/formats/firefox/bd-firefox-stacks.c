#include "config.h"

#include "formats/firefox/bd-firefox-stacks.h"

#include <glib/gi18n.h>

/* In BdFirefoxStacks.callers, between the check of the table and the adding of its stacks. */
#define HAS_CALLEES 0

#define FIRST_VERSION_WITH_CALL_ADDRESSES 38
#define ROWS_BETWEEN_CHECKS 16384

/* A result that is not below @row, apart from BD_NONE, is a fault of the file. */
static guint32
get_parent (const BdFirefoxStackTable *table, guint32 row)
{
  if (table->prefix_offset.len == 0)
    return bd_cell_get_index (&table->prefix, row);

  guint32 offset = bd_cell_get_index (&table->prefix_offset, row);

  if (offset == 0)
    return BD_NONE;

  return offset <= row ? row - offset : row;
}

static guint32 *
new_map (BdAllocator *allocator, gsize n_items)
{
  guint32 *map = bd_allocator_new0 (allocator, guint32, n_items);

  return map != NULL ? memset (map, 0xff, n_items * sizeof *map) : NULL;
}

/* Vernier gives a thread without samples one stack, whose frame is null. */
static gboolean
is_null_frame (const BdFirefoxFrameTable *frames, guint32 row)
{
  return row == BD_NONE || (row < frames->n_rows && frames->location.len == 0 &&
                            bd_cell_get_index (&frames->func, row) == BD_NONE);
}

static BdFrameIndex
get_frame (BdFirefoxStacks *self, guint32 row, gboolean is_caller)
{
  BdBuilder *builder = self->frames.builder;

  if (G_UNLIKELY (is_null_frame (&self->frames.tables->frames, row)))
    return bd_builder_add_plain_frame (
        builder, &(BdFunction){ bd_builder_add_string (builder, "(unknown)") }, BD_NONE);

  is_caller = is_caller && self->has_return_addresses;

  BdFrameIndex *cached = &self->frame_cache[(gsize) row * 2 + (is_caller ? 1 : 0)];

  if (*cached == BD_NONE)
    *cached = bd_firefox_frames_add (&self->frames, row, is_caller);

  return *cached;
}

/* From version 71 a frame says only that it is inlined, and its depth follows from its caller's. */
static BdFrameIndex
deepen_inlined (BdBuilder *builder, BdStackIndex parent, BdFrameIndex inlined)
{
  BdFrame frame = bd_builder_get_frame (builder, inlined);

  frame.inline_depth +=
      bd_builder_get_frame (builder, bd_builder_get_stack_frame (builder, parent)).inline_depth;

  return bd_builder_add_frame (builder, &frame);
}

static BdStackIndex
add_stack (BdFirefoxStacks *self, guint32 row, gboolean is_caller)
{
  const BdFirefoxTables *tables = self->frames.tables;
  BdBuilder *builder = self->frames.builder;
  guint32 parent_row = get_parent (&tables->stacks, row);
  guint32 frame_row = bd_cell_get_index (&tables->stacks.frame, row);
  BdStackIndex parent = parent_row != BD_NONE ? self->callers[parent_row] : BD_NONE;
  BdFrameIndex frame = get_frame (self, frame_row, is_caller);

  if (tables->frames.flags.len > 0 && parent != BD_NONE &&
      bd_cell_get_or_zero (&tables->frames.inline_depth, frame_row) != 0)
    frame = deepen_inlined (builder, parent, frame);

  return bd_builder_add_stack (builder, parent, frame);
}

BdStackIndex
bd_firefox_stacks_add_leaf (BdFirefoxStacks *self, guint32 row)
{
  gboolean is_known = !self->has_return_addresses && self->callers[row] != BD_NONE;

  self->leaves[row] = is_known ? self->callers[row] : add_stack (self, row, FALSE);
  return self->leaves[row];
}

static void
check_row (BdFirefoxStacks *self, guint32 row)
{
  const BdFirefoxTables *tables = self->frames.tables;
  guint32 parent = get_parent (&tables->stacks, row);
  guint32 frame = bd_cell_get_index (&tables->stacks.frame, row);
  gboolean has_frame = !is_null_frame (&tables->frames, frame);

  if (parent != BD_NONE && parent >= row)
    g_set_error (&self->error, BD_ERROR, BD_ERROR_MALFORMED,
                 _ ("the caller of stack %u does not come before it"), row);
  else if (has_frame && frame >= tables->frames.n_rows)
    g_set_error (&self->error, BD_ERROR, BD_ERROR_MALFORMED,
                 _ ("the frame of stack %u is not in the frame table"), row);
  else if (has_frame && bd_firefox_frames_find_name (&self->frames, frame) == BD_NONE)
    g_set_error (&self->error, BD_ERROR, BD_ERROR_MALFORMED,
                 _ ("the name of frame %u is not in the function and string tables"), frame);
  else if (parent != BD_NONE)
    self->callers[parent] = HAS_CALLEES;
}

static void
prepare (BdFirefoxStacks *self)
{
  const BdFirefoxTables *tables = self->frames.tables;
  BdAllocator *allocator = bd_builder_get_allocator (self->frames.builder);

  self->frame_cache = new_map (allocator, (gsize) tables->frames.n_rows * 2);
  self->callers = new_map (allocator, tables->stacks.n_rows);
  self->leaves = new_map (allocator, tables->stacks.n_rows);
  if (bd_allocator_failed (allocator))
    return;

  for (guint32 row = 0; row < tables->stacks.n_rows && self->error == NULL; row++)
    check_row (self, row);
  if (self->error != NULL)
    return;

  for (guint32 row = 0; row < tables->stacks.n_rows; row++)
    {
      if (row % ROWS_BETWEEN_CHECKS == 0 && bd_builder_should_stop (self->frames.builder))
        return;
      if (self->callers[row] == HAS_CALLEES)
        self->callers[row] = add_stack (self, row, TRUE);
    }

  self->n_stacks = tables->stacks.n_rows;
}

BdFirefoxStacks *
bd_firefox_stacks_new (const BdFirefoxProcess *process, const BdFirefoxThread *thread)
{
  BdFirefoxStacks *self = g_new0 (BdFirefoxStacks, 1);
  BdBuilder *builder = process->document->builder;
  const BdFirefoxTables *tables = thread != NULL ? &thread->tables : &process->shared;

  for (guint32 i = 0; thread == NULL && i < process->meta.categories.len; i++)
    bd_column_append (bd_builder_get_allocator (builder), &self->categories,
                      bd_firefox_add_category (builder, process->meta.categories.items[i].name));

  self->has_return_addresses = process->meta.processed_version < FIRST_VERSION_WITH_CALL_ADDRESSES;
  self->frames = (BdFirefoxFrames){
    .builder = builder,
    .meta = &process->meta,
    .categories = thread != NULL ? &process->stacks->categories : &self->categories,
    .libraries =
        thread != NULL && thread->libraries.rows.len > 0 ? &thread->libraries : &process->libraries,
    .tables = tables,
    .shared = &process->shared,
    .strings = tables->has_strings ? &tables->strings : &process->shared.strings,
  };

  if (thread != NULL || process->shared_is_whole)
    prepare (self);

  return self;
}

void
bd_firefox_stacks_free (BdFirefoxStacks *self)
{
  bd_column_clear (&self->categories);
  g_clear_error (&self->error);
  g_free (self->frame_cache);
  g_free (self->callers);
  g_free (self->leaves);
  g_free (self);
}
