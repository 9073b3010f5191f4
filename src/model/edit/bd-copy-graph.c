#include "edit/bd-copier-private.h"

#include "profile/bd-causal-builder.h"
#include "profile/bd-marker-ref.h"
#include "profile/bd-stack-rewrite.h"

/* Moves the causal graph of one source into that of the copy. */
typedef struct
{
  const BdProfile *copy;
  const BdCopySource *source;
  const BdCausalGraph *graph;
  BdCausalBuilder *builder;
  const BdCausalGraph *sealed;
} Mover;

static BdCausalName
move_name (const Mover *self, BdTextKind kind, BdCausalName name)
{
  g_autofree char *text =
      bd_copier_dup_text (self->source->copier, kind, bd_causal_graph_get_name (self->graph, name));

  return bd_causal_builder_add_name (self->builder, text);
}

/* Where two files recorded one thread, its tasks are those of the first part, which is the one
 * with spans. Those of both would run into one another.
 */
static gboolean
keeps_task (const Mover *self, const BdTask *task)
{
  BdTrackIndex target = self->source->targets[task->track];

  return target != BD_NONE &&
         bd_copier_get_parts (self->source->copier, target).items->source == self->source &&
         bd_stretch_touches ((BdRange){ task->start_ns, task->end_ns }, self->source->query->range);
}

static void
move_tasks (const Mover *self)
{
  for (BdTaskIndex i = 0; i < self->graph->n_tasks; i++)
    {
      const BdTask *task = &self->graph->tasks[i];
      BdRange range = bd_copy_clipped (self->source, (BdRange){ task->start_ns, task->end_ns });

      if (keeps_task (self, task))
        bd_causal_builder_add_task (self->builder,
                                    &(BdTask){ range.start_ns, range.end_ns,
                                               self->source->targets[task->track],
                                               move_name (self, BD_TEXT_NAME, task->name) });
    }
}

static BdTaskIndex
find_task (const Mover *self, BdTaskIndex index)
{
  if (index == BD_NONE || !keeps_task (self, &self->graph->tasks[index]))
    return BD_NONE;

  const BdTask *task = &self->graph->tasks[index];
  BdRange range = bd_copy_clipped (self->source, (BdRange){ task->start_ns, task->end_ns });

  return bd_causal_graph_find_task (self->sealed, self->source->targets[task->track],
                                    range.start_ns);
}

/* For what happened at one time in @task. */
static BdTaskIndex
find_task_at (const Mover *self, BdTaskIndex task, gint64 time_ns)
{
  return bd_copy_holds (self->source, (BdRange){ time_ns, time_ns }) ? find_task (self, task)
                                                                     : BD_NONE;
}

/* Only the requests of the edges that stay are copied. @copies has those that are already. */
static guint32
move_request (const Mover *self, guint32 index, BdIdMap *copies)
{
  guint32 copy = bd_id_map_get (copies, 0, index);

  if (copy != BD_NONE)
    return copy;

  BdCausalRequest request = self->graph->requests[index];

  for (BdNetworkPhase phase = 0; phase < BD_N_NETWORK_PHASES; phase++)
    request.phases[phase] = bd_copy_clipped (self->source, request.phases[phase]);
  request.url = move_name (self, BD_TEXT_URL, request.url);
  copy = bd_causal_builder_add_request (self->builder, &request);
  bd_id_map_set (copies, bd_causal_builder_get_allocator (self->builder), 0, index, copy);

  return copy;
}

static void
move_edges (const Mover *self)
{
  g_auto (BdIdMap) requests = { 0 };

  for (guint32 i = 0; i < self->graph->n_edges; i++)
    {
      BdEdge edge = self->graph->edges[i];
      BdRange wait = bd_copy_clipped (self->source, (BdRange){ edge.at_ns, edge.ready_ns });

      edge.target = find_task (self, edge.target);
      if (edge.target == BD_NONE)
        continue;

      edge.source = find_task_at (self, edge.source, edge.at_ns);
      edge.at_ns = wait.start_ns;
      edge.ready_ns = wait.end_ns;
      edge.scope_start_ns = bd_copy_time (self->source, edge.scope_start_ns);
      edge.scope_end_ns = bd_copy_time (self->source, edge.scope_end_ns);
      edge.name = move_name (self, BD_TEXT_NAME, edge.name);
      if (edge.request != BD_NONE)
        edge.request = move_request (self, edge.request, &requests);
      bd_causal_builder_add_edge (self->builder, &edge);
    }
}

static void
move_waits (const Mover *self)
{
  for (guint32 i = 0; i < self->graph->n_waits; i++)
    {
      BdWait wait = self->graph->waits[i];
      BdRange range = { wait.start_ns, wait.end_ns };

      if (!bd_stretch_touches (range, self->source->query->range))
        continue;

      range = bd_copy_clipped (self->source, range);
      wait.start_ns = range.start_ns;
      wait.end_ns = range.end_ns;
      wait.task = find_task (self, wait.task);
      wait.name = move_name (self, BD_TEXT_NAME, wait.name);
      wait.stack = bd_stack_rewrite_map_stack (self->copy, BD_COPIER_HOOK,
                                               bd_copy_find_stack (self->source, wait.stack));
      wait.holder = wait.holder != BD_NONE ? self->source->targets[wait.holder] : BD_NONE;
      bd_causal_builder_add_wait (self->builder, &wait);
    }
}

static void
move_origins (const Mover *self)
{
  for (guint32 i = 0; i < self->graph->n_origins; i++)
    {
      BdOrigin origin = self->graph->origins[i];

      origin.task = find_task_at (self, origin.task, origin.time_ns);
      origin.time_ns = bd_copy_time (self->source, origin.time_ns);
      origin.dispatch_ns = bd_copy_time (self->source, origin.dispatch_ns);
      origin.name = move_name (self, BD_TEXT_FREE, origin.name);
      bd_causal_builder_add_origin (self->builder, &origin);
    }
}

static void
move_objectives (const Mover *self)
{
  const BdCausalGraph *graph = self->graph;
  guint32 next_sub = 0;

  for (guint32 i = 0; i < graph->n_objectives; i++)
    {
      BdObjective objective = graph->objectives[i];

      objective.task = find_task_at (self, objective.task, objective.time_ns);
      objective.time_ns = bd_copy_time (self->source, objective.time_ns);
      objective.task_time_ns = bd_copy_time (self->source, objective.task_time_ns);
      objective.name = move_name (self, BD_TEXT_FREE, objective.name);

      guint32 number = bd_causal_builder_add_objective (self->builder, &objective);

      for (; next_sub < graph->n_sub_objectives && graph->sub_objectives[next_sub].objective == i;
           next_sub++)
        {
          BdSubObjective sub = graph->sub_objectives[next_sub];

          sub.task = find_task_at (self, sub.task, sub.time_ns);
          sub.time_ns = bd_copy_time (self->source, sub.time_ns);
          sub.objective = number;
          sub.name = move_name (self, BD_TEXT_NAME, sub.name);
          if (number != BD_NONE)
            bd_causal_builder_add_sub_objective (self->builder, &sub);
        }
    }
}

static void
move_diagnostics (const Mover *self)
{
  BdScrubber *scrubber = self->source->copier->scrubber;

  bd_causal_builder_take_advice (
      self->builder,
      bd_scrubber_scrub_diagnostic (scrubber, bd_causal_graph_get_advice (self->graph)));
  for (const BdDiagnostic *const *warning = self->graph->warnings; *warning != NULL; warning++)
    bd_causal_builder_take_warning (self->builder,
                                    bd_scrubber_scrub_diagnostic (scrubber, *warning));
}

static void
translate (const BdProfile *profile, BdCausalBuilder *builder)
{
  const BdCopier *copier = bd_profile_get_hook (profile, BD_COPIER_HOOK);
  g_autofree Mover *movers = g_new0 (Mover, copier->sources->len);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < copier->sources->len; i++)
    {
      const BdCopySource *source = copier->sources->pdata[i];

      movers[i] =
          (Mover){ profile, source, bd_causal_graph_get (source->profile, &error), builder };
      if (movers[i].graph == NULL)
        {
          bd_allocator_fail (bd_causal_builder_get_allocator (builder), error->message);
          bd_causal_builder_seal_tasks (builder);
          return;
        }
      move_tasks (&movers[i]);
    }

  const BdCausalGraph *sealed = bd_causal_builder_seal_tasks (builder);

  for (Mover *mover = movers; mover < movers + copier->sources->len; mover++)
    {
      mover->sealed = sealed;
      move_edges (mover);
      move_waits (mover);
      move_origins (mover);
      move_objectives (mover);
      move_diagnostics (mover);
    }
}

void
bd_copy_set_causal_hook (BdCopier *self)
{
  static const BdCausalHook hook = { translate };

  bd_builder_set_hook (self->builder, BD_CAUSAL_HOOK, &hook);
}
