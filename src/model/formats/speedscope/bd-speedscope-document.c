#include "config.h"

#include "formats/speedscope/bd-speedscope-document.h"

#include <glib/gi18n.h>

#include "base/bd-number.h"
#include "formats/bd-preamble.h"

#define MAX_DECIMALS 9

static const gint64 powers_of_ten[MAX_DECIMALS + 1] = {
  1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000,
};

static const struct
{
  const char *name;
  BdUnit unit;
  guint decimals;
} units[] = {
  { "none", BD_UNIT_NONE, 0 },       { "bytes", BD_UNIT_BYTES, 0 },
  { "nanoseconds", BD_UNIT_NS, 0 },  { "microseconds", BD_UNIT_NS, 3 },
  { "milliseconds", BD_UNIT_NS, 6 }, { "seconds", BD_UNIT_NS, 9 },
};

typedef struct
{
  BdSpeedscopeDocument *document;
  BdJson *json;
  BdBuilder *builder;
  BdAllocator *allocator;
  BdSpeedscopeProfile profile; /* the one that is being read */
} Reader;

double
bd_speedscope_value_to_double (BdSpeedscopeValue value)
{
  gint64 divisor = powers_of_ten[value.decimals];
  gint64 whole = value.digits / divisor;

  return (double) whole + (double) (value.digits % divisor) / (double) divisor;
}

gint64
bd_speedscope_value_scale (BdSpeedscopeValue value, guint decimals)
{
  gint64 result;

  if (decimals < value.decimals)
    {
      gint64 divisor = powers_of_ten[value.decimals - decimals];

      result = value.digits / divisor + value.digits % divisor * 2 / divisor;
    }
  else if (__builtin_mul_overflow (value.digits, powers_of_ten[decimals - value.decimals], &result))
    result = value.digits < 0 ? G_MININT64 : G_MAXINT64;

  return CLAMP (result, -BD_TIME_LIMIT, BD_TIME_LIMIT);
}

static void
fail (Reader *self, const char *cause)
{
  bd_input_fail (self->json->input, BD_ERROR_MALFORMED, "%s", cause);
}

/* Keeps as many decimals as fit. */
static BdSpeedscopeValue
read_value (Reader *self)
{
  BdSlice text = bd_json_read_text (self->json);
  BdSpeedscopeValue value = { 0 };

  for (value.decimals = MAX_DECIMALS + 1; value.decimals-- > 0;)
    if (text.len > 0 && bd_number_scan_scaled (text, value.decimals, &value.digits) == text.len)
      return value;

  fail (self, _ ("a time or a weight is not a number, or is too large"));
  return (BdSpeedscopeValue){ 0 };
}

static guint32
read_frame_index (Reader *self)
{
  gint64 index = bd_json_read_int (self->json, -1);

  if (index < 0 || index >= BD_NONE)
    {
      fail (self, _ ("a frame's index is out of range"));
      index = 0;
    }

  self->document->n_frames_needed = MAX (self->document->n_frames_needed, (guint32) index + 1);
  return (guint32) index;
}

static void
read_each (Reader *self, void (*read_element) (Reader *self))
{
  if (bd_json_enter_array (self->json))
    while (bd_json_next_element (self->json))
      read_element (self);
}

static void
read_sample (Reader *self)
{
  guint32 node = BD_NONE;

  if (bd_json_enter_array (self->json))
    while (bd_json_next_element (self->json))
      node = bd_pending_stacks_push (&self->document->stacks, self->allocator, node,
                                     read_frame_index (self));

  bd_column_append (self->allocator, &self->profile.samples, node);
}

static void
read_weight (Reader *self)
{
  BdSpeedscopeValue weight = read_value (self);

  bd_column_append (self->allocator, &self->profile.weights, weight);
}

static void
read_event (Reader *self)
{
  BdSpeedscopeEvent event = { .frame = BD_NONE };
  gboolean has_time = FALSE;
  gboolean has_type = FALSE;
  BdSlice key;

  if (bd_json_enter_object (self->json))
    while (bd_json_next_member (self->json, &key))
      {
        if (bd_slice_is (key, "type"))
          {
            BdSlice type = bd_json_read_string (self->json);

            event.opens = bd_slice_is (type, "O");
            has_type = event.opens || bd_slice_is (type, "C");
          }
        else if (bd_slice_is (key, "at"))
          {
            event.at = read_value (self);
            has_time = TRUE;
          }
        else if (bd_slice_is (key, "frame"))
          event.frame = read_frame_index (self);
        else
          bd_json_skip (self->json);
      }

  if (!has_time || !has_type || event.frame == BD_NONE)
    fail (self, _ ("an event needs “at”, “frame” and a “type” of O or C"));

  bd_column_append (self->allocator, &self->profile.events, event);
}

static void
read_unit (Reader *self, BdSpeedscopeProfile *profile)
{
  BdSlice name = bd_json_read_string (self->json);

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (bd_slice_is (name, units[i].name))
      {
        profile->unit = units[i].unit;
        profile->unit_decimals = units[i].decimals;
        return;
      }

  fail (self, _ ("a profile's unit is not one that speedscope defines"));
}

static void
read_bound (Reader *self, BdSpeedscopeValue *bound)
{
  if (bd_json_peek (self->json) == BD_JSON_NULL)
    bd_json_skip (self->json);
  else
    *bound = read_value (self);
}

static void
read_profile_member (Reader *self, BdSpeedscopeProfile *profile, BdSlice key)
{
  BdJson *json = self->json;

  if (bd_slice_is (key, "name"))
    profile->name = bd_builder_add_slice (self->builder, bd_json_read_text (json));
  else if (bd_slice_is (key, "unit"))
    read_unit (self, profile);
  else if (bd_slice_is (key, "startValue"))
    read_bound (self, &profile->start);
  else if (bd_slice_is (key, "endValue"))
    read_bound (self, &profile->end);
  else if (bd_slice_is (key, "samples"))
    read_each (self, read_sample);
  else if (bd_slice_is (key, "weights"))
    read_each (self, read_weight);
  else if (bd_slice_is (key, "events"))
    read_each (self, read_event);
  else
    bd_json_skip (json);
}

static void
clear_profile (BdSpeedscopeProfile *profile)
{
  bd_column_clear (&profile->samples);
  bd_column_clear (&profile->weights);
  bd_column_clear (&profile->events);
}

static void
read_profile (Reader *self)
{
  BdSpeedscopeProfile *profile = &self->profile;
  BdSlice key;

  *profile = (BdSpeedscopeProfile){ .unit = BD_UNIT_NONE };
  if (bd_json_enter_object (self->json))
    while (bd_json_next_member (self->json, &key))
      read_profile_member (self, profile, key);

  if (profile->samples.len > profile->weights.len && !bd_allocator_failed (self->allocator))
    fail (self, _ ("a profile does not have one weight for each sample"));
  if (profile->samples.len > 0 && profile->events.len > 0)
    fail (self, _ ("a profile has both samples and events"));

  if (bd_json_failed (self->json) ||
      !bd_column_reserve (self->allocator, &self->document->profiles, 1))
    clear_profile (profile);
  else
    bd_column_append (self->allocator, &self->document->profiles, *profile);
}

static guint32
read_position (Reader *self)
{
  gint64 number = bd_json_read_int (self->json, 0);

  return (guint32) CLAMP (number, 0, G_MAXINT32);
}

static void
read_frame (Reader *self)
{
  BdSpeedscopeFrame frame = { 0 };
  BdSlice key;

  if (bd_json_enter_object (self->json))
    while (bd_json_next_member (self->json, &key))
      {
        if (bd_slice_is (key, "name"))
          frame.name = bd_builder_add_slice (self->builder, bd_json_read_text (self->json));
        else if (bd_slice_is (key, "file"))
          frame.file = bd_builder_add_slice (self->builder, bd_json_read_string (self->json));
        else if (bd_slice_is (key, "line"))
          frame.line = read_position (self);
        else if (bd_slice_is (key, "col"))
          {
            frame.has_column = bd_json_peek (self->json) != BD_JSON_NULL;
            frame.column = read_position (self);
          }
        else
          bd_json_skip (self->json);
      }

  if (!bd_json_failed (self->json))
    bd_column_append (self->allocator, &self->document->frames, frame);
}

static void
read_shared (Reader *self)
{
  BdSlice key;

  if (bd_json_enter_object (self->json))
    while (bd_json_next_member (self->json, &key))
      {
        if (bd_slice_is (key, "frames"))
          read_each (self, read_frame);
        else
          bd_json_skip (self->json);
      }
}

void
bd_speedscope_document_read (BdSpeedscopeDocument *self, BdJson *json, BdBuilder *builder)
{
  Reader reader = { self, json, builder, bd_builder_get_allocator (builder) };
  BdSlice key;

  if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      {
        if (bd_slice_is (key, "shared"))
          read_shared (&reader);
        else if (bd_slice_is (key, "profiles"))
          read_each (&reader, read_profile);
        else if (bd_slice_is (key, "exporter"))
          self->exporter = bd_builder_add_slice (builder, bd_json_read_text (json));
        else
          bd_json_skip (json);
      }

  bd_preamble_skip_below (json, builder);
}

void
bd_speedscope_document_clear (BdSpeedscopeDocument *self)
{
  for (guint32 i = 0; i < self->profiles.len; i++)
    clear_profile (&self->profiles.items[i]);

  bd_column_clear (&self->profiles);
  bd_column_clear (&self->frames);
  bd_pending_stacks_clear (&self->stacks);
}
