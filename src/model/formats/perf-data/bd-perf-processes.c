#include "formats/perf-data/bd-perf-processes.h"

#include "base/bd-id-map.h"
#include "base/bd-key-sort.h"
#include "formats/perf-data/bd-range-index.h"

typedef enum
{
  LAYER_MAPPINGS,
  LAYER_JIT,
  N_LAYERS,
} Layer;

/* A process's memory from a fork or an exec on. */
typedef struct
{
  BdRangeIndex layers[N_LAYERS]; /* ranked by epoch */
  BdPerfEpoch inherited;         /* the parent at the fork, or BD_NONE */
} Space;

/* An epoch is the rank in time of the change that began it. */
struct BdPerfProcesses
{
  BdAllocator *allocator;
  BD_COLUMN (BdPerfChange) changes;
  BD_COLUMN (BdKeyed) order;  /* for each epoch, its time and its change */
  BdIndexColumn epoch_spaces; /* for each epoch; BD_NONE where only a thread changed */
  BD_COLUMN (Space) spaces;
  BD_COLUMN (BdIndexColumn) lives; /* the epochs of each pid */
  BdIdMap lives_by_pid;
  BdIdMap thread_names; /* by pid and tid */
};

BdPerfProcesses *
bd_perf_processes_new (BdAllocator *allocator)
{
  BdPerfProcesses *self = g_new0 (BdPerfProcesses, 1);

  self->allocator = allocator;
  return self;
}

void
bd_perf_processes_free (BdPerfProcesses *self)
{
  for (guint32 i = 0; i < self->spaces.len; i++)
    for (Layer layer = 0; layer < N_LAYERS; layer++)
      bd_column_clear (&self->spaces.items[i].layers[layer]);
  for (guint32 i = 0; i < self->lives.len; i++)
    bd_column_clear (&self->lives.items[i]);

  bd_column_clear (&self->changes);
  bd_column_clear (&self->order);
  bd_column_clear (&self->epoch_spaces);
  bd_column_clear (&self->spaces);
  bd_column_clear (&self->lives);
  bd_id_map_clear (&self->lives_by_pid);
  bd_id_map_clear (&self->thread_names);
  g_free (self);
}

void
bd_perf_processes_add (BdPerfProcesses *self, const BdPerfChange *change)
{
  bd_column_append (self->allocator, &self->order, (BdKeyed){ change->time_ns, self->changes.len });
  bd_column_append (self->allocator, &self->changes, *change);
}

static const BdPerfChange *
get_change (const BdPerfProcesses *self, BdPerfEpoch epoch)
{
  return epoch != BD_NONE ? &self->changes.items[self->order.items[epoch].value] : NULL;
}

static BdIndexColumn *
find_life (const BdPerfProcesses *self, gint64 pid)
{
  guint32 index = bd_id_map_get (&self->lives_by_pid, 0, (guint64) pid);

  return index < self->lives.len ? &self->lives.items[index] : NULL;
}

static BdPerfEpoch
get_latest_epoch (const BdPerfProcesses *self, gint64 pid)
{
  const BdIndexColumn *life = find_life (self, pid);

  return life != NULL && life->len > 0 ? life->items[life->len - 1] : BD_NONE;
}

static void
extend_life (BdPerfProcesses *self, gint64 pid, BdPerfEpoch epoch)
{
  if (find_life (self, pid) == NULL)
    {
      bd_id_map_set (&self->lives_by_pid, self->allocator, 0, (guint64) pid, self->lives.len);
      bd_column_append (self->allocator, &self->lives, (BdIndexColumn){ 0 });
    }

  BdIndexColumn *life = find_life (self, pid);

  if (life != NULL)
    bd_column_append (self->allocator, life, epoch);
}

static guint32
add_space (BdPerfProcesses *self, BdPerfEpoch inherited)
{
  bd_column_append (self->allocator, &self->spaces, (Space){ .inherited = inherited });
  return self->spaces.len - 1;
}

static guint32
add_range (BdPerfProcesses *self, const BdPerfChange *change, BdPerfEpoch epoch, Layer layer)
{
  BdPerfEpoch before = get_latest_epoch (self, change->pid);
  guint32 space = before != BD_NONE ? self->epoch_spaces.items[before] : add_space (self, BD_NONE);

  if (!bd_allocator_failed (self->allocator))
    bd_range_index_add (&self->spaces.items[space].layers[layer], self->allocator, change->start,
                        change->size, epoch);

  return space;
}

static void
name_thread (BdPerfProcesses *self, const BdPerfChange *change, BdStringId name)
{
  bd_id_map_set (&self->thread_names, self->allocator, (guint64) change->pid, (guint64) change->tid,
                 name);
}

/* Returns the process's space after the change, or BD_NONE if the change does not touch it. */
static guint32
apply (BdPerfProcesses *self, const BdPerfChange *change, BdPerfEpoch epoch)
{
  switch (change->kind)
    {
    case BD_PERF_CHANGE_MAP:
      return add_range (self, change, epoch, LAYER_MAPPINGS);

    case BD_PERF_CHANGE_JIT_LOAD:
      return add_range (self, change, epoch, LAYER_JIT);

    case BD_PERF_CHANGE_NAME:
      name_thread (self, change, change->name);
      return BD_NONE;

    case BD_PERF_CHANGE_EXEC:
      name_thread (self, change, change->name);
      return add_space (self, BD_NONE);

    case BD_PERF_CHANGE_FORK:
      name_thread (
          self, change,
          bd_perf_processes_get_thread_name (self, change->parent_pid, change->parent_tid));
      if (change->pid == change->parent_pid || !change->inherits_mappings)
        return BD_NONE;

      return add_space (self, get_latest_epoch (self, change->parent_pid));

    default:
      g_assert_not_reached ();
    }
}

void
bd_perf_processes_seal (BdPerfProcesses *self)
{
  bd_key_sort (self->allocator, self->order.items, self->order.len);

  for (BdPerfEpoch epoch = 0; epoch < self->order.len && !bd_allocator_failed (self->allocator);
       epoch++)
    {
      const BdPerfChange *change = get_change (self, epoch);
      guint32 space = apply (self, change, epoch);

      bd_column_append (self->allocator, &self->epoch_spaces, space);
      if (space != BD_NONE)
        extend_life (self, change->pid, epoch);
    }

  for (guint32 i = 0; i < self->spaces.len; i++)
    for (Layer layer = 0; layer < N_LAYERS; layer++)
      bd_range_index_seal (&self->spaces.items[i].layers[layer]);
}

BdPerfEpoch
bd_perf_processes_find_epoch (const BdPerfProcesses *self, gint64 pid, gint64 time_ns)
{
  const BdIndexColumn *life = find_life (self, pid);
  guint32 low = 0;
  guint32 high = life != NULL ? life->len : 0;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (self->order.items[life->items[middle]].key <= time_ns)
        low = middle + 1;
      else
        high = middle;
    }

  return low > 0 ? life->items[low - 1] : BD_NONE;
}

/* Returns the epoch that the range began, or BD_NONE. */
static BdPerfEpoch
find_range (const BdPerfProcesses *self, BdPerfEpoch epoch, guint64 address, Layer layer)
{
  while (epoch != BD_NONE)
    {
      const Space *space = &self->spaces.items[self->epoch_spaces.items[epoch]];
      BdPerfEpoch found = bd_range_index_find (&space->layers[layer], address, epoch);

      if (found != BD_NONE)
        return found;

      epoch = space->inherited;
    }

  return BD_NONE;
}

const BdPerfChange *
bd_perf_processes_find_mapping (const BdPerfProcesses *self, BdPerfEpoch epoch, guint64 address)
{
  return get_change (self, find_range (self, epoch, address, LAYER_MAPPINGS));
}

const BdPerfChange *
bd_perf_processes_find_jit_load (const BdPerfProcesses *self, BdPerfEpoch epoch, guint64 address)
{
  BdPerfEpoch found = find_range (self, epoch, address, LAYER_JIT);
  const BdPerfChange *load = get_change (self, found);

  if (load == NULL || !(load->flags & BD_PERF_MAP_UNTIMED) || found == 0)
    return load;

  /* Without times, an address is known only if it was used once. */
  const Space *space = &self->spaces.items[self->epoch_spaces.items[found]];

  return bd_range_index_find (&space->layers[LAYER_JIT], address, found - 1) == BD_NONE ? load
                                                                                        : NULL;
}

BdStringId
bd_perf_processes_get_thread_name (const BdPerfProcesses *self, gint64 pid, gint64 tid)
{
  BdStringId name = bd_id_map_get (&self->thread_names, (guint64) pid, (guint64) tid);

  return name != BD_NONE ? name : 0;
}
