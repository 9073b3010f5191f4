#include "paint/lanes/bd-time-painter.h"

#define MIN_TICK_SPACING 90
#define MARK_REACH 3
#define TICK_LABEL_GAP 4

/* Bottom first: the user's own code lies on the baseline, where it is easiest to read. */
static const BdRole stacking_order[] = {
  BD_ROLE_SCRIPT,  BD_ROLE_DOM, BD_ROLE_LAYOUT, BD_ROLE_GRAPHICS, BD_ROLE_GC,
  BD_ROLE_NETWORK, BD_ROLE_IPC, BD_ROLE_OTHER,  BD_ROLE_KERNEL,   BD_ROLE_IDLE,
};

G_STATIC_ASSERT (G_N_ELEMENTS (stacking_order) == BD_ACTIVITY_N_ROLES);

static int
to_pixel (const BdTimePainter *self, gint64 time_ns)
{
  double x = bd_time_axis_to_x (&self->axis, time_ns);

  return self->x + (int) CLAMP (x, 0, self->axis.width);
}

/* Labels grow longer with the zoom, and the last is the longest. */
static BdTimeTicks
get_ticks (const BdTimePainter *self)
{
  BdTimeTicks ticks = bd_time_axis_get_ticks (&self->axis, MIN_TICK_SPACING);

  if (ticks.n_ticks == 0)
    return ticks;

  g_autofree char *last = bd_time_axis_format_tick (&self->axis, &ticks, ticks.n_ticks - 1);
  int needed = bd_text_cache_measure (self->labels, last) + 4 * TICK_LABEL_GAP;

  return bd_time_axis_get_ticks (&self->axis, MAX (MIN_TICK_SPACING, needed));
}

void
bd_time_painter_paint_ruler (const BdTimePainter *self, cairo_t *cr, int y, int height)
{
  BdTimeTicks ticks = get_ticks (self);

  bd_time_painter_paint_grid (self, cr, y + height / 4, height - height / 4);
  for (guint i = 0; i < ticks.n_ticks; i++)
    {
      g_autofree char *text = bd_time_axis_format_tick (&self->axis, &ticks, i);
      int x = to_pixel (self, bd_time_ticks_get (&ticks, i)) + TICK_LABEL_GAP;
      int width = bd_text_cache_measure (self->labels, text);

      if (x + width <= self->x + self->axis.width)
        bd_text_cache_draw (self->labels, cr, text, BD_TEXT_STYLE_PLAIN, self->palette->dim_text,
                            (cairo_rectangle_int_t){ x, y, width, height });
    }
}

void
bd_time_painter_paint_grid (const BdTimePainter *self, cairo_t *cr, int y, int height)
{
  BdTimeTicks ticks = get_ticks (self);

  for (guint i = 0; i < ticks.n_ticks; i++)
    bd_color_fill (self->palette->rule, cr, to_pixel (self, bd_time_ticks_get (&ticks, i)), y, 1,
                   height);
}

/* The part of a column of pixels that a graph fills. */
typedef struct
{
  int top;
  int bottom;
} Column;

/* Neighbouring columns that are alike become one rectangle. */
static void
fill_columns (const BdTimePainter *self, cairo_t *cr, const Column *columns, BdColor color, int y)
{
  int width = (int) self->axis.width;

  bd_color_set_source (color, cr);
  for (int start = 0, end = 1; start < width; start = end++)
    {
      Column column = columns[start];

      while (end < width && columns[end].top == column.top && columns[end].bottom == column.bottom)
        end++;

      if (column.top < column.bottom)
        {
          cairo_rectangle (cr, self->x + start, y + column.top, end - start,
                           column.bottom - column.top);
          cairo_fill (cr);
        }
    }
}

/* Sets the column of each layer at one pixel, upwards from 0. The layers lie @stride apart. */
static void
stack_roles (const BdActivityBin *levels, int height, Column *columns, gsize stride)
{
  double level = 0;
  int top = 0;
  gsize strongest = 0;

  for (gsize i = 0; i < BD_ACTIVITY_N_ROLES; i++)
    {
      int bottom = top;

      level += levels->weights[stacking_order[i]];
      top = -(int) (level * height + 0.5);
      columns[i * stride] = (Column){ top, bottom };
      if (levels->weights[stacking_order[i]] > levels->weights[stacking_order[strongest]])
        strongest = i;
    }

  if (level > 0 && top == 0)
    columns[strongest * stride].top = -1;
}

void
bd_time_painter_paint_activity (const BdTimePainter *self,
                                cairo_t *cr,
                                const BdActivity *activity,
                                guint lane,
                                int y,
                                int height)
{
  gsize width = (gsize) self->axis.width;
  g_autofree BdActivityBin *levels = g_new (BdActivityBin, width);
  g_autofree Column *columns = g_new (Column, (BD_ACTIVITY_N_ROLES * width));

  bd_activity_get_levels (activity, lane, &self->axis, levels);
  for (gsize x = 0; x < width; x++)
    stack_roles (&levels[x], height, &columns[x], width);

  for (gsize layer = 0; layer < BD_ACTIVITY_N_ROLES; layer++)
    fill_columns (self, cr, &columns[layer * width],
                  bd_palette_get_role_color (self->palette, stacking_order[layer]), y + height);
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

void
bd_time_painter_paint_counter (const BdTimePainter *self,
                               cairo_t *cr,
                               const BdPeakIndex *graph,
                               BdColor color,
                               int y,
                               int height)
{
  int width = (int) self->axis.width;
  int zero = to_level (graph, 0, height);
  g_autofree guint32 *points = g_new (guint32, width);
  g_autofree Column *columns = g_new0 (Column, width);

  bd_peak_index_find_for_pixels (graph, &self->axis, points);
  for (int x = 0; x < width; x++)
    if (points[x] != BD_NONE)
      {
        int level = to_level (graph, graph->counter->values[points[x]], height);

        columns[x] = (Column){ MIN (level, zero), MAX (level, zero) + 1 };
      }

  fill_columns (self, cr, columns, color, y);
}

/* The dashes tell a warning from a graph of a like colour behind it. */
static void
paint_dashes (const BdPalette *palette, cairo_t *cr, cairo_rectangle_int_t area, int height)
{
  int y = area.y + area.height - height;

  bd_color_fill (palette->background, cr, area.x, y - 1, area.width, height + 1);
  for (int x = 0; x < area.width; x += 3 * height)
    bd_color_fill (palette->warning, cr, area.x + x, y, MIN (2 * height, area.width - x), height);
}

static int
get_mark_height (BdTimeMarkKind kind, int band_height)
{
  return kind == BD_TIME_MARK_MAJOR ? band_height / 2 : MAX (2, band_height / 6);
}

static void
paint_mark (const BdPalette *palette, cairo_t *cr, BdTimeMarkKind kind, cairo_rectangle_int_t area)
{
  int bar = get_mark_height (kind, area.height);

  switch (kind)
    {
    case BD_TIME_MARK_MINOR:
      bd_color_fill (bd_color_mix (palette->alert, palette->background, 0.35), cr, area.x, area.y,
                     area.width, bar);
      break;
    case BD_TIME_MARK_MAJOR:
      bd_color_fill (palette->alert, cr, area.x, area.y, area.width, bar);
      break;
    case BD_TIME_MARK_WARNING:
      paint_dashes (palette, cr, area, bar);
      break;
    }
}

void
bd_time_painter_paint_marks (const BdTimePainter *self,
                             cairo_t *cr,
                             const BdTimeMark *marks,
                             guint n_marks,
                             int y,
                             int height)
{
  int painted_to[BD_TIME_MARK_WARNING + 1] = { 0 };

  for (guint i = 0; i < n_marks; i++)
    {
      const BdTimeMark *mark = &marks[i];

      if (mark->range.end_ns < self->axis.visible.start_ns ||
          mark->range.start_ns >= self->axis.visible.end_ns)
        continue;

      int start = to_pixel (self, mark->range.start_ns);
      int end = MAX (to_pixel (self, mark->range.end_ns), start + 1);

      /* However many marks share a pixel, it is painted once. */
      start = MAX (start, painted_to[mark->kind]);
      if (start < end)
        {
          paint_mark (self->palette, cr, mark->kind,
                      (cairo_rectangle_int_t){ start, y, end - start, height });
          painted_to[mark->kind] = end;
        }
    }
}

const BdTimeMark *
bd_time_painter_pick_gc (const BdTimePainter *self,
                         const BdTimeMark *marks,
                         guint n_marks,
                         double x,
                         double y,
                         int height)
{
  const BdTimeMark *best = NULL;
  double best_distance = MARK_REACH;

  for (guint i = 0; i < n_marks; i++)
    {
      const BdTimeMark *mark = &marks[i];

      if (mark->kind == BD_TIME_MARK_WARNING ||
          y > get_mark_height (mark->kind, height) + MARK_REACH)
        continue;

      double before = to_pixel (self, mark->range.start_ns) - x;
      double after = x - to_pixel (self, mark->range.end_ns);
      double distance = MAX (MAX (before, after), 0);

      /* Of two that are as near, the later is painted on top. */
      if (distance <= best_distance)
        {
          best = mark;
          best_distance = distance;
        }
    }

  return best;
}
