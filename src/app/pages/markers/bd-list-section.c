#include "config.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-marker-fields.h"
#include "app/pages/markers/bd-section.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-wording.h"
#include "widgets/bd-details-parts.h"

/* Of the fields, and of the stack: more would make each step through the table slow. */
#define MAX_LINES 100

enum
{
  COLUMN_START,
  COLUMN_DURATION,
  COLUMN_NAME,
  COLUMN_DETAILS,
  COLUMN_CATEGORY,
  COLUMN_THREAD,
};

static void
add_columns (BdTable *table)
{
  bd_table_add_column (table, _ ("Start"), BD_TABLE_NUMBER, 12);
  bd_table_add_column (table, _ ("Duration"), BD_TABLE_NUMBER, 8);
  bd_table_add_column (table, _ ("Name"), BD_TABLE_TEXT, 24);
  bd_table_add_column (table, _ ("Details"), BD_TABLE_TEXT, 0);
  bd_table_add_column (table, _ ("Category"), BD_TABLE_TEXT, 9);
  bd_table_add_column (table, _ ("Thread"), BD_TABLE_TEXT, 13);
  bd_table_set_column_sortable (table, COLUMN_DETAILS, FALSE);
  bd_table_set_presorted (table);
  bd_table_set_sort (table, (BdSortOrder){ COLUMN_START, FALSE });
}

static gboolean
fill (BdSectionRows *rows,
      const BdQuery *query,
      BdSortOrder order,
      GCancellable *cancellable,
      GError **error)
{
  static const BdMarkerOrder orders[] = {
    [COLUMN_START] = BD_MARKERS_BY_START,   [COLUMN_DURATION] = BD_MARKERS_BY_DURATION,
    [COLUMN_NAME] = BD_MARKERS_BY_NAME,     [COLUMN_CATEGORY] = BD_MARKERS_BY_CATEGORY,
    [COLUMN_THREAD] = BD_MARKERS_BY_THREAD,
  };

  rows->list = bd_marker_list_new (rows->profile, query, orders[order.column], order.descending,
                                   cancellable, error);
  if (rows->list == NULL)
    return FALSE;

  rows->n_rows = rows->list->n_rows;
  rows->count =
      g_strdup_printf (ngettext ("%'u marker", "%'u markers", rows->n_rows), rows->n_rows);
  return TRUE;
}

static BdCell
get_duration_cell (const BdMarker *marker)
{
  if (marker->flags & BD_MARKER_INSTANT)
    return BD_CELL_NOTHING;

  return bd_cell_take_number ((double) (marker->end_ns - marker->start_ns),
                              bd_marker_format_duration (marker));
}

static BdCell
get_cell (gpointer data, BdItem item, guint column)
{
  const BdSectionRows *rows = data;
  const BdProfile *profile = rows->profile;
  BdMarkerRef ref = rows->list->rows[item];
  BdMarker marker = bd_marker_ref_get (ref, profile);
  BdCell cell;

  switch (column)
    {
    case COLUMN_START:
      return bd_section_cell_start (profile, marker.start_ns);
    case COLUMN_DURATION:
      return get_duration_cell (&marker);
    case COLUMN_NAME:
      return bd_section_cell_name (profile, marker.name, marker.category);
    case COLUMN_DETAILS:
      return bd_cell_take_text (bd_marker_describe (&marker, profile, ref.track), NULL);
    case COLUMN_CATEGORY:
      cell =
          bd_cell_text (bd_profile_get_string (profile, profile->categories[marker.category].name));
      break;
    default:
      cell = bd_cell_take_text (bd_wording_track (profile, ref.track), NULL);
    }

  cell.flags = BD_CELL_DIM;
  return cell;
}

static guint64
get_key (const BdSectionRows *rows, BdItem item)
{
  return (guint64) rows->list->rows[item].track << 32 | rows->list->rows[item].index;
}

static BdRange
get_range (const BdSectionRows *rows, BdItem item)
{
  BdMarker marker = bd_marker_ref_get (rows->list->rows[item], rows->profile);

  return (BdRange){ marker.start_ns, marker.end_ns };
}

static void
add_omission (GtkBox *details, guint n_lines)
{
  if (n_lines <= MAX_LINES)
    return;

  guint n_more = n_lines - MAX_LINES;
  g_autofree char *note = g_strdup_printf (
      ngettext ("%'u more is not shown.", "%'u more are not shown.", n_more), n_more);

  bd_details_add_note (details, note);
}

static void
add_fields (GtkBox *details, const GArray *fields)
{
  if (fields->len > 0)
    bd_details_add_heading (details, _ ("Fields"));

  for (guint i = 0; i < MIN (fields->len, MAX_LINES); i++)
    bd_details_add_field (details, g_array_index (fields, BdField, i).label,
                          g_array_index (fields, BdField, i).text);
  add_omission (details, fields->len);
}

/* One label, so that the stack can be selected and copied. */
static void
add_stack (GtkBox *details, const BdProfile *profile, BdStackIndex stack)
{
  if (stack == BD_NONE)
    return;

  static const char *const classes[] = { "caption", NULL };
  g_autoptr (GString) lines = g_string_new (NULL);
  guint n_frames = 0;

  for (; stack != BD_NONE; stack = profile->stack_parents[stack])
    if (n_frames++ < MAX_LINES)
      {
        g_auto (BdCell) cell =
            bd_cell_function (profile, bd_profile_get_stack_function (profile, stack), 0);
        g_autofree char *name = bd_cell_format_text (&cell);
        g_autofree char *origin = bd_cell_format_detail (&cell);

        g_string_append_printf (lines, "%s%s", n_frames > 1 ? "\n" : "", name);
        if (*origin != '\0')
          g_string_append_printf (lines, "  (%s)", origin);
      }

  g_autofree char *text = bd_excerpt_lines (lines->str);

  bd_details_add_heading (details, _ ("Stack, Innermost First"));
  gtk_box_append (details,
                  g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "selectable", TRUE,
                                "css-classes", classes, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  add_omission (details, n_frames);
}

static void
add_details (const BdSectionRows *rows, BdItem item, GtkBox *details)
{
  const BdProfile *profile = rows->profile;
  BdMarkerRef ref = rows->list->rows[item];
  BdMarker marker = bd_marker_ref_get (ref, profile);
  g_autofree char *duration = bd_marker_format_duration (&marker);
  g_autoptr (GArray) fields = bd_marker_list_fields (&marker, profile, ref.track);

  bd_details_add_title (details, bd_profile_get_string (profile, marker.name));
  bd_details_add_field (details, _ ("Duration"), duration);
  bd_section_add_place (details, profile, ref.track, marker.start_ns);
  bd_details_add_field (details, _ ("Category"),
                        bd_profile_get_string (profile, profile->categories[marker.category].name));

  if (marker.flags & BD_MARKER_NO_START)
    bd_details_add_note (details, _ ("The recording does not have its start."));
  if (marker.flags & BD_MARKER_NO_END)
    bd_details_add_note (details, _ ("The recording does not have its end."));

  bd_section_add_range_button (details, _ ("Select This Range"));
  add_fields (details, fields);
  add_stack (details, profile, marker.stack);
}

const BdSection bd_list_section = {
  .name = "list",
  /* Translators: the section with all markers. */
  .title = N_ ("List"),
  .tooltip = N_ ("Every marker and span"),
  .empty_text = N_ ("No markers for these threads, this range and this search"),
  .source = { get_cell },
  .add_columns = add_columns,
  .fill = fill,
  .get_key = get_key,
  .get_range = get_range,
  .add_details = add_details,
};
