#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/chart/bd-time-axis.h"

#define MIN_ZOOMED_NS 100

static gint64
get_length (BdRange range)
{
  return range.end_ns - range.start_ns;
}

/* Only differences pass through a double: a time on the file's clock may not fit one. */
static gint64
round_within (double value, gint64 low, gint64 high)
{
  if (value <= (double) low)
    return low;

  return value >= (double) high ? high : llround (value);
}

static double
get_ns_per_pixel (const BdTimeAxis *self)
{
  return (double) get_length (self->visible) / self->width;
}

BdTimeAxis
bd_time_axis (BdRange bounds, double width)
{
  bounds.end_ns = MAX (bounds.end_ns, bounds.start_ns + 1);
  return (BdTimeAxis){ bounds, bounds, MAX (width, 1) };
}

double
bd_time_axis_to_x (const BdTimeAxis *self, gint64 time_ns)
{
  return (double) (time_ns - self->visible.start_ns) / get_ns_per_pixel (self);
}

gint64
bd_time_axis_to_time (const BdTimeAxis *self, double x)
{
  gint64 start_ns = self->visible.start_ns;

  return start_ns + round_within (x * get_ns_per_pixel (self), self->bounds.start_ns - start_ns,
                                  self->bounds.end_ns - start_ns);
}

static void
move_view (BdTimeAxis *self, double distance_ns, gint64 length_ns)
{
  gint64 start_ns = self->visible.start_ns;

  start_ns += round_within (distance_ns, self->bounds.start_ns - start_ns,
                            self->bounds.end_ns - length_ns - start_ns);
  self->visible = (BdRange){ start_ns, start_ns + length_ns };
}

void
bd_time_axis_show (BdTimeAxis *self, BdRange range)
{
  gint64 start_ns = CLAMP (range.start_ns, self->bounds.start_ns, self->bounds.end_ns - 1);

  self->visible = (BdRange){ start_ns, CLAMP (range.end_ns, start_ns + 1, self->bounds.end_ns) };
}

void
bd_time_axis_zoom (BdTimeAxis *self, double factor, double x)
{
  gint64 max_ns = get_length (self->bounds);
  gint64 old_ns = get_length (self->visible);
  gint64 new_ns = round_within ((double) old_ns / factor, MIN (MIN_ZOOMED_NS, max_ns), max_ns);

  move_view (self, (double) (old_ns - new_ns) * x / self->width, new_ns);
}

void
bd_time_axis_pan (BdTimeAxis *self, double dx)
{
  move_view (self, dx * get_ns_per_pixel (self), get_length (self->visible));
}

BdRange
bd_time_axis_shift (const BdTimeAxis *self, BdRange range, gint64 distance_ns)
{
  distance_ns = CLAMP (distance_ns, self->bounds.start_ns - range.start_ns,
                       self->bounds.end_ns - range.end_ns);
  return (BdRange){ range.start_ns + distance_ns, range.end_ns + distance_ns };
}

static gint64
choose_step (double min_ns)
{
  gint64 power = 1;

  while ((double) power * 5 < min_ns && power <= G_MAXINT64 / 50)
    power *= 10;

  if ((double) power >= min_ns)
    return power;

  return (double) power * 2 >= min_ns ? power * 2 : power * 5;
}

BdTimeTicks
bd_time_axis_get_ticks (const BdTimeAxis *self, double min_spacing)
{
  gint64 step_ns = choose_step (min_spacing * get_ns_per_pixel (self));
  gint64 past_tick_ns = (self->visible.start_ns - self->bounds.start_ns) % step_ns;
  gint64 lead_ns = past_tick_ns == 0 ? 0 : step_ns - past_tick_ns;
  gint64 rest_ns = get_length (self->visible) - lead_ns;

  if (rest_ns <= 0)
    return (BdTimeTicks){ self->visible.start_ns, step_ns, 0 };

  return (BdTimeTicks){ self->visible.start_ns + lead_ns, step_ns,
                        (guint) ((rest_ns - 1) / step_ns + 1) };
}

char *
bd_time_axis_format_tick (const BdTimeAxis *self, const BdTimeTicks *ticks, guint tick)
{
  /* Translators: nanoseconds, microseconds, milliseconds and seconds, on a time axis. */
  static const char *const units[] = { N_ ("ns"), N_ ("µs"), N_ ("ms"), N_ ("s") };
  gint64 last_ns = self->visible.end_ns - self->bounds.start_ns;
  gint64 time_ns = bd_time_ticks_get (ticks, tick) - self->bounds.start_ns;
  gint64 unit_ns = 1;
  gsize unit = 0;
  int n_decimals = 0;

  for (; unit + 1 < G_N_ELEMENTS (units) && last_ns > unit_ns * 1000; unit++)
    unit_ns *= 1000;
  for (gint64 precision_ns = unit_ns; precision_ns > ticks->step_ns; precision_ns /= 10)
    n_decimals++;

  return g_strdup_printf ("%.*f %s", time_ns == 0 ? 0 : n_decimals,
                          (double) time_ns / (double) unit_ns, _ (units[unit]));
}
