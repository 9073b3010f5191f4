#include "formats/common/bd-inference-private.h"

/* A browser's task has a few links. One with more is taken for a dead end, so that tracing stays
 * linear.
 */
#define MAX_LINKS_OF_TASK 1024

typedef enum
{
  LINK_UNTRACED,
  LINK_ON_TRAIL,
  LINK_TRACED,
} LinkState;

/* An origin, an edge or a question that may explain a part of a task. */
struct BdTracedLink
{
  const BdEdge *edge; /* NULL for an origin */
  guint32 previous;   /* of the same task, plus 1 */
  LinkState state;
  BdRoot root;
};

static void
add_link (BdRootTracer *self, BdTaskIndex task, BdTracedLink link)
{
  link.previous = self->last_links[task];
  bd_column_append (self->inference->linker->allocator, &self->links, link);
  self->last_links[task] = self->links.len;
}

gboolean
bd_root_tracer_init (BdRootTracer *self, const BdInference *inference)
{
  const BdCausalGraph *graph = inference->linker->graph;
  BdAllocator *allocator = inference->linker->allocator;

  *self = (BdRootTracer){ inference, bd_allocator_new0 (allocator, guint32, graph->n_tasks) };
  if (bd_allocator_failed (allocator))
    return FALSE;

  for (guint32 i = 0; i < graph->n_origins; i++)
    add_link (self, graph->origins[i].task,
              (BdTracedLink){ .state = LINK_TRACED, .root = { BD_ROOT_ORIGIN, i } });
  for (guint32 i = 0; i < graph->n_edges; i++)
    add_link (self, graph->edges[i].target, (BdTracedLink){ &graph->edges[i] });
  for (guint32 i = 0; i < inference->questions.len; i++)
    {
      const BdEdge *edge = &inference->questions.items[i].edge;

      add_link (self, edge->target,
                (BdTracedLink){ edge, .state = LINK_TRACED, .root = { BD_ROOT_QUESTION, i } });
    }

  return !bd_allocator_failed (allocator);
}

void
bd_root_tracer_clear (BdRootTracer *self)
{
  g_free (self->last_links);
  bd_column_clear (&self->links);
  bd_column_clear (&self->trail);
}

/* This is the order that BdEdge states. */
static gboolean
is_preferred (const BdEdge *edge, const BdEdge *other, const BdTask *task)
{
  gint64 start_ns = MAX (edge->scope_start_ns, task->start_ns);
  gint64 other_start_ns = MAX (other->scope_start_ns, task->start_ns);

  if (edge->rank != other->rank)
    return edge->rank > other->rank;

  return start_ns != other_start_ns ? start_ns > other_start_ns : edge->ready_ns > other->ready_ns;
}

/* Returns the link that explains a point, or NULL. */
static BdTracedLink *
find_link (const BdRootTracer *self, BdTaskIndex task, gint64 time_ns)
{
  const BdCausalGraph *graph = self->inference->linker->graph;
  BdTracedLink *input = NULL;
  BdTracedLink *best = NULL;
  guint n_seen = 0;

  for (guint32 next = self->last_links[task]; next != 0;
       next = self->links.items[next - 1].previous)
    {
      BdTracedLink *link = &self->links.items[next - 1];
      const BdEdge *edge = link->edge;

      if (++n_seen > MAX_LINKS_OF_TASK)
        return NULL;

      if (edge == NULL)
        {
          gint64 dispatch_ns = graph->origins[link->root.index].dispatch_ns;

          if (dispatch_ns <= time_ns &&
              (input == NULL || dispatch_ns > graph->origins[input->root.index].dispatch_ns))
            input = link;
        }
      else if (edge->scope_start_ns <= time_ns && time_ns <= edge->scope_end_ns &&
               (best == NULL || is_preferred (edge, best->edge, &graph->tasks[task])))
        best = link;
    }

  return input != NULL && bd_origin_explains (&graph->origins[input->root.index], time_ns) ? input
                                                                                           : best;
}

BdRoot
bd_root_tracer_trace (BdRootTracer *self, BdTaskIndex task, gint64 time_ns)
{
  BdRoot root = { BD_ROOT_DEAD_END, task };
  BdTracedLink *link;

  self->trail.len = 0;
  while (task != BD_NONE && (link = find_link (self, task, time_ns)) != NULL &&
         link->state != LINK_ON_TRAIL)
    {
      if (link->state == LINK_TRACED)
        {
          root = link->root;
          break;
        }

      link->state = LINK_ON_TRAIL;
      bd_column_append (self->inference->linker->allocator, &self->trail,
                        (guint32) (link - self->links.items));
      task = link->edge->source;
      time_ns = MIN (time_ns, link->edge->at_ns);
      if (task != BD_NONE)
        root.index = task;
    }

  for (guint32 i = 0; i < self->trail.len; i++)
    {
      self->links.items[self->trail.items[i]].state = LINK_TRACED;
      self->links.items[self->trail.items[i]].root = root;
    }

  return root;
}
