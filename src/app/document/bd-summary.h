#pragma once

#include "session/bd-query-result.h"

/* One-line accounts of a document, as plain text. Free each with g_free(). */

/* "perf script · 4.20 s · 12,522 samples". */
char *bd_summarize_profile (const BdProfile *profile);

/* "738 ms" when all of the profile is shown; otherwise "738 ms shown, 12.0% of all". */
char *bd_summarize_costs (const BdQueryResult *result);

/* "12 matches, 34.2%". Empty without a search. */
char *bd_summarize_matches (const BdQueryResult *result);
