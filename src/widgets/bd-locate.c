#include "widgets/bd-locate.h"

#include "widgets/flame/bd-flame-graph-private.h"
#include "widgets/table/bd-table-private.h"
#include "widgets/time/bd-lane-view.h"

#define NOWHERE ((GdkRectangle){ 0 })

static gboolean
has_name (GtkWidget *widget, const char *name)
{
  GtkAccessible *accessible = GTK_ACCESSIBLE (widget);

  if (g_str_equal (G_OBJECT_TYPE_NAME (widget), name))
    return TRUE;
  if (!gtk_test_accessible_has_property (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL))
    return FALSE;

  g_autofree char *other_name =
      gtk_test_accessible_check_property (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL, name);

  return other_name == NULL;
}

static GdkRectangle
locate_box (BdFlameGraph *graph, const char *name)
{
  const BdFlameLayout *layout = graph->layout;

  /* The pinned boxes come last, and cover others. */
  for (guint i = layout != NULL ? layout->n_boxes : 0; i-- > 0;)
    {
      const BdFlameBox *box = &layout->boxes[i];
      const char *box_name = "";

      if (box->node == BD_NONE)
        continue;
      if (box->node != BD_NODE_ROOT)
        box_name =
            bd_profile_get_function_name (bd_call_tree_get_breakdown (graph->tree)->profile,
                                          bd_call_tree_get_node (graph->tree, box->node)->function);
      if (g_str_equal (box_name, name))
        return (GdkRectangle){ box->x, box->y, box->width, layout->view.row_height };
    }

  return NOWHERE;
}

static GdkRectangle
locate_in_table (BdTableBody *body, const char *kind, int number, GdkRectangle whole)
{
  int height = bd_table_body_get_painter (body)->row_height;
  guint32 row = bd_table_body_pick (body, 0, (number + 0.5) * height, NULL);

  if (row == BD_NONE)
    return NOWHERE;

  int y = (int) bd_table_body_locate (body, row).y - height;

  if (g_str_equal (kind, "row"))
    return (GdkRectangle){ 0, y, whole.width, height };

  for (int x = 0; x < whole.width; x++)
    {
      BdRowPart part = BD_ROW_PART_OTHER;

      bd_table_body_pick (body, x, (number + 0.5) * height, &part);
      if (part == BD_ROW_PART_EXPANDER)
        return (GdkRectangle){ x, y, BD_CELL_ICON_WIDTH, height };
    }

  return NOWHERE;
}

/* The axis starts at @x. */
static GdkRectangle
locate_time (const BdTimeAxis *axis, int x, double time_ms, GdkRectangle whole)
{
  gint64 time_ns = axis->bounds.start_ns + (gint64) (time_ms * 1e6);

  return (GdkRectangle){ x + (int) bd_time_axis_to_x (axis, time_ns), 0, 1, whole.height };
}

static GdkRectangle
locate_in_lanes (BdLaneView *lanes, const char *kind, double number, GdkRectangle whole)
{
  const BdLaneLayout *layout = bd_lane_view_get_layout (lanes);
  const BdLaneViewport *view = &layout->view;

  if (g_str_equal (kind, "time"))
    return locate_time (&view->axis, view->titles_width, number, whole);
  if (layout->n_places == 0)
    return NOWHERE;
  if (layout->places[0].lane->band_height > 0 && number >= 0 && number < layout->n_places)
    return (GdkRectangle){ view->titles_width, layout->places[(int) number].y,
                           (int) view->axis.width, layout->places[(int) number].height };

  int y = number < 0 ? 0 : layout->places[0].rows_y + (int) number * view->row_height;

  return (GdkRectangle){ view->titles_width, y, (int) view->axis.width, view->row_height };
}

static GdkRectangle
locate_part (GtkWidget *widget, const char *kind, const char *which)
{
  GdkRectangle whole = { 0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget) };
  double number = g_ascii_strtod (which, NULL);

  if (*kind == '\0')
    return whole;
  if (BD_IS_FLAME_GRAPH (widget))
    return locate_box (BD_FLAME_GRAPH (widget), which);
  if (BD_IS_TABLE_BODY (widget))
    return locate_in_table (BD_TABLE_BODY (widget), kind, (int) number, whole);
  if (BD_IS_LANE_VIEW (widget))
    return locate_in_lanes (BD_LANE_VIEW (widget), kind, number, whole);

  return NOWHERE;
}

/* Looks in @widget and below it. The result is in the surface of the window. */
static GdkRectangle
locate (GtkWidget *widget, const char *name, const char *kind, const char *which)
{
  if (!gtk_widget_get_mapped (widget))
    return NOWHERE;

  GdkRectangle area = has_name (widget, name) ? locate_part (widget, kind, which) : NOWHERE;

  if (area.width > 0)
    {
      GtkRoot *window = gtk_widget_get_root (widget);
      double x, y, margin_x, margin_y;

      gtk_widget_translate_coordinates (widget, GTK_WIDGET (window), area.x, area.y, &x, &y);
      gtk_native_get_surface_transform (GTK_NATIVE (window), &margin_x, &margin_y);
      area.x = (int) (x + margin_x);
      area.y = (int) (y + margin_y);
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && area.width == 0;
       child = gtk_widget_get_next_sibling (child))
    area = locate (child, name, kind, which);

  return area;
}

static void
locate_cb (GSimpleAction *action, GVariant *parameter)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());
  const char *name, *kind, *which;

  g_variant_get (parameter, "(&s&s&s)", &name, &kind, &which);

  GdkRectangle area =
      locate (GTK_WIDGET (gtk_application_get_active_window (application)), name, kind, which);

  g_simple_action_set_state (action,
                             g_variant_new ("(iiii)", area.x, area.y, area.width, area.height));
}

GAction *
bd_locate_action_new (void)
{
  GSimpleAction *action = g_simple_action_new_stateful ("locate", G_VARIANT_TYPE ("(sss)"),
                                                        g_variant_new ("(iiii)", 0, 0, 0, 0));

  g_signal_connect (action, "activate", G_CALLBACK (locate_cb), NULL);
  return G_ACTION (action);
}
