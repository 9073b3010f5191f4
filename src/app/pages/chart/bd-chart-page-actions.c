#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-actions.h"
#include "app/bd-messages.h"
#include "app/pages/backtrack/bd-backtrack-page.h"
#include "app/pages/chart/bd-chart-page-private.h"

static BdTrackIndex
get_selected_track (BdChartPage *self)
{
  const BdLane *lane = bd_lane_view_get_selected (self->view).lane;

  return lane != NULL ? bd_chart_lane_from_lane (lane)->track : BD_NONE;
}

static BdRange
get_selected_range (BdChartPage *self)
{
  BdLaneSpot spot = bd_lane_view_get_selected (self->view);

  return spot.item != BD_NONE ? bd_lane_get_range (spot.lane, spot.item)
                              : bd_lane_view_get_axis (self->view)->visible;
}

static void
zoom_to_selection_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  bd_lane_view_zoom_to (BD_CHART_PAGE (page)->view, get_selected_range (page));
}

static void
reset_zoom_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  bd_lane_view_set_visible_range (BD_CHART_PAGE (page)->view, BD_RANGE_ALL);
}

static void
select_range_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  BdChartPage *self = page;

  self->range = get_selected_range (self);
  self->range.end_ns = MAX (self->range.end_ns, self->range.start_ns + 1);
  bd_document_set_range (bd_page_get_document (page), self->range);
}

static void
pin_thread_cb (GSimpleAction *action, GVariant *state, gpointer page)
{
  BdChartPage *self = page;

  if (get_selected_track (self) == BD_NONE)
    return;

  bd_chart_lanes_set_pinned (self->lanes, get_selected_track (self), g_variant_get_boolean (state));
  bd_chart_page_list_lanes (self);
  bd_lane_view_reveal_selected (self->view);
}

/* The selection moves to the thread that takes its place, so that several can be hidden in turn. */
static void
hide_thread_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  BdChartPage *self = page;
  BdTrackIndex track = get_selected_track (self);
  guint position = 0;

  if (track == BD_NONE)
    return;

  g_ptr_array_find (bd_unconst (bd_lane_view_get_lanes (self->view)),
                    bd_chart_lanes_get_thread (self->lanes, track), &position);
  bd_chart_lanes_set_hidden (self->lanes, track, TRUE);
  bd_chart_page_list_lanes (self);

  const GPtrArray *lanes = bd_lane_view_get_lanes (self->view);

  if (position < lanes->len)
    bd_lane_view_set_selected (self->view, (BdLaneSpot){ lanes->pdata[position], 0, BD_NONE });
  bd_chart_page_share_selection (self);
}

static void
choose_thread_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  BdDocument *document = bd_page_get_document (page);
  g_autoptr (BdQuery) query = bd_document_dup_query (document);
  BdTrackIndex track = get_selected_track (page);

  if (track == BD_NONE)
    return;

  bd_query_set_tracks (query, &track, 1);
  bd_document_set_query (document, query);
  bd_lane_view_reveal_selected (BD_CHART_PAGE (page)->view);
}

/* A box that was reached by keyboard is followed from its end, so that the path includes it. */
static void
backtrack_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  BdChartPage *self = page;
  BdTrackIndex track = get_selected_track (self);
  BdRange range = get_selected_range (self);
  gint64 time_ns = bd_lane_view_get_anchor (self->view);

  if (track == BD_NONE)
    return;

  if (time_ns == range.start_ns)
    time_ns = MAX (range.start_ns, range.end_ns - 1);

  gtk_widget_activate_action (page, "win.view", "s", bd_backtrack_page_info.name);
  gtk_widget_activate_action (page, "win.backtrack-from-point", "(ux)", track, time_ns);
}

static void
show_threads_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  BdChartPage *self = page;

  if (self->lanes == NULL)
    return;

  for (BdTrackIndex track = 0; track < bd_chart_lanes_get_chart (self->lanes)->profile->n_tracks;
       track++)
    bd_chart_lanes_set_hidden (self->lanes, track, FALSE);

  gtk_editable_set_text (self->thread_filter, "");
  bd_chart_page_list_lanes (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
find_threads_cb (GSimpleAction *action, GVariant *text, gpointer page)
{
  gtk_editable_set_text (BD_CHART_PAGE (page)->thread_filter, g_variant_get_string (text, NULL));
}

static void
fold_threads (BdChartPage *self, BdLaneFold fold)
{
  const GPtrArray *lanes = bd_lane_view_get_lanes (self->view);

  for (guint i = 0; i < lanes->len; i++)
    {
      BdLane *lane = lanes->pdata[i];

      if (lane->parent == NULL)
        lane->fold = fold;
    }

  if (self->lanes != NULL)
    bd_chart_page_list_lanes (self);
}

static void
expand_all_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  fold_threads (page, BD_LANE_OPEN);
}

static void
collapse_all_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  fold_threads (page, BD_LANE_COLLAPSED);
}

static const GActionEntry actions[] = {
  { "chart-zoom-to-selection", zoom_to_selection_cb },
  { "chart-reset-zoom", reset_zoom_cb },
  { "chart-select-range", select_range_cb },
  { "chart-pin-thread", NULL, NULL, "false", pin_thread_cb },
  { "chart-hide-thread", hide_thread_cb },
  { "chart-choose-thread", choose_thread_cb },
  { "chart-backtrack", backtrack_cb },
  { "chart-show-threads", show_threads_cb },
  { "chart-find-threads", find_threads_cb, "s" },
  { "chart-expand-all", expand_all_cb },
  { "chart-collapse-all", collapse_all_cb },
  BD_STATE_ACTION ("chart-selection", "''"),
  BD_STATE_ACTION ("chart-visible", "(0.0, 0.0)"),
};

void
bd_chart_page_refresh_actions (BdChartPage *self)
{
  BdPage *page = BD_PAGE (self);
  BdLaneSpot spot = bd_lane_view_get_selected (self->view);
  const BdTimeAxis *axis = bd_lane_view_get_axis (self->view);
  gboolean has_thread = get_selected_track (self) != BD_NONE;
  g_autofree char *selection = bd_lane_spot_describe (spot);

  bd_page_enable_action (page, "chart-pin-thread", has_thread);
  bd_page_enable_action (page, "chart-hide-thread", has_thread);
  bd_page_enable_action (page, "chart-choose-thread", has_thread);
  bd_page_enable_action (page, "chart-backtrack",
                         has_thread && bd_backtrack_page_info.is_available (
                                           bd_document_get_profile (bd_page_get_document (page))));
  bd_page_set_action_state (page, "chart-pin-thread",
                            g_variant_new_boolean (has_thread && spot.lane->is_pinned));
  bd_page_set_action_text (page, "chart-selection", selection);
  bd_page_set_action_state (
      page, "chart-visible",
      g_variant_new ("(dd)", (double) (axis->visible.start_ns - axis->bounds.start_ns) / 1e6,
                     (double) (axis->visible.end_ns - axis->bounds.start_ns) / 1e6));
}

static void
copy_stack_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autofree char *stack = bd_chart_page_format_stack (page);

  if (stack != NULL)
    bd_copy_and_notify (page, stack, _ ("Stack copied"));
}

static gboolean
focus_filter_cb (GtkWidget *widget, GVariant *arguments, gpointer page)
{
  return gtk_widget_grab_focus (GTK_WIDGET (BD_CHART_PAGE (page)->thread_filter));
}

void
bd_chart_page_add_shortcuts (BdChartPage *self)
{
  static const char *const bindings[][2] = {
    { "p", "win.chart-pin-thread" },          { "h", "win.chart-hide-thread" },
    { "<Shift>h", "win.chart-show-threads" }, { "asterisk", "win.chart-expand-all" },
    { "<Control>c", "win.copy-stack" },       { "b", "win.chart-backtrack" },
  };
  static const GActionEntry overrides[] = { { "copy-stack", copy_stack_cb } };
  GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER (gtk_shortcut_controller_new ());
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();

  /* The window copies from the call tree, which lacks markers and the threads outside the query. */
  g_action_map_add_action_entries (G_ACTION_MAP (group), overrides, G_N_ELEMENTS (overrides), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "win", G_ACTION_GROUP (group));

  for (gsize i = 0; i < G_N_ELEMENTS (bindings); i++)
    gtk_shortcut_controller_add_shortcut (
        keys, gtk_shortcut_new (gtk_shortcut_trigger_parse_string (bindings[i][0]),
                                gtk_named_action_new (bindings[i][1])));
  gtk_shortcut_controller_add_shortcut (
      keys, gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_t, 0),
                              gtk_callback_action_new (focus_filter_cb, self, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self->view), GTK_EVENT_CONTROLLER (keys));
}

static gboolean
is_available (const BdProfile *profile)
{
  return profile->has_time;
}

const BdPageInfo bd_chart_page_info = {
  .name = "chart",
  /* Translators: the view with calls in time order. Keep it short. */
  .title = N_ ("Chart"),
  .get_type = bd_chart_page_get_type,
  .has_legend = TRUE,
  .is_available = is_available,
  .actions = actions,
  .n_actions = G_N_ELEMENTS (actions),
};
