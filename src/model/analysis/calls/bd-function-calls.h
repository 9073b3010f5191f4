#pragma once

#include "analysis/calls/bd-call-tree.h"

/* The calls of one function: the tree of its callers, the tree of its callees, and their number. */

/* Both trees have @function as their only top row, with its total cost. Under recursion they start
 * at its outermost call, so each stack counts once. They fail only when memory runs out.
 */

/* An inverted tree. */
BdCallTree *bd_function_calls_new_callers (const BdBreakdown *breakdown,
                                           BdFunctionIndex function,
                                           GError **error);
BdCallTree *bd_function_calls_new_callees (const BdBreakdown *breakdown,
                                           BdFunctionIndex function,
                                           GError **error);

/* Returns, for each of the profile's functions, how many of its spans @query shows in whole or in
 * part. Samples do not tell one call from the next, so they count for nothing. Free the result
 * with g_free().
 */
guint32 *bd_function_calls_count (const BdProfile *profile, const BdQuery *query, GError **error);
