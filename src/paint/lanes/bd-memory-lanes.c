#include "config.h"

#include "paint/lanes/bd-memory-lanes.h"

#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-format.h"

#define GRAPH_MARGIN 3
#define PICK_DISTANCE 5.0

/* Paints a level for each pixel, scaled to the highest, and returns that as text. */
static char *
paint_levels (const BdTimePainter *time,
              cairo_t *cr,
              const double *levels,
              BdColor color,
              int y,
              int height)
{
  int width = (int) time->axis.width;
  double highest = 0;

  for (int x = 0; x < width; x++)
    highest = MAX (highest, levels[x]);

  for (int x = 0; x < width; x++)
    if (levels[x] > 0)
      {
        double bar = ceil (levels[x] / highest * (height - GRAPH_MARGIN));

        cairo_rectangle (cr, time->x + x, y + height - bar, 1, bar);
      }

  bd_color_set_source (color, cr);
  cairo_fill (cr);
  return bd_format_value (highest, BD_UNIT_BYTES);
}

static char *
paint_rate (const BdLane *lane, const BdTimePainter *time, cairo_t *cr, int y, int height)
{
  const BdMemoryLanes *self = ((const BdMemoryLane *) lane)->owner;
  BdColor color = bd_color_mix (time->palette->accent, time->palette->background, 0.4);
  guint width = (guint) time->axis.width;
  g_autofree double *levels = g_new0 (double, width);

  for (guint32 i = 0; i < self->curves->n_rates; i++)
    if (bd_query_has_track (self->query, self->curves->rates[i].track))
      bd_curve_add_means (&self->curves->rates[i], time->axis.visible, levels, width);

  g_autofree char *highest = paint_levels (time, cr, levels, color, y, height);

  /* Translators: the top of a graph, as in "up to 4.20 MB/s". */
  return g_strdup_printf (self->curves->rates_are_estimates ? _ ("up to ≈%s/s") : _ ("up to %s/s"),
                          highest);
}

static char *
paint_size (const BdLane *lane, const BdTimePainter *time, cairo_t *cr, int y, int height)
{
  const BdMemoryLanes *self = ((const BdMemoryLane *) lane)->owner;
  BdColor color = bd_color_mix (time->palette->dim_text, time->palette->background, 0.45);
  guint width = (guint) time->axis.width;
  g_autofree double *levels = g_new0 (double, width);

  for (guint32 i = 0; i < self->curves->n_sizes; i++)
    if (bd_query_has_track (self->query, self->curves->sizes[i].track))
      bd_curve_add_peaks (&self->curves->sizes[i], self->curves->sizes_are_sparse,
                          time->axis.visible, levels, width);

  g_autofree char *highest = paint_levels (time, cr, levels, color, y, height);

  /* Translators: the top of a graph, as in "up to 4.20 MB". */
  return g_strdup_printf (_ ("up to %s"), highest);
}

static char *
paint_pauses (const BdLane *lane, const BdTimePainter *time, cairo_t *cr, int y, int height)
{
  /* Marks take the upper half of what they are given, to leave room for a graph. */
  bd_time_painter_paint_marks (time, cr, lane->marks, lane->n_marks, y + GRAPH_MARGIN,
                               2 * (height - 2 * GRAPH_MARGIN));
  return NULL;
}

static gboolean
has_curve (const BdMemoryLanes *self, const BdCounter *curves, guint32 n_curves)
{
  for (guint32 i = 0; i < n_curves; i++)
    if (bd_query_has_track (self->query, curves[i].track))
      return TRUE;

  return FALSE;
}

/* The marks of all threads share one band, so they are filed under one track. */
static void
gather_marks (BdMemoryLanes *self)
{
  for (guint32 row = 0; row < self->gcs->n_rows; row++)
    if (bd_gc_is_of_query_threads (&self->gcs->rows[row], self->query))
      bd_gc_add_marks (&self->gcs->rows[row], self->gcs, self->marks);

  for (guint i = 0; i < self->marks->len; i++)
    g_array_index (self->marks, BdTimeMark, i).track = 0;

  g_array_sort (self->marks, bd_time_mark_compare);
  bd_lane_set_marks (&self->pauses.lane, self->marks, 0);
}

BdMemoryLanes *
bd_memory_lanes_new (const BdProfile *profile, const BdQuery *query)
{
  static const BdLaneKind rate_kind = { .paint_band = paint_rate };
  static const BdLaneKind pauses_kind = { .paint_band = paint_pauses };
  static const BdLaneKind size_kind = { .paint_band = paint_size };
  BdMemoryLanes *self = g_new (BdMemoryLanes, 1);

  *self = (BdMemoryLanes){
    .list = g_ptr_array_new (),
    .rate = { { &rate_kind, _ ("Allocation rate") }, self },
    .pauses = { { &pauses_kind, _ ("Collections"), _ ("major ones are taller") }, self },
    .size = { { &size_kind, _ ("Heap size") }, self },
    .profile = bd_profile_ref (profile),
    .query = bd_query_copy (query),
    .curves = bd_memory_curves_get (profile, NULL),
    .gcs = bd_gc_list_get (profile, NULL),
    .marks = g_array_new (FALSE, FALSE, sizeof (BdTimeMark)),
  };
  gather_marks (self);

  if (has_curve (self, self->curves->rates, self->curves->n_rates))
    g_ptr_array_add (self->list, &self->rate.lane);
  if (self->gcs->n_rows > 0)
    g_ptr_array_add (self->list, &self->pauses.lane);
  if (has_curve (self, self->curves->sizes, self->curves->n_sizes))
    g_ptr_array_add (self->list, &self->size.lane);

  return self;
}

void
bd_memory_lanes_free (BdMemoryLanes *self)
{
  g_ptr_array_unref (self->list);
  g_array_unref (self->marks);
  bd_query_free (self->query);
  bd_profile_unref (self->profile);
  g_free (self);
}

int
bd_memory_lanes_fit (BdMemoryLanes *self, int row_height)
{
  int graph_height = self->gcs->n_rows > 0 ? row_height * 3 / 2 : row_height * 2;
  int height = 0;

  for (guint i = 0; i < self->list->len; i++)
    {
      BdLane *lane = self->list->pdata[i];

      lane->band_height = lane == &self->pauses.lane ? row_height : graph_height;
      height += lane->band_height;
    }

  return height;
}

guint32
bd_memory_lanes_pick (const BdMemoryLanes *self, const BdTimeAxis *axis, double x)
{
  guint32 best = BD_NONE;
  double best_distance = PICK_DISTANCE;

  for (guint32 i = 0; i < self->gcs->n_rows; i++)
    {
      const BdGc *row = &self->gcs->rows[i];
      double before = bd_time_axis_to_x (axis, row->range.start_ns) - x;
      double after = x - bd_time_axis_to_x (axis, row->range.end_ns);
      double distance = MAX (MAX (before, after), 0);

      /* Within a major cycle it is the cycle that is meant. */
      if (row->kind == BD_GC_MINOR)
        distance += 1;

      if (distance < best_distance && bd_gc_is_of_query_threads (row, self->query))
        {
          best = i;
          best_distance = distance;
        }
    }

  return best;
}
