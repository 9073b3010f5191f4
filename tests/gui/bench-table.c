/* Times tables in a 1920x1080 window: tests/gui/with-display build/tests/gui/bench-table
 *
 * Figures are the main thread's CPU time, and include GTK's layout and rendering.
 */
#include <adwaita.h>
#include <time.h>

#include "bd-test.h"
#include "widgets/table/bd-call-tree-view.h"

#define N_FRAMES 40

static GtkWindow *window;

static double
now_ms (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static void
draw_frame (void)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  gint64 frame = gdk_frame_clock_get_frame_counter (clock);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_PAINT);
  while (gdk_frame_clock_get_frame_counter (clock) == frame)
    g_main_context_iteration (NULL, TRUE);
}

static void
report (const char *what, double start_ms)
{
  draw_frame ();
  g_print ("  %-32s %7.1f ms\n", what, now_ms () - start_ms);
}

static void
time_scrolling (BdTable *table, const char *what, guint32 step)
{
  double start_ms = now_ms ();

  for (guint32 i = 0; i < N_FRAMES; i++)
    {
      GtkWidget *scroller =
          gtk_widget_get_prev_sibling (gtk_widget_get_last_child (GTK_WIDGET (table)));
      GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller));

      gtk_adjustment_set_value (scroll,
                                (double) i * step * gtk_adjustment_get_step_increment (scroll));
      draw_frame ();
    }

  g_print ("  %-32s %7.1f ms\n", what, (now_ms () - start_ms) / N_FRAMES);
}

static void
time_frames (BdTable *table)
{
  time_scrolling (table, "a frame of scrolling", 3);
  time_scrolling (table, "a frame with all rows new", bd_table_get_n_rows (table) / N_FRAMES);
}

static void
time_tree (const char *title, const char *stacks, gboolean inverted)
{
  g_autoptr (BdProfile) profile = bd_test_load (stacks);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, inverted, NULL);
  g_autoptr (BdCallTree) next = bd_call_tree_new (breakdown, NULL, inverted, NULL);
  BdCallTreeView *view = BD_CALL_TREE_VIEW (bd_call_tree_view_new ());
  BdTable *table = bd_call_tree_view_get_table (view);

  gtk_window_set_child (window, GTK_WIDGET (view));
  draw_frame ();
  g_print ("%s\n", title);

  double start_ms = now_ms ();

  bd_call_tree_view_set_tree (view, tree);
  report ("open", start_ms);

  bd_call_tree_view_select (view, bd_table_get_item (table, 0));
  start_ms = now_ms ();
  gtk_widget_activate_action (GTK_WIDGET (table), "table.expand-subtree", NULL);
  report ("expand all below the first row", start_ms);

  start_ms = now_ms ();
  bd_call_tree_view_set_tree (view, next);
  report ("a new tree, keeping the place", start_ms);

  start_ms = now_ms ();
  bd_table_set_sort (table, (BdSortOrder){ 4, FALSE });
  report ("sort by name", start_ms);
  time_frames (table);
}

static BdCell
get_cell (gpointer data, BdItem item, guint column)
{
  double cost = (item * 2654435761u + column * 40503u) % 1000000 * 1e3;

  return column < 2 ? bd_cell_cost (cost, 1e9, BD_UNIT_NS)
                    : bd_cell_take_text (g_strdup_printf ("mozilla::dom::Function%u", item),
                                         g_strdup ("libxul.so"));
}

static void
time_flat (void)
{
  static const BdTableColumn columns[] = { { "total", 0, BD_TABLE_COST, "Total" },
                                           { "self", 1, BD_TABLE_COST, "Self" },
                                           { "name", 2, BD_TABLE_TEXT, "Name" },
                                           { NULL } };
  static const BdShownColumn shown[] = { { "total" }, { "self" }, { "name" }, { NULL } };
  static const BdTableSource source = { get_cell, .columns = columns };
  BdTable *table = bd_table_new ("Rows", &source, shown);

  gtk_window_set_child (window, GTK_WIDGET (table));
  draw_frame ();
  g_print ("1,000,000 rows\n");

  double start_ms = now_ms ();

  bd_table_set_rows (table, NULL, 1000000);
  report ("open", start_ms);

  start_ms = now_ms ();
  bd_table_set_sort (table, (BdSortOrder){ 0, TRUE });
  report ("sort by number", start_ms);
  time_frames (table);
}

int
main (void)
{
  g_autoptr (GString) wide = g_string_new (NULL);
  g_autoptr (GString) deep = g_string_new (NULL);

  for (int i = 0; i < 200000; i++)
    g_string_append_printf (wide, "main;caller%d;leaf%d %d\n", i, i, 1 + i * 7919 % 1000);
  for (int i = 0; i < 2000; i++)
    g_string_append_printf (deep, "level%d%s", i, i < 1999 ? ";" : " 1\n");

  adw_init ();
  window = g_object_new (GTK_TYPE_WINDOW, "default-width", 1920, "default-height", 1080, NULL);
  gtk_window_present (window);

  time_flat ();
  time_tree ("200,000 siblings with a child each", wide->str, FALSE);
  time_tree ("The same, inverted", wide->str, TRUE);
  time_tree ("Depth 2,000", deep->str, FALSE);
  gtk_window_destroy (window);
  return 0;
}
