#include "config.h"

#include <glib/gi18n.h>

#include "report/results/bd-event-tables.h"

enum
{
  SHIFT_SCORE = BD_N_MOMENT_FIELDS,
  SHIFT_CAUSE,
  SHIFT_DISTANCE,
};

static const BdTableColumn columns[] = {
  BD_MOMENT_COLUMNS,
  { "score", SHIFT_SCORE, BD_TABLE_NUMBER, N_ ("Score"), 0,
    N_ ("The share of the viewport that changed, times the share of it that things moved") },
  { "had_recent_input", BD_BOOLEAN_OF (BdShift, had_recent_input) },
  { "cause", SHIFT_CAUSE, BD_TABLE_TEXT, N_ ("Kind"), BD_FOR_PEOPLE,
    N_ ("Only unexpected shifts count towards Cumulative Layout Shift") },
  { "elements", BD_COUNT_OF (BdShift, n_elements), BD_TABLE_NUMBER, N_ ("Elements") },
  { "distance_px", SHIFT_DISTANCE, BD_TABLE_NUMBER, N_ ("Distance") },
  { NULL },
};

static gboolean
list (BdEventRows *self, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };

  self->shifts = bd_profile_get_side_tables (self->profile, &bd_shift_log_type, error);
  if (self->shifts == NULL)
    return FALSE;

  for (guint32 i = 0; i < self->shifts->rows.len; i++)
    {
      const BdShift *shift = &self->shifts->rows.items[i];

      if (bd_query_has_track (self->query, shift->track) &&
          bd_stretch_touches ((BdRange){ shift->time_ns, shift->time_ns }, self->query->range))
        bd_column_append (&allocator, &self->chosen, i);
    }

  self->n_rows = self->chosen.len;
  return bd_allocator_check (&allocator, error);
}

static const BdShift *
get_shift (const BdEventRows *self, BdItem item)
{
  return &self->shifts->rows.items[self->chosen.items[item]];
}

static BdMoment
locate (const BdEventRows *self, BdItem item)
{
  const BdShift *shift = get_shift (self, item);

  return (BdMoment){ shift->track, { shift->time_ns, shift->time_ns }, self->chosen.items[item] };
}

static BdCell
get_cell (gpointer data, BdItem item, guint field)
{
  const BdEventRows *self = data;
  const BdShift *shift = get_shift (self, item);

  if (field < BD_N_MOMENT_FIELDS)
    return bd_moment_get_cell (self->profile, locate (self, item), field);

  switch (field)
    {
    case SHIFT_SCORE:
      return bd_cell_take_number (shift->score, g_strdup_printf ("%.4f", shift->score));
    case SHIFT_CAUSE:
      /* Translators: the two kinds of layout shift. */
      return bd_cell_text (shift->had_recent_input ? _ ("After input") : _ ("Unexpected"));
    case SHIFT_DISTANCE:
      /* Translators: a distance in pixels. */
      return bd_cell_take_number (shift->distance_px,
                                  g_strdup_printf (_ ("%'.0f px"), shift->distance_px));
    default:
      return bd_cell_of_member (shift, field);
    }
}

const BdEventTable bd_shift_table = { "layout_shifts",
                                      { get_cell, .columns = columns },
                                      list,
                                      locate };
