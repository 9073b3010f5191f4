#include "formats/common/bd-linker.h"

#include "base/bd-number.h"
#include "base/bd-time-sort.h"
#include "base/bd-tokens.h"

gboolean
bd_linker_init (BdLinker *self,
                const BdProfile *profile,
                BdCausalBuilder *builder,
                const BdTaskTraits *kind_traits,
                guint n_kinds)
{
  *self = (BdLinker){ profile, builder, bd_causal_builder_get_allocator (builder) };
  self->kinds =
      bd_allocator_new0 (self->allocator, guint8, bd_interner_get_size (&profile->strings));
  self->events = g_new0 (BdLinkEvents, n_kinds);
  self->kind_traits = kind_traits;
  self->n_kinds = n_kinds;
  return self->kinds != NULL;
}

void
bd_linker_clear (BdLinker *self)
{
  for (guint kind = 0; kind < self->n_kinds; kind++)
    bd_column_clear (&self->events[kind]);

  g_free (self->events);
  g_free (self->kinds);
  g_free (self->traits);
}

void
bd_linker_define (BdLinker *self, const char *name, guint kind)
{
  BdStringId id = bd_profile_find_string (self->profile, name);

  if (id != BD_NONE)
    self->kinds[id] = (guint8) kind;
}

gboolean
bd_linker_seal_tasks (BdLinker *self)
{
  self->graph = bd_causal_builder_seal_tasks (self->builder);
  self->traits = bd_allocator_new0 (self->allocator, guint8, self->graph->n_tasks);
  if (bd_allocator_failed (self->allocator))
    return FALSE;

  for (guint kind = 0; kind < self->n_kinds; kind++)
    {
      BdLinkEvent *events = self->events[kind].items;

      for (guint32 i = 0; i < self->events[kind].len; i++)
        {
          events[i].task =
              bd_causal_graph_find_task (self->graph, events[i].track, events[i].start_ns);
          bd_linker_mark_task (self, events[i].task, self->kind_traits[kind]);
        }
      bd_time_sort_rows (self->allocator, events, self->events[kind].len, sizeof *events);
    }

  return !bd_allocator_failed (self->allocator);
}

guint32
bd_linker_seek (const BdLinker *self, guint kind, gint64 time_ns)
{
  const BdLinkEvents *events = &self->events[kind];

  if (events->len == 0)
    return 0;

  return bd_time_lower_bound (&events->items->start_ns, sizeof (BdLinkEvent), events->len, time_ns);
}

BdSlice
bd_linker_get_text (const BdLinker *self, const BdLinkEvent *event, const char *path)
{
  const BdTrack *track = &self->profile->tracks[event->track];

  if (track->n_payload_strings == 0)
    return bd_json_path_get_text (bd_linker_get_payload (self, event), path);

  BdSlice value = bd_json_path_find (bd_linker_get_payload (self, event), path);
  gint64 index;

  if (bd_number_scan_scaled (value, 0, &index) > 0 && index >= 0 &&
      index < track->n_payload_strings)
    return bd_interner_get (&self->profile->strings, track->payload_strings[index]);

  return bd_json_path_get_text (value, "");
}

BdCausalName
bd_linker_add_field (BdLinker *self, BdSlice json, const char *path)
{
  BdSlice text = bd_json_path_get_text (json, path);

  if (text.len == 0)
    return 0;
  if (memchr (text.data, '\\', text.len) == NULL)
    return bd_causal_builder_add_slice (self->builder, text);

  g_autofree char *decoded = bd_json_path_dup_string (json, path);

  return decoded != NULL ? bd_causal_builder_add_name (self->builder, decoded) : 0;
}

gboolean
bd_linker_is_one_of (BdSlice text, const char *const *words)
{
  for (; *words != NULL; words++)
    if (bd_slice_is (text, *words))
      return TRUE;

  return FALSE;
}

gboolean
bd_linker_is_move (BdSlice type)
{
  static const char *const endings[] = {
    "move", "over", "out", "enter", "leave", "rawupdate", NULL
  };

  return (bd_tokens_skip (&type, "mouse") || bd_tokens_skip (&type, "pointer") ||
          bd_tokens_skip (&type, "touch")) &&
         bd_linker_is_one_of (type, endings);
}

void
bd_linker_note_edge (BdLinker *self, const BdEdge *edge)
{
  gint64 end_ns = self->graph->tasks[edge->target].end_ns;

  if (edge->scope_start_ns < end_ns && edge->scope_end_ns >= end_ns)
    bd_linker_mark_task (self, edge->target, BD_TASK_IS_EXPLAINED);
}

void
bd_linker_add_edge (BdLinker *self, const BdEdge *edge, BdLinkRank rank)
{
  BdEdge ranked = *edge;

  if (edge->target == BD_NONE)
    return;

  bd_linker_note_edge (self, edge);
  ranked.rank = (gint16) rank;
  bd_causal_builder_add_edge (self->builder, &ranked);
}

void
bd_linker_add_origin (BdLinker *self,
                      BdTaskIndex task,
                      gint64 time_ns,
                      gint64 dispatch_ns,
                      BdSlice type)
{
  bd_causal_builder_add_origin (self->builder,
                                &(BdOrigin){ bd_time_limit (time_ns), dispatch_ns, task,
                                             bd_causal_builder_add_slice (self->builder, type) });
}

void
bd_linker_add_move (BdLinker *self, const BdLinkEvent *event, gint64 time_ns, BdSlice type)
{
  bd_causal_builder_add_origin (self->builder,
                                &(BdOrigin){ bd_time_limit (time_ns), event->start_ns, event->task,
                                             bd_causal_builder_add_slice (self->builder, type),
                                             MAX (event->end_ns - event->start_ns, 1) });
}

void
bd_linker_add_interaction (BdLinker *self,
                           BdSlice type,
                           BdTaskIndex handler,
                           gint64 ready_ns,
                           BdObjective shown)
{
  g_autofree char *name = g_strdup_printf ("interaction:%.*s", (int) type.len, type.data);
  BdEdge edge = bd_edge (handler, self->graph->tasks[handler].end_ns, shown.task);

  edge.scope_start_ns = edge.scope_end_ns = shown.task_time_ns;
  edge.ready_ns = MAX (edge.at_ns, ready_ns);
  edge.kind = BD_SEGMENT_FRAME;
  edge.name = bd_causal_builder_add_name (self->builder, "next paint");
  if (shown.task != handler)
    bd_linker_add_edge (self, &edge, BD_RANK_INTERACTION);

  shown.name = bd_causal_builder_add_name (self->builder, name);
  shown.kind = BD_OBJECTIVE_INTERACTION;
  bd_causal_builder_add_objective (self->builder, &shown);
}

void
bd_linker_add_mark (BdLinker *self,
                    BdTrackIndex track,
                    gint64 time_ns,
                    gint64 length_ns,
                    BdCausalName name,
                    BdObjectiveKind kind)
{
  BdTaskIndex task = bd_causal_graph_find_task (self->graph, track, time_ns);

  if (name != 0)
    bd_causal_builder_add_objective (
        self->builder,
        &(BdObjective){ time_ns, time_ns, task, name, kind, length_ns >= 0, MAX (length_ns, 0) });
}

void
bd_linker_add_milestone (BdLinker *self,
                         BdTaskIndex task,
                         gint64 time_ns,
                         const char *name,
                         const BdGates *gates)
{
  guint32 objective = bd_causal_builder_add_objective (
      self->builder,
      &(BdObjective){ time_ns, time_ns, task, bd_causal_builder_add_name (self->builder, name),
                      BD_OBJECTIVE_MILESTONE });

  for (guint32 i = 0; gates != NULL && i < gates->len; i++)
    {
      const BdGate *gate = &gates->items[i];

      if (gate->name != 0 && gate->time_ns <= time_ns)
        bd_causal_builder_add_sub_objective (
            self->builder, &(BdSubObjective){ gate->done_ns, objective, gate->task, gate->name });
    }
}
