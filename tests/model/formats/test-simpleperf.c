#include "bd-test.h"

/* Records with their lengths, as `simpleperf report-sample --protobuf` orders them. */
static const char report[] =
    "SIMPLEPERF\1\0"
    /* The events. */
    "\x1c\0\0\0\x2a\x1a\x0a\x09"
    "cpu-clock"
    "\x0a\x0dsched:waiting"
    /* Thread 7 at time 10, for 5 ns: symbol 0 of file 1, called by symbol 0 of file 0. */
    "\x14\0\0\0\x0a\x12\x08\x0a\x10\x07\x1a\x04\x10\x01\x18\x00\x1a\x04\x10\x00\x18\x00\x20\x05"
    /* At time 20, for 6 ns: no symbol of file 1, called by symbol 0 of file 2. */
    "\x14\0\0\0\x0a\x12\x08\x14\x10\x07\x1a\x04\x10\x01\x18\x7f\x1a\x04\x10\x02\x18\x00\x20\x06"
    /* At time 30, the second event, and then a switch. */
    "\x10\0\0\0\x0a\x0e\x08\x1e\x10\x07\x1a\x04\x10\x01\x18\x00\x20\x01\x28\x01"
    "\x08\0\0\0\x32\x06\x08\x00\x10\x1f\x18\x07"
    /* One sample was lost. */
    "\x06\0\0\0\x12\x04\x08\x03\x10\x01"
    /* The files. */
    "\x13\0\0\0\x1a\x11\x08\x00\x12\x06/a.apk\x1a\x05"
    "A.run"
    "\x11\0\0\0\x1a\x0f\x08\x01\x12\x05/c.so\x1a\x04read"
    "\x13\0\0\0\x1a\x11\x08\x02\x12\x06/a.oat\x1a\x05"
    "A.run"
    /* The thread, and the end. */
    "\x0a\0\0\0\x22\x08\x08\x07\x10\x06\x1a\x02ui"
    "\0\0\0";

static void
test_report (void)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (report, sizeof report);
  g_autoptr (GError) error = NULL;
  g_autoptr (BdProfile) profile = bd_load_bytes (bytes, "test", NULL, NULL, &error);

  g_assert_no_error (error);
  bd_test_assert_folded (profile, "time", "A.run;[c.so] 6\nA.run;read 5\n");
  bd_test_assert_folded (profile, "sched:waiting", "read 1\n");
  bd_test_assert_warning (profile, "About 25%");

  const BdTrack *track = bd_test_find_track (profile, "7");

  g_assert_cmpstr (bd_profile_get_string (profile, track->name), ==, "ui");
  g_assert_cmpstr (bd_profile_get_string (profile, profile->processes[track->process].pid), ==,
                   "6");
  g_assert_cmpstr (bd_profile_get_string (profile, track->markers[1].name), ==, "switch-out");

  /* The interpreted and the compiled method are one function. */
  guint n_methods = 0;

  for (BdFunctionIndex i = 0; i < profile->n_functions; i++)
    if (g_str_equal (bd_profile_get_string (profile, profile->functions[i].name), "A.run"))
      n_methods++;
  g_assert_cmpuint (n_methods, ==, 1);

  bd_test_assert_robust (bytes, TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/simpleperf/report", test_report);

  return g_test_run ();
}
