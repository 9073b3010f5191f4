#include "formats/chrome/bd-trace-reader.h"

#include "base/bd-time-sort.h"

/* What a begin and its end have in common, besides their id. The format makes a plain `id` global,
 * but many writers number from 0 in each process, so the stricter rules are tried first.
 */
typedef enum
{
  SAME_TRACK, /* for the edges that have one, and no other rule is */
  SAME_PROCESS_AND_NAME,
  SAME_NAME,
  SAME_PROCESS, /* for an end that has no name */
} Rule;

static gboolean
rule_applies (Rule rule, const BdAsyncEdge *edge)
{
  if (edge->is_paired || edge->has_track != (rule == SAME_TRACK))
    return FALSE;
  if (rule == SAME_TRACK)
    return TRUE;
  if (rule == SAME_NAME)
    return !edge->has_local_id;

  return rule == SAME_PROCESS_AND_NAME || edge->is_begin || edge->name == 0;
}

static guint64
get_scope (Rule rule, const BdAsyncEdge *edge, BdBuilder *builder)
{
  if (rule == SAME_TRACK)
    return 0;

  guint64 process = rule != SAME_NAME ? bd_builder_get_track (builder, edge->track)->process : 0;

  return process << 32 | (rule != SAME_PROCESS ? edge->name : 0);
}

static void
add_marker (BdBuilder *builder,
            const BdAsyncEdge *edge,
            gint64 end_ns,
            BdPayloadId payload,
            BdMarkerFlags flags)
{
  BdTrackBuilder *track = bd_builder_get_track (builder, edge->track);

  bd_column_append (bd_builder_get_allocator (builder), &track->markers,
                    (BdMarker){ .start_ns = edge->time_ns,
                                .end_ns = end_ns,
                                .name = edge->name,
                                .category = edge->category,
                                .stack = BD_NONE,
                                .payload = payload,
                                .flags = flags | (edge->is_measure ? BD_MARKER_MEASURE : 0) });
}

static void
pair_by_rule (BdTraceReader *self, Rule rule)
{
  BdBuilder *builder = self->builder;
  g_auto (BdIdMap) innermost = { 0 };

  for (guint32 i = 0; i < self->async_edges.len; i++)
    {
      BdAsyncEdge *edge = &self->async_edges.items[i];

      if (!rule_applies (rule, edge))
        continue;

      guint64 scope = get_scope (rule, edge, builder);
      guint32 open = bd_id_map_get (&innermost, scope, edge->id);

      if (edge->is_begin)
        {
          edge->outer = open;
          bd_id_map_set (&innermost, self->allocator, scope, edge->id, i);
        }
      else if (open != BD_NONE)
        {
          BdAsyncEdge *begin = &self->async_edges.items[open];

          begin->is_paired = edge->is_paired = TRUE;
          add_marker (builder, begin, edge->time_ns,
                      bd_builder_join_payloads (builder, begin->payload, edge->payload), 0);
          bd_id_map_set (&innermost, self->allocator, scope, edge->id, begin->outer);
        }
    }
}

void
bd_trace_reader_pair_async_edges (BdTraceReader *self)
{
  bd_time_sort_rows (self->allocator, self->async_edges.items, self->async_edges.len,
                     sizeof *self->async_edges.items);
  if (bd_allocator_failed (self->allocator))
    self->async_edges.len = 0;

  for (Rule rule = SAME_TRACK; rule <= SAME_PROCESS; rule++)
    pair_by_rule (self, rule);

  for (guint32 i = 0; i < self->async_edges.len; i++)
    {
      const BdAsyncEdge *edge = &self->async_edges.items[i];

      if (!edge->is_paired)
        add_marker (self->builder, edge, edge->time_ns, edge->payload,
                    edge->is_begin ? BD_MARKER_NO_END : BD_MARKER_NO_START);
    }

  bd_column_clear (&self->async_edges);
}
