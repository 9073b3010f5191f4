#include "formats/firefox/writer/bd-firefox-writer.h"

#include "io/json/bd-json-path.h"

/* The raw format that goes with BD_SAVED_PROCESSED_VERSION. */
#define GECKO_VERSION 32
#define DEFAULT_INTERVAL_NS 1000000

/* The Firefox Profiler cannot look for URLs in the details, so their format has it drop them. */
static const char wrapper_schema[] =
    "{\"name\":\"" BD_SAVED_WRAPPER_TYPE "\",\"display\":[\"marker-chart\",\"marker-table\"],"
    "\"tableLabel\":\"{marker.data." BD_SAVED_DETAILS_KEY "}\",\"fields\":["
    "{\"key\":\"" BD_SAVED_TYPE_KEY "\",\"label\":\"Kind\",\"format\":\"string\"},"
    "{\"key\":\"" BD_SAVED_DETAILS_KEY "\",\"label\":\"Details\","
    "\"format\":\"sanitized-string\"}]}";

static const char *const colors[] = {
  [BD_ROLE_OTHER] = "grey",   [BD_ROLE_IDLE] = "transparent",  [BD_ROLE_SCRIPT] = "yellow",
  [BD_ROLE_DOM] = "blue",     [BD_ROLE_LAYOUT] = "purple",     [BD_ROLE_GRAPHICS] = "green",
  [BD_ROLE_GC] = "orange",    [BD_ROLE_NETWORK] = "lightblue", [BD_ROLE_IPC] = "lightgreen",
  [BD_ROLE_KERNEL] = "brown",
};

G_STATIC_ASSERT (G_N_ELEMENTS (colors) == BD_ROLE_KERNEL + 1);

static void
write_categories (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  bd_json_writer_begin_array (json, "categories");
  for (guint32 i = 0; i < self->profile->n_categories; i++)
    {
      bd_json_writer_begin_object (json, NULL);
      bd_write_text (self, json, "name", self->profile->categories[i].name);
      bd_json_writer_add_string (json, "color", colors[self->profile->categories[i].role]);
      bd_json_writer_begin_array (json, "subcategories");
      bd_json_writer_add_string (json, NULL, "Other");
      for (guint32 j = 0; j < self->subcategories[i].len; j++)
        bd_write_text (self, json, NULL, self->subcategories[i].items[j]);
      bd_json_writer_end_array (json);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

static void
write_field (const BdFirefoxWriter *self, BdJsonWriter *json, const BdMarkerField *field)
{
  const char *format = bd_profile_get_string (self->profile, field->format);

  /* Newer raw files index some strings without saying so in the schema. */
  if (field->is_string_index && !g_str_has_suffix (format, "flow-id"))
    format = "unique-string";

  bd_json_writer_begin_object (json, NULL);
  bd_write_text (self, json, "key", field->key);
  if (field->label != 0)
    bd_write_text (self, json, "label", field->label);
  bd_json_writer_add_string (json, "format", *format != '\0' ? format : "string");
  bd_json_writer_end_object (json);
}

/* Raw and old schemas list their fields under another key and in another way, so those are made
 * anew. Returns where the fields of the next schema start.
 */
static guint32
write_schema (const BdFirefoxWriter *self,
              BdJsonWriter *json,
              const BdMarkerSchema *schema,
              guint32 field)
{
  static const char *const copied[] = {
    "tooltipLabel", "tableLabel", "chartLabel",   "description",
    "graphs",       "colorField", "isStackBased",
  };
  const BdProfile *profile = self->profile;
  BdSlice definition = bd_profile_get_payload (profile, schema->definition);
  BdSlice display = definition.len > 0 ? bd_json_path_find (definition, "display") : definition;

  bd_json_writer_begin_object (json, NULL);
  bd_write_text (self, json, "name", schema->type);
  bd_json_writer_add_raw (json, "display",
                          bd_slice_has_prefix (display, "[")
                              ? display
                              : bd_slice_from_string ("[\"marker-chart\",\"marker-table\"]"));

  for (gsize i = 0; i < G_N_ELEMENTS (copied) && definition.len > 0; i++)
    {
      BdSlice value = bd_json_path_find (definition, copied[i]);

      if (value.len > 0)
        bd_json_writer_add_raw (json, copied[i], value);
    }

  bd_json_writer_begin_array (json, "fields");
  for (; field < profile->n_marker_fields && profile->marker_fields[field].type == schema->type;
       field++)
    write_field (self, json, &profile->marker_fields[field]);
  bd_json_writer_end_array (json);

  bd_json_writer_end_object (json);
  return field;
}

static void
write_schemas (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdProfile *profile = self->profile;
  BdStringId wrapper = bd_profile_find_string (profile, BD_SAVED_WRAPPER_TYPE);
  gboolean has_wrapper = FALSE;

  bd_json_writer_begin_array (json, "markerSchema");
  for (guint32 i = 0, field = 0; i < profile->n_marker_schemas; i++)
    {
      field = write_schema (self, json, &profile->marker_schemas[i], field);
      has_wrapper |= profile->marker_schemas[i].type == wrapper;
    }
  if (!has_wrapper)
    bd_json_writer_add_raw (json, NULL, bd_slice_from_string (wrapper_schema));
  bd_json_writer_end_array (json);
}

/* The Firefox Profiler names every address anew in a profile that says it has no symbols. */
static gboolean
has_symbols (const BdFirefoxWriter *self)
{
  const BdIndexColumn *frames = &self->reach.frames.kept;
  gboolean has_address = FALSE;

  for (guint32 i = 0; i < frames->len; i++)
    {
      const BdFrame *frame = &self->profile->frames[frames->items[i]];

      if (!bd_frame_has_firefox_address (frame))
        continue;
      if (!(self->profile->functions[frame->function].flags & BD_FUNCTION_UNRESOLVED))
        return TRUE;
      has_address = TRUE;
    }

  return !has_address;
}

static void
write_libraries (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdIndexColumn *kept = &self->reach.libraries.kept;

  bd_json_writer_begin_array (json, "libs");
  for (guint32 i = 0; i < kept->len; i++)
    {
      const BdLibrary *library = &self->profile->libraries[kept->items[i]];

      bd_json_writer_begin_object (json, NULL);
      bd_write_text (self, json, "name", library->name);
      bd_write_text (self, json, "path", library->path);
      bd_write_text (self, json, "debugName",
                     library->debug_name != 0 ? library->debug_name : library->name);
      bd_write_text (self, json, "debugPath", library->debug_path);
      bd_write_text (self, json, "breakpadId", library->breakpad_id);
      if (library->build_id != 0)
        bd_write_text (self, json, "codeId", library->build_id);
      else
        bd_json_writer_add_null (json, "codeId");
      bd_json_writer_add_string (json, "arch", "");
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

static void
write_provenance (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdProvenance *provenance = &self->profile->provenance;
  BdSlice machine = bd_profile_get_payload (self->profile, provenance->machine);

  bd_json_writer_add_scaled (json, "startTime", provenance->date_ns, BD_MS_DECIMALS);
  if (provenance->update_channel != 0)
    bd_write_text (self, json, "updateChannel", provenance->update_channel);

  for (const char *const *key = bd_saved_machine_keys; machine.len > 0 && *key != NULL; key++)
    {
      BdSlice value = bd_json_path_find (machine, *key);

      if (value.len > 0)
        bd_json_writer_add_raw (json, *key, value);
    }
}

static void
write_pages (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  bd_json_writer_begin_array (json, "pages");
  for (guint32 i = 0; i < self->profile->n_pages; i++)
    {
      const BdWebPage *page = &self->profile->pages[i];

      bd_json_writer_begin_object (json, NULL);
      bd_write_window_id (self, json, "tabID", page->tab);
      bd_write_window_id (self, json, "innerWindowID", page->window);
      bd_write_text (self, json, "url", page->url);
      bd_write_window_id (self, json, "embedderInnerWindowID", page->embedder);
      bd_json_writer_add_boolean (json, "isPrivateBrowsing", page->is_private);
      if (page->icon != 0)
        bd_write_text (self, json, "favicon", page->icon);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

void
bd_firefox_write_meta (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdProfile *profile = self->profile;

  bd_json_writer_begin_object (json, "meta");
  bd_json_writer_add_int (json, "preprocessedProfileVersion", BD_SAVED_PROCESSED_VERSION);
  bd_json_writer_add_int (json, "version", GECKO_VERSION);
  bd_write_text (self, json, "product", profile->product);
  bd_json_writer_add_string (json, "importedFrom", "Backdraft");
  bd_json_writer_add_scaled (json, "interval",
                             profile->interval_ns > 0 ? profile->interval_ns : DEFAULT_INTERVAL_NS,
                             BD_MS_DECIMALS);
  write_provenance (self, json);
  bd_json_writer_add_int (json, "processType", 0);
  bd_json_writer_add_int (json, "stackwalk", 1);
  bd_json_writer_add_boolean (json, "symbolicated", has_symbols (self));
  bd_json_writer_add_raw (
      json, "sampleUnits",
      bd_slice_from_string ("{\"time\":\"ms\",\"eventDelay\":\"ms\",\"threadCPUDelta\":\"ns\"}"));
  write_categories (self, json);
  write_schemas (self, json);
  bd_json_writer_end_object (json);

  write_libraries (self, json);
  write_pages (self, json);
}
