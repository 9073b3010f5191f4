#include "config.h"

#include "profile/bd-format.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/bd-utf8.h"

/* One of a series of growing units. */
typedef struct
{
  double size;
  const char *pattern;
} Scale;

static const Scale duration_scales[] = {
  /* Translators: in these, %s is a number and the rest a unit of time. */
  { 1, N_ ("%s ns") },  { 1e3, N_ ("%s µs") },   { 1e6, N_ ("%s ms") },
  { 1e9, N_ ("%s s") }, { 60e9, N_ ("%s min") }, { 3600e9, N_ ("%s h") },
};

static const Scale byte_scales[] = {
  /* Translators: in these, %s is a number and the rest a multiple of bytes. */
  { 1, N_ ("%s B") },    { 1e3, N_ ("%s kB") },  { 1e6, N_ ("%s MB") },
  { 1e9, N_ ("%s GB") }, { 1e12, N_ ("%s TB") }, { 1e15, N_ ("%s PB") },
};

/* From here on a number would round to four digits. */
#define SCALE_LIMIT 999.5

static char *
format_three_digits (double value)
{
  double size = fabs (value);

  if (size < 0.9995)
    return g_strdup_printf ("%#.3g", value);

  return g_strdup_printf ("%'.*f", size < 9.995 ? 2 : size < 99.95 ? 1 : 0, value);
}

static char *
format_number (double value)
{
  if (value == 0)
    return g_strdup ("0"); /* never "-0" */
  if (fabs (value) >= 1e18)
    return g_strdup_printf ("%.2e", value);
  if (value == floor (value))
    return g_strdup_printf ("%'.0f", value);

  return format_three_digits (value);
}

static char *
format_scaled (double value, const Scale *scales, gsize n_scales)
{
  const Scale *scale = scales;

  while (scale < scales + n_scales - 1 && fabs (value) / scale->size >= SCALE_LIMIT)
    scale++;

  double scaled = value / scale->size;
  gboolean is_plain = scale == scales || fabs (scaled) >= SCALE_LIMIT;
  g_autofree char *number = is_plain ? format_number (scaled) : format_three_digits (scaled);
  GString *text = g_string_new (_ (scale->pattern));

  g_string_replace (text, "%s", number, 1);
  return g_string_free (text, FALSE);
}

char *
bd_format_duration (double duration_ns)
{
  /* "0 ns" would claim a precision that few profiles have. */
  if (duration_ns == 0)
    return g_strdup_printf (_ ("%s ms"), "0");

  return format_scaled (duration_ns, duration_scales, G_N_ELEMENTS (duration_scales));
}

char *
bd_format_value (double value, BdUnit unit)
{
  if (unit == BD_UNIT_NS)
    return bd_format_duration (value);
  if (unit == BD_UNIT_BYTES)
    return format_scaled (value, byte_scales, G_N_ELEMENTS (byte_scales));

  return format_number (value);
}

char *
bd_format_change (double change, BdUnit unit)
{
  g_autofree char *size = bd_format_value (fabs (change), unit);

  return g_strconcat (change < 0 ? "-" : "+", size, NULL);
}

BdPrecision
bd_precision_for (double finest, BdUnit unit)
{
  static const Scale plain = { 1, NULL };
  const Scale *scale = unit == BD_UNIT_NS      ? duration_scales
                       : unit == BD_UNIT_BYTES ? byte_scales
                                               : &plain;
  double step = finest > 0 && isfinite (finest) ? pow (10, floor (log10 (finest) + 1e-9)) : 1;

  /* Minutes and hours are no powers of ten. */
  for (guint n = unit == BD_UNIT_NS      ? 3
                 : unit == BD_UNIT_BYTES ? G_N_ELEMENTS (byte_scales) - 1
                                         : 0;
       n > 0 && scale->size < step; n--)
    scale++;

  int n_decimals = CLAMP ((int) round (log10 (scale->size / step)), 0, 9);

  return (BdPrecision){ scale->size / pow (10, n_decimals), scale->size, scale->pattern,
                        n_decimals };
}

char *
bd_precision_format (const BdPrecision *self, double value, gboolean is_signed)
{
  double size = round (fabs (value) / self->step) * self->step / self->unit_size;
  const char *sign = size == 0 ? "" : value < 0 ? "-" : is_signed ? "+" : "";
  g_autofree char *number = size < 1e18 ? g_strdup_printf ("%s%'.*f", sign, self->n_decimals, size)
                                        : g_strdup_printf ("%s%.2e", sign, size);
  GString *text = g_string_new (self->pattern != NULL ? _ (self->pattern) : "%s");

  g_string_replace (text, "%s", number, 1);
  return g_string_free (text, FALSE);
}

char *
bd_format_share (double value, double total)
{
  /* Weights of both signs can cancel out, which leaves nothing to be a share of. */
  if (total == 0 && value != 0)
    return g_strdup ("–");

  double percent = value == 0 ? 0 : value / total * 100;
  const char *bound = "";

  if (percent != 0 && fabs (percent) < 0.05)
    {
      bound = percent > 0 ? "<" : ">";
      percent = copysign (0.1, percent);
    }

  /* Translators: a percentage. %s is empty, or "<" or ">" for a tiny one. */
  return g_strdup_printf (_ ("%s%.1f%%"), bound, percent);
}

static gboolean
disturbs_layout (gunichar c)
{
  gboolean is_direction_mark = c == 0x061c || c == 0x200e || c == 0x200f;
  gboolean is_separator_or_override = c >= 0x2028 && c <= 0x202e;
  gboolean is_isolate = c >= 0x2066 && c <= 0x2069;

  return c < 0x20 || (c >= 0x7f && c < 0xa0) || is_direction_mark || is_separator_or_override ||
         is_isolate;
}

/* XML forbids some of these, and cairo refuses a PDF that has any. */
static gboolean
is_noncharacter (gunichar c)
{
  return (c >= 0xfdd0 && c <= 0xfdef) || (c & 0xfffe) == 0xfffe;
}

static void
append_escape (GString *text, gunichar c)
{
  if (c == '\n')
    g_string_append (text, "\\n");
  else if (c == '\r')
    g_string_append (text, "\\r");
  else if (c == '\t')
    g_string_append (text, "\\t");
  else if (c < 0x80)
    g_string_append_printf (text, "\\x%02x", c);
  else if (c <= 0xffff)
    g_string_append_printf (text, "\\u%04x", c);
  else
    g_string_append_printf (text, "\\U%08x", c);
}

char *
bd_format_printable (const char *text)
{
  GString *printable = g_string_sized_new (strlen (text));

  while (*text != '\0')
    {
      gunichar c = g_utf8_get_char_validated (text, -1);

      if (!g_unichar_validate (c))
        {
          g_string_append_printf (printable, "\\x%02x", (guchar) *text++);
          continue;
        }

      const char *next = bd_utf8_next (text);

      if (disturbs_layout (c) || is_noncharacter (c))
        append_escape (printable, c);
      else
        g_string_append_len (printable, text, next - text);
      text = next;
    }

  return g_string_free (printable, FALSE);
}
