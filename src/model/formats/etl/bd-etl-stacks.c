#include "formats/etl/bd-etl-stacks.h"

/* Windows stops at 192 frames, or at 256. */
#define MAX_DEPTH 1024

/* What a chain became when it was last resolved. A JIT compiler starts a new epoch with each
 * method, but seldom replaces one, so most stacks outlast their epoch.
 */
struct BdEtlResolution
{
  guint32 stack_plus_one; /* 0 if it has not been resolved */
  BdStackIndex base;      /* the stack below its root */
  BdEtlProcess process;
  BdEpoch epoch;
  gboolean is_lasting; /* it holds in all later epochs too */
};

/* Leaves out the root's end of the chain that is there already, which is most of it. */
static BdEtlChain
add_chain (BdEtlStacks *self, const guint64 *addresses, guint32 n_addresses)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  BdFingerprint fingerprints[MAX_DEPTH];
  BdFingerprint fingerprint = bd_fingerprint_start (0);
  BdEtlChain chain = BD_NONE;
  guint32 n_new = 0;

  for (guint32 i = n_addresses; i-- > 0;)
    fingerprints[i] = fingerprint = bd_fingerprint_extend (fingerprint, addresses[i]);

  while (n_new < n_addresses &&
         (chain = bd_stack_cache_find (&self->known, fingerprints[n_new])) == BD_NONE)
    n_new++;

  if (!bd_column_reserve (allocator, &self->addresses, n_new) ||
      !bd_column_reserve (allocator, &self->parents, n_new))
    return BD_NONE;

  for (guint32 i = n_new; i-- > 0;)
    {
      self->addresses.items[self->addresses.len++] = addresses[i];
      self->parents.items[self->parents.len] = chain;
      chain = self->parents.len++;
      bd_stack_cache_add (&self->known, allocator, fingerprints[i], chain);
    }

  return chain;
}

BdEtlHalves
bd_etl_stacks_add (BdEtlStacks *self,
                   BdSlice addresses,
                   guint pointer_bytes,
                   const BdEtlHeader *header)
{
  BdUnpacker fields = bd_unpacker (addresses);
  guint64 chain[MAX_DEPTH];
  guint32 depth = (guint32) MIN (addresses.len / pointer_bytes, MAX_DEPTH);
  guint32 n_kernel = 0;

  /* A return address lies after its call, perhaps in the next line or the next function. */
  for (guint32 i = 0; i < depth; i++)
    {
      guint64 address = bd_etl_unpack_pointer (&fields, pointer_bytes);

      chain[i] = bd_etl_header_widen_address (header, address) - (address != 0);
    }

  while (n_kernel < depth && bd_etl_is_kernel_address (chain[n_kernel]))
    n_kernel++;

  /* The leaf of each half is no return address, but the next instruction to run. */
  if (n_kernel > 0)
    chain[0]++;
  if (n_kernel < depth)
    chain[n_kernel]++;

  return (BdEtlHalves){ add_chain (self, chain, n_kernel),
                        add_chain (self, chain + n_kernel, depth - n_kernel) };
}

void
bd_etl_stacks_seal (BdEtlStacks *self)
{
  bd_stack_cache_clear (&self->known);
  self->resolutions = bd_allocator_new0 (bd_builder_get_allocator (self->builder), BdEtlResolution,
                                         self->parents.len);
}

static gboolean
still_holds (const BdEtlResolution *self, const BdEtlResolution *wanted)
{
  /* BD_NONE is the epoch before the first. */
  return self->stack_plus_one != 0 && self->base == wanted->base &&
         self->process == wanted->process &&
         (self->epoch == wanted->epoch ||
          (self->is_lasting && self->epoch + 1 < wanted->epoch + 1));
}

/* @resolution starts as that of the empty chain. */
static BdStackIndex
resolve_chain (BdEtlStacks *self,
               BdEtlChain chain,
               const BdEtlMemory *memory,
               BdEtlResolution resolution)
{
  BdStackIndex stack = resolution.base;

  for (; chain != BD_NONE && !still_holds (&self->resolutions[chain], &resolution);
       chain = self->parents.items[chain])
    bd_column_append (bd_builder_get_allocator (self->builder), &self->path, chain);

  if (chain != BD_NONE)
    {
      stack = self->resolutions[chain].stack_plus_one - 1;
      resolution.is_lasting = self->resolutions[chain].is_lasting;
    }

  while (self->path.len > 0)
    {
      BdEtlChain node = self->path.items[--self->path.len];
      gboolean is_lasting;
      BdFrameIndex frame =
          bd_etl_code_ensure_frame (self->code, memory, self->addresses.items[node], &is_lasting);

      stack = bd_builder_add_stack (self->builder, stack, frame);
      resolution.stack_plus_one = stack + 1;
      resolution.is_lasting &= is_lasting;
      self->resolutions[node] = resolution;
    }

  return stack;
}

BdStackIndex
bd_etl_stacks_resolve (BdEtlStacks *self, BdEtlHalves halves, BdEtlProcess process, gint64 time_ns)
{
  BdEtlMemory memory = bd_etl_code_find_memory (self->code, process, time_ns);
  BdStackIndex user = resolve_chain (self, halves.user, &memory,
                                     (BdEtlResolution){ 0, BD_NONE, process, memory.epoch, TRUE });

  return resolve_chain (self, halves.kernel, &memory,
                        (BdEtlResolution){ 0, user, BD_NONE, memory.kernel_epoch, TRUE });
}

void
bd_etl_stacks_clear (BdEtlStacks *self)
{
  bd_column_clear (&self->addresses);
  bd_column_clear (&self->parents);
  bd_stack_cache_clear (&self->known);
  g_free (self->resolutions);
  bd_column_clear (&self->path);
}
