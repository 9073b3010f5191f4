#include "analysis/calls/bd-function-calls.h"
#include "bd-test.h"

#define US 1000

typedef struct
{
  const char *name;
  gint64 start_ns;
  gint64 end_ns;
  gint64 cpu_ns;
} Call;

static BdProfile *
build (const Call *calls, gsize n_calls)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdTrackBuilder *track = bd_builder_add_track (builder);
  g_autoptr (GError) error = NULL;

  for (const Call *call = calls; call < calls + n_calls; call++)
    {
      BdFunction function = { .name = bd_builder_add_string (builder, call->name) };

      bd_column_append (bd_builder_get_allocator (builder), &track->spans,
                        (BdRawSpan){ call->start_ns, call->end_ns, call->cpu_ns,
                                     bd_builder_add_plain_frame (builder, &function, 0) });
    }

  BdProfile *profile = bd_builder_finish (builder, &error);

  g_assert_no_error (error);
  return profile;
}

/* Returns the time that the roots cover. */
static gint64
assert_nested (const BdTrack *track)
{
  gint64 busy_ns = 0;

  for (guint32 i = 0; i < track->n_spans; i++)
    {
      const BdSpan *span = &track->spans[i];

      g_assert_cmpint (span->start_ns, <=, span->end_ns);
      for (guint32 before = i - 1; before != span->parent; before = track->spans[before].parent)
        g_assert_cmpint (track->spans[before].end_ns, <=, span->start_ns);

      if (span->parent == BD_NONE)
        busy_ns += span->end_ns - span->start_ns;
      else
        {
          g_assert_cmpint (span->start_ns, >=, track->spans[span->parent].start_ns);
          g_assert_cmpint (span->end_ns, <=, track->spans[span->parent].end_ns);
        }
    }

  return busy_ns;
}

static void
test_region_across_calls (void)
{
  const Call calls[] = {
    { "enter", 0, 30, 30 },    { "region", 20, 1000, -1 },  { "work", 100, 900, -1 },
    { "exit", 990, 1030, -1 }, { "flush", 1010, 1020, -1 },
  };
  g_autoptr (BdProfile) profile = build (calls, G_N_ELEMENTS (calls));

  bd_test_assert_folded (profile, "time",
                         "enter 20\nexit 20\nexit;flush 10\nregion 160\nregion;enter 10\n"
                         "region;exit 10\nregion;work 800\n");
  g_assert_null (profile->warnings[0]);
}

static void
test_cpu_time_is_shared (void)
{
  const Call calls[] = { { "a", 0, 40 * US, 20 * US }, { "b", 30 * US, 100 * US, -1 } };
  g_autoptr (BdProfile) profile = build (calls, G_N_ELEMENTS (calls));

  bd_test_assert_folded (profile, "cpu", "a 15000\nb;a 5000\n");
}

static void
test_rounding_leaves_no_slivers (void)
{
  const Call calls[] = {
    { "before", 0, 101 * US, -1 },
    { "parent", 100 * US, 900 * US, -1 },
    { "child", 800 * US, 901 * US, -1 },
  };
  g_autoptr (BdProfile) profile = build (calls, G_N_ELEMENTS (calls));

  bd_test_assert_folded (profile, "time", "before 100000\nparent 700000\nparent;child 100000\n");
}

static void
test_crowd_is_bounded (void)
{
  Call calls[1000];

  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    calls[i] = (Call){ "request", i * 10 * US, (i + 1000) * 10 * US, -1 };

  g_autoptr (BdProfile) profile = build (calls, G_N_ELEMENTS (calls));

  g_assert_cmpint (assert_nested (profile->tracks), ==, 1999 * 10 * US);
  g_assert_cmpuint (profile->tracks->n_spans, <, 100 * G_N_ELEMENTS (calls));
  bd_test_assert_warning (profile, "overlap too many others");
}

static gboolean
stack_holds (const BdProfile *profile, BdStackIndex stack, BdFunctionIndex function)
{
  while (stack != BD_NONE && bd_profile_get_stack_function (profile, stack) != function)
    stack = profile->stack_parents[stack];

  return stack != BD_NONE;
}

/* A call must be in the stack for exactly the time that the file gives it. */
static void
assert_keeps_length (const BdProfile *profile, const Call *call)
{
  BdFunctionIndex function = bd_test_find_function (profile, call->name);
  const BdSeries *series = profile->tracks->series;
  gint64 total_ns = 0;

  for (guint32 row = 0; row < series->n_rows; row++)
    if (stack_holds (profile, series->stacks[row], function))
      {
        g_assert_cmpint (series->times_ns[row], >=, call->start_ns);
        g_assert_cmpint (series->times_ns[row] + series->durations_ns[row], <=, call->end_ns);
        total_ns += series->durations_ns[row];
      }

  g_assert_cmpint (total_ns, ==, call->end_ns - call->start_ns);
}

static void
test_random_overlaps (void)
{
  static const char *const names[] = { "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l" };
  const gint64 tick_ns = 10 * US;

  for (guint32 seed = 0; seed < 300; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      Call calls[G_N_ELEMENTS (names)];
      guint64 busy_ticks = 0;

      for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
        {
          int start = g_rand_int_range (rand, 0, 40);
          int length = g_rand_int_range (rand, i == 0, 3 + (int) seed % 20);

          calls[i] = (Call){ names[i], start * tick_ns, (start + length) * tick_ns, -1 };
          busy_ticks |= ((G_GUINT64_CONSTANT (1) << length) - 1) << start;
        }

      g_autoptr (BdProfile) profile = build (calls, G_N_ELEMENTS (calls));
      g_autoptr (BdQuery) query = bd_test_query (profile, "time");
      g_autofree guint32 *counts = bd_function_calls_count (profile, query, NULL);

      g_assert_null (profile->warnings[0]);
      g_assert_cmpint (assert_nested (profile->tracks), ==,
                       __builtin_popcountll (busy_ticks) * tick_ns);
      for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
        {
          assert_keeps_length (profile, &calls[i]);
          g_assert_cmpuint (counts[bd_test_find_function (profile, names[i])], ==, 1);
        }
    }
}

/* These times are so close that slivers are dropped. */
static void
test_random_rounding (void)
{
  for (guint32 seed = 0; seed < 300; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      Call calls[20];

      for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
        {
          gint64 start_ns = g_rand_int_range (rand, 0, 60) * US;

          calls[i] = (Call){ "a", start_ns, start_ns + g_rand_int_range (rand, 0, 30) * US, US };
        }

      g_autoptr (BdProfile) profile = build (calls, G_N_ELEMENTS (calls));
      BdMetricIndex time = bd_profile_find_metric (profile, "time");

      g_assert_cmpfloat ((double) assert_nested (profile->tracks), ==,
                         profile->metrics[time].total);
    }
}

static void
test_open_span_ends_with_its_thread (void)
{
  const Call calls[] = { { "open", 0, BD_TIME_NEVER, -1 }, { "done", 10, 30, -1 } };
  g_autoptr (BdProfile) profile = build (calls, G_N_ELEMENTS (calls));
  const BdTrack *track = profile->tracks;

  bd_test_assert_folded (profile, "time", "open 10\nopen;done 20\n");
  g_assert_true (bd_span_is_unfinished (&track->spans[0], track));
  g_assert_false (bd_span_is_unfinished (&track->spans[1], track));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/span-crossings/region-across-calls", test_region_across_calls);
  g_test_add_func ("/span-crossings/cpu-time-is-shared", test_cpu_time_is_shared);
  g_test_add_func ("/span-crossings/rounding-leaves-no-slivers", test_rounding_leaves_no_slivers);
  g_test_add_func ("/span-crossings/crowd-is-bounded", test_crowd_is_bounded);
  g_test_add_func ("/span-crossings/random-overlaps", test_random_overlaps);
  g_test_add_func ("/span-crossings/random-rounding", test_random_rounding);
  g_test_add_func ("/span-crossings/open-span", test_open_span_ends_with_its_thread);

  return g_test_run ();
}
