#include "formats/common/bd-mappings.h"
#include "formats/common/bd-range-index.h"

#define N_PIDS 4
#define N_ADDRESSES 24
#define N_STEPS 60

static void
test_range_index (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_auto (BdAllocator) allocator = { 0 };
  BdRangeIndex index = { 0 };

  for (guint32 rank = 0; rank < 200; rank++)
    bd_range_index_add (&index, &allocator, g_rand_int (rand) % 1000,
                        g_rand_int (rand) % (rank % 9 == 0 ? 500 : 20), rank);
  bd_range_index_seal (&index);

  for (guint64 address = 0; address < 1500; address++)
    {
      guint32 max_rank = g_rand_int (rand) % 200;
      gint32 best = -1;

      for (const BdRankedRange *range = index.items; range < index.items + index.len; range++)
        if (range->start <= address && address < range->end && range->rank <= max_rank)
          best = MAX (best, (gint32) range->rank);

      g_assert_cmpuint (bd_range_index_find (&index, address, max_rank), ==, (guint32) best);
    }

  bd_column_clear (&index);
}

/* What each address of each process holds: the name of a mapping or of generated code, or 0. */
typedef struct
{
  BdStringId names[N_PIDS][2][N_ADDRESSES];
} Memory;

typedef struct
{
  BdMapping mapping; /* has no size for a fork or an exec */
  gint32 parent_pid; /* -1 for an exec */
} Step;

static Step
take_random_step (GRand *rand, gint64 time_ns, Memory *memory)
{
  gint32 pid = g_rand_int_range (rand, 0, N_PIDS);
  gint32 choice = g_rand_int_range (rand, 0, 10);
  Step step = { { time_ns, pid }, choice == 0 ? -1 : (pid + 1) % N_PIDS };

  if (choice == 0)
    memset (memory->names[pid], 0, sizeof memory->names[pid]);
  else if (choice == 1)
    memcpy (memory->names[pid], memory->names[step.parent_pid], sizeof memory->names[pid]);
  else
    {
      step.mapping.flags = choice < 4 ? BD_MAPPING_JIT : 0;
      step.mapping.name = (BdStringId) time_ns;
      step.mapping.start = g_rand_int (rand) % N_ADDRESSES;
      step.mapping.size = 1 + g_rand_int (rand) % (N_ADDRESSES - step.mapping.start);
      for (guint64 i = 0; i < step.mapping.size; i++)
        memory->names[pid][choice < 4][step.mapping.start + i] = step.mapping.name;
    }

  return step;
}

static void
assert_memory (const BdMappings *mappings, gint64 time_ns, const Memory *memory)
{
  for (gint32 pid = 0; pid < N_PIDS; pid++)
    for (guint64 address = 0; address < N_ADDRESSES; address++)
      {
        BdEpoch epoch = bd_mappings_find_epoch (mappings, pid, time_ns);
        const BdMapping *file = bd_mappings_find (mappings, epoch, address);
        const BdMapping *code = bd_mappings_find_jit (mappings, epoch, address);

        g_assert_cmpuint (file != NULL ? file->name : 0, ==, memory->names[pid][0][address]);
        g_assert_cmpuint (code != NULL ? code->name : 0, ==, memory->names[pid][1][address]);
      }
}

/* Changes that are added out of order give what a replay of them in order does. */
static void
test_history (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < 20; round++)
    {
      g_auto (BdAllocator) allocator = { 0 };
      g_autoptr (BdMappings) mappings = bd_mappings_new (&allocator);
      g_autofree Memory *memories = g_new0 (Memory, N_STEPS + 1);
      Step steps[N_STEPS];

      for (guint i = 0; i < N_STEPS; i++)
        {
          memories[i + 1] = memories[i];
          steps[i * 7 % N_STEPS] = take_random_step (rand, i + 1, &memories[i + 1]);
        }

      for (const Step *step = steps; step < steps + N_STEPS; step++)
        if (step->mapping.size > 0)
          bd_mappings_add (mappings, &step->mapping);
        else if (step->parent_pid >= 0)
          bd_mappings_add_fork (mappings, step->mapping.time_ns, step->mapping.pid,
                                step->parent_pid);
        else
          bd_mappings_add_exec (mappings, step->mapping.time_ns, step->mapping.pid);
      bd_mappings_seal (mappings);

      for (guint i = 0; i <= N_STEPS; i++)
        assert_memory (mappings, i, &memories[i]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mappings/range-index", test_range_index);
  g_test_add_func ("/mappings/history", test_history);
  return g_test_run ();
}
