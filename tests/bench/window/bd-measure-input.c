/* Hovers, zooms, pans and scrolls in each view. Each figure is the 90th percentile of its steps. */

#include "app/pages/bd-pages.h"
#include "bd-driver.h"
#include "widgets/bd-canvas.h"

#define N_STEPS 20
#define ROWS_PER_SCROLL 3

typedef void (*StepFunc) (GtkWidget *widget, int step);

static int
get_area (GtkWidget *widget)
{
  return widget != NULL ? gtk_widget_get_width (widget) * gtk_widget_get_height (widget) : 0;
}

/* Finds the largest canvas or table on show. */
static GtkWidget *
find_main_widget (GtkWidget *widget)
{
  GtkWidget *largest = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (BD_IS_CANVAS (widget) || g_str_equal (G_OBJECT_TYPE_NAME (widget), "BdTableBody"))
    return widget;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      GtkWidget *found = find_main_widget (child);

      if (get_area (found) > get_area (largest))
        largest = found;
    }

  return largest;
}

/* The widget keeps the reference. NULL if it has none of this type. */
static gpointer
find_controller (GtkWidget *widget, GType type)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (G_OBJECT_TYPE (controller) == type)
        return controller;
    }

  return NULL;
}

static void
press (GtkWidget *widget, guint key)
{
  gboolean is_handled;

  g_signal_emit_by_name (find_controller (widget, GTK_TYPE_EVENT_CONTROLLER_KEY), "key-pressed",
                         key, 0, 0, &is_handled);
}

/* Crosses the upper half, where every view has something to show. */
static void
hover (GtkWidget *widget, int step)
{
  g_signal_emit_by_name (find_controller (widget, GTK_TYPE_EVENT_CONTROLLER_MOTION), "motion",
                         gtk_widget_get_width (widget) * (step + 0.5) / N_STEPS,
                         gtk_widget_get_height (widget) * (step * 7 % N_STEPS + 0.5) / N_STEPS / 2);
}

/* Goes in, and most of the way out again. */
static void
zoom (GtkWidget *widget, int step)
{
  press (widget, step < N_STEPS * 3 / 5 ? GDK_KEY_plus : GDK_KEY_minus);
}

static void
pan (GtkWidget *widget, int step)
{
  press (widget, step % 8 < 4 ? GDK_KEY_D : GDK_KEY_A);
}

static void
scroll (GtkWidget *widget, int step)
{
  int n_rows = (step + 1) * ROWS_PER_SCROLL;

  if (BD_IS_CANVAS (widget))
    {
      bd_canvas_set_scroll (BD_CANVAS (widget),
                            n_rows * bd_canvas_get_row_height (BD_CANVAS (widget)));
      return;
    }

  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (widget));

  gtk_adjustment_set_value (adjustment, n_rows * gtk_adjustment_get_step_increment (adjustment));
}

static int
compare_costs (const void *a, const void *b)
{
  const BdStepCost *first = a, *second = b;

  return (first->ours_ms > second->ours_ms) - (first->ours_ms < second->ours_ms);
}

static void
measure_steps (const char *part,
               const char *view,
               const char *verb,
               GtkWidget *widget,
               StepFunc func)
{
  g_autofree char *name = g_strjoin (", ", view, verb, NULL);
  BdStepCost costs[N_STEPS];

  for (int step = 0; step < N_STEPS; step++)
    {
      bd_driver_begin_step ();
      func (widget, step);
      costs[step] = bd_driver_end_step ();
    }

  qsort (costs, N_STEPS, sizeof *costs, compare_costs);

  BdStepCost cost = costs[N_STEPS * 9 / 10 - 1];

  bd_driver_report (part, name, cost.ours_ms, cost.gtk_ms);
}

/* NULL if the document has nothing for the view. */
static GtkWidget *
show_main_widget (BdWindow *window, const char *view)
{
  BdPage *page = bd_driver_show_view (view);

  bd_driver_settle ();
  return page != NULL ? find_main_widget (GTK_WIDGET (page)) : NULL;
}

void
bd_measure_hover (BdWindow *window)
{
  for (guint i = 0; bd_pages[i] != NULL; i++)
    {
      GtkWidget *widget = show_main_widget (window, bd_pages[i]->name);

      if (widget != NULL && find_controller (widget, GTK_TYPE_EVENT_CONTROLLER_MOTION) != NULL)
        measure_steps ("hover", bd_pages[i]->name, NULL, widget, hover);
    }
}

void
bd_measure_frames (BdWindow *window)
{
  for (guint i = 0; bd_pages[i] != NULL; i++)
    {
      const char *view = bd_pages[i]->name;
      GtkWidget *widget = show_main_widget (window, view);

      if (BD_IS_CANVAS (widget) && find_controller (widget, GTK_TYPE_EVENT_CONTROLLER_KEY) != NULL)
        {
          measure_steps ("frames", view, "zoom", widget, zoom);
          measure_steps ("frames", view, "pan", widget, pan);
          press (widget, GDK_KEY_0);
        }
      if (widget != NULL)
        measure_steps ("frames", view, "scroll", widget, scroll);
    }
}
