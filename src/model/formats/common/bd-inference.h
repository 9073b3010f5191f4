#pragma once

#include "base/bd-id-map.h"
#include "formats/common/bd-linker.h"

/* Infers the links that a browser does not record, such as who posted a message to a port.
 *
 * A format asks a question for each task without a cause, and offers every candidate that could
 * have started it. A question is answered only if evidence excludes the candidates that lead to
 * another origin. Otherwise the path ends there, and its origin is unknown.
 *
 * A message is handled at 30 ms. Since the thread last rested, these scripts have run:
 *
 *   10 ms  a click's handler         leads to the click
 *   14 ms  a timer, `poll`           leads to the page's navigation
 *   22 ms  a handler of `mousemove`  leads to that move
 *
 * The handler of `mousemove` ran 900 times, and this message followed only 3 of them, so it is
 * acquitted. If the same is true of `poll`, the click is the cause. If `poll` is usually followed
 * by this message, two candidates are left that lead to different origins, and there is no link.
 * A timer stays in as well if it is the best suspect for some message that nothing else explains.
 * Work that leads to a click or a key is never acquitted, however seldom it posts.
 */

/* The body of a response is handed over by another thread, which even on a busy machine takes less
 * than this.
 */
#define BD_MAX_BODY_DELAY_NS (100 * BD_LINK_MS)

/* One run of a callback. Those of a thread do not overlap. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  BdTrackIndex track;
  BdTaskIndex task;
  guint64 callback;   /* the same for all runs of one handler */
  gboolean is_silent; /* the recording marks posts, and has none in this run */
} BdScript;

/* Something that @task may have done at @at_ns to start the task in question. */
typedef struct
{
  gint64 at_ns;
  BdTaskIndex task;
  gboolean is_certain; /* it is known to have posted such a task, so it cannot be acquitted */
  guint64 callback;    /* 0 if it is no script */
  gboolean is_post;    /* private */
  guint32 edge;        /* private */
} BdCandidate;

/* Candidates that wait for an answer, such as responses whose bodies are still to be read. They
 * wait in groups, of which the format chooses the meaning: a thread, say, or a process.
 */
typedef struct
{
  BdCandidate candidate;
  guint32 group;
} BdPost;

typedef struct
{
  BD_COLUMN (BdPost) rows; /* in any order, until the first question uses them */
  BdIdMap last_questions;  /* private */
} BdPosts;

void bd_posts_clear (BdPosts *self);

typedef struct BdQuestion BdQuestion;

typedef struct
{
  BdLinker *linker;
  BD_COLUMN (BdScript) scripts; /* by track and time, once bd_inference_sort_scripts() has run */

  /* For each task, the last time before it that its thread had nothing to do. It starts as the last
   * long gap between tasks, and a format that knows better may overwrite it.
   */
  BdRange *rests;

  /* private */
  BD_COLUMN (BdQuestion) questions;
  BD_COLUMN (BdCandidate) candidates;
  BD_COLUMN (BdEdge) edges;
  BD_COLUMN (BdOrigin) attributions;
} BdInference;

/* The tasks of @linker must be sealed. Returns FALSE when memory runs out; clear @self anyway. */
gboolean bd_inference_init (BdInference *self, BdLinker *linker);
void bd_inference_clear (BdInference *self);
void bd_inference_sort_scripts (BdInference *self);

/* Returns the index of the first script of @track that ends at or after @time_ns. If there is none,
 * it is that of a later track's script, or the number of scripts.
 */
guint32 bd_inference_seek_script (const BdInference *self, BdTrackIndex track, gint64 time_ns);

/* An edge to ask about, which explains @task from @time_ns on and is named after it. */
BdEdge bd_inference_make_edge (const BdInference *self, BdTaskIndex task, gint64 time_ns);

/* Asks for the source of @edge, which has the evidence for the case of a single candidate. Habits
 * are learnt over the questions of one @series, such as the calls of one handler. If that evidence
 * is BD_EVIDENCE_RECORDED, the last candidate is a known cause, and the question is only whether
 * work of another origin shares the effect.
 */
void bd_inference_ask (BdInference *self, const BdEdge *edge, guint64 series);

/* These add candidates to the last question. Among those that agree, the last one is preferred.
 * The first returns FALSE once the question has too many, which leaves it open.
 */
gboolean bd_inference_offer (BdInference *self, BdCandidate candidate);
void bd_inference_offer_scripts (BdInference *self, BdTrackIndex track, BdRange range);

/* A certain candidate that has an edge of its own, as a request does. */
void bd_inference_offer_edge (BdInference *self, const BdEdge *edge);

/* Offers what was posted to @group since @since_ns, and uses up one of them. One that is not
 * certain must be of the same thread, and counts only since that last rested. The questions of a
 * group must be asked in order of time.
 */
void bd_inference_offer_posts (BdInference *self, BdPosts *posts, guint32 group, gint64 since_ns);

/* Asks why a frame styled and laid out the page from @start_ns on, and could at @ready_ns. Browsers
 * record only the first of its @changes, so each later script is a candidate as well.
 */
void bd_inference_ask_for_layout (BdInference *self,
                                  BdTaskIndex frame,
                                  gint64 start_ns,
                                  gint64 ready_ns,
                                  const BdCandidate *changes,
                                  guint32 n_changes);

/* The browser says that what @task did at @time_ns goes back to the input stamped @input_ns. */
void bd_inference_attribute (BdInference *self, BdTaskIndex task, gint64 time_ns, gint64 input_ns);

/* Adds the edges of the answers. All other edges and all origins must have been added. */
void bd_inference_solve (BdInference *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdPosts, bd_posts_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdInference, bd_inference_clear)
