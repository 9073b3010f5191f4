#pragma once

#include "analysis/query/bd-choices.h"
#include "analysis/query/bd-query.h"

/* A query as it was typed. It belongs to no profile, so it can be put to several. */
typedef struct
{
  char *metric;
  BdTrackChoice tracks;
  char *range;
  gboolean hide_idle;
  char *frames;
  GArray *transforms; /* of BdTransformOption; may be NULL */
} BdQueryOptions;

void bd_query_options_clear (BdQueryOptions *self);

/* Finds the mistakes that show without a profile, which may take a while to load. */
gboolean bd_query_options_check (const BdQueryOptions *self, GError **error);

/* Fails when @profile lacks what was asked for. */
BdQuery *
bd_query_options_resolve (const BdQueryOptions *self, const BdProfile *profile, GError **error);
