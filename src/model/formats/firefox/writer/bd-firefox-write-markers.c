#include "formats/firefox/writer/bd-firefox-writer.h"

#include "formats/firefox/bd-firefox-payload.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-marker-ref.h"

#define US_PER_MS 1000
#define PERCENT 100

/* Goes through the members of an object, and tells where each stands. */
typedef struct
{
  BdInput input;
  BdJson json;
  const char *start; /* before any comma */
  BdSlice key;       /* as it is written */
  BdSlice value;
} Members;

static void
members_init (Members *self, BdSlice object)
{
  bd_input_init_for_slice (&self->input, object);
  bd_json_init (&self->json, &self->input);
  bd_json_enter_object (&self->json);
}

static void
members_clear (Members *self)
{
  bd_json_clear (&self->json);
  bd_input_clear (&self->input);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Members, members_clear)

static gboolean
members_next (Members *self)
{
  self->start = self->input.pos;
  if (!bd_json_next_member (&self->json, &self->key))
    return FALSE;

  self->value = bd_json_read_raw (&self->json);
  return !bd_json_failed (&self->json);
}

static void
add_indexed_key (BdFirefoxWriter *self, BdAllocator *allocator, BdStringId type, BdSlice key)
{
  bd_id_map_set (&self->indexed, allocator, type, 0, TRUE);
  bd_id_map_set (&self->indexed, allocator, type, bd_hash_bytes (key), TRUE);
}

void
bd_firefox_find_indexed_keys (BdFirefoxWriter *self, BdAllocator *allocator)
{
  const BdProfile *profile = self->profile;

  for (guint32 i = 0; i < profile->n_marker_fields; i++)
    if (profile->marker_fields[i].is_string_index)
      add_indexed_key (self, allocator, profile->marker_fields[i].type,
                       bd_interner_get (&profile->strings, profile->marker_fields[i].key));

  /* No schema tells of this one. */
  add_indexed_key (self, allocator, bd_profile_find_string (profile, "CompositorScreenshot"),
                   bd_slice_from_string ("url"));
}

/* Returns the string that a member refers to, or BD_NONE if it is no such member. */
static BdStringId
find_indexed_string (const BdFirefoxWriter *self,
                     const BdTrack *track,
                     BdStringId type,
                     const Members *member)
{
  if (!g_ascii_isdigit (member->value.data[0]) ||
      bd_id_map_get (&self->indexed, type, bd_hash_bytes (member->key)) == BD_NONE)
    return BD_NONE;

  gint64 index = bd_json_path_get_int (member->value, "", BD_NONE);

  return index < track->n_payload_strings ? track->payload_strings[index] : 0;
}

void
bd_firefox_mark_markers (BdFirefoxWriter *self, const BdTrack *track)
{
  for (guint32 i = 0; i < track->n_spans; i++)
    bd_renumbering_mark (&self->reach.stacks, track->spans[i].stack);

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];

      bd_renumbering_mark (&self->reach.stacks, marker->stack);
      bd_renumbering_mark (&self->strings, marker->name);
      if (marker->payload == 0 || bd_id_map_get (&self->indexed, marker->type, 0) == BD_NONE)
        continue;

      g_auto (Members) member;

      members_init (&member, bd_profile_get_payload (self->profile, marker->payload));
      while (members_next (&member))
        bd_renumbering_mark (&self->strings,
                             find_indexed_string (self, track, marker->type, &member));
    }
}

static BdMarker
get_row (const BdFirefoxWriter *self, const BdTrack *track, guint32 row)
{
  if (row < track->n_markers)
    return track->markers[row];

  BdMarker marker = bd_span_to_marker (&track->spans[row - track->n_markers], track, self->profile);

  /* The `backdraft` key has these, in far fewer bytes. */
  marker.stack = BD_NONE;
  marker.flags = 0;
  return marker;
}

/* Readers join an end to an earlier start of its name, so no end may follow one. */
static void
write_phase (BdJsonWriter *json, BdMarkerFlags flags, gboolean *has_start)
{
  BdFirefoxPhase phase = BD_FIREFOX_INTERVAL;

  if (flags == BD_MARKER_INSTANT)
    phase = BD_FIREFOX_INSTANT;
  else if (flags == BD_MARKER_NO_END)
    phase = BD_FIREFOX_START;
  else if (flags == BD_MARKER_NO_START && !*has_start)
    phase = BD_FIREFOX_END;

  *has_start |= phase == BD_FIREFOX_START;
  bd_write_index (json, phase);
}

/* The Firefox Profiler expects both times of a network marker, whatever its phase. */
static void
write_end (BdJsonWriter *json, BdMarker marker, BdStringId network)
{
  if (marker.flags == BD_MARKER_INSTANT && marker.type != network)
    bd_json_writer_add_null (json, NULL);
  else
    bd_json_writer_add_scaled (json, NULL, marker.end_ns, BD_MS_DECIMALS);
}

void
bd_firefox_write_marker_columns (const BdFirefoxWriter *self,
                                 BdJsonWriter *json,
                                 const BdTrack *track)
{
  BdStringId network = bd_profile_find_string (self->profile, "Network");
  guint32 n = track->n_markers + track->n_spans;
  gboolean has_start = FALSE;

  bd_json_writer_add_uint (json, "length", n);
  BD_WRITE_COLUMN (json, "name", n,
                   bd_write_string_index (self, json, get_row (self, track, row).name));
  BD_WRITE_COLUMN (json, "category", n, bd_write_index (json, get_row (self, track, row).category));
  BD_WRITE_COLUMN (
      json, "phase", n,
      write_phase (json, get_row (self, track, row).flags & ~BD_MARKER_MEASURE, &has_start));
  BD_WRITE_COLUMN (
      json, "startTime", n,
      bd_json_writer_add_scaled (json, NULL, get_row (self, track, row).start_ns, BD_MS_DECIMALS));
  BD_WRITE_COLUMN (json, "endTime", n, write_end (json, get_row (self, track, row), network));
}

/* One element of `data` on its way out. */
typedef struct
{
  const BdFirefoxWriter *writer;
  BdOutput *output;
  const BdTrack *track;
  BdMarker marker;
  BdSlice type;
  BdSlice text;
} Payload;

static void
write_wrapped (const Payload *self)
{
  BdJsonWriter json = bd_json_writer (self->output);

  bd_json_writer_begin_object (&json, NULL);
  bd_json_writer_add_string (&json, "type", BD_SAVED_WRAPPER_TYPE);
  if (self->type.len > 0)
    bd_json_writer_add_slice (&json, BD_SAVED_TYPE_KEY, self->type);
  if (self->text.len > 0)
    bd_json_writer_add_slice (&json, BD_SAVED_DETAILS_KEY, self->text);

  /* The Firefox Profiler tells the markers of private windows by this. */
  gint64 window = self->writer->profile->n_pages > 0
                      ? bd_json_path_get_int (self->text, "innerWindowID", 0)
                      : 0;

  if (window != 0)
    bd_json_writer_add_int (&json, "innerWindowID", window);

  if (self->marker.stack != BD_NONE)
    {
      bd_json_writer_begin_object (&json, "cause");
      bd_json_writer_add_uint (
          &json, "stack", bd_renumbering_get (&self->writer->reach.stacks, self->marker.stack));
      bd_json_writer_end_object (&json);
    }
  bd_json_writer_end_object (&json);
}

/* Importing left `{"time":MS}` or `{}` where the stack was. */
static void
write_cause (const Payload *self, BdSlice cause)
{
  BdJsonWriter json = bd_json_writer (self->output);

  bd_output_print (self->output, "{\"stack\":");
  bd_write_stack (self->writer, &json, self->marker.stack);
  if (cause.data[1] != '}')
    bd_output_put (self->output, ',');
  bd_output_write (self->output, (BdSlice){ cause.data + 1, cause.len - 1 });
}

/* Copies a payload, with its stack put back and its strings renumbered. */
static void
write_rewritten (const Payload *self)
{
  const char *copied_to = self->text.data;
  gboolean has_cause = FALSE;
  g_auto (Members) member;

  for (members_init (&member, self->text); members_next (&member);)
    {
      BdStringId string =
          find_indexed_string (self->writer, self->track, self->marker.type, &member);
      gboolean is_cause = bd_slice_is (member.key, "cause") && member.value.data[0] == '{';
      BdJsonWriter json = bd_json_writer (self->output);

      if (string == BD_NONE && !is_cause)
        continue;

      /* A start joined to its end may have two, and the marker has the stack of one. */
      gboolean is_repeat = is_cause && has_cause;

      bd_output_write (self->output,
                       bd_slice_between (copied_to, is_repeat ? member.start : member.value.data));
      copied_to = bd_slice_end (member.value);
      has_cause |= is_cause;

      if (!is_cause)
        bd_write_string_index (self->writer, &json, string);
      else if (!is_repeat)
        write_cause (self, member.value);
    }

  bd_output_write (self->output, bd_slice_between (copied_to, bd_slice_end (self->text)));
}

static void
write_phase_times (BdJsonWriter *json, BdSlice times_ms)
{
  g_auto (Members) member;

  bd_json_writer_begin_object (json, "phase_times");
  for (members_init (&member, times_ms); members_next (&member);)
    {
      g_autofree char *key = bd_slice_dup (member.key);

      bd_json_writer_add_double (json, key,
                                 bd_json_path_get_double (member.value, "", 0) * US_PER_MS);
    }
  bd_json_writer_end_object (json);
}

/* Processing a raw profile changes the names and units of a GC's timings. */
static void
write_raw_gc (const Payload *self)
{
  BdJsonWriter json = bd_json_writer (self->output);
  g_auto (Members) member;

  bd_json_writer_begin_object (&json, NULL);
  bd_json_writer_add_slice (&json, "type", self->type);
  bd_json_writer_begin_object (&json, "timings");
  for (members_init (&member, bd_json_path_find (self->text, "timings")); members_next (&member);)
    {
      g_autofree char *key = bd_slice_dup (member.key);

      if (g_str_equal (key, "totals") || g_str_equal (key, "times"))
        write_phase_times (&json, member.value);
      else if (g_str_has_prefix (key, "mmu_"))
        bd_json_writer_add_double (&json, key,
                                   bd_json_path_get_double (member.value, "", 0) / PERCENT);
      else
        bd_json_writer_add_raw (&json, key, member.value);
    }
  bd_json_writer_end_object (&json);
  bd_json_writer_add_slice (&json, BD_SAVED_DETAILS_KEY, self->text);
  bd_json_writer_end_object (&json);
}

static gboolean
states_its_type (const Payload *self)
{
  static const char opener[] = "{\"type\":\"";
  gsize end = strlen (opener) + self->type.len;

  if (bd_slice_has_prefix (self->text, opener) && self->text.len > end &&
      self->text.data[end] == '"')
    return memcmp (self->text.data + strlen (opener), self->type.data, self->type.len) == 0;

  BdSlice stated = bd_json_path_find (self->text, "type");

  return stated.len == self->type.len + 2 && stated.data[0] == '"' &&
         memcmp (stated.data + 1, self->type.data, self->type.len) == 0;
}

/* Tells whether reading the payload as one of Firefox's gives this marker back. */
static gboolean
is_native (const Payload *self, gboolean has_objects, gboolean is_gc)
{
  if (self->type.len == 0 || self->text.len == 0 || !states_its_type (self) ||
      bd_slice_is (self->type, BD_SAVED_WRAPPER_TYPE) ||
      bd_slice_is (self->type, "JS allocation") || bd_slice_is (self->type, "Native allocation") ||
      (is_gc && bd_json_path_find (self->text, BD_SAVED_DETAILS_KEY).len > 0))
    return FALSE;

  return self->marker.stack == BD_NONE ||
         (has_objects && bd_slice_has_prefix (bd_json_path_find (self->text, "cause"), "{"));
}

static void
write_payload (const Payload *self)
{
  gboolean has_objects =
      self->text.len > 0 && memchr (self->text.data + 1, '{', self->text.len - 1);
  gboolean is_gc = bd_slice_is (self->type, "GCMajor") || bd_slice_is (self->type, "GCSlice");

  if (self->text.len == 0 && self->type.len == 0 && self->marker.stack == BD_NONE)
    bd_output_print (self->output, "null");
  else if (!is_native (self, has_objects, is_gc))
    write_wrapped (self);
  else if (is_gc && self->marker.stack == BD_NONE &&
           (bd_json_path_find (self->text, "timings.totals").len > 0 ||
            bd_json_path_find (self->text, "timings.times").len > 0))
    write_raw_gc (self);
  else if (has_objects || bd_id_map_get (&self->writer->indexed, self->marker.type, 0) != BD_NONE)
    write_rewritten (self);
  else
    bd_output_write (self->output, self->text);
}

void
bd_firefox_write_payloads (const BdFirefoxWriter *self,
                           BdOutput *output,
                           const BdTrack *track,
                           guint32 first,
                           guint32 end)
{
  for (guint32 row = first; row < end; row++)
    {
      Payload payload = { self, output, track, get_row (self, track, row) };

      payload.type = bd_interner_get (&self->profile->strings, payload.marker.type);
      payload.text = bd_profile_get_payload (self->profile, payload.marker.payload);
      if (row > 0)
        bd_output_put (output, ',');
      write_payload (&payload);
    }
}
