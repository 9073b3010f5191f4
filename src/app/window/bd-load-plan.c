#include "app/window/bd-load-plan.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "formats/bd-parts.h"

BdLoadPlan *
bd_load_plan_new (void)
{
  BdLoadPlan *self = g_new0 (BdLoadPlan, 1);

  self->other_parts =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
  self->errors = g_string_new (NULL);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      self->kept[side] = g_ptr_array_new_with_free_func (g_object_unref);
      self->renewed[side] = g_ptr_array_new_with_free_func (g_object_unref);
    }

  return self;
}

static char *
dup_stem (const char *path)
{
  char *stem = g_path_get_basename (path);
  char *end = stem;

  for (const char *c = stem; *c != '\0'; c++)
    if (!g_ascii_isdigit (*c))
      *end++ = *c;

  *end = '\0';
  return stem;
}

/* Returns NULL unless @dup_key gives exactly two keys. */
static BdLoadPlan *
deal_by_key (const char *const *paths, char *(*dup_key) (const char *path))
{
  g_autoptr (BdLoadPlan) self = bd_load_plan_new ();
  g_autofree char *first = dup_key (paths[0]);
  g_autofree char *second = NULL;

  for (const char *const *path = paths; *path != NULL; path++)
    {
      g_autofree char *key = dup_key (*path);
      gboolean is_first = g_str_equal (key, first);

      if (!is_first && second == NULL)
        second = g_strdup (key);
      if (!is_first && !g_str_equal (key, second))
        return NULL;

      bd_load_plan_add (self, is_first ? BD_BEFORE : BD_AFTER, *path);
    }

  return second != NULL ? g_steal_pointer (&self) : NULL;
}

BdLoadPlan *
bd_load_plan_new_for_paths (const char *const *paths)
{
  BdLoadPlan *self = deal_by_key (paths, g_path_get_dirname);
  guint n_paths = g_strv_length (bd_unconst (paths));

  if (self == NULL)
    self = deal_by_key (paths, dup_stem);
  if (self != NULL)
    return self;

  self = bd_load_plan_new ();
  for (guint i = 0; i < n_paths; i++)
    bd_load_plan_add (self, 2 * i < n_paths ? BD_BEFORE : BD_AFTER, paths[i]);

  return self;
}

void
bd_load_plan_free (BdLoadPlan *self)
{
  g_strfreev (self->captures);
  g_hash_table_unref (self->other_parts);
  g_string_free (self->errors, TRUE);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      g_queue_clear_full (&self->paths[side], g_free);
      g_ptr_array_unref (self->kept[side]);
      g_ptr_array_unref (self->renewed[side]);
    }

  g_free (self);
}

void
bd_load_plan_add (BdLoadPlan *self, BdSideIndex side, const char *path)
{
  g_queue_push_tail (&self->paths[side], g_strdup (path));
}

void
bd_load_plan_set_parts (BdLoadPlan *self, const char *const *parts)
{
  g_hash_table_insert (self->other_parts, g_strdup (parts[0]), g_strdupv (bd_unconst (parts + 1)));
}

void
bd_load_plan_keep (BdLoadPlan *self, BdSideIndex side, BdDocument *document)
{
  g_ptr_array_add (self->kept[side], g_object_ref (document));
}

void
bd_load_plan_add_again (BdLoadPlan *self, BdSideIndex side, BdDocument *document)
{
  g_auto (GStrv) parts = bd_list_parts (document, NULL);

  if (parts != NULL)
    bd_load_plan_set_parts (self, (const char *const *) parts);
  bd_load_plan_add (self, side, bd_document_get_path (document));
}

void
bd_load_plan_renew (BdLoadPlan *self, BdSideIndex side, BdDocument *document)
{
  bd_load_plan_add_again (self, side, document);
  g_ptr_array_add (self->renewed[side], g_object_ref (document));
}

static gboolean
is_same_thread (const BdProfile *profile,
                const BdTrack *track,
                const BdProfile *other_profile,
                const BdTrack *other)
{
  return g_str_equal (bd_profile_get_string (profile, track->tid),
                      bd_profile_get_string (other_profile, other->tid)) &&
         g_str_equal (bd_profile_get_string (profile, track->name),
                      bd_profile_get_string (other_profile, other->name));
}

/* A new recording has other threads, so there the document's own first choice stands. */
static void
take_over_threads (BdQuery *query, const BdProfile *profile, BdDocument *old)
{
  const BdProfile *old_profile = bd_document_get_profile (old);
  const GArray *chosen = bd_document_get_query (old)->tracks;

  for (guint i = 0; chosen != NULL && i < chosen->len; i++)
    {
      BdTrackIndex track = g_array_index (chosen, BdTrackIndex, i);

      if (track >= profile->n_tracks || !is_same_thread (profile, &profile->tracks[track],
                                                         old_profile, &old_profile->tracks[track]))
        return;
    }

  bd_query_set_tracks (query, chosen != NULL ? (gconstpointer) chosen->data : NULL,
                       chosen != NULL ? chosen->len : 0);
}

static void
take_over_scope (BdDocument *document, BdDocument *old)
{
  const BdProfile *profile = bd_document_get_profile (document);
  const BdQuery *old_query = bd_document_get_query (old);
  gint64 shift_ns = profile->range.start_ns - bd_document_get_profile (old)->range.start_ns;
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  take_over_threads (query, profile, old);
  if (bd_query_has_range (old_query) && profile->has_time &&
      old_query->range.start_ns + shift_ns < profile->range.end_ns)
    query->range = (BdRange){ old_query->range.start_ns + shift_ns,
                              MIN (old_query->range.end_ns + shift_ns, profile->range.end_ns) };

  bd_document_set_query (document, query);
}

void
bd_load_plan_fulfil (BdLoadPlan *self, BdSideIndex side, BdDocument *document)
{
  GPtrArray *renewed = self->renewed[side];

  self->n_read++;
  bd_load_plan_keep (self, side, document);
  for (guint i = 0; i < renewed->len; i++)
    if (g_str_equal (bd_document_get_path (renewed->pdata[i]), bd_document_get_path (document)))
      {
        take_over_scope (document, renewed->pdata[i]);
        return;
      }
}

static gint64
get_modified_ms (const char *path)
{
  struct stat status;

  return stat (path, &status) == 0
             ? (gint64) status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000
             : 0;
}

static int
compare_ages (const void *first, const void *second)
{
  const char *path = *(char *const *) first;
  const char *other = *(char *const *) second;
  gint64 lead_ms = get_modified_ms (other) - get_modified_ms (path);

  return lead_ms != 0 ? (lead_ms > 0 ? -1 : 1) : strcmp (path, other);
}

void
bd_paths_sort_by_age (GStrv paths)
{
  qsort (paths, g_strv_length (paths), sizeof *paths, compare_ages);
}

GStrv
bd_list_parts (BdDocument *document, const char *const *more_paths)
{
  const GPtrArray *inputs = bd_document_get_inputs (document);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < inputs->len; i++)
    g_strv_builder_add (builder, ((const BdFileVersion *) inputs->pdata[i])->path);
  if (more_paths != NULL)
    g_strv_builder_addv (builder, bd_unconst (more_paths));

  g_auto (GStrv) paths = g_strv_builder_end (builder);
  g_autoptr (GPtrArray) recordings = bd_parts_group ((const char *const *) paths, NULL);

  return recordings->len == 1 ? g_steal_pointer (&paths) : NULL;
}
