#pragma once

#include "analysis/backtrack/bd-critical-path-packets.h"
#include "analysis/chart/bd-box-rows.h"

/* A critical path cut into the boxes of its picture: segments, network phases, blockers and
 * sub-objectives. It draws nothing.
 */

typedef enum
{
  BD_CRITICAL_PATH_BOX_SEGMENT,
  BD_CRITICAL_PATH_BOX_BLOCKER,
  BD_CRITICAL_PATH_BOX_PHASE, /* of a network segment */
  BD_CRITICAL_PATH_BOX_TASK,  /* a part of a task that is neither on the path nor in its way */
  BD_CRITICAL_PATH_BOX_NEED,  /* the slack of a sub-objective */
} BdCriticalPathBoxType;

/* One thing in the picture of a path. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  guint32 index; /* of the path's segment, blocker or need, or of the graph's task */
  guint8 type;   /* a BdCriticalPathBoxType */
  guint8 phase;  /* a BdPhase, or a BdPacketPart if the next is set */
  guint8 is_of_packets;
} BdCriticalPathBox;

/* Segments lie in one row, and what went on meanwhile in the next. */
enum
{
  BD_CRITICAL_PATH_ROW_SEGMENTS,
  BD_CRITICAL_PATH_ROW_MEANWHILE,
};

/* The boxes of one lane. */
typedef struct
{
  BD_COLUMN (BdCriticalPathBox) boxes;
  BdBoxRows *rows;
  BdTrackIndex track; /* BD_NONE unless it is a thread's */
  gint64 involved_ns; /* by a thread's segments and blockers */
} BdCriticalPathBand;

/* A path cut into boxes. Immutable. */
typedef struct
{
  BdCriticalPathBand whole; /* its first boxes are the segments, under their own indexes */
  BdCriticalPathBand needs; /* one box in each row */
  BD_COLUMN (BdCriticalPathBand) threads; /* in the order in which the path meets them */
  guint32 *thread_of_track;               /* BD_NONE for a track that it never meets */
} BdCriticalPathBoxes;

/* Where @packets, which may be NULL, has a request, its parts stand in for the phases. Fails only
 * when memory runs out.
 */
BdCriticalPathBoxes *bd_critical_path_boxes_new (const BdCausalGraph *graph,
                                                 const BdCriticalPath *path,
                                                 const BdPacketLog *packets,
                                                 GError **error);
void bd_critical_path_boxes_free (BdCriticalPathBoxes *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCriticalPathBoxes, bd_critical_path_boxes_free)
