#include "app/pages/chart/bd-chart-page-private.h"

/* Of the document's profile, and so fit to exchange indices with it. */
static const BdChart *
get_current_chart (BdChartPage *self)
{
  BdDocument *document = bd_page_get_document (BD_PAGE (self));
  const BdChart *chart = self->lanes != NULL ? bd_chart_lanes_get_chart (self->lanes) : NULL;

  return chart != NULL && chart->profile == bd_document_get_profile (document) &&
                 bd_document_get_result (document) != NULL
             ? chart
             : NULL;
}

/* Returns NULL unless @spot is a call. */
static GArray *
dup_call_functions (const BdChart *chart, BdLaneSpot spot)
{
  const BdChartLane *lane = bd_chart_lane_from_lane (spot.lane);

  if (spot.item == BD_NONE || lane->type != BD_CHART_LANE_CALLS)
    return NULL;

  return bd_call_sequence_dup_functions (chart->threads[lane->track].calls, spot.item);
}

static BdFunctionIndex
get_innermost (const GArray *functions)
{
  return functions != NULL ? g_array_index (functions, BdFunctionIndex, functions->len - 1)
                           : BD_NONE;
}

/* BD_NONE where the tree is inverted, or its threads and range leave the call out. */
static BdNodeIndex
find_node (BdCallTree *tree, const GArray *functions)
{
  if (functions == NULL || bd_call_tree_is_inverted (tree))
    return BD_NONE;

  BdNodeIndex node = bd_call_tree_follow (tree, functions);

  return bd_call_tree_get_node (tree, node)->depth == functions->len ? node : BD_NONE;
}

static void
show_selection (BdChartPage *self, const BdChart *chart)
{
  bd_page_set_details (BD_PAGE (self), bd_chart_details_new (chart, self->view->selected));
  bd_page_refresh_actions (self);
}

void
bd_chart_page_share_selection (BdChartPage *self)
{
  BdDocument *document = bd_page_get_document (BD_PAGE (self));
  const BdChart *chart = get_current_chart (self);

  if (chart == NULL)
    return;

  BdCallTree *tree = bd_document_get_result (document)->tree;
  g_autoptr (GArray) functions = dup_call_functions (chart, self->view->selected);
  BdNodeIndex node = find_node (tree, functions);

  self->is_selecting = TRUE;
  if (node != BD_NONE)
    bd_document_select_node (document, tree, node);
  else
    bd_document_select_function (document, get_innermost (functions));
  self->is_selecting = FALSE;

  show_selection (self, chart);
}

static BdLaneSpot
find_selected_call (BdChartPage *self, const BdChart *chart, BdNodeIndex node)
{
  BdDocument *document = bd_page_get_document (BD_PAGE (self));
  BdCallTree *tree = bd_document_get_result (document)->tree;
  g_autoptr (GArray) stack = node != BD_NONE && !bd_call_tree_is_inverted (tree)
                                 ? bd_call_tree_dup_functions (tree, node)
                                 : NULL;
  BdTrackIndex track;
  BdCallIndex call =
      bd_chart_find_call (chart, bd_document_get_query (document),
                          bd_document_get_selected_function (document), stack, &track);
  BdLane *lane = call != BD_NONE ? bd_chart_lanes_get_thread (self->lanes, track) : NULL;

  if (!g_ptr_array_find (self->view->lanes, lane, NULL))
    return BD_LANE_SPOT_NONE;

  return (BdLaneSpot){ lane, chart->threads[track].calls->calls[call].depth, call };
}

/* What is selected here stays for as long as it agrees with the document. */
void
bd_chart_page_follow_selection (BdChartPage *self)
{
  BdDocument *document = bd_page_get_document (BD_PAGE (self));
  const BdChart *chart = get_current_chart (self);

  if (chart == NULL)
    return;

  BdCallTree *tree = bd_document_get_result (document)->tree;
  BdFunctionIndex function = bd_document_get_selected_function (document);
  BdNodeIndex wanted = bd_document_find_selected_node (document, tree);
  g_autoptr (GArray) functions = dup_call_functions (chart, self->view->selected);
  BdNodeIndex shown = find_node (tree, functions);

  if (get_innermost (functions) != function || (shown != BD_NONE && shown != wanted))
    {
      bd_lane_view_set_selected (self->view, function != BD_NONE
                                                 ? find_selected_call (self, chart, wanted)
                                                 : BD_LANE_SPOT_NONE);
      bd_lane_view_reveal_selected (self->view);
    }

  show_selection (self, chart);
}
