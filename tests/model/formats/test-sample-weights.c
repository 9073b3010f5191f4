/* What a sample weighs, and which metric a profile opens in. */

#include "analysis/compare/bd-common-metric.h"
#include "bd-test-perf-file.h"

#define MS 1000000

#define WORK "\t1070 work (/bin/app)\n\n"
#define START "\t1050 start (/bin/app)\n\n"

static const char *
get_default (const BdProfile *profile)
{
  return bd_profile_get_string (profile, profile->metrics[profile->default_metric].id);
}

static double
get_time (const BdProfile *profile)
{
  return profile->metrics[bd_profile_find_metric (profile, "time")].total;
}

static void
assert_no_time (const BdProfile *profile)
{
  g_assert_cmpuint (bd_profile_find_metric (profile, "time"), ==, BD_NONE);
}

static void
test_periods_are_the_default (void)
{
  g_autoptr (BdProfile) faults = bd_test_load ("app 7 1.000000: 1 page-faults: \n" START
                                               "app 7 1.000001: 2 page-faults: \n" START
                                               "app 7 1.001000: 900 page-faults: \n" WORK);
  g_autoptr (BdProfile) clock = bd_test_load ("app 7 1.000000: 1000 cpu-clock: \n" WORK);

  bd_test_assert_folded (faults, NULL, "start 3\nwork 900\n");
  bd_test_assert_folded (faults, "samples", "start 2\nwork 1\n");
  assert_no_time (faults);
  g_assert_cmpstr (get_default (clock), ==, "time");
}

static void
test_parts_of_an_event_add_up (void)
{
  static const char *const parts[][2] = {
    { "cpu_atom/cache-misses/", "cpu_core/cache-misses/" },
    { "cache-misses:k", "cache-misses:uP" },
    { "cpu_core/cache-misses:k/", "cpu_core/cache-misses/u" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      g_autofree char *text =
          g_strdup_printf ("app 7 1.000000: 5 %s: \n" START "app 7 1.001000: 70 %s: \n" WORK,
                           parts[i][0], parts[i][1]);
      g_autoptr (BdProfile) profile = bd_test_load (text);

      g_assert_cmpstr (get_default (profile), ==, "cache-misses");
      bd_test_assert_folded (profile, NULL, "start 5\nwork 70\n");
      bd_test_assert_folded (profile, parts[i][1], "work 70\n");
      g_assert_null (profile->warnings[0]);
    }
}

static void
test_raw_event_on_two_kinds_of_core (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("app 7 1.000000: 5 cpu_atom/event=0x3c,umask=0/: \n" START
                    "app 7 1.001000: 70 cpu_core/event=0x3c,umask=0/: \n" WORK);

  bd_test_assert_folded (profile, NULL, "start 5\nwork 70\n");
}

static void
test_overlapping_events_stay_apart (void)
{
  g_autoptr (BdProfile) cycles =
      bd_test_load ("app 7 1.000000: 60 cycles:u: \n" WORK "app 7 1.000001: 70 cycles: \n" WORK);
  g_autoptr (BdProfile) raw = bd_test_load ("app 7 1.000000: 6 cpu/event=0x3c/u: \n" WORK
                                            "app 7 1.000001: 7 cpu/event=0xc0/k: \n" START);

  bd_test_assert_folded (cycles, NULL, "work 70\n");
  bd_test_assert_folded (cycles, "samples", "work 2\n");
  bd_test_assert_folded (raw, NULL, "work 6\n");
}

static void
test_cycles_as_text (void)
{
  g_autoptr (BdProfile) busy = bd_test_load (
      "app 7 1.000000: 2000 cycles: \n" START "app 7 1.001000: 2000000 cycles: \n" WORK
      "app 7 1.002000: 2000000 cycles: \n" WORK "app 7 9.000000: 2000000 cycles: \n" WORK);
  g_autoptr (BdProfile) asleep = bd_test_load ("app 7 1.000000: 2000000 cycles: \n" WORK
                                               "app 7 1.020000: 2000000 cycles: \n" WORK);
  g_autoptr (BdProfile) described = bd_test_load (
      "# event : name = cycles, , { sample_period, sample_freq } = 500, freq = 1, task = 1\n"
      "app 7 1.000000: 2000000 cycles: \n" WORK "app 7 1.020000: 2000000 cycles: \n" WORK);
  g_autoptr (BdProfile) bare =
      bd_test_load ("app 7 1.000000: cycles: \n" WORK "app 7 1.020000: cycles: \n" WORK);

  g_assert_cmpstr (get_default (busy), ==, "cycles");
  bd_test_assert_folded (busy, "time", "start 1000\nwork 3000000\n");
  assert_no_time (asleep);
  bd_test_assert_folded (described, "time", "work 4000000\n");
  g_assert_cmpstr (get_default (bare), ==, "samples");
}

static BdTestPerfFile *
start_cycles_file (void)
{
  BdTestPerfFile *file = bd_test_perf_file_new ();

  bd_test_perf_file_add_event (file, (struct perf_event_attr){ .sample_freq = 1000,
                                                               .freq = 1,
                                                               .sample_type = PERF_SAMPLE_PERIOD });
  bd_test_perf_file_add_mapping (file, 1, 1, 0x1000, "/a");
  bd_test_perf_file_add_mapping (file, 1, 1, 0x2000, "/b");
  return file;
}

static void
add_cycles (BdTestPerfFile *file, guint64 time_ns, guint64 address, guint64 period)
{
  BD_ADD_RECORD (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, "qqwwqq", 1, address, 1, 1,
                 time_ns, period);
}

/* The file's order is not that of time, as when a thread moves between CPUs. */
static void
test_cycles_by_frequency (void)
{
  g_autoptr (BdTestPerfFile) file = start_cycles_file ();

  add_cycles (file, 30 * MS, 0x2010, 3000000);
  add_cycles (file, 1 * MS, 0x1010, 1);
  add_cycles (file, 1 * MS + 4000, 0x1010, 1);
  add_cycles (file, 2 * MS, 0x2010, 3000000);

  g_autoptr (BdProfile) profile = bd_test_perf_file_load (file);

  bd_test_assert_folded (profile, NULL, "[a] 2\n[b] 6000000\n");
  bd_test_assert_folded (profile, "time", "[a] 8000\n[b] 2000000\n");
  g_assert_cmpint (profile->interval_ns, ==, MS);
}

/* One thread, whose samples are all in "main" and at @times_ms. */
static BdProfile *
load_gecko (const char *meta, const char *more, const char *times_ms)
{
  g_auto (GStrv) times = g_strsplit (times_ms, " ", -1);
  g_autofree char *rows = g_strjoinv ("],[0,", times);
  g_autofree char *text = g_strdup_printf (
      "{`meta`:{`version`:27,`interval`:1,%s},%s`threads`:[{`name`:`a`,"
      "`samples`:{`schema`:{`stack`:0,`time`:1},`data`:[[0,%s]]},"
      "`stackTable`:{`schema`:{`prefix`:0,`frame`:1},`data`:[[null,0]]},"
      "`frameTable`:{`schema`:{`location`:0},`data`:[[0]]},`stringTable`:[`main`]}]}",
      meta, more, rows);

  return bd_test_load (text);
}

static void
test_gecko_writers (void)
{
  static const struct
  {
    const char *meta, *more, *times_ms;
    double total_ms; /* 0 for unknown */
  } cases[] = {
    /* Firefox's late samples count, and its pauses and stops do not. */
    { "`toolkit`:`gtk`", "", "0 1 2 3 8", 9 },
    { "`configuration`:{}", "", "0 1 2 3 8", 9 },
    { "`toolkit`:`gtk`", "", "0 1 2 3 5000", 5 },
    { "`toolkit`:`gtk`", "`pausedRanges`:[{`startTime`:3.5,`endTime`:7.5}],", "0 1 2 3 8", 5 },
    { "`toolkit`:`gtk`", "", "0 4 8 12 30", 34 },
    { "`toolkit`:`gtk`", "", "0 1 3000 6000 9000", 5 },

    { "`product`:`simpleperf record -g`", "", "0 0.25 0.5 0.75 3", 1.25 },
    { "`product`:`simpleperf record -g`", "", "0 20 40 60", 4 },
    { "`product`:`/bin/simpleperf record -f 100 -e cpu-clock:u`", "", "0 20 40 60", 40 },
    { "`product`:`simpleperf record -e cpu-clock -c 2000000`", "", "0 20 40 60", 8 },
    { "`product`:`simpleperf record -f 1000 -g ./app -f 2 -e x`", "", "0 20 40 60", 4 },
    { "`product`:`simpleperf record -g -- app -f 2`", "", "0 20 40 60", 4 },
    { "`product`:`simpleperf record -e page-faults`", "", "0 1 2 3", 0 },

    /* An unknown converter's interval holds, unless the samples show another. */
    { "`product`:`perf`", "", "0 1 9 30 32", 5 },
    { "`product`:`perf`", "", "0 10 20 30 40 50 900", 70 },
    { "`product`:`perf`", "", "0 100 200 300", 4 },
    { "`product`:`perf`", "`pausedRanges`:[{`startTime`:1},{`startTime`:11}],", "0 10 20", 3 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (BdProfile) profile = load_gecko (cases[i].meta, cases[i].more, cases[i].times_ms);

      g_test_message ("%s %s", cases[i].meta, cases[i].times_ms);
      g_assert_cmpstr (get_default (profile), ==, cases[i].total_ms > 0 ? "time" : "samples");
      if (cases[i].total_ms > 0)
        g_assert_cmpfloat (get_time (profile), ==, cases[i].total_ms * MS);
    }
}

static void
test_the_fastest_thread_shows_the_pace (void)
{
#define THREAD(name, times)                                                                        \
  "{`samples`:{`stack`:[0,0,0,0,0,0,0,0],`time`:[" times                                           \
  "]},`stackTable`:{`frame`:[0],`prefix`:[null]},"                                                 \
  "`frameTable`:{`func`:[0]},`funcTable`:{`name`:[0]},`stringArray`:[`" name "`]}"
  g_autoptr (BdProfile) profile =
      bd_test_load ("{`meta`:{`preprocessedProfileVersion`:48,`interval`:1},`threads`:[" THREAD (
          "tick", "0,10,20,30,40,50,60,70") "," THREAD ("work", "0,1,2,3,4,5,6,7") "]}");

  bd_test_assert_folded (profile, NULL, "tick 8000000\nwork 8000000\n");
}

static void
test_vernier (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "{`meta`:{`preprocessedProfileVersion`:48,`interval`:1,`product`:`Ruby/Vernier`},"
      "`threads`:[{`samples`:{`stack`:[0,1,0],`time`:[0,5,105],`weight`:[10,200,4]},"
      "`stackTable`:{`frame`:[0,1],`prefix`:[null,null]},`frameTable`:{`func`:[0,1]},"
      "`funcTable`:{`name`:[0,1]},`stringArray`:[`build`,`sleep`]}]}");

  bd_test_assert_folded (profile, NULL, "build 7000000\nsleep 100000000\n");
}

#define V8_NODES                                                                                   \
  "`nodes`:[{`id`:1,`callFrame`:{`functionName`:`(root)`},`children`:[2,3]},"                      \
  "{`id`:2,`hitCount`:3,`callFrame`:{`functionName`:`often`}},"                                    \
  "{`id`:3,`hitCount`:1,`callFrame`:{`functionName`:`long`}}]"
#define V8_SAMPLES "`samples`:[2,2,3,2],`timeDeltas`:[0,5,5,9000]"

static void
test_v8 (void)
{
  g_autoptr (BdProfile) timed = bd_test_load ("{" V8_NODES "," V8_SAMPLES "}");
  g_autoptr (BdProfile) counted = bd_test_load ("{" V8_NODES ",`startTime`:10,`endTime`:18}");
  g_autoptr (BdProfile) lone = bd_test_load ("{" V8_NODES ",`samples`:[2],`timeDeltas`:[5]}");

  bd_test_assert_folded (timed, NULL, "long 9000000\noften 10000\n");
  bd_test_assert_folded (counted, NULL, "long 2000\noften 6000\n");
  bd_test_assert_folded (lone, NULL, "often 1\n");
}

static void
test_common_metric (void)
{
  g_autoptr (BdProfile) plain = bd_test_load ("{" V8_NODES "," V8_SAMPLES "}");
  g_autoptr (BdProfile) traced = bd_test_load (
      "[{`ph`:`X`,`name`:`task`,`ts`:0,`dur`:5},{`ph`:`P`,`name`:`Profile`,`id`:1,`ts`:0},"
      "{`ph`:`P`,`name`:`ProfileChunk`,`id`:1,`ts`:0,`args`:{`data`:{" V8_NODES "," V8_SAMPLES
      "}}}]");
  g_autoptr (BdProfile) faults = bd_test_load ("app 7 1.000000: 1 page-faults: \n" WORK);
  const char *id = bd_common_metric_choose ((const BdProfile *[]){ plain, traced }, 2, NULL, NULL);

  g_assert_cmpstr (get_default (traced), ==, "sample-time");
  g_assert_cmpuint (bd_common_metric_find (plain, id), ==, plain->default_metric);
  g_assert_cmpuint (bd_common_metric_find (traced, id), ==, traced->default_metric);
  g_assert_null (bd_common_metric_choose ((const BdProfile *[]){ plain, faults }, 2, NULL, NULL));
}

/* Bursts of samples 1 ms apart, with sleeps of any length between them, in each format whose
 * profiler sees only threads that run.
 */
static void
test_sleeps_weigh_nothing (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int round = 0; round < 50; round++)
    {
      g_autoptr (BdTestPerfFile) file = start_cycles_file ();
      g_autoptr (GString) script = g_string_new (NULL);
      g_autoptr (GString) times = g_string_new (NULL);
      g_autoptr (GString) trace =
          g_string_new ("{`stackFrames`:{`1`:{`name`:`f`}},`traceEvents`:[");
      int n_samples = g_rand_int_range (rand, 20, 200);
      int time_ms = 1;

      for (int i = 0; i < n_samples; i++)
        {
          time_ms += i % 4 == 3 && g_rand_boolean (rand) ? g_rand_int_range (rand, 3, 5000) : 1;
          add_cycles (file, (guint64) time_ms * MS, 0x1010, 3000000);
          g_string_append_printf (script, "app 7 %d.%03d000: 3000000 cycles: \n" WORK,
                                  time_ms / 1000, time_ms % 1000);
          g_string_append_printf (times, "%s%d", i > 0 ? " " : "", time_ms);
          g_string_append_printf (trace, "{`ph`:`P`,`name`:`cycles`,`ts`:%d000,`sf`:1},", time_ms);
        }
      g_string_append_printf (trace, "{`ph`:`P`,`name`:`cycles`,`ts`:%d000,`sf`:1}]}", time_ms + 1);

      BdProfile *profiles[] = { bd_test_perf_file_load (file), bd_test_load (script->str),
                                load_gecko ("`product`:`simpleperf record -g`", "", times->str),
                                bd_test_load (trace->str) };

      for (gsize i = 0; i < G_N_ELEMENTS (profiles); i++)
        {
          g_assert_cmpfloat (get_time (profiles[i]), ==, (double) n_samples * MS);
          bd_profile_unref (profiles[i]);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sample-weights/periods-are-the-default", test_periods_are_the_default);
  g_test_add_func ("/sample-weights/parts-of-an-event-add-up", test_parts_of_an_event_add_up);
  g_test_add_func ("/sample-weights/raw-event", test_raw_event_on_two_kinds_of_core);
  g_test_add_func ("/sample-weights/overlapping-events", test_overlapping_events_stay_apart);
  g_test_add_func ("/sample-weights/cycles-as-text", test_cycles_as_text);
  g_test_add_func ("/sample-weights/cycles-by-frequency", test_cycles_by_frequency);
  g_test_add_func ("/sample-weights/gecko-writers", test_gecko_writers);
  g_test_add_func ("/sample-weights/fastest-thread", test_the_fastest_thread_shows_the_pace);
  g_test_add_func ("/sample-weights/vernier", test_vernier);
  g_test_add_func ("/sample-weights/v8", test_v8);
  g_test_add_func ("/sample-weights/common-metric", test_common_metric);
  g_test_add_func ("/sample-weights/sleeps-weigh-nothing", test_sleeps_weigh_nothing);
  return g_test_run ();
}
