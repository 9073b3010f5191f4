#include "profile/bd-gc-log.h"

#include "io/json/bd-json-path.h"

#define WORD_CHUNK_BYTES 1024

void
bd_gc_log_clear (BdGcLog *self)
{
  bd_column_clear (&self->collections);
  bd_column_clear (&self->slices);
  g_clear_pointer (&self->words, g_string_chunk_free);
  bd_allocator_clear (&self->allocator);
}

const char *
bd_gc_log_read_word (BdGcLog *self, BdSlice payload, const char *path)
{
  g_autofree char *word = bd_json_path_dup_string (payload, path);

  if (word == NULL)
    return "";
  if (self->words == NULL)
    self->words = g_string_chunk_new (WORD_CHUNK_BYTES);

  return g_string_chunk_insert_const (self->words, word);
}

double
bd_gc_read_bytes (BdSlice payload, const char *path)
{
  double bytes = bd_json_path_get_double (payload, path, BD_BYTES_UNKNOWN);

  return bytes >= 0 && bytes <= (double) G_MAXINT64 ? bytes : BD_BYTES_UNKNOWN;
}

BdGcCause
bd_gc_find_cause (const BdGcReason *reasons, const char *word)
{
  for (const BdGcReason *reason = reasons; reason->word != NULL; reason++)
    if (g_str_equal (reason->word, word))
      return reason->cause;

  return BD_CAUSE_UNKNOWN;
}

BdGc
bd_gc_log_begin (BdGcLog *self, BdTrackIndex track, BdGcKind kind, BdRange range)
{
  return (BdGc){
    .track = track,
    .kind = kind,
    .reason = "",
    .start_reason = "",
    .nonincremental_reason = "",
    .range = { range.start_ns, MAX (range.start_ns, range.end_ns) },
    .first_slice = self->slices.len,
    .heap_before_bytes = BD_BYTES_UNKNOWN,
    .heap_after_bytes = BD_BYTES_UNKNOWN,
    .window_bytes = BD_BYTES_UNKNOWN,
  };
}

/* Appends what is left of @slice after the collection's last one, and returns its length. So the
 * slices of a collection never overlap, whatever the file says, and their sum cannot overflow.
 */
static gint64
append_slice (BdGcLog *self, BdGc *collection, BdRange slice)
{
  if (collection->n_slices > 0)
    slice.start_ns = MAX (slice.start_ns, self->slices.items[self->slices.len - 1].end_ns);
  slice.end_ns = MAX (slice.start_ns, slice.end_ns);

  bd_column_append (&self->allocator, &self->slices, slice);
  collection->n_slices = self->slices.len - collection->first_slice;
  return slice.end_ns - slice.start_ns;
}

void
bd_gc_log_add_slice (BdGcLog *self, BdGc *collection, BdRange slice)
{
  BdRange range = collection->range;
  gint64 pause_ns = append_slice (self, collection,
                                  (BdRange){ CLAMP (slice.start_ns, range.start_ns, range.end_ns),
                                             MIN (slice.end_ns, range.end_ns) });

  collection->pause_ns += pause_ns;
  collection->longest_slice_ns = MAX (collection->longest_slice_ns, pause_ns);
}

void
bd_gc_log_add_early_slice (BdGcLog *self, BdGc *collection, BdRange slice)
{
  slice.end_ns = MIN (slice.end_ns, collection->range.start_ns);
  slice.start_ns = MIN (slice.start_ns, slice.end_ns);
  collection->early_ns += append_slice (self, collection, slice);
  collection->n_early_slices = collection->n_slices;
}

void
bd_gc_log_add (BdGcLog *self, const BdGc *collection)
{
  bd_column_append (&self->allocator, &self->collections, *collection);
}
