#pragma once

#include "analysis/calls/bd-call-tree.h"
#include "analysis/calls/bd-function-table.h"
#include "formats/bd-load.h"
#include "profile/bd-builder.h"

/* Loads @text, which must succeed. Backticks stand for double quotes, to keep JSON readable. */
BdProfile *bd_test_load (const char *text);

/* Loads a file below tests/fixtures. */
BdProfile *bd_test_load_fixture (const char *name);
GBytes *bd_test_read_fixture (const char *name);

/* The bytes that bd_test_load() reads. */
GBytes *bd_test_bytes (const char *text);

/* Loading must fail, with @part in the message. */
void bd_test_assert_refused (const char *text, const char *part);

/* One of the profile's warnings must hold @part. */
void bd_test_assert_warning (const BdProfile *profile, const char *part);

/* The profile must be the same wherever the window's edges fall, and copies that are cut short or
 * damaged must give a profile that can be analysed, or an error. If @cuts_are_noticed, a cut copy
 * must also not pass without a warning.
 */
void bd_test_assert_robust (GBytes *bytes, gboolean cuts_are_noticed);

/* A query of everything in @metric, or in the default one for NULL. */
BdQuery *bd_test_query (const BdProfile *profile, const char *metric);

/* Stacks and their self costs as sorted lines, "main;parse 3\n". */
char *bd_test_fold (const BdProfile *profile, const BdQuery *query);
char *bd_test_fold_breakdown (const BdBreakdown *breakdown);

/* Compares bd_test_fold() of bd_test_query() with @expected. */
void bd_test_assert_folded (const BdProfile *profile, const char *metric, const char *expected);

/* A tree as lines of "name total self", indented by one space a level. */
char *bd_test_dump_tree (BdCallTree *tree);

/* All that a profile holds, as text for comparing. */
char *bd_test_dump_profile (const BdProfile *profile);

/* These must find it. */
BdFunctionIndex bd_test_find_function (const BdProfile *profile, const char *name);
const BdTrack *bd_test_find_track (const BdProfile *profile, const char *tid);

/* A few threads of samples (`samples`, `sample-time`) and spans (`time`) over a dozen functions
 * "f0", "f1"..., with recursion, idle rows, libraries, categories and JavaScript among them.
 */
BdProfile *bd_test_random_profile (GRand *rand);
