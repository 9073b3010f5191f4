#include "bd-test.h"
#include "io/json/bd-json-path.h"

static void
assert_no_warnings (const BdProfile *profile)
{
  g_assert_cmpstr (bd_diagnostic_get_json (profile->warnings[0]), ==, NULL);
}

static void
assert_robust (const char *text)
{
  g_autoptr (GBytes) bytes = bd_test_bytes (text);

  bd_test_assert_robust (bytes, TRUE);
}

static const char *
get_marker_name (const BdProfile *profile, const BdMarker *marker)
{
  return bd_profile_get_string (profile, marker->name);
}

/* Compares lines of "name start..end", in microseconds. */
static void
assert_markers (const BdProfile *profile, const char *tid, const char *expected)
{
  const BdTrack *track = bd_test_find_track (profile, tid);
  g_autoptr (GString) text = g_string_new (NULL);

  for (const BdMarker *m = track->markers; m < track->markers + track->n_markers; m++)
    g_string_append_printf (text, "%s %s%d..%d%s\n", get_marker_name (profile, m),
                            m->flags & BD_MARKER_NO_START ? "<" : "", (int) (m->start_ns / 1000),
                            (int) (m->end_ns / 1000), m->flags & BD_MARKER_NO_END ? ">" : "");

  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_spans (void)
{
  const char *text = "{`otherData`:{`a`:[1]},`traceEvents`:["
                     "{`ph`:`X`,`name`:`b`,`pid`:1,`tid`:1,`ts`:2,`dur`:3,`tdur`:1},"
                     "{`dur`:10, `ts`: 0, `tdur`:6,\n `tid`:1,`pid`:1,`name`:`\\u0061`,`ph`:`X`},"
                     "{`ph`:`B`,`name`:`c`,`pid`:1,`tid`:1,`ts`:6,`tts`:50,`args`:{`x`:1}},"
                     "{`ph`:`E`,`pid`:1,`tid`:1,`ts`:`8.5`,`tts`:52,`args`:{`y`:`}`}},"
                     "null,{}],`metadata`:{`product-version`:`Browser/1`}}";
  g_autoptr (BdProfile) profile = bd_test_load (text);
  const BdTrack *track = bd_test_find_track (profile, "1");
  BdSlice payload = bd_profile_get_payload (profile, track->spans[2].payload);

  assert_no_warnings (profile);
  bd_test_assert_folded (profile, "time", "a 4500\na;b 3000\na;c 2500\n");
  bd_test_assert_folded (profile, "cpu", "a 3000\na;b 1000\na;c 2000\n");
  g_assert_cmpint (bd_json_path_get_int (payload, "x", 0), ==, 1);
  g_assert_true (bd_slice_is (bd_json_path_get_text (payload, "y"), "}"));
  g_assert_cmpstr (bd_profile_get_string (profile, profile->product), ==, "Browser/1");
  assert_robust (text);
}

static void
test_exact_times_and_ids (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "[{`ph`:`X`,`name`:`a`,`pid`:1,`tid`:18446744073709551616,`ts`:1700000000000001.001,`dur`:9},"
      "{`ph`:`X`,`name`:`b`,`pid`:1,`tid`:18446744073709551617,`ts`:1700000000000002,`dur`:1e0},"
      "{`ph`:`X`,`name`:`c`,`pid`:`1`,`tid`:`stream 7`,`ts`:1700000000000002,`dur`:2}]");

  bd_test_assert_folded (profile, "time", "a 9000\nb 1000\nc 2000\n");
  g_assert_cmpint (profile->range.start_ns, ==, G_GINT64_CONSTANT (1700000000000001001));
  g_assert_cmpuint (bd_test_find_track (profile, "stream 7")->n_spans, ==, 1);
}

static void
test_edges_with_equal_times (void)
{
  /* Each pair is written when it ends, so neither the file's order nor time alone nests them. */
  g_autoptr (BdProfile) profile =
      bd_test_load ("[{`ph`:`B`,`name`:`next`,`ts`:10},{`ph`:`E`,`name`:`next`,`ts`:14},"
                    "{`ph`:`B`,`name`:`inner`,`ts`:0},{`ph`:`E`,`name`:`inner`,`ts`:3},"
                    "{`ph`:`B`,`name`:`outer`,`ts`:0},{`ph`:`E`,`name`:`outer`,`ts`:10}]");

  bd_test_assert_folded (profile, "time", "next 4000\nouter 7000\nouter;inner 3000\n");
}

static void
test_faulty_events (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("[{`ph`:`E`,`ts`:0},{`ph`:`B`,`name`:`open`,`ts`:1},"
                    "{`ph`:`X`,`name`:`a`,`ts`:2,`dur`:3},{`ph`:`X`,`name`:`a`,`ts`:3},"
                    "{`ph`:`X`,`name`:`a`,`ts`:3,`dur`:-1},{`ph`:`X`,`name`:`a`,`dur`:1},"
                    "{`ph`:`?`,`ts`:1}]");

  bd_test_assert_folded (profile, "time", "open 1000\nopen;a 3000\n");
  bd_test_assert_warning (profile, "1 span has an end but no beginning");
  bd_test_assert_warning (profile, "2 spans have no usable duration");
  bd_test_assert_warning (profile, "1 event has no usable time");
  bd_test_assert_warning (profile, "1 event is of an unknown kind");

  bd_test_assert_refused ("[{`ph`:`X`,`ts`:`soon`}]", "expected a number");
  bd_test_assert_refused ("[{`ph`:`X`,`ts`:1,`dur`:1} {`ph`:`X`}]", "byte 27");
  bd_test_assert_refused ("{`traceEvents`:[7]}", "expected an object");
}

static void
test_open_ends (void)
{
  static const struct
  {
    const char *tail;
    const char *warning;
  } cases[] = {
    { ",]", NULL },
    { "", "not closed" },
    { ",\n", "not closed" },
    { ",{`ph`:`X`,`name`:`b`,`ts`:5,`dur`:1", "cut short" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text =
          g_strconcat ("[{`ph`:`X`,`name`:`a`,`ts`:1,`dur`:2}", cases[i].tail, NULL);
      g_autoptr (BdProfile) profile = bd_test_load (text);

      bd_test_assert_folded (profile, "time", "a 2000\n");
      if (cases[i].warning != NULL)
        bd_test_assert_warning (profile, cases[i].warning);
      else
        assert_no_warnings (profile);
    }
}

static void
test_names (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "[{`ph`:`M`,`name`:`thread_name`,`pid`:1,`tid`:3,`ts`:0,`args`:{`name`:`Unused`}},"
      "{`ph`:`X`,`name`:`a`,`pid`:1,`tid`:2,`ts`:500,`dur`:1},"
      "{`ph`:`M`,`name`:`thread_name`,`pid`:1,`tid`:2,`args`:{`name`:`CrRendererMain`}},"
      "{`ph`:`M`,`name`:`process_name`,`pid`:1,`args`:{`name`:`Renderer`}},"
      "{`ph`:`M`,`name`:`process_labels`,`pid`:1,`args`:{`labels`:`Shop`}}]");

  g_assert_cmpuint (profile->n_tracks, ==, 1);
  g_assert_cmpstr (bd_profile_get_string (profile, profile->tracks->name), ==, "CrRendererMain");
  g_assert_cmpstr (bd_profile_get_string (profile, bd_profile_get_track_process (profile, 0)->name),
                   ==, "Renderer (Shop)");
  g_assert_true (profile->tracks->is_main);
  g_assert_cmpint (profile->range.start_ns, ==, 500000);
}

static void
test_roles (void)
{
  static const struct
  {
    const char *categories;
    const char *name;
    BdRole role;
    const char *kind; /* the category's name, unless that is @categories */
  } cases[] = {
    { "devtools.timeline,v8", "MinorGC", BD_ROLE_GC, "GC" },
    { "v8,disabled-by-default-v8.gc", "Sweep", BD_ROLE_GC },
    { "devtools.timeline", "FunctionCall", BD_ROLE_SCRIPT, "JavaScript" },
    { "devtools.timeline", "Layout", BD_ROLE_LAYOUT, "Layout" },
    { "database", "Commit", BD_ROLE_GRAPHICS },
    { "benchmark,cc", "Tick", BD_ROLE_GRAPHICS },
    { "toplevel,mojom", "Receive", BD_ROLE_IPC },
    { "ccache", "Layouts", BD_ROLE_OTHER },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strdup_printf ("[{`ph`:`X`,`cat`:`%s`,`name`:`%s`,`ts`:0,`dur`:1}]",
                                               cases[i].categories, cases[i].name);
      g_autoptr (BdProfile) profile = bd_test_load (text);
      const BdCategory *category =
          &profile->categories[profile->stack_categories[profile->tracks->spans->stack]];

      g_assert_cmpstr (bd_profile_get_string (profile, category->name), ==,
                       cases[i].kind != NULL ? cases[i].kind : cases[i].categories);
      g_assert_cmpint (category->role, ==, cases[i].role);
    }
}

static void
test_markers (void)
{
  const char *text = "[{`ph`:`e`,`name`:`load`,`id`:1,`pid`:1,`tid`:9,`ts`:7},"
                     "{`ph`:`b`,`name`:`load`,`id`:1,`pid`:1,`tid`:1,`ts`:1},"
                     "{`ph`:`b`,`name`:`load`,`id`:1,`pid`:2,`tid`:2,`ts`:2},"
                     "{`ph`:`e`,`name`:`load`,`id`:1,`pid`:2,`tid`:2,`ts`:8},"
                     "{`ph`:`S`,`name`:`across`,`id`:`0x2`,`pid`:1,`tid`:1,`ts`:3},"
                     "{`ph`:`F`,`name`:`across`,`id`:`0x2`,`pid`:2,`tid`:2,`ts`:4},"
                     "{`ph`:`b`,`name`:`local`,`id2`:{`local`:3},`pid`:1,`tid`:1,`ts`:4},"
                     "{`ph`:`e`,`name`:`local`,`id2`:{`local`:3},`pid`:2,`tid`:2,`ts`:5},"
                     "{`ph`:`b`,`name`:`unnamed end`,`id`:4,`pid`:1,`tid`:1,`ts`:5},"
                     "{`ph`:`e`,`id`:4,`pid`:1,`tid`:1,`ts`:6},"
                     "{`ph`:`I`,`name`:`first`,`pid`:1,`tid`:1,`ts`:0},"
                     "{`ph`:`R`,`name`:`last`,`pid`:1,`tid`:1,`ts`:9}]";
  g_autoptr (BdProfile) profile = bd_test_load (text);

  assert_markers (profile, "1",
                  "first 0..0\nload 1..7\nacross 3..4\nlocal 4..9>\nunnamed end 5..6\nlast 9..9\n");
  assert_markers (profile, "2", "local <0..5\nload 2..8\n");
  assert_robust (text);
}

static void
test_flows (void)
{
  const char *text =
      "[{`ph`:`s`,`cat`:`c`,`name`:`post`,`id`:1,`pid`:1,`tid`:1,`ts`:1},"
      "{`ph`:`s`,`cat`:`c`,`name`:`other`,`id`:1,`pid`:1,`tid`:1,`ts`:2},"
      "{`ph`:`X`,`name`:`a`,`bind_id`:`0x5`,`flow_out`:true,`pid`:1,`tid`:1,`ts`:3,`dur`:1},"
      "{`ph`:`f`,`bp`:`e`,`cat`:`c`,`name`:`post`,`id`:1,`pid`:2,`tid`:2,`ts`:4},"
      "{`ph`:`f`,`cat`:`c`,`name`:`other`,`id`:1,`pid`:2,`tid`:2,`ts`:5},"
      "{`ph`:`X`,`name`:`b`,`bind_id`:`0x5`,`flow_in`:true,`flow_out`:false,`pid`:2,`tid`:2,"
      "`ts`:6,`dur`:1}]";
  static const BdFlowPhase end_phases[] = { BD_FLOW_END, BD_FLOW_END_AT_NEXT, BD_FLOW_END };
  g_autoptr (BdProfile) profile = bd_test_load (text);
  const BdTrack *from = bd_test_find_track (profile, "1");
  const BdTrack *to = bd_test_find_track (profile, "2");

  g_assert_cmpuint (from->n_flow_events, ==, 3);
  g_assert_cmpuint (to->n_flow_events, ==, 3);
  for (guint i = 0; i < 3; i++)
    {
      g_assert_cmpint (from->flow_events[i].phase, ==, BD_FLOW_START);
      g_assert_cmpint (to->flow_events[i].phase, ==, end_phases[i]);
      for (guint j = 0; j < 3; j++)
        g_assert_cmpint (from->flow_events[i].key == to->flow_events[j].key, ==, i == j);
    }

  assert_robust (text);
}

static void
test_counters (void)
{
  const char *text = "[{`ph`:`C`,`name`:`pool`,`pid`:1,`tid`:1,`ts`:2,`args`:{`busy`:3,`x`:`no`}},"
                     "{`ph`:`C`,`name`:`pool`,`pid`:1,`tid`:2,`ts`:1,`args`:{`busy`:`1.5`}},"
                     "{`ph`:`C`,`name`:`fps`,`id`:7,`pid`:1,`tid`:1,`ts`:1,`args`:{`value`:60}},"
                     "{`ph`:`I`,`name`:`UpdateCounters`,`pid`:1,`tid`:1,`ts`:3,"
                     "`args`:{`data`:{`jsHeapSizeUsed`:4096}}}]";
  g_autoptr (BdProfile) profile = bd_test_load (text);
  const BdCounter *counters = profile->counters;

  g_assert_cmpuint (profile->n_counters, ==, 3);
  g_assert_cmpstr (bd_profile_get_string (profile, counters[0].name), ==, "pool busy");
  g_assert_cmpuint (counters[0].n_points, ==, 2);
  g_assert_cmpfloat (counters[0].values[0], ==, 1.5);
  g_assert_cmpstr (bd_profile_get_string (profile, counters[1].name), ==, "fps[7]");
  g_assert_cmpint (counters[2].kind, ==, BD_COUNTER_MEMORY);
  g_assert_cmpfloat (counters[2].values[0], ==, 4096);
  assert_robust (text);
}

#define NODE(id, parent, name)                                                                     \
  "{`id`:" #id ",`parent`:" #parent ",`callFrame`:{`functionName`:`" name "`,`url`:`a.js`}}"
#define ROOT "{`id`:1,`callFrame`:{`functionName`:`(root)`}}"
#define HEADER(pid, tid, start)                                                                    \
  "{`ph`:`P`,`name`:`Profile`,`id`:`0x1`,`pid`:" #pid ",`tid`:" #tid ",`ts`:" #start               \
  ",`args`:{`data`:{`startTime`:" #start "}}}"
#define CHUNK(pid, ts, profile, rest)                                                              \
  "{`ph`:`P`,`name`:`ProfileChunk`,`id`:`0x1`,`pid`:" #pid ",`tid`:99,`ts`:" #ts                   \
  ",`args`:{`data`:{`cpuProfile`:{" profile "}" rest "}}}"

static void
test_profile_chunks (void)
{
  /* clang-format off */
  const char *text = "["
    CHUNK (1, 900, "`nodes`:[" NODE (3, 2, "b") "],`samples`:[3,2]", ",`timeDeltas`:[30,-10],`lines`:[7,0]") ","
    HEADER (1, 1, 100) ","
    HEADER (2, 2, 100) ","
    CHUNK (1, 800, "`nodes`:[" ROOT "," NODE (2, 1, "a") "],`samples`:[2]", ",`timeDeltas`:[10]") ","
    CHUNK (2, 800, "`nodes`:[" ROOT "," NODE (2, 1, "c") "],`samples`:[2,2]", ",`timeDeltas`:[1,1]") ","
    CHUNK (2, 900, "", "") "]";
  /* clang-format on */
  g_autoptr (BdProfile) profile = bd_test_load (text);
  const BdSeries *series = bd_track_get_series (bd_test_find_track (profile, "1"),
                                                bd_profile_find_metric (profile, "samples"));

  assert_no_warnings (profile);
  g_assert_cmpuint (profile->n_tracks, ==, 2);
  bd_test_assert_folded (profile, "samples", "a 2\na;b 1\nc 2\n");
  bd_test_assert_folded (profile, "time", "a 30000\nc 1000\n");
  g_assert_cmpint (series->times_ns[0], ==, 110000);
  g_assert_cmpint (series->times_ns[2], ==, 140000);
  g_assert_cmpuint (profile->frames[profile->stack_frames[series->stacks[2]]].line, ==, 7);
  assert_robust (text);
}

static void
test_profiles_in_turn (void)
{
  /* clang-format off */
  g_autoptr (BdProfile) profile = bd_test_load ("["
    "{`ph`:`X`,`name`:`task`,`pid`:1,`tid`:1,`ts`:0,`dur`:5},"
    HEADER (1, 1, 0) ","
    CHUNK (1, 9, "`nodes`:[" ROOT "," NODE (2, 1, "a") "],`samples`:[2,2]", ",`timeDeltas`:[1,1]") ","
    HEADER (1, 1, 5000) ","
    CHUNK (1, 5009, "`nodes`:[" ROOT "," NODE (2, 1, "b") "],`samples`:[2,2]", ",`timeDeltas`:[1,1]") ","
    "{`ph`:`I`,`name`:`CpuProfile`,`pid`:1,`tid`:1,`ts`:9999,`args`:{`data`:{`cpuProfile`:{"
    "`nodes`:[" ROOT "," NODE (2, 1, "c") "],`startTime`:9000,`samples`:[2,2],`timeDeltas`:[1,2]}}}}]");
  /* clang-format on */

  assert_no_warnings (profile);
  bd_test_assert_folded (profile, "time", "task 5000\n");
  bd_test_assert_folded (profile, "sample-time", "a 1000\nb 1000\nc 2000\n");
  bd_test_assert_refused ("[" CHUNK (1, 1, "`samples`:[{}]", "") "]", "byte 1: in the “args”");
}

static void
test_profiles_at_once (void)
{
  /* clang-format off */
  g_autoptr (BdProfile) profile = bd_test_load ("["
    HEADER (1, 1, 100) ","
    CHUNK (1, 200, "`nodes`:[" ROOT "," NODE (2, 1, "late") "],`samples`:[2,2]", ",`timeDeltas`:[0,5]") ","
    HEADER (1, 1, 0) ","
    CHUNK (1, 200, "`nodes`:[" ROOT "," NODE (2, 1, "first") "],`samples`:[2,2]", ",`timeDeltas`:[0,10]") ","
    HEADER (1, 1, 2) ","
    CHUNK (1, 200, "`nodes`:[" ROOT "," NODE (2, 1, "second") "],`samples`:[2,2,2,2]", ",`timeDeltas`:[0,4,4,4]") "]");
  /* clang-format on */

  bd_test_assert_folded (profile, "time", "first 10000\nlate 5000\nsecond 4000\n");
  g_assert_cmpint (profile->interval_ns, !=, 4000);
  bd_test_assert_warning (profile, "2 samples of the second were left out");
}

static void
test_doubtful_profiles (void)
{
  /* clang-format off */
  g_autoptr (BdProfile) profile = bd_test_load ("{`systemTraceEvents`:`# tracer: nop`,`traceEvents`:["
    HEADER (1, 1, 0) ","
    CHUNK (1, 9, "`nodes`:[" ROOT "],`samples`:[1,1]", ",`timeDeltas`:[1,8]") ","
    HEADER (1, 1, 2) ","
    CHUNK (1, 9, "`nodes`:[" ROOT "],`samples`:[1,1]", ",`timeDeltas`:[1,1]") ","
    CHUNK (2, 9, "`nodes`:[" ROOT "],`samples`:[1]", ",`timeDeltas`:[1]") "]}");
  /* clang-format on */

  bd_test_assert_folded (profile, "samples", "(root) 3\n");
  bd_test_assert_warning (profile, "Two profilers sampled a thread at the same time");
  bd_test_assert_warning (profile, "The start of a CPU profile is missing");
  bd_test_assert_warning (profile, "systemTraceEvents");
}

static void
test_stack_frames (void)
{
  const char *text =
      "{`traceEvents`:[{`ph`:`P`,`name`:`cycles`,`pid`:5,`tid`:6,`ts`:0,`sf`:`leaf`}],"
      "`samples`:[{`name`:`cycles`,`tid`:6,`ts`:`10`,`sf`:2,`weight`:`3`},"
      "{`name`:`misses`,`tid`:6,`ts`:11,`sf`:2}],"
      "`stackFrames`:{`leaf`:{`name`:`draw(app.js:3:9)`,`category`:`JavaScript`,`parent`:2},"
      "`1`:{`name`:`[root]`},`2`:{`name`:`main`,`parent`:`1`}}}";
  g_autoptr (BdProfile) profile = bd_test_load (text);

  assert_no_warnings (profile);
  g_assert_cmpuint (profile->n_tracks, ==, 1);
  bd_test_assert_folded (profile, "samples", "main 3\nmain;draw 1\n");
  bd_test_assert_folded (profile, "event:misses", "main 1\n");
  assert_robust (text);
}

/* Long enough to be built on the queue's thread. */
static GString *
write_long_trace (guint n_events)
{
  GString *text = g_string_new ("[");

  for (guint i = 0; i < n_events; i++)
    g_string_append_printf (
        text, "{`ph`:`X`,`name`:`%s`,`tid`:%u,`ts`:%u,`dur`:2,`args`:{`i`:%u}},",
        i % 10 == 0 ? "\\u0061" : "a name that is longer than most others", i % 2, i, i);

  return text;
}

static void
test_long_trace (void)
{
  g_autoptr (GString) text = write_long_trace (50000);
  g_autoptr (BdProfile) profile = bd_test_load (g_string_append_c (text, ']')->str);
  const BdTrack *track = bd_test_find_track (profile, "1");

  bd_test_assert_folded (profile, "time",
                         "a 10000000\na name that is longer than most others 90000000\n");
  g_assert_cmpuint (track->n_spans, ==, 25000);
  for (guint32 i = 0; i < track->n_spans; i++)
    g_assert_cmpint (
        bd_json_path_get_int (bd_profile_get_payload (profile, track->spans[i].payload), "i", -1),
        ==, 2 * i + 1);
}

static void
test_first_fault_is_reported (void)
{
  for (guint n_events = 1; n_events <= 50000; n_events *= 36)
    {
      g_autoptr (GString) text = write_long_trace (n_events);

      g_string_insert (text, 1, CHUNK (1, 1, "`samples`:[{}]", "") ",");
      bd_test_assert_refused (g_string_append (text, "nonsense")->str, "byte 1: in the “args”");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chrome-trace/spans", test_spans);
  g_test_add_func ("/chrome-trace/exact-times-and-ids", test_exact_times_and_ids);
  g_test_add_func ("/chrome-trace/edges-with-equal-times", test_edges_with_equal_times);
  g_test_add_func ("/chrome-trace/faulty-events", test_faulty_events);
  g_test_add_func ("/chrome-trace/open-ends", test_open_ends);
  g_test_add_func ("/chrome-trace/names", test_names);
  g_test_add_func ("/chrome-trace/roles", test_roles);
  g_test_add_func ("/chrome-trace/markers", test_markers);
  g_test_add_func ("/chrome-trace/flows", test_flows);
  g_test_add_func ("/chrome-trace/counters", test_counters);
  g_test_add_func ("/chrome-trace/profile-chunks", test_profile_chunks);
  g_test_add_func ("/chrome-trace/profiles-in-turn", test_profiles_in_turn);
  g_test_add_func ("/chrome-trace/stack-frames", test_stack_frames);
  g_test_add_func ("/chrome-trace/long-trace", test_long_trace);
  g_test_add_func ("/chrome-trace/first-fault-is-reported", test_first_fault_is_reported);
  g_test_add_func ("/chrome-trace/profiles-at-once", test_profiles_at_once);
  g_test_add_func ("/chrome-trace/doubtful-profiles", test_doubtful_profiles);
  return g_test_run ();
}
