/* The judge on simulated runs. `-m thorough` makes many more trials, and prints the rates. */

#include <math.h>

#include "analysis/compare/bd-judge.h"
#include "report/wording/bd-comparison-text.h"

#define N_GROUPS 5
#define SAMPLE_NS 1e6

/* A program, the machine that it runs on, and the order of its runs. */
typedef struct
{
  guint n_functions;
  double first_share; /* of the cost; 0 lets it follow Zipf's law as the others do */
  guint n_runs;       /* a side */
  gboolean is_in_turns;
  double machine;    /* how much slower it is for B */
  double growth;     /* of the first function in B */
  double jitter;     /* of each function, where it is more than 3% */
  double stall_rate; /* the chance that a sample comes late */
} World;

typedef struct
{
  BdCostTable functions;
  BdCostTable sums; /* the groups, and then the total */
} Costs;

static void
costs_clear (Costs *self)
{
  bd_cost_table_clear (&self->functions);
  bd_cost_table_clear (&self->sums);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Costs, costs_clear)

static double
draw_normal (GRand *rand)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (rand)));

  return radius * cos (2 * G_PI * g_rand_double (rand));
}

static double
draw_poisson (GRand *rand, double mean)
{
  guint count = 0;

  if (mean > 20)
    return MAX (round (mean + sqrt (mean) * draw_normal (rand)), 0);

  for (double product = g_rand_double (rand); product > exp (-mean); count++)
    product *= g_rand_double (rand);

  return count;
}

static double
get_share (const World *world, guint function)
{
  double harmonic = log (world->n_functions) + 0.5772 + 0.5 / world->n_functions;

  if (world->first_share == 0)
    return 1 / harmonic / (function + 1);

  return function == 0 ? world->first_share
                       : (1 - world->first_share) / (harmonic - 1) / (function + 1);
}

/* Runs differ in speed by 10%. Functions feel that by a half to one and a half times as much, and
 * each also scatters by 3% and by its sampling.
 */
static Costs
simulate (const World *world, guint32 seed, gboolean is_swapped)
{
  g_auto (BdAllocator) allocator = { 0 };
  Costs costs = { 0 };

  for (guint32 run = 0; run < 2 * world->n_runs; run++)
    {
      guint32 source = is_swapped ? (run + world->n_runs) % (2 * world->n_runs) : run;
      gboolean is_after = source >= world->n_runs;
      g_autoptr (GRand) rand = g_rand_new_with_seed_array ((guint32[]){ seed, source }, 2);
      double slowness = 0.1 * draw_normal (rand);

      for (guint function = 0; function < world->n_functions; function++)
        {
          double sensitivity = 0.5 + ((function + seed) * 7 % 11) / 10.0;
          double mean =
              10000 * get_share (world, function) *
              exp (sensitivity * slowness + MAX (world->jitter, 0.03) * draw_normal (rand));
          double count = draw_poisson (rand, is_after ? mean * (1 + world->machine) *
                                                            (function == 0 ? 1 + world->growth : 1)
                                                      : mean);
          double n_stalls =
              world->stall_rate > 0 ? draw_poisson (rand, count * world->stall_rate) : 0;
          double stalled = n_stalls * 99 * SAMPLE_NS;
          BdAmount amount = { count * SAMPLE_NS + stalled, stalled, count,
                              (count + n_stalls * 9999) * SAMPLE_NS * SAMPLE_NS };

          if (count == 0)
            continue;

          bd_cost_table_add (&costs.functions, &allocator, function, run, amount);
          bd_cost_table_add (&costs.sums, &allocator, function % N_GROUPS, run, amount);
          bd_cost_table_add (&costs.sums, &allocator, N_GROUPS, run, amount);
        }
    }

  return costs;
}

static BdJudge
make_judge (const World *world, const Costs *costs, double false_alarms)
{
  g_auto (BdAllocator) allocator = { 0 };
  BdJudge judge = { { { world->n_runs, world->n_runs }, TRUE, TRUE },
                    { world->is_in_turns },
                    false_alarms };

  if (world->is_in_turns)
    {
      judge.order.pairs = g_new (guint32, 2 * world->n_runs);
      for (guint32 run = 0; run < 2 * world->n_runs; run++)
        judge.order.pairs[run] = run % world->n_runs;
    }

  bd_judge_prepare (&judge, &costs->functions, &allocator);
  return judge;
}

static BdChange
test_function (const BdJudge *judge, const Costs *costs, guint function)
{
  return bd_judge_test (judge, &costs->functions, function, BD_ROW_FUNCTION,
                        BD_FUNCTIONS_SHARE * bd_judge_weigh (judge, &costs->functions, function));
}

/* With the shares of a comparison that has neither objectives nor collections. */
static gboolean
confirms_anything (const World *world, const BdJudge *judge, const Costs *costs)
{
  gboolean confirms =
      bd_verdict_get_direction (bd_judge_test (judge, &costs->sums, N_GROUPS, BD_ROW_SUM,
                                               1 - BD_FUNCTIONS_SHARE - BD_GROUPS_SHARE)
                                    .verdict) != 0;

  for (guint function = 0; function < world->n_functions; function++)
    confirms |= bd_verdict_get_direction (test_function (judge, costs, function).verdict) != 0;
  for (guint group = 0; group < N_GROUPS; group++)
    confirms |= bd_verdict_get_direction (
                    bd_judge_test (judge, &costs->sums, group, BD_ROW_SUM,
                                   BD_GROUPS_SHARE * bd_judge_weigh (judge, &costs->sums, group))
                        .verdict) != 0;

  return confirms;
}

static void
assert_rate (World world, double false_alarms)
{
  guint n_trials = (world.n_functions > 100 ? 20 : 200) * (g_test_thorough () ? 10 : 1);
  guint n_alarms = 0;

  /* A known limit: small functions cannot show that a large one jitters this much. */
  double allowed = world.jitter >= 0.1 ? 1.25 * false_alarms : false_alarms;

  for (guint32 seed = 0; seed < n_trials; seed++)
    {
      g_auto (Costs) costs = simulate (&world, seed, FALSE);
      g_auto (BdJudge) judge = make_judge (&world, &costs, false_alarms);

      n_alarms += (guint) confirms_anything (&world, &judge, &costs);
    }

  g_test_message (
      "%u functions, first %.0f%%, %u runs a side %s, machine %+.0f%%, jitter %.0f%%, stalls %g: %.1f%% of %u, for %g%%",
      world.n_functions, 100 * world.first_share, world.n_runs,
      world.is_in_turns ? "in turns" : "in blocks", 100 * world.machine,
      100 * MAX (world.jitter, 0.03), world.stall_rate, 100.0 * n_alarms / n_trials, n_trials,
      100 * false_alarms);

  /* The count is itself a matter of chance, for which this allows two standard deviations. */
  if (n_alarms > n_trials * allowed + 2 * sqrt (n_trials * allowed))
    g_test_fail ();
}

static void
test_false_alarms (void)
{
  static const guint sizes[] = { 2, 20, 2000 };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    for (int is_lopsided = 0; is_lopsided < 2; is_lopsided++)
      {
        assert_rate ((World){ sizes[i], 0.9 * is_lopsided, 5, TRUE }, 0.05);
        assert_rate ((World){ sizes[i], 0.9 * is_lopsided, 5, FALSE, 0.15 }, 0.05);
      }

  assert_rate ((World){ 20, 0, 1 }, 0.05);
  assert_rate ((World){ 20, 0.9, 1 }, 0.05);
  assert_rate ((World){ 20, 0, 5, TRUE, .jitter = 0.1 }, 0.05);
  assert_rate ((World){ 20, 0.9, 5, TRUE, .jitter = 0.1 }, 0.05);
  assert_rate ((World){ 20, 0.5, 5, TRUE, .jitter = 0.1 }, 0.05);
  assert_rate ((World){ 20, 0, 2, TRUE }, 0.05);
  assert_rate ((World){ 20, 0.9, 3, TRUE }, 0.05);
  assert_rate ((World){ 20, 0, 20, TRUE }, 0.05);
  assert_rate ((World){ 20, 0, 5, TRUE, .stall_rate = 0.005 }, 0.05);
  assert_rate ((World){ 20, 0, 5, TRUE }, 0.01);
  assert_rate ((World){ 20, 0, 5, TRUE }, 0.2);
}

static guint
count_finds (World world)
{
  guint n_finds = 0;

  for (guint32 seed = 0; seed < 100; seed++)
    {
      g_auto (Costs) costs = simulate (&world, seed, FALSE);
      g_auto (BdJudge) judge = make_judge (&world, &costs, 0.05);

      n_finds += test_function (&judge, &costs, 0).verdict == BD_VERDICT_SLOWER;
    }

  return n_finds;
}

/* The function is a quarter of the run, and its change is no larger than the machine's scatter. */
static void
test_finds (void)
{
  g_assert_cmpuint (count_finds ((World){ 20, 0, 5, TRUE, .growth = 0.12 }), >=, 70);
  g_assert_cmpuint (count_finds ((World){ 20, 0, 5, TRUE, .growth = 0.12, .stall_rate = 0.005 }),
                    >=, 70);
  g_assert_cmpuint (count_finds ((World){ 20, 0, 5, FALSE, -0.15, 0.4 }), >=, 70);
  g_assert_cmpuint (count_finds ((World){ 20, 0, 1, .growth = 1 }), >=, 70);
}

/* What is said to be visible is found about four times in five. */
static void
test_visible_size (void)
{
  World world = { 20, 0, 5, TRUE };

  for (guint32 seed = 0; seed < 20; seed++)
    {
      g_auto (Costs) costs = simulate (&(World){ 20, 0, 5, TRUE }, seed, FALSE);
      g_auto (BdJudge) judge = make_judge (&world, &costs, 0.05);
      BdChange change = test_function (&judge, &costs, 0);

      world.growth += bd_change_get_visible_size (&change) / change.before / 20;
    }

  g_assert_cmpuint (count_finds (world), >=, 65);
  g_assert_cmpuint (count_finds (world), <=, 95);
}

static double
read_number (const char *text)
{
  return g_ascii_strtod (text + strcspn (text, "0123456789"), NULL);
}

static void
assert_margin_agrees (const BdChange *change)
{
  BdPrecision precision = bd_precision_for (change->before / 2000, BD_UNIT_COUNT);
  g_autofree char *size = bd_precision_format (&precision, bd_change_get_adjusted (change), TRUE);
  g_autofree char *margin = bd_change_format_margin (change, &precision);
  gboolean is_confirmed = bd_verdict_get_direction (change->verdict) != 0;

  g_assert_true (is_confirmed ==
                 (fabs (bd_change_get_adjusted (change)) > bd_change_get_margin (change)));
  g_assert_true (is_confirmed == (read_number (size) > read_number (margin)));
}

static void
test_swapping (void)
{
  for (guint32 seed = 0; seed < 120; seed++)
    {
      World world = { seed % 2 ? 3 : 20, 0,
                      1 + seed % 5,      seed % 3 == 0 && seed % 5 != 0,
                      0.05 * (seed % 4), 0.1 * (seed % 7) };
      g_auto (Costs) costs = simulate (&world, seed, FALSE);
      g_auto (Costs) swapped = simulate (&world, seed, TRUE);
      g_auto (BdJudge) judge = make_judge (&world, &costs, 0.05);
      g_auto (BdJudge) other = make_judge (&world, &swapped, 0.05);

      if (!isnan (judge.machine_ratio))
        g_assert_cmpfloat_with_epsilon (judge.machine_ratio * other.machine_ratio, 1, 1e-9);

      for (guint function = 0; function < world.n_functions; function++)
        {
          BdChange there = test_function (&judge, &costs, function);
          BdChange back = test_function (&other, &swapped, function);

          g_assert_cmpfloat (bd_change_get_difference (&there), ==,
                             -bd_change_get_difference (&back));
          g_assert_cmpfloat_with_epsilon ((1 + bd_change_get_adjusted (&there) / there.before) *
                                              (1 + bd_change_get_adjusted (&back) / back.before),
                                          1, 1e-9);
          if (world.n_runs > 1)
            g_assert_cmpfloat_with_epsilon (there.p, back.p, 1e-6);
          if (there.verdict == BD_VERDICT_FASTER)
            g_assert_cmpint (back.verdict, ==, BD_VERDICT_SLOWER);
          assert_margin_agrees (&there);
        }
    }
}

static void
test_order (void)
{
  static const struct
  {
    const char *sides; /* of the runs, in time order */
    gboolean is_in_turns;
    gboolean has_pairs;
  } cases[] = { { "ABAB", TRUE, TRUE },   { "ABBAAB", TRUE, TRUE }, { "AABBAABB", TRUE, FALSE },
                { "ABABA", TRUE, FALSE }, { "AABB", FALSE, FALSE }, { "ABBA", FALSE, FALSE },
                { "AB", FALSE, FALSE } };
  g_auto (BdAllocator) allocator = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      guint32 n_runs[BD_N_SIDES] = { 0 };
      BdRange times[8];

      for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
        for (gint64 time = 0; cases[i].sides[time] != '\0'; time++)
          if (cases[i].sides[time] == "AB"[side])
            {
              times[n_runs[BD_BEFORE] + n_runs[BD_AFTER]] = (BdRange){ 10 * time, 10 * time + 10 };
              n_runs[side]++;
            }

      BdRunOrder order = bd_run_order_find (times, n_runs, &allocator);

      g_assert_cmpint (order.is_in_turns, ==, cases[i].is_in_turns);
      g_assert_cmpint (order.pairs != NULL, ==, cases[i].has_pairs);
      g_free (order.pairs);

      times[0].end_ns++;
      g_assert_false (bd_run_order_find (times, n_runs, &allocator).is_in_turns);
    }
}

static void
test_precision (void)
{
  static const struct
  {
    double finest;
    BdUnit unit;
    double value;
    const char *text;
  } cases[] = { { 0.05, BD_UNIT_COUNT, 4.559, "+4.56" },
                { 0.15e6, BD_UNIT_NS, 530e3, "+0.5 ms" },
                { 1e6, BD_UNIT_NS, -4559e6, "-4559 ms" },
                { 2e10, BD_UNIT_NS, 7e11, "+700 s" },
                { 30, BD_UNIT_BYTES, -4, "0.00 kB" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      BdPrecision precision = bd_precision_for (cases[i].finest, cases[i].unit);
      g_autofree char *formatted = bd_precision_format (&precision, cases[i].value, TRUE);
      g_autoptr (GString) text = g_string_new (formatted);

      g_string_replace (text, "\u00a0", " ", 0);
      g_assert_cmpstr (text->str, ==, cases[i].text);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/judge/false-alarms", test_false_alarms);
  g_test_add_func ("/judge/finds", test_finds);
  g_test_add_func ("/judge/visible-size", test_visible_size);
  g_test_add_func ("/judge/swapping", test_swapping);
  g_test_add_func ("/judge/order", test_order);
  g_test_add_func ("/judge/precision", test_precision);

  return g_test_run ();
}
