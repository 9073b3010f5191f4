#include "paint/flame/bd-diff-painter.h"

#include <math.h>

#include "report/wording/bd-comparison-text.h"

/* The red leans to orange and the green to blue, which keeps them apart for more readers. */
#define RED_HUE 30
#define GREEN_HUE 165
#define BLUE_HUE 252

/* A small confirmed change is still stronger than the largest that is not confirmed. */
#define MIN_CONFIRMED_STRENGTH 0.25

static double
get_hue (BdDiffColors colors, double difference)
{
  if (difference > 0)
    return RED_HUE;

  return colors == BD_DIFF_RED_BLUE ? BLUE_HUE : GREEN_HUE;
}

BdColor
bd_diff_get_fill (const BdPalette *palette, BdDiffColors colors, double strength)
{
  if (strength == 0)
    return palette->neutral;

  /* The root keeps small changes from fading into the grey. */
  double size = sqrt (MIN (fabs (strength), 1));
  double lightness = palette->dark ? 0.36 + 0.14 * size : 0.9 - 0.18 * size;

  return bd_color_from_oklch (lightness, 0.05 + 0.11 * size, get_hue (colors, strength));
}

BdColor
bd_diff_get_pale_fill (const BdPalette *palette, BdDiffColors colors, double strength)
{
  double size = sqrt (MIN (fabs (strength), 1));

  return bd_color_from_oklch (palette->dark ? 0.33 + 0.06 * size : 0.93 - 0.07 * size,
                              0.03 + 0.045 * size, get_hue (colors, strength));
}

BdColor
bd_diff_get_text_color (const BdPalette *palette, BdDiffColors colors, double difference)
{
  if (difference == 0)
    return palette->dim_text;

  return bd_color_from_oklch (palette->dark ? 0.78 : 0.48, 0.16, get_hue (colors, difference));
}

BdColor
bd_diff_get_change_color (const BdPalette *palette, BdDiffColors colors, const BdChange *change)
{
  double strength = bd_diff_get_strength (change, 0);

  if (strength != 0 && bd_verdict_is_open (change->verdict))
    return bd_color_from_oklch (palette->dark ? 0.75 : 0.53, 0.075, get_hue (colors, strength));

  return bd_diff_get_text_color (palette, colors, strength);
}

double
bd_diff_get_strength (const BdChange *change, double largest)
{
  double difference = bd_verdict_is_open (change->verdict) ? bd_change_get_difference (change)
                                                           : bd_change_get_adjusted (change);

  if (bd_verdict_is_noise (change->verdict) || change->verdict == BD_VERDICT_RENAMED ||
      difference == 0)
    return 0;

  return difference / MAX (largest, fabs (difference));
}

static const char *
copy_whole_characters (char *buffer, gsize size, const char *prefix, const char *text)
{
  const char *end;

  g_strlcpy (buffer, prefix, size);
  g_strlcat (buffer, text, size);
  g_utf8_validate (buffer, -1, &end);
  buffer[end - buffer] = '\0';

  return buffer;
}

void
bd_diff_style_change (BdDiffStyle *self,
                      const BdPalette *palette,
                      double strength,
                      BdFlameStyle *style)
{
  style->fill = bd_diff_get_fill (palette, self->colors, strength);
  if (strength != 0)
    style->label = copy_whole_characters (self->label, sizeof self->label,
                                          strength > 0 ? "+ " : "− ", style->label);
}

void
bd_diff_style_node (BdCallTree *tree,
                    BdNodeIndex node,
                    const BdPalette *palette,
                    BdFlameStyle *style,
                    gpointer diff_style)
{
  BdDiffStyle *self = diff_style;

  g_return_if_fail (tree == self->diff->tree);

  BdChange change = bd_diff_tree_get_change (self->diff, node);
  double strength = bd_diff_get_strength (&change, self->diff->largest);

  bd_diff_style_change (self, palette, strength, style);
  style->note = "";
  if (strength == 0)
    return;

  BdUnit unit = bd_comparison_get_unit (self->diff->comparison);
  gboolean is_open = bd_verdict_is_open (change.verdict);
  g_autofree char *difference = is_open ? bd_change_format_difference (&change, unit)
                                        : bd_change_format_adjusted (&change, unit);

  style->fill =
      is_open
          ? bd_diff_get_pale_fill (palette, self->colors, strength)
          : bd_diff_get_fill (palette, self->colors,
                              copysign (MAX (fabs (strength), MIN_CONFIRMED_STRENGTH), strength));
  style->note = copy_whole_characters (self->note, sizeof self->note, "", difference);
}
