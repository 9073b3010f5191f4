#pragma once

#include <gio/gio.h>

#include "analysis/query/bd-query.h"
#include "profile/bd-marker-ref.h"

/* The list of markers and spans that a query selects, in a chosen order. */

typedef enum
{
  BD_MARKERS_AS_STORED, /* the quickest: by track, with markers before spans */
  BD_MARKERS_BY_START,
  BD_MARKERS_BY_DURATION, /* those without one come last in either direction */

  /* These ignore ASCII case, and keep equals in order of start. */
  BD_MARKERS_BY_NAME,
  BD_MARKERS_BY_CATEGORY,
  BD_MARKERS_BY_THREAD,
} BdMarkerOrder;

/* The markers and spans that are on a query's threads, touch its range and match its search. */
typedef struct
{
  BdProfile *profile;
  BdMarkerRef *rows;
  guint32 n_rows;
} BdMarkerList;

BdMarkerList *bd_marker_list_new (const BdProfile *profile,
                                  const BdQuery *query,
                                  BdMarkerOrder order,
                                  gboolean descending,
                                  GCancellable *cancellable,
                                  GError **error);
void bd_marker_list_free (BdMarkerList *self);

gboolean bd_profile_has_markers (const BdProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdMarkerList, bd_marker_list_free)
