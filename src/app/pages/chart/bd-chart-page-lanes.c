#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/chart/bd-chart-page-private.h"
#include "profile/bd-excerpt.h"

/* The job's input, and then its result. A chart that is given is only searched. */
typedef struct
{
  BdProfile *profile;
  BdQuery *query;
  BdChart *chart;
  BdChartMatches *matches;
} Order;

static void
order_free (Order *self)
{
  g_clear_pointer (&self->profile, bd_profile_unref);
  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->chart, bd_chart_unref);
  g_clear_pointer (&self->matches, bd_chart_matches_free);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Order, order_free)

static gpointer
make_chart (gpointer input, GCancellable *cancellable, GError **error)
{
  const Order *order = input;
  g_autoptr (Order) result = g_new0 (Order, 1);

  result->chart = order->chart != NULL
                      ? bd_chart_ref (order->chart)
                      : bd_chart_new (order->profile, order->query, cancellable, error);
  if (result->chart == NULL)
    return NULL;

  if (order->query->search != NULL &&
      (result->matches = bd_chart_matches_new (result->chart, order->query->search, error)) == NULL)
    return NULL;

  return g_steal_pointer (&result);
}

static void
show_message (BdChartPage *self, const char *title, const char *description, gboolean has_button)
{
  g_autofree char *markup = bd_excerpt_markup (description);

  adw_status_page_set_title (self->message, title);
  adw_status_page_set_description (self->message, markup);
  gtk_widget_set_visible (self->show_all_button, has_button);
  gtk_widget_set_visible (GTK_WIDGET (self->message), TRUE);
}

void
bd_chart_page_list_lanes (BdChartPage *self)
{
  g_autoptr (GPtrArray) lanes = bd_chart_lanes_list (self->lanes);
  guint n_hidden = bd_chart_lanes_count_hidden (self->lanes);
  g_autofree char *hidden =
      g_strdup_printf (ngettext ("%u is hidden", "%u are hidden", n_hidden), n_hidden);

  bd_lane_view_set_lanes (self->view, lanes);
  g_object_set (self->thread_filter, "placeholder-text", n_hidden > 0 ? hidden : _ ("Find threads"),
                NULL);

  if (lanes->len > 0)
    gtk_widget_set_visible (GTK_WIDGET (self->message), FALSE);
  else if (n_hidden > 0 || gtk_editable_get_text (self->thread_filter)[0] != '\0')
    show_message (self, _ ("No Threads to Show"),
                  _ ("Every thread is hidden or does not match the search."), TRUE);
  else
    show_message (self, _ ("No Calls to Show"),
                  _ ("Nothing in this metric has a time, or the filters leave nothing."), FALSE);
}

/* The view must let go of the lanes before they are freed. */
void
bd_chart_page_drop_lanes (BdChartPage *self)
{
  bd_lane_view_set_lanes (self->view, NULL);
  g_clear_pointer (&self->lanes, bd_chart_lanes_free);
  bd_page_set_details (BD_PAGE (self), NULL);
}

/* Calls are numbered anew in each chart, so the selected one is found again by its time. */
static void
replace_chart (BdChartPage *self, const BdChart *chart)
{
  BdLaneSpot spot = self->view->selected;

  if (spot.item == BD_NONE || bd_chart_lane_from_lane (spot.lane)->type != BD_CHART_LANE_CALLS)
    {
      bd_chart_lanes_set_chart (self->lanes, chart);
      return;
    }

  BdTrackIndex track = bd_chart_lane_from_lane (spot.lane)->track;
  BdCall old = bd_chart_lanes_get_chart (self->lanes)->threads[track].calls->calls[spot.item];
  const BdCallSequence *calls = chart->threads[track].calls;

  spot.item = bd_call_sequence_find (calls, old.function, (BdRange){ old.start_ns, old.end_ns });
  spot.row = spot.item != BD_NONE ? calls->calls[spot.item].depth : 0;
  bd_lane_view_set_selected (self->view, BD_LANE_SPOT_NONE);
  bd_chart_lanes_set_chart (self->lanes, chart);
  if (spot.item != BD_NONE)
    bd_lane_view_set_selected (self->view, spot);
}

static void
chart_made_cb (gpointer owner, gpointer result, const GError *error)
{
  BdChartPage *self = owner;
  BdDocument *document = bd_page_get_document (owner);
  g_autoptr (Order) order = result;

  if (order == NULL)
    {
      bd_chart_page_drop_lanes (self);
      show_message (self, _ ("The Chart Cannot Be Drawn"), error->message, FALSE);
      return;
    }

  /* The profile was replaced while this page was not on show. */
  if (order->chart->profile != bd_document_get_profile (document))
    return;

  gboolean is_new = self->lanes == NULL || order->chart != bd_chart_lanes_get_chart (self->lanes);

  if (self->lanes == NULL)
    self->lanes = bd_chart_lanes_new (order->chart);
  else if (is_new)
    replace_chart (self, order->chart);

  bd_chart_lanes_take_matches (self->lanes, g_steal_pointer (&order->matches));
  bd_chart_lanes_set_color_by (self->lanes, bd_document_get_color_by (document));
  bd_chart_lanes_set_filter (self->lanes, gtk_editable_get_text (self->thread_filter));
  bd_chart_lanes_follow_query (self->lanes, bd_document_get_query (document));
  bd_chart_page_list_lanes (self);
  if (is_new)
    bd_chart_page_follow_selection (self);
}

static const BdJobKind chart_job = {
  .run = make_chart,
  .done = chart_made_cb,
  .free_input = (GDestroyNotify) order_free,
  .free_result = (GDestroyNotify) order_free,
};

/* Goes by the result, whose query is known to be sound. */
void
bd_chart_page_ask_for_chart (BdChartPage *self, const BdQueryResult *result)
{
  const BdChart *chart = self->lanes != NULL ? bd_chart_lanes_get_chart (self->lanes) : NULL;
  g_autoptr (Order) order = g_new0 (Order, 1);

  order->profile = bd_profile_ref (result->breakdown->profile);
  order->query = bd_query_copy (result->query);
  if (result->search == NULL)
    bd_query_set_search (order->query, NULL);

  if (self->asked != NULL && bd_chart_is_same (self->asked, order->query) &&
      g_strcmp0 (self->asked->search, order->query->search) == 0)
    return;

  if (chart != NULL && chart->profile == order->profile &&
      bd_chart_is_same (chart->query, order->query))
    order->chart = bd_chart_ref (chart);

  g_clear_pointer (&self->asked, bd_query_free);
  self->asked = bd_query_copy (order->query);
  bd_job_start (bd_page_get_job (self, &chart_job), g_steal_pointer (&order));
}
