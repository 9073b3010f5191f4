#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-keys.h"
#include "app/bd-menus.h"
#include "app/bd-messages.h"
#include "app/pages/chart/bd-chart-page-private.h"
#include "profile/bd-excerpt.h"
#include "widgets/time/bd-minimap.h"

G_DEFINE_FINAL_TYPE (BdChartPage, bd_chart_page, BD_TYPE_PAGE)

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
static void
drop_lanes (BdChartPage *self)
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
      drop_lanes (self);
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
static void
ask_for_chart (BdChartPage *self, const BdQueryResult *result)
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

/* A range that is selected elsewhere is zoomed to; one that is selected here is in view already. */
static void
follow_range (BdChartPage *self, const BdQuery *query)
{
  bd_lane_view_set_range (self->view, query->range);
  if (bd_range_is_same (self->range, query->range))
    return;

  self->range = query->range;
  if (bd_query_has_range (query))
    bd_lane_view_zoom_to (self->view, query->range);
  else
    bd_lane_view_set_visible_range (self->view, BD_RANGE_ALL);
}

static void
bd_chart_page_update (BdPage *page, BdChanges changes)
{
  BdChartPage *self = BD_CHART_PAGE (page);
  BdDocument *document = bd_page_get_document (page);

  if (changes & BD_CHANGED_PROFILE)
    {
      const BdProfile *profile = bd_document_get_profile (document);

      g_clear_pointer (&self->asked, bd_query_free);
      bd_lane_view_set_selected (self->view, BD_LANE_SPOT_NONE);
      bd_lane_view_set_bounds (self->view, bd_chart_get_bounds (profile));
    }

  ask_for_chart (self, bd_document_get_result (document));
  follow_range (self, bd_document_get_query (document));
  if (self->lanes == NULL)
    return;

  if (changes & BD_CHANGED_COLORS)
    bd_chart_lanes_set_color_by (self->lanes, bd_document_get_color_by (document));
  if (changes & (BD_CHANGED_QUERY | BD_CHANGED_COLORS))
    {
      bd_chart_lanes_follow_query (self->lanes, bd_document_get_query (document));
      bd_chart_page_list_lanes (self);
    }
  if (changes & BD_CHANGED_SELECTION && !self->is_selecting)
    bd_chart_page_follow_selection (self);
}

static void
range_selected_cb (BdChartPage *self, gint64 start_ns, gint64 end_ns)
{
  self->range = (BdRange){ start_ns, end_ns };
  bd_document_set_range (bd_page_get_document (BD_PAGE (self)), self->range);
}

static void
context_menu_cb (BdChartPage *self, double x, double y)
{
  GMenuModel *thread_menu = bd_menus_get ("chart-thread-menu");
  BdLaneSpot spot = self->view->selected;
  g_autoptr (GMenu) menu = g_menu_new ();

  if (spot.item == BD_NONE)
    {
      /* Between boxes a thread may run a task of which nothing was sampled. */
      g_autoptr (GMenuItem) item =
          g_menu_item_new (_ ("_Backtrack from Here"), "win.chart-backtrack");

      g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
      g_menu_append_item (menu, item);
      g_menu_append_section (menu, NULL, thread_menu);
    }
  else
    {
      g_menu_append_section (menu, NULL, bd_menus_get ("chart-item-menu"));
      g_menu_append_submenu (menu, _ ("_Threads"), thread_menu);
      if (bd_chart_lane_from_lane (spot.lane)->type == BD_CHART_LANE_CALLS)
        g_menu_append_section (menu, NULL, bd_menus_get ("function-menu"));
    }

  bd_page_popup_menu (BD_PAGE (self), G_MENU_MODEL (menu), GTK_WIDGET (self->view), x, y);
}

static void
filter_changed_cb (BdChartPage *self)
{
  if (self->lanes == NULL)
    return;

  bd_chart_lanes_set_filter (self->lanes, gtk_editable_get_text (self->thread_filter));
  bd_canvas_set_scroll (BD_CANVAS (self->view), 0);
  bd_chart_page_list_lanes (self);
}

static void
stop_filter_cb (BdChartPage *self)
{
  gtk_editable_set_text (self->thread_filter, "");
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static gboolean
bd_chart_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (BD_CHART_PAGE (widget)->view));
}

static void
bd_chart_page_dispose (GObject *object)
{
  BdChartPage *self = BD_CHART_PAGE (object);

  if (self->lanes != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->view, self);
      drop_lanes (self);
    }
  g_clear_pointer (&self->asked, bd_query_free);

  G_OBJECT_CLASS (bd_chart_page_parent_class)->dispose (object);
}

static BdImage *
bd_chart_page_create_image (BdPage *page, GError **error)
{
  BdImageSubject subject = bd_page_get_image_subject (page);
  BdLaneView *view = BD_CHART_PAGE (page)->view;

  return bd_image_new_chart (&subject, view->lanes, view->axis.visible, error);
}

static void
bd_chart_page_reword (BdPage *page)
{
  bd_chart_lanes_reword (BD_CHART_PAGE (page)->lanes);
}

static void
bd_chart_page_class_init (BdChartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_chart_page_dispose;
  widget_class->grab_focus = bd_chart_page_grab_focus;
  BD_PAGE_CLASS (klass)->update = bd_chart_page_update;
  BD_PAGE_CLASS (klass)->create_image = bd_chart_page_create_image;
  BD_PAGE_CLASS (klass)->reword = bd_chart_page_reword;

  g_type_ensure (BD_TYPE_LANE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/pages/chart/bd-chart-page.ui");
  gtk_widget_class_bind_template_child (widget_class, BdChartPage, view);
  gtk_widget_class_bind_template_child (widget_class, BdChartPage, minimap_corner);
  gtk_widget_class_bind_template_child (widget_class, BdChartPage, thread_filter);
  gtk_widget_class_bind_template_child (widget_class, BdChartPage, message);
  gtk_widget_class_bind_template_child (widget_class, BdChartPage, show_all_button);
  gtk_widget_class_bind_template_child (widget_class, BdChartPage, menu_button);
  gtk_widget_class_bind_template_callback (widget_class, bd_page_set_hint);
  gtk_widget_class_bind_template_callback (widget_class, bd_chart_page_share_selection);
  gtk_widget_class_bind_template_callback (widget_class, bd_page_refresh_actions);
  gtk_widget_class_bind_template_callback (widget_class, range_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, context_menu_cb);
  gtk_widget_class_bind_template_callback (widget_class, filter_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_grab_focus);
  gtk_widget_class_bind_template_callback (widget_class, stop_filter_cb);
}

static void
copy_stack_cb (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  BdChartPage *self = page;

  if (self->view->selected.item == BD_NONE)
    return;

  g_autoptr (GPtrArray) names =
      bd_chart_details_list_stack (bd_chart_lanes_get_chart (self->lanes), self->view->selected);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < names->len; i++)
    g_string_append_printf (text, "%s\n", (const char *) names->pdata[i]);
  if (names->len > 0)
    bd_copy_and_notify (page, text->str, _ ("Stack copied"));
}

/* The window copies from the call tree, which lacks markers and the threads outside the query. */
static void
override_copy_stack (BdChartPage *self)
{
  static const GActionEntry overrides[] = { { "copy-stack", copy_stack_cb } };
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (group), overrides, G_N_ELEMENTS (overrides), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "win", G_ACTION_GROUP (group));
}

static void
bd_chart_page_init (BdChartPage *self)
{
  self->range = BD_RANGE_ALL;

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_menu_model (self->menu_button, bd_menus_get ("chart-thread-menu"));
  gtk_box_prepend (GTK_BOX (adw_bin_get_child (ADW_BIN (self))),
                   bd_minimap_new (self->view, self->minimap_corner));
  override_copy_stack (self);
  bd_keys_add (self->view, BD_KEYS_CHART);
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
  .commands = bd_chart_page_commands,
};
