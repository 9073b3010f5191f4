#include "analysis/compare/bd-compare-ledger.h"

#include "analysis/compare/bd-run-reader.h"

#define WORD_BITS 64

/* Carries one profile's paths over to the ledger's, and is kept while runs share them. */
typedef struct
{
  const BdMatchedProfile *owner;
  BdCallPathTable *paths;
  guint32 *shared_plus_one; /* for each path */
  guint32 *entries;         /* for each path: a guess, to be checked, at its entry in the run */
  BdIndexColumn pending;
  double usual_weight;
} Bridge;

static void
bridge_clear (Bridge *self)
{
  g_clear_pointer (&self->paths, bd_call_path_table_unref);
  g_clear_pointer (&self->shared_plus_one, g_free);
  g_clear_pointer (&self->entries, g_free);
  bd_column_clear (&self->pending);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bridge, bridge_clear)

static gboolean
bridge_prepare (Bridge *self, const BdMatchedProfile *owner, const BdRun *run, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdCallPathTable) paths = bd_call_path_table_new (owner->profile, run->query, error);

  if (paths == NULL || (paths == self->paths && owner == self->owner))
    return paths != NULL;

  bridge_clear (self);
  self->owner = owner;
  self->usual_weight = bd_run_find_usual_weight (run);
  self->shared_plus_one =
      bd_allocator_new0 (&allocator, guint32, bd_call_path_table_get_size (paths));
  self->entries = bd_allocator_new0 (&allocator, guint32, bd_call_path_table_get_size (paths));
  self->paths = g_steal_pointer (&paths);
  return bd_allocator_check (&allocator, error);
}

static BdCallPathIndex
bridge_cross (Bridge *self, BdCallPathTable *shared, BdCallPathIndex path, BdAllocator *allocator)
{
  for (; path != BD_NONE && self->shared_plus_one[path] == 0;
       path = bd_call_path_table_get_parent (self->paths, path))
    bd_column_append (allocator, &self->pending, path);

  BdCallPathIndex result = path != BD_NONE ? self->shared_plus_one[path] - 1 : BD_NONE;

  while (self->pending.len > 0)
    {
      path = self->pending.items[--self->pending.len];
      result = bd_call_path_table_add (
          shared, allocator, result,
          self->owner->functions[bd_call_path_table_get_function (self->paths, path)],
          self->owner->categories[self->paths->categories.items[path]]);
      self->shared_plus_one[path] = result + 1;
    }

  return result;
}

/* Until the run is complete, its entries have the profile's own paths. */
static void
read_track (BdCompareLedgerRun *run, BdRunReader reader, Bridge *bridge, BdAllocator *allocator)
{
  while (bd_run_reader_next (&reader))
    {
      BdCallPathIndex path = bridge->paths->stack_paths[reader.rows.stack];

      if (path == BD_NONE || reader.amount.value == 0)
        continue;

      guint32 *entry = &bridge->entries[path];

      if (*entry >= run->entries.len || run->entries.items[*entry].path != path)
        {
          if (!bd_column_reserve (allocator, &run->entries, 1))
            return;
          *entry = run->entries.len++;
          run->entries.items[*entry] = (BdCompareLedgerEntry){ .path = path };
        }

      bd_amount_add (&run->entries.items[*entry].amount, reader.amount);
      run->has_samples &= reader.has_samples;

      if (reader.rows.series->times_ns != NULL)
        {
          gint64 time_ns =
              MAX (reader.rows.series->times_ns[reader.rows.row], reader.rows.range.start_ns);

          run->times =
              (BdRange){ MIN (run->times.start_ns, time_ns), MAX (run->times.end_ns, time_ns + 1) };
        }
    }
}

static gboolean
read_run (BdCompareLedger *self, BdCompareLedgerRun *run, Bridge *bridge, GError **error)
{
  const BdQuery *query = run->run->query;
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdRowFilter) filter = bd_row_filter_new (run->run->profile, query, error);

  if (filter == NULL)
    return FALSE;

  run->usual_weight = bridge->usual_weight;
  run->times = (BdRange){ BD_RANGE_ALL.end_ns, BD_RANGE_ALL.start_ns };
  for (guint32 i = 0; i < bd_run_get_n_tracks (run->run); i++)
    read_track (run,
                bd_run_reader (run->run, run->usual_weight, filter, bd_run_get_track (run->run, i),
                               query->range),
                bridge, &allocator);

  for (guint32 i = 0; i < run->entries.len; i++)
    {
      BdCompareLedgerEntry *entry = &run->entries.items[i];

      entry->path = bridge_cross (bridge, self->paths, entry->path, &allocator);
      bd_amount_add (&run->total, entry->amount);
    }

  return bd_allocator_check (&allocator, error);
}

BdCompareLedger *
bd_compare_ledger_new (const BdSide *before,
                       const BdSide *after,
                       const BdFunctionMatch *match,
                       GCancellable *cancellable,
                       GError **error)
{
  const BdSide *sides[] = { before, after };
  g_autoptr (BdCompareLedger) self = g_new0 (BdCompareLedger, 1);
  g_auto (Bridge) bridge = { 0 };

  self->paths = bd_call_path_table_new_empty ();
  self->runs =
      g_new0 (BdCompareLedgerRun, bd_side_get_n_runs (before) + bd_side_get_n_runs (after));

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint32 i = 0; i < bd_side_get_n_runs (sides[side]); i++)
      {
        const BdRun *run = bd_side_get_run (sides[side], i);
        const BdMatchedProfile *owner = bd_function_match_find (match, side, run->profile);

        self->runs[self->n_runs++] =
            (BdCompareLedgerRun){ side, run, owner, .scale = 1, .has_samples = TRUE };
        if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
            !bridge_prepare (&bridge, owner, run, error) ||
            !read_run (self, &self->runs[self->n_runs - 1], &bridge, error))
          return NULL;
      }

  return g_steal_pointer (&self);
}

void
bd_compare_ledger_free (BdCompareLedger *self)
{
  for (guint32 i = 0; i < self->n_runs; i++)
    bd_column_clear (&self->runs[i].entries);

  bd_call_path_table_unref (self->paths);
  g_free (self->runs);
  g_free (self);
}

void
bd_compare_ledger_replace_functions (BdCompareLedger *self,
                                     const BdFunctionIndex *replacements,
                                     BdAllocator *allocator)
{
  g_autoptr (BdCallPathTable) old = g_steal_pointer (&self->paths);
  guint32 n_paths = bd_call_path_table_get_size (old);
  g_autofree BdCallPathIndex *moved = bd_allocator_new0 (allocator, BdCallPathIndex, n_paths);

  self->paths = bd_call_path_table_new_empty ();
  for (BdCallPathIndex path = 0; moved != NULL && path < n_paths; path++)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (old, path);

      moved[path] = bd_call_path_table_add (
          self->paths, allocator, parent != BD_NONE ? moved[parent] : BD_NONE,
          replacements[bd_call_path_table_get_function (old, path)], old->categories.items[path]);
    }

  for (BdCompareLedgerRun *run = self->runs; moved != NULL && run < self->runs + self->n_runs;
       run++)
    for (guint32 i = 0; i < run->entries.len; i++)
      run->entries.items[i].path = moved[run->entries.items[i].path];
}

BdBreakdown *
bd_compare_ledger_get_breakdown (const BdCompareLedger *self,
                                 const BdProfile *catalog,
                                 BdSideIndex side,
                                 BdAllocator *allocator)
{
  BdCost *costs = bd_allocator_new0 (allocator, BdCost, bd_call_path_table_get_size (self->paths));
  guint32 n_runs = 0;

  if (costs == NULL)
    return NULL;

  for (const BdCompareLedgerRun *run = self->runs; run < self->runs + self->n_runs; run++)
    n_runs += run->side == side;
  for (const BdCompareLedgerRun *run = self->runs; run < self->runs + self->n_runs; run++)
    for (guint32 i = 0; run->side == side && i < run->entries.len; i++)
      costs[run->entries.items[i].path].self +=
          run->entries.items[i].amount.value * run->scale / n_runs;

  return bd_breakdown_new_for_costs (catalog, self->paths, 0, costs, allocator);
}

/* Amounts of which a run touches few. A bit for each tells which, so that emptying is quick. */
typedef struct
{
  BdAmount *amounts;
  guint64 *bits;
  gsize n_words; /* the bits past these are clear */
} Sums;

static Sums
sums_new (guint32 size, BdAllocator *allocator)
{
  return (Sums){ bd_allocator_new0 (allocator, BdAmount, size),
                 bd_allocator_new0 (allocator, guint64, size / WORD_BITS + 1) };
}

static void
sums_clear (Sums *self)
{
  g_free (self->amounts);
  g_free (self->bits);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sums, sums_clear)

static inline void
sums_add (Sums *self, guint32 index, BdAmount amount)
{
  bd_amount_add (&self->amounts[index], amount);
  self->bits[index / WORD_BITS] |= G_GUINT64_CONSTANT (1) << index % WORD_BITS;
  self->n_words = MAX (self->n_words, index / WORD_BITS + 1);
}

/* Takes out the amount with the highest index, and returns that index or BD_NONE. */
static inline guint32
sums_pop (Sums *self, BdAmount *amount)
{
  while (self->n_words > 0 && self->bits[self->n_words - 1] == 0)
    self->n_words--;
  if (self->n_words == 0)
    return BD_NONE;

  guint64 *word = &self->bits[self->n_words - 1];
  guint32 bit = WORD_BITS - 1 - (guint32) __builtin_clzll (*word);
  guint32 index = (guint32) (self->n_words - 1) * WORD_BITS + bit;

  *word ^= G_GUINT64_CONSTANT (1) << bit;
  *amount = self->amounts[index];
  self->amounts[index] = (BdAmount){ 0 };
  return index;
}

BdCostTable
bd_compare_ledger_tally (const BdCompareLedger *self,
                         const guint32 *keys,
                         gboolean with_callees,
                         BdAllocator *allocator)
{
  g_auto (Sums) sums = sums_new (bd_call_path_table_get_size (self->paths), allocator);
  BdCostTable table = { 0 };
  BdAmount amount;

  for (guint32 index = 0; index < self->n_runs && !bd_allocator_failed (allocator); index++)
    {
      const BdCompareLedgerRun *run = &self->runs[index];

      for (guint32 i = 0; i < run->entries.len; i++)
        sums_add (&sums, run->entries.items[i].path, run->entries.items[i].amount);

      /* From the highest index down, a total is complete before its parent needs it. */
      for (BdCallPathIndex path; (path = sums_pop (&sums, &amount)) != BD_NONE;)
        {
          if (with_callees && bd_call_path_table_get_parent (self->paths, path) != BD_NONE)
            sums_add (&sums, bd_call_path_table_get_parent (self->paths, path), amount);
          if (keys[path] != BD_NONE)
            bd_cost_table_add (&table, allocator, keys[path], index,
                               bd_compare_ledger_run_scale (run, amount));
        }
    }

  return table;
}
