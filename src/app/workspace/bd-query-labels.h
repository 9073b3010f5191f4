#pragma once

#include "analysis/query/bd-query.h"

/* What the controls of a query say, for a single profile and for a side of a comparison alike. */

/* Whether the choice between JavaScript and native frames is worth offering. */
gboolean bd_query_labels_offer_frames (const BdProfile *profile);

const char *bd_query_labels_get_frames (BdFrameFilter frames);

/* "250 ms from 1.20 s". Free it with g_free(). */
char *bd_query_labels_dup_range (const BdProfile *profile, BdRange range);
