#include "analysis/events/bd-marker-fields.h"

#include <math.h>

#include "base/bd-number.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-format.h"

#define MAX_DESCRIBED_FIELDS 6

typedef struct
{
  const BdProfile *profile;
  const BdTrack *track;
  BdStringId type;
  GArray *fields;
} Listing;

const BdMarkerField *
bd_marker_field_find (const BdProfile *profile, BdStringId type, const char *key)
{
  for (guint32 i = 0; type != 0 && i < profile->n_marker_fields; i++)
    {
      const BdMarkerField *field = &profile->marker_fields[i];

      if (field->type == type && g_str_equal (bd_profile_get_string (profile, field->key), key))
        return field;
    }

  return NULL;
}

BdStringId
bd_marker_field_resolve (const BdMarkerField *self, const BdTrack *track, const BdJsonLeaf *leaf)
{
  gint64 index = 0;

  if (self == NULL || !self->is_string_index || leaf->kind != BD_JSON_NUMBER ||
      bd_number_scan_scaled (bd_slice_from_string (leaf->text), 0, &index) == 0 || index < 0 ||
      index >= track->n_payload_strings)
    return BD_NONE;

  return track->payload_strings[index];
}

static char *
format_number (const char *text, const char *format)
{
  static const struct
  {
    const char *format;
    double factor;
    BdUnit unit;
  } scales[] = {
    { "duration", 1e6, BD_UNIT_NS },     { "time", 1e6, BD_UNIT_NS },
    { "seconds", 1e9, BD_UNIT_NS },      { "milliseconds", 1e6, BD_UNIT_NS },
    { "microseconds", 1e3, BD_UNIT_NS }, { "nanoseconds", 1, BD_UNIT_NS },
    { "bytes", 1, BD_UNIT_BYTES },       { "integer", 1, BD_UNIT_COUNT },
  };
  double value = g_ascii_strtod (text, NULL);

  /* A double has lost digits of anything larger, which is most likely an id. */
  if (!(fabs (value) < 0x1p53))
    return g_strdup (text);

  for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
    if (g_str_equal (format, scales[i].format))
      return bd_format_value (value * scales[i].factor, scales[i].unit);

  if (g_str_equal (format, "percentage"))
    return bd_format_share (value, 1);
  if (g_str_equal (format, "hexadecimal") && value >= 0)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", (guint64) value);

  return g_strdup (text);
}

static const char *
get_label (const BdProfile *profile, const BdMarkerField *entry, const char *key)
{
  if (entry != NULL && entry->label != 0)
    return bd_profile_get_string (profile, entry->label);

  /* A wrapper of this name says nothing. */
  return g_str_has_prefix (key, "data.") ? key + strlen ("data.") : key;
}

static gboolean
add_field (const BdJsonLeaf *leaf, gpointer data)
{
  Listing *self = data;
  const BdProfile *profile = self->profile;
  const BdMarkerField *entry = bd_marker_field_find (profile, self->type, leaf->path);

  /* These are the marker's own type, and what is left of its stack. */
  if (self->type != 0 && entry == NULL &&
      (g_str_equal (leaf->path, "type") || g_str_equal (leaf->path, "cause.time")))
    return FALSE;

  BdStringId string = bd_marker_field_resolve (entry, self->track, leaf);
  BdField field = {
    .key = g_strdup (leaf->path),
    .label = g_strdup (get_label (profile, entry, leaf->path)),
    .value = g_strdup (string != BD_NONE ? bd_profile_get_string (profile, string) : leaf->text),
    .is_string = string != BD_NONE || leaf->kind == BD_JSON_STRING,
    .rank = entry != NULL ? (guint32) (entry - profile->marker_fields) : BD_NONE,
  };

  if (entry != NULL && !field.is_string && leaf->kind == BD_JSON_NUMBER)
    field.text = format_number (field.value, bd_profile_get_string (profile, entry->format));
  else
    field.text = g_strdup (field.value);

  guint place = self->fields->len;

  while (place > 0 && g_array_index (self->fields, BdField, place - 1).rank > field.rank)
    place--;
  g_array_insert_val (self->fields, place, field);

  return FALSE;
}

static void
clear_field (gpointer data)
{
  BdField *field = data;

  g_free (field->key);
  g_free (field->label);
  g_free (field->value);
  g_free (field->text);
}

GArray *
bd_marker_list_fields (const BdMarker *self, const BdProfile *profile, BdTrackIndex track)
{
  GArray *fields = g_array_new (FALSE, FALSE, sizeof (BdField));

  g_array_set_clear_func (fields, clear_field);
  bd_json_visit_leaves (bd_profile_get_payload (profile, self->payload), add_field,
                        &(Listing){ profile, &profile->tracks[track], self->type, fields });
  return fields;
}

static char *
dup_table_label (const BdProfile *profile, BdStringId type)
{
  for (guint32 i = 0; type != 0 && i < profile->n_marker_schemas; i++)
    if (profile->marker_schemas[i].type == type)
      return bd_json_path_dup_string (
          bd_profile_get_payload (profile, profile->marker_schemas[i].definition), "tableLabel");

  return NULL;
}

/* Anything but a field, such as the name that has its own column, gives no text. */
static const char *
get_placeholder (BdSlice name, const GArray *fields)
{
  if (!bd_slice_has_prefix (name, "marker.data."))
    return "";

  BdSlice key = bd_slice_between (name.data + strlen ("marker.data."), bd_slice_end (name));

  for (guint i = 0; i < fields->len; i++)
    if (bd_slice_is (key, g_array_index (fields, BdField, i).key))
      return g_array_index (fields, BdField, i).text;

  return "";
}

/* Drops the separators that empty placeholders have left at either end. */
static void
trim_separators (GString *line)
{
  static const char *const separators[] = { " - ", " — ", ": ", ", ", " " };

  for (gsize i = 0; i < G_N_ELEMENTS (separators); i++)
    {
      gsize len = strlen (separators[i]);

      if (g_str_has_prefix (line->str, separators[i]))
        g_string_erase (line, 0, (gssize) len);
      if (g_str_has_suffix (line->str, separators[i]))
        g_string_truncate (line, line->len - len);
    }
}

static void
fill_in_label (GString *line, const char *label, const GArray *fields)
{
  const char *open;
  const char *close;

  while ((open = strchr (label, '{')) != NULL && (close = strchr (open, '}')) != NULL)
    {
      g_string_append_len (line, label, open - label);
      g_string_append (
          line, get_placeholder (bd_slice_trim (bd_slice_between (open + 1, close)), fields));
      label = close + 1;
    }

  trim_separators (g_string_append (line, label));
}

typedef enum
{
  INTEREST_HIGH,
  INTEREST_USUAL,
  INTEREST_NONE,
} Interest;

/* The label, or the end of it if it is a path. */
static const char *
get_short_label (const BdField *field)
{
  const char *dot =
      g_str_has_suffix (field->key, field->label) ? strrchr (field->label, '.') : NULL;

  return dot != NULL ? dot + 1 : field->label;
}

/* Keys often come in alphabetical order, which puts ids and flags before what people look for. */
static Interest
get_interest (const BdField *field)
{
  static const char *const telling[] = { "name", "functionName", "type", "url", "URI", NULL };

  /* Thousands of markers share their page's id. */
  if (*field->text == '\0' || g_str_equal (field->key, "innerWindowID"))
    return INTEREST_NONE;

  return g_strv_contains (telling, field->label) ? INTEREST_HIGH : INTEREST_USUAL;
}

static void
join_fields (GString *line, const GArray *fields)
{
  guint n_met = 0;

  for (Interest interest = INTEREST_HIGH; interest < INTEREST_NONE; interest++)
    for (guint i = 0; i < fields->len; i++)
      {
        const BdField *field = &g_array_index (fields, BdField, i);

        if (get_interest (field) == interest && n_met++ < MAX_DESCRIBED_FIELDS)
          g_string_append_printf (line, "%s%s%s%s", n_met > 1 ? ", " : "", get_short_label (field),
                                  *field->label != '\0' ? ": " : "", field->text);
      }

  if (n_met > MAX_DESCRIBED_FIELDS)
    g_string_append (line, ", …");
}

char *
bd_marker_describe (const BdMarker *self, const BdProfile *profile, BdTrackIndex track)
{
  g_autoptr (GArray) fields = bd_marker_list_fields (self, profile, track);
  g_autofree char *label = dup_table_label (profile, self->type);
  GString *line = g_string_new (NULL);

  if (label != NULL)
    fill_in_label (line, label, fields);
  if (line->len == 0)
    join_fields (line, fields);

  return g_string_free (line, FALSE);
}

char *
bd_marker_format_duration (const BdMarker *self)
{
  if (self->flags & BD_MARKER_INSTANT)
    return g_strdup ("");

  g_autofree char *duration = bd_format_duration ((double) (self->end_ns - self->start_ns));

  return g_strconcat (bd_marker_has_duration (self) ? "" : "≥ ", duration, NULL);
}
