#include "analysis/query/bd-call-path-table.h"

typedef struct
{
  BdCallPathTable table;

  /* Kept once they are found, since a change of range or threads asks for them again. */
  GMutex mutex;
  guint8 *outermost;
  guint32 n_outermost;
} Storage;

BdCallPathTable *
bd_call_path_table_new_empty (void)
{
  Storage *storage = g_atomic_rc_box_new0 (Storage);

  g_mutex_init (&storage->mutex);
  return &storage->table;
}

BdCallPathTable *
bd_call_path_table_ref (const BdCallPathTable *self)
{
  return g_atomic_rc_box_acquire (bd_unconst (self));
}

static void
path_table_clear (gpointer data)
{
  Storage *storage = data;
  BdCallPathTable *self = &storage->table;

  g_mutex_clear (&storage->mutex);
  g_free (storage->outermost);
  bd_prefix_tree_clear (&self->tree);
  bd_column_clear (&self->categories);
  g_free (self->stack_paths);
}

void
bd_call_path_table_unref (BdCallPathTable *self)
{
  g_atomic_rc_box_release_full (self, path_table_clear);
}

BdCallPathIndex
bd_call_path_table_add (BdCallPathTable *self,
                        BdAllocator *allocator,
                        BdCallPathIndex parent,
                        BdFunctionIndex function,
                        BdCategoryIndex category)
{
  BdCallPathIndex path = bd_prefix_tree_add (&self->tree, allocator, parent, function);

  if (path == self->categories.len)
    bd_column_append (allocator, &self->categories, category);

  return path;
}

/* In depth-first order a subtree is one stretch of positions. So, going through the paths in that
 * order, one is outermost unless it lies in the stretch of its function's last outermost path.
 */
static guint8 *
flag_outermost (const BdCallPathTable *self, BdAllocator *allocator, guint32 n_functions)
{
  guint32 n_paths = bd_call_path_table_get_size (self);
  g_autofree guint32 *sizes = bd_allocator_new0 (allocator, guint32, n_paths);
  g_autofree guint32 *next_positions = bd_allocator_new0 (allocator, guint32, n_paths);
  g_autofree BdCallPathIndex *order = bd_allocator_new0 (allocator, BdCallPathIndex, n_paths);
  g_autofree guint32 *stretch_ends = bd_allocator_new0 (allocator, guint32, n_functions);
  guint8 *outermost = bd_allocator_new0 (allocator, guint8, n_paths);
  guint32 next_root_position = 0;

  if (outermost == NULL)
    return NULL;

  for (BdCallPathIndex path = n_paths; path-- > 0;)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (self, path);

      sizes[path]++;
      if (parent != BD_NONE)
        sizes[parent] += sizes[path];
    }

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (self, path);
      guint32 *position = parent != BD_NONE ? &next_positions[parent] : &next_root_position;

      order[*position] = path;
      next_positions[path] = *position + 1;
      *position += sizes[path];
    }

  for (guint32 position = 0; position < n_paths; position++)
    {
      BdCallPathIndex path = order[position];
      guint32 *stretch_end = &stretch_ends[bd_call_path_table_get_function (self, path)];

      outermost[path] = position >= *stretch_end;
      if (outermost[path])
        *stretch_end = position + sizes[path];
    }

  return outermost;
}

guint8 *
bd_call_path_table_find_outermost (const BdCallPathTable *self,
                                   BdAllocator *allocator,
                                   guint32 n_functions)
{
  Storage *storage = bd_unconst (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&storage->mutex);

  if (storage->outermost == NULL || storage->n_outermost != bd_call_path_table_get_size (self))
    {
      g_free (storage->outermost);
      storage->outermost = flag_outermost (self, allocator, n_functions);
      storage->n_outermost = bd_call_path_table_get_size (self);
    }

  return storage->outermost != NULL
             ? bd_allocator_dup (allocator, storage->outermost, storage->n_outermost, 1)
             : NULL;
}
