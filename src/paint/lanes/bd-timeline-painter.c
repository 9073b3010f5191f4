#include "config.h"

#include <glib/gi18n.h>

#include "paint/lanes/bd-timeline-painter.h"
#include "profile/bd-wording.h"

#define PADDING 8
#define CHOSEN_BAR_WIDTH 3
#define GRAPH_MARGIN 2
#define FADE 0.5

int
bd_timeline_painter_get_lane_y (const BdTimelinePainter *self, guint lane)
{
  return self->ruler_height + (int) lane * self->lane_height - self->scroll_y;
}

guint
bd_timeline_painter_pick_lane (const BdTimelinePainter *self, double y)
{
  if (self->activity == NULL || y < self->ruler_height || y >= self->height)
    return BD_NONE;

  guint lane = (guint) ((y - self->ruler_height + self->scroll_y) / self->lane_height);

  return lane < self->activity->n_lanes ? lane : BD_NONE;
}

static int
get_width (const BdTimelinePainter *self)
{
  return self->time.x + (int) self->time.axis.width;
}

static void
paint_name (const BdTimelinePainter *self, cairo_t *cr, BdTrackIndex track, int y)
{
  const BdPalette *palette = self->time.palette;
  gboolean is_shown = bd_query_has_track (self->query, track);
  g_autofree char *name = bd_wording_track (self->profile, track);
  g_autofree char *process = bd_wording_process (self->profile, track);
  cairo_rectangle_int_t room = { PADDING, y, self->time.x - PADDING - PADDING / 2,
                                 self->lane_height - 1 };

  if (is_shown && self->query->tracks != NULL)
    {
      bd_color_fill (bd_color_mix (palette->background, palette->accent, 0.1), cr, 0, y,
                     self->time.x, room.height);
      bd_color_fill (palette->accent, cr, 0, y, CHOSEN_BAR_WIDTH, room.height);
    }

  int used = bd_text_cache_draw (self->time.labels, cr, name, BD_TEXT_STYLE_PLAIN,
                                 is_shown ? palette->text : palette->dim_text, room);

  room.x += used + PADDING;
  room.width -= used + PADDING;
  if (bd_profile_get_track_process (self->profile, track)->name != 0 &&
      !g_str_equal (name, process))
    bd_text_cache_draw (self->time.labels, cr, process, BD_TEXT_STYLE_PLAIN, palette->dim_text,
                        room);
}

static void
fade (const BdTimelinePainter *self, cairo_t *cr, int y)
{
  cairo_save (cr);
  cairo_rectangle (cr, self->time.x, y, self->time.axis.width, self->lane_height - 1);
  cairo_clip (cr);
  bd_color_set_source (self->time.palette->background, cr);
  cairo_paint_with_alpha (cr, FADE);
  cairo_restore (cr);
}

static void
paint_lane (const BdTimelinePainter *self, cairo_t *cr, guint lane)
{
  BdTrackIndex track = self->activity->lanes[lane].track;
  int y = bd_timeline_painter_get_lane_y (self, lane);
  int height = self->lane_height - 1;

  paint_name (self, cr, track, y);
  bd_time_painter_paint_activity (&self->time, cr, self->activity, lane, y + GRAPH_MARGIN,
                                  height - GRAPH_MARGIN);
  bd_time_painter_paint_marks (&self->time, cr, self->marks, self->n_marks, track, y, height);
  if (!bd_query_has_track (self->query, track))
    fade (self, cr, y);

  bd_color_fill (self->time.palette->rule, cr, 0, y + height, get_width (self), 1);
}

static void
paint_heading (const BdTimelinePainter *self, cairo_t *cr)
{
  const BdPalette *palette = self->time.palette;
  cairo_rectangle_int_t room = { PADDING, 0, self->time.x - 2 * PADDING, self->ruler_height - 1 };
  g_autofree char *metric = bd_wording_metric (self->profile, self->query->metric);

  /* Translators: heads a list of threads. %s is what they are ranked by, such as "CPU time". */
  g_autofree char *heading = g_strdup_printf (_ ("Threads · %s"), metric);

  bd_color_fill (palette->background, cr, 0, 0, get_width (self), self->ruler_height);
  bd_text_cache_draw (self->time.labels, cr, heading, BD_TEXT_STYLE_PLAIN, palette->dim_text, room);
  bd_time_painter_paint_ruler (&self->time, cr, 0, room.height);
  bd_color_fill (palette->rule, cr, 0, room.height, get_width (self), 1);
}

void
bd_timeline_painter_paint (const BdTimelinePainter *self, cairo_t *cr)
{
  guint n_lanes = self->activity != NULL ? self->activity->n_lanes : 0;

  bd_color_fill (self->time.palette->background, cr, 0, 0, get_width (self), self->height);
  bd_time_painter_paint_grid (&self->time, cr, 0, self->height);

  for (guint lane = bd_timeline_painter_pick_lane (self, self->ruler_height);
       lane < n_lanes && bd_timeline_painter_get_lane_y (self, lane) < self->height; lane++)
    paint_lane (self, cr, lane);

  paint_heading (self, cr);
}
