#pragma once

#include "cli/backtrack/bd-goal-options.h"
#include "cli/bd-command.h"
#include "paint/image/bd-image-file.h"
#include "paint/image/bd-view-images.h"

/* What `render` was asked for, borrowed. */
typedef struct
{
  BdInvocation *invocation;
  BdOutput *output;
  BdImageOptions image;
  const BdPalette *palette;
  char *title; /* NULL for the view's own */

  gboolean inverted;
  char *search;
  guint color_by; /* a BdColorBy, or BD_NONE for what suits the profile */

  BdGoalOptions goal;

  char *split;
  gboolean normalize;
  double min_effect; /* negative for the default */
  guint measure;     /* a BdDiffMeasure. This and the next two are BD_NONE for their defaults */
  guint widths;      /* a BdSideIndex */
  guint colors;      /* a BdDiffColors */
} BdRendering;

/* Each reads the invocation's files and writes its view. */
gboolean bd_render_flame (const BdRendering *self, GError **error);
gboolean bd_render_chart (const BdRendering *self, GError **error);
gboolean bd_render_allocations (const BdRendering *self, GError **error);
gboolean bd_render_backtrack (const BdRendering *self, GError **error);
gboolean bd_render_compare (const BdRendering *self, GError **error);
