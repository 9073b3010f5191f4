#include "profile/bd-causal-builder-private.h"

#include "base/bd-time-sort.h"

/* A stable sort by a @key of each `row`. For several keys, sort by the least significant first. */
#define SORT_BY(self, column, Type, key)                                                           \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree gint64 *keys = bd_allocator_new0 (&(self)->allocator, gint64, (column)->len);       \
                                                                                                   \
    for (guint32 nth = 0; keys != NULL && nth < (column)->len; nth++)                              \
      {                                                                                            \
        const Type *row = &(column)->items[nth];                                                   \
                                                                                                   \
        keys[nth] = (key);                                                                         \
      }                                                                                            \
    sort_by_keys (&(self)->allocator, keys, (column)->items, (column)->len, sizeof (Type));        \
  }                                                                                                \
  G_STMT_END

#define HAND_OVER(self, table)                                                                     \
  ((self)->graph->n_##table = (self)->table.len,                                                   \
   (self)->graph->table = g_steal_pointer (&(self)->table.items),                                  \
   bd_column_clear (&(self)->table))

static void
sort_by_keys (BdAllocator *allocator, const gint64 *keys, gpointer items, guint32 n, gsize size)
{
  g_autofree guint32 *order =
      keys != NULL ? bd_time_sort_order (allocator, keys, sizeof *keys, n) : NULL;

  bd_time_sort_apply (allocator, order, n, items, size);
}

static gboolean
tasks_are_sorted (const BdCausalBuilder *self)
{
  const BdTask *tasks = self->tasks.items;

  for (guint32 i = 1; i < self->tasks.len; i++)
    if (tasks[i].track < tasks[i - 1].track ||
        (tasks[i].track == tasks[i - 1].track && tasks[i].start_ns < tasks[i - 1].start_ns))
      return FALSE;

  return TRUE;
}

static gboolean
belong_together (const BdTask *earlier, const BdTask *later)
{
  if (earlier->track != later->track || later->start_ns > earlier->end_ns)
    return FALSE;

  return later->start_ns < earlier->end_ns || later->start_ns == later->end_ns ||
         earlier->start_ns == earlier->end_ns;
}

static void
merge_tasks (BdCausalBuilder *self)
{
  BdTask *tasks = self->tasks.items;
  guint32 n_kept = 0;

  for (guint32 i = 0; i < self->tasks.len; i++)
    if (n_kept > 0 && belong_together (&tasks[n_kept - 1], &tasks[i]))
      {
        BdTask *kept = &tasks[n_kept - 1];

        kept->end_ns = MAX (kept->end_ns, tasks[i].end_ns);
        if (kept->name == 0)
          kept->name = tasks[i].name;
      }
    else
      tasks[n_kept++] = tasks[i];

  self->tasks.len = n_kept;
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
  if (self->is_sealed)
    return self->graph;

  BdTaskIndex *track_starts = bd_unconst (self->graph->track_starts);

  if (!tasks_are_sorted (self))
    {
      SORT_BY (self, &self->tasks, BdTask, row->start_ns);
      SORT_BY (self, &self->tasks, BdTask, row->track);
    }
  if (bd_allocator_failed (&self->allocator))
    self->tasks.len = 0;

  merge_tasks (self);
  for (guint32 i = 0; i < self->tasks.len; i++)
    track_starts[self->tasks.items[i].track + 1]++;
  accumulate (track_starts, self->graph->n_tracks);

  HAND_OVER (self, tasks);
  self->is_sealed = TRUE;
  return self->graph;
}

static void
finish_edges (BdCausalBuilder *self)
{
  guint32 n_tasks = self->graph->n_tasks;
  guint32 *starts = bd_allocator_new0 (&self->allocator, guint32, n_tasks + (gsize) 1);

  self->graph->edge_starts = starts;
  if (starts == NULL)
    return;

  SORT_BY (self, &self->edges, BdEdge, row->ready_ns);
  SORT_BY (self, &self->edges, BdEdge, row->scope_start_ns);
  SORT_BY (self, &self->edges, BdEdge, ((gint64) row->target << 16) + row->rank);

  for (guint32 i = 0; i < self->edges.len; i++)
    starts[self->edges.items[i].target + 1]++;
  accumulate (starts, n_tasks);
  HAND_OVER (self, edges);
}

/* Where waits overlap, the one that began first has the time. */
static void
finish_waits (BdCausalBuilder *self)
{
  BdWait *waits = self->waits.items;
  guint32 n_kept = 0;

  SORT_BY (self, &self->waits, BdWait, row->start_ns);
  SORT_BY (self, &self->waits, BdWait, row->task);

  for (guint32 i = 0; i < self->waits.len; i++)
    {
      BdWait wait = waits[i];

      if (n_kept > 0 && waits[n_kept - 1].task == wait.task)
        wait.start_ns = MAX (wait.start_ns, waits[n_kept - 1].end_ns);
      if (wait.start_ns < wait.end_ns)
        waits[n_kept++] = wait;
    }

  self->waits.len = n_kept;
  HAND_OVER (self, waits);
}

static void
sort_objectives (BdCausalBuilder *self)
{
  guint32 n = self->objectives.len;

  if (n == 0)
    return;

  g_autofree guint32 *order = bd_time_sort_order (
      &self->allocator, &self->objectives.items->time_ns, sizeof (BdObjective), n);
  g_autofree guint32 *places = bd_allocator_new0 (&self->allocator, guint32, n);

  if (order == NULL || places == NULL)
    return;

  for (guint32 place = 0; place < n; place++)
    places[order[place]] = place;
  for (guint32 i = 0; i < self->sub_objectives.len; i++)
    self->sub_objectives.items[i].objective = places[self->sub_objectives.items[i].objective];

  bd_time_sort_apply (&self->allocator, order, n, self->objectives.items, sizeof (BdObjective));
}

BdCausalGraph *
bd_causal_builder_finish (BdCausalBuilder *self, GError **error)
{
  bd_causal_builder_seal_tasks (self);
  finish_edges (self);
  finish_waits (self);
  sort_objectives (self);
  SORT_BY (self, &self->sub_objectives, BdSubObjective, row->time_ns);
  SORT_BY (self, &self->sub_objectives, BdSubObjective, row->objective);
  SORT_BY (self, &self->origins, BdOrigin, row->dispatch_ns);
  SORT_BY (self, &self->origins, BdOrigin, row->task);

  HAND_OVER (self, origins);
  HAND_OVER (self, objectives);
  HAND_OVER (self, sub_objectives);
  HAND_OVER (self, requests);

  self->graph->warnings = bd_diagnostics_steal (g_steal_pointer (&self->warnings));

  return bd_allocator_check (&self->allocator, error) ? g_steal_pointer (&self->graph) : NULL;
}
