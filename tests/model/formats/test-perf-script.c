#include "bd-test.h"
#include "formats/perf-script/bd-perf-script.h"

#define LEAF "\t            1070 leaf+0x1c (/bin/app)\n"
#define MAIN "\t            1050 main+0x8 (/bin/app)\n"
#define CHAIN LEAF MAIN "\n"
#define HEADER "app 7 1.000000: 1000 cpu-clock: \n"

static void
assert_string (const BdProfile *profile, BdStringId id, const char *expected)
{
  g_assert_cmpstr (bd_profile_get_string (profile, id), ==, expected);
}

static void
assert_payload (const BdProfile *profile, BdPayloadId id, const char *expected)
{
  g_autofree char *json = bd_slice_dup (bd_profile_get_payload (profile, id));

  g_assert_cmpstr (g_strdelimit (json, "\"", '\''), ==, expected);
}

static void
test_header_layouts (void)
{
  static const struct
  {
    const char *line, *name, *pid, *tid;
    gint64 time_ns;
  } cases[] = {
    { "app 7 12.000345: 1000 cpu-clock: ", "app", "", "7", 12000345000 },
    { "app 5/7 [001] 12.000345678: cycles:u: ", "app", "5", "7", 12000345678 },
    { "app 7 12,000345: 1000 cpu-clock:", "app", "", "7", 12000345000 },
    { "pool 2 job 17  7 [001] 1.000000: 1 cycles: ", "pool 2 job 17", "", "7", 1000000000 },
    { "[IO 3] 7 1.000000: 1 cycles: ", "[IO 3]", "", "7", 1000000000 },
    { "v1.5: #2 7 1.000000: 1 cycles: ", "v1.5: #2", "", "7", 1000000000 },
    { "2048 7 [000] U     1.000000: 1 cycles: ", "2048", "", "7", 1000000000 },
    { ":-1 -1/-1 [000] 1.000000: 1 cycles: ", "", "-1", "-1", 1000000000 },
    { "app\t7 [007] 1.000000:\t\t1000 task-clock:u:", "app", "", "7", 1000000000 },
    { "app\t7 [007] 1.345:\t\t1000 task-clock:u:", "app", "", "7", 1000345000 },
    { "app 7 1.345: 1000 task-clock:", "app", "", "7", 1345000000 },
    { "app 1.000000: ", "app", "", "", 1000000000 },
    { "  5/7 1.000000: ", "", "5", "7", 1000000000 },
    { "pool 2 17 cycles: ", "pool 2", "", "17", 0 },
    { "app 17    1001001 cycles: ", "app", "", "17", 0 },
    { "app 5/7 ", "app", "5", "7", 0 },
    { "cycles: ", "", "", "", 0 },
    { "", "", "", "", 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text =
          g_strconcat (cases[i].line, "\n" CHAIN, cases[i].line, "\n" CHAIN, NULL);
      g_autoptr (BdProfile) profile = bd_test_load (text);

      g_test_message ("%s", cases[i].line);
      g_assert_cmpstr (profile->format, ==, "perf-script");
      g_assert_null (profile->warnings[0]);
      bd_test_assert_folded (profile, "samples", "main;leaf 2\n");
      g_assert_cmpuint (profile->n_tracks, ==, 1);
      assert_string (profile, profile->tracks[0].name, cases[i].name);
      assert_string (profile, bd_profile_get_track_process (profile, 0)->pid, cases[i].pid);
      assert_string (profile, profile->tracks[0].tid, cases[i].tid);
      g_assert_cmpint (profile->has_time ? profile->range.start_ns : 0, ==, cases[i].time_ns);
    }
}

static void
test_without_call_chains (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "      dd 7 1.000000:   10 cpu-clock:      55a72e81130a add+0x3a (/bin/dd)\n"
      "      dd 7 1.000001:   10 cpu-clock:  ffffffff816da422 [unknown] ([kernel.kallsyms])\n"
      "      dd 7 1.000002:   10 cpu-clock:                0     55a72e81130a add (/bin/dd)\n"
      "      dd 7 1.000003:   10 cpu-clock:      55a72e81130a add (/bin/dd) ABI:2 AX:0x1\n"
      "      dd 7 1.000004:   10 cpu-clock:            401000 sub\n");

  g_assert_null (profile->warnings[0]);
  bd_test_assert_folded (profile, "samples", "[kernel.kallsyms] 1\nadd 3\nsub 1\n");
}

static void
test_frames (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      HEADER "\t  10 A<int (*)(int)>::f(int, char) const+0x1 (/my (old)/a.so (deleted))\n"
             "  a.cc:12\n"
             "\t  20 JS:*draw /app.js:3:4+0x9 (/tmp/perf-7.map)\n"
             "\t  30 [unknown] (/lib/libz.so.1)\n"
             "  libz.so.1[30]\n"
             "40 start (/bin/app)\n"
             "\t   0 [unknown] ([unknown])\n\n");
  const BdFunction *draw = &profile->functions[bd_test_find_function (profile, "draw")];

  g_assert_null (profile->warnings[0]);
  bd_test_assert_folded (profile, "samples",
                         "[unknown];start;[libz.so.1];draw;A<int (*)(int)>::f 1\n");
  assert_string (profile, draw->file, "/app.js");
  g_assert_cmpuint (draw->column, ==, 4);
  g_assert_cmpint (draw->flags, ==, BD_FUNCTION_JS);
}

static void
test_inlined_frames (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (HEADER "\t 10 mix (inlined)\n"
                                                       "\t 10 leaf\n"
                                                       "  app.c:3 (inlined)\n"
                                                       "\t 10 main (/bin/app)\n"
                                                       "\t 20 renamed (inlined)\n"
                                                       "\t 30 start (/bin/app)\n\n");
  BdStackIndex stack = profile->tracks[0].series[0].stacks[0];
  const guint32 depths[] = { 2, 1, 0, 0, 0 };
  const char *const libraries[] = { "app", "app", "app", "", "app" };

  for (gsize i = 0; i < G_N_ELEMENTS (depths); i++, stack = profile->stack_parents[stack])
    {
      const BdFrame *frame = &profile->frames[profile->stack_frames[stack]];

      g_assert_cmpuint (frame->inline_depth, ==, depths[i]);
      g_assert_cmpstr (bd_profile_get_function_library (profile, frame->function), ==,
                       libraries[i]);
    }
}

static void
test_jit_names_make_functions (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      HEADER "\t 10 a.B::f->a.C::g+0x4 (/tmp/perf-7.map)\n" MAIN "\n" HEADER
             "\t 20 a.B::f (/tmp/perf-7.map)\n" MAIN "\n" HEADER
             "\t 30 void [App] D::H(int32)[PreJIT]+0x4 (/opt/App.dll)\n\n" HEADER
             "\t 40 void [App] D::H(int32)[OptimizedTier1]+0x8 (/tmp/perf-7.map)\n\n");
  const BdStackIndex *stacks = profile->tracks[0].series[0].stacks;

  bd_test_assert_folded (profile, "samples", "D::H 2\nmain;a.B::f 1\nmain;a.B::f;a.C::g 1\n");
  g_assert_cmpuint (profile->stack_parents[stacks[0]], ==, stacks[1]);
  g_assert_cmpuint (bd_profile_get_stack_function (profile, stacks[2]), ==,
                    bd_profile_get_stack_function (profile, stacks[3]));
}

static void
test_off_cpu_totals_have_no_time (void)
{
#define TOTAL "app 7 18446744069.414584: 5000 offcpu-time: \n" MAIN "\n"
  g_autoptr (BdProfile) profile =
      bd_test_load (HEADER CHAIN "app 7 1.500000: 2000 offcpu-time: \n" CHAIN TOTAL);
  g_autoptr (BdProfile) alone = bd_test_load (TOTAL TOTAL);

  g_assert_null (profile->warnings[0]);
  bd_test_assert_folded (profile, "offcpu-time", "main 5000\nmain;leaf 2000\n");
  g_assert_cmpint (profile->range.end_ns, <, 3000000000);
  bd_test_assert_folded (alone, "offcpu-time", "main 10000\n");
}

static void
test_message_with_a_remark_is_no_frame (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (HEADER CHAIN "3 events were lost (ignored)\n");

  bd_test_assert_folded (profile, "samples", "main;leaf 1\n");
  bd_test_assert_warning (profile, "line 5");
}

static void
test_events_stay_apart (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("app 7 1.000000: 5 page-faults: \n" MAIN "\n"
                    "app 7 1.000001: 300 cpu-clock/freq=99/u: \n" CHAIN
                    "app 7 1.000002: 6 page-faults: \n" MAIN "\n"
                    "app 7 1.000003: 400 cpu-clock/freq=99/u: \n" CHAIN);

  bd_test_assert_folded (profile, "samples", "main;leaf 2\n");
  bd_test_assert_folded (profile, NULL, "main;leaf 700\n");
  bd_test_assert_folded (profile, "page-faults", "main 11\n");
  g_assert_cmpuint (profile->n_metrics, ==, 3);
}

static void
test_interval_on_a_busy_machine (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("app 7 1.000000: 1000000 cpu-clock: \n" CHAIN
                                                "app 7 1.004000: 1000000 cpu-clock: \n" CHAIN
                                                "app 7 1.009000: 1000000 cpu-clock: \n" CHAIN);

  g_assert_cmpint (profile->interval_ns, ==, 1000000);
}

static void
test_threads (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "worker 5/6 1.000000: cycles: \n" CHAIN "perf-exec 5/5 1.000001: cycles: \n" CHAIN
      "app 5/5 1.000002: cycles: \n" CHAIN "swapper 0/0 1.000003: cycles: \n" CHAIN);

  assert_string (profile, profile->processes[bd_test_find_track (profile, "6")->process].name,
                 "app");
  g_assert_true (bd_test_find_track (profile, "5")->is_main);
  g_assert_cmpuint (bd_test_find_track (profile, "0")->series[0].idle[0], ==, 1);
}

static const char scheduler_text[] =
    "perf-exec 0/0 [000] 0.000000: PERF_RECORD_COMM: perf-exec:5/5\n"
    "app 5/5 [000] 1.000000: PERF_RECORD_FORK(5:6):(5:5)\n"
    "app 5/5 [000] 1.000001: sched:sched_waking: comm=pool 2 pid=6 target_cpu=001\n" CHAIN
    "app 5/5 [000] 1.000002: PERF_RECORD_SWITCH OUT preempt\n"
    "app 5/5 [000] 1.000003: PERF_RECORD_LOST lost 3\n"
    "PERF_RECORD_FINISHED_ROUND\n";

static void
test_tracepoints_and_records (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (scheduler_text);
  const BdTrack *track = &profile->tracks[0];

  g_assert_cmpuint (profile->n_tracks, ==, 1);
  g_assert_cmpuint (track->n_markers, ==, 3);
  assert_payload (profile, track->markers[0].payload, "{'pid':5,'tid':6}");
  assert_string (profile, track->markers[1].name, "sched:sched_waking");
  assert_payload (profile, track->markers[1].payload, "{'comm':'pool 2','pid':6,'target_cpu':1}");
  assert_string (profile, track->markers[2].name, "preempted");
  bd_test_assert_folded (profile, "samples", "main;leaf 1\n");
  bd_test_assert_warning (profile, "75%");
  g_assert_null (profile->warnings[1]);
}

static void
test_pointer_in_fields_is_no_frame (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "app 5 1.000001: napi:napi_poll: struct ffff8881003c4050 for eth0\n"
      "app 5 1.000002: napi:napi_poll: work=2 ffffffff81000010 poll+0x1 ([kernel.kallsyms])\n");

  assert_payload (profile, profile->tracks[0].markers[0].payload,
                  "{'text':'struct ffff8881003c4050 for eth0'}");
  assert_payload (profile, profile->tracks[0].markers[1].payload, "{'work':2}");
  bd_test_assert_folded (profile, "samples", "poll 1\n");
}

static void
test_fields (void)
{
  static const char *const cases[][2] = {
    { "prev_state=S ==> next_comm=2048 next_prio=-1",
      "{'prev_state':'S','next_comm':'2048','next_prio':-1}" },
    { "target_cpu=001", "{'target_cpu':1}" },
    { "fd: 0x00000003, count: 12", "{'fd':'0x00000003','count':12}" },
    { "NR 1 (\"a\") ret=5 [ns]", "{'text':'NR 1 (\\'a\\')','ret':5}" },
    { "name=\xff", "{'name':'\\ufffd'}" },
    { " ", "" },
  };
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (BdArguments) arguments = bd_arguments_new (builder);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      bd_perf_script_read_fields (bd_slice_from_string (cases[i][0]),
                                  bd_arguments_reset (arguments));

      g_autofree char *json =
          bd_slice_dup (bd_builder_get_payload (builder, bd_arguments_store (arguments)));

      g_assert_cmpstr (g_strdelimit (json, "\"", '\''), ==, cases[i][1]);
    }
}

static void
test_other_text_is_counted (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("[ perf record: Woken up 1 times to write data ]\n"
                    "Warning:\n"
                    "1 out of order events recorded.\n" HEADER "\n" LEAF "\n"
                    "\t            1060 middle (/bin/app)\n"
                    "Failed to open /lib/x.so, continuing without symbols\n" MAIN "\n"
                    "app 7 1.0#0000: 1000 cpu-clock: \n" CHAIN HEADER "\n" HEADER CHAIN);

  bd_test_assert_folded (profile, "samples", "main;leaf 1\nmain;middle;leaf 1\n");
  bd_test_assert_warning (profile, "7 lines that could not be read, the first being line 1");
  bd_test_assert_warning (profile, "1 sample has no stack");
}

static void
test_cut_short (void)
{
  g_autoptr (BdProfile) in_frame = bd_test_load (HEADER CHAIN HEADER LEAF "\t  1050 ma");
  g_autoptr (BdProfile) in_header = bd_test_load (HEADER CHAIN "app 7 1.00");
  g_autoptr (BdProfile) after_frame = bd_test_load (HEADER CHAIN HEADER LEAF);
  g_autoptr (BdProfile) trimmed = bd_test_load (HEADER CHAIN HEADER LEAF MAIN);

  bd_test_assert_folded (in_frame, "samples", "main;leaf 1\n");
  bd_test_assert_warning (in_frame, "middle of a sample");
  bd_test_assert_folded (in_header, "samples", "main;leaf 1\n");
  bd_test_assert_warning (in_header, "middle of a sample");
  bd_test_assert_warning (after_frame, "cut short");
  g_assert_null (trimmed->warnings[0]);
}

static void
test_robust (void)
{
  g_autofree char *text =
      g_strconcat (HEADER "\t 1070 mix (inlined)\n" CHAIN, scheduler_text, NULL);
  g_autoptr (GBytes) bytes = bd_test_bytes (text);

  bd_test_assert_robust (bytes, FALSE);
}

/* The guesses at the next line and the reuse of known paths must never change a stack. */
static void
test_random_stacks_match_folded (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (GString) script = g_string_new (NULL);
  g_autoptr (GString) folded = g_string_new (NULL);

  for (guint sample = 0; sample < 2000; sample++)
    {
      g_autoptr (GString) stack = g_string_new (" 1\n");

      g_string_append (script, HEADER);
      for (int depth = g_rand_int_range (rand, 1, 7); depth > 0; depth--)
        {
          int address = g_rand_int_range (rand, 0, 6);

          g_string_append_printf (script, "\t%16x %c+0x%x (/bin/app)\n", address, 'a' + address / 2,
                                  address);
          g_string_prepend_c (g_string_prepend_c (stack, ';'), (char) ('a' + address / 2));
        }
      g_string_append_c (script, '\n');
      g_string_append (folded, stack->str);
    }

  g_autoptr (BdProfile) profile = bd_test_load (script->str);
  g_autoptr (BdProfile) reference = bd_test_load (folded->str);
  g_autoptr (BdQuery) query = bd_test_query (reference, NULL);
  g_autofree char *expected = bd_test_fold (reference, query);

  bd_test_assert_folded (profile, "samples", expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-script/header-layouts", test_header_layouts);
  g_test_add_func ("/perf-script/without-call-chains", test_without_call_chains);
  g_test_add_func ("/perf-script/frames", test_frames);
  g_test_add_func ("/perf-script/inlined-frames", test_inlined_frames);
  g_test_add_func ("/perf-script/jit-names-make-functions", test_jit_names_make_functions);
  g_test_add_func ("/perf-script/off-cpu-totals-have-no-time", test_off_cpu_totals_have_no_time);
  g_test_add_func ("/perf-script/message-is-no-frame", test_message_with_a_remark_is_no_frame);
  g_test_add_func ("/perf-script/events-stay-apart", test_events_stay_apart);
  g_test_add_func ("/perf-script/interval-on-a-busy-machine", test_interval_on_a_busy_machine);
  g_test_add_func ("/perf-script/threads", test_threads);
  g_test_add_func ("/perf-script/tracepoints-and-records", test_tracepoints_and_records);
  g_test_add_func ("/perf-script/pointer-in-fields-is-no-frame",
                   test_pointer_in_fields_is_no_frame);
  g_test_add_func ("/perf-script/fields", test_fields);
  g_test_add_func ("/perf-script/other-text-is-counted", test_other_text_is_counted);
  g_test_add_func ("/perf-script/cut-short", test_cut_short);
  g_test_add_func ("/perf-script/robust", test_robust);
  g_test_add_func ("/perf-script/random-stacks-match-folded", test_random_stacks_match_folded);

  return g_test_run ();
}
