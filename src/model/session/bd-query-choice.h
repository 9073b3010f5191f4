#pragma once

#include "analysis/query/bd-choices.h"
#include "analysis/query/bd-query.h"

/* A query in a user's words: names and offsets, where a BdQuery has indexes. It belongs to no
 * profile, so a request can carry it until its files are read, and can put it to several of them.
 * Each part that is set replaces that part of the query from which it starts. Zeroed, it chooses
 * all of a profile.
 */

typedef struct
{
  BdTransformKind kind;
  char *operand; /* as bd_choose_transform() reads it */
} BdTransformChoice;

/* When a query leaves out a browser's own processes. */
typedef enum
{
  BD_PAGE_SCOPE_NEVER,
  BD_PAGE_SCOPE_IN_ACTIVITY, /* in that metric. The others add up to what the file holds */
  BD_PAGE_SCOPE_ALWAYS,
} BdPageScope;

typedef struct
{
  gboolean starts_from_first; /* from bd_query_new_first(), as the window does */
  char *metric;
  BdTrackChoice tracks;
  BdPageScope page_scope; /* it applies while no tracks are chosen */
  gboolean all_processes; /* outweighs @page_scope, and the tracks from which the query starts */
  char *range;            /* as bd_parse_range() reads it */
  gboolean hide_idle;
  gboolean keep_idle; /* outweighs @hide_idle */
  gboolean has_frames;
  BdFrameFilter frames;
  GArray *transforms; /* of BdTransformChoice; may be NULL */
} BdQueryChoice;

void bd_query_choice_clear (BdQueryChoice *self);

/* Tells whether @self confines a query in @metric to the page, if @profile has one. */
gboolean bd_query_choice_prefers_page (const BdQueryChoice *self,
                                       const BdProfile *profile,
                                       BdMetricIndex metric);

/* Fails with BD_ERROR_BAD_QUERY when @profile lacks what was chosen. */
BdQuery *
bd_query_choice_resolve (const BdQueryChoice *self, const BdProfile *profile, GError **error);

/* The same, but it starts from @query, which it changes even if it fails. */
gboolean bd_query_choice_apply (const BdQueryChoice *self,
                                const BdProfile *profile,
                                BdQuery *query,
                                GError **error);
