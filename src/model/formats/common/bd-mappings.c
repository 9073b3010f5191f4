#include "formats/common/bd-mappings.h"

#include "base/bd-bisect.h"
#include "base/bd-id-map.h"
#include "base/bd-time-sort.h"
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
  guint32 space; /* of the process afterwards */
} Change;

/* An epoch is the rank in time of the change that began it. */
struct BdMappings
{
  BdAllocator *allocator;
  BD_COLUMN (Change) changes; /* once sealed, one for each epoch */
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
  bd_column_clear (&self->spaces);
  bd_column_clear (&self->lives);
  bd_id_map_clear (&self->lives_by_pid);
  g_free (self);
}

void
bd_mappings_add (BdMappings *self, const BdMapping *mapping)
{
  bd_column_append (self->allocator, &self->changes, (Change){ *mapping, CHANGE_MAP });
}

void
bd_mappings_add_fork (BdMappings *self, gint64 time_ns, gint32 pid, gint32 parent_pid)
{
  bd_column_append (self->allocator, &self->changes,
                    (Change){ { time_ns, pid }, CHANGE_FORK, parent_pid });
}

void
bd_mappings_add_exec (BdMappings *self, gint64 time_ns, gint32 pid)
{
  bd_column_append (self->allocator, &self->changes, (Change){ { time_ns, pid }, CHANGE_EXEC });
}

static const BdMapping *
get_mapping (const BdMappings *self, BdEpoch epoch)
{
  return epoch != BD_NONE ? &self->changes.items[epoch].mapping : NULL;
}

static BdIndexColumn *
find_life (const BdMappings *self, gint64 pid)
{
  guint32 index = bd_id_map_get (&self->lives_by_pid, 0, (guint64) pid);

  return index < self->lives.len ? &self->lives.items[index] : NULL;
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
    return add_space (self, bd_mappings_find_epoch (self, change->parent_pid, G_MAXINT64));

  const BdMapping *mapping = &change->mapping;
  Layer layer = mapping->flags & BD_MAPPING_JIT ? LAYER_JIT : LAYER_MAPPINGS;
  BdEpoch before = bd_mappings_find_epoch (self, mapping->pid, G_MAXINT64);
  guint32 space = before != BD_NONE ? self->changes.items[before].space : add_space (self, BD_NONE);

  if (!bd_allocator_failed (self->allocator))
    bd_range_index_add (&self->spaces.items[space].layers[layer], self->allocator, mapping->start,
                        mapping->size, epoch);

  return space;
}

void
bd_mappings_seal (BdMappings *self)
{
  Change *changes = self->changes.items;

  bd_time_sort_rows (self->allocator, changes, self->changes.len, sizeof *changes);
  for (BdEpoch epoch = 0; epoch < self->changes.len && !bd_allocator_failed (self->allocator);
       epoch++)
    {
      changes[epoch].space = apply (self, &changes[epoch], epoch);
      extend_life (self, changes[epoch].mapping.pid, epoch);
    }

  for (guint32 i = 0; i < self->spaces.len; i++)
    for (Layer layer = 0; layer < N_LAYERS; layer++)
      bd_range_index_seal (&self->spaces.items[i].layers[layer]);
}

BdEpoch
bd_mappings_find_epoch (const BdMappings *self, gint64 pid, gint64 time_ns)
{
  const BdIndexColumn *life = find_life (self, pid);
  guint32 n_earlier;

  BD_BISECT (n_earlier, 0, life != NULL ? life->len : 0,
             self->changes.items[life->items[probe]].mapping.time_ns <= time_ns);
  return n_earlier > 0 ? life->items[n_earlier - 1] : BD_NONE;
}

/* Returns the epoch that the range began, or BD_NONE. */
static BdEpoch
find_range (const BdMappings *self, BdEpoch epoch, guint64 address, Layer layer)
{
  while (epoch != BD_NONE)
    {
      const Space *space = &self->spaces.items[self->changes.items[epoch].space];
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
  const Space *space = &self->spaces.items[self->changes.items[found].space];

  return bd_range_index_find (&space->layers[LAYER_JIT], address, found - 1) == BD_NONE ? load
                                                                                        : NULL;
}
