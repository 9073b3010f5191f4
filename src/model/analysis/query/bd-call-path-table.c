#include "analysis/query/bd-call-path-table.h"

#include "analysis/query/bd-call-path-cache.h"
#include "analysis/query/bd-call-path-rewrite.h"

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

static BdCallPathTable *
filter_stacks (const BdProfile *profile, BdFrameFilter filter, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdCallPathTable) self = bd_call_path_table_new_empty ();
  BdCallPathIndex *paths = bd_allocator_new0 (&allocator, BdCallPathIndex, profile->n_stacks);

  self->stack_paths = paths;
  for (BdStackIndex stack = 0; paths != NULL && stack < profile->n_stacks; stack++)
    {
      BdStackIndex parent = profile->stack_parents[stack];
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);

      paths[stack] = parent != BD_NONE ? paths[parent] : BD_NONE;
      if (bd_frame_filter_shows (filter, &profile->functions[function]))
        paths[stack] = bd_call_path_table_add (self, &allocator, paths[stack], function,
                                               profile->stack_categories[stack]);
    }

  /* Hiding frames must not hide cost. */
  BdFunctionIndex stand_in =
      filter == BD_FRAMES_JS ? profile->no_js_function : profile->no_native_function;

  for (BdStackIndex stack = 0; paths != NULL && stack < profile->n_stacks; stack++)
    if (paths[stack] == BD_NONE)
      paths[stack] = bd_call_path_table_add (self, &allocator, BD_NONE, stand_in, 0);

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

static gpointer
derive_all_frames (const BdProfile *profile, GError **error)
{
  return filter_stacks (profile, BD_FRAMES_ALL, error);
}

static gpointer
derive_js_frames (const BdProfile *profile, GError **error)
{
  return filter_stacks (profile, BD_FRAMES_JS, error);
}

static gpointer
derive_native_frames (const BdProfile *profile, GError **error)
{
  return filter_stacks (profile, BD_FRAMES_NATIVE, error);
}

static BdCallPathTable *
dup_untransformed (const BdProfile *profile, BdFrameFilter frames, GError **error)
{
  static const BdDerivation filtered[] = {
    [BD_FRAMES_ALL] = { derive_all_frames, (GDestroyNotify) bd_call_path_table_unref },
    [BD_FRAMES_JS] = { derive_js_frames, (GDestroyNotify) bd_call_path_table_unref },
    [BD_FRAMES_NATIVE] = { derive_native_frames, (GDestroyNotify) bd_call_path_table_unref },
  };
  const BdCallPathTable *paths = bd_profile_get_derived (profile, &filtered[frames], error);

  return paths != NULL ? bd_call_path_table_ref (paths) : NULL;
}

/* Goes on from the longest run of the query's transforms that was applied before. */
static BdCallPathTable *
dup_transformed (const BdProfile *profile, const BdQuery *query, GError **error)
{
  BdCallPathCache *cache = bd_call_path_cache_get (profile);
  guint n_done = bd_query_get_n_transforms (query);
  BdCallPathTable *paths = NULL;

  while (n_done > 0 &&
         (paths = bd_call_path_cache_dup (cache, query, n_done, BD_FRAMES_ALL)) == NULL)
    n_done--;
  if (paths == NULL)
    paths = dup_untransformed (profile, BD_FRAMES_ALL, error);

  while (paths != NULL && n_done < bd_query_get_n_transforms (query))
    {
      g_autoptr (BdCallPathTable) old = paths;

      paths = bd_call_path_rewrite_transform (profile, old,
                                              bd_query_get_transform (query, n_done++), error);
      if (paths != NULL)
        bd_call_path_cache_add (cache, query, n_done, BD_FRAMES_ALL, paths);
    }

  return paths;
}

BdCallPathTable *
bd_call_path_table_new (const BdProfile *profile, const BdQuery *query, GError **error)
{
  guint n_transforms = bd_query_get_n_transforms (query);

  if (n_transforms == 0)
    return dup_untransformed (profile, query->frames, error);

  BdCallPathCache *cache = bd_call_path_cache_get (profile);
  BdCallPathTable *paths = bd_call_path_cache_dup (cache, query, n_transforms, query->frames);

  if (paths != NULL)
    return paths;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (bd_call_path_cache_get_making_lock (cache));

  paths = bd_call_path_cache_dup (cache, query, n_transforms, query->frames);
  if (paths != NULL)
    return paths;

  g_autoptr (BdCallPathTable) transformed = dup_transformed (profile, query, error);

  if (transformed == NULL || query->frames == BD_FRAMES_ALL)
    return g_steal_pointer (&transformed);

  paths = bd_call_path_rewrite_filter (profile, transformed, query->frames, error);
  if (paths != NULL)
    bd_call_path_cache_add (cache, query, n_transforms, query->frames, paths);

  return paths;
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
