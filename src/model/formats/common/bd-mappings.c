#include "formats/common/bd-mappings.h"

#include "base/bd-id-map.h"
#include "base/bd-key-sort.h"
#include "formats/common/bd-range-index.h"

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
  BdEpoch inherited;             /* the parent at the fork, or BD_NONE */
} Space;

typedef enum
{
  CHANGE_MAP,
  CHANGE_FORK,
  CHANGE_EXEC,
} ChangeKind;

typedef struct
{
  BdMapping mapping; /* a fork or an exec has only a time and a pid */
  ChangeKind kind;
  gint32 parent_pid;
} Change;

/* An epoch is the rank in time of the change that began it. */
struct BdMappings
{
  BdAllocator *allocator;
  BD_COLUMN (Change) changes;
  BD_COLUMN (BdKeyed) order;  /* for each epoch, its time and its change */
  BdIndexColumn epoch_spaces; /* for each epoch */
  BD_COLUMN (Space) spaces;
  BD_COLUMN (BdIndexColumn) lives; /* the epochs of each pid */
  BdIdMap lives_by_pid;
};

BdMappings *
bd_mappings_new (BdAllocator *allocator)
{
  BdMappings *self = g_new0 (BdMappings, 1);

  self->allocator = allocator;
  return self;
}

void
bd_mappings_free (BdMappings *self)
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
  g_free (self);
}

static void
add_change (BdMappings *self, Change change)
{
  bd_column_append (self->allocator, &self->order,
                    (BdKeyed){ change.mapping.time_ns, self->changes.len });
  bd_column_append (self->allocator, &self->changes, change);
}

void
bd_mappings_add (BdMappings *self, const BdMapping *mapping)
{
  add_change (self, (Change){ *mapping, CHANGE_MAP });
}

void
bd_mappings_add_fork (BdMappings *self, gint64 time_ns, gint32 pid, gint32 parent_pid)
{
  add_change (self, (Change){ { time_ns, pid }, CHANGE_FORK, parent_pid });
}

void
bd_mappings_add_exec (BdMappings *self, gint64 time_ns, gint32 pid)
{
  add_change (self, (Change){ { time_ns, pid }, CHANGE_EXEC });
}

static const BdMapping *
get_mapping (const BdMappings *self, BdEpoch epoch)
{
  return epoch != BD_NONE ? &self->changes.items[self->order.items[epoch].value].mapping : NULL;
}

static BdIndexColumn *
find_life (const BdMappings *self, gint64 pid)
{
  guint32 index = bd_id_map_get (&self->lives_by_pid, 0, (guint64) pid);

  return index < self->lives.len ? &self->lives.items[index] : NULL;
}

static BdEpoch
get_latest_epoch (const BdMappings *self, gint64 pid)
{
  const BdIndexColumn *life = find_life (self, pid);

  return life != NULL && life->len > 0 ? life->items[life->len - 1] : BD_NONE;
}

static void
extend_life (BdMappings *self, gint64 pid, BdEpoch epoch)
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
add_space (BdMappings *self, BdEpoch inherited)
{
  bd_column_append (self->allocator, &self->spaces, (Space){ .inherited = inherited });
  return self->spaces.len - 1;
}

/* Returns the process's space after the change. */
static guint32
apply (BdMappings *self, const Change *change, BdEpoch epoch)
{
  if (change->kind == CHANGE_EXEC)
    return add_space (self, BD_NONE);
  if (change->kind == CHANGE_FORK)
    return add_space (self, get_latest_epoch (self, change->parent_pid));

  const BdMapping *mapping = &change->mapping;
  Layer layer = mapping->flags & BD_MAPPING_JIT ? LAYER_JIT : LAYER_MAPPINGS;
  BdEpoch before = get_latest_epoch (self, mapping->pid);
  guint32 space = before != BD_NONE ? self->epoch_spaces.items[before] : add_space (self, BD_NONE);

  if (!bd_allocator_failed (self->allocator))
    bd_range_index_add (&self->spaces.items[space].layers[layer], self->allocator, mapping->start,
                        mapping->size, epoch);

  return space;
}

void
bd_mappings_seal (BdMappings *self)
{
  bd_key_sort (self->allocator, self->order.items, self->order.len);

  for (BdEpoch epoch = 0; epoch < self->order.len && !bd_allocator_failed (self->allocator);
       epoch++)
    {
      const Change *change = &self->changes.items[self->order.items[epoch].value];
      guint32 space = apply (self, change, epoch);

      bd_column_append (self->allocator, &self->epoch_spaces, space);
      extend_life (self, change->mapping.pid, epoch);
    }

  for (guint32 i = 0; i < self->spaces.len; i++)
    for (Layer layer = 0; layer < N_LAYERS; layer++)
      bd_range_index_seal (&self->spaces.items[i].layers[layer]);
}

BdEpoch
bd_mappings_find_epoch (const BdMappings *self, gint64 pid, gint64 time_ns)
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
static BdEpoch
find_range (const BdMappings *self, BdEpoch epoch, guint64 address, Layer layer)
{
  while (epoch != BD_NONE)
    {
      const Space *space = &self->spaces.items[self->epoch_spaces.items[epoch]];
      BdEpoch found = bd_range_index_find (&space->layers[layer], address, epoch);

      if (found != BD_NONE)
        return found;

      epoch = space->inherited;
    }

  return BD_NONE;
}

const BdMapping *
bd_mappings_find (const BdMappings *self, BdEpoch epoch, guint64 address)
{
  return get_mapping (self, find_range (self, epoch, address, LAYER_MAPPINGS));
}

const BdMapping *
bd_mappings_find_jit (const BdMappings *self, BdEpoch epoch, guint64 address)
{
  BdEpoch found = find_range (self, epoch, address, LAYER_JIT);
  const BdMapping *load = get_mapping (self, found);

  if (load == NULL || !(load->flags & BD_MAPPING_UNTIMED) || found == 0)
    return load;

  /* Without times, an address is known only if it was used once. */
  const Space *space = &self->spaces.items[self->epoch_spaces.items[found]];

  return bd_range_index_find (&space->layers[LAYER_JIT], address, found - 1) == BD_NONE ? load
                                                                                        : NULL;
}
