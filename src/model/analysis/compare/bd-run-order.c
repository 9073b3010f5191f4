#include "analysis/compare/bd-run-order.h"

#include "base/bd-key-sort.h"

#define MIN_SWITCHES 3

BdRunOrder
bd_run_order_find (const BdRange *times, const guint32 n_runs[BD_N_SIDES], BdAllocator *allocator)
{
  guint32 n_all = n_runs[BD_BEFORE] + n_runs[BD_AFTER];
  g_autofree BdKeyed *sorted = bd_allocator_new0 (allocator, BdKeyed, n_all);
  g_autofree guint32 *pairs = bd_allocator_new0 (allocator, guint32, n_all);
  gboolean are_paired = n_all % 2 == 0;
  guint32 n_switches = 0;

  if (pairs == NULL)
    return (BdRunOrder){ FALSE };

  for (guint32 run = 0; run < n_all; run++)
    sorted[run] = (BdKeyed){ times[run].start_ns, run };
  bd_key_sort (allocator, sorted, n_all);

  for (guint32 i = 0; i < n_all; i++)
    {
      guint64 run = sorted[i].value;
      guint64 previous = sorted[i > 0 ? i - 1 : 0].value;
      gboolean is_switch = (run < n_runs[BD_BEFORE]) != (previous < n_runs[BD_BEFORE]);

      if (times[run].start_ns >= times[run].end_ns ||
          (i > 0 && times[run].start_ns < times[previous].end_ns))
        return (BdRunOrder){ FALSE };

      n_switches += (guint32) is_switch;
      are_paired &= is_switch || i % 2 == 0;
      pairs[run] = i / 2;
    }

  if (n_switches < MIN_SWITCHES)
    return (BdRunOrder){ FALSE };

  return (BdRunOrder){ TRUE, are_paired ? g_steal_pointer (&pairs) : NULL };
}
