#include "profile/bd-causal-builder-private.h"

static gint64
limit_time (gint64 time_ns)
{
  return CLAMP (time_ns, -BD_TIME_LIMIT, BD_TIME_LIMIT);
}

BdCausalBuilder *
bd_causal_builder_new (guint32 n_tracks)
{
  BdCausalBuilder *self = g_new0 (BdCausalBuilder, 1);

  self->graph = g_new0 (BdCausalGraph, 1);
  self->graph->n_tracks = n_tracks;
  self->graph->track_starts = g_new0 (BdTaskIndex, n_tracks + 1);
  self->warnings = bd_diagnostics_new ();
  bd_interner_add (&self->graph->names, &self->allocator, BD_SLICE_EMPTY);

  return self;
}

void
bd_causal_builder_free (BdCausalBuilder *self)
{
  g_clear_pointer (&self->graph, bd_causal_graph_free);
  g_clear_pointer (&self->warnings, g_ptr_array_unref);
  bd_column_clear (&self->tasks);
  bd_column_clear (&self->edges);
  bd_column_clear (&self->waits);
  bd_column_clear (&self->origins);
  bd_column_clear (&self->objectives);
  bd_column_clear (&self->sub_objectives);
  bd_column_clear (&self->requests);
  bd_allocator_clear (&self->allocator);
  g_free (self);
}

BdAllocator *
bd_causal_builder_get_allocator (BdCausalBuilder *self)
{
  return &self->allocator;
}

BdCausalName
bd_causal_builder_add_slice (BdCausalBuilder *self, BdSlice text)
{
  g_autofree char *valid = NULL;

  if (!g_utf8_validate_len (text.data, text.len, NULL))
    text = bd_slice_from_string (valid = g_utf8_make_valid (text.data, (gssize) text.len));

  BdCausalName name = bd_interner_add (&self->graph->names, &self->allocator, text);

  return name != BD_NONE ? name : 0;
}

BdCausalName
bd_causal_builder_add_name (BdCausalBuilder *self, const char *text)
{
  return bd_causal_builder_add_slice (self, bd_slice_from_string (text));
}

void
bd_causal_builder_take_advice (BdCausalBuilder *self, BdDiagnostic *advice)
{
  if (advice != NULL)
    self->graph->advice_json = bd_causal_builder_add_name (self, bd_diagnostic_get_json (advice));
  bd_diagnostic_free (advice);
}

void
bd_causal_builder_take_warning (BdCausalBuilder *self, BdDiagnostic *warning)
{
  bd_diagnostics_add_limited (self->warnings, warning);
  bd_diagnostic_free (warning);
}

void
bd_causal_builder_add_task (BdCausalBuilder *self, const BdTask *task)
{
  g_return_if_fail (!self->is_sealed && task->track < self->graph->n_tracks);

  BdTask row = *task;

  row.start_ns = limit_time (row.start_ns);
  row.end_ns = MAX (limit_time (row.end_ns), row.start_ns);
  bd_column_append (&self->allocator, &self->tasks, row);
}

void
bd_causal_builder_add_spans (BdCausalBuilder *self, const BdProfile *profile)
{
  for (BdTrackIndex index = 0; index < profile->n_tracks; index++)
    {
      const BdTrack *track = &profile->tracks[index];

      for (guint32 i = 0; i < track->n_spans; i++)
        {
          const BdSpan *span = &track->spans[i];

          if (span->parent != BD_NONE)
            continue;

          const char *name = bd_profile_get_function_name (
              profile, bd_profile_get_stack_function (profile, span->stack));

          bd_causal_builder_add_task (self, &(BdTask){ span->start_ns, span->end_ns, index,
                                                       bd_causal_builder_add_name (self, name) });
        }
    }
}

static gboolean
has_task (const BdCausalBuilder *self, BdTaskIndex task)
{
  return task < self->graph->n_tasks;
}

static gint64
limit_to_task (const BdCausalBuilder *self, BdTaskIndex task, gint64 time_ns)
{
  return CLAMP (time_ns, self->graph->tasks[task].start_ns, self->graph->tasks[task].end_ns);
}

void
bd_causal_builder_name_task (BdCausalBuilder *self, BdTaskIndex task, BdCausalName name)
{
  if (has_task (self, task))
    ((BdTask *) bd_unconst (self->graph->tasks))[task].name = name;
}

void
bd_causal_builder_add_edge (BdCausalBuilder *self, const BdEdge *edge)
{
  if (!has_task (self, edge->target))
    return;

  BdEdge row = *edge;

  if (!has_task (self, row.source))
    row.source = BD_NONE;
  if (row.request >= self->requests.len)
    row.request = BD_NONE;

  row.at_ns = limit_time (row.at_ns);
  row.ready_ns = limit_time (row.ready_ns);
  row.scope_start_ns = limit_to_task (self, row.target, row.scope_start_ns);
  row.scope_end_ns = limit_to_task (self, row.target, row.scope_end_ns);
  bd_column_append (&self->allocator, &self->edges, row);
}

void
bd_causal_builder_add_wait (BdCausalBuilder *self, const BdWait *wait)
{
  if (!has_task (self, wait->task))
    return;

  BdWait row = *wait;

  if (row.holder >= self->graph->n_tracks)
    row.holder = BD_NONE;

  row.start_ns = limit_to_task (self, row.task, row.start_ns);
  row.end_ns = limit_to_task (self, row.task, row.end_ns);
  bd_column_append (&self->allocator, &self->waits, row);
}

void
bd_causal_builder_add_origin (BdCausalBuilder *self, const BdOrigin *origin)
{
  if (!has_task (self, origin->task))
    return;

  BdOrigin row = *origin;

  row.dispatch_ns = limit_to_task (self, row.task, row.dispatch_ns);
  row.time_ns = MIN (limit_time (row.time_ns), row.dispatch_ns);
  bd_column_append (&self->allocator, &self->origins, row);
}

guint32
bd_causal_builder_add_objective (BdCausalBuilder *self, const BdObjective *objective)
{
  if (!has_task (self, objective->task) ||
      !bd_column_reserve (&self->allocator, &self->objectives, 1))
    return BD_NONE;

  BdObjective row = *objective;

  row.time_ns = MAX (limit_time (row.time_ns), self->graph->tasks[row.task].start_ns);
  row.task_time_ns = limit_to_task (self, row.task, MIN (row.task_time_ns, row.time_ns));
  self->objectives.items[self->objectives.len] = row;
  return self->objectives.len++;
}

guint32
bd_causal_builder_add_request (BdCausalBuilder *self, const BdCausalRequest *request)
{
  if (!bd_column_reserve (&self->allocator, &self->requests, 1))
    return BD_NONE;

  self->requests.items[self->requests.len] = *request;
  return self->requests.len++;
}

void
bd_causal_builder_add_sub_objective (BdCausalBuilder *self, const BdSubObjective *sub_objective)
{
  if (!has_task (self, sub_objective->task) || sub_objective->objective >= self->objectives.len)
    return;

  BdSubObjective row = *sub_objective;

  row.time_ns = limit_to_task (self, row.task, row.time_ns);
  bd_column_append (&self->allocator, &self->sub_objectives, row);
}

void
bd_causal_builder_add_long_tasks (BdCausalBuilder *self, BdTrackIndex track)
{
  const BdCausalGraph *graph = self->graph;

  /* Scripts refer to objectives by name, so it is not translated. */
  BdObjective objective = { .name = bd_causal_builder_add_name (self, "long-task"),
                            .kind = BD_OBJECTIVE_LONG_TASK };

  for (BdTaskIndex i = graph->track_starts[track]; i < graph->track_starts[track + 1]; i++)
    if (graph->tasks[i].end_ns - graph->tasks[i].start_ns >= BD_LONG_TASK_NS)
      {
        objective.task = i;
        objective.time_ns = objective.task_time_ns = graph->tasks[i].end_ns;
        bd_causal_builder_add_objective (self, &objective);
      }
}
