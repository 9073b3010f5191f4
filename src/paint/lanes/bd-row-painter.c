#include "paint/lanes/bd-row-painter.h"

#define PADDING 4
#define MIN_LABELLED_WIDTH 40
#define MIN_GAPPED_WIDTH 4
#define MIN_LABELLED_HEIGHT 10
#define MIN_WHISKERED_WIDTH 8
#define INSTANT_WIDTH 3
#define PREFETCH_DISTANCE 16

/* From here on, one stretched line of pixels is quicker than a rectangle for each piece. */
#define MIN_PIECES_FOR_SCANLINE 48

typedef enum
{
  TONE_PLAIN,
  TONE_DIM,
  TONE_HIGHLIGHT,
} Tone;

typedef struct
{
  Tone tone;
  guint n_pieces;
  BdBoxPiece *pieces;
  BdColor *fills; /* for each piece */
} Layer;

struct BdRowPainter
{
  cairo_t *cr;
  BdTimePainter time;
  int width;
  Layer boxes;
  Layer highlights;
  cairo_surface_t *scanline; /* NULL when the target is not made of pixels */
  guint32 *backdrop;         /* the scanline's pixels with no box on them */
};

/* An opaque line is copied, which is several times quicker than blending, but it needs the grid. */
static void
create_scanline (BdRowPainter *self)
{
  cairo_surface_t *line = cairo_image_surface_create (CAIRO_FORMAT_RGB24, self->width, 1);
  cairo_t *cr = cairo_create (line);

  bd_color_fill (self->time.palette->background, cr, 0, 0, self->width, 1);
  if (self->time.labels != NULL)
    bd_time_painter_paint_grid (
        &(BdTimePainter){ self->time.palette, self->time.labels, self->time.axis }, cr, 0, 1);
  cairo_destroy (cr);
  cairo_surface_flush (line);

  if (cairo_surface_status (line) == CAIRO_STATUS_SUCCESS)
    {
      self->scanline = cairo_surface_reference (line);
      self->backdrop =
          g_memdup2 (cairo_image_surface_get_data (line), (gsize) self->width * sizeof (guint32));
    }
  cairo_surface_destroy (line);
}

BdRowPainter *
bd_row_painter_new (const BdTimePainter *time, cairo_t *cr)
{
  BdRowPainter *self = g_new (BdRowPainter, 1);
  int width = (int) time->axis.width;

  *self = (BdRowPainter){ cr, *time, width };
  self->boxes = (Layer){ TONE_PLAIN, 0, g_new (BdBoxPiece, width), g_new (BdColor, width) };
  self->highlights =
      (Layer){ TONE_HIGHLIGHT, 0, g_new (BdBoxPiece, width), g_new (BdColor, width) };
  if (cairo_surface_get_type (cairo_get_target (cr)) == CAIRO_SURFACE_TYPE_IMAGE)
    create_scanline (self);

  return self;
}

void
bd_row_painter_free (BdRowPainter *self)
{
  g_clear_pointer (&self->scanline, cairo_surface_destroy);
  g_free (self->backdrop);
  g_free (self->boxes.pieces);
  g_free (self->boxes.fills);
  g_free (self->highlights.pieces);
  g_free (self->highlights.fills);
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
  const BdPalette *palette = self->time.palette;
  BdColor fill = lane->kind->get_fill (lane, piece->item, palette);

  if (tone == TONE_DIM)
    return blend (blend (fill, palette->neutral, 3), palette->background, 4);
  if (piece->width >= MIN_GAPPED_WIDTH)
    return fill;

  /* A sliver in a fill that is made to carry text would be too faint to notice. */
  if (tone == TONE_HIGHLIGHT)
    return blend (fill, palette->text, 5);

  return blend (palette->dark ? fill : blend (fill, palette->dim_text, 7), palette->background,
                5 + (guint32) (piece->coverage * 3.5f));
}

static int
get_drawn_width (const BdRowPainter *self, const BdBoxPiece *piece)
{
  return piece->width - (piece->width >= MIN_GAPPED_WIDTH && piece->x + piece->width < self->width);
}

/* An instant has no width at any zoom, so it takes some where there is room. */
static void
widen_instants (const BdRowPainter *self, Layer *layer)
{
  for (guint i = 0; i < layer->n_pieces; i++)
    {
      BdBoxPiece *piece = &layer->pieces[i];
      int next_x = i + 1 < layer->n_pieces ? piece[1].x : self->width;

      if (piece->coverage == 0 && next_x - piece->x > INSTANT_WIDTH)
        *piece = (BdBoxPiece){ piece->item, piece->x, INSTANT_WIDTH, 1 };
    }
}

static void
prepare_layer (const BdRowPainter *self,
               Layer *layer,
               const BdLane *lane,
               const BdBoxRows *rows,
               guint32 row)
{
  layer->n_pieces =
      rows != NULL ? bd_box_rows_get_pieces (rows, row, &self->time.axis, layer->pieces) : 0;
  if (!lane->is_nested)
    widen_instants (self, layer);

  for (guint i = 0; i < layer->n_pieces; i++)
    {
      /* The boxes of neighbouring pixels lie far apart in memory. */
      if (i + PREFETCH_DISTANCE < layer->n_pieces)
        __builtin_prefetch ((const char *) rows->boxes + sizeof (BdRange) +
                            layer->pieces[i + PREFETCH_DISTANCE].item * rows->box_size);

      layer->fills[i] = get_fill (self, lane, &layer->pieces[i], layer->tone);
    }
}

static void
fill_by_rectangles (const BdRowPainter *self, const Layer *layer, int y, int height)
{
  for (guint i = 0; i < layer->n_pieces; i++)
    bd_color_fill (layer->fills[i], self->cr, self->time.x + layer->pieces[i].x, y,
                   get_drawn_width (self, &layer->pieces[i]), height);
}

static void
write_pixels (const BdRowPainter *self, const Layer *layer, guint32 *pixels)
{
  for (guint i = 0; i < layer->n_pieces; i++)
    {
      const BdBoxPiece *piece = &layer->pieces[i];

      for (int x = piece->x, end = x + get_drawn_width (self, piece); x < end; x++)
        pixels[x] = 0xff000000 | layer->fills[i];
    }
}

static void
fill_by_scanline (BdRowPainter *self, int y, int height)
{
  cairo_surface_flush (self->scanline);

  guint32 *pixels = (gpointer) cairo_image_surface_get_data (self->scanline);

  memcpy (pixels, self->backdrop, (gsize) self->width * sizeof *pixels);
  write_pixels (self, &self->boxes, pixels);
  write_pixels (self, &self->highlights, pixels);

  cairo_surface_mark_dirty (self->scanline);
  cairo_set_source_surface (self->cr, self->scanline, self->time.x, y);
  cairo_pattern_set_extend (cairo_get_source (self->cr), CAIRO_EXTEND_REPEAT);
  cairo_pattern_set_filter (cairo_get_source (self->cr), CAIRO_FILTER_NEAREST);
  cairo_rectangle (self->cr, self->time.x, y, self->width, height);
  cairo_fill (self->cr);
}

static void
paint_whisker (BdRowPainter *self, int x, int width, int tip_x, int y, int height)
{
  const BdPalette *palette = self->time.palette;

  if (width <= 0)
    return;

  bd_color_fill (palette->background, self->cr, x, y, width, height);
  bd_color_fill (palette->dim_text, self->cr, x, y + height / 2, width, 1);
  bd_color_fill (palette->dim_text, self->cr, tip_x, y + height / 4, 1, height / 2 + 1);
}

/* Turns the ends of a filled @box into whiskers, and returns what is left of it. */
static cairo_rectangle_int_t
paint_whiskers (BdRowPainter *self, BdRange core, cairo_rectangle_int_t box)
{
  int end = box.x + box.width;
  double from = self->time.x + bd_time_axis_to_x (&self->time.axis, core.start_ns);
  double to = self->time.x + bd_time_axis_to_x (&self->time.axis, core.end_ns);
  int left = (int) CLAMP (from, box.x, end);
  int right = (int) CLAMP (to, left, end);

  /* A core that is in view shows, however short it is. */
  if (left == right && to >= box.x && from <= end)
    right = (left = MIN (left, end - 1)) + 1;

  paint_whisker (self, box.x, left - box.x, box.x, box.y, box.height);
  paint_whisker (self, right, end - right, end - 1, box.y, box.height);
  return (cairo_rectangle_int_t){ left, box.y, right - left, box.height };
}

/* The next box of the row starts at @next_x. */
static void
paint_label (BdRowPainter *self,
             const BdLane *lane,
             const Layer *layer,
             guint i,
             int next_x,
             cairo_rectangle_int_t box)
{
  const BdPalette *palette = self->time.palette;
  const BdBoxPiece *piece = &layer->pieces[i];
  gboolean is_dim = layer->tone == TONE_DIM;

  box.x = self->time.x + piece->x;
  box.width = get_drawn_width (self, piece);

  cairo_rectangle_int_t room =
      lane->kind->get_core != NULL && piece->width >= MIN_WHISKERED_WIDTH
          ? paint_whiskers (self, lane->kind->get_core (lane, piece->item), box)
          : box;
  gboolean is_inside = room.width >= MIN_LABELLED_WIDTH - 1;

  /* An underline tells a highlight apart even where its hue is faint. */
  if (layer->tone == TONE_HIGHLIGHT && is_inside)
    bd_color_fill (palette->text, self->cr, room.x, room.y + room.height - 1, room.width, 1);

  /* A label that has no room in the core or after the box covers a part of the last whisker. */
  gboolean is_on_whisker = !is_inside && self->time.x + next_x - (box.x + box.width) <
                                             box.x + box.width - (room.x + room.width);

  if (is_on_whisker)
    {
      room.x += room.width + PADDING;
      room.width = box.x + box.width - room.x - PADDING;
    }
  else if (!is_inside)
    {
      room.x = box.x + box.width;
      room.width = self->time.x + next_x - room.x;
    }
  if (!is_inside && (!lane->kind->has_side_labels || room.width < MIN_LABELLED_WIDTH))
    return;

  const char *label = lane->kind->get_label (lane, piece->item);

  if (label == NULL)
    return;

  if (is_on_whisker)
    bd_color_fill (palette->background, self->cr, room.x, room.y,
                   MIN (room.width, bd_text_cache_measure (self->time.labels, label) + 2 * PADDING),
                   room.height);

  room.x += PADDING;
  room.width -= PADDING + 1;
  bd_text_cache_draw (self->time.labels, self->cr, label, lane->kind->label_kind,
                      bd_palette_get_label_color (
                          palette, is_inside ? layer->fills[i] : palette->background, is_dim),
                      room);
}

/* A box that is wide enough for a label is the same piece in both layers. */
static void
paint_labels (BdRowPainter *self, const BdLane *lane, int y, int height)
{
  const Layer *highlights = &self->highlights;
  cairo_rectangle_int_t row = { .y = y, .height = height };

  for (guint i = 0, above = 0; i < self->boxes.n_pieces; i++)
    {
      const BdBoxPiece *piece = &self->boxes.pieces[i];
      int next_x = i + 1 < self->boxes.n_pieces ? piece[1].x : self->width;

      if (piece->width < MIN_LABELLED_WIDTH && !lane->kind->has_side_labels)
        continue;

      while (above < highlights->n_pieces && highlights->pieces[above].item < piece->item)
        above++;

      if (above < highlights->n_pieces && highlights->pieces[above].item == piece->item)
        paint_label (self, lane, highlights, above, next_x, row);
      else
        paint_label (self, lane, &self->boxes, i, next_x, row);
    }
}

void
bd_row_painter_paint_boxes (BdRowPainter *self, const BdLane *lane, guint32 row, int y, int height)
{
  self->boxes.tone = lane->highlights != NULL ? TONE_DIM : TONE_PLAIN;
  prepare_layer (self, &self->boxes, lane, lane->boxes, row);
  prepare_layer (self, &self->highlights, lane, lane->highlights, row);

  if (self->scanline != NULL && self->boxes.n_pieces >= MIN_PIECES_FOR_SCANLINE)
    fill_by_scanline (self, y, height);
  else
    {
      fill_by_rectangles (self, &self->boxes, y, height);
      fill_by_rectangles (self, &self->highlights, y, height);
    }

  if (self->time.labels != NULL && lane->kind->get_label != NULL && height >= MIN_LABELLED_HEIGHT)
    paint_labels (self, lane, y, height);
}
