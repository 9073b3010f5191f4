#pragma once

#include "analysis/query/bd-query.h"
#include "profile/bd-jank-log.h"

/* All jank of a profile, the longest delay first, with what each stretch was spent on. */
typedef struct
{
  BdJankColumn rows;

  /* private */
  BdAllocator allocator;
} BdJanks;

/* Borrowed from @profile. These rows have no hottest function. */
const BdJanks *bd_janks_get (const BdProfile *profile, GError **error);

/* The stretches in which the query's transforms leave something, each with the hottest function of
 * what is left. Their lengths and their work stay as recorded.
 */
BdJanks *bd_janks_new (const BdProfile *profile, const BdQuery *query, GError **error);
void bd_janks_free (BdJanks *self);

/* Appends the rows that are on the query's threads and touch its range. */
gboolean
bd_janks_select (const BdJanks *self, const BdQuery *query, BdIndexColumn *rows, GError **error);

/* "3 dropped frames". Free it with g_free(). */
char *bd_jank_format_title (const BdJank *self);

const char *bd_work_get_label (BdWork work);
BdRole bd_work_get_role (BdWork work);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdJanks, bd_janks_free)
