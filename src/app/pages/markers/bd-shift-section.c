#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/markers/bd-section.h"
#include "widgets/bd-details-parts.h"

#define COLUMN_SCORE 0

static const BdShownColumn shown[] = {
  { "score", .width_chars = 8 },
  { "start", .width_chars = 12 },
  { "elements" },
  { "distance_px" },
  { "cause" },
  { NULL },
};

static void
measure (BdSectionRows *rows, const BdQuery *query)
{
  guint n_all = rows->events.shifts->rows.len;

  rows->count = g_strdup_printf (ngettext ("%'u of %'u shift", "%'u of %'u shifts", n_all),
                                 rows->events.n_rows, n_all);
}

static void
add_details (const BdSectionRows *rows, BdItem item, GtkBox *details)
{
  bd_details_add_title (details, _ ("Layout shift"));
  for (const BdShownColumn *column = shown; column->id != NULL; column++)
    if (!g_str_equal (column->id, "start"))
      bd_section_add_cell (details, rows, item, column->id);

  bd_section_add_place (details, rows, item);
  bd_section_add_range_button (details, _ ("Select This Range"));
}

const BdSection bd_shift_section = {
  .name = "shifts",
  /* Translators: layout shifts, in which parts of a page moved. Keep it short. */
  .title = N_ ("Shifts"),
  .tooltip = N_ ("Layout shifts with their scores"),
  .empty_text = N_ ("No layout shifts are recorded for these threads"),
  .table = &bd_shift_table,
  .shown = shown,
  .first_order = { COLUMN_SCORE, TRUE },
  .picks_ranges = TRUE,
  .measure = measure,
  .add_details = add_details,
};
