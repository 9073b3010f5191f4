#include "app/pages/compare/bd-change-rows.h"

#include <math.h>

BdChangeRows *
bd_change_rows_new (const BdComparison *comparison)
{
  BdChangeRows rows = { bd_comparison_ref (comparison),
                        g_array_new (FALSE, FALSE, sizeof (BdChangeRow)),
                        g_string_chunk_new (4096) };

  return g_memdup2 (&rows, sizeof rows);
}

void
bd_change_rows_free (BdChangeRows *self)
{
  g_array_unref (self->rows);
  g_string_chunk_free (self->strings);
  bd_comparison_unref (self->comparison);
  g_free (self);
}

BdChangeRow *
bd_change_rows_add (BdChangeRows *self,
                    BdChange change,
                    BdUnit unit,
                    const char *name,
                    const char *detail)
{
  BdChangeRow row = {
    .change = change,
    .unit = unit,
    .function = BD_NONE,
    .name = name != NULL ? g_string_chunk_insert_const (self->strings, name) : NULL,
    .detail = detail != NULL ? g_string_chunk_insert_const (self->strings, detail) : NULL,
  };

  self->largest = MAX (self->largest, fabs (bd_change_get_difference (&change)));
  g_array_append_val (self->rows, row);
  return &g_array_index (self->rows, BdChangeRow, self->rows->len - 1);
}

static int
compare_sizes (gconstpointer first, gconstpointer second)
{
  double size = fabs (bd_change_get_difference (&((const BdChangeRow *) first)->change));
  double other = fabs (bd_change_get_difference (&((const BdChangeRow *) second)->change));

  return (size < other) - (size > other);
}

void
bd_change_rows_sort (BdChangeRows *self)
{
  g_array_sort (self->rows, compare_sizes);
}

BdChange
bd_change_untested (double before, double after)
{
  return (BdChange){ before, after, NAN,
                     .verdict = before == after ? BD_VERDICT_NOISE
                                : before == 0   ? BD_VERDICT_ADDED
                                : after == 0    ? BD_VERDICT_REMOVED
                                                : BD_VERDICT_UNTESTED };
}
