/* Whatever a window was doing, nothing of it is left once it has closed. The tests count live
 * objects, GTK's included. With `-m thorough`, /window/rounds runs 100 rounds and reports memory.
 */

#include <unistd.h>

#include "app/bd-application.h"
#include "app/window/bd-window.h"
#include "bd-census.h"

#define POLL_MS 10
#define PATIENCE_S 30
#define TOOLTIP_DELAY_S 0.6

#define TRACE "chromium-click.json.gz"
#define ALLOCATIONS "firefox-gc.json.gz"
#define PPROF "go-wordcount.pprof"

static GtkApplication *application;

static gboolean
wake_cb (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

static void
turn_loop (void)
{
  guint source = g_timeout_add (POLL_MS, wake_cb, NULL);

  g_main_context_iteration (NULL, TRUE);
  g_source_remove (source);
}

static BdDocument *
get_front (BdWindow *window)
{
  return bd_open_documents_get_front (bd_window_get_documents (window));
}

static void
activate (BdWindow *window, const char *detailed_action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  g_assert_true (g_action_parse_detailed_name (detailed_action, &name, &target, NULL));
  if (!g_action_group_get_action_enabled (G_ACTION_GROUP (window), name))
    g_error ("%s is not enabled", name);
  g_action_group_activate_action (G_ACTION_GROUP (window), name, target);
}

static gboolean
is_loading (BdWindow *window)
{
  g_autoptr (GVariant) status = g_action_group_get_action_state (G_ACTION_GROUP (window), "status");

  return g_str_equal (g_variant_get_string (status, NULL), "loading");
}

static void
settle (BdWindow *window)
{
  activate (window, "status");
  while (is_loading (window))
    turn_loop ();
}

static void
perform (BdWindow *window, const char *detailed_actions)
{
  g_auto (GStrv) actions = g_strsplit (detailed_actions, " ", -1);

  for (GStrv action = actions; *action != NULL; action++)
    {
      activate (window, *action);
      settle (window);
    }
}

static char *
find_example (const char *name)
{
  return g_test_build_filename (G_TEST_DIST, "..", "data", "examples", name, NULL);
}

static void
start_loading (BdWindow *window, const char *example)
{
  g_autofree char *path = find_example (example);

  bd_opener_open (bd_window_get_opener (window), (const char *[]){ path, NULL });
}

static BdWindow *
open_window (const char *example)
{
  BdWindow *window = bd_window_new (application);

  gtk_window_set_default_size (GTK_WINDOW (window), 1024, 600);
  if (example != NULL)
    start_loading (window, example);
  gtk_window_present (GTK_WINDOW (window));
  settle (window);
  return window;
}

static gboolean
is_ours (GType type)
{
  return g_str_has_prefix (g_type_name (type), "Bd") || type == G_TYPE_TASK;
}

/* Fonts, icons and styles do not: they are in caches that outlive it. */
static gboolean
belongs_to_a_window (GType type)
{
  return is_ours (type) || g_type_is_a (type, GTK_TYPE_WIDGET) ||
         g_type_is_a (type, GTK_TYPE_EVENT_CONTROLLER) || g_type_is_a (type, G_TYPE_MENU_MODEL) ||
         g_type_is_a (type, G_TYPE_ACTION) || g_type_is_a (type, G_TYPE_FILE_MONITOR) ||
         g_type_is_a (type, GTK_TYPE_TEXT_BUFFER) || type == ADW_TYPE_TOAST;
}

/* Cancelled workers and GTK's own timers let go a little later. */
static void
assert_no_survivors (const BdCensus *before, BdCensusFilter filter)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autofree char *survivors = NULL;

  do
    {
      turn_loop ();
      g_free (survivors);
      survivors = bd_census_describe_growth (before, filter);
    }
  while (*survivors != '\0' && g_timer_elapsed (timer, NULL) < PATIENCE_S);

  g_assert_cmpstr (survivors, ==, "");
}

static void
close_and_count (BdWindow *window, const BdCensus *before)
{
  activate (window, "close");
  assert_no_survivors (before, belongs_to_a_window);
}

static guint64
read_resident_kb (void)
{
  g_autofree char *sizes = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/statm", &sizes, NULL, NULL));
  return g_ascii_strtoull (strchr (sizes, ' '), NULL, 10) * (guint64) sysconf (_SC_PAGESIZE) / 1024;
}

static void
test_rounds (void)
{
  g_autoptr (BdCensus) before = bd_census_take ();

  close_and_count (open_window (NULL), before);
  for (int round = 1; round <= (g_test_thorough () ? 100 : 2); round++)
    {
      BdWindow *window = open_window (TRACE);

      perform (window, "view::tree view::functions view::chart view::markers view::backtrack");
      close_and_count (window, before);
      if (round % 10 == 0)
        g_test_message ("Round %d: %" G_GUINT64_FORMAT " kB resident", round, read_resident_kb ());
    }
}

static void
test_views (void)
{
  g_autoptr (BdCensus) before = bd_census_take ();
  BdWindow *window = open_window (TRACE);

  perform (
      window,
      "search::e next-match show-source view::markers markers-section::summary "
      "markers-section::network markers-section::jank view::flame transform::focus copy-name undo");
  perform (
      window,
      "view::backtrack backtrack-section::kinds backtrack-without::network backtrack-budget::total=1");
  start_loading (window, ALLOCATIONS);
  perform (window, "view::allocations next-collection allocations-view::flame merge-runs");
  close_and_count (window, before);
}

/* The view that had the focus is hidden, and then hidden again before GTK has moved the focus. */
static void
test_hasty_switches (void)
{
  static const char *const views[] = { "view::allocations", "view::tree", "view::backtrack",
                                       "view::allocations" };
  g_autoptr (BdCensus) before = bd_census_take ();
  BdWindow *window = open_window (TRACE);

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    activate (window, views[i]);
  start_loading (window, "missing");
  settle (window);
  perform (window, "cancel");
  g_assert_nonnull (
      gtk_widget_get_ancestor (gtk_window_get_focus (GTK_WINDOW (window)), BD_TYPE_PAGE));
  close_and_count (window, before);
}

static void
test_comparison (void)
{
  g_autoptr (BdCensus) before = bd_census_take ();
  BdWindow *window = open_window (TRACE);

  perform (window, "compare-versions compare-timelines compare-view::flame compare-view::stacked "
                   "compare-view::calls compare-view::path swap-sides side::a view::compare");
  close_and_count (window, before);
}

static void
test_heap (void)
{
  g_autoptr (BdCensus) before = bd_census_take ();
  BdWindow *window = open_window ("../../tests/fuzz/inputs/heapsnapshot/seed-1");

  perform (window, "heap-select::Entry heap-listing::duplicates compare-versions "
                   "compare-heap-listing::detached swap-sides side::a view::compare");
  close_and_count (window, before);
}

/* GTK 4.8 starts its tooltip's timer when a popover grabs the pointer, and warns if the popover has
 * been destroyed when that runs out.
 */
static void
outlast_tooltip (void)
{
  g_autoptr (GTimer) timer = g_timer_new ();

  while (g_timer_elapsed (timer, NULL) < TOOLTIP_DELAY_S)
    turn_loop ();
  turn_loop ();
}

static void
open_context_menu (BdWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (window));
  GtkWidget *table = gtk_widget_get_ancestor (focus, BD_TYPE_TABLE);

  if (table != NULL)
    g_signal_emit_by_name (table, "context-menu", 0, 20.0, 20.0);
  else
    g_signal_emit_by_name (focus, "context-menu", 20.0, 20.0);

  settle (window);
  gtk_popover_popdown (
      GTK_POPOVER (gtk_widget_get_native (gtk_window_get_focus (GTK_WINDOW (window)))));
  settle (window);
}

static BdWindow *
use_menus (void)
{
  static const char *const views[] = { "view::tree", "view::chart", "view::markers" };
  BdWindow *window = open_window (TRACE);

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    {
      perform (window, views[i]);
      open_context_menu (window);
    }
  perform (window, "choose-threads");
  outlast_tooltip ();

  return window;
}

static BdWindow *
use_dialogs (void)
{
  BdWindow *window = open_window (PPROF);

  perform (window, "show-libraries edit about show-shortcuts show-warnings transform::only");
  return window;
}

/* GTK's tooltip, and the menus and dialogs that all windows share, are made on first use. */
static void
use_once (BdWindow *(*use) (void) )
{
  g_autoptr (BdCensus) before = bd_census_take ();

  activate (use (), "close");
  assert_no_survivors (before, is_ours);
}

static void
test_menus (void)
{
  g_autoptr (BdCensus) before = bd_census_take ();

  close_and_count (use_menus (), before);
}

static void
test_dialogs (void)
{
  use_once (use_dialogs);

  g_autoptr (BdCensus) before = bd_census_take ();

  close_and_count (use_dialogs (), before);
}

/* GTK's own file dialog leaves some of its widgets behind. */
static void
test_chooser (void)
{
  g_autoptr (BdCensus) before = bd_census_take ();
  BdWindow *window = open_window (PPROF);

  perform (window, "open");
  activate (window, "close");
  assert_no_survivors (before, is_ours);
}

/* A result reaches the window through the main loop, so until that runs the work is under way. */
typedef void (*StartFunc) (BdWindow *window);

static void
start_load (BdWindow *window)
{
  start_loading (window, ALLOCATIONS);
  g_assert_true (bd_open_documents_is_loading (bd_window_get_documents (window)));
}

static void
start_query (BdWindow *window)
{
  activate (window, "invert");
  activate (window, "view::chart");
  g_assert_true (bd_base_document_is_busy (get_front (window)));
}

static void
start_symbolication (BdWindow *window)
{
  bd_symbol_finder_start (bd_window_get_symbols (window));
  g_assert_true (bd_document_is_symbolicating (get_front (window)));
}

static void
start_edit (BdWindow *window)
{
  activate (window, "merge-runs");
  g_assert_true (bd_base_document_is_busy (get_front (window)));
}

static void
start_comparison (BdWindow *window)
{
  activate (window, "compare-ranges");
  g_assert_true (bd_base_document_is_busy (
      bd_open_documents_get_comparison (bd_window_get_documents (window))));
}

typedef struct
{
  const char *name;
  StartFunc start;
} Work;

static const Work works[] = {
  { "load", start_load },
  { "query", start_query },
  { "symbolication", start_symbolication },
  { "edit", start_edit },
  { "comparison", start_comparison },
};

static void
test_close_during (gconstpointer work)
{
  g_autoptr (BdCensus) before = bd_census_take ();
  BdWindow *window = open_window (TRACE);

  ((const Work *) work)->start (window);
  close_and_count (window, before);
}

/* The other file is at hand first without a load, which the work cannot overtake, and then by one.
 */
static void
test_open_during (gconstpointer data)
{
  const Work *work = data;
  g_autoptr (BdCensus) before = bd_census_take ();
  BdWindow *window = open_window (TRACE);
  const BdProfile *profile = bd_document_get_profile (get_front (window));
  g_autoptr (BdQuery) query = bd_query_new (profile);
  BdDocument *other = bd_document_new (TRACE, profile, query);

  work->start (window);
  g_action_group_activate_action (G_ACTION_GROUP (window), "cancel", NULL);
  bd_open_documents_show (bd_window_get_documents (window), other);
  g_object_unref (other);
  settle (window);
  g_assert_true (get_front (window) == other);
  g_assert_true (bd_query_equal (bd_document_get_result (other)->query, query));

  work->start (window);
  start_loading (window, PPROF);
  settle (window);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, PPROF);
  g_assert_true (bd_document_get_result (get_front (window))->breakdown->profile ==
                 bd_document_get_profile (get_front (window)));
  close_and_count (window, before);
}

int
main (int argc, char **argv)
{
  bd_census_begin ();
  g_test_init (&argc, &argv, NULL);
  application = GTK_APPLICATION (bd_application_new ());
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));

  use_once (use_menus);

  g_test_add_func ("/window/rounds", test_rounds);
  g_test_add_func ("/window/views", test_views);
  g_test_add_func ("/window/hasty-switches", test_hasty_switches);
  g_test_add_func ("/window/comparison", test_comparison);
  g_test_add_func ("/window/heap", test_heap);
  g_test_add_func ("/window/menus", test_menus);
  g_test_add_func ("/window/dialogs", test_dialogs);
  for (const Work *work = works; work < works + G_N_ELEMENTS (works); work++)
    {
      g_autofree char *closing = g_strconcat ("/during/", work->name, "/close", NULL);
      g_autofree char *opening = g_strconcat ("/during/", work->name, "/open", NULL);

      g_test_add_data_func (closing, work, test_close_during);
      g_test_add_data_func (opening, work, test_open_during);
    }
  g_test_add_func ("/chooser/close-beneath", test_chooser);

  return g_test_run ();
}
