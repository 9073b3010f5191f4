#include "profile/bd-causal-builder.h"

BdAllocator *
bd_causal_builder_get_allocator (BdCausalBuilder *self)
{
  return &self->side.allocator;
}

BdCausalName
bd_causal_builder_add_slice (BdCausalBuilder *self, BdSlice text)
{
  return bd_side_tables_add_name (&self->side, text);
}

BdCausalName
bd_causal_builder_add_name (BdCausalBuilder *self, const char *text)
{
  return bd_causal_builder_add_slice (self, bd_slice_from_string (text));
}

BdCausalName
bd_causal_builder_add_file_name (BdCausalBuilder *self, const char *action, const char *url)
{
  /* A data URL is its content, and has no last part. */
  gboolean is_data = g_str_has_prefix (url, "data:");
  g_autofree char *location = g_strndup (url, strcspn (url, is_data ? ";," : "?#"));
  const char *slash = strrchr (location, '/');
  const char *file = slash != NULL && slash[1] != '\0' ? slash + 1 : location;
  g_autofree char *text = action != NULL ? g_strconcat (action, " ", file, NULL) : g_strdup (file);
  BdNameSource source = { bd_causal_builder_add_name (self, text) };

  if (is_data || *file == '\0')
    return source.name;

  g_autofree char *scheme = g_uri_parse_scheme (location);
  g_autofree char *stub = file == location ? g_strdup (location)
                          : scheme != NULL ? g_strconcat (scheme, ":///", file, NULL)
                                           : g_strdup (slash);

  source.url = bd_causal_builder_add_name (self, stub);
  bd_column_append (&self->side.allocator, &self->name_sources_column, source);
  return source.name;
}

void
bd_causal_builder_take_advice (BdCausalBuilder *self, BdDiagnostic *advice)
{
  self->advice_json = bd_causal_builder_add_name (self, bd_diagnostic_get_json (advice));
  bd_diagnostic_free (advice);
}

void
bd_causal_builder_take_warning (BdCausalBuilder *self, BdDiagnostic *warning)
{
  bd_column_append (&self->side.allocator, &self->warnings_column,
                    bd_diagnostic_from_json (
                        bd_side_tables_add_text (&self->side, bd_diagnostic_get_json (warning))));
  bd_diagnostic_free (warning);
}

void
bd_causal_builder_add_task (BdCausalBuilder *self, const BdTask *task)
{
  g_return_if_fail (self->track_starts == NULL && task->track < self->n_tracks);

  BdTask row = *task;

  row.start_ns = bd_time_limit (row.start_ns);
  row.end_ns = MAX (bd_time_limit (row.end_ns), row.start_ns);
  bd_column_append (&self->side.allocator, &self->tasks_column, row);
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
  return task < self->n_tasks;
}

void
bd_causal_builder_name_task (BdCausalBuilder *self, BdTaskIndex task, BdCausalName name)
{
  if (has_task (self, task))
    self->tasks_column.items[task].name = name;
}

void
bd_causal_builder_add_edge (BdCausalBuilder *self, const BdEdge *edge)
{
  if (!has_task (self, edge->target))
    return;

  BdEdge row = *edge;

  if (!has_task (self, row.source))
    row.source = BD_NONE;
  if (row.request >= self->requests_column.len)
    row.request = BD_NONE;

  bd_column_append (&self->side.allocator, &self->edges_column, row);
}

void
bd_causal_builder_add_wait (BdCausalBuilder *self, const BdWait *wait)
{
  if (!has_task (self, wait->task))
    return;

  BdWait row = *wait;

  if (row.holder >= self->n_tracks)
    row.holder = BD_NONE;

  bd_column_append (&self->side.allocator, &self->waits_column, row);
}

void
bd_causal_builder_add_origin (BdCausalBuilder *self, const BdOrigin *origin)
{
  if (has_task (self, origin->task))
    bd_column_append (&self->side.allocator, &self->origins_column, *origin);
}

guint32
bd_causal_builder_add_objective (BdCausalBuilder *self, const BdObjective *objective)
{
  if (!has_task (self, objective->task) ||
      !bd_column_reserve (&self->side.allocator, &self->objectives_column, 1))
    return BD_NONE;

  self->objectives_column.items[self->n_objectives] = *objective;
  return self->n_objectives++;
}

guint32
bd_causal_builder_add_request (BdCausalBuilder *self, const BdCausalRequest *request)
{
  if (!bd_column_reserve (&self->side.allocator, &self->requests_column, 1))
    return BD_NONE;

  self->requests_column.items[self->requests_column.len] = *request;
  return self->requests_column.len++;
}

void
bd_causal_builder_add_sub_objective (BdCausalBuilder *self, const BdSubObjective *sub_objective)
{
  if (has_task (self, sub_objective->task) && sub_objective->objective < self->n_objectives)
    bd_column_append (&self->side.allocator, &self->sub_objectives_column, *sub_objective);
}

void
bd_causal_builder_add_long_tasks (BdCausalBuilder *self, BdTrackIndex track)
{
  /* Scripts refer to objectives by name, so it is not translated. */
  BdObjective objective = { .name = bd_causal_builder_add_name (self, "long-task"),
                            .kind = BD_OBJECTIVE_LONG_TASK,
                            .has_length = TRUE };

  for (BdTaskIndex i = self->track_starts[track]; i < self->track_starts[track + 1]; i++)
    if (self->tasks[i].end_ns - self->tasks[i].start_ns >= BD_LONG_TASK_NS)
      {
        objective.task = i;
        objective.length_ns = self->tasks[i].end_ns - self->tasks[i].start_ns;
        objective.time_ns = objective.task_time_ns = self->tasks[i].end_ns;
        bd_causal_builder_add_objective (self, &objective);
      }
}
