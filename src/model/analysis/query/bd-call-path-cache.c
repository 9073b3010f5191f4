#include "analysis/query/bd-call-path-cache.h"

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

struct BdCallPathCache
{
  GMutex making_lock;
  GMutex mutex;
  GQueue entries; /* the last used first */
};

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
  BdCallPathCache *self = g_new0 (BdCallPathCache, 1);

  g_mutex_init (&self->making_lock);
  g_mutex_init (&self->mutex);
  return self;
}

static void
cache_free (gpointer data)
{
  BdCallPathCache *self = data;

  g_queue_clear_full (&self->entries, entry_free);
  g_mutex_clear (&self->making_lock);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

BdCallPathCache *
bd_call_path_cache_get (const BdProfile *profile)
{
  static const BdDerivation derivation = { cache_new, cache_free };

  return bd_unconst (bd_profile_get_derived (profile, &derivation, NULL));
}

GMutex *
bd_call_path_cache_get_making_lock (BdCallPathCache *self)
{
  return &self->making_lock;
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

BdCallPathTable *
bd_call_path_cache_dup (BdCallPathCache *self,
                        const BdQuery *query,
                        guint n_transforms,
                        BdFrameFilter frames)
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

void
bd_call_path_cache_add (BdCallPathCache *self,
                        const BdQuery *query,
                        guint n_transforms,
                        BdFrameFilter frames,
                        const BdCallPathTable *paths)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  Entry entry = { bd_query_copy (query), n_transforms, frames, bd_call_path_table_ref (paths) };

  g_queue_push_head (&self->entries, g_memdup2 (&entry, sizeof entry));
  if (self->entries.length > MAX_ENTRIES)
    entry_free (g_queue_pop_tail (&self->entries));
}
