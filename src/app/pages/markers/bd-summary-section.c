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
prepare (BdTable *table)
{
  bd_table_set_sort (table, (BdSortOrder){ COLUMN_TOTAL, TRUE });
}

static gboolean
fill (BdSectionRows *rows,
      const BdQuery *query,
      BdSortOrder order,
      GCancellable *cancellable,
      GError **error)
{
  if (!bd_event_rows_summarize (&rows->events, query, cancellable, error))
    return FALSE;

  rows->count = g_strdup_printf (ngettext ("%'u name", "%'u names", rows->events.n_rows),
                                 rows->events.n_rows);
  return TRUE;
}

static guint64
get_key (const BdSectionRows *rows, BdItem item)
{
  return rows->events.summary->groups.items[item].name;
}

static BdRange
get_range (const BdSectionRows *rows, BdItem item)
{
  BdMarker marker =
      bd_marker_ref_get (rows->events.summary->groups.items[item].longest, rows->events.profile);

  return (BdRange){ marker.start_ns, marker.end_ns };
}

static void
add_details (const BdSectionRows *rows, BdItem item, GtkBox *details)
{
  const BdMarkerGroup *group = &rows->events.summary->groups.items[item];
  guint n_untimed = group->count - group->n_timed;

  bd_details_add_title (details, bd_profile_get_string (rows->events.profile, group->name));
  for (guint column = 0; column < COLUMN_NAME; column++)
    {
      const BdTableSource *source = &bd_marker_summary_source;
      const char *id = shown[column].id;
      g_auto (BdCell) cell = bd_table_source_get_cell (source, rows, item, id);
      g_autofree char *text = bd_cell_format_text (&cell);

      bd_details_add_field (details, _ (bd_table_source_find (source, id)->title), text);
    }

  if (n_untimed > 0)
    {
      g_autofree char *note = g_strdup_printf (
          ngettext ("%'u is an instant or lacks an end, and has no duration.",
                    "%'u are instants or lack an end, and have no duration.", n_untimed),
          n_untimed);

      bd_details_add_note (details, note);
    }

  bd_details_add_heading (details, group->n_timed > 0 ? _ ("The Longest") : _ ("One of Them"));
  bd_section_add_place (details, rows->events.profile, group->longest.track,
                        get_range (rows, item).start_ns);
  bd_section_add_range_button (details, _ ("Select Its Range"));
}

const BdSection bd_summary_section = {
  .page = { "summary", N_ ("Summary"), bd_section_page_get_type },
  .tooltip = N_ ("Counts and durations by name"),
  .empty_text = N_ ("No markers for these threads, this range and this search"),
  .source = &bd_marker_summary_source,
  .shown = shown,
  .prepare = prepare,
  .fill = fill,
  .get_key = get_key,
  .get_range = get_range,
  .add_details = add_details,
};
