#include "analysis/compare/bd-gc-changes.h"

#include "analysis/memory/bd-gc-list.h"

gboolean
bd_comparison_get_gcs (const BdComparison *comparison, BdGcChanges *changes, GError **error)
{
  const BdCompareLedger *ledger = comparison->ledger;
  BdTally counts[BD_N_SIDES] = { 0 };
  BdTally pauses[BD_N_SIDES] = { 0 };

  for (const BdCompareLedgerRun *run = ledger->runs; run < ledger->runs + ledger->n_runs; run++)
    {
      const BdGcList *collections = bd_gc_list_get (run->run->profile, error);

      if (collections == NULL)
        return FALSE;

      BdGcSummary summary = bd_gc_list_summarize (collections, run->run->profile, run->run->query);
      BdAmount count = { 0 };

      for (guint kind = 0; kind < BD_N_GC_KINDS; kind++)
        count.value += summary.n_collections[kind];
      bd_tally_add_run (&counts[run->side], count);
      bd_tally_add_run (&pauses[run->side], (BdAmount){ summary.pause_ns });
    }

  changes->count = bd_comparison_test_measure (comparison, counts);
  changes->pause_ns = bd_comparison_test_measure (comparison, pauses);
  changes->has_collections = changes->count.before != 0 || changes->count.after != 0;
  return TRUE;
}
