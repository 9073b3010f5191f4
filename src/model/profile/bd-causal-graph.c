#include "base/bd-time-sort.h"
#include "profile/bd-causal-builder.h"

enum
{
  ADVICE,
  WARNINGS,
  TASKS,
  EDGES,
  WAITS,
  ORIGINS,
  OBJECTIVES,
  SUB_OBJECTIVES,
  REQUESTS,
  NAME_SOURCES,
};

static const char *const segment_kinds[] = {
  [BD_SEGMENT_RUN] = "run",         [BD_SEGMENT_QUEUE] = "queue",
  [BD_SEGMENT_NETWORK] = "network", [BD_SEGMENT_TIMER] = "timer",
  [BD_SEGMENT_FRAME] = "frame",     [BD_SEGMENT_LOCK] = "lock",
  [BD_SEGMENT_IO] = "io",           NULL,
};

static const char *const objective_kinds[] = {
  [BD_OBJECTIVE_MARK] = "mark",
  [BD_OBJECTIVE_MILESTONE] = "milestone",
  [BD_OBJECTIVE_INTERACTION] = "interaction",
  [BD_OBJECTIVE_LONG_TASK] = "long-task",
  [BD_OBJECTIVE_LONG_FRAME] = "long-frame",
  NULL,
};

static const BdSchemaField task_fields[] = {
  { "thread", offsetof (BdTask, track), BD_SCHEMA_TRACK, .sort_key = 1 },
  { "start", offsetof (BdTask, start_ns), BD_SCHEMA_TIME, BD_SCHEMA_START, .sort_key = 2 },
  { "end", offsetof (BdTask, end_ns), BD_SCHEMA_TIME, BD_SCHEMA_END },
  { "name", offsetof (BdTask, name), BD_SCHEMA_NAME, .text_kind = BD_TEXT_NAME },
};

static const BdSchemaField edge_fields[] = {
  { "at", offsetof (BdEdge, at_ns), BD_SCHEMA_TIME, BD_SCHEMA_START },
  { "ready", offsetof (BdEdge, ready_ns), BD_SCHEMA_TIME, .sort_key = 4 },
  { "scopeStart", offsetof (BdEdge, scope_start_ns), BD_SCHEMA_TIME, .sort_key = 3 },
  { "scopeEnd", offsetof (BdEdge, scope_end_ns), BD_SCHEMA_TIME },
  { "source", offsetof (BdEdge, source), BD_SCHEMA_ROW, BD_SCHEMA_OPTIONAL | BD_SCHEMA_AT_START,
    .target = TASKS },
  { "target", offsetof (BdEdge, target), BD_SCHEMA_ROW, .sort_key = 1, .target = TASKS },
  { "name", offsetof (BdEdge, name), BD_SCHEMA_NAME, .text_kind = BD_TEXT_NAME },
  { "request", offsetof (BdEdge, request), BD_SCHEMA_ROW, BD_SCHEMA_OPTIONAL, .target = REQUESTS },
  { "kind", offsetof (BdEdge, kind), BD_SCHEMA_WORD, .words = segment_kinds },
  { "rank", offsetof (BdEdge, rank), BD_SCHEMA_INT16, .sort_key = 2 },
  { "isInferred", offsetof (BdEdge, is_inferred), BD_SCHEMA_BYTE },
  { "evidence", offsetof (BdEdge, evidence), BD_SCHEMA_WORD, .words = bd_link_evidence_words },
  { "endsWait", offsetof (BdEdge, ends_wait), BD_SCHEMA_BYTE },
  { "isDetour", offsetof (BdEdge, is_detour), BD_SCHEMA_BYTE },
  { "unexplainedStart", offsetof (BdEdge, unexplained.start_ns), BD_SCHEMA_TIME,
    BD_SCHEMA_OPTIONAL },
  { "unexplainedEnd", offsetof (BdEdge, unexplained.end_ns), BD_SCHEMA_TIME, BD_SCHEMA_OPTIONAL },
  { "waitStack", offsetof (BdEdge, wait_stack), BD_SCHEMA_STACK, BD_SCHEMA_OPTIONAL },
};

static const BdSchemaField wait_fields[] = {
  { "start", offsetof (BdWait, start_ns), BD_SCHEMA_TIME, BD_SCHEMA_START, .sort_key = 2 },
  { "end", offsetof (BdWait, end_ns), BD_SCHEMA_TIME, BD_SCHEMA_END },
  { "task", offsetof (BdWait, task), BD_SCHEMA_ROW, .sort_key = 1, .target = TASKS },
  { "kind", offsetof (BdWait, kind), BD_SCHEMA_WORD, .words = segment_kinds },
  { "name", offsetof (BdWait, name), BD_SCHEMA_NAME, .text_kind = BD_TEXT_NAME },
  { "stack", offsetof (BdWait, stack), BD_SCHEMA_STACK, BD_SCHEMA_OPTIONAL },
  { "holder", offsetof (BdWait, holder), BD_SCHEMA_TRACK, BD_SCHEMA_OPTIONAL },
  { "evidence", offsetof (BdWait, evidence), BD_SCHEMA_WORD, .words = bd_link_evidence_words },
};

static const BdSchemaField origin_fields[] = {
  { "time", offsetof (BdOrigin, time_ns), BD_SCHEMA_TIME, BD_SCHEMA_START },
  { "dispatch", offsetof (BdOrigin, dispatch_ns), BD_SCHEMA_TIME, .sort_key = 2 },
  { "task", offsetof (BdOrigin, task), BD_SCHEMA_ROW, .sort_key = 1, .target = TASKS },
  { "name", offsetof (BdOrigin, name), BD_SCHEMA_NAME },
  { "handled", offsetof (BdOrigin, handled_ns), BD_SCHEMA_INT64 },
};

static const BdSchemaField objective_fields[] = {
  { "time", offsetof (BdObjective, time_ns), BD_SCHEMA_TIME, BD_SCHEMA_START, .sort_key = 1 },
  { "taskTime", offsetof (BdObjective, task_time_ns), BD_SCHEMA_TIME },
  { "task", offsetof (BdObjective, task), BD_SCHEMA_ROW, .target = TASKS },
  { "name", offsetof (BdObjective, name), BD_SCHEMA_NAME },
  { "kind", offsetof (BdObjective, kind), BD_SCHEMA_WORD, .words = objective_kinds },
  { "hasLength", offsetof (BdObjective, has_length), BD_SCHEMA_BOOLEAN },
  { "length", offsetof (BdObjective, length_ns), BD_SCHEMA_INT64 },
  { "isMain", offsetof (BdObjective, is_main), BD_SCHEMA_BYTE },
};

static const BdSchemaField sub_objective_fields[] = {
  { "time", offsetof (BdSubObjective, time_ns), BD_SCHEMA_TIME, BD_SCHEMA_START, .sort_key = 2 },
  { "objective", offsetof (BdSubObjective, objective), BD_SCHEMA_ROW, .sort_key = 1,
    .target = OBJECTIVES },
  { "task", offsetof (BdSubObjective, task), BD_SCHEMA_ROW, .target = TASKS },
  { "name", offsetof (BdSubObjective, name), BD_SCHEMA_NAME, .text_kind = BD_TEXT_NAME },
};

static const BdSchemaField request_fields[] = {
  BD_PHASE_FIELDS ("queueing", BdCausalRequest, phases[BD_PHASE_QUEUEING]),
  BD_PHASE_FIELDS ("dns", BdCausalRequest, phases[BD_PHASE_DNS]),
  BD_PHASE_FIELDS ("connect", BdCausalRequest, phases[BD_PHASE_CONNECT]),
  BD_PHASE_FIELDS ("tls", BdCausalRequest, phases[BD_PHASE_TLS]),
  BD_PHASE_FIELDS ("server", BdCausalRequest, phases[BD_PHASE_SERVER]),
  BD_PHASE_FIELDS ("download", BdCausalRequest, phases[BD_PHASE_DOWNLOAD]),
  { "url", offsetof (BdCausalRequest, url), BD_SCHEMA_NAME, .text_kind = BD_TEXT_URL },
};

static const BdSchemaField name_source_fields[] = {
  { "name", offsetof (BdNameSource, name), BD_SCHEMA_NAME, .text_kind = BD_TEXT_NAME,
    .sort_key = 1 },
  { "url", offsetof (BdNameSource, url), BD_SCHEMA_NAME, .text_kind = BD_TEXT_URL, .sort_key = 2 },
};

static const BdSchemaField advice_fields[] = {
  { "advice", 0, BD_SCHEMA_NAME, .text_kind = BD_TEXT_DIAGNOSTIC },
};

#define AT(table) .offset = offsetof (BdCausalGraph, table##_column)

static const BdSchema schemas[] = {
  [ADVICE] = { BD_SCHEMA_OF_STRUCTS ("graph", BdCausalName, advice_fields), AT (advice),
               .is_single = TRUE },
  [WARNINGS] = { BD_SCHEMA_OF_VALUES ("graphWarnings",
                                      const BdDiagnostic *,
                                      BD_SCHEMA_TEXT,
                                      .text_kind = BD_TEXT_DIAGNOSTIC),
                 AT (warnings) },
  [TASKS] = { BD_SCHEMA_OF_STRUCTS ("tasks", BdTask, task_fields), AT (tasks),
              .cut = BD_CUT_KEEPS_TOUCHING, .is_exclusive = TRUE },
  [EDGES] = { BD_SCHEMA_OF_STRUCTS ("edges", BdEdge, edge_fields), AT (edges) },
  [WAITS] = { BD_SCHEMA_OF_STRUCTS ("waits", BdWait, wait_fields), AT (waits),
              .cut = BD_CUT_KEEPS_TOUCHING },
  [ORIGINS] = { BD_SCHEMA_OF_STRUCTS ("origins", BdOrigin, origin_fields), AT (origins),
                .cut = BD_CUT_KEEPS_WHOLE },
  [OBJECTIVES] = { BD_SCHEMA_OF_STRUCTS ("objectives", BdObjective, objective_fields),
                   AT (objectives), .cut = BD_CUT_KEEPS_WHOLE },
  [SUB_OBJECTIVES] = { BD_SCHEMA_OF_STRUCTS ("subObjectives", BdSubObjective, sub_objective_fields),
                       AT (sub_objectives), .cut = BD_CUT_KEEPS_WHOLE },
  [REQUESTS] = { BD_SCHEMA_OF_STRUCTS ("graphRequests", BdCausalRequest, request_fields),
                 AT (requests), .cut = BD_CUT_KEEPS_REFERENCED },
  [NAME_SOURCES] = { BD_SCHEMA_OF_STRUCTS ("graphNameSources", BdNameSource, name_source_fields),
                     AT (name_sources) },
};

static gboolean
belong_together (const BdTask *earlier, const BdTask *later)
{
  if (earlier->track != later->track || later->start_ns > earlier->end_ns)
    return FALSE;

  return later->start_ns < earlier->end_ns || later->start_ns == later->end_ns ||
         earlier->start_ns == earlier->end_ns;
}

static void
merge_tasks (BdCausalGraph *self)
{
  BdTask *tasks = self->tasks_column.items;
  g_autofree BdTaskIndex *merged =
      bd_allocator_new0 (&self->side.allocator, BdTaskIndex, self->n_tasks);
  guint32 n_kept = 0;

  for (guint32 i = 0; merged != NULL && i < self->n_tasks; i++)
    {
      if (n_kept > 0 && belong_together (&tasks[n_kept - 1], &tasks[i]))
        {
          BdTask *kept = &tasks[n_kept - 1];

          kept->end_ns = MAX (kept->end_ns, tasks[i].end_ns);
          if (kept->name == 0)
            kept->name = tasks[i].name;
        }
      else
        tasks[n_kept++] = tasks[i];

      merged[i] = n_kept - 1;
    }

  if (merged != NULL && n_kept < self->n_tasks)
    bd_side_tables_renumber (&self->side, &schemas[TASKS], merged);
  self->n_tasks = n_kept;
}

/* Turns the count of each group, stored one place late, into the start of each. */
static void
accumulate (guint32 *starts, guint32 n_groups)
{
  for (guint32 i = 0; i < n_groups; i++)
    starts[i + 1] += starts[i];
}

const BdCausalGraph *
bd_causal_builder_seal_tasks (BdCausalBuilder *self)
{
  if (self->track_starts != NULL)
    return self;

  bd_side_tables_sort (&self->side, &schemas[TASKS]);
  if (bd_allocator_failed (&self->side.allocator))
    self->n_tasks = 0;
  merge_tasks (self);

  self->track_starts = g_new0 (BdTaskIndex, self->n_tracks + 1);
  for (guint32 i = 0; i < self->n_tasks; i++)
    self->track_starts[self->tasks[i].track + 1]++;
  accumulate (self->track_starts, self->n_tracks);

  return self;
}

static gint64
limit_to_task (const BdCausalGraph *self, BdTaskIndex task, gint64 time_ns)
{
  return CLAMP (time_ns, self->tasks[task].start_ns, self->tasks[task].end_ns);
}

static void
finish_edges (BdCausalGraph *self)
{
  self->edge_starts = bd_allocator_new0 (&self->side.allocator, guint32, self->n_tasks + (gsize) 1);
  if (self->edge_starts == NULL)
    return;

  for (guint32 i = 0; i < self->n_edges; i++)
    {
      BdEdge *row = &self->edges_column.items[i];

      if (!row->is_detour)
        row->unexplained = (BdRange){ BD_TIME_NEVER, BD_TIME_NEVER };
      row->at_ns = bd_time_limit (row->at_ns);
      row->ready_ns = bd_time_limit (row->ready_ns);
      row->scope_start_ns = limit_to_task (self, row->target, row->scope_start_ns);
      row->scope_end_ns = limit_to_task (self, row->target, row->scope_end_ns);
      if (row->is_inferred && row->evidence == BD_EVIDENCE_RECORDED)
        row->evidence = BD_EVIDENCE_TIMING;
      row->is_inferred =
          row->evidence != BD_EVIDENCE_RECORDED && row->evidence != BD_EVIDENCE_AMBIGUOUS;
      self->edge_starts[row->target + 1]++;
    }

  accumulate (self->edge_starts, self->n_tasks);
  bd_side_tables_sort (&self->side, &schemas[EDGES]);
}

/* Where waits overlap, the one that began first has the time. */
static void
finish_waits (BdCausalGraph *self)
{
  BdWait *waits = self->waits_column.items;
  guint32 n_kept = 0;

  for (guint32 i = 0; i < self->n_waits; i++)
    {
      waits[i].start_ns = limit_to_task (self, waits[i].task, waits[i].start_ns);
      waits[i].end_ns = limit_to_task (self, waits[i].task, waits[i].end_ns);
    }
  bd_side_tables_sort (&self->side, &schemas[WAITS]);

  for (guint32 i = 0; i < self->n_waits; i++)
    {
      BdWait wait = waits[i];

      if (n_kept > 0 && waits[n_kept - 1].task == wait.task)
        wait.start_ns = MAX (wait.start_ns, waits[n_kept - 1].end_ns);
      if (wait.start_ns < wait.end_ns)
        waits[n_kept++] = wait;
    }
  self->n_waits = n_kept;
}

static void
finish_origins (BdCausalGraph *self)
{
  for (guint32 i = 0; i < self->n_origins; i++)
    {
      BdOrigin *row = &self->origins_column.items[i];

      row->dispatch_ns = limit_to_task (self, row->task, row->dispatch_ns);
      row->time_ns = MIN (bd_time_limit (row->time_ns), row->dispatch_ns);
    }

  bd_side_tables_sort (&self->side, &schemas[ORIGINS]);
}

static void
finish_objectives (BdCausalGraph *self)
{
  for (guint32 i = 0; i < self->n_objectives; i++)
    {
      BdObjective *row = &self->objectives_column.items[i];

      row->time_ns = MAX (bd_time_limit (row->time_ns), self->tasks[row->task].start_ns);
      row->task_time_ns = limit_to_task (self, row->task, MIN (row->task_time_ns, row->time_ns));
    }

  for (guint32 i = 0; i < self->n_sub_objectives; i++)
    {
      BdSubObjective *row = &self->sub_objectives_column.items[i];

      row->time_ns = limit_to_task (self, row->task, row->time_ns);
    }

  bd_side_tables_sort (&self->side, &schemas[OBJECTIVES]);
  bd_side_tables_sort (&self->side, &schemas[SUB_OBJECTIVES]);
}

/* The source of a name that no other row has any more would tell of what was cut away. */
static void
finish_name_sources (BdCausalGraph *self)
{
  BdNameSource *rows = self->name_sources_column.items;
  guint32 n_rows = self->n_name_sources;

  if (n_rows == 0)
    return;

  bd_side_tables_sort (&self->side, &schemas[NAME_SOURCES]);
  self->n_name_sources = 0;

  g_autofree guint16 *uses = bd_side_tables_find_name_uses (&self->side, &self->side.allocator);

  for (guint32 i = 0; uses != NULL && i < n_rows; i++)
    if (uses[rows[i].name] != 0 &&
        (i + 1 == n_rows || memcmp (&rows[i], &rows[i + 1], sizeof *rows) != 0))
      rows[self->n_name_sources++] = rows[i];
}

/* Both are parsed, as they may be anything that a file holds. Of joined files, the last that has
 * any advice gives it.
 */
static void
finish_diagnostics (BdCausalGraph *self)
{
  g_autoptr (GPtrArray) warnings = bd_diagnostics_new ();
  BdCausalName last = 0;

  for (guint32 i = 0; i < self->advice_column.len; i++)
    last = self->advice_column.items[i] != 0 ? self->advice_column.items[i] : last;
  if (last != 0)
    bd_causal_builder_take_advice (self,
                                   bd_diagnostic_parse (bd_causal_graph_get_name (self, last)));

  for (guint32 i = 0; i < self->n_warnings; i++)
    {
      g_autoptr (BdDiagnostic) warning =
          bd_diagnostic_parse (bd_diagnostic_get_json (self->warnings[i]));

      bd_diagnostics_add_limited (warnings, warning);
    }

  self->advice_column.len = self->n_warnings = 0;
  bd_column_append (&self->side.allocator, &self->advice_column, self->advice_json);
  for (guint i = 0; i < warnings->len; i++)
    bd_causal_builder_take_warning (self, bd_diagnostic_copy (warnings->pdata[i]));
  if (bd_column_reserve (&self->side.allocator, &self->warnings_column, 1))
    self->warnings_column.items[self->n_warnings] = NULL;
}

/* The finder for a format that has none of its own. */
static void
find_long_spans (const BdProfile *profile, BdCausalBuilder *builder)
{
  bd_causal_builder_add_spans (builder, profile);
  bd_causal_builder_seal_tasks (builder);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    bd_causal_builder_add_long_tasks (builder, track);
}

static void
find (gpointer set, const BdProfile *profile, GCallback finder)
{
  BdCausalGraph *self = set;

  self->n_tracks = profile->n_tracks;
  (finder != NULL ? (BdCauseFinder) finder : find_long_spans) (profile, self);
}

static void
finish (gpointer set, guint32 n_tracks)
{
  BdCausalGraph *self = set;

  self->n_tracks = n_tracks;
  bd_causal_builder_seal_tasks (self);
  if (bd_allocator_failed (&self->side.allocator))
    return;

  finish_edges (self);
  finish_waits (self);
  finish_origins (self);
  finish_objectives (self);
  finish_diagnostics (self);
  finish_name_sources (self);
}

static void
clear (gpointer set)
{
  BdCausalGraph *self = set;

  g_free (self->track_starts);
  g_free (self->edge_starts);
}

const BdSideTablesType bd_causal_graph_type = {
  sizeof (BdCausalGraph), schemas, G_N_ELEMENTS (schemas), find, finish, clear,
};

BdTaskIndex
bd_causal_graph_seek_task (const BdCausalGraph *self, BdTrackIndex track, gint64 time_ns)
{
  BdTaskIndex first = self->track_starts[track];
  guint32 n_tasks = self->track_starts[track + 1] - first;

  if (n_tasks == 0)
    return first;

  return first + bd_time_lower_bound (&self->tasks[first].end_ns, sizeof (BdTask), n_tasks,
                                      MIN (time_ns, BD_TIME_LIMIT) + 1);
}

BdTaskIndex
bd_causal_graph_find_task (const BdCausalGraph *self, BdTrackIndex track, gint64 time_ns)
{
  if (track >= self->n_tracks || self->n_tasks == 0)
    return BD_NONE;

  BdTaskIndex next = bd_causal_graph_seek_task (self, track, time_ns);

  if (next < self->track_starts[track + 1] && self->tasks[next].start_ns <= time_ns)
    return next;
  if (next > self->track_starts[track] && self->tasks[next - 1].end_ns == time_ns)
    return next - 1;

  return BD_NONE;
}
