#include "analysis/compare/bd-call-alignment.h"

#include "analysis/compare/bd-sequence-alignment.h"

/* Within a large tree, subtrees up to this product of sizes are still aligned exactly. */
#define MAX_EXACT_INNER_PAIRS (1 << 14)

/* The calls in range, in their order: a node is followed by the rest of its subtree. */
typedef struct
{
  BdFunctionIndex function;
  guint32 size; /* of its subtree */
  guint32 shape;
  BdCallIndex call;
} Node;

/* Siblings with all below them, as a stretch of nodes on each side. */
typedef struct
{
  guint32 starts[BD_N_SIDES];
  guint32 ends[BD_N_SIDES];
} Forests;

typedef struct
{
  BdCallAlignment *result;
  BdAllocator allocator;
  BD_COLUMN (Node) nodes[BD_N_SIDES];
  BD_COLUMN (BdAlignedItem) siblings[BD_N_SIDES];
  BD_COLUMN (Forests) pending;
  guint32 *stamps[BD_N_SIDES]; /* for each function: the last list of siblings that had it */
  guint32 stamp;
} Aligner;

static void
aligner_clear (Aligner *self)
{
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      bd_column_clear (&self->nodes[side]);
      bd_column_clear (&self->siblings[side]);
      g_free (self->stamps[side]);
    }

  bd_column_clear (&self->pending);
  bd_allocator_clear (&self->allocator);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Aligner, aligner_clear)

static void
list_nodes (Aligner *self, BdSideIndex side, const BdAlignedCalls *source)
{
  const BdCall *calls = source->calls->calls;
  guint32 *call_nodes = self->result->partners[side];

  for (BdCallIndex i = 0; i < source->calls->n_calls; i++)
    {
      gboolean is_in = calls[i].start_ns < source->range.end_ns &&
                       MAX (calls[i].end_ns, calls[i].start_ns + 1) > source->range.start_ns &&
                       (calls[i].parent == BD_NONE || call_nodes[calls[i].parent] != BD_NONE);

      call_nodes[i] = is_in ? self->nodes[side].len : BD_NONE;
      if (is_in)
        bd_column_append (&self->allocator, &self->nodes[side],
                          (Node){ source->functions[calls[i].function], 1, 0, i });
    }

  Node *nodes = self->nodes[side].items;

  for (guint32 i = self->nodes[side].len; i-- > 0;)
    {
      BdCallIndex parent = calls[nodes[i].call].parent;

      nodes[i].shape =
          (guint32) bd_hash_mix (nodes[i].shape, (guint64) nodes[i].function << 32) | 1;
      if (parent == BD_NONE)
        continue;

      Node *caller = &nodes[call_nodes[parent]];

      caller->size += nodes[i].size;
      caller->shape = (guint32) bd_hash_mix ((guint64) caller->shape << 32, nodes[i].shape);
    }

  memset (call_nodes, 0xff, source->calls->n_calls * sizeof *call_nodes);
}

/* Pairs two nodes, and leaves their callees for later. */
static void
pair_nodes (guint32 before, guint32 after, gpointer data)
{
  Aligner *self = data;
  const Node *a = &self->nodes[BD_BEFORE].items[before];
  const Node *b = &self->nodes[BD_AFTER].items[after];

  self->result->partners[BD_BEFORE][a->call] = b->call;
  self->result->partners[BD_AFTER][b->call] = a->call;
  self->result->n_pairs++;
  if (a->size > 1 && b->size > 1)
    bd_column_append (
        &self->allocator, &self->pending,
        (Forests){ { before + 1, after + 1 }, { before + a->size, after + b->size } });
}

/* For each node of a stretch, counted from its start: its next sibling, or @n for none. */
static guint32 *
link_siblings (const Node *nodes, guint32 n, BdAllocator *allocator)
{
  guint32 *next = bd_allocator_new0 (allocator, guint32, n);

  for (guint32 i = n; next != NULL && i-- > 0;)
    {
      guint32 end = i + nodes[i].size;

      next[i] = end;
      for (guint32 child = i + 1; child < end; child += nodes[child].size)
        if (next[child] == end)
          next[child] = n;
    }

  return next;
}

/* most[i][j] is the number of pairs that the nodes i and j, their later siblings and all below them
 * can make. The last row and column stand for no node.
 */
static void
align_exactly (Aligner *self, Forests whole)
{
  const guint32 *starts = whole.starts;
  const Node *a = self->nodes[BD_BEFORE].items + starts[BD_BEFORE];
  const Node *b = self->nodes[BD_AFTER].items + starts[BD_AFTER];
  guint32 n = whole.ends[BD_BEFORE] - starts[BD_BEFORE];
  guint32 m = whole.ends[BD_AFTER] - starts[BD_AFTER];
  gsize stride = m + 1;
  g_autofree guint32 *next_a = link_siblings (a, n, &self->allocator);
  g_autofree guint32 *next_b = link_siblings (b, m, &self->allocator);
  g_autofree guint16 *most = bd_allocator_new0 (&self->allocator, guint16, (n + 1) * stride);
  guint32 n_outer = self->pending.len;

  for (guint32 i = n; most != NULL && i-- > 0;)
    for (guint32 j = m; j-- > 0;)
      {
        int below = a[i].size > 1 && b[j].size > 1 ? most[(i + 1) * stride + j + 1] : 0;
        int paired =
            a[i].function == b[j].function ? 1 + below + most[next_a[i] * stride + next_b[j]] : 0;

        most[i * stride + j] = (guint16) MAX (
            paired, MAX (most[next_a[i] * stride + j], most[i * stride + next_b[j]]));
      }

  bd_column_append (&self->allocator, &self->pending, whole);
  while (most != NULL && self->pending.len > n_outer)
    {
      Forests part = self->pending.items[--self->pending.len];
      guint32 i = part.starts[BD_BEFORE] - starts[BD_BEFORE];
      guint32 j = part.starts[BD_AFTER] - starts[BD_AFTER];

      while (most[i * stride + j] > 0)
        {
          int below = a[i].size > 1 && b[j].size > 1 ? most[(i + 1) * stride + j + 1] : 0;

          if (a[i].function == b[j].function &&
              most[i * stride + j] == 1 + below + most[next_a[i] * stride + next_b[j]])
            {
              pair_nodes (starts[BD_BEFORE] + i, starts[BD_AFTER] + j, self);
              i = next_a[i];
              j = next_b[j];
            }
          else if (most[i * stride + j] == most[next_a[i] * stride + j])
            i = next_a[i];
          else
            j = next_b[j];
        }
    }
}

/* Calls of a function that the other side lacks are left out, so they take no room in the window.
 */
static void
align_siblings (Aligner *self, Forests forests)
{
  self->stamp++;
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint32 i = forests.starts[side]; i < forests.ends[side];
         i += self->nodes[side].items[i].size)
      self->stamps[side][self->nodes[side].items[i].function] = self->stamp;

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      const Node *nodes = self->nodes[side].items;

      self->siblings[side].len = 0;
      for (guint32 i = forests.starts[side]; i < forests.ends[side]; i += nodes[i].size)
        if (self->stamps[!side][nodes[i].function] == self->stamp)
          bd_column_append (
              &self->allocator, &self->siblings[side],
              (BdAlignedItem){ nodes[i].function, nodes[i].shape, (float) nodes[i].size, i });
    }

  bd_sequences_align (self->siblings[BD_BEFORE].items, self->siblings[BD_BEFORE].len,
                      self->siblings[BD_AFTER].items, self->siblings[BD_AFTER].len, pair_nodes,
                      self);
}

static void
align_forests (Aligner *self, Forests forests, guint64 max_exact_pairs)
{
  guint64 n_pairs = (guint64) (forests.ends[BD_BEFORE] - forests.starts[BD_BEFORE]) *
                    (forests.ends[BD_AFTER] - forests.starts[BD_AFTER]);

  if (n_pairs > max_exact_pairs)
    align_siblings (self, forests);
  else if (n_pairs > 0)
    align_exactly (self, forests);
}

BdCallAlignment *
bd_call_alignment_new (const BdAlignedCalls sides[BD_N_SIDES], guint32 n_functions, GError **error)
{
  g_autoptr (BdCallAlignment) self = g_new0 (BdCallAlignment, 1);
  g_auto (Aligner) aligner = { self };

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      aligner.stamps[side] = bd_allocator_new0 (&aligner.allocator, guint32, n_functions);
      self->partners[side] =
          bd_allocator_new0 (&aligner.allocator, BdCallIndex, sides[side].calls->n_calls);
      if (self->partners[side] != NULL)
        list_nodes (&aligner, side, &sides[side]);
    }

  Forests all = { .ends = { aligner.nodes[BD_BEFORE].len, aligner.nodes[BD_AFTER].len } };

  if (!bd_allocator_failed (&aligner.allocator))
    align_forests (&aligner, all, BD_MAX_EXACT_CALL_PAIRS);
  while (aligner.pending.len > 0 && !bd_allocator_failed (&aligner.allocator))
    align_forests (&aligner, aligner.pending.items[--aligner.pending.len], MAX_EXACT_INNER_PAIRS);

  return bd_allocator_check (&aligner.allocator, error) ? g_steal_pointer (&self) : NULL;
}

static BdFunctionIndex *
map_functions (const BdComparison *comparison,
               BdSideIndex side,
               const BdProfile *profile,
               BdAllocator *allocator)
{
  const BdMatchedProfile *owner = bd_function_match_find (comparison->match, side, profile);
  BdFunctionIndex *functions =
      bd_allocator_dup (allocator, owner->functions, profile->n_functions, sizeof *functions);

  for (guint32 i = 0; functions != NULL && i < profile->n_functions; i++)
    functions[i] = bd_comparison_follow_rename (comparison, functions[i]);

  return functions;
}

BdCallAlignment *
bd_comparison_align_calls (const BdComparison *comparison,
                           const BdRun *const runs[BD_N_SIDES],
                           const BdCallSequence *const calls[BD_N_SIDES],
                           GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autofree BdFunctionIndex *before =
      map_functions (comparison, BD_BEFORE, runs[BD_BEFORE]->profile, &allocator);
  g_autofree BdFunctionIndex *after =
      map_functions (comparison, BD_AFTER, runs[BD_AFTER]->profile, &allocator);
  const BdAlignedCalls sides[] = { { calls[BD_BEFORE], before, runs[BD_BEFORE]->query->range },
                                   { calls[BD_AFTER], after, runs[BD_AFTER]->query->range } };

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  return bd_call_alignment_new (sides, comparison->catalog->n_functions, error);
}

void
bd_call_alignment_free (BdCallAlignment *self)
{
  g_free (self->partners[BD_BEFORE]);
  g_free (self->partners[BD_AFTER]);
  g_free (self);
}
