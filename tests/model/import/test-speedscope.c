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
  bd_test_assert_refused (FILE_OF ("`samples`:[[0]],`weights`:[-1]"), "negative");
  bd_test_assert_refused (FILE_OF ("`samples`:[[0]],`weights`:[null]"), "not a number");
  bd_test_assert_refused (FILE_OF ("`events`:[" EVENT (O, 0, null) "]"), "not a number");
  bd_test_assert_refused (FILE_OF ("`unit`:`furlongs`"), "unit");
  bd_test_assert_refused (FILE_OF ("`events`:[" EVENT (C, 0, 1) "]"), "innermost");
  bd_test_assert_refused (FILE_OF ("`events`:[" EVENT (O, 0, 2) "," EVENT (C, 0, 1) "]"),
                          "earlier");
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
  g_test_add_func ("/speedscope/left-open", test_left_open);
  g_test_add_func ("/speedscope/cut-short", test_cut_short);
  g_test_add_func ("/speedscope/faults", test_faults);
  g_test_add_func ("/speedscope/robust", test_robust);

  return g_test_run ();
}
