#pragma once

#include "analysis/calls/bd-function-table.h"
#include "analysis/memory/bd-pause-blame.h"
#include "analysis/memory/bd-window-ranking.h"
#include "io/bd-output.h"

/* All that `gc` found, for its writers. */
typedef struct
{
  BdProfile *profile;
  BdQuery *query;
  const BdGcList *collections;
  BdGcSummary summary;
  BdWindowRanker *ranker;
  BdPauseBlame *blame;
  BdFunctionTable *causes;

  guint kind; /* of the collections to list, or BD_NONE */
  guint32 n_top;
} BdGcReport;

/* Fills in the findings for the profile and the query, which are set. */
gboolean bd_gc_report_analyze (BdGcReport *self, GError **error);
void bd_gc_report_clear (BdGcReport *self);

/* Returns the collection at @position in time, or NULL if it is not to be listed. */
const BdGc *bd_gc_report_get_listed (const BdGcReport *self, guint32 position);

/* How many of the first rows of the causes are to be listed. */
guint32 bd_gc_report_count_causes (const BdGcReport *self);

void bd_gc_report_write_json (const BdGcReport *self, BdOutput *output);
void bd_gc_report_write_text (const BdGcReport *self, BdOutput *output);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdGcReport, bd_gc_report_clear)
