#include "config.h"

#include "report/table/bd-cell.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "profile/bd-format.h"
#include "profile/bd-wording.h"

BdCell
bd_cell_text (const char *text)
{
  return (BdCell){ .kind = text != NULL ? BD_CELL_TEXT : BD_CELL_EMPTY, .text = text };
}

BdCell
bd_cell_string (const BdProfile *profile, BdStringId string)
{
  BdSlice text = bd_interner_get (&profile->strings, string);

  return (BdCell){ BD_CELL_TEXT, .text = text.data, .datum = { BD_DATUM_TEXT, .text = text } };
}

BdCell
bd_cell_word (const char *word, const char *text)
{
  return (BdCell){ BD_CELL_TEXT, .text = text,
                   .datum = { BD_DATUM_WORD, .text = bd_slice_from_string (word) } };
}

BdCell
bd_cell_take_word (const char *word, char *text)
{
  BdCell cell = bd_cell_word (word, text);

  cell.owned_text = text;
  return cell;
}

BdCell
bd_cell_boolean (gboolean is_true)
{
  return (BdCell){ BD_CELL_TEXT, .datum = { BD_DATUM_BOOLEAN, .is_true = is_true } };
}

BdCell
bd_cell_take_text (char *text, char *detail)
{
  return (BdCell){
    .kind = BD_CELL_TEXT,
    .text = text,
    .detail = detail,
    .owned_text = text,
    .owned_detail = detail,
  };
}

BdCell
bd_cell_function (const BdProfile *profile, BdFunctionIndex function, BdCategoryIndex category)
{
  BdSlice name = bd_interner_get (&profile->strings, profile->functions[function].name);

  return (BdCell){
    .kind = BD_CELL_FUNCTION,
    .text = name.data,
    .profile = profile,
    .category = category,
    .function = function,
    .datum = { BD_DATUM_TEXT, .text = name },
  };
}

BdCell
bd_cell_value (double value, BdUnit unit)
{
  return (BdCell){ .kind = BD_CELL_VALUE, .value = value, .unit = unit };
}

BdCell
bd_cell_nonzero (guint32 count)
{
  return count != 0 ? bd_cell_value (count, BD_UNIT_COUNT) : BD_CELL_NOTHING;
}

BdCell
bd_cell_duration (gint64 duration_ns)
{
  return (BdCell){ BD_CELL_VALUE, .value = (double) duration_ns, .unit = BD_UNIT_NS,
                   .datum = bd_datum_duration (duration_ns) };
}

BdCell
bd_cell_time (const BdProfile *profile, gint64 time_ns)
{
  return bd_cell_duration (time_ns - profile->range.start_ns);
}

BdCell
bd_cell_cost (double value, double total, BdUnit unit)
{
  return (BdCell){ .kind = BD_CELL_COST, .value = value, .total = total, .unit = unit };
}

BdCell
bd_cell_metric_cost (const BdProfile *profile, BdMetricIndex metric, double value, double total)
{
  BdCell cell = bd_cell_cost (value, total, profile->metrics[metric].unit);

  if (bd_metric_is_signed (&profile->metrics[metric]) && value != 0)
    cell.flags = BD_CELL_SIGNED;

  return cell;
}

BdCell
bd_cell_change (double change, double total, BdUnit unit)
{
  return (BdCell){ .kind = BD_CELL_CHANGE, .value = change, .total = total, .unit = unit };
}

BdCell
bd_cell_take_number (double value, char *text)
{
  return (BdCell){ .kind = BD_CELL_VALUE, .value = value, .text = text, .owned_text = text };
}

BdCell
bd_cell_part (gint64 duration_ns)
{
  return duration_ns != 0 ? bd_cell_duration (duration_ns)
                          : (BdCell){ .datum = bd_datum_duration (0) };
}

BdCell
bd_cell_of_member (gconstpointer row, guint field)
{
  gconstpointer member = (const char *) row + (field & G_MAXUINT16);

  switch (field & ~(guint) G_MAXUINT16)
    {
    case BD_MEMBER_DURATION:
      return bd_cell_duration (*(const gint64 *) member);
    case BD_MEMBER_PART:
      return bd_cell_part (*(const gint64 *) member);
    case BD_MEMBER_COUNT:
      return bd_cell_value (*(const guint32 *) member, BD_UNIT_COUNT);
    case BD_MEMBER_BOOLEAN:
      return bd_cell_boolean (*(const gboolean *) member);
    default:
      return bd_cell_text (*(const char *const *) member);
    }
}

BdDatum
bd_cell_get_datum (const BdCell *self)
{
  if (self->datum.kind != BD_DATUM_AS_SHOWN)
    return self->datum;
  if (bd_cell_is_number (self))
    return bd_datum_number (self->value);
  if (self->text != NULL)
    return (BdDatum){ BD_DATUM_TEXT, .text = bd_slice_from_string (self->text) };

  return (BdDatum){ BD_DATUM_NULL };
}

void
bd_cell_clear (BdCell *self)
{
  g_free (self->owned_text);
  g_free (self->owned_detail);
  self->text = self->detail = self->owned_text = self->owned_detail = NULL;
}

gboolean
bd_cell_is_number (const BdCell *self)
{
  return self->kind == BD_CELL_VALUE || self->kind == BD_CELL_COST || self->kind == BD_CELL_CHANGE;
}

char *
bd_cell_format_text (const BdCell *self)
{
  if (self->text != NULL)
    return bd_format_printable (self->text);
  if (self->kind == BD_CELL_CHANGE || self->flags & BD_CELL_SIGNED)
    return bd_format_change (self->value, self->unit);
  if (bd_cell_is_number (self))
    return bd_format_value (self->value, self->unit);
  if (self->datum.kind == BD_DATUM_BOOLEAN)
    return g_strdup (self->datum.is_true ? _ ("yes") : _ ("no"));

  return g_strdup ("");
}

/* As "libc.so.6+0x1f" does. */
static gboolean
repeats_origin (const char *name, const char *origin)
{
  return g_str_has_prefix (name, origin) &&
         (name[strlen (origin)] == '+' || g_str_equal (name, origin));
}

char *
bd_cell_format_detail (const BdCell *self)
{
  if (self->detail != NULL)
    return bd_format_printable (self->detail);

  if (self->kind == BD_CELL_FUNCTION)
    {
      g_autofree char *origin = bd_wording_origin (self->profile, self->function);

      return bd_format_printable (repeats_origin (self->text, origin) ? "" : origin);
    }

  if (self->kind == BD_CELL_COST && self->value != 0 && self->total != 0)
    return bd_format_share (self->value, self->total);

  return g_strdup ("");
}

double
bd_cell_get_fraction (const BdCell *self)
{
  return self->total != 0 ? fmin (fabs (self->value / self->total), 1) : 0;
}
