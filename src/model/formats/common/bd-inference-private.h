#pragma once

#include "formats/common/bd-inference.h"

/* What the three parts of inference share: the asking of questions, the tracing of their candidates
 * to roots, and the solving.
 */

typedef enum
{
  BD_ROOT_DEAD_END, /* a task that has no cause */
  BD_ROOT_ORIGIN,
  BD_ROOT_QUESTION,
} BdRootKind;

/* Where the links from a point end. */
typedef struct
{
  BdRootKind kind;
  guint32 index; /* of the task, the origin or the question */
} BdRoot;

struct BdQuestion
{
  gint64 time_ns;
  BdEdge edge;
  guint64 series;
  guint32 first_candidate;
  guint32 n_candidates;
  guint32 n_posts_left;   /* that were still unanswered after it */
  guint32 n_certain_left; /* likewise, if the posts that are not certain were for nobody */
  gint64 last_post_ns;    /* the time of the last of them all */
  gboolean is_doubtful;   /* its true cause may not be among the candidates */

  /* Solving fills in the rest. */
  guint32 input;  /* the origin that the browser attributes it to, or BD_NONE */
  guint32 answer; /* the candidate, or BD_NONE */
  BdLinkEvidence evidence;
  gboolean has_candidates; /* that were not acquitted */
  BdRoot root;
  gboolean hides_rivals; /* its input was taken on the browser's word, against other candidates */
};

typedef struct BdTracedLink BdTracedLink;

/* Follows the links of an unfinished graph as the walk will, and stops at questions. */
typedef struct
{
  const BdInference *inference;
  guint32 *last_links; /* for each task, plus 1 */
  BD_COLUMN (BdTracedLink) links;
  BdIndexColumn trail;
} BdRootTracer;

/* Returns FALSE when memory runs out. Clear @self in either case. */
gboolean bd_root_tracer_init (BdRootTracer *self, const BdInference *inference);
void bd_root_tracer_clear (BdRootTracer *self);

/* Takes constant time on average. */
BdRoot bd_root_tracer_trace (BdRootTracer *self, BdTaskIndex task, gint64 time_ns);
