#include "bd-test.h"
#include "report/table/bd-outline.h"
#include "report/table/bd-thread-list.h"

#define THREAD(pid, tid, name, us)                                                                 \
  "{`ph`:`M`,`name`:`thread_name`,`pid`:" #pid ",`tid`:" #tid ",`args`:{`name`:`" name "`}},"      \
  "{`ph`:`X`,`name`:`work`,`pid`:" #pid ",`tid`:" #tid ",`ts`:0,`dur`:" #us "},"

/* clang-format off */
static const char trace[] = "["
  THREAD (1, 11, "Main", 10)
  THREAD (2, 21, "Main", 40)
  THREAD (1, 12, "Worker", 20)
  THREAD (2, 22, "Compositor", 30)
  "{`ph`:`M`,`name`:`process_name`,`pid`:1,`tid`:11,`args`:{`name`:`Browser`}},"
  "{`ph`:`M`,`name`:`process_name`,`pid`:2,`tid`:21,`args`:{`name`:`Renderer`}}]";
/* clang-format on */

static BdOutline *
open_all (BdThreadList *list)
{
  BdSortOrder order = { BD_THREAD_COLUMN_COST, TRUE };
  BdOutline *outline = bd_outline_new (&bd_thread_list_source, list, 0, order);

  for (BdItem item = 0; item < bd_thread_list_get_n_processes (list); item++)
    bd_outline_expand_items (outline, &item, 1);

  return outline;
}

static BdItem
get_item (BdThreadList *list, guint32 row)
{
  g_autoptr (BdOutline) outline = open_all (list);

  return outline->rows.items[row].item;
}

/* Each row is its check (- off, ~ mixed, + on), its name and its share. */
static void
assert_rows (BdThreadList *list, const char *expected)
{
  g_autoptr (BdOutline) outline = open_all (list);
  g_autoptr (GString) actual = g_string_new (NULL);

  for (guint32 row = 0; row < outline->rows.len; row++)
    {
      BdItem item = outline->rows.items[row].item;
      g_auto (BdCell) name = bd_outline_get_cell (outline, item, BD_THREAD_COLUMN_NAME);
      g_auto (BdCell) cost = bd_outline_get_cell (outline, item, BD_THREAD_COLUMN_COST);

      g_assert_cmpuint (bd_outline_reveal (outline, item), ==, row);
      g_string_append_printf (actual, "%c%s=%.0f ", " -~+"[name.check], name.text,
                              100 * bd_cell_get_fraction (&cost));
    }

  g_assert_cmpstr (actual->str, ==, expected);
}

static void
assert_choice (const BdProfile *profile, BdThreadList *list, const char *expected)
{
  g_autoptr (BdQuery) query = bd_query_new (profile);

  bd_thread_list_apply (list, query);

  g_autofree char *actual = bd_thread_list_describe (profile, query);

  g_assert_cmpstr (actual, ==, expected);
}

static void
test_choose (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (trace);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdThreadList) list = bd_thread_list_new (profile, query);

  assert_rows (list, "+Renderer=70 +Main=40 +Compositor=30 +Browser=30 +Worker=20 +Main=10 ");
  assert_choice (profile, list, "All Threads");

  bd_thread_list_choose_only (list, get_item (list, 1));
  assert_choice (profile, list, "Main · Renderer");

  bd_thread_list_choose_only (list, get_item (list, 2));
  assert_rows (list, "~Renderer=70 -Main=40 +Compositor=30 -Browser=30 -Worker=20 -Main=10 ");
  assert_choice (profile, list, "Compositor");

  g_assert_false (bd_thread_list_toggle (list, get_item (list, 2)));
  g_assert_true (bd_thread_list_toggle (list, get_item (list, 3)));
  assert_choice (profile, list, "3 of 4 Threads");

  g_assert_true (bd_thread_list_toggle (list, get_item (list, 0)));
  assert_choice (profile, list, "All Threads");
}

static void
test_filter (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (trace);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdThreadList) list = bd_thread_list_new (profile, query);

  bd_thread_list_filter (list, "main BROW");
  assert_rows (list, "+Browser=10 +Main=10 ");
  bd_thread_list_filter (list, "22");
  assert_rows (list, "+Renderer=30 +Compositor=30 ");
  bd_thread_list_filter (list, "absent");
  assert_rows (list, "");

  bd_thread_list_filter (list, "main");
  bd_thread_list_choose_only (list, BD_NONE);
  bd_thread_list_filter (list, "");
  assert_rows (list, "~Renderer=70 +Main=40 -Compositor=30 ~Browser=30 -Worker=20 +Main=10 ");
}

static void
test_range (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (trace);
  g_autoptr (BdQuery) query = bd_query_new (profile);

  query->range = (BdRange){ 20000, 35000 };

  g_autoptr (BdThreadList) list = bd_thread_list_new (profile, query);

  bd_thread_list_filter (list, "renderer");
  assert_rows (list, "+Renderer=100 +Main=60 +Compositor=40 ");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/thread-list/choose", test_choose);
  g_test_add_func ("/thread-list/filter", test_filter);
  g_test_add_func ("/thread-list/range", test_range);
  return g_test_run ();
}
