#include "paint/bd-row-painter.h"

#define PADDING 4
#define MIN_LABELLED_WIDTH 40
#define MIN_GAPPED_WIDTH 4
#define MIN_LABELLED_HEIGHT 10
#define INSTANT_WIDTH 3

/* From here on, one stretched line of pixels is quicker than a rectangle for each piece. */
#define MIN_PIECES_FOR_SCANLINE 48

struct BdRowPainter
{
  cairo_t *cr;
  const BdPalette *palette;
  BdLabelCache *labels;
  BdTimeAxis axis;
  int x;
  int width;
  BdBoxPiece *pieces;
  BdColor *fills;            /* for each piece */
  cairo_surface_t *scanline; /* NULL when the target is not made of pixels */
};

typedef enum
{
  TONE_PLAIN,
  TONE_DIM,
  TONE_HIGHLIGHT,
} Tone;

BdRowPainter *
bd_row_painter_new (cairo_t *cr,
                    const BdPalette *palette,
                    BdLabelCache *labels,
                    const BdTimeAxis *axis,
                    int x)
{
  BdRowPainter *self = g_new (BdRowPainter, 1);
  int width = (int) axis->width;

  *self = (BdRowPainter){
    cr, palette, labels, *axis, x, width, g_new (BdBoxPiece, width), g_new (BdColor, width)
  };
  if (cairo_surface_get_type (cairo_get_target (cr)) == CAIRO_SURFACE_TYPE_IMAGE)
    self->scanline = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, 1);
  if (self->scanline != NULL && cairo_surface_status (self->scanline) != CAIRO_STATUS_SUCCESS)
    g_clear_pointer (&self->scanline, cairo_surface_destroy);

  return self;
}

void
bd_row_painter_free (BdRowPainter *self)
{
  g_clear_pointer (&self->scanline, cairo_surface_destroy);
  g_free (self->pieces);
  g_free (self->fills);
  g_free (self);
}

/* Keeps @eighths of @color. This runs for each pixel, so red and blue are mixed in one product. */
static BdColor
blend (BdColor color, BdColor other, guint32 eighths)
{
  guint32 rest = 8 - eighths;

  return ((((color & 0xff00ff) * eighths + (other & 0xff00ff) * rest) >> 3) & 0xff00ff) |
         ((((color & 0xff00) * eighths + (other & 0xff00) * rest) >> 3) & 0xff00);
}

static BdColor
get_fill (const BdRowPainter *self, const BdLane *lane, const BdBoxPiece *piece, Tone tone)
{
  const BdPalette *palette = self->palette;
  BdColor fill = lane->kind->get_fill (lane, piece->item, palette);

  if (tone == TONE_DIM)
    return blend (blend (fill, palette->neutral, 3), palette->background, 4);
  if (piece->width >= MIN_GAPPED_WIDTH)
    return fill;

  /* A sliver in a fill that is made to carry text would be too faint to notice. */
  if (tone == TONE_HIGHLIGHT)
    return blend (fill, palette->text, 6);

  return blend (palette->dark ? fill : blend (fill, palette->dim_text, 7), palette->background,
                5 + (guint32) (piece->coverage * 3.5f));
}

static int
get_drawn_width (const BdRowPainter *self, const BdBoxPiece *piece)
{
  return piece->width - (piece->width >= MIN_GAPPED_WIDTH && piece->x + piece->width < self->width);
}

static void
fill_by_scanline (BdRowPainter *self, guint n_pieces, int y, int height)
{
  cairo_surface_flush (self->scanline);

  guint32 *pixels = (gpointer) cairo_image_surface_get_data (self->scanline);

  memset (pixels, 0, (gsize) self->width * sizeof *pixels);
  for (guint i = 0; i < n_pieces; i++)
    {
      const BdBoxPiece *piece = &self->pieces[i];

      for (int x = piece->x, end = x + get_drawn_width (self, piece); x < end; x++)
        pixels[x] = 0xff000000 | self->fills[i];
    }

  cairo_surface_mark_dirty (self->scanline);
  cairo_set_source_surface (self->cr, self->scanline, self->x, y);
  cairo_pattern_set_extend (cairo_get_source (self->cr), CAIRO_EXTEND_REPEAT);
  cairo_pattern_set_filter (cairo_get_source (self->cr), CAIRO_FILTER_NEAREST);
  cairo_rectangle (self->cr, self->x, y, self->width, height);
  cairo_fill (self->cr);
}

static void
paint_label (BdRowPainter *self, const BdLane *lane, guint i, Tone tone, int y, int height)
{
  const BdBoxPiece *piece = &self->pieces[i];
  const char *label = lane->kind->get_label (lane, piece->item);
  cairo_rectangle_int_t room = { self->x + piece->x + PADDING, y,
                                 piece->width - PADDING - PADDING / 2, height };

  if (label != NULL)
    bd_label_cache_draw (
        self->labels, self->cr, label, lane->kind->label_kind,
        bd_palette_get_label_color (self->palette, self->fills[i], tone == TONE_DIM), room);
}

/* An instant has no width at any zoom, so it takes some where there is room. */
static void
widen_instants (BdRowPainter *self, guint n_pieces)
{
  for (guint i = 0; i < n_pieces; i++)
    {
      BdBoxPiece *piece = &self->pieces[i];
      int next_x = i + 1 < n_pieces ? piece[1].x : self->width;

      if (piece->coverage == 0 && next_x - piece->x > INSTANT_WIDTH)
        *piece = (BdBoxPiece){ piece->item, piece->x, INSTANT_WIDTH, 1 };
    }
}

static void
paint_pieces (BdRowPainter *self, const BdLane *lane, guint32 row, Tone tone, int y, int height)
{
  const BdBoxRows *rows = tone == TONE_HIGHLIGHT ? lane->highlights : lane->boxes;
  guint n_pieces = bd_box_rows_get_pieces (rows, row, &self->axis, self->pieces);
  gboolean by_scanline = self->scanline != NULL && n_pieces >= MIN_PIECES_FOR_SCANLINE;
  gboolean has_labels =
      self->labels != NULL && lane->kind->get_label != NULL && height >= MIN_LABELLED_HEIGHT;

  if (!lane->is_nested)
    widen_instants (self, n_pieces);
  for (guint i = 0; i < n_pieces; i++)
    self->fills[i] = get_fill (self, lane, &self->pieces[i], tone);
  if (by_scanline)
    fill_by_scanline (self, n_pieces, y, height);

  for (guint i = 0; i < n_pieces; i++)
    {
      const BdBoxPiece *piece = &self->pieces[i];
      int width = get_drawn_width (self, piece);

      if (!by_scanline)
        bd_color_fill (self->fills[i], self->cr, self->x + piece->x, y, width, height);

      /* An underline tells a highlight apart even where its hue is faint. */
      if (tone == TONE_HIGHLIGHT && has_labels && piece->width >= MIN_GAPPED_WIDTH)
        bd_color_fill (self->palette->text, self->cr, self->x + piece->x, y + height - 1, width, 1);
      if (has_labels && piece->width >= MIN_LABELLED_WIDTH)
        paint_label (self, lane, i, tone, y, height);
    }
}

void
bd_row_painter_paint_boxes (BdRowPainter *self, const BdLane *lane, guint32 row, int y, int height)
{
  paint_pieces (self, lane, row, lane->highlights != NULL ? TONE_DIM : TONE_PLAIN, y, height);
  if (lane->highlights != NULL)
    paint_pieces (self, lane, row, TONE_HIGHLIGHT, y, height);
}

/* In pixels from the top. */
static int
to_level (const BdPeakIndex *graph, double value, int height)
{
  double top = MAX (graph->highest, 0);
  double share = (top - value) / (top - MIN (graph->lowest, 0));

  /* A flat counter gives no number here, and lies on the baseline. */
  return share >= 0 && share <= 1 ? (int) (share * (height - 1) + 0.5) : height - 1;
}

/* Returns -1 before the first point. */
static int
get_level_at (const BdRowPainter *self, const BdPeakIndex *graph, int x, int height)
{
  guint32 point =
      bd_peak_index_find (graph, (BdRange){ bd_time_axis_to_time (&self->axis, x),
                                            bd_time_axis_to_time (&self->axis, x + 1) });

  return point != BD_NONE ? to_level (graph, graph->counter->values[point], height) : -1;
}

void
bd_row_painter_paint_graph (BdRowPainter *self, const BdLane *lane, int y, int height)
{
  int zero = to_level (lane->graph, 0, height);
  int level = -1;

  bd_color_set_source (lane->kind->get_fill (lane, 0, self->palette), self->cr);
  for (int start = 0, x = 0; x <= self->width; x++)
    {
      int next = x < self->width ? get_level_at (self, lane->graph, x, height) : -1;

      if (next == level)
        continue;

      if (level >= 0)
        {
          cairo_rectangle (self->cr, self->x + start, y + MIN (level, zero), x - start,
                           ABS (level - zero) + 1);
          cairo_fill (self->cr);
        }

      start = x;
      level = next;
    }
}
