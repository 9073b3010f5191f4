#pragma once

#include "paint/backtrack/bd-critical-path-lanes.h"
#include "paint/flame/bd-diff-painter.h"
#include "paint/image/bd-image.h"

/* The views as images. An image borrows all that the arguments point to, but not the structs below.
 * A view with nothing to show fails with BD_ERROR_BAD_QUERY.
 */

typedef struct
{
  const char *name; /* of the file, for the title */
  const BdProfile *profile;
  const BdQuery *query;
  const BdPalette *palette;
  BdColorBy color_by;
} BdImageSubject;

/* A flame graph at some zoom. The image has its own palette and labels for the painter. */
typedef struct
{
  BdFlamePainter painter;
  BdFlameExtent extent;
} BdFlameScene;

BdImage *
bd_image_new_flame (const BdImageSubject *subject, const BdFlameScene *flame, GError **error);

/* @lanes are those of a BdChartLanes, and @visible may be BD_RANGE_ALL. */
BdImage *bd_image_new_chart (const BdImageSubject *subject,
                             const GPtrArray *lanes,
                             BdRange visible,
                             GError **error);

/* The memory over the query's time, above @flame, which may have no tree. */
BdImage *
bd_image_new_allocations (const BdImageSubject *subject, const BdFlameScene *flame, GError **error);

/* The subject needs no query. */
BdImage *bd_image_new_backtrack (const BdImageSubject *subject, BdCriticalPathLanes *lanes);

/* @names are those of the two sides. */
BdImage *bd_image_new_compare (const char *const names[BD_N_SIDES],
                               const BdPalette *palette,
                               BdDiffStyle *style,
                               BdFlameExtent extent,
                               GError **error);
