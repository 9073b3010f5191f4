#include "bd-test.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-box-labels.h"

#define X(name, ts, dur, rest) "{`ph`:`X`,`name`:`" name "`,`ts`:" #ts ",`dur`:" #dur rest "},"
#define EVENT(ph, name, ts, rest) "{`ph`:`" #ph "`,`name`:`" name "`,`ts`:" #ts rest "},"
#define DETAIL(text) ",`args`:{`detail`:`" text "`}"
#define INCLUDE(header, start, end)                                                                \
  EVENT (b, "Source", start, ",`cat`:`Source`,`id`:0" DETAIL (header))                             \
  EVENT (e, "Source", end, ",`cat`:`Source`,`id`:0")
#define STARTED(ts) EVENT (I, "TracingStartedInBrowser", ts, "")

/* Compares lines of "name origin length", in microseconds, for the spans of the first thread. */
static void
assert_spans (const BdProfile *profile, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const BdTrack *track = profile->tracks;

  for (const BdSpan *span = track->spans; span < track->spans + track->n_spans; span++)
    {
      BdFunctionIndex function = bd_profile_get_stack_function (profile, span->stack);
      g_autofree char *origin = bd_wording_origin (profile, function);

      g_string_append_printf (text, "%s [%s] %d\n",
                              bd_profile_get_function_name (profile, function), origin,
                              (int) ((span->end_ns - span->start_ns) / 1000));
    }

  g_assert_cmpstr (text->str, ==, expected);
}

static void
assert_robust (const char *text)
{
  g_autoptr (GBytes) bytes = bd_test_bytes (text);

  bd_test_assert_robust (bytes, TRUE);
}

/* @events is like "Ba0 Ea5 E-9", with a phase, a name or a dash for none, and a time. */
static BdProfile *
load_edges (const char *events)
{
  g_auto (GStrv) words = g_strsplit (events, " ", -1);
  g_autoptr (GString) text = g_string_new ("[");

  for (char **word = words; *word != NULL; word++)
    g_string_append_printf (text, "{`ph`:`%c`,`name`:`%.*s`,`ts`:%se-3},", (*word)[0],
                            (*word)[1] != '-', *word + 1, *word + 2);

  return bd_test_load (g_string_append_c (text, ']')->str);
}

static void
test_ends_match_by_name (void)
{
  static const struct
  {
    const char *events;
    const char *folded;
    gboolean has_lost_end;
  } cases[] = {
    { "Ba0 Bb1 Bc2 Ec4 Ea9 Bd20 Ed21", "a 6\na;b 1\na;b;c 2\nd 1\n", TRUE },
    { "Ba0 Bb0 Ea9 Bd20 Ed21", "a 9\nd 1\n", TRUE },
    { "Ba0 Bb1 Bc2 Eb4 E-9", "a 6\na;b 3\n", TRUE },
    { "Ba0 Bb1 Bc2 Eb4 Bc5 Ec6 Ea9", "a 5\na;b 3\na;c 1\n", TRUE },
    { "Ba0 Bb1 Ex4 Ey9", "a 6\na;b 3\n", FALSE },
    { "Ba0 Bb1 Ea4 Eb9", "a 1\nb 5\nb;a 3\n", FALSE },
    { "Ba0 Ba1 Ea2 Ea4", "a 3\na;a 1\n", FALSE },
    { "Ba0 Ba1 Ex2 Ea4", "a 3\na;a 1\n", FALSE },
    { "Ba0 Bb1 Ex4 E-9", "a 6\na;b 3\n", FALSE },
    { "Ba0 Ex2 Ba5 Ea6", "a 3\n", FALSE },
    { "Ba0 Bb1 Bc4 Ea4 E-6 Bd7 Ed8", "a 4\nc 2\nd 1\n", TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (BdProfile) profile = load_edges (cases[i].events);

      bd_test_assert_folded (profile, "time", cases[i].folded);
      if (cases[i].has_lost_end)
        bd_test_assert_warning (profile, "1 span has a beginning but no end");
      else
        g_assert_null (profile->warnings[0]);
    }
}

static void
test_many_lost_ends (void)
{
  g_autoptr (GString) events = g_string_new ("Ba0");

  for (guint time = 0; time < 3000; time += 10)
    g_string_append_printf (events, " Bb%u Bc%u Eb%u", time + 1, time + 2, time + 3);

  g_autoptr (BdProfile) profile = load_edges (g_string_append (events, " Ea3000")->str);

  bd_test_assert_folded (profile, "time", "a 2400\na;b 600\n");
  bd_test_assert_warning (profile, "300 spans have a beginning but no end");
}

static void
test_lost_ends_in_a_row (void)
{
  g_autoptr (GString) events = g_string_new ("Ba0");

  for (guint i = 0; i < 1000; i++)
    g_string_append (events, " Bb1");

  g_autoptr (BdProfile) profile = load_edges (g_string_append (events, " Ea9 Bc50 Ec51")->str);

  bd_test_assert_folded (profile, "time", "a 9\nc 1\n");
  bd_test_assert_warning (profile, "1000 spans have a beginning but no end");
}

static void
test_lost_begins (void)
{
  static const char *const cases[] = {
    "Ba0 Ex1 Bb2 Eb5 Ea9",
    "Ba0 Ex1 Bb2 E-5 E-9",
    "Ba0 Bb2 Ex3 Eb5 Ea9",
    "Ba0 Ex1 Bb2 Eb5 Ea9 Ba20",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (BdProfile) profile = load_edges (cases[i]);

      bd_test_assert_folded (profile, "time", "a 6\na;b 3\n");
      bd_test_assert_warning (profile, "1 span has an end but no beginning");
    }
}

/* clang-format off */

static void
test_open_spans_invent_no_time (void)
{
  const char *text = "["
    EVENT (B, "RunTask", 0, "") EVENT (B, "navigate", 1, "") X ("fetch", 2, 3, "")
    X ("RunTask", 100, 10, "") EVENT (B, "lost", 102, "")
    EVENT (B, "RunTask", 200, "") EVENT (I, "mark", 204, "")
    EVENT (B, "alone", 0, ",`tid`:2")
    X ("late", 900, 1, ",`tid`:3") "]";
  g_autoptr (BdProfile) profile = bd_test_load (text);

  bd_test_assert_folded (profile, "time",
                         "RunTask 15000\nRunTask;navigate 1000\nRunTask;navigate;fetch 3000\n"
                         "late 1000\n");
  bd_test_assert_warning (profile, "5 spans have a beginning but no end");
  assert_robust (text);
}

static void
test_chromium_strays (void)
{
  const char *text = "["
    X ("stray", 5, 40, "") EVENT (R, "old", 9, "") EVENT (s, "flow", 9, ",`id`:1")
    EVENT (b, "frame", 10, ",`id`:1") EVENT (e, "frame", 9000020, ",`id`:1")
    EVENT (C, "heap", 7, ",`args`:{`value`:1}") EVENT (C, "heap", 8, ",`args`:{`value`:2}")
    X ("early", 8990000, 100, "") STARTED (9000000) X ("task", 9000010, 100, "") "]";
  g_autoptr (BdProfile) profile = bd_test_load (text);

  bd_test_assert_folded (profile, "time", "early 100000\ntask 100000\n");
  bd_test_assert_warning (profile, "1 span is from long before the recording");
  g_assert_cmpint (profile->range.start_ns, ==, G_GINT64_CONSTANT (8990000000));
  g_assert_cmpuint (profile->tracks->n_markers, ==, 2);
  g_assert_cmpint (profile->tracks->markers->flags, ==, BD_MARKER_NO_START);
  g_assert_cmpuint (profile->counters->n_points, ==, 1);
  g_assert_cmpfloat (profile->counters->values[0], ==, 2);
  assert_robust (text);
}

static void
test_chromium_kinds_of_strays (void)
{
  static const char *const starts[] = {
    EVENT (B, "open", 5, "") STARTED (9000000),
    X ("long", 5, 3000000, "") STARTED (9000000),
    X ("short", 5, 40, "") EVENT (I, "TracingStartedInPage", 9000000, ""),
    X ("short", 5, 40, "") EVENT (I, "TracingStartedInPage", 1, "") STARTED (9000000),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    {
      g_autofree char *text = g_strconcat ("[", starts[i], X ("task", 9000010, 90, "") "]", NULL);
      g_autoptr (BdProfile) profile = bd_test_load (text);

      bd_test_assert_folded (profile, "time", "task 90000\n");
      bd_test_assert_warning (profile, "1 span is from long before the recording");
      g_assert_cmpint (profile->range.end_ns - profile->range.start_ns, ==, 100000);
    }
}

static void
test_chromium_work_before_start (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("[" X ("startup", 0, 2000000, "") STARTED (5000000) "]");

  bd_test_assert_folded (profile, "time", "startup 2000000000\n");
  g_assert_null (profile->warnings[0]);
}

static void
test_clang (void)
{
  const char *text = "{`traceEvents`:["
    EVENT (b, "Source", 20, ",`cat`:`Source`,`id`:0" DETAIL ("/inc/inner.h"))
    EVENT (e, "Source", 30, ",`cat`:`Source`,`id`:0")
    EVENT (b, "Source", 10, ",`cat`:`Source`,`id`:0" DETAIL ("/inc/outer.h"))
    EVENT (e, "Source", 40, ",`cat`:`Source`,`id`:0")
    X ("Source", 40, 5, DETAIL ("old.h"))
    X ("Parse", 50, 5, DETAIL ("/src/a.cc:12:3 <Spelling=/inc/m.h:1:9>"))
    X ("Instantiate", 60, 5, DETAIL ("Grid<2>::operator/"))
    X ("Pass", 70, 5, DETAIL ("(_ZN4Grid4fillEv)"))
    X ("Backend", 70, 5, "")
    X ("ExecuteCompiler", 1, 99, "")
    X ("Total Source", 0, 35, ",`tid`:1,`args`:{`count`:2,`avg ms`:0}") "]}";
  g_autoptr (BdProfile) profile = bd_test_load (text);

  g_assert_cmpuint (profile->n_tracks, ==, 1);
  g_assert_null (profile->warnings[0]);
  assert_spans (profile,
                "ExecuteCompiler [] 99\nSource [outer.h] 30\nSource [inner.h] 10\n"
                "Source [old.h] 5\nParse [a.cc:12] 5\nInstantiate [Grid<2>::operator/] 5\n"
                "Backend [] 5\nPass [Grid::fill] 5\n");
  assert_robust (text);
}

static void
test_clang_includes_that_start_together (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("["
    INCLUDE ("c.h", 10, 12) INCLUDE ("b.h", 10, 30) INCLUDE ("a.h", 10, 30)
    INCLUDE ("e.h", 30, 31) INCLUDE ("d.h", 30, 35) "]");

  assert_spans (profile,
                "Source [a.h] 20\nSource [b.h] 20\nSource [c.h] 2\n"
                "Source [d.h] 5\nSource [e.h] 1\n");
}

static void
test_llvm_is_known_by_shifted_sums (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("["
    X ("Pass", 100, 3, DETAIL ("f")) X ("Pass", 105, 4, DETAIL ("g"))
    X ("Total Pass", 100, 7, ",`tid`:1,`args`:{`count`:2,`avg ms`:0}") "]");

  g_assert_cmpuint (profile->n_tracks, ==, 1);
  assert_spans (profile, "Pass [f] 3\nPass [g] 4\n");
}

static void
test_habits_stay_with_their_writers (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("["
    X ("Total price", 0, 3, ",`args`:{`count`:2}")
    X ("load", 3, 3, ",`cat`:`Trace`,`args`:{`detail`:`x`,`path`:`y`,`filename`:`z`}")
    X ("CPU_TIME", 6, 3, "") "]");

  assert_spans (profile, "Total price [] 3\nload [] 3\nCPU_TIME [] 3\n");
}

static void
test_files_of_spans (void)
{
  g_autoptr (BdProfile) tsc = bd_test_load ("["
    X ("findSourceFile", 0, 9, ",`args`:{`fileName`:`/src/a.ts`}")
    EVENT (B, "checkSourceFile", 10, ",`args`:{`path`:`/src/b.ts`}")
    EVENT (E, "checkSourceFile", 15, "") "]");
  g_autoptr (BdProfile) py_spy = bd_test_load ("["
    X ("<module>", 0, 9, ",`cat`:`py-spy`,`args`:{`filename`:`app.py`,`line`:4}") "]");

  BdFunctionIndex first = bd_profile_get_stack_function (tsc, tsc->tracks->spans->stack);

  assert_spans (tsc, "findSourceFile [a.ts] 9\ncheckSourceFile [b.ts] 5\n");
  g_assert_cmpstr (bd_box_labels_get (tsc, first), ==, "findSourceFile a.ts");
  assert_spans (py_spy, "<module> [app.py] 9\n");
}

static void
test_pytorch_session (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("["
    X ("PyTorch Profiler (0)", 0, 50, ",`cat`:`Trace`,`pid`:`Spans`,`tid`:`PyTorch Profiler`")
    X ("nets\\utils\\relu.py", 10, 5, "") "]");

  g_assert_cmpuint (profile->n_tracks, ==, 1);
  g_assert_cmpint (profile->range.end_ns - profile->range.start_ns, ==, 50000);
  assert_spans (profile, "nets\\utils\\relu.py [] 5\n");
}

static void
test_dotnet_leaves (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("["
    EVENT (B, "Sum", 0, ",`cat`:`sampleEvent`") EVENT (B, "CPU_TIME", 0, ",`cat`:`sampleEvent`")
    EVENT (E, "CPU_TIME", 4, ",`cat`:`sampleEvent`") EVENT (E, "Sum", 4, ",`cat`:`sampleEvent`") "]");

  assert_spans (profile, "Sum [] 4\n");
}

static void
test_spare_commas (void)
{
  g_autoptr (BdProfile) list = bd_test_load ("[\n,\n" X ("a", 0, 2, "") "," X ("b", 2, 1, "") "]");
  g_autoptr (BdProfile) object = bd_test_load ("{`traceEvents`:[," X ("a", 0, 2, "") "]}");

  assert_spans (list, "a [] 2\nb [] 1\n");
  assert_spans (object, "a [] 2\n");
}

/* clang-format on */

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/trace-writers/ends-match-by-name", test_ends_match_by_name);
  g_test_add_func ("/trace-writers/many-lost-ends", test_many_lost_ends);
  g_test_add_func ("/trace-writers/lost-ends-in-a-row", test_lost_ends_in_a_row);
  g_test_add_func ("/trace-writers/lost-begins", test_lost_begins);
  g_test_add_func ("/trace-writers/open-spans-invent-no-time", test_open_spans_invent_no_time);
  g_test_add_func ("/trace-writers/chromium-strays", test_chromium_strays);
  g_test_add_func ("/trace-writers/chromium-kinds-of-strays", test_chromium_kinds_of_strays);
  g_test_add_func ("/trace-writers/chromium-work-before-start", test_chromium_work_before_start);
  g_test_add_func ("/trace-writers/clang", test_clang);
  g_test_add_func ("/trace-writers/clang-includes-that-start-together",
                   test_clang_includes_that_start_together);
  g_test_add_func ("/trace-writers/llvm-is-known-by-shifted-sums",
                   test_llvm_is_known_by_shifted_sums);
  g_test_add_func ("/trace-writers/habits-stay-with-their-writers",
                   test_habits_stay_with_their_writers);
  g_test_add_func ("/trace-writers/files-of-spans", test_files_of_spans);
  g_test_add_func ("/trace-writers/pytorch-session", test_pytorch_session);
  g_test_add_func ("/trace-writers/dotnet-leaves", test_dotnet_leaves);
  g_test_add_func ("/trace-writers/spare-commas", test_spare_commas);

  return g_test_run ();
}
