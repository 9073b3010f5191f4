#include "bd-test.h"

static void
assert_reads_as (const char *text, const char *expected)
{
  g_autoptr (BdProfile) profile = bd_test_load (text);

  g_assert_cmpstr (profile->format, ==, "folded");
  g_assert_null (profile->warnings[0]);
  bd_test_assert_folded (profile, "weight", expected);
}

static void
test_weights (void)
{
  assert_reads_as ("# made by a script\na;b 1\n\na;b\t2.5  \r\na;c d; 3\na 1e2",
                   "a 100\na;b 3.5\na;c d 3\n");
  assert_reads_as ("a;b 12.\na 3.\n", "a 3\na;b 12\n");
  assert_reads_as ("Link the main program 2500000\n", "Link the main program 2500000\n");
  assert_reads_as ("alone 2\n", "alone 2\n");
  assert_reads_as ("[unknown];f 2\n", "[unknown];f 2\n");
}

static void
test_two_columns (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("a;b 1 5\na 2 7\n");

  g_assert_false (profile->has_time);
  bd_test_assert_folded (profile, NULL, "a 7\na;b 5\n");
  bd_test_assert_folded (profile, "weight-before", "a 2\na;b 1\n");

  assert_reads_as ("a;step 1 5\na 7\n", "a 7\na;step 1 5\n");
}

static void
test_names (void)
{
  assert_reads_as ("main(int, char**);f<[u8; 4]>;g_[i];sys_read_[k] 1\n",
                   "main;f<[u8; 4]>;g;sys_read 1\n");

  g_autoptr (BdProfile) profile = bd_test_load ("run (a.py:1);f (a.py:5) 1\n"
                                                "run (a.py:2);f (a.py:6) 2\n"
                                                "each - b.rb:3;vfs_read_[k] 4\n");
  const BdFunction *f = &profile->functions[bd_test_find_function (profile, "f")];
  BdStackIndex last = bd_track_get_series (&profile->tracks[0], 0)->stacks[2];

  bd_test_assert_folded (profile, NULL, "each;vfs_read 4\nrun;f 3\n");
  g_assert_cmpstr (bd_profile_get_string (profile, f->file), ==, "a.py");
  g_assert_cmpint (profile->categories[profile->stack_categories[last]].role, ==, BD_ROLE_KERNEL);
}

static void
test_hash_starts_a_name_or_a_comment (void)
{
  assert_reads_as ("# rate 5\n## a;b 2\n#samples in all 9\n#end\n#run#4;solve 3\n#run#4 1\n",
                   "#run#4 1\n#run#4;solve 3\n");
}

static void
test_semicolons_in_names (void)
{
  assert_reads_as ("Load;La/B;::f_[j];La/C;::g(La/B;I)La/B;;Lex;::tcl::run;h<[T; N]> 1\n",
                   "Load;La/B;::f;La/C;::g(La/B;I)La/B;;Lex;::tcl::run;h<[T; N]> 1\n");

  g_autoptr (BdProfile) profile = bd_test_load (
      "java;La/B;::f->La/C;::g+0x1 [perf-7.map] 2\njava;La/B;::f+0x9 [perf-8.map] 1\n");
  BdStackIndex leaf = bd_track_get_series (&profile->tracks[0], 0)->stacks[0];

  bd_test_assert_folded (profile, NULL, "java;La/B;::f 1\njava;La/B;::f;La/C;::g 2\n");
  g_assert_cmpuint (profile->n_stacks, ==, 3);
  g_assert_cmpuint (profile->frames[profile->stack_frames[leaf]].inline_depth, ==, 1);
}

static void
test_offsets_merge_and_modules_do_not (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("t;f(int)+0x1 [app] 1\nt;f(int)+0x2 [app] 2\nt;f+0x1 [libz.so] 4\nt;f [3] 8\n");
  const BdStackIndex *stacks = bd_track_get_series (&profile->tracks[0], 0)->stacks;
  BdFunctionIndex other = bd_profile_get_stack_function (profile, stacks[2]);

  g_assert_cmpuint (stacks[0], ==, stacks[1]);
  g_assert_cmpuint (stacks[0], !=, stacks[2]);
  g_assert_cmpstr (bd_profile_get_function_library (profile, other), ==, "libz.so");
  bd_test_find_function (profile, "f [3]");
  assert_reads_as ("t;Ion: f (/a.js:1:2) 1\nt;Baseline: f (/a.js:1:2) 2\n", "t;f 3\n");
}

static void
test_dtrace_modules (void)
{
  const char *text = "app`main;libc.so.1`read+0x10 3\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_autoptr (BdProfile) profile = bd_load_bytes (bytes, "stacks", NULL, NULL, NULL);

  bd_test_assert_folded (profile, NULL, "main;read 3\n");
  g_assert_cmpstr (
      bd_profile_get_function_library (profile, bd_test_find_function (profile, "read")), ==,
      "libc.so.1");
}

static void
test_bad_lines (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("a;b 1\nWriting stacks...\nExit code -1\na;d 1,5,2\na;e -2\n");
  g_autoptr (BdProfile) cut = bd_test_load ("a;b 1\na;b 1\na;c");

  bd_test_assert_folded (profile, NULL, "a;b 1\na;e -2\n");
  bd_test_assert_warning (profile, "3 lines that could not be read, the first being line 2");
  bd_test_assert_folded (cut, NULL, "a;b 2\n");
  bd_test_assert_warning (cut, "no weight");
  bd_test_assert_refused ("Chapter 1\nIt was a dark night.\n", "format");
}

static void
test_decimal_commas (void)
{
  assert_reads_as ("a;b 1,5\na;c 0,125\na;d 1024,125\n", "a;b 1.5\na;c 0.125\na;d 1024.125\n");
  bd_test_assert_refused ("a;b 1\na;c 1,234\n", "line 2: the comma in the weight");
}

static void
test_messages_that_end_in_a_number (void)
{
  g_autoptr (BdProfile) counted = bd_test_load ("Samples: 300\na;b 1\nErrors: 2\n");
  g_autoptr (BdProfile) doubtful = bd_test_load ("Attached to 9\na;b 1\n\nExit code 3\n");
  g_autoptr (BdProfile) within = bd_test_load ("a;b 1\nListening on 80\nBusy; retry in 5\na;c 1\n");
  g_autoptr (BdProfile) logged =
      bd_test_load ("12:00:01;a 1\n12:00:02 on port 80\n\033[1;32mINFO\033[0m port 80\n");
  g_autoptr (BdProfile) sentence = bd_test_load ("a;b 1\nExited with code 1.\n");
  g_autoptr (BdProfile) columns = bd_test_load ("a;b 1 2\nListening on 80\na;c 3 4\n");

  bd_test_assert_folded (logged, NULL, "12:00:01;a 1\n");
  bd_test_assert_warning (logged, "Skipped 2 lines");
  bd_test_assert_warning (within, "Line 2 counts as a stack");
  bd_test_assert_warning (within, "Line 3 counts as a stack");
  bd_test_assert_folded (sentence, NULL, "a;b 1\n");
  bd_test_assert_folded (columns, "weight-before", "a;b 1\na;c 3\n");
  bd_test_assert_folded (counted, NULL, "a;b 1\n");
  bd_test_assert_warning (counted, "Skipped 2 lines");
  bd_test_assert_warning (doubtful, "Line 1 counts as a stack");
  bd_test_assert_warning (doubtful, "Line 4 counts as a stack");
  assert_reads_as ("GC thread 2\nGC thread;mark 1\nf (a.py:1) 3\n",
                   "GC thread 2\nGC thread;mark 1\nf 3\n");
}

static void
test_lone_frame_is_doubtful (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("app;a 6\nIndexed 700\nBound to [::1] 443\nDaemon (pid) 81\napp 2\n");

  bd_test_assert_warning (profile, "Line 2 counts as a stack");
  bd_test_assert_warning (profile, "Line 3 counts as a stack");
  bd_test_assert_warning (profile, "Line 4 counts as a stack");
  g_assert_null (profile->warnings[3]);
  assert_reads_as ("a;b 1\n(garbage collector) 2\n[unknown] 3\nidle_[k] 4\n",
                   "(garbage collector) 2\n[unknown] 3\na;b 1\nidle 4\n");
}

static void
test_stray_sample_is_not_doubtful (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("a;b 900\nstrcmp 1\nRetried 1\nrequests 70\n");

  bd_test_assert_warning (profile, "Line 3 counts as a stack");
  bd_test_assert_warning (profile, "Line 4 counts as a stack");
  g_assert_null (profile->warnings[2]);
}

static void
test_time_of_day_in_a_root (void)
{
  g_autoptr (BdProfile) logged = bd_test_load ("a;b 1\na;c 2\n"
                                               "[09:30:00] miss;retry 3\n"
                                               "May 4 09:30:00 host app: miss;retry 3\n"
                                               "INFO 09:30:00 on port 80\n");

  assert_reads_as ("backup 09:30:00 CET;copy 7\n", "backup 09:30:00 CET;copy 7\n");
  bd_test_assert_folded (logged, NULL, "a;b 1\na;c 2\n");
  bd_test_assert_warning (logged, "Skipped 3 lines");
}

static void
test_header (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("Frames;Samples\napp;a 1\napp;b 2\n");

  bd_test_assert_folded (profile, NULL, "app;a 1\napp;b 2\n");
  bd_test_assert_warning (profile, "line 1");
}

static void
test_like_other_text (void)
{
  assert_reads_as ("a 2\nb 0\nc 1\n", "a 2\nc 1\n");
  assert_reads_as ("Layout 22\nPaint 6\nsetTimeout 9\n", "Layout 22\nPaint 6\nsetTimeout 9\n");
  assert_reads_as ("setInterval 2\nsetTimeout 1\n", "setInterval 2\nsetTimeout 1\n");
  assert_reads_as ("Port::open 2\nstd::max 1\n", "Port::open 2\nstd::max 1\n");
  assert_reads_as ("export 2\nimport 1\n", "export 2\nimport 1\n");
  assert_reads_as ("a;User#name= 1\n", "a;User#name= 1\n");
  assert_reads_as ("a;operator += 1\n", "a;operator += 1\n");
  assert_reads_as ("a 1\na; b 2\n", "a 1\na;b 2\n");
}

static void
test_deep_stack (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < 50000; i++)
    g_string_append (text, "descend;");
  g_string_append (text, "bottom 1\n");

  g_autoptr (BdProfile) profile = bd_test_load (text->str);

  g_assert_cmpuint (profile->n_stacks, ==, 50001);
}

static void
test_robust (void)
{
  g_autoptr (GBytes) bytes = bd_test_bytes ("a;b (x.py:3) 1 2\na;JS:*f /a.js:1:2;c_[k] 30 4.5\n");

  bd_test_assert_robust (bytes, FALSE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/folded/weights", test_weights);
  g_test_add_func ("/folded/two-columns", test_two_columns);
  g_test_add_func ("/folded/names", test_names);
  g_test_add_func ("/folded/hash", test_hash_starts_a_name_or_a_comment);
  g_test_add_func ("/folded/semicolons-in-names", test_semicolons_in_names);
  g_test_add_func ("/folded/offsets-and-modules", test_offsets_merge_and_modules_do_not);
  g_test_add_func ("/folded/dtrace-modules", test_dtrace_modules);
  g_test_add_func ("/folded/bad-lines", test_bad_lines);
  g_test_add_func ("/folded/decimal-commas", test_decimal_commas);
  g_test_add_func ("/folded/messages", test_messages_that_end_in_a_number);
  g_test_add_func ("/folded/lone-frame", test_lone_frame_is_doubtful);
  g_test_add_func ("/folded/stray-sample", test_stray_sample_is_not_doubtful);
  g_test_add_func ("/folded/time-of-day", test_time_of_day_in_a_root);
  g_test_add_func ("/folded/header", test_header);
  g_test_add_func ("/folded/like-other-text", test_like_other_text);
  g_test_add_func ("/folded/deep-stack", test_deep_stack);
  g_test_add_func ("/folded/robust", test_robust);

  return g_test_run ();
}
