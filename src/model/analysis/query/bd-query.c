#include "analysis/query/bd-query.h"

#include <stdlib.h>

BdQuery *
bd_query_new (const BdProfile *profile)
{
  BdQuery *self = g_new0 (BdQuery, 1);

  self->range = BD_RANGE_ALL;
  self->metric = profile->default_metric;
  return self;
}

BdQuery *
bd_query_copy (const BdQuery *self)
{
  BdQuery *copy = g_memdup2 (self, sizeof *self);

  copy->tracks = self->tracks != NULL ? g_array_ref (self->tracks) : NULL;
  copy->transforms = self->transforms != NULL ? g_ptr_array_ref (self->transforms) : NULL;
  copy->search = g_strdup (self->search);
  return copy;
}

void
bd_query_free (BdQuery *self)
{
  g_clear_pointer (&self->tracks, g_array_unref);
  g_clear_pointer (&self->transforms, g_ptr_array_unref);
  g_free (self->search);
  g_free (self);
}

static gboolean
tracks_equal (const GArray *a, const GArray *b)
{
  if (a == NULL || b == NULL)
    return a == b;

  return a->len == b->len &&
         (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof (BdTrackIndex)) == 0);
}

gboolean
bd_query_equal (const BdQuery *self, const BdQuery *other)
{
  return tracks_equal (self->tracks, other->tracks) &&
         self->range.start_ns == other->range.start_ns &&
         self->range.end_ns == other->range.end_ns && self->metric == other->metric &&
         self->hide_idle == other->hide_idle && self->frames == other->frames &&
         bd_query_has_same_transforms (self, other) && self->inverted == other->inverted &&
         g_strcmp0 (self->search, other->search) == 0;
}

static int
compare_tracks (gconstpointer a, gconstpointer b)
{
  BdTrackIndex first = *(const BdTrackIndex *) a;
  BdTrackIndex second = *(const BdTrackIndex *) b;

  return (first > second) - (first < second);
}

void
bd_query_set_tracks (BdQuery *self, const BdTrackIndex *tracks, guint n_tracks)
{
  g_autoptr (GArray) previous = g_steal_pointer (&self->tracks);

  if (tracks == NULL)
    return;

  self->tracks = g_array_sized_new (FALSE, FALSE, sizeof (BdTrackIndex), n_tracks);
  g_array_append_vals (self->tracks, tracks, n_tracks);
  g_array_sort (self->tracks, compare_tracks);

  BdTrackIndex *sorted = (gpointer) self->tracks->data;
  guint n_distinct = 0;

  for (guint i = 0; i < n_tracks; i++)
    if (i == 0 || sorted[i] != sorted[i - 1])
      sorted[n_distinct++] = sorted[i];
  g_array_set_size (self->tracks, n_distinct);
}

gboolean
bd_query_choose_page (BdQuery *self, const BdProfile *profile)
{
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (BdTrackIndex));

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (bd_profile_is_page_track (profile, track))
      g_array_append_val (tracks, track);
  if (tracks->len == 0 || tracks->len == profile->n_tracks)
    return FALSE;

  bd_query_set_tracks (self, &g_array_index (tracks, BdTrackIndex, 0), tracks->len);
  return TRUE;
}

void
bd_query_set_search (BdQuery *self, const char *search)
{
  char *copy = search != NULL && *search != '\0' ? g_strdup (search) : NULL;

  g_free (self->search);
  self->search = copy;
}

guint
bd_query_get_n_transforms (const BdQuery *self)
{
  return self->transforms != NULL ? self->transforms->len : 0;
}

const BdTransform *
bd_query_get_transform (const BdQuery *self, guint position)
{
  g_return_val_if_fail (position < bd_query_get_n_transforms (self), NULL);

  return g_ptr_array_index (self->transforms, position);
}

/* Gives the query a list that no copy shares. */
static GPtrArray *
own_transforms (BdQuery *self)
{
  GPtrArray *own = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_transform_unref);

  for (guint i = 0; i < bd_query_get_n_transforms (self); i++)
    g_ptr_array_add (own, bd_transform_ref (bd_query_get_transform (self, i)));

  g_clear_pointer (&self->transforms, g_ptr_array_unref);
  self->transforms = own;
  return own;
}

void
bd_query_add_transform (BdQuery *self, const BdTransform *transform)
{
  g_ptr_array_add (own_transforms (self), bd_transform_ref (transform));
}

void
bd_query_remove_transform (BdQuery *self, guint position)
{
  g_return_if_fail (position < bd_query_get_n_transforms (self));

  g_ptr_array_remove_index (own_transforms (self), position);
}

gboolean
bd_query_has_same_transforms (const BdQuery *self, const BdQuery *other)
{
  if (bd_query_get_n_transforms (self) != bd_query_get_n_transforms (other))
    return FALSE;

  for (guint i = 0; i < bd_query_get_n_transforms (self); i++)
    if (!bd_transform_equal (bd_query_get_transform (self, i), bd_query_get_transform (other, i)))
      return FALSE;

  return TRUE;
}

void
bd_query_remap (BdQuery *self, const BdFunctionIndex *function_map)
{
  g_autoptr (GPtrArray) old = g_steal_pointer (&self->transforms);

  for (guint i = 0; old != NULL && i < old->len; i++)
    {
      g_autoptr (BdTransform) mapped = bd_transform_remap (old->pdata[i], function_map);

      if (mapped != NULL)
        bd_query_add_transform (self, mapped);
    }
}

gboolean
bd_query_has_track (const BdQuery *self, BdTrackIndex track)
{
  return self->tracks == NULL || g_array_binary_search (self->tracks, &track, compare_tracks, NULL);
}

gboolean
bd_query_has_range (const BdQuery *self)
{
  return self->range.start_ns > BD_RANGE_ALL.start_ns || self->range.end_ns < BD_RANGE_ALL.end_ns;
}
