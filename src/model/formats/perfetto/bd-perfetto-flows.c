/* Turns the ids that slices share into arrows.
 *
 * An id has no direction: each use of it links from the use before. A call and its reply may share
 * one, as send, receive, send, receive. That gives three arrows, each named after the slice that it
 * leaves, as in a JSON trace. The linker then knows that only those from a send are causes.
 */

#include "formats/perfetto/bd-perfetto-reader.h"

#include "base/bd-time-sort.h"

typedef struct BdPerfettoFlowUse
{
  gint64 time_ns;
  guint64 id;
  gint64 slice_start_ns;
  BdPerfettoText slice_name;
  guint32 thread : 31;
  guint32 is_last : 1;
} Use;

void
bd_perfetto_add_flow_use (BdPerfettoReader *self,
                          guint64 id,
                          gboolean is_last,
                          gint64 time_ns,
                          guint32 thread,
                          BdPerfettoOpenSlice slice)
{
  bd_column_append (&self->allocator, &self->flow_uses,
                    (Use){ time_ns, id, slice.time_ns, slice.name, thread, is_last != 0 });
}

typedef struct
{
  BdPerfettoReader *reader;
  BdTrackBuilder **tracks; /* by thread */
  BdStringId *names;       /* by text */
} Arrows;

static void
add_end (Arrows *self, const Use *use, BdFlowEvent event)
{
  BdTrackBuilder **track = &self->tracks[use->thread];

  if (*track == NULL)
    *track = bd_perfetto_commit_track (self->reader, use->thread);
  if (*track != NULL)
    bd_column_append (self->reader->trace->allocator, &(*track)->flow_events, event);
}

static void
add_arrow (Arrows *self, const Use *from, const Use *to, guint64 key)
{
  BdStringId *name = &self->names[from->slice_name];

  if (*name == 0)
    *name = bd_builder_add_slice (self->reader->trace->builder,
                                  bd_perfetto_get_text (self->reader, from->slice_name));

  add_end (self, from, (BdFlowEvent){ from->slice_start_ns, key, *name, BD_FLOW_START });
  add_end (self, to, (BdFlowEvent){ to->slice_start_ns, key, *name, BD_FLOW_END });
}

void
bd_perfetto_commit_flows (BdPerfettoReader *self)
{
  BdAllocator *allocator = &self->allocator;
  const Use *uses = self->flow_uses.items;
  g_autofree BdTrackBuilder **tracks =
      bd_allocator_new0 (allocator, BdTrackBuilder *, self->threads.len);
  g_autofree BdStringId *names =
      bd_allocator_new0 (allocator, BdStringId, bd_interner_get_size (&self->texts));
  Arrows arrows = { self, tracks, names };
  g_auto (BdIdMap) latest = { 0 };

  bd_time_sort_rows (allocator, self->flow_uses.items, self->flow_uses.len, sizeof (Use));
  for (guint32 i = 0; i < self->flow_uses.len && !bd_allocator_failed (allocator); i++)
    {
      guint32 before = bd_id_map_get (&latest, 0, uses[i].id);

      if (before != BD_NONE && !uses[before].is_last)
        add_arrow (&arrows, &uses[before], &uses[i], i);
      bd_id_map_set (&latest, allocator, 0, uses[i].id, i);
    }

  bd_column_clear (&self->flow_uses);
}
