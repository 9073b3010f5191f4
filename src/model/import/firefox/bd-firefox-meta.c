#include "import/firefox/bd-firefox-document.h"
#include "io/bd-number.h"

static void
read_subcategory (BdFirefoxReader *reader, gpointer data)
{
  BdFirefoxMeta *self = data;
  BdStringId name = bd_firefox_read_string (reader);

  bd_column_append (reader->allocator, &self->subcategories, name);
}

static void
read_category_member (BdFirefoxReader *reader, BdSlice key, gpointer data)
{
  BdFirefoxMeta *self = data;

  if (bd_slice_is (key, "name") && self->categories.len > 0)
    self->categories.items[self->categories.len - 1].name = bd_firefox_read_string (reader);
  else if (bd_slice_is (key, "subcategories"))
    bd_firefox_read_array (reader, read_subcategory, self);
  else
    bd_json_skip (reader->json);
}

static void
read_category (BdFirefoxReader *reader, gpointer data)
{
  BdFirefoxMeta *self = data;
  guint32 first = self->subcategories.len;

  bd_column_append (reader->allocator, &self->categories,
                    (BdFirefoxCategory){ .first_subcategory = first });
  bd_firefox_read_object (reader, read_category_member, self);

  if (!bd_allocator_failed (reader->allocator))
    self->categories.items[self->categories.len - 1].n_subcategories =
        self->subcategories.len - first;
}

static void
read_marker_schema (BdFirefoxReader *reader, gpointer data)
{
  BdFirefoxMeta *self = data;
  BdPayloadId definition =
      bd_builder_add_payload (reader->builder, bd_json_read_raw (reader->json));

  bd_column_append (reader->allocator, &self->marker_schemas, definition);
}

static void
read_unit (BdFirefoxReader *reader, BdSlice key, gpointer data)
{
  BdFirefoxMeta *self = data;

  if (bd_slice_is (key, "time"))
    self->time_is_bytes = bd_slice_is (bd_json_read_string (reader->json), "bytes");
  else if (bd_slice_is (key, "threadCPUDelta"))
    {
      BdSlice unit = bd_json_read_string (reader->json);

      self->cpu_is_cycles = bd_slice_has_suffix (unit, "cycles");
      if (bd_slice_is (unit, "ns"))
        self->cpu_unit_ns = 1;
      else if (bd_slice_is (unit, "\u00b5s") || bd_slice_is (unit, "\u03bcs") ||
               bd_slice_is (unit, "us"))
        self->cpu_unit_ns = 1000;
    }
  else
    bd_json_skip (reader->json);
}

/* Gives 0 for a time that is null, negative or absurd. */
static gint64
read_milliseconds (BdJson *json)
{
  gint64 time_ns;

  return bd_number_scan_scaled (bd_json_read_text (json), 6, &time_ns) > 0 && time_ns > 0 &&
                 time_ns < BD_TIME_LIMIT
             ? time_ns
             : 0;
}

static void
read_meta_member (BdFirefoxReader *reader, BdSlice key, gpointer data)
{
  BdFirefoxMeta *self = data;
  BdJson *json = reader->json;

  if (bd_slice_is (key, "version"))
    self->version = bd_json_read_int (json, 0);
  else if (bd_slice_is (key, "preprocessedProfileVersion"))
    self->processed_version = bd_json_read_int (json, 0);
  else if (bd_slice_is (key, "startTime"))
    self->start_time_ns = read_milliseconds (json);
  else if (bd_slice_is (key, "interval"))
    self->interval_ns = read_milliseconds (json);
  else if (bd_slice_is (key, "product"))
    self->product = bd_firefox_read_string (reader);
  else if (bd_slice_is (key, "toolkit"))
    self->is_from_gecko = bd_json_read_string (json).len > 0;
  else if (bd_slice_is (key, "configuration"))
    self->has_configuration = bd_slice_has_prefix (bd_json_read_raw (json), "{");
  else if (bd_slice_is (key, "importedFrom"))
    self->is_from_backdraft = bd_slice_is (bd_json_read_raw (json), "\"Backdraft\"");
  else if (bd_slice_is (key, "sampleUnits"))
    bd_firefox_read_object (reader, read_unit, self);
  else if (bd_slice_is (key, "categories"))
    bd_firefox_read_array (reader, read_category, self);
  else if (bd_slice_is (key, "markerSchema"))
    bd_firefox_read_array (reader, read_marker_schema, self);
  else
    bd_json_skip (json);
}

void
bd_firefox_meta_read (BdFirefoxMeta *self, BdFirefoxReader *reader)
{
  bd_firefox_read_object (reader, read_meta_member, self);
  self->is_whole = !bd_json_failed (reader->json);
}

void
bd_firefox_meta_clear (BdFirefoxMeta *self)
{
  bd_column_clear (&self->categories);
  bd_column_clear (&self->subcategories);
  bd_column_clear (&self->marker_schemas);
}
