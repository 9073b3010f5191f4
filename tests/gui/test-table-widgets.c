#include <adwaita.h>
#include <string.h>

#include "bd-test.h"
#include "report/wording/bd-diagnostic-text.h"
#include "widgets/bd-details-pane.h"
#include "widgets/bd-details-parts.h"
#include "widgets/table/bd-call-tree-view.h"
#include "widgets/time/bd-thread-picker.h"

static const char stacks[] = "main;parse;read_header 10\n"
                             "main;parse;read_body 50\n"
                             "main;render;draw 30\n"
                             "main;=cleanup<b> 10\n";

static void
draw_frame (GtkWindow *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  gint64 frame = gdk_frame_clock_get_frame_counter (clock);

  while (gdk_frame_clock_get_frame_counter (clock) < frame + 2)
    {
      gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_PAINT);
      g_main_context_iteration (NULL, TRUE);
    }
}

static GtkWindow *
show (gpointer child)
{
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "child", child, "default-width", 900,
                                    "default-height", 500, NULL);

  gtk_window_present (window);
  draw_frame (window);
  return window;
}

/* Lists the descendants of @widget that are of @type, in reading order. */
static void
collect (gpointer widget, GType type, GPtrArray *found)
{
  if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type))
    g_ptr_array_add (found, widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    collect (child, type, found);
}

static gpointer
find (gpointer widget, GType type, guint index)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new ();

  collect (widget, type, found);
  g_assert_cmpuint (index, <, found->len);
  return g_ptr_array_index (found, index);
}

static void
assert_taken (char *actual, const char *expected)
{
  g_assert_cmpstr (actual, ==, expected);
  g_free (actual);
}

static BdCallTree *
new_tree (const BdProfile *profile, gboolean inverted)
{
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);

  return bd_call_tree_new (breakdown, NULL, inverted, NULL);
}

static void
show_new_tree (BdCallTreeView *view, const BdProfile *profile, gboolean inverted)
{
  g_autoptr (BdCallTree) tree = new_tree (profile, inverted);

  bd_call_tree_view_set_tree (view, tree);
}

static BdCell
get_numbered_cell (gpointer data, BdItem item, guint column)
{
  (*(guint *) data)++;
  return column == 0 ? bd_cell_value (item % 1000, BD_UNIT_COUNT)
                     : bd_cell_take_text (g_strdup_printf ("item %u", item), NULL);
}

static void
test_table_asks_only_for_rows_in_view (void)
{
  static const BdTableColumn columns[] = { { "value", 0, BD_TABLE_NUMBER, "Value" },
                                           { "name", 1, BD_TABLE_TEXT, "Name" },
                                           { NULL } };
  static const BdShownColumn shown[] = { { "value" }, { "name" }, { NULL } };
  static const BdTableSource source = { get_numbered_cell, .columns = columns };
  BdTable *table = bd_table_new ("Items", &source, shown);
  guint n_asked = 0;

  bd_table_set_empty_text (table, "No items.");
  assert_taken (bd_table_dup_description (table), "No items.");

  bd_table_set_rows (table, &n_asked, 1000000);
  bd_table_select (table, 900123);

  GtkWindow *window = show (table);

  g_assert_cmpuint (n_asked, <, 500);
  g_assert_cmpuint (900123 - bd_table_get_top_item (table), <, 30);
  assert_taken (bd_table_dup_description (table), "item 900123, Value: 123, row 900124 of 1000000");

  g_signal_emit_by_name (find (table, GTK_TYPE_BUTTON, 0), "clicked");
  g_assert_cmpuint (bd_table_get_top_item (table), ==, 999);
  g_assert_cmpuint (bd_table_get_selected (table), ==, 900123);
  g_signal_emit_by_name (find (table, GTK_TYPE_BUTTON, 0), "clicked");
  g_assert_cmpuint (bd_table_get_item (table, 1), ==, 1000);
  gtk_window_destroy (window);
}

/* If a scroll bar's coming is a surprise to the layout, GTK warns of a widget with no allocation.
 */
static void
test_table_foresees_its_scroll_bar (void)
{
  g_autoptr (GString) text = g_string_new ("hot 1000\n");

  for (guint i = 0; i < 100; i++)
    g_string_append_printf (text, "cold;callee%u 1\n", i);

  g_autoptr (BdProfile) profile = bd_test_load (text->str);
  BdCallTreeView *view = BD_CALL_TREE_VIEW (bd_call_tree_view_new ());
  BdTable *table = bd_call_tree_view_get_table (view);
  GtkWindow *window = show (view);

  show_new_tree (view, profile, FALSE);
  draw_frame (window);
  g_assert_cmpuint (bd_table_get_n_rows (table), ==, 2);

  /* A row opens in the frame in which the table is laid out for another reason. */
  bd_table_expand (table, (BdItem[]){ bd_table_get_item (table, 1) }, 1);
  gtk_widget_queue_resize (GTK_WIDGET (table));
  draw_frame (window);
  g_assert_cmpuint (bd_table_get_n_rows (table), ==, 102);
  gtk_window_destroy (window);
}

static void
test_tree_opens_on_the_hottest_path (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (stacks);
  BdCallTreeView *view = BD_CALL_TREE_VIEW (bd_call_tree_view_new ());
  BdTable *table = bd_call_tree_view_get_table (view);
  GtkWindow *window = show (view);

  show_new_tree (view, profile, FALSE);
  assert_taken (bd_table_dup_text (table), "Total\tSelf\tFunction\n"
                                           "100 (100.0%)\t0\tmain\n"
                                           "60 (60.0%)\t0\t  parse\n"
                                           "50 (50.0%)\t50 (50.0%)\t    read_body\n"
                                           "10 (10.0%)\t10 (10.0%)\t    read_header\n"
                                           "30 (30.0%)\t0\t  render\n"
                                           "10 (10.0%)\t10 (10.0%)\t  '=cleanup<b>\n");

  show_new_tree (view, profile, TRUE);
  assert_taken (bd_table_dup_row_text (table, bd_table_get_item (table, 1)),
                "30 (30.0%)\t30 (30.0%)\tdraw\n");
  gtk_window_destroy (window);
}

static void
test_tree_keeps_its_place (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (stacks);
  BdCallTreeView *view = BD_CALL_TREE_VIEW (bd_call_tree_view_new ());
  BdTable *table = bd_call_tree_view_get_table (view);
  GtkWindow *window = show (view);

  show_new_tree (view, profile, FALSE);
  bd_call_tree_view_select (view, bd_table_get_item (table, 1));
  gtk_widget_activate_action (GTK_WIDGET (table), "table.toggle-expanded", NULL);

  BdCallTree *tree = bd_call_tree_view_get_tree (view);
  g_autoptr (BdSearch) search = bd_search_new (bd_call_tree_get_breakdown (tree), "draw", NULL);

  bd_call_tree_view_set_search (view, search);
  g_assert_true (bd_call_tree_view_select_match (view, TRUE));

  g_autofree char *before = bd_table_dup_text (table);

  show_new_tree (view, profile, FALSE);
  assert_taken (bd_table_dup_text (table), before);
  assert_taken (
      bd_table_dup_description (table),
      "draw, matches the search, Total: 30 (30.0%), Self: 30 (30.0%), level 3, row 4 of 5");
  gtk_window_destroy (window);
}

static void
test_tree_with_second_cost (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (stacks);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdBreakdown) first = bd_breakdown_new (profile, query, NULL, NULL);
  guint32 n_paths = bd_call_path_table_get_size (first->paths);
  BdCost *costs = g_new0 (BdCost, n_paths);
  BdCallTreeView *view = BD_CALL_TREE_VIEW (bd_call_tree_view_new ());
  BdTable *table = bd_call_tree_view_get_table (view);
  GtkWindow *window = show (view);

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    costs[path].self = first->costs[path].self == 30 ? 7 : first->costs[path].self > 0;

  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdBreakdown) second =
      bd_breakdown_new_for_costs (profile, first->paths, 0, costs, &allocator);
  g_autoptr (BdCallTree) tree = bd_call_tree_new (first, second, TRUE, NULL);

  bd_call_tree_view_set_tree_with_second (view, tree, second);
  bd_table_set_sort (table, (BdSortOrder){ 3, TRUE });
  draw_frame (window);
  assert_taken (bd_table_dup_row_text (table, bd_table_get_item (table, 0)),
                "30 (30.0%)\t30 (30.0%)\t7 (70.0%)\t7 (70.0%)\tdraw\n");

  show_new_tree (view, profile, TRUE);
  assert_taken (bd_table_dup_row_text (table, bd_table_get_item (table, 0)),
                "50 (50.0%)\t50 (50.0%)\tread_body\n");
  gtk_window_destroy (window);
}

static void
assert_details (BdDetailsPane *pane, const char *part)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();
  g_autoptr (GString) text = g_string_new (NULL);

  while (bd_details_pane_is_busy (pane))
    g_main_context_iteration (NULL, TRUE);

  collect (pane, GTK_TYPE_LABEL, labels);
  for (guint i = 0; i < labels->len; i++)
    g_string_append_printf (text, "%s|", gtk_label_get_text (labels->pdata[i]));

  if (strstr (text->str, part) == NULL)
    g_error ("“%s” is not in “%s”", part, text->str);
}

static void
remember_cb (gpointer sender, guint value, guint *place)
{
  *place = value;
}

static void
test_details (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (stacks);
  g_autoptr (BdCallTree) tree = new_tree (profile, FALSE);
  BdDetailsPane *pane = g_object_new (BD_TYPE_DETAILS_PANE, NULL);
  GtkWindow *window = show (pane);
  GtkBox *custom = bd_details_new ();
  guint activated = BD_NONE;

  g_signal_connect (pane, "function-activated", G_CALLBACK (remember_cb), &activated);
  bd_details_pane_show (pane, tree, BD_NONE, BD_NONE);
  assert_details (pane, "read_body|50.0%||50|draw|30.0%||30|=cleanup<b>|");

  bd_details_pane_show (pane, tree, BD_NONE, bd_test_find_function (profile, "draw"));
  bd_details_pane_show (pane, tree, BD_NONE, bd_test_find_function (profile, "parse"));
  assert_details (pane, "parse|Total · 60.0%|60|Self|0|Callers|main|60.0%||60|Callees|read_body|");
  g_signal_emit_by_name (find (pane, GTK_TYPE_BUTTON, 2), "clicked");
  g_assert_cmpuint (activated, ==, bd_test_find_function (profile, "read_header"));

  bd_details_add_field (custom, "Reason", "ALLOC_TRIGGER");
  bd_details_pane_set_custom (pane, GTK_WIDGET (custom));
  assert_details (pane, "Reason|ALLOC_TRIGGER|");
  bd_details_pane_set_custom (pane, NULL);
  assert_details (pane, "Callers|");

  /* Closing must be safe while the worker runs. */
  bd_details_pane_show (pane, tree, BD_NONE, BD_NONE);
  gtk_window_destroy (window);
}

static void
test_details_give_warnings (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("[{`ph`:`X`,`name`:`a`,`pid`:1,`tid`:1,`ts`:0,`dur`:5},{`ph`");
  g_autoptr (BdCallTree) tree = new_tree (profile, FALSE);
  BdDetailsPane *pane = g_object_new (BD_TYPE_DETAILS_PANE, NULL);
  GtkWindow *window = show (pane);

  g_assert_nonnull (profile->warnings[0]);
  bd_details_pane_show (pane, tree, BD_NONE, BD_NONE);

  g_autofree char *sentence = bd_diagnostic_describe (profile->warnings[0]);

  assert_details (pane, sentence);
  gtk_window_destroy (window);
}

static void
test_picker_with_many_threads (void)
{
  g_autoptr (GString) trace = g_string_new ("[");

  for (int tid = 10000; tid < 20000; tid++)
    g_string_append_printf (trace, "{`ph`:`X`,`name`:`a`,`pid`:%d,`tid`:%d,`ts`:0,`dur`:%d}%c",
                            tid / 100, tid, tid, tid < 19999 ? ',' : ']');

  g_autoptr (BdProfile) profile = bd_test_load (trace->str);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  BdThreadPicker *picker = BD_THREAD_PICKER (bd_thread_picker_new ());
  GtkWindow *window = show (picker);
  BdTable *table = find (picker, BD_TYPE_TABLE, 0);
  GtkEditable *entry = find (picker, GTK_TYPE_SEARCH_ENTRY, 0);

  g_signal_connect (picker, "changed", G_CALLBACK (bd_thread_picker_apply), query);
  bd_thread_picker_set_query (picker, profile, query);
  bd_thread_picker_popup (picker);
  g_assert_cmpuint (bd_table_get_n_rows (table), ==, 10100);

  g_signal_emit_by_name (table, "toggled", bd_table_get_item (table, 0));
  g_assert_cmpuint (query->tracks->len, ==, 9900);

  gtk_editable_set_text (entry, "12345");
  g_assert_cmpuint (bd_table_get_n_rows (table), ==, 2);
  g_signal_emit_by_name (entry, "activate");
  g_assert_cmpuint (query->tracks->len, ==, 1);
  g_assert_true (
      bd_query_has_track (query, bd_test_find_track (profile, "12345") - profile->tracks));

  /* Only the process with the chosen thread opens. */
  bd_thread_picker_popup (picker);
  g_assert_cmpuint (bd_table_get_n_rows (table), ==, 200);
  gtk_window_destroy (window);
}

int
main (int argc, char **argv)
{
  gtk_test_init (&argc, &argv, NULL);
  adw_init ();
  g_test_add_func ("/table/asks-only-for-rows-in-view", test_table_asks_only_for_rows_in_view);
  g_test_add_func ("/table/foresees-its-scroll-bar", test_table_foresees_its_scroll_bar);
  g_test_add_func ("/call-tree-view/opens-on-the-hottest-path",
                   test_tree_opens_on_the_hottest_path);
  g_test_add_func ("/call-tree-view/keeps-its-place", test_tree_keeps_its_place);
  g_test_add_func ("/call-tree-view/second-cost", test_tree_with_second_cost);
  g_test_add_func ("/details-pane/function-and-overview", test_details);
  g_test_add_func ("/details-pane/warnings", test_details_give_warnings);
  g_test_add_func ("/thread-picker/many-threads", test_picker_with_many_threads);
  return g_test_run ();
}
