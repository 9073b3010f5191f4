#include "bd-test.h"

#define FRAMES                                                                                     \
  "`shared`:{`frames`:[{`name`:`a`},{`name`:`b`,`file`:`x.py`,`line`:3,`col`:null},"               \
  "{`name`:`b`,`file`:`x.py`,`line`:4}]}"
#define FILE_OF(profile) "{`profiles`:[{" profile "}]," FRAMES "}"
#define EVENT(type, frame, at) "{`at`:" #at ",`frame`:" #frame ",`type`:`" #type "`}"
#define NESTED                                                                                     \
  "`events`:[" EVENT (O, 0, 1) "," EVENT (O, 1, 2) "," EVENT (C, 1, 4.5) "," EVENT (C, 0, 6) "]"
#define SAMPLED "`samples`:[[0,1],[],[0,2],[0]],`weights`:[1,7,2,0.5]"

static void
assert_reads_as (const char *text, const char *metric, const char *expected)
{
  g_autoptr (BdProfile) profile = bd_test_load (text);

  g_assert_cmpstr (profile->format, ==, "speedscope");
  g_assert_null (profile->warnings[0]);
  bd_test_assert_folded (profile, metric, expected);
}

static void
test_sampled (void)
{
  assert_reads_as (FILE_OF (SAMPLED ",`unit`:`none`"), "weight", "a 0.5\na;b 3\n");
  assert_reads_as (FILE_OF (SAMPLED ",`unit`:`bytes`"), "alloc-bytes", "a 0.5\na;b 3\n");
  assert_reads_as (FILE_OF (SAMPLED ",`unit`:`nanoseconds`"), "time", "a 1\na;b 3\n");
  assert_reads_as (FILE_OF (SAMPLED ",`unit`:`microseconds`"), "time", "a 500\na;b 3000\n");
  assert_reads_as (FILE_OF (SAMPLED ",`unit`:`milliseconds`"), "time", "a 500000\na;b 3000000\n");
  assert_reads_as (FILE_OF (SAMPLED ",`unit`:`seconds`"), "time", "a 500000000\na;b 3000000000\n");
}

static void
test_evented (void)
{
  assert_reads_as (FILE_OF (NESTED ",`unit`:`microseconds`"), "time", "a 2500\na;b 2500\n");
  assert_reads_as (FILE_OF (NESTED ",`unit`:`none`,`endValue`:9"), "weight", "a 2.5\na;b 2.5\n");
  assert_reads_as (FILE_OF ("`events`:[" EVENT (O, 0, 1700000000000000.001) "," EVENT (
                       C, 0, 1700000000000000.004) "],`unit`:`microseconds`"),
                   "time", "a 3\n");
}

static void
test_both_kinds (void)
{
  const char *text = FILE_OF (NESTED ",`unit`:`microseconds`},{" SAMPLED ",`unit`:`microseconds`");

  assert_reads_as (text, "time", "a 3000\na;b 5500\n");
  assert_reads_as (text, "sample-time", "a 500\na;b 3000\n");
}

static void
test_left_open (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load (FILE_OF ("`unit`:`nanoseconds`,`endValue`:9,`events`:[" EVENT (O, 0, 2) "]"));

  bd_test_assert_folded (profile, "time", "a 7\n");
  bd_test_assert_warning (profile, "1 frame is never closed");
}

static void
test_cut_short (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("{" FRAMES ",`profiles`:[{" SAMPLED "},{`samples`:[[0],[0");

  bd_test_assert_folded (profile, "weight", "a 0.5\na;b 3\n");
  bd_test_assert_warning (profile, "cut short");
}

static void
test_faults (void)
{
  bd_test_assert_refused (FILE_OF ("`samples`:[[3]],`weights`:[1]"), "frame 3");
  bd_test_assert_refused (FILE_OF ("`samples`:[[0]],`weights`:[]"), "one weight for each");
  bd_test_assert_refused (FILE_OF ("`samples`:[[0]],`weights`:[null]"), "not a number");
  bd_test_assert_refused (FILE_OF ("`events`:[" EVENT (O, 0, null) "]"), "not a number");
  bd_test_assert_refused (FILE_OF ("`unit`:`furlongs`"), "unit");
}

/* @events is like "O0@1 C0@2", for the frames a, b, c, CPU_TIME and UNMANAGED_CODE_TIME. */
static BdProfile *
load_events (const char *unit, const char *events)
{
  g_auto (GStrv) words = g_strsplit (events, " ", -1);
  g_autoptr (GString) text =
      g_string_new ("{`shared`:{`frames`:[{`name`:`a`},{`name`:`b`},{`name`:`c`},"
                    "{`name`:`CPU_TIME`},{`name`:`UNMANAGED_CODE_TIME`}]},");

  g_string_append_printf (text, "`profiles`:[{`unit`:`%s`,`events`:[", unit);
  for (char **word = words; *word != NULL; word++)
    g_string_append_printf (text, "%s{`type`:`%c`,`frame`:%c,`at`:%s}", word == words ? "" : ",",
                            (*word)[0], (*word)[1], *word + 3);

  return bd_test_load (g_string_append (text, "]}]}")->str);
}

static void
test_slips_of_events (void)
{
  static const struct
  {
    const char *events;
    const char *folded;
    const char *warning;
  } cases[] = {
    { "O0@0 O1@2 O2@9 C0@9 C1@9 C2@11", "a 2\na;b 7\nc 2\n", "out of order in 1 place" },
    { "O0@0 O2@1 O1@5 O2@5 C2@5 C0@5 C2@8 C1@9", "a 1\na;c 4\nb 1\nb;c 3\n", "out of order" },
    { "O1@0 O0@0 C1@3 C0@5", "a 2\na;b 3\n", "out of order" },
    { "O0@0 C1@2 O1@2 C0@5", "a 5\n", "out of order" },
    { "O0@0 O1@3 C1@2 C0@5", "a 5\n", "out of order" },
    { "O0@0 O1@3 C0@5 O2@7 C2@8", "a 3\na;b 2\nc 1\n", "out of order" },
    { "C1@0 O0@1 C0@5", "a 4\n", "1 event closes a frame that is not open" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (BdProfile) timed = load_events ("nanoseconds", cases[i].events);
      g_autoptr (BdProfile) untimed = load_events ("none", cases[i].events);

      bd_test_assert_folded (timed, "time", cases[i].folded);
      bd_test_assert_folded (untimed, "weight", cases[i].folded);
      bd_test_assert_warning (timed, cases[i].warning);
    }

  g_autoptr (BdProfile) rounded = load_events ("milliseconds", "O0@0 O1@1 C1@3.001 C0@3");

  bd_test_assert_folded (rounded, "time", "a 1000000\na;b 2000000\n");
  bd_test_assert_warning (rounded, "out of order");
}

static void
test_slips_of_weights (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      FILE_OF ("`unit`:`microseconds`,`samples`:[[0],[0,1],[0]],`weights`:[2,-0.5,2,2,2]"));

  bd_test_assert_folded (profile, "time", "a 4000\n");
  bd_test_assert_warning (profile, "1 sample has a negative duration");
  bd_test_assert_warning (profile, "2 weights belong to no sample");
}

static void
test_dotnet_leaves (void)
{
  g_autoptr (BdProfile) profile =
      load_events ("nanoseconds", "O0@0 O1@0 O3@0 C3@4 O4@4 C4@9 C1@9 O3@9 C3@10 C0@10");

  bd_test_assert_folded (profile, NULL, "a 1\na;b 9\n");
  bd_test_assert_folded (profile, "cpu", "a 1\na;b 4\n");
  assert_reads_as ("{`shared`:{`frames`:[{`name`:`a`},{`name`:`CPU_TIME`}]},"
                   "`profiles`:[{`samples`:[[0,1],[1]],`weights`:[3,1]}]}",
                   "weight", "CPU_TIME 1\na 3\n");
}

static void
test_pyinstrument_self_time (void)
{
  assert_reads_as (
      "{`exporter`:`pyinstrument`,`shared`:{`frames`:[{`name`:`a`},{`name`:`[self]`}]},"
      "`profiles`:[{`unit`:`nanoseconds`," NESTED "}]}",
      "time", "a 5\n");
}

static void
test_namesakes (void)
{
  static const struct
  {
    const char *exporter;
    const char *column;
    guint n_functions;
  } cases[] = {
    { "py-spy@0.4.0", "null", 1 },
    { "pyinstrument", "null", 2 },
    { "Backdraft", "0", 2 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "{`shared`:{`frames`:[{`name`:`f`,`line`:3,`col`:%s},{`name`:`f`,`line`:8,`col`:%s}]},"
          "`profiles`:[{`samples`:[[0],[1]],`weights`:[1,1]}],`exporter`:`%s`}",
          cases[i].column, cases[i].column, cases[i].exporter);
      g_autoptr (BdProfile) profile = bd_test_load (text);
      guint n_functions = 0;

      for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
        n_functions += g_str_equal (bd_profile_get_function_name (profile, function), "f");
      g_assert_cmpuint (n_functions, ==, cases[i].n_functions);
    }
}

static void
test_robust (void)
{
  g_autoptr (GBytes) bytes = bd_test_bytes (
      FILE_OF (NESTED ",`unit`:`seconds`},{" NESTED "},{" SAMPLED ",`unit`:`seconds`"));

  bd_test_assert_robust (bytes, TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/speedscope/sampled", test_sampled);
  g_test_add_func ("/speedscope/evented", test_evented);
  g_test_add_func ("/speedscope/both-kinds", test_both_kinds);
  g_test_add_func ("/speedscope/left-open", test_left_open);
  g_test_add_func ("/speedscope/cut-short", test_cut_short);
  g_test_add_func ("/speedscope/faults", test_faults);
  g_test_add_func ("/speedscope/slips-of-events", test_slips_of_events);
  g_test_add_func ("/speedscope/slips-of-weights", test_slips_of_weights);
  g_test_add_func ("/speedscope/dotnet-leaves", test_dotnet_leaves);
  g_test_add_func ("/speedscope/pyinstrument-self-time", test_pyinstrument_self_time);
  g_test_add_func ("/speedscope/namesakes", test_namesakes);
  g_test_add_func ("/speedscope/robust", test_robust);

  return g_test_run ();
}
