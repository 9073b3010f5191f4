#include <stdlib.h>

#include "base/bd-bisect.h"
#include "formats/common/bd-inference-private.h"

/* A thread that had a task in its queue would not have paused for this long. */
#define MIN_REST_NS (5 * BD_LINK_MS)

/* A question with more candidates than this is left open, which keeps inference linear. */
#define MAX_CANDIDATES 128

/* A post that is still unanswered after this long is taken to have been for nobody. */
#define MAX_POST_AGE_NS (1000 * BD_LINK_MS)

/* Two answers that come this close together may have been in either order. */
#define MAX_SWAP_NS (50 * BD_LINK_MS)

void
bd_posts_clear (BdPosts *self)
{
  bd_column_clear (&self->rows);
  bd_id_map_clear (&self->last_questions);
}

gboolean
bd_inference_init (BdInference *self, BdLinker *linker)
{
  const BdTask *tasks = linker->graph->tasks;

  *self = (BdInference){ linker, .rests = bd_allocator_new0 (linker->allocator, BdRange,
                                                             linker->graph->n_tasks) };
  if (bd_allocator_failed (linker->allocator))
    return FALSE;

  for (BdTaskIndex i = 0; i < linker->graph->n_tasks; i++)
    if (i == 0 || tasks[i].track != tasks[i - 1].track)
      self->rests[i] = (BdRange){ -BD_TIME_LIMIT, tasks[i].start_ns };
    else if (tasks[i].start_ns - tasks[i - 1].end_ns >= MIN_REST_NS)
      self->rests[i] = (BdRange){ tasks[i - 1].end_ns, tasks[i].start_ns };
    else
      self->rests[i] = self->rests[i - 1];

  return TRUE;
}

void
bd_inference_clear (BdInference *self)
{
  g_free (self->rests);
  bd_column_clear (&self->scripts);
  bd_column_clear (&self->questions);
  bd_column_clear (&self->candidates);
  bd_column_clear (&self->edges);
  bd_column_clear (&self->attributions);
}

static int
compare_places (guint32 group, gint64 time_ns, guint32 other_group, gint64 other_ns)
{
  if (group != other_group)
    return group < other_group ? -1 : 1;

  return (time_ns > other_ns) - (time_ns < other_ns);
}

static int
compare_scripts (const void *a, const void *b)
{
  const BdScript *first = a, *second = b;

  return compare_places (first->track, first->end_ns, second->track, second->end_ns);
}

static int
compare_posts (const void *a, const void *b)
{
  const BdPost *first = a, *second = b;

  return compare_places (first->group, first->candidate.at_ns, second->group,
                         second->candidate.at_ns);
}

void
bd_inference_sort_scripts (BdInference *self)
{
  if (self->scripts.len > 0)
    qsort (self->scripts.items, self->scripts.len, sizeof (BdScript), compare_scripts);
}

guint32
bd_inference_seek_script (const BdInference *self, BdTrackIndex track, gint64 time_ns)
{
  const BdScript *scripts = self->scripts.items;
  guint32 index;

  BD_BISECT (index, 0, self->scripts.len,
             compare_places (scripts[probe].track, scripts[probe].end_ns, track, time_ns) < 0);
  return index;
}

BdEdge
bd_inference_make_edge (const BdInference *self, BdTaskIndex task, gint64 time_ns)
{
  BdEdge edge = bd_edge (BD_NONE, -BD_TIME_LIMIT, task);

  edge.scope_start_ns = time_ns;
  edge.name = self->linker->graph->tasks[task].name;
  edge.evidence = BD_EVIDENCE_ONLY_CANDIDATE;
  edge.rank = BD_RANK_GUESS;
  return edge;
}

void
bd_inference_ask (BdInference *self, const BdEdge *edge, guint64 series)
{
  const BdTask *task = &self->linker->graph->tasks[edge->target];

  bd_linker_note_edge (self->linker, edge);
  bd_column_append (self->linker->allocator, &self->questions,
                    (BdQuestion){ MAX (edge->scope_start_ns, task->start_ns), *edge,
                                  bd_hash_mix (series, task->track), self->candidates.len });
}

/* Returns NULL when memory has run out. */
static BdQuestion *
get_last_question (const BdInference *self)
{
  return !bd_allocator_failed (self->linker->allocator)
             ? &self->questions.items[self->questions.len - 1]
             : NULL;
}

/* Returns FALSE once the question takes no more. */
static gboolean
add_candidate (BdInference *self, BdCandidate candidate, guint32 edge)
{
  BdQuestion *question = get_last_question (self);

  if (question == NULL)
    return FALSE;

  if (question->n_candidates == MAX_CANDIDATES)
    {
      question->is_doubtful = TRUE;
      return FALSE;
    }

  candidate.edge = edge;
  candidate.at_ns = MIN (candidate.at_ns, question->time_ns);
  bd_column_append (self->linker->allocator, &self->candidates, candidate);
  question->n_candidates = self->candidates.len - question->first_candidate;
  return TRUE;
}

gboolean
bd_inference_offer (BdInference *self, BdCandidate candidate)
{
  return add_candidate (self, candidate, BD_NONE);
}

void
bd_inference_offer_edge (BdInference *self, const BdEdge *edge)
{
  if (add_candidate (self, (BdCandidate){ edge->at_ns, edge->source, TRUE }, self->edges.len))
    bd_column_append (self->linker->allocator, &self->edges, *edge);
}

/* When in its run a script posted is unknown, so it is taken to be the last thing that it did. */
void
bd_inference_offer_scripts (BdInference *self, BdTrackIndex track, BdRange range)
{
  for (guint32 i = bd_inference_seek_script (self, track, range.start_ns); i < self->scripts.len;
       i++)
    {
      const BdScript *script = &self->scripts.items[i];

      if (script->track != track || script->start_ns >= range.end_ns ||
          !add_candidate (self,
                          (BdCandidate){ MIN (script->end_ns, range.end_ns), script->task, FALSE,
                                         script->callback },
                          BD_NONE))
        return;
    }
}

/* The posts that @before left over are not offered again. It stands in for them, as it has an
 * origin only if all of them lead there.
 */
static void
offer_leftovers (BdInference *self, BdQuestion *question, const BdQuestion *before, gint64 since_ns)
{
  BdTaskIndex task = before->edge.target;
  guint32 script =
      bd_inference_seek_script (self, self->linker->graph->tasks[task].track, before->time_ns);
  gboolean has_rested = before->time_ns < self->rests[question->edge.target].end_ns;

  if (before->last_post_ns < MAX (since_ns, question->time_ns - MAX_POST_AGE_NS))
    return;

  question->last_post_ns = before->last_post_ns;
  question->n_certain_left = before->n_certain_left;
  question->n_posts_left = has_rested ? before->n_certain_left : before->n_posts_left;
  if (question->n_posts_left > 0)
    bd_inference_offer (
        self,
        (BdCandidate){ before->time_ns, task, before->n_certain_left > 0,
                       script < self->scripts.len ? self->scripts.items[script].callback : 0 });
}

void
bd_inference_offer_posts (BdInference *self, BdPosts *posts, guint32 group, gint64 since_ns)
{
  BdQuestion *question = get_last_question (self);
  guint32 last = bd_id_map_get (&posts->last_questions, 0, group);
  const BdPost *rows = posts->rows.items;
  BdQuestion *before = NULL;
  guint32 i;

  if (question == NULL)
    return;
  if (posts->last_questions.entries.len == 0 && posts->rows.len > 0)
    qsort (posts->rows.items, posts->rows.len, sizeof (BdPost), compare_posts);

  if (last != BD_NONE && self->questions.items[last].time_ns >= since_ns)
    {
      before = &self->questions.items[last];
      offer_leftovers (self, question, before, since_ns);
      since_ns = before->time_ns + 1;
    }

  BD_BISECT (i, 0, posts->rows.len,
             compare_places (rows[probe].group, rows[probe].candidate.at_ns, group, since_ns) < 0);
  for (; i < posts->rows.len && rows[i].group == group &&
         rows[i].candidate.at_ns <= question->time_ns;
       i++)
    if (rows[i].candidate.is_certain ||
        rows[i].candidate.at_ns >= self->rests[question->edge.target].end_ns)
      {
        BdCandidate candidate = rows[i].candidate;

        candidate.is_post = TRUE;
        bd_inference_offer (self, candidate);
        question->last_post_ns = rows[i].candidate.at_ns;
        question->n_posts_left++;
        question->n_certain_left += rows[i].candidate.is_certain;
      }

  /* With more answers than posts, the one before may have taken a post that was not its own. */
  if (before != NULL && question->n_candidates == 0 &&
      question->time_ns - self->linker->graph->tasks[before->edge.target].end_ns < MAX_SWAP_NS)
    before->is_doubtful = TRUE;

  question->n_posts_left -= question->n_posts_left > 0;
  question->n_certain_left -= question->n_certain_left > 0;
  bd_id_map_set (&posts->last_questions, self->linker->allocator, 0, group,
                 self->questions.len - 1);
}

void
bd_inference_ask_for_layout (BdInference *self,
                             BdTaskIndex frame,
                             gint64 start_ns,
                             gint64 ready_ns,
                             const BdCandidate *changes,
                             guint32 n_changes)
{
  const BdTask *task = &self->linker->graph->tasks[frame];
  BdEdge edge = bd_inference_make_edge (self, frame, start_ns);
  gint64 first_ns = task->start_ns;

  edge.ready_ns = ready_ns;
  edge.kind = BD_SEGMENT_FRAME;
  edge.name = bd_causal_builder_add_name (self->linker->builder, "reflow");
  edge.rank = BD_RANK_LOADING;
  bd_inference_ask (self, &edge, edge.name);

  for (guint32 i = 0; i < n_changes; i++)
    first_ns = MIN (first_ns, changes[i].at_ns);
  bd_inference_offer_scripts (self, task->track, (BdRange){ first_ns, task->start_ns });

  for (guint32 i = 0; i < n_changes; i++)
    {
      bd_inference_offer (self, changes[i]);
      edge.source = changes[i].task;
      edge.at_ns = changes[i].at_ns;
      edge.evidence = BD_EVIDENCE_INVALIDATION;
      bd_linker_add_edge (self->linker, &edge, BD_RANK_UNFOLLOWED);
    }

  bd_inference_offer_scripts (self, task->track, (BdRange){ task->start_ns + 1, start_ns });
}

void
bd_inference_attribute (BdInference *self, BdTaskIndex task, gint64 time_ns, gint64 input_ns)
{
  if (task != BD_NONE)
    bd_column_append (self->linker->allocator, &self->attributions,
                      (BdOrigin){ input_ns, time_ns, task });
}
