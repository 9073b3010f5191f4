#pragma once

#include "session/bd-query-result.h"

/* What the window says of a query and its result, alone or on a side of a comparison. */

/* Whether the choice between JavaScript and native frames is worth offering. */
gboolean bd_query_labels_offer_frames (const BdProfile *profile);

const char *bd_query_labels_get_frames (BdFrameFilter frames);

/* "250 ms from 1.20 s". Free it with g_free(). */
char *bd_query_labels_dup_range (const BdProfile *profile, BdRange range);

/* "perf script · 4.20 s · 12,522 samples". */
char *bd_summarize_profile (const BdProfile *profile);

/* "738 ms" when all of the profile is shown; otherwise "738 ms shown, 12.0% of all". */
char *bd_summarize_costs (const BdQueryResult *result);

/* "12 matches, 34.2%". Empty without a search. */
char *bd_summarize_matches (const BdQueryResult *result);
