#include "paint/bd-palette.h"

#define MIN_LABEL_CONTRAST 4.5
#define BLACK 0x000000
#define WHITE 0xffffff

/* A hue, and how much of the usual chroma goes with it. */
typedef struct
{
  double hue_degrees;
  double saturation;
} Tint;

/* The hues follow the browsers' own tools where those agree. Pure red and green are for diffs. */
static const Tint role_tints[] = {
  [BD_ROLE_OTHER] = { 255, 0.4 }, [BD_ROLE_IDLE] = { 255, 0 },    [BD_ROLE_SCRIPT] = { 88, 1.25 },
  [BD_ROLE_DOM] = { 248, 1 },     [BD_ROLE_LAYOUT] = { 305, 1 },  [BD_ROLE_GRAPHICS] = { 135, 1 },
  [BD_ROLE_GC] = { 48, 1.2 },     [BD_ROLE_NETWORK] = { 215, 1 }, [BD_ROLE_IPC] = { 180, 0.85 },
  [BD_ROLE_KERNEL] = { 355, 1 },
};

/* Few and far apart, so that two libraries look either alike or clearly different. */
static const double origin_hues[] = { 248, 85, 305, 185, 52, 275, 125, 218, 335, 160, 68 };

const BdPalette *
bd_palette_get (gboolean dark, gboolean high_contrast)
{
  /* background, text, dim text, rule, neutral, accent, alert, warning */
  static const BdPalette palettes[2][2] = {
    {
        { FALSE, FALSE, WHITE, 0x24242a, 0x66666e, 0xe3e3e6, 0xe4e5e9, 0x1c71d8, 0xe01b24,
          0xc27400 },
        { FALSE, TRUE, WHITE, BLACK, 0x303036, 0x8e8e94, 0xcfd0d5, 0x0b4fa8, 0xb3000c, 0x8f5200 },
    },
    {
        { TRUE, FALSE, 0x1e1e1e, 0xf6f6f8, 0xa6a6ae, 0x38383b, 0x3b3c41, 0x78aeed, 0xff6259,
          0xff9d42 },
        { TRUE, TRUE, 0x1e1e1e, WHITE, 0xdcdce2, 0x85858b, 0x4a4b51, 0xa3cbff, 0xff8a82, 0xffb066 },
    },
  };

  return &palettes[dark != FALSE][high_contrast != FALSE];
}

BdColorBy
bd_color_by_suggest (const BdProfile *profile)
{
  for (BdFrameIndex frame = 0; frame < profile->n_frames; frame++)
    {
      BdCategoryIndex category = profile->frames[frame].category;
      BdRole role = category == BD_NONE ? BD_ROLE_OTHER : profile->categories[category].role;

      if (role != BD_ROLE_OTHER && role != BD_ROLE_IDLE && role != BD_ROLE_KERNEL)
        return BD_COLOR_BY_CATEGORY;
    }

  return BD_COLOR_BY_LIBRARY;
}

/* From 0 to 1. Yellow turns to mud unless it is lighter than the other hues. */
static double
get_yellowness (Tint tint)
{
  return MAX (0, 1 - ABS (tint.hue_degrees - role_tints[BD_ROLE_SCRIPT].hue_degrees) / 55);
}

BdColor
bd_palette_get_role_color (const BdPalette *self, BdRole role)
{
  Tint tint = role_tints[role];
  double lightness = (self->dark ? 0.68 : 0.7) + 0.11 * get_yellowness (tint);

  if (role == BD_ROLE_IDLE)
    return self->neutral;

  if (self->high_contrast)
    lightness += self->dark ? 0.06 : -0.14;

  return bd_color_from_oklch (lightness, 0.13 * tint.saturation, tint.hue_degrees);
}

/* By content, not by id, so that it holds across files. */
static guint32
hash_string (const BdProfile *profile, BdStringId id)
{
  return (guint32) bd_hash_mix (0, g_str_hash (bd_profile_get_string (profile, id)));
}

/* From -1 to 1. */
static double
spread (guint32 hash)
{
  return (hash & 0xff) / 127.5 - 1;
}

static Tint
get_named_tint (const BdProfile *profile, BdStringId name, double saturation)
{
  return (Tint){ origin_hues[hash_string (profile, name) % G_N_ELEMENTS (origin_hues)],
                 saturation };
}

static Tint
get_tint (const BdProfile *profile,
          BdColorBy color_by,
          const BdFunction *function,
          BdCategoryIndex category)
{
  BdRole role = profile->categories[category].role;
  BdStringId library = profile->libraries[function->library].name;
  BdStringId origin = library != 0 ? library : function->file;

  if (role == BD_ROLE_IDLE || role == BD_ROLE_KERNEL)
    return role_tints[role];

  if (color_by == BD_COLOR_BY_LIBRARY)
    return origin != 0 ? get_named_tint (profile, origin, 1) : (Tint){ origin_hues[0], 0.7 };

  /* Categories of the file's own are told apart, but stay behind those with a meaning. */
  if (role == BD_ROLE_OTHER && category != 0)
    return get_named_tint (profile, profile->categories[category].name, 0.24);

  return role_tints[role];
}

BdColor
bd_palette_get_fill (const BdPalette *self,
                     const BdProfile *profile,
                     BdColorBy color_by,
                     BdFunctionIndex function,
                     BdCategoryIndex category)
{
  const BdFunction *row = &profile->functions[function];
  Tint tint = get_tint (profile, color_by, row, category == BD_NONE ? 0 : category);
  guint32 hash = hash_string (profile, row->name);

  /* Fills stay fairly light in the dark too, where deep yellows and oranges would be brown. */
  double lightness =
      (self->dark ? 0.72 : 0.85) + 0.04 * get_yellowness (tint) + 0.04 * spread (hash);
  double chroma = 0.08 * tint.saturation;
  double hue_degrees = tint.hue_degrees + 7 * spread (hash >> 8);

  if (self->high_contrast)
    {
      lightness += self->dark ? 0.05 : -0.05;
      chroma *= 1.35;
    }

  return bd_color_from_oklch (lightness, chroma, hue_degrees);
}

BdColor
bd_palette_dim (const BdPalette *self, BdColor fill)
{
  return bd_color_mix (bd_color_mix (fill, self->neutral, 0.65), self->background, 0.55);
}

static gboolean
is_legible (BdColor label, BdColor fill)
{
  return bd_color_get_contrast (label, fill) >= MIN_LABEL_CONTRAST;
}

static BdColor
choose_ink (const BdPalette *self, BdColor fill)
{
  BdColor dark_ink = bd_palette_get (FALSE, self->high_contrast)->text;
  BdColor light_ink = bd_palette_get (TRUE, self->high_contrast)->text;

  if (is_legible (dark_ink, fill))
    return dark_ink;
  if (is_legible (light_ink, fill))
    return light_ink;

  /* Where black falls short, white does not. */
  return is_legible (BLACK, fill) ? BLACK : WHITE;
}

BdColor
bd_palette_get_label_color (const BdPalette *self, BdColor fill, gboolean quiet)
{
  BdColor ink = choose_ink (self, fill);

  for (int tenths = quiet && !self->high_contrast ? 4 : 0; tenths > 0; tenths--)
    {
      BdColor faint = bd_color_mix (ink, fill, tenths / 10.0);

      if (is_legible (faint, fill))
        return faint;
    }

  return ink;
}
