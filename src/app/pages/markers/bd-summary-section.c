#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/markers/bd-section.h"
#include "widgets/bd-details-parts.h"

#define COLUMN_TOTAL 1
#define COLUMN_NAME 5

static const BdShownColumn shown[] = {
  { "count" }, { "total_ms" }, { "median_ms" }, { "p99_ms" }, { "max_ms" }, { "name" }, { NULL },
};

static void
measure (BdSectionRows *rows, const BdQuery *query)
{
  rows->count = g_strdup_printf (ngettext ("%'u name", "%'u names", rows->events.n_rows),
                                 rows->events.n_rows);
}

static void
add_details (const BdSectionRows *rows, BdItem item, GtkBox *details)
{
  const BdMarkerGroup *group = &rows->events.summary->groups.items[item];
  guint n_untimed = group->count - group->n_timed;

  bd_details_add_title (details, bd_profile_get_string (rows->events.profile, group->name));
  for (guint column = 0; column < COLUMN_NAME; column++)
    bd_section_add_cell (details, rows, item, shown[column].id);

  if (n_untimed > 0)
    {
      g_autofree char *note = g_strdup_printf (
          ngettext ("%'u is an instant or lacks an end, and has no duration.",
                    "%'u are instants or lack an end, and have no duration.", n_untimed),
          n_untimed);

      bd_details_add_note (details, note);
    }

  bd_details_add_heading (details, group->n_timed > 0 ? _ ("The Longest") : _ ("One of Them"));
  bd_section_add_place (details, rows, item);
  bd_section_add_range_button (details, _ ("Select Its Range"));
}

const BdSection bd_summary_section = {
  .name = "summary",
  .title = N_ ("Summary"),
  .tooltip = N_ ("Counts and durations by name"),
  .empty_text = N_ ("No markers for these threads, this range and this search"),
  .table = &bd_marker_summary_table,
  .shown = shown,
  .first_order = { COLUMN_TOTAL, TRUE },
  .measure = measure,
  .add_details = add_details,
};
