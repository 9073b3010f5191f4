#pragma once

#include "analysis/compare/bd-diff-tree.h"
#include "paint/flame/bd-flame-painter.h"

/* The colours that show more and less, in comparisons and in profiles of differences. */

typedef enum
{
  BD_DIFF_RED_GREEN,
  BD_DIFF_RED_BLUE, /* for readers who cannot tell red from green */
} BdDiffColors;

/* A fill for a box with a label: red for a positive @strength, green or blue for a negative one,
 * and grey for 0. It grows stronger up to a size of 1.
 */
BdColor bd_diff_get_fill (const BdPalette *palette, BdDiffColors colors, double strength);

/* The same, but paler, for a difference that is not confirmed. */
BdColor bd_diff_get_pale_fill (const BdPalette *palette, BdDiffColors colors, double strength);

/* The same hues for text on the background, with a contrast of at least 4.5:1. */
BdColor bd_diff_get_text_color (const BdPalette *palette, BdDiffColors colors, double difference);

/* For a figure of @change: stronger if it is confirmed, and dim for noise. */
BdColor
bd_diff_get_change_color (const BdPalette *palette, BdDiffColors colors, const BdChange *change);

/* The strength of @change where one of the size @largest has full strength; 0 for noise. */
double bd_diff_get_strength (const BdChange *change, double largest);

/* A profile with negative weights is a difference too. It has no settings, so it takes the colours
 * that most readers can tell apart.
 */
#define BD_DIFF_SIGNED_COLORS BD_DIFF_RED_BLUE

/* The data of bd_diff_style_node(). */
typedef struct
{
  BdDiffTree *diff; /* borrowed */
  BdDiffColors colors;

  /* private */
  char label[512];
  char note[96];
} BdDiffStyle;

/* Gives @style the fill of a change of @strength. Its label starts with the change's sign, so
 * nothing depends on colour alone. This needs no BdDiffStyle.diff.
 */
void bd_diff_style_change (BdDiffStyle *self,
                           const BdPalette *palette,
                           double strength,
                           BdFlameStyle *style);

/* A BdFlameStyleFunc for the tree of a BdDiffTree. */
void bd_diff_style_node (BdCallTree *tree,
                         BdNodeIndex node,
                         const BdPalette *palette,
                         BdFlameStyle *style,
                         gpointer diff_style);
