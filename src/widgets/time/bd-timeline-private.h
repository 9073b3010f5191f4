#pragma once

#include "paint/lanes/bd-timeline-painter.h"
#include "widgets/time/bd-timeline.h"

struct _BdTimeline
{
  BdCanvas parent_instance;

  BdProfile *profile;
  BdQuery *query;
  BdActivity *activity;
  GCancellable *cancellable; /* while the worker runs */
  GArray *marks;

  BdRange range;     /* as shown, which runs ahead of the query's during a drag */
  guint cursor_lane; /* for the keyboard */

  /* bd-timeline-input.c */
  gboolean has_pointer;
  double pointer_x;
  double pointer_y;
  gboolean is_dragging;
  gint64 anchor_ns; /* the end of the range that a drag leaves in place */
};

/* For the widget's present size and state. There must be a profile. */
BdTimelinePainter _bd_timeline_get_painter (BdTimeline *self);

void _bd_timeline_show_range (BdTimeline *self, BdRange range);
gboolean _bd_timeline_has_range (BdTimeline *self);

/* The range as shown, cut to the recording. */
BdRange _bd_timeline_get_range (BdTimeline *self);

/* Moves the keyboard's cursor to @lane, and scrolls there. */
void _bd_timeline_move_cursor (BdTimeline *self, guint lane);

/* "Thread · process · amount". Free it with g_free(). */
char *_bd_timeline_describe_lane (BdTimeline *self, guint lane);

void _bd_timeline_init_input (BdTimeline *self);
void _bd_timeline_overlay (BdCanvas *canvas, GtkSnapshot *snapshot);
