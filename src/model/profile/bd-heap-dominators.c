/* Finds the dominator tree of a heap by the algorithm of Lengauer and Tarjan, in O(m log n) and
 * without recursion. Simpler algorithms are quadratic on heaps that hold long lists.
 *
 * A depth-first search numbers the objects. Number 0 stands above the roots, and above what no root
 * reaches. An object's semidominator is the lowest number from which a path leads to it through
 * higher numbers than its own only. Its dominator follows from that:
 *
 *   1 -> 2 -> 3 -> 4     3 has the semidominator 1, by the reference from 1. 4 has 2.
 *   1 ------> 3          But 3 lies between 2 and 4 and can be reached from above 2,
 *        2 ------> 4     so 4 has the dominator of 3, which is 1.
 */

#include "profile/bd-heap-graph-private.h"

/* An object, under its number. */
typedef struct
{
  guint32 ancestor;  /* first its parent in the search; paths are then shortened */
  guint32 semi;      /* its semidominator, as far as that is known */
  guint32 best;      /* the one with the lowest @semi from here to below @ancestor */
  guint32 best_semi; /* that value */
} Vertex;

typedef struct
{
  const BdHeapSurvey *survey;
  BdHeapGraph *graph;
  BdAllocator *allocator;

  guint32 *numbers;       /* by object; 0 until the search gets there */
  BdObjectIndex *objects; /* by number, like the rest */
  Vertex *vertexes;
  guint32 n_numbered;

  /* For each number, the higher numbers that refer to it, which end where those of the next start.
   * The search only counts and marks them.
   */
  guint32 *first_backs;
  guint32 *backs;
  guint64 *is_back; /* a bit for each reference */
  BdIndexColumn path;
} Solver;

/* What the program reaches by itself is not also held by the engine, as by its caches. */
static inline gboolean
retains (const Solver *self, BdObjectIndex holder, BdHeapReference reference)
{
  const BdHeapGraph *graph = self->graph;
  const guint8 *is_program = self->survey->is_program;
  BdReferenceKind kind = self->survey->kinds[reference.label];

  if (kind == BD_REFERENCE_WEAK || kind == BD_REFERENCE_SHORTCUT || reference.target == holder)
    return FALSE;
  if (kind == BD_REFERENCE_WEAK_MAP &&
      graph->labels.items[reference.label].index == graph->objects.items[holder].id)
    return FALSE;

  return is_program[holder] || !is_program[reference.target];
}

/* Until the search is over, `best` and `best_semi` are the references that are left to look at. */
static inline guint32
add_vertex (Solver *self, BdObjectIndex object, guint32 parent)
{
  const BdReferenceIndex *first = &self->graph->first_references[object];
  guint32 number = ++self->n_numbered;

  self->numbers[object] = number;
  self->objects[number] = object;
  self->vertexes[number] = (Vertex){ parent, parent, first[0], first[1] };
  return number;
}

static void
search_from (Solver *self, BdObjectIndex start)
{
  const BdHeapReference *references = self->graph->references.items;
  guint32 number = add_vertex (self, start, 0);

  while (number != 0)
    {
      BdObjectIndex holder = self->objects[number];
      Vertex *vertex = &self->vertexes[number];
      guint32 next = vertex->ancestor;

      for (BdReferenceIndex i = vertex->best, end = vertex->best_semi; i < end; i++)
        {
          if (!retains (self, holder, references[i]))
            continue;

          guint32 target = self->numbers[references[i].target];

          if (target == 0)
            {
              vertex->best = i + 1;
              next = add_vertex (self, references[i].target, number);
              break;
            }

          if (target > number)
            self->vertexes[target].semi = MIN (self->vertexes[target].semi, number);
          else
            {
              self->first_backs[target]++;
              self->is_back[i / 64] |= G_GUINT64_CONSTANT (1) << i % 64;
            }
        }

      number = next;
    }
}

/* Objects that nothing retains go first, with all that they reach. What is left then hangs on
 * cycles, in which no object has a better claim than another.
 */
static void
search_unreached (Solver *self)
{
  const BdHeapGraph *graph = self->graph;
  g_autofree guint8 *is_held = bd_allocator_new0 (self->allocator, guint8, graph->objects.len);

  if (is_held == NULL)
    return;

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    if (self->numbers[object] == 0)
      BD_FOR_EACH_REFERENCE (i, graph, object)
        is_held[graph->references.items[i].target] |=
            retains (self, object, graph->references.items[i]);

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    if (self->numbers[object] == 0 && !is_held[object])
      search_from (self, object);

  guint32 first_left = self->n_numbered + 1;

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    if (self->numbers[object] == 0)
      search_from (self, object);
  for (guint32 number = first_left; number <= self->n_numbered; number++)
    self->vertexes[number].semi = 0;
}

static void
list_backs (Solver *self)
{
  const BdHeapGraph *graph = self->graph;
  BdObjectIndex holder = 0;

  if (bd_allocator_failed (self->allocator))
    return;

  for (guint32 number = 1; number <= self->n_numbered + 1; number++)
    self->first_backs[number] += self->first_backs[number - 1];
  self->backs =
      bd_allocator_new0 (self->allocator, guint32, (gsize) self->first_backs[self->n_numbered]);

  for (gsize word = 0; word * 64 < graph->references.len && self->backs != NULL; word++)
    for (guint64 bits = self->is_back[word]; bits != 0; bits &= bits - 1)
      {
        gsize i = word * 64 + (guint) __builtin_ctzll (bits);

        while (graph->first_references[holder + 1] <= i)
          holder++;
        self->backs[--self->first_backs[self->numbers[graph->references.items[i].target]]] =
            self->numbers[holder];
      }
}

/* Returns the vertex of @number, with `best` taken over all its ancestors above @limit. */
static inline const Vertex *
evaluate (Solver *self, guint32 number, guint32 limit)
{
  Vertex *vertexes = self->vertexes;
  guint32 top = number;

  for (; vertexes[top].ancestor > limit; top = vertexes[top].ancestor)
    bd_column_append (self->allocator, &self->path, top);

  while (self->path.len > 0)
    {
      const Vertex *above = &vertexes[top];
      Vertex *vertex = &vertexes[top = self->path.items[--self->path.len]];

      vertex->ancestor = above->ancestor;
      if (above->best_semi < vertex->best_semi)
        {
          vertex->best = above->best;
          vertex->best_semi = above->best_semi;
        }
    }

  return &vertexes[number];
}

/* Fills @dominators, by number. An entry first links the vertexes that wait for one semidominator,
 * then names a vertex with the same dominator, and at last the dominator itself.
 */
static void
solve (Solver *self, guint32 *dominators, guint32 *first_waiting)
{
  Vertex *vertexes = self->vertexes;

  for (guint32 number = self->n_numbered + 1; number-- > 0;)
    {
      Vertex *vertex = &vertexes[number];

      for (guint32 waiting = first_waiting[number], next; waiting != 0; waiting = next)
        {
          const Vertex *found = evaluate (self, waiting, number);

          next = dominators[waiting];
          dominators[waiting] = found->best_semi < number ? found->best : number;
        }

      for (guint32 i = self->first_backs[number + 1]; i-- > self->first_backs[number];)
        {
          __builtin_prefetch (&vertexes[self->backs[i - MIN (i, BD_HEAP_LOOK_AHEAD)]]);

          guint32 semi = evaluate (self, self->backs[i], number)->best_semi;

          vertex->semi = MIN (vertex->semi, semi);
        }

      vertex->best = number;
      vertex->best_semi = vertex->semi;
      if (vertex->semi == vertex->ancestor)
        dominators[number] = vertex->semi;
      else
        {
          dominators[number] = first_waiting[vertex->semi];
          first_waiting[vertex->semi] = number;
        }
    }

  for (guint32 number = 1; number <= self->n_numbered; number++)
    if (dominators[number] != vertexes[number].semi)
      dominators[number] = dominators[dominators[number]];
}

/* A dominator has a lower number than what it dominates, so sums go backwards and places forwards.
 */
static void
lay_out (const Solver *self, const guint32 *dominators)
{
  BdHeapGraph *graph = self->graph;
  guint32 n_objects = graph->objects.len;
  g_autofree guint32 *next_places =
      bd_allocator_new0 (self->allocator, guint32, (gsize) n_objects + 1);

  graph->dominators = bd_allocator_new0 (self->allocator, BdObjectIndex, n_objects);
  graph->n_dominated = bd_allocator_new0 (self->allocator, guint32, n_objects);
  graph->retained_bytes = bd_allocator_new0 (self->allocator, gint64, n_objects);
  graph->order = bd_allocator_new0 (self->allocator, BdObjectIndex, n_objects);
  if (bd_allocator_failed (self->allocator))
    return;

  for (BdObjectIndex object = 0; object < n_objects; object++)
    graph->retained_bytes[object] = graph->objects.items[object].self_bytes;

  for (guint32 number = n_objects; number > 0; number--)
    {
      BdObjectIndex object = self->objects[number];
      BdObjectIndex dominator = graph->dominators[object] = self->objects[dominators[number]];

      if (dominator == BD_NONE)
        continue;

      graph->retained_bytes[dominator] += graph->retained_bytes[object];
      graph->n_dominated[dominator] += graph->n_dominated[object] + 1;
    }

  for (guint32 number = 1; number <= n_objects; number++)
    {
      BdObjectIndex object = self->objects[number];
      guint32 place = next_places[dominators[number]];

      graph->order[place] = object;
      next_places[dominators[number]] += graph->n_dominated[object] + 1;
      next_places[number] = place + 1;
    }
}

void
bd_heap_find_dominators (const BdHeapSurvey *survey)
{
  BdHeapGraph *graph = survey->graph;
  BdAllocator *allocator = &graph->side.allocator;
  gsize n_numbers = (gsize) graph->objects.len + 1;
  g_autofree BdObjectIndex *objects = bd_allocator_new0 (allocator, BdObjectIndex, n_numbers);
  g_autofree guint32 *numbers = bd_allocator_new0 (allocator, guint32, n_numbers);
  Solver self = { survey, graph, allocator, numbers, objects };

  self.is_back = bd_allocator_new0 (allocator, guint64, graph->references.len / 64 + 1);
  self.vertexes = bd_allocator_new0 (allocator, Vertex, n_numbers);
  self.first_backs = bd_allocator_new0 (allocator, guint32, n_numbers + 1);
  for (guint32 i = 0; i < survey->roots.len && !bd_allocator_failed (allocator); i++)
    if (numbers[survey->roots.items[i]] == 0)
      search_from (&self, survey->roots.items[i]);
  if (self.n_numbered < graph->objects.len)
    search_unreached (&self);
  list_backs (&self);

  /* The numbers are not needed any more, and their memory is. */
  guint32 *first_waiting = bd_allocator_new0 (allocator, guint32, n_numbers);
  guint32 *dominators = numbers;

  if (!bd_allocator_failed (allocator))
    {
      objects[0] = BD_NONE;
      solve (&self, dominators, first_waiting);
    }

  g_free (first_waiting);
  g_free (self.vertexes);
  g_free (self.first_backs);
  g_free (self.backs);
  g_free (self.is_back);
  bd_column_clear (&self.path);
  lay_out (&self, dominators);
}
