#include "app/pages/chart/bd-chart-page-private.h"

extern const BdPageInfo bd_backtrack_page_info;

/* BD_NONE without a selection. */
static BdTrackIndex
get_track (BdChartPage *self)
{
  const BdLane *lane = self->view->selected.lane;

  return lane != NULL ? bd_chart_lane_from_lane (lane)->track : BD_NONE;
}

static gboolean
has_track (gpointer page)
{
  return get_track (page) != BD_NONE;
}

static void
zoom_to_selection (gpointer page, GVariant *parameter)
{
  BdLaneView *view = BD_CHART_PAGE (page)->view;

  bd_lane_view_zoom_to (view, bd_lane_view_get_current_range (view));
}

static void
reset_zoom (gpointer page, GVariant *parameter)
{
  bd_lane_view_set_visible_range (BD_CHART_PAGE (page)->view, BD_RANGE_ALL);
}

static void
select_range (gpointer page, GVariant *parameter)
{
  BdLaneView *view = BD_CHART_PAGE (page)->view;

  bd_lane_view_select_range (view, bd_lane_view_get_current_range (view));
}

static void
pin_thread (gpointer page, GVariant *state)
{
  BdChartPage *self = page;

  bd_chart_lanes_set_pinned (self->lanes, get_track (self), g_variant_get_boolean (state));
  bd_chart_page_list_lanes (self);
  bd_lane_view_reveal_selected (self->view);
}

static GVariant *
is_pinned (gpointer page)
{
  return g_variant_new_boolean (has_track (page) &&
                                BD_CHART_PAGE (page)->view->selected.lane->is_pinned);
}

/* The selection moves to the thread that takes its place, so that several can be hidden in turn. */
static void
hide_thread (gpointer page, GVariant *parameter)
{
  BdChartPage *self = page;
  BdLaneView *view = self->view;
  guint position = 0;

  g_ptr_array_find (view->lanes, bd_chart_lanes_get_thread (self->lanes, get_track (self)),
                    &position);
  bd_chart_lanes_set_hidden (self->lanes, get_track (self), TRUE);
  bd_chart_page_list_lanes (self);
  if (position < view->lanes->len)
    bd_lane_view_set_selected (view, (BdLaneSpot){ view->lanes->pdata[position], 0, BD_NONE });
  bd_chart_page_share_selection (self);
}

static void
choose_thread (gpointer page, GVariant *parameter)
{
  g_autoptr (BdQuery) query = bd_document_dup_query (bd_page_get_document (page));

  bd_query_set_tracks (query, &(BdTrackIndex){ get_track (page) }, 1);
  bd_document_set_query (bd_page_get_document (page), query);
  bd_lane_view_reveal_selected (BD_CHART_PAGE (page)->view);
}

/* The selection, if it is an event of a named lane that a thread's work led to; or else NULL. */
static const BdWebEvent *
get_caused_event (BdChartPage *self)
{
  BdLaneSpot spot = self->view->selected;
  const BdChartLane *lane = bd_chart_lane_from_lane (spot.lane);
  const BdWebEvent *event = spot.item != BD_NONE && lane->type == BD_CHART_LANE_EVENTS
                                ? bd_event_lane_get_web_event (lane->look.events, spot.item)
                                : NULL;

  return event != NULL && event->kind <= BD_WEB_INTERACTION ? event : NULL;
}

/* A box that was reached by keyboard is followed from its end, so that the path includes it. */
static void
backtrack (gpointer page, GVariant *parameter)
{
  BdLaneView *view = BD_CHART_PAGE (page)->view;
  const BdWebEvent *event = get_caused_event (page);
  BdTrackIndex track = get_track (page);
  BdRange range = bd_lane_view_get_current_range (view);
  gint64 time_ns =
      view->anchor_ns != range.start_ns ? view->anchor_ns : MAX (range.start_ns, range.end_ns - 1);

  gtk_widget_activate_action (page, "win.view", "s", "backtrack");
  if (event != NULL)
    gtk_widget_activate_action (page, "win.backtrack-from-event", "(ux)", event->marker.track,
                                event->range.end_ns);
  else
    gtk_widget_activate_action (page, "win.backtrack-from-point", "(ux)", track, time_ns);
}

static gboolean
can_backtrack (gpointer page)
{
  return (has_track (page) || get_caused_event (page) != NULL) &&
         bd_backtrack_page_info.is_available (
             bd_document_get_profile (bd_page_get_document (page)));
}

static gboolean
has_lanes (gpointer page)
{
  return BD_CHART_PAGE (page)->lanes != NULL;
}

static void
show_threads (gpointer page, GVariant *parameter)
{
  BdChartPage *self = page;

  for (BdTrackIndex track = 0; track < bd_chart_lanes_get_chart (self->lanes)->profile->n_tracks;
       track++)
    bd_chart_lanes_set_hidden (self->lanes, track, FALSE);

  gtk_editable_set_text (self->thread_filter, "");
  bd_chart_page_list_lanes (self);
  gtk_widget_grab_focus (page);
}

static void
find_threads (gpointer page, GVariant *text)
{
  gtk_editable_set_text (BD_CHART_PAGE (page)->thread_filter, g_variant_get_string (text, NULL));
}

static void
fold_threads (BdChartPage *self, BdLaneFold fold)
{
  for (guint i = 0; i < self->view->lanes->len; i++)
    {
      BdLane *lane = self->view->lanes->pdata[i];

      if (lane->parent == NULL)
        lane->fold = fold;
    }

  bd_chart_page_list_lanes (self);
}

static void
expand_all (gpointer page, GVariant *parameter)
{
  fold_threads (page, BD_LANE_OPEN);
}

static void
collapse_all (gpointer page, GVariant *parameter)
{
  fold_threads (page, BD_LANE_COLLAPSED);
}

static void
focus_filter (gpointer page, GVariant *parameter)
{
  gtk_widget_grab_focus (GTK_WIDGET (BD_CHART_PAGE (page)->thread_filter));
}

static GVariant *
describe_selection (gpointer page)
{
  return g_variant_new_take_string (bd_lane_spot_describe (BD_CHART_PAGE (page)->view->selected));
}

static GVariant *
get_visible_ms (gpointer page)
{
  const BdTimeAxis *axis = &BD_CHART_PAGE (page)->view->axis;

  return g_variant_new ("(dd)", (double) (axis->visible.start_ns - axis->bounds.start_ns) / 1e6,
                        (double) (axis->visible.end_ns - axis->bounds.start_ns) / 1e6);
}

const BdCommand bd_chart_page_commands[] = {
  { "chart-focus-filter", focus_filter },
  { "chart-zoom-to-selection", zoom_to_selection },
  { "chart-reset-zoom", reset_zoom },
  { "chart-select-range", select_range },
  { "chart-pin-thread", pin_thread, NULL, has_track, is_pinned },
  { "chart-hide-thread", hide_thread, NULL, has_track },
  { "chart-choose-thread", choose_thread, NULL, has_track },
  { "chart-backtrack", backtrack, NULL, can_backtrack },
  { "chart-show-threads", show_threads, NULL, has_lanes },
  { "chart-find-threads", find_threads, "s" },
  { "chart-expand-all", expand_all, NULL, has_lanes },
  { "chart-collapse-all", collapse_all, NULL, has_lanes },
  { "chart-selection", .get_state = describe_selection },
  { "chart-visible", .get_state = get_visible_ms },
  { NULL },
};
