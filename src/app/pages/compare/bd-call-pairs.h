#pragma once

#include "analysis/compare/bd-call-alignment.h"
#include "paint/flame/bd-diff-painter.h"
#include "paint/lanes/bd-lane.h"
#include "report/results/bd-change-rows.h"

/* The calls of a thread on each side, each set against its counterpart. */
typedef struct BdCallPairs BdCallPairs;

/* A lane whose items are one side's calls. */
typedef struct
{
  BdLane lane;
  BdCallPairs *owner;
  BdSideIndex side;
  const BdRun *run;
  BdCallSequence *calls;
  BdBoxRows *rows;
  BdRange range; /* of the calls that are compared */
  char *title;
} BdCallLane;

struct BdCallPairs
{
  BdComparison *comparison;
  BdCallLane sides[BD_N_SIDES];
  BdCallAlignment *alignment;
  double threshold_ns; /* a smaller difference has no colour */
  BdDiffColors colors;
  GString *label; /* the last that a lane gave */

  /* The largest changes. A key is a call times BD_N_SIDES, plus its side. */
  BdChangeRows *changes;
};

/* Takes the busiest chosen thread of each side's @run, or of its last run if it has fewer. Fails if
 * a side has no calls in time. Make it in a worker.
 */
BdCallPairs *bd_call_pairs_new (const BdComparison *comparison, guint32 run, GError **error);
void bd_call_pairs_free (BdCallPairs *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCallPairs, bd_call_pairs_free)
