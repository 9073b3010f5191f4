#pragma once

#include "analysis/calls/bd-breakdown.h"

/* The functions of a breakdown that match a search. Immutable and reference-counted. */
typedef struct
{
  guint8 *matches;   /* for each of the profile's functions */
  guint32 n_matches; /* of functions that have a cost */
  double weight;     /* of the stacks that hold a match, each counted once */
} BdSearch;

/* Looks for @text in names, files and libraries, ignoring case. Text between slashes, such as
 * `/^get[A-Z]/`, is a regular expression (see BdMatcher); a bad one is a BD_ERROR_BAD_QUERY.
 */
BdSearch *bd_search_new (const BdBreakdown *breakdown, const char *text, GError **error);
BdSearch *bd_search_ref (const BdSearch *self);
void bd_search_unref (BdSearch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSearch, bd_search_unref)
