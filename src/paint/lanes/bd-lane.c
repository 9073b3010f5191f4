#include "config.h"

#include <glib/gi18n.h>

#include "paint/lanes/bd-lane.h"

static guint
count_marks_before (const GArray *marks, BdTrackIndex track)
{
  guint low = 0;

  for (guint high = marks->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (marks, BdTimeMark, middle).track < track)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

void
bd_lane_set_marks (BdLane *self, const GArray *marks, BdTrackIndex track)
{
  guint first = count_marks_before (marks, track);

  self->n_marks = count_marks_before (marks, track + 1) - first;
  self->marks = self->n_marks > 0 ? &g_array_index (marks, BdTimeMark, first) : NULL;
}

guint32
bd_lane_get_n_rows (const BdLane *self)
{
  if (self->graph != NULL)
    return 1;

  return self->boxes != NULL ? self->boxes->n_rows : 0;
}

guint32
bd_lane_get_n_shown_rows (const BdLane *self)
{
  if (self->fold == BD_LANE_COLLAPSED)
    return MIN (bd_lane_get_n_rows (self), 1);

  return self->fold == BD_LANE_OPEN && bd_lane_has_fold (self) ? self->n_usual_rows
                                                               : bd_lane_get_n_rows (self);
}

/* The line that unfolds a lane takes a row itself, so it never stands for just one. */
gboolean
bd_lane_has_fold (const BdLane *self)
{
  return self->fold != BD_LANE_COLLAPSED && self->n_usual_rows > 0 &&
         bd_lane_get_n_rows (self) > self->n_usual_rows + 1;
}

gboolean
bd_lane_can_collapse (const BdLane *self)
{
  return self->has_children || self->graph != NULL || self->n_tall_rows > 0 ||
         bd_lane_get_n_rows (self) > 1;
}

gboolean
bd_lane_is_shown (const BdLane *self)
{
  return self->parent == NULL || self->parent->fold != BD_LANE_COLLAPSED;
}

BdRange
bd_lane_get_range (const BdLane *self, guint32 item)
{
  if (self->graph == NULL)
    return bd_box_rows_get_range (self->boxes, item);

  const BdCounter *counter = self->graph->counter;

  return (BdRange){ counter->times_ns[item],
                    counter->times_ns[MIN (item + 1, counter->n_points - 1)] };
}

guint32
bd_lane_find_nearest (const BdLane *self, guint32 row, gint64 time_ns, BdRange within)
{
  if (row >= bd_lane_get_n_rows (self))
    return BD_NONE;
  if (self->graph == NULL)
    return bd_box_rows_find_nearest (self->boxes, row, time_ns, within);

  guint32 point = bd_peak_index_find (self->graph, (BdRange){ time_ns, time_ns });

  return point == BD_NONE && bd_peak_index_find (self->graph, within) != BD_NONE ? 0 : point;
}

guint32
bd_lane_step (const BdLane *self, guint32 row, guint32 item, int step)
{
  if (self->graph == NULL)
    return bd_box_rows_step (self->boxes, row, item, step);

  return item + (guint32) step < self->graph->counter->n_points ? item + (guint32) step : BD_NONE;
}

char *
bd_lane_spot_describe (BdLaneSpot self)
{
  const BdLane *lane = self.lane;

  if (lane == NULL)
    return g_strdup ("");
  if (self.item != BD_NONE)
    return lane->kind->describe (lane, self.item);

  GString *text = g_string_new (lane->title);

  if (lane->subtitle != NULL)
    g_string_append_printf (text, " · %s", lane->subtitle);
  if (lane->is_pinned && lane->parent == NULL)
    g_string_append_printf (text, " · %s", _ ("pinned"));
  if (lane->fold == BD_LANE_COLLAPSED && bd_lane_can_collapse (lane))
    g_string_append_printf (text, " · %s", _ ("collapsed"));

  return g_string_free (text, FALSE);
}
