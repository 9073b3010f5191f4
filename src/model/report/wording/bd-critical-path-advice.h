#pragma once

#include "analysis/backtrack/bd-critical-path-summary.h"

/* The one thing to do about a critical path.
 *
 * The path's time is split among remedies: speeding up the work of one name, postponing the
 * unrelated blockers of one name, hastening one request, and so on. The remedy with the most time
 * wins. For 60 ms on the network, 30 ms of "render" and twice 40 ms behind "sendAnalytics", that is
 * to postpone "sendAnalytics". Where a capture splits a request, each part has a remedy of its own.
 */

/* Returns a sentence of plain text for g_free(), or NULL if the kinds that are @counted took no
 * time or memory ran out.
 */
char *bd_critical_path_dup_advice (const BdCriticalPath *self,
                                   const BdProfile *profile,
                                   const BdCausalGraph *graph,
                                   BdSegmentKinds counted);
