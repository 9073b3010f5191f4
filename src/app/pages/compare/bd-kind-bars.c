#include "config.h"

#include "app/pages/compare/bd-kind-bars.h"

#include <glib/gi18n.h>

#include "paint/backtrack/bd-kind-bar.h"

#define MARGIN 8
#define GAP 4

struct _BdKindBars
{
  BdCanvas parent_instance;

  const BdCriticalPathComparison *paths;
};

G_DEFINE_FINAL_TYPE (BdKindBars, bd_kind_bars, BD_TYPE_CANVAS)

static void
bd_kind_bars_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  BdKindBars *self = BD_KIND_BARS (canvas);
  const BdPalette *palette = bd_canvas_get_palette (canvas);
  int row_height = bd_canvas_get_row_height (canvas);
  int x = MARGIN + row_height;
  gint64 sums_ns[BD_N_SIDES] = { 0 };

  for (BdSideIndex side = 0; side < BD_N_SIDES && self->paths != NULL; side++)
    for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
      sums_ns[side] += self->paths->median_by_kind_ns[side][kind];

  gint64 longest_ns = MAX (sums_ns[BD_BEFORE], sums_ns[BD_AFTER]);

  bd_color_fill (palette->background, cr, 0, 0, width, height);
  for (BdSideIndex side = 0; side < BD_N_SIDES && longest_ns > 0; side++)
    {
      BdKindBar bar = { palette, bd_canvas_get_labels (canvas),
                        self->paths->median_by_kind_ns[side], longest_ns };
      g_autoptr (PangoLayout) name =
          gtk_widget_create_pango_layout (GTK_WIDGET (self), side == BD_BEFORE ? _ ("A") : _ ("B"));
      int y = (int) side * (row_height + GAP);

      bd_color_set_source (palette->text, cr);
      cairo_move_to (cr, MARGIN, y);
      pango_cairo_show_layout (cr, name);
      bd_kind_bar_paint (&bar, cr,
                         (cairo_rectangle_int_t){ x, y, MAX (width - x - MARGIN, 1), row_height });
    }
}

static void
bd_kind_bars_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  *minimum = *natural =
      orientation == GTK_ORIENTATION_VERTICAL
          ? BD_N_SIDES * (bd_canvas_get_row_height (BD_CANVAS (widget)) + GAP) + GAP
          : 0;
}

static void
bd_kind_bars_class_init (BdKindBarsClass *klass)
{
  BD_CANVAS_CLASS (klass)->paint = bd_kind_bars_paint;
  GTK_WIDGET_CLASS (klass)->measure = bd_kind_bars_measure;
}

static void
bd_kind_bars_init (BdKindBars *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
  gtk_widget_set_vexpand (GTK_WIDGET (self), FALSE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Both paths by kind, as in the table below"), -1);
}

void
bd_kind_bars_set_paths (BdKindBars *self, const BdCriticalPathComparison *paths)
{
  self->paths = paths;
  bd_canvas_invalidate (BD_CANVAS (self));
}
