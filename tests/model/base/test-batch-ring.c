#include "base/bd-batch-ring.h"

#define MAX_BATCHES 6

typedef struct
{
  guint sent;
  guint echoed;
} Batch;

typedef struct
{
  guint n_calls;
  guint max_calls;
} Worker;

static gboolean
echo (gpointer batch_data, gpointer worker_data)
{
  Batch *batch = batch_data;
  Worker *worker = worker_data;

  g_assert_cmpuint (batch->sent, ==, ++worker->n_calls);
  batch->echoed = batch->sent;
  return worker->n_calls < worker->max_calls;
}

/* The function gets each batch once and in order until it stops, and the owner gets each back as
 * the function left it, one whole round later.
 */
static void
test_round_trips (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < 100; round++)
    {
      guint n_batches = (guint) g_rand_int_range (rand, 1, MAX_BATCHES + 1);
      guint n_passes = (guint) g_rand_int_range (rand, 0, 30);
      guint max_calls = (guint) g_rand_int_range (rand, 1, 60);
      Worker worker = { .max_calls = max_calls };
      Batch batches[MAX_BATCHES] = { 0 };
      Batch *batch = batches;
      BdBatchRing *ring =
          bd_batch_ring_new ("test", batches, n_batches, sizeof *batches, echo, &worker);

      for (guint pass = 1; pass <= n_passes; pass++)
        {
          guint returning = pass >= n_batches ? pass - n_batches + 1 : 0;

          *batch = (Batch){ .sent = pass };
          batch = bd_batch_ring_pass (ring);
          g_assert_cmpuint (batch->sent, ==, returning);
          g_assert_cmpuint (batch->echoed, ==, returning <= max_calls ? returning : 0);
          if (returning >= max_calls)
            g_assert_true (bd_batch_ring_has_stopped (ring));
          else if (pass < max_calls)
            g_assert_false (bd_batch_ring_has_stopped (ring));
        }

      g_assert_cmpint (bd_batch_ring_finish (ring), ==, n_passes < max_calls);
      g_assert_cmpuint (worker.n_calls, ==, MIN (n_passes, max_calls));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/batch-ring/round-trips", test_round_trips);
  return g_test_run ();
}
