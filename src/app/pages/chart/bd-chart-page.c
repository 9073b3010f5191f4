#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-keys.h"
#include "app/bd-menus.h"
#include "app/bd-messages.h"
#include "app/pages/chart/bd-chart-page-private.h"
#include "widgets/time/bd-minimap.h"

G_DEFINE_FINAL_TYPE (BdChartPage, bd_chart_page, BD_TYPE_PAGE)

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

  bd_chart_page_ask_for_chart (self, bd_document_get_result (document));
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
      bd_chart_page_drop_lanes (self);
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
