#include "profile/bd-builder-private.h"

#include <glib/gi18n.h>

G_STATIC_ASSERT (sizeof (BdFrame) == sizeof (guint64) + 8 * sizeof (guint32));

static inline gboolean
row_matches (gconstpointer table, guint32 row, gconstpointer key)
{
  const BdSlice *bytes = key;

  return memcmp ((const char *) table + row * bytes->len, bytes->data, bytes->len) == 0;
}

/* Defines a function that returns the index of a row in one of the builder's interned tables. */
#define DEFINE_INTERN(name, table, Type)                                                           \
  static guint32 name (BdBuilder *self, const Type *row)                                           \
  {                                                                                                \
    BdSlice key = { (const char *) row, sizeof *row };                                             \
    guint32 hash = (guint32) bd_hash_bytes (key);                                                  \
    guint32 found =                                                                                \
        bd_hash_index_find (&self->table.index, hash, row_matches, self->table.rows.items, &key);  \
                                                                                                   \
    if (found != BD_NONE)                                                                          \
      return found;                                                                                \
    if (!bd_column_reserve (&self->allocator, &self->table.rows, 1))                               \
      return 0;                                                                                    \
                                                                                                   \
    bd_hash_index_insert (&self->table.index, &self->allocator, hash, self->table.rows.len);       \
    self->table.rows.items[self->table.rows.len] = *row;                                           \
    return self->table.rows.len++;                                                                 \
  }

DEFINE_INTERN (intern_category, categories, BdCategory)
DEFINE_INTERN (intern_library, libraries, BdLibrary)
DEFINE_INTERN (intern_function, functions, BdFunction)
DEFINE_INTERN (intern_frame, frames, BdFrame)
DEFINE_INTERN (intern_page, pages, BdWebPage)

static void
counter_free (gpointer data)
{
  BdCounterBuilder *counter = data;

  bd_column_clear (&counter->times_ns);
  bd_column_clear (&counter->values);
  g_free (counter);
}

BdBuilder *
bd_builder_new (void)
{
  BdBuilder *self = g_new0 (BdBuilder, 1);

  self->profile = bd_profile_new ();
  self->default_metric = BD_NONE;
  self->tracks = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_track_builder_free);
  self->counters = g_ptr_array_new_with_free_func (counter_free);
  self->spare_track = bd_track_builder_new (0);
  self->spare_counter = g_new0 (BdCounterBuilder, 1);
  self->first_ns = G_MAXINT64;
  self->last_ns = G_MININT64;
  self->least_end_ns = G_MININT64;

  bd_builder_add_string (self, "");
  bd_builder_add_category (self, bd_builder_add_string (self, "Other"), BD_ROLE_OTHER);
  bd_builder_add_library (self, &(BdLibrary){ 0 });
  bd_builder_add_process (self, 0, 0);
  return self;
}

void
bd_builder_free (BdBuilder *self)
{
  bd_allocator_clear (&self->allocator);
  g_clear_pointer (&self->profile, bd_profile_unref);
  bd_column_clear (&self->payloads.bytes);
  bd_column_clear (&self->payload_strings);
  bd_column_clear (&self->categories.rows);
  bd_hash_index_clear (&self->categories.index);
  bd_column_clear (&self->libraries.rows);
  bd_hash_index_clear (&self->libraries.index);
  bd_column_clear (&self->functions.rows);
  bd_hash_index_clear (&self->functions.index);
  bd_column_clear (&self->frames.rows);
  bd_hash_index_clear (&self->frames.index);
  bd_column_clear (&self->pages.rows);
  bd_hash_index_clear (&self->pages.index);
  bd_prefix_tree_clear (&self->stacks);
  bd_column_clear (&self->metrics);
  bd_id_map_clear (&self->metric_ids);
  bd_column_clear (&self->processes);
  bd_id_map_clear (&self->process_ids);
  g_ptr_array_unref (self->tracks);
  g_ptr_array_unref (self->counters);
  bd_id_map_clear (&self->track_ids);
  bd_track_builder_free (self->spare_track);
  counter_free (self->spare_counter);
  bd_column_clear (&self->marker_schemas);
  bd_column_clear (&self->marker_fields);
  bd_id_map_clear (&self->schema_types);
  g_free (self);
}

BdAllocator *
bd_builder_get_allocator (BdBuilder *self)
{
  return &self->allocator;
}

void
bd_builder_set_cancellable (BdBuilder *self, GCancellable *cancellable)
{
  self->cancellable = cancellable;
}

gboolean
bd_builder_should_stop (BdBuilder *self)
{
  return bd_allocator_failed (&self->allocator) ||
         g_cancellable_set_error_if_cancelled (self->cancellable, &self->allocator.error);
}

void
bd_builder_set_format (BdBuilder *self, const char *id, const char *title)
{
  self->profile->format = id;
  self->profile->format_title = _ (title);
}

void
bd_builder_set_product (BdBuilder *self, BdStringId product)
{
  self->profile->product = product;
}

void
bd_builder_set_clock (BdBuilder *self, BdClock clock)
{
  self->profile->clock = clock;
}

void
bd_builder_set_interval (BdBuilder *self, gint64 interval_ns)
{
  self->profile->interval_ns = CLAMP (interval_ns, 0, BD_TIME_LIMIT);
}

void
bd_builder_set_provenance (BdBuilder *self, const BdProvenance *provenance)
{
  self->profile->provenance = *provenance;
}

void
bd_builder_set_kernel_anchor (BdBuilder *self, const char *symbol, guint64 address)
{
  if (address == 0)
    return;

  gsize size = strlen (symbol) + 1;
  BdKernelAnchor *anchor = bd_profile_keep (self->profile, g_malloc (sizeof *anchor + size));

  anchor->address = address;
  memcpy (anchor->symbol, symbol, size);
  self->profile->kernel_anchor = anchor;
}

void
bd_builder_set_duration (BdBuilder *self, gint64 duration_ns)
{
  self->profile->duration_ns = CLAMP (duration_ns, 0, BD_TIME_LIMIT);
}

void
bd_builder_set_has_baseline (BdBuilder *self, gboolean has_baseline)
{
  self->profile->has_baseline = has_baseline;
}

void
bd_builder_include_time (BdBuilder *self, gint64 time_ns)
{
  self->first_ns = MIN (self->first_ns, time_ns);
  self->last_ns = MAX (self->last_ns, time_ns);
}

void
bd_builder_take_warning (BdBuilder *self, BdDiagnostic *warning)
{
  bd_diagnostics_add_limited (self->profile->storage->warnings, warning);
  bd_diagnostic_free (warning);
}

void
bd_builder_warn (BdBuilder *self, const char *signature, ...)
{
  va_list arguments;

  va_start (arguments, signature);
  bd_builder_take_warning (self, bd_diagnostic_new_valist (signature, arguments));
  va_end (arguments);
}

BdStringId
bd_builder_add_slice (BdBuilder *self, BdSlice text)
{
  BdInterner *strings = &self->profile->strings;
  BdStringId id = bd_interner_find (strings, text);

  if (G_LIKELY (id != BD_NONE))
    return id;

  g_autofree char *repaired = NULL;

  if (!g_utf8_validate_len (text.data, text.len, NULL))
    {
      repaired = g_utf8_make_valid (text.data, (gssize) text.len);
      text = bd_slice_from_string (repaired);
    }

  id = bd_interner_add (strings, &self->allocator, text);
  return id != BD_NONE ? id : 0;
}

BdStringId
bd_builder_add_string (BdBuilder *self, const char *text)
{
  return bd_builder_add_slice (self, bd_slice_from_string (text));
}

BdStringId
bd_builder_add_number (BdBuilder *self, gint64 number)
{
  char text[24];

  g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, number);
  return bd_builder_add_string (self, text);
}

BdSlice
bd_builder_get_string (const BdBuilder *self, BdStringId id)
{
  const BdInterner *strings = &self->profile->strings;

  return id < bd_interner_get_size (strings) ? bd_interner_get (strings, id) : BD_SLICE_EMPTY;
}

BdPayloadId
bd_builder_add_payload (BdBuilder *self, BdSlice json)
{
  return bd_payload_store_add (&self->payloads, &self->allocator, json);
}

BdPayloadId
bd_builder_join_payloads (BdBuilder *self, BdPayloadId first, BdPayloadId second)
{
  return bd_payload_store_join (&self->payloads, &self->allocator, first, second);
}

BdSlice
bd_builder_get_payload (const BdBuilder *self, BdPayloadId id)
{
  return bd_payload_store_get (&self->payloads, id);
}

const char *
bd_builder_get_payload_text (const BdBuilder *self, BdPayloadId id)
{
  return id != 0 && id < self->payloads.bytes.len ? (const char *) self->payloads.bytes.items + id
                                                  : "";
}

BdIndexColumn *
bd_builder_get_payload_strings (BdBuilder *self)
{
  return &self->payload_strings;
}

BdCategoryIndex
bd_builder_add_category (BdBuilder *self, BdStringId name, BdRole role)
{
  return intern_category (self, &(BdCategory){ name, role });
}

BdLibraryIndex
bd_builder_add_library (BdBuilder *self, const BdLibrary *library)
{
  guint32 n_before = self->libraries.rows.len;
  BdLibraryIndex index = intern_library (self, library);

  if (index == n_before && self->library_added != NULL)
    self->library_added (self, library, self->library_added_data);

  return index;
}

void
bd_builder_add_page (BdBuilder *self, const BdWebPage *page)
{
  intern_page (self, page);
}

void
bd_builder_watch_libraries (BdBuilder *self, BdLibraryFunc func, gpointer data)
{
  self->library_added = func;
  self->library_added_data = data;
}

BdFunctionIndex
bd_builder_add_function (BdBuilder *self, const BdFunction *function)
{
  BdFunction named = *function;

  if (named.name == 0)
    named.name = bd_builder_add_string (self, "(anonymous)");

  return intern_function (self, &named);
}

BdFrameIndex
bd_builder_add_frame (BdBuilder *self, const BdFrame *frame)
{
  return intern_frame (self, frame);
}

BdFrameIndex
bd_builder_add_plain_frame (BdBuilder *self, const BdFunction *function, BdCategoryIndex category)
{
  BdFrame frame = { .function = bd_builder_add_function (self, function), .category = category };

  return intern_frame (self, &frame);
}

BdStackIndex
bd_builder_add_stack (BdBuilder *self, BdStackIndex parent, BdFrameIndex frame)
{
  return bd_prefix_tree_add (&self->stacks, &self->allocator, parent, frame);
}

BdFunction
bd_builder_get_function (const BdBuilder *self, BdFunctionIndex function)
{
  return function < self->functions.rows.len ? self->functions.rows.items[function]
                                             : (BdFunction){ 0 };
}

BdFrame
bd_builder_get_frame (const BdBuilder *self, BdFrameIndex frame)
{
  return frame < self->frames.rows.len ? self->frames.rows.items[frame] : (BdFrame){ 0 };
}

BdStackIndex
bd_builder_get_stack_parent (const BdBuilder *self, BdStackIndex stack)
{
  return stack < self->stacks.parents.len ? self->stacks.parents.items[stack] : BD_NONE;
}

BdFrameIndex
bd_builder_get_stack_frame (const BdBuilder *self, BdStackIndex stack)
{
  return stack < self->stacks.keys.len ? self->stacks.keys.items[stack] : BD_NONE;
}

G_GNUC_PRINTF (2, 3)
static void
fail_past_limit (BdBuilder *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  bd_allocator_fail (&self->allocator, cause);
}

BdMetricIndex
bd_builder_add_metric (BdBuilder *self, const char *id, BdUnit unit)
{
  static const char *const unit_names[] = {
    [BD_UNIT_NONE] = "none",   [BD_UNIT_COUNT] = "count", [BD_UNIT_NS] = "ns",
    [BD_UNIT_BYTES] = "bytes", [BD_UNIT_OTHER] = "",
  };
  BdStringId name = bd_builder_add_string (self, id);
  BdMetricIndex metric = bd_id_map_get (&self->metric_ids, 0, name);

  if (metric != BD_NONE)
    return metric;
  if (self->metrics.len == BD_BUILDER_MAX_METRICS)
    fail_past_limit (self, _ ("there are more than %d kinds of samples"), BD_BUILDER_MAX_METRICS);

  BdMetric row = { name, unit, bd_builder_add_string (self, unit_names[unit]) };

  metric = self->metrics.len;
  bd_column_append (&self->allocator, &self->metrics, row);
  bd_id_map_set (&self->metric_ids, &self->allocator, 0, name, metric);
  return metric;
}

void
bd_builder_set_metric_unit_name (BdBuilder *self, BdMetricIndex metric, const char *unit_name)
{
  if (metric < self->metrics.len)
    self->metrics.items[metric].unit_name = bd_builder_add_string (self, unit_name);
}

void
bd_builder_set_metric_alias (BdBuilder *self, BdMetricIndex metric, const char *alias)
{
  if (metric < self->metrics.len)
    self->metrics.items[metric].alias = bd_builder_add_string (self, alias);
}

void
bd_builder_take_metric_note (BdBuilder *self, BdMetricIndex metric, BdDiagnostic *note)
{
  if (metric < self->metrics.len && note != NULL)
    self->metrics.items[metric].note_json =
        bd_builder_add_string (self, bd_diagnostic_get_json (note));
  bd_diagnostic_free (note);
}

void
bd_builder_set_metric_note (BdBuilder *self, BdMetricIndex metric, const char *signature)
{
  bd_builder_take_metric_note (self, metric, bd_diagnostic_new_plain (signature));
}

void
bd_builder_set_default_metric (BdBuilder *self, BdMetricIndex metric)
{
  self->default_metric = metric;
}

BdProcessIndex
bd_builder_add_process (BdBuilder *self, BdStringId pid, BdStringId name)
{
  BdStringId name_key = pid == 0 ? name : 0;
  BdProcessIndex index = bd_id_map_get (&self->process_ids, pid, name_key);

  if (index == BD_NONE)
    {
      if (!bd_column_reserve (&self->allocator, &self->processes, 1))
        return 0;

      index = self->processes.len++;
      self->processes.items[index] = (BdProcess){ pid, name };
      bd_id_map_set (&self->process_ids, &self->allocator, pid, name_key, index);
    }
  else if (name != 0)
    self->processes.items[index].name = name;

  return index;
}

BdProcess *
bd_builder_get_process (BdBuilder *self, BdProcessIndex process)
{
  return &self->processes.items[process];
}

/* The site keeps its scheme, by which stripping knows it for a URL. Any titles in brackets stay
 * last, since stripping looks for them there.
 */
void
bd_builder_name_process_after_site (BdBuilder *self, BdProcessIndex process, const char *url)
{
  g_autofree char *scheme = NULL;
  g_autofree char *host = NULL;

  /* Only the start is parsed, since browsers allow more in a path than GLib does. */
  const char *slashes = strstr (url, "://");
  g_autofree char *start = g_strndup (
      url, slashes != NULL ? (gsize) (slashes + 3 - url) + strcspn (slashes + 3, "/?#^") : 0);

  if (!g_uri_split_network (start, G_URI_FLAGS_NONE, &scheme, &host, NULL, NULL) || *host == '\0')
    return;

  g_autofree char *site = g_uri_join (G_URI_FLAGS_NONE, scheme, NULL, host, -1, "", NULL, NULL);
  const char *old = bd_builder_get_string (self, self->processes.items[process].name).data;
  const char *titles = strstr (old, " (");
  int n_kept = (int) (titles != NULL ? (gsize) (titles - old) : strlen (old));
  g_autofree char *name =
      g_strdup_printf ("%.*s%s%s%s", n_kept, old, n_kept > 0 ? ": " : "", site, old + n_kept);

  self->processes.items[process].name = bd_builder_add_string (self, name);
}

static void
lend_thread_names (BdBuilder *self, gboolean are_main)
{
  for (guint i = 0; i < self->tracks->len; i++)
    {
      const BdTrackBuilder *track = self->tracks->pdata[i];

      if (track->kind == BD_TRACK_THREAD && track->process != 0 && !track->is_main == !are_main &&
          self->processes.items[track->process].name == 0)
        self->processes.items[track->process].name = track->name;
    }
}

void
bd_builder_name_processes_after_threads (BdBuilder *self)
{
  lend_thread_names (self, TRUE);
  lend_thread_names (self, FALSE);
}

BdTrackBuilder *
bd_builder_add_track (BdBuilder *self)
{
  if (self->tracks->len == BD_BUILDER_MAX_TRACKS)
    {
      fail_past_limit (self, _ ("there are more than %d threads"), BD_BUILDER_MAX_TRACKS);
      return self->spare_track;
    }

  BdTrackBuilder *track = bd_track_builder_new (self->tracks->len);

  g_ptr_array_add (self->tracks, track);
  return track;
}

BdCounterBuilder *
bd_builder_add_counter (BdBuilder *self)
{
  if (self->counters->len == BD_BUILDER_MAX_TRACKS)
    {
      fail_past_limit (self, _ ("there are more than %d counters"), BD_BUILDER_MAX_TRACKS);
      return self->spare_counter;
    }

  BdCounterBuilder *counter = g_new0 (BdCounterBuilder, 1);

  counter->track = BD_NONE;
  g_ptr_array_add (self->counters, counter);
  return counter;
}

BdTrackBuilder *
bd_builder_ensure_track (BdBuilder *self, BdProcessIndex process, BdStringId tid)
{
  BdTrackIndex index = bd_id_map_get (&self->track_ids, process, tid);

  if (index != BD_NONE)
    return self->tracks->pdata[index];

  BdTrackBuilder *track = bd_builder_add_track (self);

  track->process = process;
  track->tid = tid;
  bd_id_map_set (&self->track_ids, &self->allocator, process, tid, track->index);
  return track;
}

guint32
bd_builder_get_n_frames (const BdBuilder *self)
{
  return self->frames.rows.len;
}

guint32
bd_builder_get_n_tracks (const BdBuilder *self)
{
  return self->tracks->len;
}

BdTrackBuilder *
bd_builder_get_track (BdBuilder *self, BdTrackIndex track)
{
  return track < self->tracks->len ? self->tracks->pdata[track] : self->spare_track;
}

gboolean
bd_builder_add_marker_schema (BdBuilder *self, const BdMarkerSchema *schema)
{
  if (bd_id_map_get (&self->schema_types, 0, schema->type) != BD_NONE)
    return FALSE;

  bd_id_map_set (&self->schema_types, &self->allocator, 0, schema->type, self->marker_schemas.len);
  bd_column_append (&self->allocator, &self->marker_schemas, *schema);
  return TRUE;
}

void
bd_builder_add_marker_field (BdBuilder *self, const BdMarkerField *field)
{
  bd_column_append (&self->allocator, &self->marker_fields, *field);
}

static void
move_payloads (BdBuilder *to, BdBuilder *from)
{
  to->payloads = from->payloads;
  memset (&from->payloads, 0, sizeof from->payloads);
}

BdBuilder *
bd_builder_split (BdBuilder *self)
{
  BdBuilder *side = bd_builder_new ();

  move_payloads (side, self);
  return side;
}

void
bd_builder_rejoin (BdBuilder *self, BdBuilder *side, BdIndexColumn *strings)
{
  move_payloads (self, side);
  if (bd_allocator_failed (&side->allocator))
    bd_allocator_fail (&self->allocator, side->allocator.error->message);

  for (BdStringId id = 0; id < bd_interner_get_size (&side->profile->strings); id++)
    bd_column_append (&self->allocator, strings,
                      bd_builder_add_slice (self, bd_builder_get_string (side, id)));

  bd_builder_free (side);
}
