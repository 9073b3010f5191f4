#include "config.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-marker-fields.h"
#include "report/results/bd-call-tables.h"
#include "report/results/bd-event-tables.h"

/* A name with the dot of its category. */
static BdCell
get_name_cell (const BdProfile *profile, BdStringId name, BdCategoryIndex category)
{
  BdCell cell = bd_cell_string (profile, name);

  cell.profile = profile;
  cell.category = category;
  return cell;
}

static BdMoment
get_moment (const BdProfile *profile, BdMarkerRef ref, guint64 key)
{
  BdMarker marker = bd_marker_ref_get (ref, profile);

  return (BdMoment){ ref.track, { marker.start_ns, marker.end_ns }, key };
}

enum
{
  MARKER_NAME = BD_N_MOMENT_FIELDS,
  MARKER_CATEGORY,
  MARKER_KIND,
  MARKER_DURATION,
  MARKER_DETAILS,
  MARKER_FIELDS,
  MARKER_STACK,
};

static const BdTableColumn marker_columns[] = {
  { "name", MARKER_NAME, BD_TABLE_TEXT, N_ ("Name") },
  { "category", MARKER_CATEGORY, BD_TABLE_TEXT, N_ ("Category") },
  { "kind", MARKER_KIND },
  BD_MOMENT_COLUMNS,
  { "duration_ms", MARKER_DURATION, BD_TABLE_NUMBER, N_ ("Duration") },
  { "details", MARKER_DETAILS, BD_TABLE_TEXT, N_ ("Details"), BD_FOR_PEOPLE | BD_UNSORTABLE },
  { "fields", MARKER_FIELDS, BD_TABLE_NESTED },
  { "stack", MARKER_STACK, BD_TABLE_NESTED },
  { NULL },
};

static gboolean
list_markers (BdEventRows *self, GError **error)
{
  self->list = bd_marker_list_new (self->profile, self->query, self->choice.order,
                                   self->choice.descending, self->cancellable, error);
  self->n_rows = self->list != NULL ? self->list->n_rows : 0;

  return self->list != NULL;
}

static BdMoment
locate_marker (const BdEventRows *self, BdItem item)
{
  BdMarkerRef ref = self->list->rows[item];

  return get_moment (self->profile, ref, (guint64) ref.track << 32 | ref.index);
}

static BdCell
get_marker_duration_cell (const BdMarker *marker)
{
  gint64 duration_ns = marker->end_ns - marker->start_ns;

  if (bd_marker_has_duration (marker))
    return bd_cell_duration (duration_ns);
  if (marker->flags & BD_MARKER_INSTANT)
    return BD_CELL_NOTHING;

  /* People are told the lower bound, which a program would take for the duration. */
  return bd_cell_with_datum (
      bd_cell_take_number ((double) duration_ns, bd_marker_format_duration (marker)),
      (BdDatum){ BD_DATUM_NULL });
}

static BdCell
get_marker_cell (gpointer data, BdItem item, guint field)
{
  const BdEventRows *self = data;
  const BdProfile *profile = self->profile;
  BdMarkerRef ref = self->list->rows[item];
  BdMarker marker = bd_marker_ref_get (ref, profile);
  BdCell cell;

  switch (field)
    {
    case MARKER_NAME:
      return get_name_cell (profile, marker.name, marker.category);
    case MARKER_KIND:
      if (bd_marker_ref_is_span (ref, profile))
        return bd_cell_word ("span", NULL);
      return bd_cell_word (marker.flags & BD_MARKER_INSTANT ? "instant" : "interval", NULL);
    case MARKER_DURATION:
      return get_marker_duration_cell (&marker);
    case MARKER_DETAILS:
      return bd_cell_take_text (bd_marker_describe (&marker, profile, ref.track), NULL);
    case MARKER_CATEGORY:
      cell = bd_cell_string (profile, profile->categories[marker.category].name);
      break;
    default:
      cell = bd_moment_get_cell (profile, locate_marker (self, item), field);
    }

  cell.flags = field == MARKER_CATEGORY || field == BD_MOMENT_THREAD ? BD_CELL_DIM : 0;
  return cell;
}

static void
add_marker_fields (BdJsonWriter *json, const char *key, const GArray *fields)
{
  bd_json_writer_begin_object (json, key);
  for (guint i = 0; i < fields->len; i++)
    {
      const BdField *field = &g_array_index (fields, BdField, i);

      if (field->is_string)
        bd_json_writer_add_string (json, field->key, field->value);
      else
        bd_json_writer_add_raw (json, field->key, bd_slice_from_string (field->value));
    }
  bd_json_writer_end_object (json);
}

static void
add_marker_nested (gpointer data, BdItem item, guint field, BdJsonWriter *json, const char *key)
{
  const BdEventRows *self = data;
  const BdProfile *profile = self->profile;
  BdMarkerRef ref = self->list->rows[item];
  BdMarker marker = bd_marker_ref_get (ref, profile);

  if (field == MARKER_FIELDS)
    {
      g_autoptr (GArray) fields = bd_marker_list_fields (&marker, profile, ref.track);

      add_marker_fields (json, key, fields);
      return;
    }

  bd_report_add_stack (json, key, profile, marker.stack);
}

const BdEventTable bd_marker_table = { "markers",
                                       { get_marker_cell, .columns = marker_columns,
                                         .add_nested = add_marker_nested },
                                       list_markers,
                                       locate_marker };

enum
{
  GROUP_TOTAL,
  GROUP_MEDIAN,
  GROUP_P99,
  GROUP_MAX,
  GROUP_NAME,
};

static const BdTableColumn summary_columns[] = {
  { "name", GROUP_NAME, BD_TABLE_TEXT, N_ ("Name") },
  { "count", BD_COUNT_OF (BdMarkerGroup, count), BD_TABLE_NUMBER, N_ ("Count") },
  { "timed_count", BD_COUNT_OF (BdMarkerGroup, n_timed) },
  { "total_ms", GROUP_TOTAL, BD_TABLE_NUMBER, N_ ("Total"), BD_DASH_IF_EMPTY,
    N_ ("The sum of the durations, even where they overlap") },
  { "median_ms", GROUP_MEDIAN, BD_TABLE_NUMBER, N_ ("Median"), BD_DASH_IF_EMPTY },
  { "p99_ms", GROUP_P99, BD_TABLE_NUMBER, N_ ("99th Pct."), BD_DASH_IF_EMPTY,
    N_ ("The duration that 99 in 100 do not exceed") },
  { "max_ms", GROUP_MAX, BD_TABLE_NUMBER, N_ ("Maximum"), BD_DASH_IF_EMPTY },
  { NULL },
};

static gboolean
summarize (BdEventRows *self, GError **error)
{
  g_autoptr (BdMarkerList) list = bd_marker_list_new (
      self->profile, self->query, BD_MARKERS_AS_STORED, FALSE, self->cancellable, error);

  if (list == NULL || (self->summary = bd_marker_summary_new (list, error)) == NULL)
    return FALSE;

  self->n_rows = self->summary->groups.len;
  return TRUE;
}

static BdMoment
locate_group (const BdEventRows *self, BdItem item)
{
  const BdMarkerGroup *group = &self->summary->groups.items[item];

  return get_moment (self->profile, group->longest, group->name);
}

static BdCell
get_summary_cell (gpointer data, BdItem item, guint field)
{
  const BdEventRows *self = data;
  const BdMarkerGroup *groups = self->summary->groups.items;
  const BdMarkerGroup *group = &groups[item];

  if (field == GROUP_NAME)
    return get_name_cell (self->profile, group->name, group->category);
  if (field > GROUP_NAME)
    return bd_cell_of_member (group, field);
  if (group->n_timed == 0)
    return BD_CELL_NOTHING;
  if (field == GROUP_TOTAL)
    return (BdCell){ BD_CELL_VALUE, .value = group->total_ns, .total = groups[0].total_ns,
                     .unit = BD_UNIT_NS, .datum = bd_datum_number (group->total_ns / 1e6) };

  return bd_cell_duration (field == GROUP_MEDIAN ? group->median_ns
                           : field == GROUP_P99  ? group->p99_ns
                                                 : group->max_ns);
}

const BdEventTable bd_marker_summary_table = { "summary",
                                               { get_summary_cell, .columns = summary_columns },
                                               summarize,
                                               locate_group };
