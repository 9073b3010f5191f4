#include "analysis/events/bd-marker-list.h"

#include "analysis/events/bd-marker-search.h"
#include "base/bd-key-sort.h"
#include "base/bd-parallel.h"

#define ROWS_PER_STRETCH 16384

/* Some of a track's markers, or some of its spans. Either are in order of start. */
typedef struct
{
  BdMarkerRef first;
  guint32 n_rows;
  BdKeyed *room; /* for all its rows, in the listing */
  guint32 n_listed;
} Stretch;

typedef struct
{
  const BdProfile *profile;
  const BdQuery *query;
  BdMarkerOrder order;
  int sign;
  GCancellable *cancellable;
  BdAllocator *allocator;
  BD_COLUMN (Stretch) stretches;
  _Atomic guint32 next_stretch;
  BD_COLUMN (BdKeyed) rows; /* the values are packed BdMarkerRefs */
} Listing;

static inline guint64
pack (BdMarkerRef ref)
{
  return (guint64) ref.track << 32 | ref.index;
}

static inline BdMarkerRef
unpack (guint64 value)
{
  return (BdMarkerRef){ (guint32) (value >> 32), (guint32) value };
}

/* An order by text starts as one by time. */
static inline gint64
get_first_key (const Listing *self, const BdMarker *marker)
{
  if (self->order == BD_MARKERS_AS_STORED)
    return 0;
  if (self->order == BD_MARKERS_BY_START)
    return self->sign * marker->start_ns;
  if (self->order != BD_MARKERS_BY_DURATION)
    return marker->start_ns;
  if (bd_marker_has_duration (marker))
    return self->sign * (marker->end_ns - marker->start_ns);

  /* Just past all others, since each digit of the keys' spread costs a pass. */
  return self->sign < 0 ? 1 : self->profile->range.end_ns - self->profile->range.start_ns + 1;
}

static void
list_stretch (const Listing *self, BdMarkerSearch *search, Stretch *stretch)
{
  BdRange range = self->query->range;
  BdMarkerRef ref = stretch->first;
  guint32 n_listed = 0;

  for (guint32 i = 0; i < stretch->n_rows; i++, ref.index++)
    {
      BdMarker marker = bd_marker_ref_get (ref, self->profile);

      if (marker.start_ns >= range.end_ns)
        break;

      if (bd_stretch_touches ((BdRange){ marker.start_ns, marker.end_ns }, range) &&
          (search == NULL || bd_marker_search_matches_marker (search, ref.track, &marker)))
        stretch->room[n_listed++] = (BdKeyed){ get_first_key (self, &marker), pack (ref) };
    }

  stretch->n_listed = n_listed;
}

/* Each thread takes stretches until none is left, so that its search keeps what it has learnt. */
static void
list_stretches (guint32 thread, BdAllocator *allocator, gpointer data)
{
  Listing *self = data;
  const char *text = self->query->search;
  g_autoptr (BdMarkerSearch) search =
      text != NULL ? bd_marker_search_new (self->profile, text, NULL) : NULL;

  for (guint32 i; (i = self->next_stretch++) < self->stretches.len;)
    if (!g_cancellable_is_cancelled (self->cancellable))
      list_stretch (self, search, &self->stretches.items[i]);
}

static void
add_stretches (Listing *self, BdMarkerRef first, guint32 n_rows)
{
  for (guint64 i = 0; i < n_rows; i += ROWS_PER_STRETCH)
    bd_column_append (self->allocator, &self->stretches,
                      (Stretch){ { first.track, first.index + (guint32) i },
                                 (guint32) MIN (n_rows - i, ROWS_PER_STRETCH) });
}

static gboolean
plan_stretches (Listing *self)
{
  gsize n_rows = 0;

  for (BdTrackIndex index = 0; index < self->profile->n_tracks; index++)
    if (bd_query_has_track (self->query, index))
      {
        const BdTrack *track = &self->profile->tracks[index];

        add_stretches (self, (BdMarkerRef){ index, 0 }, track->n_markers);
        add_stretches (self, (BdMarkerRef){ index, track->n_markers }, track->n_spans);
        n_rows += (gsize) track->n_markers + track->n_spans;
      }

  if (!bd_column_reserve (self->allocator, &self->rows, n_rows))
    return FALSE;

  BdKeyed *room = self->rows.items;

  for (guint32 i = 0; i < self->stretches.len; room += self->stretches.items[i++].n_rows)
    self->stretches.items[i].room = room;

  return TRUE;
}

static void
list_rows (Listing *self)
{
  guint n_threads = bd_parallel_get_n_threads ();

  if (!plan_stretches (self))
    return;

  bd_parallel_for (MIN (n_threads, self->stretches.len), n_threads, self->allocator, list_stretches,
                   self);

  for (guint32 i = 0; i < self->stretches.len; i++)
    {
      const Stretch *stretch = &self->stretches.items[i];

      memmove (self->rows.items + self->rows.len, stretch->room,
               stretch->n_listed * sizeof *stretch->room);
      self->rows.len += stretch->n_listed;
    }
}

static BdStringId
get_text (const Listing *self, BdMarkerRef ref)
{
  if (self->order == BD_MARKERS_BY_THREAD)
    return self->profile->tracks[ref.track].name;

  BdMarker marker = bd_marker_ref_get (ref, self->profile);

  return self->order == BD_MARKERS_BY_NAME ? marker.name
                                           : self->profile->categories[marker.category].name;
}

static int
compare_strings (gconstpointer a, gconstpointer b, gpointer profile)
{
  return g_ascii_strcasecmp (bd_profile_get_string (profile, *(const BdStringId *) a),
                             bd_profile_get_string (profile, *(const BdStringId *) b));
}

/* Returns the place of each string that the rows have, counting from 1. */
static guint32 *
rank_texts (Listing *self)
{
  guint32 *ranks =
      bd_allocator_new0 (self->allocator, guint32, bd_interner_get_size (&self->profile->strings));
  g_auto (BdIndexColumn) texts = { 0 };

  for (guint32 i = 0; ranks != NULL && i < self->rows.len; i++)
    {
      BdStringId text = get_text (self, unpack (self->rows.items[i].value));

      if (ranks[text] == 0)
        bd_column_append (self->allocator, &texts, text);
      ranks[text] = 1;
    }

  g_qsort_with_data (texts.items, (int) texts.len, sizeof *texts.items, compare_strings,
                     bd_unconst (self->profile));
  for (guint32 i = 0; ranks != NULL && i < texts.len; i++)
    ranks[texts.items[i]] = i + 1;

  return ranks;
}

static void
sort_rows (Listing *self)
{
  g_autofree guint32 *ranks = self->order >= BD_MARKERS_BY_NAME ? rank_texts (self) : NULL;
  BdKeyed *rows = self->rows.items;

  bd_key_sort (self->allocator, rows, self->rows.len);
  if (ranks == NULL)
    return;

  for (guint32 i = 0; i < self->rows.len; i++)
    rows[i].key = self->sign * (gint64) ranks[get_text (self, unpack (rows[i].value))];
  bd_key_sort (self->allocator, rows, self->rows.len);
}

BdMarkerList *
bd_marker_list_new (const BdProfile *profile,
                    const BdQuery *query,
                    BdMarkerOrder order,
                    gboolean descending,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (BdMarkerSearch) trial = NULL;

  if (query->search != NULL &&
      (trial = bd_marker_search_new (profile, query->search, error)) == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdMarkerList) self = g_new0 (BdMarkerList, 1);
  Listing listing = { profile, query, order, descending ? -1 : 1, cancellable, &allocator };

  list_rows (&listing);
  bd_column_clear (&listing.stretches);
  if (!g_cancellable_is_cancelled (cancellable))
    sort_rows (&listing);

  self->profile = bd_profile_ref (profile);
  self->n_rows = listing.rows.len;
  self->rows = bd_allocator_new0 (&allocator, BdMarkerRef, self->n_rows);
  for (guint32 i = 0; self->rows != NULL && i < self->n_rows; i++)
    self->rows[i] = unpack (listing.rows.items[i].value);
  bd_column_clear (&listing.rows);

  if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
      !bd_allocator_check (&allocator, error))
    return NULL;

  return g_steal_pointer (&self);
}

void
bd_marker_list_free (BdMarkerList *self)
{
  bd_profile_unref (self->profile);
  g_free (self->rows);
  g_free (self);
}

gboolean
bd_profile_has_markers (const BdProfile *profile)
{
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (profile->tracks[track].n_markers > 0 || profile->tracks[track].n_spans > 0)
      return TRUE;

  return FALSE;
}
