#include "report/table/bd-cell.h"

#include <math.h>
#include <string.h>

#include "profile/bd-format.h"
#include "profile/bd-wording.h"

BdCell
bd_cell_text (const char *text)
{
  return (BdCell){ .kind = BD_CELL_TEXT, .text = text };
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
  return (BdCell){
    .kind = BD_CELL_FUNCTION,
    .text = bd_profile_get_function_name (profile, function),
    .profile = profile,
    .category = category,
    .function = function,
  };
}

BdCell
bd_cell_value (double value, BdUnit unit)
{
  return (BdCell){ .kind = BD_CELL_VALUE, .value = value, .unit = unit };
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

void
bd_cell_clear (BdCell *self)
{
  g_free (self->owned_text);
  g_free (self->owned_detail);
  *self = BD_CELL_NOTHING;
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
