#include "paint/bd-color.h"

#include <math.h>

/* Channels from 0 to 1. */
typedef struct
{
  double red;
  double green;
  double blue;
} Channels;

static Channels
unpack (BdColor color)
{
  return (Channels){ ((color >> 16) & 0xff) / 255.0, ((color >> 8) & 0xff) / 255.0,
                     (color & 0xff) / 255.0 };
}

static guint32
to_byte (double channel)
{
  return (guint32) (CLAMP (channel, 0, 1) * 255 + 0.5);
}

static BdColor
pack (double red, double green, double blue)
{
  return to_byte (red) << 16 | to_byte (green) << 8 | to_byte (blue);
}

static double
encode_gamma (double linear)
{
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow (linear, 1 / 2.4) - 0.055;
}

static double
decode_gamma (double encoded)
{
  return encoded <= 0.04045 ? encoded / 12.92 : pow ((encoded + 0.055) / 1.055, 2.4);
}

static double
cube (double value)
{
  return value * value * value;
}

static Channels
oklab_to_linear (double lightness, double a, double b)
{
  double l = cube (lightness + 0.3963377774 * a + 0.2158037573 * b);
  double m = cube (lightness - 0.1055613458 * a - 0.0638541728 * b);
  double s = cube (lightness - 0.0894841775 * a - 1.2914855480 * b);

  return (Channels){
    4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
    -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
    -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s,
  };
}

static gboolean
is_in_gamut (Channels color)
{
  return MIN (color.red, MIN (color.green, color.blue)) >= 0 &&
         MAX (color.red, MAX (color.green, color.blue)) <= 1;
}

BdColor
bd_color_from_oklch (double lightness, double chroma, double hue_degrees)
{
  const double chroma_step = 0.005;
  double a = cos (hue_degrees * G_PI / 180);
  double b = sin (hue_degrees * G_PI / 180);
  Channels linear = oklab_to_linear (lightness, chroma * a, chroma * b);

  while (!is_in_gamut (linear) && chroma > 0)
    {
      chroma = MAX (0, chroma - chroma_step);
      linear = oklab_to_linear (lightness, chroma * a, chroma * b);
    }

  return pack (encode_gamma (linear.red), encode_gamma (linear.green), encode_gamma (linear.blue));
}

BdColor
bd_color_mix (BdColor from, BdColor to, double share)
{
  Channels a = unpack (from);
  Channels b = unpack (to);

  return pack (a.red + (b.red - a.red) * share, a.green + (b.green - a.green) * share,
               a.blue + (b.blue - a.blue) * share);
}

static double
get_luminance (BdColor color)
{
  Channels channels = unpack (color);

  return 0.2126 * decode_gamma (channels.red) + 0.7152 * decode_gamma (channels.green) +
         0.0722 * decode_gamma (channels.blue);
}

double
bd_color_get_contrast (BdColor self, BdColor other)
{
  double ratio = (get_luminance (self) + 0.05) / (get_luminance (other) + 0.05);

  return MAX (ratio, 1 / ratio);
}

void
bd_color_set_source (BdColor self, cairo_t *cr)
{
  Channels channels = unpack (self);

  cairo_set_source_rgb (cr, channels.red, channels.green, channels.blue);
}

void
bd_color_fill (BdColor self, cairo_t *cr, double x, double y, double width, double height)
{
  bd_color_set_source (self, cr);
  cairo_rectangle (cr, x, y, width, height);
  cairo_fill (cr);
}
