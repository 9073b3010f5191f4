#include "analysis/chart/bd-time-axis.h"

/* Too large for a double to hold to the nanosecond. */
#define EPOCH G_GINT64_CONSTANT (1700000000123456789)
#define MS G_GINT64_CONSTANT (1000000)

static void
assert_ticks (gint64 start_ns, gint64 end_ns, const char *expected)
{
  BdTimeAxis axis = bd_time_axis ((BdRange){ EPOCH, EPOCH + 60000 * MS }, 400);
  g_autoptr (GString) labels = g_string_new (NULL);

  bd_time_axis_show (&axis, (BdRange){ EPOCH + start_ns, EPOCH + end_ns });

  BdTimeTicks ticks = bd_time_axis_get_ticks (&axis, 100);

  for (guint i = 0; i < ticks.n_ticks; i++)
    {
      g_autofree char *label = bd_time_axis_format_tick (&axis, &ticks, i);

      g_string_append_printf (labels, "%s%s", i > 0 ? ", " : "", label);
    }

  g_assert_cmpstr (labels->str, ==, expected);
}

static void
test_ticks (void)
{
  assert_ticks (0, 60000 * MS, "0 s, 20 s, 40 s");
  assert_ticks (0, 2000 * MS, "0 s, 0.5 s, 1.0 s, 1.5 s");
  assert_ticks (5 * MS, 45 * MS, "10 ms, 20 ms, 30 ms, 40 ms");
  assert_ticks (0, 3000, "0 µs, 1 µs, 2 µs");
  assert_ticks (12000 * MS, 12000 * MS + 4000,
                "12.000000 s, 12.000001 s, 12.000002 s, 12.000003 s");
  assert_ticks (7, 8, "7 ns");
}

static void
test_mapping (void)
{
  BdTimeAxis axis = bd_time_axis ((BdRange){ EPOCH, EPOCH + 1000 }, 500);

  g_assert_cmpfloat (bd_time_axis_to_x (&axis, EPOCH + 2), ==, 1);
  g_assert_cmpint (bd_time_axis_to_time (&axis, 0.5), ==, EPOCH + 1);
  g_assert_cmpint (bd_time_axis_to_time (&axis, -1e30), ==, EPOCH);
  g_assert_cmpint (bd_time_axis_to_time (&axis, 1e30), ==, EPOCH + 1000);

  bd_time_axis_zoom (&axis, 4, 100);
  g_assert_cmpint (axis.visible.end_ns - axis.visible.start_ns, ==, 250);
  g_assert_cmpint (bd_time_axis_to_time (&axis, 100), ==, EPOCH + 200);

  bd_time_axis_pan (&axis, 100);
  g_assert_cmpint (bd_time_axis_to_time (&axis, 0), ==, EPOCH + 200);
}

static void
assert_sound (const BdTimeAxis *axis)
{
  BdTimeTicks ticks = bd_time_axis_get_ticks (axis, 50);

  g_assert_cmpint (axis->visible.start_ns, >=, axis->bounds.start_ns);
  g_assert_cmpint (axis->visible.start_ns, <, axis->visible.end_ns);
  g_assert_cmpint (axis->visible.end_ns, <=, axis->bounds.end_ns);
  g_assert_cmpuint (ticks.n_ticks, <=, axis->width / 50 + 1);

  for (guint i = 0; i < ticks.n_ticks; i++)
    {
      gint64 time_ns = bd_time_ticks_get (&ticks, i);

      g_assert_cmpint ((time_ns - axis->bounds.start_ns) % ticks.step_ns, ==, 0);
      g_assert_cmpint (time_ns, >=, axis->visible.start_ns);
      g_assert_cmpint (time_ns, <, axis->visible.end_ns);
    }
}

static void
test_random_moves_stay_inside (void)
{
  const BdRange bounds[] = { { 5, 5 }, { -3, 40 }, { EPOCH, EPOCH + 90000 * MS }, BD_RANGE_ALL };
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (gsize i = 0; i < G_N_ELEMENTS (bounds); i++)
    {
      BdTimeAxis axis = bd_time_axis (bounds[i], 800);

      for (int move = 0; move < 500; move++)
        {
          double factor = g_rand_double_range (rand, 1, 100);

          assert_sound (&axis);
          bd_time_axis_zoom (&axis, g_rand_boolean (rand) ? factor : 1 / factor,
                             g_rand_double_range (rand, 0, 800));
          assert_sound (&axis);
          bd_time_axis_pan (&axis, g_rand_double_range (rand, -2000, 2000));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/time-axis/ticks", test_ticks);
  g_test_add_func ("/time-axis/mapping", test_mapping);
  g_test_add_func ("/time-axis/random-moves-stay-inside", test_random_moves_stay_inside);
  return g_test_run ();
}
