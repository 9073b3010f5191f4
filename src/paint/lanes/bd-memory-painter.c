#include "config.h"

#include "paint/lanes/bd-memory-painter.h"

#include <glib/gi18n.h>
#include <math.h>

#include "paint/lanes/bd-gc-marks.h"
#include "profile/bd-format.h"

#define PADDING 8
#define GRAPH_MARGIN 3
#define PICK_DISTANCE 5.0

static gboolean
has_curve (const BdMemoryPainter *self, const BdCounter *curves, guint32 n_curves)
{
  for (guint32 i = 0; i < n_curves; i++)
    if (bd_query_has_track (self->query, curves[i].track))
      return TRUE;

  return FALSE;
}

int
bd_memory_painter_get_band_height (const BdMemoryPainter *self, BdMemoryBand band)
{
  int row_height = bd_text_cache_get_row_height (self->time.labels);
  gboolean has_collections = self->collections->n_rows > 0;
  int graph_height = has_collections ? row_height * 3 / 2 : row_height * 2;

  switch (band)
    {
    case BD_MEMORY_BAND_RATE:
      return has_curve (self, self->curves->rates, self->curves->n_rates) ? graph_height : 0;
    case BD_MEMORY_BAND_SIZE:
      return has_curve (self, self->curves->sizes, self->curves->n_sizes) ? graph_height : 0;
    default:
      return has_collections ? row_height : 0;
    }
}

int
bd_memory_painter_get_band_y (const BdMemoryPainter *self, guint band)
{
  int y = 0;

  for (BdMemoryBand above = 0; above < band; above++)
    y += bd_memory_painter_get_band_height (self, above);

  return y;
}

static void
paint_title (const BdMemoryPainter *self,
             cairo_t *cr,
             cairo_rectangle_int_t band,
             const char *title,
             const char *detail)
{
  const BdPalette *palette = self->time.palette;
  cairo_rectangle_int_t room = { PADDING, band.y, band.x - PADDING - PADDING / 2, band.height };
  int used =
      bd_text_cache_draw (self->time.labels, cr, title, BD_TEXT_STYLE_PLAIN, palette->text, room);

  room.x += used + PADDING;
  room.width -= used + PADDING;
  bd_text_cache_draw (self->time.labels, cr, detail, BD_TEXT_STYLE_PLAIN, palette->dim_text, room);
}

/* Paints a level for each pixel, and returns the highest as text. */
static char *
paint_levels (cairo_t *cr, cairo_rectangle_int_t band, const double *levels, BdColor color)
{
  double highest = 0;

  for (int x = 0; x < band.width; x++)
    highest = MAX (highest, levels[x]);

  for (int x = 0; x < band.width; x++)
    if (levels[x] > 0)
      {
        double height = ceil (levels[x] / highest * (band.height - GRAPH_MARGIN));

        cairo_rectangle (cr, band.x + x, band.y + band.height - height, 1, height);
      }

  bd_color_set_source (color, cr);
  cairo_fill (cr);
  return bd_format_value (highest, BD_UNIT_BYTES);
}

static void
paint_rate (const BdMemoryPainter *self, cairo_t *cr, cairo_rectangle_int_t band)
{
  const BdPalette *palette = self->time.palette;
  g_autofree double *levels = g_new0 (double, band.width);

  for (guint32 i = 0; i < self->curves->n_rates; i++)
    if (bd_query_has_track (self->query, self->curves->rates[i].track))
      bd_curve_add_means (&self->curves->rates[i], self->time.axis.visible, levels,
                          (guint) band.width);

  g_autofree char *highest =
      paint_levels (cr, band, levels, bd_color_mix (palette->accent, palette->background, 0.4));
  /* Translators: the top of a graph, as in "up to 4.20 MB/s". */
  g_autofree char *detail = g_strdup_printf (_ ("up to %s/s"), highest);

  paint_title (self, cr, band, _ ("Allocation rate"), detail);
}

static void
paint_size (const BdMemoryPainter *self, cairo_t *cr, cairo_rectangle_int_t band)
{
  const BdPalette *palette = self->time.palette;
  g_autofree double *levels = g_new0 (double, band.width);

  for (guint32 i = 0; i < self->curves->n_sizes; i++)
    if (bd_query_has_track (self->query, self->curves->sizes[i].track))
      bd_curve_add_peaks (&self->curves->sizes[i], self->curves->sizes_are_sparse,
                          self->time.axis.visible, levels, (guint) band.width);

  g_autofree char *highest =
      paint_levels (cr, band, levels, bd_color_mix (palette->dim_text, palette->background, 0.45));
  /* Translators: the top of a graph, as in "up to 4.20 MB". */
  g_autofree char *detail = g_strdup_printf (_ ("up to %s"), highest);

  paint_title (self, cr, band, _ ("Heap size"), detail);
}

static void
paint_collections (const BdMemoryPainter *self, cairo_t *cr, cairo_rectangle_int_t band)
{
  const BdGcList *collections = self->collections;
  g_autoptr (GArray) marks = g_array_new (FALSE, FALSE, sizeof (BdTimeMark));

  for (guint32 row = 0; row < collections->n_rows; row++)
    if (bd_query_has_track (self->query, collections->rows[row].track))
      bd_gc_add_marks (&collections->rows[row], collections, marks);

  for (guint i = 0; i < marks->len; i++)
    g_array_index (marks, BdTimeMark, i).track = 0;
  g_array_sort (marks, bd_time_mark_compare);

  /* Marks take the upper half of what they are given, to leave room for a graph. */
  bd_time_painter_paint_marks (&self->time, cr, (gconstpointer) marks->data, marks->len, 0,
                               band.y + GRAPH_MARGIN, 2 * (band.height - 2 * GRAPH_MARGIN));
  paint_title (self, cr, band, _ ("Collections"), _ ("major ones are taller"));
}

void
bd_memory_painter_paint (const BdMemoryPainter *self, cairo_t *cr)
{
  static void (*const painters[]) (const BdMemoryPainter *, cairo_t *, cairo_rectangle_int_t) = {
    [BD_MEMORY_BAND_RATE] = paint_rate,
    [BD_MEMORY_BAND_GCS] = paint_collections,
    [BD_MEMORY_BAND_SIZE] = paint_size,
  };
  const BdPalette *palette = self->time.palette;
  cairo_rectangle_int_t area = { self->time.x, 0, (int) self->time.axis.width, 0 };

  bd_color_set_source (palette->background, cr);
  cairo_paint (cr);
  bd_time_painter_paint_grid (&self->time, cr, 0,
                              bd_memory_painter_get_band_y (self, BD_N_MEMORY_BANDS));

  for (BdMemoryBand band = 0; band < BD_N_MEMORY_BANDS; band++)
    {
      area.height = bd_memory_painter_get_band_height (self, band) - 1;
      if (area.height <= 0 || area.width <= 0)
        continue;

      painters[band](self, cr, area);
      bd_color_fill (palette->rule, cr, 0, area.y + area.height, area.x + area.width, 1);
      area.y += area.height + 1;
    }
}

static double
get_distance (const BdMemoryPainter *self, BdRange range, double x)
{
  double from = bd_time_axis_to_x (&self->time.axis, range.start_ns) + self->time.x;
  double to = bd_time_axis_to_x (&self->time.axis, range.end_ns) + self->time.x;

  return MAX (0, MAX (from - x, x - to));
}

guint32
bd_memory_painter_pick (const BdMemoryPainter *self, double x)
{
  guint32 best = BD_NONE;
  double best_distance = PICK_DISTANCE;

  for (guint32 i = 0; i < self->collections->n_rows; i++)
    {
      const BdGc *row = &self->collections->rows[i];
      double distance = get_distance (self, row->range, x);

      /* Within a major cycle it is the cycle that is meant. */
      if (row->kind == BD_GC_MINOR)
        distance += 1;

      if (distance < best_distance && bd_query_has_track (self->query, row->track))
        {
          best = i;
          best_distance = distance;
        }
    }

  return best;
}
