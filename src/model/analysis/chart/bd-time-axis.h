#pragma once

#include "profile/bd-tables.h"

/* A time axis maps a stretch of a recording to pixels, from 0 to @width. A small value. */
typedef struct
{
  BdRange bounds;  /* the whole recording, whose start is time zero on the ticks */
  BdRange visible; /* within @bounds, and never empty */
  double width;
} BdTimeAxis;

/* Round times, @step_ns apart from @first_ns on. */
typedef struct
{
  gint64 first_ns;
  gint64 step_ns;
  guint n_ticks;
} BdTimeTicks;

/* Shows all of @bounds. */
BdTimeAxis bd_time_axis (BdRange bounds, double width);

/* Not clamped: times out of view give positions outside the width. */
double bd_time_axis_to_x (const BdTimeAxis *self, gint64 time_ns);

/* Clamped to the bounds. */
gint64 bd_time_axis_to_time (const BdTimeAxis *self, double x);

/* These keep the view within the bounds. Zooming leaves the time at @x in its place. */
void bd_time_axis_show (BdTimeAxis *self, BdRange range);
void bd_time_axis_zoom (BdTimeAxis *self, double factor, double x);
void bd_time_axis_pan (BdTimeAxis *self, double dx);

/* Moves @range, which lies within the bounds, by @distance_ns or until it meets one of them. */
BdRange bd_time_axis_shift (const BdTimeAxis *self, BdRange range, gint64 distance_ns);

/* The visible ticks, at least @min_spacing pixels apart, in steps of 1, 2 or 5 times a power of 10.
 */
BdTimeTicks bd_time_axis_get_ticks (const BdTimeAxis *self, double min_spacing);

/* "1.25 s": in one unit for the whole view, and with just the decimals that tell ticks apart. Free
 * it with g_free().
 */
char *bd_time_axis_format_tick (const BdTimeAxis *self, const BdTimeTicks *ticks, guint tick);

static inline gboolean
bd_range_is_same (BdRange range, BdRange other)
{
  return range.start_ns == other.start_ns && range.end_ns == other.end_ns;
}

static inline gint64
bd_time_ticks_get (const BdTimeTicks *self, guint tick)
{
  return self->first_ns + tick * self->step_ns;
}
