#include "paint/lanes/bd-activity-lanes.h"

#include "profile/bd-wording.h"

#define CHOSEN_BAR_WIDTH 3
#define GRAPH_MARGIN 2
#define FADE 0.5

typedef struct
{
  BdLane lane;
  const BdActivity *activity;
  guint position;
  gboolean is_chosen; /* the query names it */
  char *name;
  char *process;
} Thread;

static void
thread_free (gpointer data)
{
  Thread *thread = data;

  g_free (thread->name);
  g_free (thread->process);
  g_free (thread);
}

static char *
paint_thread (const BdLane *lane, const BdTimePainter *time, cairo_t *cr, int y, int height)
{
  const Thread *thread = (const Thread *) lane;
  const BdPalette *palette = time->palette;

  bd_time_painter_paint_activity (time, cr, thread->activity, thread->position, y + GRAPH_MARGIN,
                                  height - GRAPH_MARGIN);
  bd_time_painter_paint_marks (time, cr, lane->marks, lane->n_marks, y, height);

  if (lane->is_faded)
    {
      cairo_save (cr);
      cairo_rectangle (cr, time->x, y, time->axis.width, height);
      cairo_clip (cr);
      bd_color_set_source (palette->background, cr);
      cairo_paint_with_alpha (cr, FADE);
      cairo_restore (cr);
    }
  else if (thread->is_chosen)
    {
      bd_color_fill (bd_color_mix (palette->background, palette->accent, 0.1), cr, 0, y, time->x,
                     height);
      bd_color_fill (palette->accent, cr, 0, y, CHOSEN_BAR_WIDTH, height);
    }

  return NULL;
}

GPtrArray *
bd_activity_lanes_new (const BdActivity *activity, const BdQuery *query, const GArray *marks)
{
  static const BdLaneKind kind = { .paint_band = paint_thread };
  GPtrArray *lanes = g_ptr_array_new_with_free_func (thread_free);

  for (guint i = 0; activity != NULL && i < activity->n_lanes; i++)
    {
      const BdProfile *profile = activity->profile;
      BdTrackIndex track = activity->lanes[i].track;
      char *name = bd_wording_track_distinctly (profile, track);
      char *process = bd_wording_process (profile, track);
      Thread thread = { { &kind, name }, activity, i, .name = name, .process = process };

      if (bd_profile_get_track_process (profile, track)->name != 0 && !g_str_equal (name, process))
        thread.lane.subtitle = process;
      thread.lane.is_faded = !bd_query_has_track (query, track);
      thread.is_chosen = query->tracks != NULL && !thread.lane.is_faded;
      if (marks != NULL)
        bd_lane_set_marks (&thread.lane, marks, track);
      g_ptr_array_add (lanes, g_memdup2 (&thread, sizeof thread));
    }

  return lanes;
}
