/* Makes each kind of change to the first query, up to the repainted view. */

#include "bd-driver.h"

typedef struct
{
  BdDocument *document;
  const BdProfile *profile;
  BdQuery *plain;
} Bench;

/* Takes @query. It runs once, since a second run would find its paths in the cache. */
static void
measure (const Bench *bench, const char *name, BdQuery *query)
{
  bd_driver_begin_step ();
  bd_document_set_query (bench->document, query);

  BdStepCost cost = bd_driver_end_step ();

  bd_driver_report ("queries", name, cost.ours_ms, cost.gtk_ms);
  bd_query_free (query);
  bd_document_set_query (bench->document, bench->plain);
  bd_driver_settle ();
}

static BdQuery *
make_search (const Bench *bench, const char *text)
{
  BdQuery *query = bd_query_copy (bench->plain);

  bd_query_set_search (query, text);
  return query;
}

/* Leaves out a tenth, so that nearly all the work remains. */
static BdQuery *
make_range (const Bench *bench)
{
  BdQuery *query = bd_query_copy (bench->plain);
  BdRange all = bench->profile->range;

  query->range = (BdRange){ all.start_ns + (all.end_ns - all.start_ns) / 10, all.end_ns };
  return query;
}

/* Chooses all threads but the last, for the same reason. */
static BdQuery *
make_threads (const Bench *bench)
{
  BdQuery *query = bd_query_copy (bench->plain);
  g_autofree BdTrackIndex *tracks = g_new (BdTrackIndex, bench->profile->n_tracks);

  for (BdTrackIndex track = 0; track < bench->profile->n_tracks; track++)
    tracks[track] = track;

  bd_query_set_tracks (query, tracks, bench->profile->n_tracks - 1);
  return query;
}

static BdQuery *
make_inverted (const Bench *bench)
{
  BdQuery *query = bd_query_copy (bench->plain);

  query->inverted = !query->inverted;
  return query;
}

/* Each is about the hottest call. */
static BdTransform *
make_transform (const BdBreakdown *breakdown, BdTransformKind kind)
{
  const BdProfile *profile = breakdown->profile;
  g_autoptr (BdCallTree) tree =
      bd_call_tree_new (breakdown, NULL, kind == BD_TRANSFORM_FOCUS_CALLERS, NULL);
  BdNodeIndex hot = bd_call_tree_find_hot_node (tree, BD_NODE_ROOT);
  g_autoptr (GArray) path = bd_call_tree_dup_functions (tree, hot);
  const BdCallNode *node = bd_call_tree_get_node (tree, hot);
  BdStringId text = profile->functions[node->function].name;

  if (bd_transform_types[kind].operand == BD_OPERAND_NODE)
    return bd_transform_new (kind, BD_FRAMES_ALL, &g_array_index (path, BdFunctionIndex, 0),
                             path->len);
  if (bd_transform_types[kind].operand == BD_OPERAND_FUNCTIONS)
    return bd_transform_new (kind, BD_FRAMES_ALL, &node->function, 1);
  if (kind == BD_TRANSFORM_WITHIN_MARKERS)
    return bd_transform_new_for_text (kind, BD_FRAMES_ALL, "task");

  if (kind == BD_TRANSFORM_FOCUS_CATEGORY)
    text = profile->categories[node->category].name;
  else if (kind == BD_TRANSFORM_COLLAPSE_LIBRARY)
    text = bd_function_get_home (profile, node->function);

  return bd_transform_new_for_text (kind, BD_FRAMES_ALL, bd_profile_get_string (profile, text));
}

static void
measure_transforms (const Bench *bench)
{
  g_autoptr (BdBreakdown) breakdown =
      bd_breakdown_ref (bd_document_get_result (bench->document)->breakdown);

  for (BdTransformKind kind = 0; breakdown->total > 0 && kind < BD_N_TRANSFORM_KINDS; kind++)
    {
      g_autoptr (BdTransform) transform = make_transform (breakdown, kind);
      BdQuery *query = bd_query_copy (bench->plain);

      bd_query_add_transform (query, transform);
      measure (bench, bd_transform_types[kind].id, query);
    }
}

static void
measure_in_flame_graph (const Bench *bench)
{
  if (bench->profile->has_time)
    measure (bench, "range", make_range (bench));
  if (bench->profile->n_tracks > 1)
    measure (bench, "threads", make_threads (bench));

  measure (bench, "search", make_search (bench, "e"));
  measure (bench, "search, regular expression", make_search (bench, "/e.*t$/"));
  measure (bench, "invert", make_inverted (bench));
  measure_transforms (bench);
}

static void
measure_in_view (const Bench *bench, const char *view)
{
  g_autofree char *range = g_strconcat (view, " view, range", NULL);
  g_autofree char *search = g_strconcat (view, " view, search", NULL);
  g_autofree char *expression = g_strconcat (search, ", regular expression", NULL);

  if (bench->profile->has_time)
    measure (bench, range, make_range (bench));

  measure (bench, search, make_search (bench, "click"));
  if (g_str_equal (view, "markers"))
    measure (bench, expression, make_search (bench, "/^Run.*k$/"));
}

void
bd_measure_queries (BdWindow *window)
{
  static const char *const views[] = { "flame", "tree", "functions", "chart", "markers" };
  BdDocument *document = bd_open_documents_get_front (bd_window_get_documents (window));

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    if (bd_driver_show_view (views[i]) != NULL)
      {
        bd_driver_settle ();

        g_autoptr (BdQuery) plain = bd_document_dup_query (document);
        Bench bench = { document, bd_document_get_profile (document), plain };

        if (i == 0)
          measure_in_flame_graph (&bench);
        else
          measure_in_view (&bench, views[i]);
      }
}
