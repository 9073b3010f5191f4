#pragma once

#include "io/json/bd-json-writer.h"
#include "profile/bd-diagnostic.h"
#include "symbols/bd-symbol-report.h"

/* The words for diagnostics, in the language of the calling thread. They are plain text that may
 * quote a profile, never markup. Free each result with g_free().
 */

/* Gives the empty string for NULL. An unknown code, or one whose arguments do not fit its
 * signature, is shown as its JSON.
 */
char *bd_diagnostic_describe (const BdDiagnostic *self);

/* Free the result with g_strfreev(). */
GStrv bd_diagnostics_describe (const BdDiagnostic *const *list);

/* Gives the empty string for a metric without a note. */
char *bd_metric_describe_note (const BdProfile *profile, BdMetricIndex metric);

/* Adds the members "note" and "note_diagnostic". */
void bd_metric_write_note_json (const BdProfile *profile, BdMetricIndex metric, BdJsonWriter *json);

/* Says where the symbols came from, or why none did. */
char *bd_symbol_outcome_describe (const BdSymbolOutcome *self);

typedef struct
{
  const char *signature;
  const char *singular; /* untranslated, as is the plural */
  const char *plural;   /* NULL unless the sentence depends on the argument "count" */
} BdDiagnosticSentence;

/* The sentence for each signature, and then a row of zeroes. */
extern const BdDiagnosticSentence bd_diagnostic_sentences[];
