#include "formats/perf-data/bd-perf-chain.h"

#include "base/bd-swar-word.h"

#define CONTEXT_USER_DEFERRED ((guint64) -640)
#define BRANCH_BYTES 24

/* Appends addresses up to the next context marker, and returns where that is. */
static inline const char *
append_run (BdPerfChain *self, const char *pos, const char *end, guint64 adjustment)
{
  guint64 *out = self->addresses + self->n_addresses;
  guint64 subtracted = 0; /* the first address is no return address */

  for (; pos < end && bd_swar_word_load (pos) < PERF_CONTEXT_MAX; pos += 8)
    {
      *out++ = bd_swar_word_load (pos) - subtracted;
      subtracted = adjustment;
    }

  self->n_addresses = (guint32) (out - self->addresses);
  return pos;
}

static void
read_runs (BdPerfChain *self, BdSlice chain, guint64 context, guint64 adjustment)
{
  const char *pos = chain.data;
  const char *end = pos + MIN (chain.len, 8 * (gsize) (BD_PERF_CHAIN_MAX_DEPTH - 2));

  self->n_addresses = self->n_kernel = 0;
  self->is_deferred = FALSE;

  while (pos < end)
    {
      guint32 n_before = self->n_addresses;

      pos = append_run (self, pos, end, adjustment);
      if (context == PERF_CONTEXT_KERNEL && n_before == self->n_kernel)
        self->n_kernel = self->n_addresses;
      else if (context != PERF_CONTEXT_USER)
        self->n_addresses = n_before;

      if (pos == end)
        return;

      context = bd_swar_word_load (pos);
      pos += 8;
      if (context == CONTEXT_USER_DEFERRED && pos < end)
        {
          self->is_deferred = TRUE;
          self->cookie = bd_swar_word_load (pos);
          return;
        }
    }
}

static void
prepend (BdPerfChain *self, guint64 address, gboolean is_kernel)
{
  memmove (self->addresses + 1, self->addresses, self->n_addresses * sizeof *self->addresses);
  self->addresses[0] = address;
  self->n_addresses++;
  self->n_kernel += is_kernel ? 1 : 0;
}

/* The sample's own address is the leaf, as in `perf report`. With precise events the chain starts
 * a few instructions later, where the interrupt came, and perhaps even in the kernel.
 */
static void
set_leaf (BdPerfChain *self, guint64 ip, gboolean is_kernel, gboolean is_adjusted)
{
  if (!is_kernel && self->n_kernel > 0)
    {
      self->n_addresses -= self->n_kernel;
      memmove (self->addresses, self->addresses + self->n_kernel,
               self->n_addresses * sizeof *self->addresses);
      self->n_kernel = 0;
    }

  if ((is_kernel ? self->n_kernel : self->n_addresses) == 0 ||
      (is_adjusted && self->addresses[0] != ip))
    prepend (self, ip, is_kernel);
  else
    self->addresses[0] = ip;
}

/* With `--call-graph lbr` the processor keeps the calls that have not returned. */
static void
replace_user_callers (BdPerfChain *self, BdSlice branches)
{
  if (self->n_addresses == self->n_kernel)
    self->addresses[self->n_addresses++] = bd_swar_word_load (branches.data + 8);

  self->n_addresses = self->n_kernel + 1;
  for (gsize i = 0; i < branches.len && self->n_addresses < BD_PERF_CHAIN_MAX_DEPTH;
       i += BRANCH_BYTES)
    self->addresses[self->n_addresses++] = bd_swar_word_load (branches.data + i);
}

void
bd_perf_chain_read (BdPerfChain *self,

                    const BdPerfFields *fields,
                    gboolean is_adjusted)
{
  gboolean is_kernel = fields->cpu_mode == PERF_RECORD_MISC_KERNEL;

  read_runs (self, fields->chain, is_kernel ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER,
             is_adjusted ? 0 : 1);

  if (fields->ip != 0)
    set_leaf (self, fields->ip, is_kernel, is_adjusted);
  if (fields->branches.len > 0)
    replace_user_callers (self, fields->branches);
}
