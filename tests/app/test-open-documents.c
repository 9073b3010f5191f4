/* Whatever a script does to a window's open documents, they stay consistent and their actions say
 * what is so. This needs a main loop, but no display.
 */

#include "app/pages/bd-pages.h"
#include "app/window/bd-open-documents.h"
#include "bd-test.h"

#define N_STEPS 600

static const char *const moves[] = {
  "view::flame",
  "view::chart",
  "view::markers",
  "view::compare",
  "view::none",
  "nth-view(2)",
  "side::a",
  "side::b",
  "swap-sides",
  "close-side::a",
  "move-run(('a', 0))",
  "remove-run(('b', 1))",
  "explore-run(('b', 1))",
  "compare-ranges",
  "search::f1",
  "search::",
  "invert",
  "undo",
  "redo",
  "next-match",
  "compare-view::flame",
  "compare-normalize",
};

static void
assert_state (GActionGroup *actions, const char *name, const char *expected)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (actions, name);

  g_assert_cmpstr (g_variant_get_string (state, NULL), ==, expected);
}

static void
check (BdOpenDocuments *documents, GActionGroup *actions)
{
  BdDocument *front = bd_open_documents_get_front (documents);
  BdComparisonDocument *comparison = bd_open_documents_get_comparison (documents);
  BdBaseDocument *shown = bd_open_documents_get_shown (documents);
  const BdPageInfo *view = bd_open_documents_get_view (documents);
  gboolean compares = !bd_comparison_document_is_empty (comparison);

  assert_state (actions, "view", view->name);
  assert_state (actions, "search", bd_base_document_get_search (comparison));
  g_assert_cmpint (g_action_group_get_action_enabled (actions, "invert"), ==, front != NULL);
  g_assert_cmpint (g_action_group_get_action_enabled (actions, "swap-sides"), ==,
                   compares && !bd_open_documents_is_loading (documents));
  if (front == NULL)
    return;

  const BdQuery *query = bd_document_get_query (front);
  BdSideIndex side = bd_comparison_document_find_side (comparison, front);
  g_autoptr (GVariant) inverted = g_action_group_get_action_state (actions, "invert");

  g_assert_cmpint (side != BD_N_SIDES, ==, compares);
  g_assert_cmpint (g_variant_get_boolean (inverted), ==, query->inverted);
  g_assert_cmpint (g_action_group_get_action_enabled (actions, "undo"), ==,
                   bd_document_can_step (front, -1));
  assert_state (actions, "search", query->search != NULL ? query->search : "");
  if (shown == NULL)
    return;

  g_assert_true (bd_open_documents_offer_view (documents, view));
  g_assert_cmpint (BD_IS_COMPARISON_DOCUMENT (shown), ==, view == &bd_compare_page_info);
  assert_state (actions, "side",
                !compares || BD_IS_COMPARISON_DOCUMENT (shown) ? ""
                : side == BD_BEFORE                            ? "a"
                                                               : "b");
}

static void
open_at_random (BdOpenDocuments *documents, GRand *rand)
{
  g_autoptr (BdLoadPlan) plan = bd_load_plan_new ();

  for (int n_left = g_rand_int_range (rand, 1, 5); n_left > 0; n_left--)
    {
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = bd_query_new (profile);
      g_autoptr (BdDocument) document = bd_document_new ("-", profile, query);

      bd_load_plan_keep (plan, (BdSideIndex) (n_left % BD_N_SIDES), document);
    }

  bd_open_documents_show_plan (documents, plan);
}

static void
follow_front_cb (BdOpenDocuments *documents, GParamSpec *spec, BdActions *actions)
{
  BdDocument *front = bd_open_documents_get_front (documents);

  /* The actions borrow the document, so it is kept until they have let go. */
  bd_actions_bind (actions, front, NULL);
  g_object_set_data_full (G_OBJECT (documents), "front", g_object_ref (front), g_object_unref);
}

static void
test_random_moves (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (BdOpenDocuments) documents = bd_open_documents_new ();
  BdActions *own =
      bd_actions_new (group, BD_TYPE_OPEN_DOCUMENTS, bd_open_documents_commands, documents, NULL);
  BdActions *compared = bd_actions_new (group, BD_TYPE_COMPARISON_DOCUMENT, NULL,
                                        bd_open_documents_get_comparison (documents), NULL);
  BdActions *front = bd_actions_new (group, BD_TYPE_DOCUMENT, bd_document_commands, NULL, NULL);

  g_signal_connect (documents, "notify::document", G_CALLBACK (follow_front_cb), front);

  for (int step = 0; step < N_STEPS; step++)
    {
      guint move = g_rand_int (rand) % (G_N_ELEMENTS (moves) + 4);
      g_autofree char *name = NULL;
      g_autoptr (GVariant) parameter = NULL;

      if (move < G_N_ELEMENTS (moves))
        {
          g_assert_true (g_action_parse_detailed_name (moves[move], &name, &parameter, NULL));
          g_action_group_activate_action (G_ACTION_GROUP (group), name, parameter);
        }
      else if (move == G_N_ELEMENTS (moves))
        bd_open_documents_cover (documents, g_rand_boolean (rand),
                                 g_rand_boolean (rand) ? "Failed" : NULL);
      else
        open_at_random (documents, rand);

      check (documents, G_ACTION_GROUP (group));
      while (step % 3 == 0 && bd_open_documents_get_front (documents) != NULL &&
             bd_base_document_is_busy (bd_open_documents_get_front (documents)))
        g_main_context_iteration (NULL, TRUE);
      check (documents, G_ACTION_GROUP (group));
    }

  bd_actions_free (front);
  bd_actions_free (compared);
  bd_actions_free (own);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/open-documents/random-moves", test_random_moves);

  return g_test_run ();
}
