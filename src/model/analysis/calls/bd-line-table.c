#include "analysis/calls/bd-line-table.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/query/bd-row-filter.h"

/* Each stack is boiled down to its chain of lines in scope. The chains make a path table whose
 * "functions" are rows, so recursion is told apart just as it is for functions.
 */
typedef struct
{
  const BdProfile *profile;
  BdLineTable *table;
  BdPrefixTree lines; /* gives each line its row */
  BdCallPathTable *chains;
  BdCallPathIndex *stack_chains;
  BdStackIndex *innermost; /* for each stack: its last frame in scope */
  BdAllocator allocator;
} Tally;

static void
tally_clear (Tally *self)
{
  bd_prefix_tree_clear (&self->lines);
  bd_call_path_table_unref (self->chains);
  g_free (self->stack_chains);
  g_free (self->innermost);
  bd_allocator_clear (&self->allocator);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tally, tally_clear)

static void
add_frame (Tally *self, BdStackIndex stack)
{
  const BdFrame *frame = &self->profile->frames[self->profile->stack_frames[stack]];
  guint32 row = bd_prefix_tree_add (&self->lines, &self->allocator, BD_NONE, frame->line);

  if (row == self->table->rows.len)
    bd_column_append (&self->allocator, &self->table->rows,
                      (BdLineRow){ frame->line, frame->function });

  self->stack_chains[stack] =
      bd_call_path_table_add (self->chains, &self->allocator, self->stack_chains[stack], row, 0);
  self->innermost[stack] = stack;
}

static void
find_chains (Tally *self, const guint8 *shown, BdFunctionIndex subject, BdLineScope scope)
{
  const BdProfile *profile = self->profile;
  BdStringId file = scope == BD_LINES_OF_FILE ? profile->functions[subject].file : 0;

  self->stack_chains = bd_allocator_new0 (&self->allocator, BdCallPathIndex, profile->n_stacks);
  self->innermost = bd_allocator_new0 (&self->allocator, BdStackIndex, profile->n_stacks);

  for (BdStackIndex stack = 0; stack < profile->n_stacks && !bd_allocator_failed (&self->allocator);
       stack++)
    {
      BdStackIndex parent = profile->stack_parents[stack];
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);

      self->stack_chains[stack] = parent != BD_NONE ? self->stack_chains[parent] : BD_NONE;
      self->innermost[stack] = parent != BD_NONE ? self->innermost[parent] : BD_NONE;
      if (shown[stack] &&
          (function == subject || (file != 0 && profile->functions[function].file == file)))
        add_frame (self, stack);
    }
}

static void
add_costs (Tally *self, const BdCallPathTable *paths, const double *sums)
{
  BdLineRow *rows = self->table->rows.items;
  guint32 n_chains = bd_call_path_table_get_size (self->chains);
  g_autofree double *totals = bd_allocator_new0 (&self->allocator, double, n_chains);
  g_autofree guint8 *outermost =
      bd_call_path_table_find_outermost (self->chains, &self->allocator, self->table->rows.len);

  if (bd_allocator_failed (&self->allocator))
    return;

  for (BdStackIndex stack = 0; stack < self->profile->n_stacks; stack++)
    {
      self->table->share_base += sums[stack];
      if (sums[stack] == 0 || self->stack_chains[stack] == BD_NONE)
        continue;

      BdCallPathIndex chain = self->stack_chains[stack];

      totals[chain] += sums[stack];
      if (bd_profile_get_stack_function (self->profile, self->innermost[stack]) ==
          bd_call_path_table_get_function (paths, paths->stack_paths[stack]))
        rows[bd_call_path_table_get_function (self->chains, chain)].cost.self += sums[stack];
    }

  for (BdCallPathIndex chain = n_chains; chain-- > 0;)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (self->chains, chain);

      if (parent != BD_NONE)
        totals[parent] += totals[chain];
      if (outermost[chain])
        rows[bd_call_path_table_get_function (self->chains, chain)].cost.total += totals[chain];
    }
}

static int
compare_lines (const void *a, const void *b)
{
  guint32 first = ((const BdLineRow *) a)->line;
  guint32 second = ((const BdLineRow *) b)->line;

  return (first > second) - (first < second);
}

static void
settle_rows (BdLineTable *self)
{
  guint32 n_kept = 0;

  for (guint32 i = 0; i < self->rows.len; i++)
    if (self->rows.items[i].cost.total != 0 || self->rows.items[i].cost.self != 0)
      self->rows.items[n_kept++] = self->rows.items[i];

  self->rows.len = n_kept;
  if (n_kept > 0)
    qsort (self->rows.items, n_kept, sizeof (BdLineRow), compare_lines);
}

BdLineTable *
bd_line_table_new (const BdProfile *profile,
                   const BdQuery *query,
                   BdFunctionIndex function,
                   BdLineScope scope,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autofree double *sums = bd_query_sum_stacks (query, profile, cancellable, error);
  g_autoptr (BdCallPathTable) paths =
      sums != NULL ? bd_call_path_table_new (profile, query, error) : NULL;
  g_autofree guint8 *shown =
      paths != NULL ? bd_query_find_shown_frames (query, profile, error) : NULL;

  if (shown == NULL)
    return NULL;

  g_autoptr (BdLineTable) self = g_new0 (BdLineTable, 1);
  g_auto (Tally) tally = { profile, self, .chains = bd_call_path_table_new_empty () };

  find_chains (&tally, shown, function, scope);
  add_costs (&tally, paths, sums);
  if (!bd_allocator_check (&tally.allocator, error))
    return NULL;

  self->is_signed = bd_metric_is_signed (&profile->metrics[query->metric]);
  if (self->is_signed && !bd_query_find_share_base (query, profile, &self->share_base, error))
    return NULL;

  settle_rows (self);
  return g_steal_pointer (&self);
}

void
bd_line_table_free (BdLineTable *self)
{
  bd_column_clear (&self->rows);
  g_free (self);
}

const BdLineRow *
bd_line_table_find (const BdLineTable *self, guint32 line)
{
  if (self->rows.len == 0)
    return NULL;

  return bsearch (&(BdLineRow){ line }, self->rows.items, self->rows.len, sizeof (BdLineRow),
                  compare_lines);
}

guint32
bd_line_table_find_hottest (const BdLineTable *self)
{
  BdLineRow hottest = { 0 };

  for (guint32 i = 0; i < self->rows.len; i++)
    {
      const BdLineRow *row = &self->rows.items[i];

      if (row->line != 0 && (fabs (row->cost.total) > fabs (hottest.cost.total) ||
                             (fabs (row->cost.total) == fabs (hottest.cost.total) &&
                              fabs (row->cost.self) > fabs (hottest.cost.self))))
        hottest = *row;
    }

  return hottest.line;
}
