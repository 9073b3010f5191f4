#pragma once

#include "analysis/compare/bd-comparison.h"

/* The changes of a comparison by library, category, marker, measure or label. */

/* A slowdown that is spread thinly passes no function's test, but may pass that of a group. */
typedef enum
{
  BD_GROUP_BY_LIBRARY,  /* of the innermost function; for a script, its file */
  BD_GROUP_BY_CATEGORY, /* of the innermost frame */
  BD_GROUP_BY_MARKER,   /* all cost inside a thread's markers and spans of one name; may overlap */
  BD_GROUP_BY_MEASURE,  /* the same, for a page's performance.measure() calls alone */
  BD_GROUP_BY_LABEL,    /* the innermost label frame; a profile with none is a BD_ERROR_BAD_QUERY */
} BdGrouping;

/* The ids of the groupings, in their order. */
#define BD_GROUPING_IDS "library|category|marker|measure|label"

typedef struct
{
  const char *name; /* empty for the cost that has no library, file or label */
  BdChange change;
} BdGroupChange;

typedef struct
{
  BdGrouping grouping;
  BdGroupChange *rows; /* confirmed changes first, then by the size of the change */
  guint32 n_rows;
  BdInterner names;
} BdGroupChanges;

/* Fails as bd_breakdown_new() does. */
BdGroupChanges *bd_group_changes_new (const BdComparison *comparison,
                                      BdGrouping grouping,
                                      GCancellable *cancellable,
                                      GError **error);
void bd_group_changes_free (BdGroupChanges *self);

const char *bd_grouping_get_id (BdGrouping grouping);
const char *bd_grouping_get_title (BdGrouping grouping);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdGroupChanges, bd_group_changes_free)
