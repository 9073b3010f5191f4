/* A profile keeps its last few path tables. Every view asks for the same one, and the next query
 * mostly adds one transform to it or takes one back.
 */

#include "analysis/query/bd-call-path-table.h"

/* A table can take tens of megabytes. This holds a step and the one before, each with and without
 * a frame filter.
 */
#define MAX_ENTRIES 4

typedef struct
{
  BdQuery *query;
  guint n_transforms;
  BdFrameFilter frames;
  BdCallPathTable *paths;
} Entry;

typedef struct
{
  GMutex making_lock; /* held while a table is made, so that views which ask at once share it */
  GMutex mutex;
  GQueue entries; /* the last used first */
} Cache;

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  bd_query_free (entry->query);
  bd_call_path_table_unref (entry->paths);
  g_free (entry);
}

static gpointer
cache_new (const BdProfile *profile, GError **error)
{
  Cache *self = g_new0 (Cache, 1);

  g_mutex_init (&self->making_lock);
  g_mutex_init (&self->mutex);
  return self;
}

static void
cache_free (gpointer data)
{
  Cache *self = data;

  g_queue_clear_full (&self->entries, entry_free);
  g_mutex_clear (&self->making_lock);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

static gboolean
entry_matches (const Entry *entry, const BdQuery *query, guint n_transforms, BdFrameFilter frames)
{
  if (entry->n_transforms != n_transforms || entry->frames != frames)
    return FALSE;

  for (guint i = 0; i < n_transforms; i++)
    if (!bd_transform_equal (bd_query_get_transform (entry->query, i),
                             bd_query_get_transform (query, i)))
      return FALSE;

  return TRUE;
}

/* A table is known by its frame filter and the first @n_transforms of the query's transforms. */
static BdCallPathTable *
recall (Cache *self, const BdQuery *query, guint n_transforms, BdFrameFilter frames)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  for (GList *link = self->entries.head; link != NULL; link = link->next)
    {
      const Entry *entry = link->data;

      if (entry_matches (entry, query, n_transforms, frames))
        {
          g_queue_unlink (&self->entries, link);
          g_queue_push_head_link (&self->entries, link);
          return bd_call_path_table_ref (entry->paths);
        }
    }

  return NULL;
}

/* Takes @paths, which may be NULL after a failure, and gives it back. */
static BdCallPathTable *
remember (Cache *self,
          const BdQuery *query,
          guint n_transforms,
          BdFrameFilter frames,
          BdCallPathTable *paths)
{
  if (paths == NULL)
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  Entry entry = { bd_query_copy (query), n_transforms, frames, bd_call_path_table_ref (paths) };

  g_queue_push_head (&self->entries, g_memdup2 (&entry, sizeof entry));
  if (self->entries.length > MAX_ENTRIES)
    entry_free (g_queue_pop_tail (&self->entries));

  return paths;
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

/* Goes on from the longest run of the query's transforms that was applied before. */
static BdCallPathTable *
dup_transformed (Cache *cache, const BdProfile *profile, const BdQuery *query, GError **error)
{
  static const BdDerivation plain = { derive_all_frames,
                                      (GDestroyNotify) bd_call_path_table_unref };
  guint n_done = bd_query_get_n_transforms (query);
  BdCallPathTable *paths = NULL;

  while (n_done > 0 && (paths = recall (cache, query, n_done, BD_FRAMES_ALL)) == NULL)
    n_done--;
  if (paths == NULL &&
      (paths = bd_unconst (bd_profile_get_derived (profile, &plain, error))) != NULL)
    bd_call_path_table_ref (paths);

  while (paths != NULL && n_done < bd_query_get_n_transforms (query))
    {
      const BdTransform *transform = bd_query_get_transform (query, n_done++);
      g_autoptr (BdCallPathTable) old = paths;

      paths = bd_call_path_table_rewrite (old, profile, transform, transform->frames, error);
      remember (cache, query, n_done, BD_FRAMES_ALL, paths);
    }

  return paths;
}

BdCallPathTable *
bd_call_path_table_new (const BdProfile *profile, const BdQuery *query, GError **error)
{
  static const BdDerivation derivation = { cache_new, cache_free };
  Cache *cache = bd_unconst (bd_profile_get_derived (profile, &derivation, NULL));
  guint n_transforms = bd_query_get_n_transforms (query);
  BdFrameFilter frames = query->frames;
  BdCallPathTable *paths = recall (cache, query, n_transforms, frames);

  if (paths != NULL)
    return paths;
  if (n_transforms == 0 && frames == BD_FRAMES_ALL)
    return dup_transformed (cache, profile, query, error);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->making_lock);

  if ((paths = recall (cache, query, n_transforms, frames)) != NULL)
    return paths;
  if (n_transforms == 0)
    return remember (cache, query, 0, frames, filter_stacks (profile, frames, error));

  g_autoptr (BdCallPathTable) transformed = dup_transformed (cache, profile, query, error);

  if (transformed == NULL || frames == BD_FRAMES_ALL)
    return g_steal_pointer (&transformed);

  return remember (cache, query, n_transforms, frames,
                   bd_call_path_table_rewrite (transformed, profile, NULL, frames, error));
}
