#include "config.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-marker-fields.h"
#include "app/pages/markers/bd-section.h"
#include "profile/bd-excerpt.h"
#include "widgets/bd-details-parts.h"

/* Of the fields, and of the stack: more would make each step through the table slow. */
#define MAX_LINES 100

static const BdShownColumn shown[] = {
  { "start", .width_chars = 12 },
  { "duration_ms", .width_chars = 8 },
  { "name", .width_chars = 24 },
  { "details" },
  { "category", .width_chars = 9 },
  { "thread", .width_chars = 13 },
  { NULL },
};

static const BdMarkerOrder orders[] = {
  BD_MARKERS_BY_START,  BD_MARKERS_BY_DURATION, BD_MARKERS_BY_NAME,
  BD_MARKERS_AS_STORED, BD_MARKERS_BY_CATEGORY, BD_MARKERS_BY_THREAD,
};

static void
measure (BdSectionRows *rows, const BdQuery *query)
{
  rows->count = g_strdup_printf (ngettext ("%'u marker", "%'u markers", rows->events.n_rows),
                                 rows->events.n_rows);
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
  const BdProfile *profile = rows->events.profile;
  BdMarkerRef ref = rows->events.list->rows[item];
  BdMarker marker = bd_marker_ref_get (ref, profile);
  g_autoptr (GArray) fields = bd_marker_list_fields (&marker, profile, ref.track);

  bd_details_add_title (details, bd_profile_get_string (profile, marker.name));
  bd_details_take_field (details, _ ("Duration"), bd_marker_format_duration (&marker));
  bd_section_add_place (details, rows, item);
  bd_section_add_cell (details, rows, item, "category");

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
  .table = &bd_marker_table,
  .shown = shown,
  .orders = orders,
  .measure = measure,
  .add_details = add_details,
};
