#include "base/bd-number.h"
#include "formats/firefox/bd-firefox-document.h"
#include "formats/saved/bd-saved-format.h"
#include "io/json/bd-json-path.h"

static void
read_category (BdFirefoxMeta *self, BdFirefoxReader *reader)
{
  BdFirefoxCategory category = { .first_subcategory = self->subcategories.len };

  BD_FOR_EACH_MEMBER (key, reader)
    if (bd_slice_is (key, "name"))
      category.name = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "subcategories"))
      BD_FOR_EACH_ELEMENT (reader)
        {
          BdSlice text = bd_json_read_text (reader->json);
          BdStringId name =
              bd_slice_is (text, "Other") ? 0 : bd_builder_add_slice (reader->builder, text);

          bd_column_append (reader->allocator, &self->subcategories, name);
        }
    else
      bd_json_skip (reader->json);

  category.n_subcategories = self->subcategories.len - category.first_subcategory;
  bd_column_append (reader->allocator, &self->categories, category);
}

static void
read_units (BdFirefoxMeta *self, BdFirefoxReader *reader)
{
  static const char *const microseconds[] = { "\u00b5s", "\u03bcs", "us", NULL };

  BD_FOR_EACH_MEMBER (key, reader)
    if (bd_slice_is (key, "time"))
      self->time_is_bytes = bd_slice_is (bd_json_read_string (reader->json), "bytes");
    else if (bd_slice_is (key, "threadCPUDelta"))
      {
        g_autofree char *unit = bd_slice_dup (bd_json_read_string (reader->json));

        self->cpu_is_cycles = g_str_has_suffix (unit, "cycles");
        self->cpu_unit_ns = g_strv_contains (microseconds, unit) ? 1000
                            : g_str_equal (unit, "ns")           ? 1
                                                                 : 0;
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

static const char *
find_machine_key (BdSlice key)
{
  const char *const *known = bd_saved_machine_keys;

  while (*known != NULL && !bd_slice_is (key, *known))
    known++;

  return *known;
}

static void
read_machine_member (BdFirefoxMeta *self, BdFirefoxReader *reader, const char *key)
{
  BdSlice value = bd_json_read_raw (reader->json);

  if (value.len == 0 || value.data[0] == '{' || value.data[0] == '[')
    return;

  /* Each joining copies the members so far, so a key that comes again must not add one. */
  if (bd_json_path_find (bd_builder_get_payload (reader->builder, self->machine), key).len > 0 ||
      bd_slice_is (value, "null"))
    return;

  g_autofree char *member = g_strdup_printf ("{\"%s\":%.*s}", key, (int) value.len, value.data);

  self->machine = bd_builder_join_payloads (
      reader->builder, self->machine,
      bd_builder_add_payload (reader->builder, bd_slice_from_string (member)));
}

void
bd_firefox_meta_read (BdFirefoxMeta *self, BdFirefoxReader *reader)
{
  BD_FOR_EACH_MEMBER (key, reader)
    if (find_machine_key (key) != NULL)
      read_machine_member (self, reader, find_machine_key (key));
    else if (bd_slice_is (key, "version"))
      self->version = bd_json_read_int (reader->json, 0);
    else if (bd_slice_is (key, "preprocessedProfileVersion"))
      self->processed_version = bd_json_read_int (reader->json, 0);
    else if (bd_slice_is (key, "startTime"))
      self->start_time_ns = read_milliseconds (reader->json);
    else if (bd_slice_is (key, "interval"))
      self->interval_ns = read_milliseconds (reader->json);
    else if (bd_slice_is (key, "product"))
      self->product = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "updateChannel"))
      self->update_channel = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "configuration"))
      self->has_configuration = bd_slice_has_prefix (bd_json_read_raw (reader->json), "{");
    else if (bd_slice_is (key, "importedFrom"))
      self->is_from_backdraft = bd_slice_is (bd_json_read_raw (reader->json), "\"Backdraft\"");
    else if (bd_slice_is (key, "sampleUnits"))
      read_units (self, reader);
    else if (bd_slice_is (key, "categories"))
      BD_FOR_EACH_ELEMENT (reader)
        read_category (self, reader);
    else if (bd_slice_is (key, "markerSchema"))
      BD_FOR_EACH_ELEMENT (reader)
        {
          BdPayloadId schema =
              bd_builder_add_payload (reader->builder, bd_json_read_raw (reader->json));

          bd_column_append (reader->allocator, &self->marker_schemas, schema);
        }
    else
      bd_json_skip (reader->json);

  self->is_whole = !bd_json_failed (reader->json);
  self->is_from_gecko =
      !self->is_from_backdraft &&
      bd_json_path_get_text (bd_builder_get_payload (reader->builder, self->machine), "toolkit")
              .len > 0;
}

BdStringId
bd_firefox_meta_get_subcategory (const BdFirefoxMeta *self,
                                 const BdFirefoxFrameTable *frames,
                                 guint32 row)
{
  guint32 category = bd_cell_get_index (&frames->category, row);
  guint32 subcategory = bd_cell_get_index (&frames->subcategory, row);

  if (category >= self->categories.len ||
      subcategory >= self->categories.items[category].n_subcategories)
    return 0;

  return self->subcategories
      .items[self->categories.items[category].first_subcategory + subcategory];
}

void
bd_firefox_meta_clear (BdFirefoxMeta *self)
{
  bd_column_clear (&self->categories);
  bd_column_clear (&self->subcategories);
  bd_column_clear (&self->marker_schemas);
}
