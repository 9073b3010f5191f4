/* The document needs a main loop, but no display. */

#include "app/document/bd-document.h"
#include "bd-test.h"

#define STACKS "main;a;leaf 5\nmain;b;leaf 2\nmain;c 1\n"

static BdDocument *
open_text (const char *text)
{
  g_autoptr (BdProfile) profile = bd_test_load (text);
  g_autoptr (BdQuery) query = bd_query_new (profile);

  return bd_document_new ("-", profile, query);
}

static const BdQueryResult *
await_result (BdDocument *document)
{
  while (bd_base_document_is_busy (document))
    g_main_context_iteration (NULL, TRUE);

  return bd_document_get_result (document);
}

static void
change_at_random (BdDocument *document, GRand *rand)
{
  const BdProfile *profile = bd_document_get_profile (document);
  g_autoptr (BdQuery) query = bd_document_dup_query (document);
  BdTrackIndex track = g_rand_int (rand) % profile->n_tracks;
  gint64 middle_ns = (profile->range.start_ns + profile->range.end_ns) / 2;
  gboolean coin = g_rand_boolean (rand);

  switch (g_rand_int_range (rand, 0, 8))
    {
    case 0:
      query->inverted = coin;
      break;
    case 1:
      query->hide_idle = coin;
      break;
    case 2:
      query->frames = g_rand_int (rand) % 3;
      break;
    case 3:
      query->metric = g_rand_int (rand) % profile->n_metrics;
      break;
    case 4:
      query->range = coin ? BD_RANGE_ALL : (BdRange){ middle_ns, profile->range.end_ns };
      break;
    case 5:
      bd_query_set_tracks (query, coin ? NULL : &track, 1);
      break;
    case 6:
      bd_query_set_search (query, coin ? NULL : "f1");
      break;
    default:
      if (bd_document_can_step (document, coin ? 1 : -1))
        bd_document_step (document, coin ? 1 : -1);
      return;
    }

  bd_document_set_query (document, query);
}

/* However queries overtake each other and share their parts, the answer is that of the last. */
static void
test_answer_is_of_last_query (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
  g_autoptr (BdQuery) first = bd_query_new (profile);
  g_autoptr (BdDocument) document = bd_document_new ("-", profile, first);

  for (guint round = 0; round < 300; round++)
    {
      for (int n_changes = g_rand_int_range (rand, 1, 4); n_changes > 0; n_changes--)
        change_at_random (document, rand);

      const BdQueryResult *answer = await_result (document);
      const BdQuery *query = bd_document_get_query (document);
      g_autofree char *shown = bd_test_fold_breakdown (bd_call_tree_get_breakdown (answer->tree));
      g_autofree char *expected = bd_test_fold (profile, query);

      g_assert_cmpstr (shown, ==, expected);
      g_assert_cmpint (bd_call_tree_is_inverted (answer->tree), ==, query->inverted);
      g_assert_cmpint (answer->search != NULL, ==, query->search != NULL);
    }
}

static void
test_selection_survives_replacement (void)
{
  g_autoptr (BdDocument) document = open_text (STACKS);
  g_autoptr (BdProfile) named = bd_test_load ("main;C 1\nmain;B;LEAF 2\nmain;A;LEAF 5\n");
  g_autoptr (BdCallTree) old_tree = bd_call_tree_ref (await_result (document)->tree);
  const BdProfile *profile = bd_document_get_profile (document);
  g_autofree BdFunctionIndex *map = g_new0 (BdFunctionIndex, profile->n_functions);
  const char *const names[][2] = { { "main", "main" }, { "b", "B" }, { "leaf", "LEAF" } };
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (BdFunctionIndex));

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      BdFunctionIndex function = bd_test_find_function (profile, names[i][0]);

      g_array_append_val (path, function);
      map[function] = bd_test_find_function (named, names[i][1]);
    }

  bd_document_select_node (document, old_tree, bd_call_tree_follow (old_tree, path));
  bd_document_replace_profile (document, named, map);

  /* A click in a page that still shows the old tree means nothing in the new profile. */
  bd_document_select_node (document, old_tree, 1);

  BdCallTree *tree = await_result (document)->tree;
  const BdCallNode *node =
      bd_call_tree_get_node (tree, bd_document_find_selected_node (document, tree));

  g_assert_cmpstr (bd_profile_get_function_name (named, node->function), ==, "LEAF");
  g_assert_cmpfloat (node->cost.total, ==, 2);
}

static void
add_transform (BdDocument *document, BdTransformKind kind, const char *name)
{
  BdFunctionIndex function = bd_test_find_function (bd_document_get_profile (document), name);
  g_autoptr (BdTransform) transform = bd_transform_new (kind, BD_FRAMES_ALL, &function, 1);
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  bd_query_add_transform (query, transform);
  bd_document_set_query (document, query);
}

static char *
fold_answer (BdDocument *document)
{
  return bd_test_fold_breakdown (bd_call_tree_get_breakdown (await_result (document)->tree));
}

/* Symbols arrive as a new profile. A transform follows its function, in the history too. */
static void
test_transforms_survive_replacement (void)
{
  g_autoptr (BdDocument) document = open_text (STACKS);
  g_autoptr (BdProfile) named = bd_test_load ("main;C 1\nmain;B;LEAF 2\nmain;A;LEAF 5\n");
  const BdProfile *profile = bd_document_get_profile (document);
  g_autofree BdFunctionIndex *map = g_new0 (BdFunctionIndex, profile->n_functions);

  map[bd_test_find_function (profile, "a")] = bd_test_find_function (named, "A");
  map[bd_test_find_function (profile, "b")] = bd_test_find_function (named, "B");
  map[bd_test_find_function (profile, "c")] = BD_NONE;
  add_transform (document, BD_TRANSFORM_DROP_FUNCTION, "a");
  add_transform (document, BD_TRANSFORM_DROP_FUNCTION, "c");
  add_transform (document, BD_TRANSFORM_FOCUS_FUNCTION, "b");
  bd_document_replace_profile (document, named, map);

  g_autofree char *focused = fold_answer (document);

  g_assert_cmpstr (focused, ==, "B;LEAF 2\n");
  bd_document_step (document, -1);

  g_autofree char *undone = fold_answer (document);

  g_assert_cmpstr (undone, ==, "main;B;LEAF 2\nmain;C 1\n");
}

static void
count_cb (guint *n_changes)
{
  (*n_changes)++;
}

static void
test_closing_drops_the_answer (void)
{
  BdDocument *document = open_text (STACKS);
  g_autoptr (BdJobGroup) jobs = g_object_ref (bd_base_document_get_jobs (document));
  guint n_changes = 0;

  g_signal_connect_swapped (document, "changed", G_CALLBACK (count_cb), &n_changes);
  g_assert_true (bd_job_group_is_busy (jobs));
  g_assert_finalize_object (document);
  g_assert_false (bd_job_group_is_busy (jobs));

  g_main_context_iteration (NULL, TRUE);
  g_assert_cmpuint (n_changes, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/document/closing-drops-the-answer", test_closing_drops_the_answer);
  g_test_add_func ("/document/answer-is-of-last-query", test_answer_is_of_last_query);
  g_test_add_func ("/document/selection-survives-replacement", test_selection_survives_replacement);
  g_test_add_func ("/document/transforms-survive-replacement", test_transforms_survive_replacement);
  return g_test_run ();
}
