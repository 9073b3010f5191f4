#pragma once

#include "profile/bd-side-tables.h"

/* Makes a profile that differs from another only in its stacks, as after symbolication or
 * labelling. All other columns are shared, and all indexes but those of stacks stay valid.
 */

/* Returns a builder that holds the strings, categories, libraries, functions, frames and warnings
 * of @base, and no stacks. Add to those tables only, then call bd_stack_rewrite_finish().
 */
BdBuilder *bd_stack_rewrite_begin (const BdProfile *base);

/* Adds a stack without looking whether it is there already, which is many times faster. It is for a
 * step that maps distinct frames to distinct frames, and does not mix with bd_builder_add_stack().
 */
BdStackIndex bd_stack_rewrite_append (BdBuilder *builder, BdStackIndex parent, BdFrameIndex frame);

/* @stack_map gives the new stack for each of the base's. Fails only when memory ran out. */
BdProfile *
bd_stack_rewrite_finish (BdBuilder *builder, const BdStackIndex *stack_map, GError **error);

/* Returns a profile that shares all tables with @base, but has @warnings and @report in place of
 * its own. Takes @report.
 */
BdProfile *bd_stack_rewrite_annotate (const BdProfile *base,
                                      const BdDiagnostic *const *warnings,
                                      BdSymbolReport *report,
                                      GDestroyNotify free_report,
                                      GError **error);

/* The same with @tables, which it takes, in place of the set of their type. */
BdProfile *bd_stack_rewrite_replace_side_tables (const BdProfile *base,
                                                 BdSideTables *tables,
                                                 const BdDiagnostic *const *warnings,
                                                 GError **error);

/* While this is set, bd_stack_rewrite_finish() rewrites the rows of @profile in place, which saves
 * copying them. Only its sole owner may set it, who then goes on with the result alone.
 */
void bd_stack_rewrite_set_in_place (BdProfile *profile, gboolean is_in_place);
