#include "bd-test.h"

/* Writes a trace of one renderer thread. Times are microseconds. */
typedef struct
{
  GString *events;
  GString *nodes;
  GString *samples;
  GString *deltas;
  GString *trace_ids;
  GHashTable *node_ids; /* by stack, as in "a;b" */
  int last_sample;
} Trace;

static Trace
trace_new (void)
{
  return (
      Trace){ g_string_new (NULL), g_string_new (NULL),
              g_string_new (NULL), g_string_new (NULL),
              g_string_new (NULL), g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
}

static const char *
get_comma (const GString *list)
{
  return list->len > 0 ? "," : "";
}

static int
ensure_node (Trace *self, const char *stack)
{
  int id = GPOINTER_TO_INT (g_hash_table_lookup (self->node_ids, stack));
  const char *last = strrchr (stack, ';');

  if (id != 0)
    return id;

  g_autofree char *callers = last != NULL ? g_strndup (stack, (gsize) (last - stack)) : NULL;
  int parent = callers != NULL ? ensure_node (self, callers) : 1;
  const char *name = last != NULL ? last + 1 : stack;

  id = (int) g_hash_table_size (self->node_ids) + 2;
  g_hash_table_insert (self->node_ids, g_strdup (stack), GINT_TO_POINTER (id));
  g_string_append_printf (self->nodes,
                          ",{`id`:%d,`parent`:%d,`callFrame`:{`functionName`:`%s`,`url`:`%s`}}", id,
                          parent, name, name[0] == '(' ? "" : "https://example.com/app.js");
  return id;
}

static void
add_sample (Trace *self, int time, const char *stack)
{
  g_string_append_printf (self->samples, "%s%d", get_comma (self->samples),
                          ensure_node (self, stack));
  g_string_append_printf (self->deltas, "%s%d", get_comma (self->deltas), time - self->last_sample);
  self->last_sample = time;
}

/* @callers is the span's exact stack, or NULL. */
static void
add_span (Trace *self, const char *name, int start, int end, const char *callers)
{
  int id = callers != NULL ? (int) self->events->len + 1 : 0;

  g_string_append_printf (self->events,
                          "{`ph`:`X`,`cat`:`devtools.timeline`,`name`:`%s`,`ts`:%d,`dur`:%d,"
                          "`args`:{`data`:{`sampleTraceId`:%d}}},",
                          name, start, end - start, id);
  if (callers != NULL)
    g_string_append_printf (self->trace_ids, "%s`%d`:%d", get_comma (self->trace_ids), id,
                            ensure_node (self, callers));
}

static BdProfile *
trace_finish (Trace *self)
{
  g_autofree char *text = g_strdup_printf (
      "[%s{`ph`:`P`,`name`:`Profile`,`id`:1,`ts`:0,`args`:{`data`:{`startTime`:0}}},"
      "{`ph`:`P`,`name`:`ProfileChunk`,`id`:1,`ts`:1,`args`:{`data`:{`timeDeltas`:[%s],"
      "`cpuProfile`:{`nodes`:[{`id`:1,`callFrame`:{`functionName`:`(root)`}}%s],`samples`:[%s],"
      "`trace_ids`:{%s}}}}}]",
      self->events->str, self->deltas->str, self->nodes->str, self->samples->str,
      self->trace_ids->str);

  g_string_free (self->events, TRUE);
  g_string_free (self->nodes, TRUE);
  g_string_free (self->samples, TRUE);
  g_string_free (self->deltas, TRUE);
  g_string_free (self->trace_ids, TRUE);
  g_hash_table_unref (self->node_ids);
  return bd_test_load (text);
}

/* @spans is like "RunTask 0 100, Layout 10 20 a;b", with any exact stack last, and @samples like
 * "5 a, 9 a;b". `(program)` is written as "-", and `(garbage collector)` as "gc".
 */
static BdProfile *
load (const char *spans, const char *samples)
{
  g_auto (GStrv) span_list = g_strsplit (spans, ", ", -1);
  g_auto (GStrv) sample_list = g_strsplit (samples, ", ", -1);
  Trace trace = trace_new ();

  for (GStrv span = span_list; *span != NULL; span++)
    {
      g_auto (GStrv) words = g_strsplit (*span, " ", -1);

      add_span (&trace, words[0], (int) g_ascii_strtoll (words[1], NULL, 10),
                (int) g_ascii_strtoll (words[2], NULL, 10), words[3]);
    }

  for (GStrv sample = sample_list; *sample != NULL; sample++)
    {
      const char *stack = strchr (*sample, ' ') + 1;

      add_sample (&trace, (int) g_ascii_strtoll (*sample, NULL, 10),
                  g_str_equal (stack, "-")    ? "(program)"
                  : g_str_equal (stack, "gc") ? "(garbage collector)"
                                              : stack);
    }

  return trace_finish (&trace);
}

static void
assert_activity (const char *spans, const char *samples, const char *expected)
{
  g_autoptr (BdProfile) profile = load (spans, samples);

  bd_test_assert_folded (profile, NULL, expected);
}

static void
test_forced_layout (void)
{
  const char *expected = "RunTask 20000\n"
                         "RunTask;FunctionCall 10000\n"
                         "RunTask;FunctionCall;a 30000\n"
                         "RunTask;FunctionCall;a;b 20000\n"
                         "RunTask;FunctionCall;a;b;Layout 20000\n";

  assert_activity ("RunTask 0 100, FunctionCall 10 90, Layout 40 60",
                   "20 a, 30 a;b, 50 a;b, 70 a, 95 -", expected);
}

/* No sample shows the caller before the layout begins. */
static void
test_late_caller (void)
{
  const char *expected = "FunctionCall 10000\n"
                         "FunctionCall;a;b 30000\n"
                         "FunctionCall;a;c 40000\n"
                         "FunctionCall;a;c;Layout 20000\n";

  assert_activity ("FunctionCall 0 100, Layout 40 60", "10 a;b, 50 a;c", expected);
  assert_activity ("FunctionCall 0 100, Layout 40 60 a;c", "10 a;b", expected);
}

/* The frames that were sampled before a callback must not swallow its own. */
static void
test_stale_frames (void)
{
  assert_activity ("RunMicrotasks 0 100, v8.callFunction 19 91, FunctionCall 20 90",
                   "10 x;y;z, 30 a, 50 a;b",
                   "RunMicrotasks 10000\n"
                   "RunMicrotasks;FunctionCall 10000\n"
                   "RunMicrotasks;FunctionCall;a 20000\n"
                   "RunMicrotasks;FunctionCall;a;b 40000\n"
                   "RunMicrotasks;x;y;z 20000\n");
}

static void
test_event_from_script (void)
{
  assert_activity ("FunctionCall 0 100, EventDispatch 20 80, FunctionCall 30 70 a;click",
                   "0 a;b, 40 a;click;handler, 75 a;click, 80 a",
                   "FunctionCall;a 20000\n"
                   "FunctionCall;a;b 20000\n"
                   "FunctionCall;a;click;EventDispatch 20000\n"
                   "FunctionCall;a;click;EventDispatch;FunctionCall 10000\n"
                   "FunctionCall;a;click;EventDispatch;FunctionCall;handler 30000\n");
}

static void
test_samples_without_script (void)
{
  /* One is a failure to walk the stack, but two are not. */
  assert_activity ("FunctionCall 0 100", "0 a;b, 10 -, 20 a, 30 -, 40 -, 50 a",
                   "FunctionCall 20000\nFunctionCall;a 60000\nFunctionCall;a;b 20000\n");
  assert_activity ("FunctionCall 0 100, MinorGC 20 60, V8.GC_SCAVENGER 25 55", "0 a, 30 gc, 61 gc",
                   "FunctionCall;a 60000\nFunctionCall;a;MinorGC 40000\n");
}

static void
test_tasks (void)
{
  /* A task has one frame under any name, and closes the frames before it. */
  assert_activity (
      "ThreadControllerImpl::RunTask 0 50, RunTask 1 49, Detail 5 9, ThreadControllerImpl::RunTask 50 100, Detail 200 300",
      "10 a", "RunTask 61000\nRunTask;a 39000\n");

  /* Script outside all spans counts between two samples, but not for a lone one. */
  assert_activity ("RunTask 100 200", "0 a, 30 a, 60 a;b, 201 c, 300 (idle)",
                   "RunTask 100000\na 60000\n");
}

static void
test_default (void)
{
  g_autoptr (BdProfile) spans_only = load ("RunTask 0 100, Detail 10 20", "");
  g_autoptr (BdProfile) other_writer = bd_test_load ("[{`ph`:`X`,`name`:`Layout`,`ts`:0,`dur`:5}]");

  bd_test_assert_folded (spans_only, NULL, "RunTask 90000\nRunTask;Detail 10000\n");
  bd_test_assert_folded (spans_only, BD_METRIC_ACTIVITY, "RunTask 100000\n");
  g_assert_cmpuint (bd_profile_find_metric (other_writer, BD_METRIC_ACTIVITY), ==, BD_NONE);
}

static const char *
pick (GRand *rand, const char *const *choices, gsize n_choices)
{
  return choices[g_rand_int_range (rand, 0, (int) n_choices)];
}

static const char *
pick_script (GRand *rand)
{
  static const char *const stacks[] = { "a", "a;b", "a;b;c", "a;a;c", "d", "d;b" };

  return pick (rand, stacks, G_N_ELEMENTS (stacks));
}

static void
add_random_spans (Trace *trace, GRand *rand, int start, int end, guint depth)
{
  static const char *const names[] = {
    "FunctionCall", "EventDispatch", "RunMicrotasks",   "Layout",        "MinorGC", "ParseHTML",
    "TimerFire",    "RunTask",       "v8.callFunction", "V8.StackGuard", "Detail",
  };

  while (depth < 5 && start < end && g_rand_int_range (rand, 0, 4) > 0)
    {
      start = g_rand_int_range (rand, start, end);

      int stop = g_rand_int_range (rand, start, end + 1);

      add_span (trace, pick (rand, names, G_N_ELEMENTS (names)), start, stop,
                g_rand_boolean (rand) && start < stop ? pick_script (rand) : NULL);
      add_random_spans (trace, rand, start, stop, depth + 1);
      start = stop;
    }
}

static double
sum_activity (const BdProfile *profile, int from, int to)
{
  g_autoptr (BdQuery) query = bd_test_query (profile, BD_METRIC_ACTIVITY);

  query->range = (BdRange){ from * (gint64) 1000, to * (gint64) 1000 };

  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);

  return breakdown->total;
}

static void
test_adds_up_to_tasks (void)
{
  static const char *const others[] = { "(program)", "(idle)", "(garbage collector)" };

  for (guint32 seed = 0; seed < 200; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      Trace trace = trace_new ();
      int starts[8], ends[8];
      int time = 0;

      for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
        {
          starts[i] = time + g_rand_int_range (rand, 0, 3) * g_rand_int_range (rand, 2, 30);
          if (starts[i] > time)
            add_sample (&trace, time + 1, g_rand_boolean (rand) ? pick_script (rand) : "(idle)");

          ends[i] = starts[i] + g_rand_int_range (rand, 1, 200);
          add_span (&trace, "RunTask", starts[i], ends[i], NULL);
          add_random_spans (&trace, rand, starts[i], ends[i], 0);
          for (time = starts[i]; time < ends[i]; time += g_rand_int_range (rand, 1, 40))
            add_sample (&trace, time,
                        g_rand_int_range (rand, 0, 3) > 0
                            ? pick_script (rand)
                            : pick (rand, others, G_N_ELEMENTS (others)));
          time = ends[i];
        }

      g_autoptr (BdProfile) profile = trace_finish (&trace);

      for (guint round = 0; round < 20; round++)
        {
          int from = round == 0 ? 0 : g_rand_int_range (rand, 0, time);
          int to = round == 0 ? time + 1 : g_rand_int_range (rand, from, time + 10);
          int expected = 0;

          for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
            expected += MAX (MIN (ends[i], to) - MAX (starts[i], from), 0);
          g_assert_cmpfloat_with_epsilon (sum_activity (profile, from, to), expected * 1000.0,
                                          1e-3);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/activity/forced-layout", test_forced_layout);
  g_test_add_func ("/activity/late-caller", test_late_caller);
  g_test_add_func ("/activity/stale-frames", test_stale_frames);
  g_test_add_func ("/activity/event-from-script", test_event_from_script);
  g_test_add_func ("/activity/samples-without-script", test_samples_without_script);
  g_test_add_func ("/activity/tasks", test_tasks);
  g_test_add_func ("/activity/default", test_default);
  g_test_add_func ("/activity/adds-up-to-tasks", test_adds_up_to_tasks);
  return g_test_run ();
}
