#include <math.h>

#include "report/table/bd-outline.h"

static BdCell
get_value (gpointer values, BdItem item, guint column)
{
  return bd_cell_value (((const double *) values)[item], BD_UNIT_COUNT);
}

/* Equal values keep the order of their items, and those that are no number come last. */
static gboolean
is_in_order (const double *values, BdItem first, BdItem second, gboolean descending)
{
  double a = values[first], b = values[second];

  if (!isnan (a) != !isnan (b))
    return isnan (b);
  if (isnan (a) || a == b)
    return first < second;

  return descending ? a > b : a < b;
}

static void
test_few_and_many_sort_alike (void)
{
  static const BdTableSource source = { get_value };
  static const double choices[] = { 0.0, -0.0, 1, -1, 0.5, -2.5, 1e300, -INFINITY, INFINITY, NAN };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint32 n_items = 50; n_items <= 50000; n_items *= 10)
    for (int descending = FALSE; descending <= TRUE; descending++)
      {
        g_auto (BdAllocator) allocator = { 0 };
        g_autofree double *values = g_new (double, n_items);
        g_autofree BdItem *items = g_new (BdItem, n_items);

        for (guint32 i = 0; i < n_items; i++)
          {
            items[i] = i;
            values[i] = choices[g_rand_int_range (rand, 0, G_N_ELEMENTS (choices))] *
                        g_rand_int_range (rand, 1, 20);
          }

        bd_item_sort (&allocator, &source, values, (BdSortOrder){ 0, descending }, items, n_items);
        for (guint32 i = 1; i < n_items; i++)
          g_assert_true (is_in_order (values, items[i - 1], items[i], descending));
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/item-sort/few-and-many-sort-alike", test_few_and_many_sort_alike);
  return g_test_run ();
}
