#pragma once

#include "analysis/query/bd-query.h"

/* The query that makes a profile readable at first sight. Idle samples are hidden, unless there is
 * nothing else, and so are a browser's own processes. A recording of a browser or a script starts
 * on the thread that does the most for the user's own code, and on JavaScript frames if the
 * engine's would bury them. A recording of a whole system starts on its busiest process.
 *
 * Takes time linear in the samples plus the stacks.
 */
BdQuery *bd_query_new_first (const BdProfile *profile);
