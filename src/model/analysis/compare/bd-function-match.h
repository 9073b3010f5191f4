#pragma once

#include "analysis/compare/bd-side.h"

/* Matching decides which function of one build is which function of another. */

/* What one profile's rows are in the catalog. */
typedef struct
{
  const BdProfile *profile;
  BdSideIndex side;
  BdFunctionIndex *functions;
  BdCategoryIndex *categories;
} BdMatchedProfile;

/* Which functions of a comparison's profiles are the same. docs/compare.md has the rules.
 *
 * The catalog is a profile that holds each such function once, as the after side describes it, and
 * the compared metric as its only one. It has no costs: it lets labels, searches, call trees and
 * painters serve a comparison as they do a recording.
 */
typedef struct
{
  BdProfile *catalog;
  BdMatchedProfile *profiles; /* a profile that is on both sides is there twice */
  guint32 n_profiles;
} BdFunctionMatch;

/* Borrows the sides, each of which has a run. Fails only when memory runs out. */
BdFunctionMatch *bd_function_match_new (const BdSide *before, const BdSide *after, GError **error);
void bd_function_match_free (BdFunctionMatch *self);

/* Returns NULL if no run of @side is of @profile. */
const BdMatchedProfile *
bd_function_match_find (const BdFunctionMatch *self, BdSideIndex side, const BdProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdFunctionMatch, bd_function_match_free)
