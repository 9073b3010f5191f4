#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/markers/bd-section.h"
#include "widgets/bd-details-parts.h"

enum
{
  COLUMN_COUNT,
  COLUMN_TOTAL,
  COLUMN_MEDIAN,
  COLUMN_P99,
  COLUMN_MAX,
  COLUMN_NAME,
};

static const char *const titles[] = {
  N_ ("Count"), N_ ("Total"), N_ ("Median"), N_ ("99th Pct."), N_ ("Maximum"), N_ ("Name"),
};

static void
add_columns (BdTable *table)
{
  for (guint column = 0; column <= COLUMN_NAME; column++)
    bd_table_add_column (table, _ (titles[column]),
                         column == COLUMN_NAME ? BD_TABLE_TEXT : BD_TABLE_NUMBER, 0);

  bd_table_set_column_tooltip (table, COLUMN_TOTAL,
                               _ ("The sum of the durations, even where they overlap"));
  bd_table_set_column_tooltip (table, COLUMN_P99, _ ("The duration that 99 in 100 do not exceed"));
  bd_table_set_sort (table, (BdSortOrder){ COLUMN_TOTAL, TRUE });
}

static gboolean
fill (BdSectionRows *rows,
      const BdQuery *query,
      BdSortOrder order,
      GCancellable *cancellable,
      GError **error)
{
  g_autoptr (BdMarkerList) list =
      bd_marker_list_new (rows->profile, query, BD_MARKERS_AS_STORED, FALSE, cancellable, error);

  if (list == NULL || (rows->summary = bd_marker_summary_new (list, error)) == NULL)
    return FALSE;

  rows->n_rows = rows->summary->groups.len;
  rows->count = g_strdup_printf (ngettext ("%'u name", "%'u names", rows->n_rows), rows->n_rows);
  return TRUE;
}

static BdCell
get_cell (gpointer data, BdItem item, guint column)
{
  const BdSectionRows *rows = data;
  const BdMarkerGroup *groups = rows->summary->groups.items;
  const BdMarkerGroup *group = &groups[item];

  if (column == COLUMN_NAME)
    return bd_section_cell_name (rows->profile, group->name, group->category);
  if (column == COLUMN_COUNT)
    return bd_cell_value (group->count, BD_UNIT_COUNT);
  if (group->n_timed == 0)
    return BD_CELL_NOTHING;
  if (column == COLUMN_TOTAL)
    return (BdCell){ BD_CELL_VALUE, .value = group->total_ns, .total = groups[0].total_ns,
                     .unit = BD_UNIT_NS };

  gint64 duration_ns = column == COLUMN_MEDIAN ? group->median_ns
                       : column == COLUMN_P99  ? group->p99_ns
                                               : group->max_ns;

  return bd_cell_value ((double) duration_ns, BD_UNIT_NS);
}

static guint64
get_key (const BdSectionRows *rows, BdItem item)
{
  return rows->summary->groups.items[item].name;
}

static BdRange
get_range (const BdSectionRows *rows, BdItem item)
{
  BdMarker marker = bd_marker_ref_get (rows->summary->groups.items[item].longest, rows->profile);

  return (BdRange){ marker.start_ns, marker.end_ns };
}

static void
add_details (const BdSectionRows *rows, BdItem item, GtkBox *details)
{
  const BdMarkerGroup *group = &rows->summary->groups.items[item];
  guint n_untimed = group->count - group->n_timed;

  bd_details_add_title (details, bd_profile_get_string (rows->profile, group->name));
  for (guint column = 0; column < COLUMN_NAME; column++)
    {
      g_auto (BdCell) cell = get_cell (bd_unconst (rows), item, column);
      g_autofree char *text = bd_cell_format_text (&cell);

      bd_details_add_field (details, _ (titles[column]), text);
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
  bd_section_add_place (details, rows->profile, group->longest.track,
                        get_range (rows, item).start_ns);
  bd_section_add_range_button (details, _ ("Select Its Range"));
}

const BdSection bd_summary_section = {
  .name = "summary",
  .title = N_ ("Summary"),
  .tooltip = N_ ("Counts and durations by name"),
  .empty_text = N_ ("No markers for these threads, this range and this search"),
  .source = { get_cell },
  .add_columns = add_columns,
  .fill = fill,
  .get_key = get_key,
  .get_range = get_range,
  .add_details = add_details,
};
