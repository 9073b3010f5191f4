#include "config.h"

#include "paint/backtrack/bd-critical-path-lanes.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "paint/backtrack/bd-kind-bar.h"
#include "paint/bd-packet-colors.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-critical-path-box-text.h"

#define N_USUAL_NEEDS 6
#define PADDING 4

/* With more threads than this, one that has under a twentieth of the path starts as one row. */
#define MAX_OPEN_THREADS 3
#define MINOR_SHARE 20

static const BdCriticalPathLane *
from_lane (const BdLane *lane)
{
  return (const BdCriticalPathLane *) lane;
}

static const BdCriticalPathBox *
get_box (const BdLane *lane, guint32 item)
{
  return &from_lane (lane)->band->boxes.items[item];
}

BdColor
bd_blocker_get_color (gboolean is_related, const BdPalette *palette)
{
  if (is_related)
    return palette->dark ? 0x3a5479 : 0xc3d8f7;

  return palette->dark ? 0x73302d : 0xfbcfc9;
}

static BdColor
get_fill (const BdLane *lane, guint32 item, const BdPalette *palette)
{
  const BdCriticalPath *path = from_lane (lane)->owner->path;
  const BdCriticalPathBox *box = get_box (lane, item);

  switch (box->type)
    {
    case BD_CRITICAL_PATH_BOX_SEGMENT:
      return bd_segment_kind_get_color (path->segments.items[box->index].kind, palette);
    case BD_CRITICAL_PATH_BOX_BLOCKER:
      return bd_blocker_get_color (path->blockers.items[box->index].is_related, palette);
    case BD_CRITICAL_PATH_BOX_PHASE:
      /* The other parts keep the network's hue, or they would pass for the blockers in their row.
       */
      if (box->is_of_packets && box->phase == BD_PACKET_STALL)
        return bd_packet_part_get_fill (box->phase, palette);
      return bd_color_mix (bd_segment_kind_get_color (BD_SEGMENT_NETWORK, palette),
                           palette->background, box->phase % 2 == 0 ? 0.7 : 0.5);
    default:
      return bd_color_mix (palette->neutral, palette->background, 0.3);
    }
}

/* The overlay writes the others, in a dim ink or over a pattern. */
static const char *
get_label (const BdLane *lane, guint32 item)
{
  BdCriticalPathLanes *self = from_lane (lane)->owner;
  const BdCriticalPathBox *box = get_box (lane, item);

  if (box->type != BD_CRITICAL_PATH_BOX_SEGMENT && box->type != BD_CRITICAL_PATH_BOX_PHASE)
    return NULL;

  g_free (self->label);
  self->label = bd_critical_path_box_dup_label (box, self->profile, self->graph, self->path);
  return self->label;
}

static char *
describe (const BdLane *lane, guint32 item)
{
  const BdCriticalPathLanes *self = from_lane (lane)->owner;

  return bd_critical_path_box_describe (get_box (lane, item), self->profile, self->graph,
                                        self->path);
}

static const BdLaneKind path_kind = { get_fill, get_label, BD_TEXT_STYLE_PLAIN, describe,
                                      .paint_over = bd_critical_path_lanes_paint_over };

static const char *
keep_title (BdCriticalPathLanes *self, char *title)
{
  char *printable = bd_format_printable (title);

  g_free (title);
  g_ptr_array_add (self->titles, printable);
  return printable;
}

static BdLane *
add_lane (BdCriticalPathLanes *self, BdCriticalPathLane *lane, const BdCriticalPathBand *band)
{
  *lane = (BdCriticalPathLane){ { .kind = &path_kind, .boxes = band->rows }, self, band };
  lane->lane.padding = PADDING;
  g_ptr_array_add (self->list, lane);
  return &lane->lane;
}

static void
add_thread (BdCriticalPathLanes *self, guint32 thread)
{
  const BdCriticalPathBand *band = &self->boxes->threads.items[thread];
  gint64 total_ns = self->path->range.end_ns - self->path->range.start_ns;
  BdLane *lane = add_lane (self, &self->threads[thread], band);

  lane->parent = &self->whole.lane;
  if (self->boxes->threads.len > MAX_OPEN_THREADS && band->involved_ns < total_ns / MINOR_SHARE &&
      bd_lane_can_collapse (lane))
    lane->fold = BD_LANE_COLLAPSED;
}

void
bd_critical_path_lanes_reword (BdCriticalPathLanes *self, const BdProfile *profile)
{
  const BdCriticalPath *path = self->path;
  const char *origin =
      path->origin != BD_NONE
          ? bd_causal_graph_get_name (self->graph, self->graph->origins[path->origin].name)
          : C_ ("origin", "unknown");

  g_ptr_array_set_size (self->titles, 0);
  self->whole.lane.title = _ ("Critical path");
  self->whole.lane.subtitle =
      keep_title (self, g_strdup_printf ("%s → %s", origin,
                                         bd_objective_get_title (&path->objective, self->graph)));
  self->needs.lane.title = _ ("Sub-objectives");

  for (guint32 i = 0; i < self->boxes->threads.len; i++)
    {
      BdCriticalPathLane *thread = &self->threads[i];
      BdTrackIndex track = thread->band->track;
      gboolean repeats_name =
          profile->tracks[track].name == bd_profile_get_track_process (profile, track)->name &&
          profile->tracks[track].name != 0;

      thread->lane.title = keep_title (self, bd_wording_track_distinctly (profile, track));
      thread->lane.subtitle =
          repeats_name ? NULL : keep_title (self, bd_wording_process (profile, track));
    }
}

BdCriticalPathLanes *
bd_critical_path_lanes_new (const BdProfile *profile,
                            const BdCausalGraph *graph,
                            const BdCriticalPath *path,
                            GError **error)
{
  BdCriticalPathBoxes *boxes =
      bd_critical_path_boxes_new (graph, path, bd_packet_log_get (profile), error);

  if (boxes == NULL)
    return NULL;

  BdCriticalPathLanes *self = g_new (BdCriticalPathLanes, 1);

  *self = (BdCriticalPathLanes){ .profile = profile,
                                 .graph = graph,
                                 .path = path,
                                 .boxes = boxes,
                                 .threads = g_new (BdCriticalPathLane, boxes->threads.len),
                                 .list = g_ptr_array_new (),
                                 .titles = g_ptr_array_new_with_free_func (g_free) };

  add_lane (self, &self->whole, &boxes->whole)->has_children = boxes->threads.len > 0;
  self->whole.lane.is_pinned = TRUE;
  for (guint32 i = 0; i < boxes->threads.len; i++)
    add_thread (self, i);
  if (path->needs.len > 0)
    add_lane (self, &self->needs, &boxes->needs)->n_usual_rows = N_USUAL_NEEDS;

  bd_critical_path_lanes_reword (self, profile);
  return self;
}

void
bd_critical_path_lanes_free (BdCriticalPathLanes *self)
{
  bd_critical_path_boxes_free (self->boxes);
  g_ptr_array_unref (self->list);
  g_ptr_array_unref (self->titles);
  g_free (self->threads);
  g_free (self->label);
  g_free (self);
}

const BdCriticalPathBox *
bd_critical_path_lanes_get_box (BdLaneSpot spot)
{
  return spot.item != BD_NONE ? get_box (spot.lane, spot.item) : NULL;
}
