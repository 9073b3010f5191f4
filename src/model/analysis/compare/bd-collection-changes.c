#include "analysis/compare/bd-collection-changes.h"

#include "analysis/bd-collections.h"

gboolean
bd_comparison_get_collections (const BdComparison *comparison,
                               BdCollectionChanges *changes,
                               GError **error)
{
  const BdLedger *ledger = comparison->ledger;
  BdTally counts[BD_N_SIDES] = { 0 };
  BdTally pauses[BD_N_SIDES] = { 0 };

  for (const BdLedgerRun *run = ledger->runs; run < ledger->runs + ledger->n_runs; run++)
    {
      const BdCollections *collections = bd_collections_get (run->run->profile, error);

      if (collections == NULL)
        return FALSE;

      BdCollectionSummary summary =
          bd_collections_summarize (collections, run->run->profile, run->run->query);
      BdAmount count = { 0 };

      for (guint kind = 0; kind < BD_N_COLLECTION_KINDS; kind++)
        count.value += summary.n_collections[kind];
      bd_tally_add_run (&counts[run->side], count);
      bd_tally_add_run (&pauses[run->side], (BdAmount){ summary.pause_ns });
    }

  changes->count = bd_comparison_test_measure (comparison, counts);
  changes->pause_ns = bd_comparison_test_measure (comparison, pauses);
  changes->has_collections = changes->count.before != 0 || changes->count.after != 0;
  return TRUE;
}
