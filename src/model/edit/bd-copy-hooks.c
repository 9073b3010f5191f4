#include "edit/bd-copier-private.h"

#include "base/bd-time-sort.h"
#include "profile/bd-jank-log.h"
#include "profile/bd-request-log.h"

/* Each hook here runs that of a source on the source, where payloads and ids are as the importer
 * knows them, and moves what it finds into the copy. What the range cuts is left out.
 */

static const char *
keep_text (const BdCopier *copier, GStringChunk *chunk, const char *text)
{
  g_autofree char *clean = bd_copier_dup_text (copier, BD_TEXT_FREE, text);

  return g_string_chunk_insert_const (chunk, clean);
}

static void
move_collection (const BdCopyPart *part, const BdGcLog *found, BdGc row, BdGcLog *log)
{
  const BdCopySource *source = part->source;
  guint32 first_slice = log->slices.len;

  for (guint32 i = 0; i < row.n_slices; i++)
    bd_column_append (&log->allocator, &log->slices,
                      bd_copy_clipped (source, found->slices.items[row.first_slice + i]));
  if (log->words == NULL)
    log->words = g_string_chunk_new (1024);

  row.track = part->target;
  row.range = bd_copy_range (source, row.range);
  row.first_slice = first_slice;
  row.reason = keep_text (source->copier, log->words, row.reason);
  row.start_reason = keep_text (source->copier, log->words, row.start_reason);
  row.nonincremental_reason = keep_text (source->copier, log->words, row.nonincremental_reason);
  bd_gc_log_add (log, &row);
}

static void
pass_on_failure (const BdAllocator *from, BdAllocator *to)
{
  if (bd_allocator_failed (from))
    bd_allocator_fail (to, from->error->message);
}

static void
read_collections (const BdProfile *profile, BdTrackIndex track, BdGcLog *log)
{
  BdCopyParts parts = bd_copier_get_parts (bd_profile_get_hook (profile, BD_COPIER_HOOK), track);

  for (const BdCopyPart *part = parts.items; part < parts.items + parts.len; part++)
    {
      const BdGcHook *hook = bd_profile_get_hook (part->source->profile, BD_GC_HOOK);
      g_auto (BdGcLog) found = { 0 };

      if (hook != NULL)
        hook->read_track (part->source->profile, part->track, &found);
      pass_on_failure (&found.allocator, &log->allocator);

      for (guint32 i = 0; i < found.collections.len && !bd_allocator_failed (&log->allocator); i++)
        if (bd_copy_holds (part->source, found.collections.items[i].range))
          move_collection (part, &found, found.collections.items[i], log);
    }
}

static void
find_janks (const BdProfile *profile, BdTrackIndex track, BdJanks *janks)
{
  BdCopyParts parts = bd_copier_get_parts (bd_profile_get_hook (profile, BD_COPIER_HOOK), track);

  for (const BdCopyPart *part = parts.items; part < parts.items + parts.len; part++)
    {
      const BdCopySource *source = part->source;
      const BdJankHook *hook = bd_profile_get_hook (source->profile, BD_JANK_HOOK);
      BdJanks found = { 0 };

      if (hook != NULL)
        hook->find (source->profile, part->track, &found);
      pass_on_failure (&found.allocator, &janks->allocator);

      for (guint32 i = 0; i < found.rows.len; i++)
        {
          BdJank row = found.rows.items[i];

          if (!bd_copy_holds (source, row.range) || source->targets[row.track] == BD_NONE)
            continue;

          row.track = source->targets[row.track];
          row.range = bd_copy_range (source, row.range);
          bd_column_append (&janks->allocator, &janks->rows, row);
        }

      bd_column_clear (&found.rows);
      bd_allocator_clear (&found.allocator);
    }
}

/* Makes @ref name the copy of its marker or span. Returns FALSE if there is none. */
static gboolean
move_marker_ref (const BdCopySource *source, const BdProfile *copy, BdMarkerRef *ref)
{
  BdMarker marker = bd_marker_ref_get (*ref, source->profile);
  gboolean is_span = bd_marker_ref_is_span (*ref, source->profile);
  gint64 start_ns = bd_copy_time (source, marker.start_ns);
  BdMarkerRef found = { source->targets[ref->track] };

  if (found.track == BD_NONE)
    return FALSE;

  const BdTrack *track = &copy->tracks[found.track];
  guint32 first = is_span ? track->n_markers : 0;
  guint32 n_rows = is_span ? track->n_spans : track->n_markers;

  if (n_rows == 0)
    return FALSE;

  found.index =
      first + bd_time_lower_bound (is_span ? &track->spans->start_ns : &track->markers->start_ns,
                                   is_span ? sizeof (BdSpan) : sizeof (BdMarker), n_rows, start_ns);
  for (; found.index < first + n_rows && bd_marker_ref_get (found, copy).start_ns == start_ns;
       found.index++)
    if (bd_marker_ref_get (found, copy).name + 1 == source->strings[marker.name])
      {
        *ref = found;
        return TRUE;
      }

  return FALSE;
}

static void
move_request (const BdCopySource *source,
              const BdProfile *copy,
              BdRequest row,
              BdRequests *requests)
{
  gboolean has_first = move_marker_ref (source, copy, &row.first);
  gboolean has_last = move_marker_ref (source, copy, &row.last);

  if (!bd_copy_holds (source, row.range) || (!has_first && !has_last))
    return;

  row.first = has_first ? row.first : row.last;
  row.last = has_last ? row.last : row.first;
  row.range = bd_copy_range (source, row.range);
  for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
    if (row.phases[phase].start_ns != row.phases[phase].end_ns)
      row.phases[phase] = bd_copy_range (source, row.phases[phase]);

  g_autofree char *url = bd_copier_dup_text (source->copier, BD_TEXT_URL, row.url);

  row.url = g_string_chunk_insert_const (requests->texts, url);
  row.method = keep_text (source->copier, requests->texts, row.method);
  row.mime_type = keep_text (source->copier, requests->texts, row.mime_type);
  bd_column_append (&requests->allocator, &requests->rows, row);
}

static void
find_requests (const BdProfile *profile, BdRequests *requests)
{
  const BdCopier *copier = bd_profile_get_hook (profile, BD_COPIER_HOOK);

  for (guint s = 0; s < copier->sources->len; s++)
    {
      const BdCopySource *source = copier->sources->pdata[s];
      const BdRequestHook *hook = bd_profile_get_hook (source->profile, BD_REQUEST_HOOK);
      g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
      BdRequests found = { .texts = texts };

      if (hook != NULL)
        hook->find (source->profile, &found);
      pass_on_failure (&found.allocator, &requests->allocator);

      for (guint32 i = 0; i < found.rows.len; i++)
        move_request (source, profile, found.rows.items[i], requests);
      bd_column_clear (&found.rows);
      bd_allocator_clear (&found.allocator);
    }
}

static gconstpointer
find_hook (const BdCopier *self, const char *kind)
{
  gconstpointer hook = NULL;

  for (guint i = 0; hook == NULL && i < self->sources->len; i++)
    hook = bd_profile_get_hook (((const BdCopySource *) self->sources->pdata[i])->profile, kind);

  return hook;
}

void
bd_copy_set_hooks (BdCopier *self)
{
  static const BdJankHook jank_hook = { find_janks };
  static const BdRequestHook request_hook = { find_requests };
  const BdGcHook *collection_hook = find_hook (self, BD_GC_HOOK);

  if (find_hook (self, BD_JANK_HOOK) != NULL)
    bd_builder_set_hook (self->builder, BD_JANK_HOOK, &jank_hook);
  if (find_hook (self, BD_REQUEST_HOOK) != NULL)
    bd_builder_set_hook (self->builder, BD_REQUEST_HOOK, &request_hook);
  if (collection_hook == NULL)
    return;

  self->collection_hook = *collection_hook;
  self->collection_hook.read_track = read_collections;
  bd_builder_set_hook (self->builder, BD_GC_HOOK, &self->collection_hook);
}
