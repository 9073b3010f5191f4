#include "bd-test.h"
#include "session/bd-first-query.h"

typedef struct
{
  const char *script; /* the file of the innermost frame; NULL for a native one */
  guint n_native_frames;
  guint n_busy;
  guint n_idle;
} Thread;

static void
add_thread (BdBuilder *builder, const Thread *thread)
{
  BdRows *rows = bd_track_builder_add_samples (bd_builder_add_track (builder));
  BdFunction native = { .name = bd_builder_add_string (builder, "engine") };
  BdStackIndex stack = BD_NONE;

  for (guint i = 0; i < thread->n_native_frames; i++)
    stack = bd_builder_add_stack (builder, stack, bd_builder_add_plain_frame (builder, &native, 0));

  if (thread->script != NULL)
    {
      BdFunction script = { .name = bd_builder_add_string (builder, "run"),
                            .file = bd_builder_add_string (builder, thread->script),
                            .flags = BD_FUNCTION_JS };

      stack =
          bd_builder_add_stack (builder, stack, bd_builder_add_plain_frame (builder, &script, 0));
    }

  bd_rows_measure_uniformly (rows, bd_builder_add_metric (builder, "samples", BD_UNIT_COUNT), 1);
  for (guint i = 0; i < thread->n_busy + thread->n_idle; i++)
    {
      bd_column_append (bd_builder_get_allocator (builder), &rows->stacks, stack);
      bd_column_append (bd_builder_get_allocator (builder), &rows->idle, i >= thread->n_busy);
    }
}

static BdQuery *
first_query (const Thread *threads, guint n_threads)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();

  bd_builder_set_format (builder, "test", "Test");
  for (guint i = 0; i < n_threads; i++)
    add_thread (builder, &threads[i]);

  g_autoptr (BdProfile) profile = bd_builder_finish (builder, NULL);

  return bd_query_new_first (profile);
}

static void
test_browser (void)
{
  const Thread threads[] = {
    { NULL, 20, 900, 0 },
    { "resource://browser.js", 20, 500, 0 },
    { "https://example.org/app.js", 20, 100, 50 },
    { "https://example.org/ad.js", 20, 10, 900 },
  };
  g_autoptr (BdQuery) query = first_query (threads, G_N_ELEMENTS (threads));

  g_assert_cmpuint (query->tracks->len, ==, 1);
  g_assert_true (bd_query_has_track (query, 2));
  g_assert_cmpint (query->frames, ==, BD_FRAMES_JS);
  g_assert_true (query->hide_idle);
}

static void
test_plain_script (void)
{
  const Thread threads[] = { { "file:///app.js", 1, 100, 0 }, { "file:///worker.js", 1, 50, 0 } };
  g_autoptr (BdQuery) query = first_query (threads, G_N_ELEMENTS (threads));

  g_assert_null (query->tracks);
  g_assert_cmpint (query->frames, ==, BD_FRAMES_ALL);
  g_assert_false (query->hide_idle);
}

/* A few samples in an embedded engine must not hide the program. */
static void
test_native_with_a_trace_of_script (void)
{
  const Thread threads[] = {
    { NULL, 20, 900, 0 },
    { NULL, 20, 900, 0 },
    { NULL, 20, 900, 0 },
    { "file:///config.js", 20, 3, 0 },
  };
  g_autoptr (BdQuery) query = first_query (threads, G_N_ELEMENTS (threads));

  g_assert_null (query->tracks);
  g_assert_cmpint (query->frames, ==, BD_FRAMES_ALL);
}

static void
test_only_idle (void)
{
  g_autoptr (BdQuery) query = first_query (&(Thread){ NULL, 1, 0, 10 }, 1);

  g_assert_false (query->hide_idle);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/first-query/browser", test_browser);
  g_test_add_func ("/first-query/plain-script", test_plain_script);
  g_test_add_func ("/first-query/native-with-a-trace-of-script",
                   test_native_with_a_trace_of_script);
  g_test_add_func ("/first-query/only-idle", test_only_idle);
  return g_test_run ();
}
