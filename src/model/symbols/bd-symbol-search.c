#include "symbols/bd-symbol-search.h"

#include <dirent.h>

#include "base/bd-language.h"
#include "base/bd-tokens.h"

/* Bounds the walk through a place such as a home folder. Paths by build id need no walk. */
#define MAX_WALKED_ENTRIES 100000

typedef struct
{
  GMutex lock;
  gboolean is_made;
  gpointer value;
  GDestroyNotify free_value;
} CacheEntry;

/* What all searches with one base share. */
typedef struct BdSymbolCache
{
  GStrv places;
  GMutex lock;
  GHashTable *entries;
} Cache;

/* What the places hold. */
typedef struct
{
  GHashTable
      *by_name; /* from the last part of a path, in lower case, to an array of BdSymbolFile */
  GPtrArray *single_files;
} Index;

static void
cache_entry_free (gpointer data)
{
  CacheEntry *entry = data;

  if (entry->value != NULL)
    entry->free_value (entry->value);
  g_mutex_clear (&entry->lock);
  g_free (entry);
}

static void
cache_clear (gpointer data)
{
  Cache *cache = data;

  g_strfreev (cache->places);
  g_hash_table_unref (cache->entries);
  g_mutex_clear (&cache->lock);
}

BdSymbolSearch *
bd_symbol_search_new (const char *const *places, BdSymbolSearchFlags flags)
{
  BdSymbolSearch *self = g_atomic_rc_box_new (BdSymbolSearch);
  Cache *cache = g_atomic_rc_box_new (Cache);

  cache->places = places != NULL ? g_strdupv (bd_unconst (places)) : g_new0 (char *, 1);
  cache->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, cache_entry_free);
  g_mutex_init (&cache->lock);

  *self = (BdSymbolSearch){ (const char *const *) cache->places, flags, .cache = cache };
  return self;
}

BdSymbolSearch *
bd_symbol_search_new_for_profile (BdSymbolSearch *base, const char *path)
{
  BdSymbolSearch *self = base != NULL ? g_atomic_rc_box_dup (sizeof *base, base)
                                      : bd_symbol_search_new (NULL, BD_SYMBOL_SEARCH_LOCAL);

  if (base != NULL)
    g_atomic_rc_box_acquire (self->cache);
  self->profile_path = g_strcmp0 (path, "-") != 0 ? g_strdup (path) : NULL;
  self->profile_facts = path != NULL ? bd_file_facts_read (path) : (BdFileFacts){ 0 };

  return self;
}

BdSymbolSearch *
bd_symbol_search_ref (BdSymbolSearch *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
search_clear (gpointer data)
{
  BdSymbolSearch *self = data;

  g_free (self->profile_path);
  g_atomic_rc_box_release_full (self->cache, cache_clear);
}

void
bd_symbol_search_unref (BdSymbolSearch *self)
{
  g_atomic_rc_box_release_full (self, search_clear);
}

char *
bd_symbol_search_dup_key (const BdSymbolSearch *self, const char *kind, const BdLibraryId *id)
{
  g_autofree char *folder =
      self->profile_path != NULL ? g_path_get_dirname (self->profile_path) : g_strdup ("");

  return g_strjoin ("\n", kind, id->build_id, id->breakpad_id, folder, id->name, id->path,
                    id->debug_name, id->debug_path, NULL);
}

static CacheEntry *
ensure_entry (Cache *cache, const char *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);
  CacheEntry *entry = g_hash_table_lookup (cache->entries, key);

  if (entry == NULL)
    {
      entry = g_new0 (CacheEntry, 1);
      g_mutex_init (&entry->lock);
      g_hash_table_insert (cache->entries, g_strdup (key), entry);
    }

  return entry;
}

gpointer
bd_symbol_search_ensure (BdSymbolSearch *self,
                         const char *key,
                         BdSymbolCacheFunc create,
                         gconstpointer create_data,
                         GDestroyNotify free_value)
{
  CacheEntry *entry = ensure_entry (self->cache, key);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&entry->lock);

  if (!entry->is_made)
    {
      /* Its errors become the causes in diagnostics, which are English. */
      bd_language_set_thread_neutral (TRUE);
      entry->value = create (self, create_data);
      bd_language_set_thread_neutral (FALSE);
      entry->free_value = free_value;
      entry->is_made = TRUE;
    }

  return entry->value;
}

/* Takes @file. */
static void
add_new (GPtrArray *candidates, BdSymbolFile *file)
{
  for (guint i = 0; i < candidates->len; i++)
    if (g_str_equal (((BdSymbolFile *) candidates->pdata[i])->full_path, file->full_path))
      {
        bd_symbol_file_unref (file);
        return;
      }

  g_ptr_array_add (candidates, file);
}

void
bd_symbol_candidates_add (GPtrArray *candidates, const char *path)
{
  add_new (candidates, bd_symbol_file_new (path, FALSE));
}

static int
compare_by_hint (gconstpointer a, gconstpointer b, gpointer hint)
{
  const BdSymbolFile *const *first = a;
  const BdSymbolFile *const *second = b;

  return (strcasestr ((*second)->full_path, hint) != NULL) -
         (strcasestr ((*first)->full_path, hint) != NULL);
}

void
bd_symbol_candidates_prefer (GPtrArray *candidates, const char *hint)
{
  g_ptr_array_sort_with_data (candidates, compare_by_hint, bd_unconst (hint));
}

static const char *
get_last_part (const char *path)
{
  return bd_tokens_get_base_name (bd_slice_from_string (path)).data;
}

/* Takes @file. */
static void
index_file (Index *index, BdSymbolFile *file)
{
  g_autofree char *name = g_ascii_strdown (get_last_part (file->full_path), -1);
  GPtrArray *files = g_hash_table_lookup (index->by_name, name);

  if (files == NULL)
    {
      files = bd_symbol_files_new ();
      g_hash_table_insert (index->by_name, g_strdup (name), files);
    }

  g_ptr_array_add (files, file);
}

/* Goes breadth first and in order of name, and follows no link to a folder. */
static void
index_folder (Index *index, const char *root)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  int n_walked = 0;

  g_ptr_array_add (folders, g_strdup (root));
  for (guint next = 0; next < folders->len && n_walked < MAX_WALKED_ENTRIES; next++)
    {
      g_autofree struct dirent **entries = NULL;
      int n_entries = scandir (folders->pdata[next], &entries, NULL, alphasort);

      for (int i = 0; i < n_entries; i++, n_walked++)
        {
          g_autofree struct dirent *entry = entries[i];
          g_autofree char *path = g_build_filename (folders->pdata[next], entry->d_name, NULL);
          gboolean is_folder =
              entry->d_type == DT_DIR ||
              (entry->d_type == DT_UNKNOWN && !g_file_test (path, G_FILE_TEST_IS_SYMLINK) &&
               g_file_test (path, G_FILE_TEST_IS_DIR));

          if (!is_folder)
            index_file (index, bd_symbol_file_new (path, TRUE));
          else if (!g_str_equal (entry->d_name, ".") && !g_str_equal (entry->d_name, "..") &&
                   !g_str_equal (entry->d_name, ".git"))
            g_ptr_array_add (folders, g_steal_pointer (&path));
        }
    }
}

static void
index_regular_file (Index *index, const char *path)
{
  g_autoptr (GPtrArray) members = bd_symbol_archive_list (path);

  for (guint i = 0; members != NULL && i < members->len; i++)
    index_file (index, bd_symbol_file_ref (members->pdata[i]));

  if (members == NULL)
    {
      index_file (index, bd_symbol_file_new (path, TRUE));
      add_new (index->single_files, bd_symbol_file_new (path, TRUE));
    }
}

static gpointer
index_new (BdSymbolSearch *search, gconstpointer unused)
{
  Index *index = g_new (Index, 1);

  index->by_name =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  index->single_files = bd_symbol_files_new ();

  for (const char *const *place = search->places; *place != NULL; place++)
    if (g_file_test (*place, G_FILE_TEST_IS_REGULAR))
      index_regular_file (index, *place);
    else
      index_folder (index, *place);

  return index;
}

static void
index_free (gpointer data)
{
  Index *index = data;

  g_hash_table_unref (index->by_name);
  g_ptr_array_unref (index->single_files);
  g_free (index);
}

static const Index *
ensure_index (BdSymbolSearch *self)
{
  return bd_symbol_search_ensure (self, "index", index_new, NULL, index_free);
}

static void
add_given (BdSymbolSearch *self,
           const char *relative_path,
           gboolean any_case,
           GPtrArray *candidates)
{
  const char *name = get_last_part (relative_path);
  g_autofree char *key = g_ascii_strdown (name, -1);
  const GPtrArray *files = g_hash_table_lookup (ensure_index (self)->by_name, key);

  for (const char *const *place = self->places; *place != NULL; place++)
    {
      g_autofree char *path = g_build_filename (*place, relative_path, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        add_new (candidates, bd_symbol_file_new (path, TRUE));
    }

  for (guint i = 0; files != NULL && i < files->len; i++)
    {
      const BdSymbolFile *file = files->pdata[i];

      if (any_case || g_str_equal (get_last_part (file->full_path), name))
        add_new (candidates, bd_symbol_file_ref (file));
    }
}

void
bd_symbol_search_add_given (BdSymbolSearch *self, const char *relative_path, GPtrArray *candidates)
{
  add_given (self, relative_path, FALSE, candidates);
}

void
bd_symbol_search_add_given_in_any_case (BdSymbolSearch *self,
                                        const char *relative_path,
                                        GPtrArray *candidates)
{
  add_given (self, relative_path, TRUE, candidates);
}

void
bd_symbol_search_add_single_files (BdSymbolSearch *self, GPtrArray *candidates)
{
  const GPtrArray *files = ensure_index (self)->single_files;

  for (guint i = 0; i < files->len; i++)
    add_new (candidates, bd_symbol_file_ref (files->pdata[i]));
}

void
bd_symbol_search_add_beside (const BdSymbolSearch *self,
                             const char *relative_path,
                             GPtrArray *candidates)
{
  if (self->profile_path == NULL)
    return;

  g_autofree char *folder = g_path_get_dirname (self->profile_path);
  g_autofree char *path = g_build_filename (folder, relative_path, NULL);

  bd_symbol_candidates_add (candidates, path);
}
