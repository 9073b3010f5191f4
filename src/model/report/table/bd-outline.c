#include "report/table/bd-outline.h"

#include <string.h>

static void
mark_expanded (BdOutline *self, BdItem item, gboolean expanded)
{
  if (item >= self->expanded.len)
    {
      guint32 extra = item + 1 - self->expanded.len;

      if (!bd_column_reserve (&self->allocator, &self->expanded, extra))
        return;
      memset (self->expanded.items + self->expanded.len, 0, extra);
      self->expanded.len += extra;
    }

  self->expanded.items[item] = expanded != FALSE;
}

/* Pushes the children in reverse, so that they come off the stack in order. */
static void
push_children (BdOutline *self, BdItem parent, guint32 depth, BdOutlineRows *stack)
{
  BdItem first = 0;
  guint32 n_children = bd_outline_is_tree (self)
                           ? self->source->get_children (self->data, parent, &first)
                           : self->n_items;
  g_autofree BdItem *children = bd_allocator_new0 (&self->allocator, BdItem, n_children);

  if (children == NULL || !bd_column_reserve (&self->allocator, stack, n_children))
    return;

  for (guint32 i = 0; i < n_children; i++)
    children[i] = first + i;
  bd_item_sort (&self->allocator, self->source, self->data, self->order, children, n_children);

  for (guint32 i = n_children; i-- > 0;)
    stack->items[stack->len++] = (BdOutlineRow){ children[i], depth };
}

/* Returns the rows below @parent. Closed items are opened while fewer than @open_limit are made. */
static BdOutlineRows
flatten (BdOutline *self, BdItem parent, guint32 depth, guint32 open_limit)
{
  BdOutlineRows rows = { 0 };
  BdOutlineRows stack = { 0 };

  push_children (self, parent, depth, &stack);
  while (stack.len > 0 && !bd_allocator_failed (&self->allocator))
    {
      BdOutlineRow row = stack.items[--stack.len];

      bd_column_append (&self->allocator, &rows, row);
      if (rows.len + stack.len < open_limit && bd_outline_has_children (self, row.item))
        mark_expanded (self, row.item, TRUE);
      if (bd_outline_is_expanded (self, row.item))
        push_children (self, row.item, row.depth + 1, &stack);
    }

  bd_column_clear (&stack);
  return rows;
}

/* Puts @rows, which it takes, in place of the rows from @start up to @end. */
static void
splice (BdOutline *self, guint32 start, guint32 end, BdOutlineRows rows)
{
  guint32 n_after = self->rows.len - end;

  if (bd_column_reserve (&self->allocator, &self->rows, (gsize) rows.len + 1))
    {
      BdOutlineRow *place = self->rows.items + start;

      memmove (place + rows.len, self->rows.items + end, n_after * sizeof *place);
      if (rows.len > 0)
        memcpy (place, rows.items, rows.len * sizeof *place);
      self->rows.len = start + rows.len + n_after;
    }

  /* Some of the rows would pass for all of them. */
  if (bd_allocator_failed (&self->allocator))
    bd_column_clear (&self->rows);
  bd_column_clear (&rows);
}

static void
rebuild (BdOutline *self)
{
  self->rows.len = 0;
  splice (self, 0, 0, flatten (self, BD_NONE, 0, 0));
}

static void
rebuild_below (BdOutline *self, guint32 row, guint32 open_limit)
{
  BdOutlineRow parent = self->rows.items[row];
  BdOutlineRows rows = { 0 };
  guint32 end = row + 1;

  while (end < self->rows.len && self->rows.items[end].depth > parent.depth)
    end++;

  if (bd_outline_is_expanded (self, parent.item))
    rows = flatten (self, parent.item, parent.depth + 1, open_limit);
  splice (self, row + 1, end, rows);
}

BdOutline *
bd_outline_new (const BdTableSource *source, gpointer data, guint32 n_items, BdSortOrder order)
{
  BdOutline *self = g_new (BdOutline, 1);

  *self = (BdOutline){ .source = source, .data = data, .n_items = n_items, .order = order };
  rebuild (self);
  return self;
}

void
bd_outline_free (BdOutline *self)
{
  bd_column_clear (&self->rows);
  bd_column_clear (&self->expanded);
  bd_allocator_clear (&self->allocator);
  g_free (self);
}

gboolean
bd_outline_is_tree (const BdOutline *self)
{
  return self->source->get_children != NULL;
}

BdCell
bd_outline_get_cell (const BdOutline *self, BdItem item, guint column)
{
  return self->source->get_cell (self->data, item, column);
}

guint32
bd_outline_find (const BdOutline *self, BdItem item)
{
  if (item == BD_NONE)
    return BD_NONE;

  for (guint32 row = 0; row < self->rows.len; row++)
    if (self->rows.items[row].item == item)
      return row;

  return BD_NONE;
}

guint32
bd_outline_find_parent (const BdOutline *self, guint32 row)
{
  guint32 depth = self->rows.items[row].depth;

  while (depth > 0 && row-- > 0)
    if (self->rows.items[row].depth < depth)
      return row;

  return BD_NONE;
}

void
bd_outline_sort (BdOutline *self, BdSortOrder order)
{
  self->order = order;
  rebuild (self);
}

gboolean
bd_outline_has_children (const BdOutline *self, BdItem item)
{
  return bd_outline_is_tree (self) && self->source->has_children (self->data, item);
}

gboolean
bd_outline_is_expanded (const BdOutline *self, BdItem item)
{
  return item < self->expanded.len && self->expanded.items[item];
}

void
bd_outline_set_expanded (BdOutline *self, guint32 row, gboolean expanded)
{
  g_return_if_fail (row < self->rows.len);

  BdItem item = self->rows.items[row].item;

  mark_expanded (self, item, expanded && bd_outline_has_children (self, item));
  rebuild_below (self, row, 0);
}

void
bd_outline_expand_subtree (BdOutline *self, guint32 row)
{
  g_return_if_fail (row < self->rows.len);

  BdItem item = self->rows.items[row].item;

  mark_expanded (self, item, bd_outline_has_children (self, item));
  rebuild_below (self, row, BD_OUTLINE_SUBTREE_LIMIT);
}

void
bd_outline_expand_items (BdOutline *self, const BdItem *items, guint32 n_items)
{
  for (guint32 i = 0; i < n_items; i++)
    mark_expanded (self, items[i], bd_outline_has_children (self, items[i]));

  if (n_items > 0)
    rebuild (self);
}

guint32
bd_outline_reveal (BdOutline *self, BdItem item)
{
  BdItem outermost_closed = BD_NONE;

  if (item == BD_NONE || !bd_outline_is_tree (self))
    return bd_outline_find (self, item);

  for (BdItem ancestor = self->source->get_parent (self->data, item); ancestor != BD_NONE;
       ancestor = self->source->get_parent (self->data, ancestor))
    if (!bd_outline_is_expanded (self, ancestor))
      {
        mark_expanded (self, ancestor, TRUE);
        outermost_closed = ancestor;
      }

  guint32 row = bd_outline_find (self, outermost_closed);

  if (row != BD_NONE)
    rebuild_below (self, row, 0);

  return bd_outline_find (self, item);
}
