#pragma once

#include "analysis/compare/bd-diff-tree.h"
#include "paint/bd-flame-painter.h"

typedef enum
{
  BD_DIFF_RED_GREEN,
  BD_DIFF_RED_BLUE, /* for readers who cannot tell red from green */
} BdDiffColors;

/* A fill for a box with a label: red for a positive @strength, green or blue for a negative one,
 * and grey for 0. It grows stronger up to a size of 1.
 */
BdColor bd_diff_get_fill (const BdPalette *palette, BdDiffColors colors, double strength);

/* The same hues for text on the background, with a contrast of at least 4.5:1. */
BdColor bd_diff_get_text_color (const BdPalette *palette, BdDiffColors colors, double difference);

/* The strength of @change where one of the size @largest has full strength; 0 for noise. */
double bd_diff_get_strength (const BdChange *change, double largest);

/* The data of bd_diff_style_node(). */
typedef struct
{
  BdDiffTree *diff; /* borrowed */
  BdDiffColors colors;

  /* private */
  char label[512];
  char note[96];
} BdDiffStyle;

/* A BdFlameStyleFunc for the tree of a BdDiffTree. The label of a change starts with its sign, so
 * nothing depends on colour alone.
 */
void bd_diff_style_node (BdCallTree *tree,
                         BdNodeIndex node,
                         const BdPalette *palette,
                         BdFlameStyle *style,
                         gpointer diff_style);
