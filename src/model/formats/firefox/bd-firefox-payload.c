#include "formats/firefox/bd-firefox-payload.h"

#include "base/bd-number.h"
#include "base/bd-short-number.h"
#include "formats/firefox/bd-firefox-table.h"

#define MS_DECIMALS 6
#define TYPE_OPENER "{\"type\":\""
#define CAUSE_KEY "\"cause\":"

typedef struct
{
  BdAllocator *allocator;
  BdByteColumn *bytes;
  const char *copied_to; /* how far the original has been dealt with */
} Rewrite;

static const BdSlice network_times[] = {
  BD_SLICE_LITERAL ("startTime"),       BD_SLICE_LITERAL ("endTime"),
  BD_SLICE_LITERAL ("fetchStart"),      BD_SLICE_LITERAL ("domainLookupStart"),
  BD_SLICE_LITERAL ("domainLookupEnd"), BD_SLICE_LITERAL ("connectStart"),
  BD_SLICE_LITERAL ("tcpConnectEnd"),   BD_SLICE_LITERAL ("secureConnectionStart"),
  BD_SLICE_LITERAL ("connectEnd"),      BD_SLICE_LITERAL ("requestStart"),
  BD_SLICE_LITERAL ("responseStart"),   BD_SLICE_LITERAL ("responseEnd"),
};

/* Payloads are free-form, so a value of another kind than expected is no fault. */
static gboolean
enter_if (BdJson *json, BdJsonKind kind)
{
  if (bd_json_peek (json) == kind)
    return kind == BD_JSON_OBJECT ? bd_json_enter_object (json) : bd_json_enter_array (json);

  bd_json_skip (json);
  return FALSE;
}

static gint64
read_number (BdJson *json, guint decimals, gint64 fallback)
{
  if (bd_json_peek (json) != BD_JSON_NUMBER)
    {
      bd_json_skip (json);
      return fallback;
    }

  gint64 value = bd_json_read_scaled (json, decimals, fallback);

  return value > -BD_TIME_LIMIT && value < BD_TIME_LIMIT ? value : fallback;
}

static guint32
read_index (BdJson *json)
{
  gint64 index = read_number (json, 0, -1);

  return index < 0 ? BD_NONE : (guint32) MIN (index, BD_NONE - 1);
}

static void
read_first_row (BdFirefoxPayload *self, BdJson *json)
{
  /* In every version, and from every writer, a sample begins with its stack and its time. */
  for (guint position = 0; bd_json_next_element (json); position++)
    if (position == 0)
      self->stack = read_index (json);
    else if (position == 1)
      self->cause_time_ns = read_number (json, MS_DECIMALS, BD_NO_TIME);
    else
      bd_json_skip (json);
}

static void
read_sample_table (BdFirefoxPayload *self, BdJson *json)
{
  BdSlice key;

  while (bd_json_next_member (json, &key))
    if (!bd_slice_is (key, "data"))
      bd_json_skip (json);
    else if (enter_if (json, BD_JSON_ARRAY))
      for (guint row = 0; bd_json_next_element (json); row++)
        {
          if (row > 0)
            bd_json_skip (json);
          else if (enter_if (json, BD_JSON_ARRAY))
            read_first_row (self, json);
        }
}

/* Reads a processed `cause`, or a raw `stack`, which is a thread with a single sample. Returns
 * FALSE for an object that only shares their name.
 */
static gboolean
read_stack (BdFirefoxPayload *self, BdJson *json, gboolean is_cause)
{
  gboolean is_stack = FALSE;
  BdSlice key;

  while (bd_json_next_member (json, &key))
    if (!is_cause && bd_slice_is (key, "samples"))
      {
        is_stack = enter_if (json, BD_JSON_OBJECT);
        if (is_stack)
          {
            read_sample_table (self, json);
            bd_json_leave (json);
            break;
          }
      }
    else if (is_cause && bd_slice_is (key, "stack"))
      {
        is_stack = TRUE;
        self->stack = read_index (json);
      }
    else if (is_cause && bd_slice_is (key, "time"))
      {
        is_stack = TRUE;
        self->cause_time_ns = read_number (json, MS_DECIMALS, BD_NO_TIME);
      }
    else
      bd_json_skip (json);

  return is_stack;
}

static void
read_type (BdFirefoxPayload *self, BdJson *json)
{
  BdSlice value = bd_json_read_raw (json);

  if (value.len >= 2 && value.data[0] == '"')
    self->type = (BdSlice){ value.data + 1, value.len - 2 };
}

static void
read_members (BdFirefoxPayload *self, gboolean may_have_stack)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  BdSlice key;

  bd_input_init_for_slice (&input, self->text);
  bd_json_init (&json, &input);
  bd_json_enter_object (&json);

  for (const char *start = input.pos; bd_json_next_member (&json, &key); start = input.pos)
    {
      gboolean is_cause = bd_slice_is (key, "cause");

      if (bd_slice_is (key, "type"))
        read_type (self, &json);
      else if (!may_have_stack || (!is_cause && !bd_slice_is (key, "stack")))
        bd_json_skip (&json);
      else if (enter_if (&json, BD_JSON_OBJECT) && read_stack (self, &json, is_cause) &&
               !bd_json_failed (&json))
        {
          self->stack_member = bd_slice_between (memchr (start, '"', input.pos - start), input.pos);
          may_have_stack = FALSE;
        }

      if (self->type.len > 0 && !may_have_stack)
        break;
    }
}

/* Most payloads are flat and begin with their type, so they need no parser. */
static gboolean
take_leading_type (BdFirefoxPayload *self)
{
  if (!bd_slice_has_prefix (self->text, TYPE_OPENER))
    return FALSE;

  const char *start = self->text.data + strlen (TYPE_OPENER);
  const char *quote = memchr (start, '"', (gsize) (bd_slice_end (self->text) - start));

  if (quote == NULL || quote[-1] == '\\')
    return FALSE;

  self->type = bd_slice_between (start, quote);
  return TRUE;
}

/* Returns the byte after @text, or NULL if that is not at @pos or @pos is NULL. */
G_ALWAYS_INLINE static inline const char *
skip_text (const char *pos, const char *text)
{
  return pos != NULL && memcmp (pos, text, strlen (text)) == 0 ? pos + strlen (text) : NULL;
}

/* Nor does a cause that is written as the Firefox Profiler does it. @brace is the first inside the
 * payload, and comes after the type.
 */
static gboolean
take_usual_cause (BdFirefoxPayload *self, const char *brace)
{
  const char *key = brace - strlen (CAUSE_KEY);
  const char *pos = skip_text (key - 1, "," CAUSE_KEY "{\"tid\":");
  guint64 tid, time_ns, stack;

  if (pos == NULL ||
      (pos = skip_text (bd_short_number_scan_integer (pos, &tid), ",\"time\":")) == NULL ||
      (pos = skip_text (bd_short_number_scan_millionths (pos, &time_ns), ",\"stack\":")) == NULL ||
      (pos = skip_text (bd_short_number_scan_integer (pos, &stack), "}")) == NULL)
    return FALSE;

  self->stack = (guint32) stack;
  self->cause_time_ns = (gint64) time_ns;
  self->stack_member = bd_slice_between (key, pos);
  return TRUE;
}

BdFirefoxPayload
bd_firefox_payload_parse (BdSlice text)
{
  BdFirefoxPayload self = { text, BD_SLICE_EMPTY, BD_NONE, BD_SLICE_EMPTY, BD_NO_TIME };

  if (!bd_slice_has_prefix (text, "{"))
    return self;

  const char *brace = memchr (text.data + 1, '{', text.len - 1);

  if (!take_leading_type (&self) || (brace != NULL && !take_usual_cause (&self, brace)))
    read_members (&self, brace != NULL);

  return self;
}

G_ALWAYS_INLINE static inline void
append (Rewrite *rewrite, BdSlice text)
{
  bd_column_extend (rewrite->allocator, rewrite->bytes, text.data, text.len);
}

static void
append_milliseconds (Rewrite *rewrite, gint64 time_ns)
{
  char buffer[24];
  char *pos = buffer + sizeof buffer;
  guint64 whole = (guint64) ABS (time_ns) / 1000000;
  guint32 fraction = (guint32) (ABS (time_ns) % 1000000);

  for (guint place = 0; place < MS_DECIMALS; place++, fraction /= 10)
    *--pos = (char) ('0' + fraction % 10);
  *--pos = '.';

  do
    *--pos = (char) ('0' + whole % 10);
  while ((whole /= 10) > 0);

  if (time_ns < 0)
    *--pos = '-';

  append (rewrite, bd_slice_between (pos, buffer + sizeof buffer));
}

/* Copies the original up to @part, and passes over that. */
static void
cut_out (Rewrite *rewrite, BdSlice part)
{
  append (rewrite, bd_slice_between (rewrite->copied_to, part.data));
  rewrite->copied_to = bd_slice_end (part);
}

static void
rewrite_stack (const BdFirefoxPayload *self, Rewrite *rewrite, gint64 shift_ns)
{
  cut_out (rewrite, self->stack_member);
  append (rewrite, bd_slice_from_string ("\"cause\":{"));
  if (self->cause_time_ns != BD_NO_TIME)
    {
      append (rewrite, bd_slice_from_string ("\"time\":"));
      append_milliseconds (rewrite, self->cause_time_ns + shift_ns);
    }
  append (rewrite, bd_slice_from_string ("}"));
}

static void
rewrite_times (const BdFirefoxPayload *self, Rewrite *rewrite, gsize n_keys, gint64 shift_ns)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  BdSlice key;

  bd_input_init_for_slice (&input, self->text);
  bd_json_init (&json, &input);
  bd_json_enter_object (&json);

  for (gsize n_found = 0; n_found < n_keys && bd_json_next_member (&json, &key);)
    {
      gboolean is_time = FALSE;
      gint64 time_ns;

      for (gsize i = 0; i < n_keys && !is_time; i++)
        is_time = bd_slice_equal (key, network_times[i]);

      BdSlice value = bd_json_read_raw (&json);

      if (!is_time || bd_number_scan_scaled (value, MS_DECIMALS, &time_ns) == 0 ||
          ABS (time_ns) >= BD_TIME_LIMIT)
        continue;

      if (self->stack_member.len > 0 && self->stack_member.data >= rewrite->copied_to &&
          self->stack_member.data < value.data)
        rewrite_stack (self, rewrite, shift_ns);
      if (value.data < rewrite->copied_to)
        continue;

      cut_out (rewrite, value);
      append_milliseconds (rewrite, time_ns + shift_ns);
      n_found++;
    }
}

gsize
bd_firefox_payload_count_times (BdSlice type)
{
  if (bd_slice_is (type, "Network"))
    return G_N_ELEMENTS (network_times);

  /* It has the first two. */
  return bd_slice_is (type, "IPC") ? 2 : 0;
}

BdPayloadId
bd_firefox_payload_add (const BdFirefoxPayload *self,
                        BdBuilder *builder,
                        gint64 shift_ns,
                        BdByteColumn *scratch)
{
  gsize n_time_keys = shift_ns != 0 ? bd_firefox_payload_count_times (self->type) : 0;

  if (n_time_keys == 0 && self->stack_member.len == 0)
    return bd_builder_add_payload (builder, self->text);

  Rewrite rewrite = { bd_builder_get_allocator (builder), scratch, self->text.data };

  scratch->len = 0;
  if (n_time_keys > 0)
    rewrite_times (self, &rewrite, n_time_keys, shift_ns);
  if (self->stack_member.len > 0 && self->stack_member.data >= rewrite.copied_to)
    rewrite_stack (self, &rewrite, shift_ns);
  append (&rewrite, bd_slice_between (rewrite.copied_to, bd_slice_end (self->text)));

  if (bd_allocator_failed (rewrite.allocator))
    return 0;

  return bd_builder_add_payload (builder, (BdSlice){ (const char *) scratch->items, scratch->len });
}
