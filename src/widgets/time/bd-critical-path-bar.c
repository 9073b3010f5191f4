#include "config.h"

#include "widgets/time/bd-critical-path-bar.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "paint/backtrack/bd-critical-path-patterns.h"
#include "profile/bd-format.h"
#include "widgets/bd-plain-text.h"

struct _BdCriticalPathBar
{
  BdCanvas parent_instance;

  const BdCriticalPath *path;
};

G_DEFINE_FINAL_TYPE (BdCriticalPathBar, bd_critical_path_bar, BD_TYPE_CANVAS)

static int
paint_bar (BdCanvas *canvas, cairo_t *cr, int width)
{
  const BdCriticalPath *path = BD_CRITICAL_PATH_BAR (canvas)->path;

  return path != NULL ? bd_critical_path_paint_bar (path, cr, bd_canvas_get_palette (canvas),
                                                    bd_canvas_get_labels (canvas), width)
                      : 0;
}

static void
bd_critical_path_bar_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  bd_color_fill (bd_canvas_get_palette (canvas)->background, cr, 0, 0, width, height);
  paint_bar (canvas, cr, width);
}

static GtkSizeRequestMode
bd_critical_path_bar_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static int
bd_critical_path_bar_measure_height (BdCanvas *canvas, int width)
{
  return paint_bar (canvas, NULL, width < 0 ? G_MAXINT : width);
}

static void
bd_critical_path_bar_class_init (BdCriticalPathBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  BD_CANVAS_CLASS (klass)->paint = bd_critical_path_bar_paint;
  widget_class->get_request_mode = bd_critical_path_bar_get_request_mode;
  BD_CANVAS_CLASS (klass)->measure_height = bd_critical_path_bar_measure_height;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
bd_critical_path_bar_init (BdCriticalPathBar *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Time on the path by kind"), -1);
}

void
bd_critical_path_bar_set_path (BdCriticalPathBar *self, const BdCriticalPath *path)
{
  g_autoptr (GString) description = g_string_new (NULL);

  for (BdSegmentKind kind = 0; path != NULL && kind < BD_N_SEGMENT_KINDS; kind++)
    if (path->by_kind_ns[kind] > 0)
      {
        g_autofree char *time = bd_format_duration ((double) path->by_kind_ns[kind]);

        g_string_append_printf (description, "%s%s %s", description->len > 0 ? ", " : "",
                                bd_segment_kind_get_title (kind), time);
      }

  self->path = path;
  bd_speak_description (self, description->str);
  bd_canvas_invalidate (BD_CANVAS (self));
  gtk_widget_queue_resize (GTK_WIDGET (self));
}
