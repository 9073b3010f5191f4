#include "config.h"

#include "formats/jfr/bd-jfr-chunk.h"

#include <glib/gi18n.h>

#define HEADER_BYTES 68
#define MAX_CHUNK_BYTES ((guint64) 2 << 30)

#define RECORD_METADATA 0
#define RECORD_POOLS 1

/* The JVM ends each flush with pools that have this flag. All that came before is then defined. */
#define POOLS_END_FLUSH 2

/* A symbol wraps a string, which may lie in the pool of strings. */
#define MAX_TEXT_DEPTH 3

typedef struct
{
  const char *start;
  guint64 type_id;
  BdUnpacker body;
} Record;

static guint64
unpack_big_endian (BdUnpacker *bytes, gsize size)
{
  return __builtin_bswap64 (bd_unpack_uint (bytes, size)) >> (64 - 8 * size);
}

static const char *
get_start (const BdJfrChunk *self)
{
  return (const char *) self->bytes.items;
}

static BdUnpacker
unpack_from (const BdJfrChunk *self, guint32 offset)
{
  return bd_unpacker ((BdSlice){ get_start (self) + offset, self->bytes.len - offset });
}

/* The input has moved on to the end of the chunk, so the place is given apart. */
static void
fail_at (BdJfrChunk *self, const char *place, const char *message)
{
  g_auto (BdInput) part;

  bd_input_init_for_part (&part, BD_SLICE_EMPTY,
                          self->file_offset + (guint64) (place - get_start (self)));
  bd_input_fail (&part, BD_ERROR_MALFORMED, "%s", message);
  bd_input_take_error (self->input, g_steal_pointer (&part.error));
}

/* Returns FALSE at the end, and also at a record that does not fit, which is left in @bytes. */
static inline gboolean
take_record (BdUnpacker *bytes, Record *record)
{
  BdUnpacker body = *bytes;
  guint64 size = bd_jfr_unpack_varint (&body);

  record->start = bytes->pos;
  record->type_id = bd_jfr_unpack_varint (&body);
  if (body.is_overrun || size < (guint64) (body.pos - bytes->pos) ||
      size > (guint64) (bytes->end - bytes->pos))
    return FALSE;

  bytes->pos += size;
  body.end = bytes->pos;
  record->body = body;
  return TRUE;
}

/* Takes the time, the duration and the link that start a record of pools, and returns its flags. */
static guint64
take_pool_flags (BdUnpacker *body)
{
  for (guint i = 0; i < 3; i++)
    bd_jfr_unpack_varint (body);

  return bd_unpack_uint (body, 1);
}

static gboolean
locate_constants (BdJfrChunk *self, BdUnpacker body)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  BdJfrConstant constant = { 0 };

  for (BdJfrUse use = 0; use < BD_JFR_N_USES; use++)
    constant.results[use] = BD_JFR_UNDECODED;

  take_pool_flags (&body);
  for (guint64 n_pools = bd_jfr_unpack_varint (&body); n_pools > 0 && !body.is_overrun; n_pools--)
    {
      guint64 type_id = bd_jfr_unpack_varint (&body);

      constant.type = bd_jfr_types_find (&self->types, type_id);
      for (guint64 n = bd_jfr_unpack_varint (&body); n > 0; n--)
        {
          guint64 key = bd_jfr_unpack_varint (&body);

          constant.offset = (guint32) (body.pos - get_start (self));
          bd_jfr_types_unpack (&self->types, constant.type, &body, NULL);
          if (body.is_overrun)
            return FALSE;

          bd_id_map_set (&self->constant_indexes, allocator, type_id, key, self->constants.len);
          bd_column_append (allocator, &self->constants, constant);
        }
    }

  return !body.is_overrun;
}

static void
keep_whole_flushes (BdJfrChunk *self)
{
  BdUnpacker bytes = unpack_from (self, 0);

  self->bytes.len = 0;
  for (Record record; take_record (&bytes, &record);)
    if (record.type_id == RECORD_POOLS && (take_pool_flags (&record.body) & POOLS_END_FLUSH))
      self->bytes.len = (guint32) (bytes.pos - get_start (self));
}

static gboolean
read_types_and_constants (BdJfrChunk *self)
{
  BdUnpacker bytes = unpack_from (self, 0);
  Record metadata = { 0 };
  Record record;

  /* Each metadata record repeats all the types of those before it. */
  while (take_record (&bytes, &record))
    if (record.type_id == RECORD_METADATA)
      metadata = record;

  if (bytes.pos < bytes.end)
    {
      fail_at (self, bytes.pos, _ ("a record does not fit in its chunk"));
      return FALSE;
    }

  if (metadata.start == NULL ||
      !bd_jfr_types_read (&self->types, bd_builder_get_allocator (self->builder),
                          bd_unpacker_get_rest (&metadata.body)))
    {
      fail_at (self, metadata.start != NULL ? metadata.start : get_start (self),
               _ ("the chunk's description of its types is missing or damaged"));
      return FALSE;
    }

  for (bytes = unpack_from (self, 0); take_record (&bytes, &record);)
    if (record.type_id == RECORD_POOLS && !locate_constants (self, record.body))
      {
        fail_at (self, record.start, _ ("a pool of constants is damaged"));
        return FALSE;
      }
    else if (record.type_id > RECORD_POOLS &&
             bd_jfr_types_find (&self->types, record.type_id) == NULL)
      self->n_undeclared++;

  return !bd_builder_should_stop (self->builder);
}

/* Returns the size of what follows the header. */
static guint64
read_header (BdJfrChunk *self)
{
  BdInput *input = self->input;

  if (!bd_input_prefetch (input, HEADER_BYTES))
    {
      bd_input_take (input, HEADER_BYTES);
      return 0;
    }

  BdUnpacker header = bd_unpacker (bd_input_get_window (input));
  gboolean has_magic = memcmp (bd_unpack_bytes (&header, 4).data, "FLR", 4) == 0;
  guint version = (guint) unpack_big_endian (&header, 2);

  bd_unpack_u16 (&header);

  guint64 size = unpack_big_endian (&header, 8);

  bd_unpack_bytes (&header, 16); /* where the last pools and the metadata are */

  guint64 start_ns = unpack_big_endian (&header, 8);
  guint64 duration_ns = unpack_big_endian (&header, 8);

  self->start_ticks = unpack_big_endian (&header, 8);
  self->ticks_per_second = unpack_big_endian (&header, 8);

  /* A JVM that is killed leaves events behind the size that it last wrote. */
  if (self->is_unfinished && !has_magic)
    bd_input_fail (input, BD_ERROR_CUT_SHORT, N_ ("the JVM did not finish the recording"));
  else if (has_magic && version != 1 && version != 2)
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("version %u of the format is not supported"),
                   version);
  else if (!has_magic || size <= HEADER_BYTES || size > MAX_CHUNK_BYTES ||
           self->ticks_per_second == 0 || start_ns > BD_TIME_LIMIT ||
           duration_ns > BD_TIME_LIMIT - start_ns)
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("the header of a chunk is damaged"));
  if (bd_input_failed (input))
    return 0;

  self->is_unfinished = bd_unpack_uint (&header, 1) != 0;
  self->range = (BdRange){ (gint64) start_ns, (gint64) (start_ns + duration_ns) };
  bd_input_skip (input, HEADER_BYTES);
  return size - HEADER_BYTES;
}

gboolean
bd_jfr_chunk_read_next (BdJfrChunk *self)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  BdInput *input = self->input;

  if (!bd_input_prefetch (input, 1))
    {
      if (self->is_unfinished)
        bd_input_fail (input, BD_ERROR_CUT_SHORT, N_ ("the JVM did not finish the recording"));
      return FALSE;
    }

  guint64 n_left = read_header (self);

  bd_jfr_types_clear (&self->types);
  bd_id_map_clear (&self->constant_indexes);
  self->constants.len = self->bytes.len = 0;
  self->file_offset = bd_input_get_offset (input);

  while (n_left > 0 && !bd_allocator_failed (allocator) && bd_input_prefetch (input, 1))
    {
      gsize size = MIN (n_left, bd_input_get_window (input).len);

      bd_column_extend (allocator, &self->bytes, input->pos, size);
      input->pos += size;
      n_left -= size;
    }

  if (n_left > 0)
    {
      bd_input_take (input, 1);
      self->range.end_ns = self->range.start_ns;
      if (self->bytes.len > 0)
        keep_whole_flushes (self);
    }

  return self->bytes.len > 0 && read_types_and_constants (self);
}

void
bd_jfr_chunk_clear (BdJfrChunk *self)
{
  bd_jfr_types_clear (&self->types);
  bd_column_clear (&self->constants);
  bd_column_clear (&self->bytes);
  bd_id_map_clear (&self->constant_indexes);
  if (self->text != NULL)
    g_string_free (g_steal_pointer (&self->text), TRUE);
}

guint64
bd_jfr_chunk_walk (BdJfrChunk *self,
                   BdJfrKind first,
                   BdJfrKind last,
                   BdJfrEventFunc func,
                   gpointer user_data)
{
  const BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  BdUnpacker bytes = unpack_from (self, 0);
  const BdJfrType *type = NULL;
  guint64 kinds = 0;
  BdJfrObject event;

  for (Record record; !bd_allocator_failed (allocator) && take_record (&bytes, &record);)
    {
      if (type == NULL || type->id != record.type_id)
        type = bd_jfr_types_find (&self->types, record.type_id);
      if (type == NULL || record.type_id <= RECORD_POOLS)
        continue;

      kinds |= (guint64) 1 << type->kind;
      if (type->kind < first || type->kind > last)
        continue;

      bd_jfr_types_unpack (&self->types, type, &record.body, &event);
      if (record.body.is_overrun)
        {
          fail_at (self, record.start, _ ("an event does not match its type"));
          break;
        }

      func (user_data, type->kind, &event);
    }

  return kinds;
}

static BdJfrConstant *
find_key (const BdJfrChunk *self, guint64 type_id, guint64 key)
{
  guint32 index = bd_id_map_get (&self->constant_indexes, type_id, key);

  return index < self->constants.len ? &self->constants.items[index] : NULL;
}

BdJfrConstant *
bd_jfr_chunk_find_constant (const BdJfrChunk *self, const BdJfrObject *object, BdJfrName name)
{
  const BdJfrField *field = bd_jfr_object_has (object, name) ? object->values[name].field : NULL;

  return field != NULL && field->is_constant && !field->is_array
             ? find_key (self, field->type_id, object->values[name].number)
             : NULL;
}

void
bd_jfr_chunk_unpack (const BdJfrChunk *self, const BdJfrConstant *constant, BdJfrObject *object)
{
  BdUnpacker bytes = unpack_from (self, constant->offset);

  bd_jfr_types_unpack (&self->types, constant->type, &bytes, object);
}

static BdStringId
decode_field (BdJfrChunk *self, const BdJfrField *field, BdUnpacker bytes, guint depth);

static BdStringId
decode_constant (BdJfrChunk *self, BdJfrConstant *constant, guint depth)
{
  static const BdJfrType string_type = { .kind = BD_JFR_STRING };
  static const BdJfrField string_field = { .type = &string_type };

  if (constant == NULL || depth > MAX_TEXT_DEPTH)
    return 0;

  if (constant->results[BD_JFR_AS_TEXT] == BD_JFR_UNDECODED)
    {
      const BdJfrType *type = constant->type;
      const BdJfrField *field =
          type->n_fields == 1 ? &self->types.fields.items[type->first_field] : NULL;

      constant->results[BD_JFR_AS_TEXT] =
          decode_field (self, type->kind == BD_JFR_STRING ? &string_field : field,
                        unpack_from (self, constant->offset), depth + 1);
    }

  return constant->results[BD_JFR_AS_TEXT];
}

static BdStringId
decode_field (BdJfrChunk *self, const BdJfrField *field, BdUnpacker bytes, guint depth)
{
  guint64 key;

  if (field == NULL || field->type == NULL || field->is_array)
    return 0;
  if (field->is_constant)
    return decode_constant (self, find_key (self, field->type_id, bd_jfr_unpack_varint (&bytes)),
                            depth);
  if (field->type->kind != BD_JFR_STRING)
    return 0;

  if (self->text == NULL)
    self->text = g_string_new (NULL);
  if (bd_jfr_unpack_string (&bytes, self->text, &key))
    return decode_constant (self, find_key (self, self->types.string_id, key), depth);

  return bd_builder_add_slice (self->builder, (BdSlice){ self->text->str, self->text->len });
}

BdStringId
bd_jfr_chunk_get_text (BdJfrChunk *self, const BdJfrObject *object, BdJfrName name)
{
  if (!bd_jfr_object_has (object, name))
    return 0;

  return decode_field (self, object->values[name].field, bd_unpacker (object->values[name].bytes),
                       0);
}

static gint64
convert_ticks (const BdJfrChunk *self, guint64 ticks)
{
  double ns = (double) (gint64) ticks * (1e9 / (double) self->ticks_per_second);

  return (gint64) CLAMP (ns, -4e18, 4e18);
}

gint64
bd_jfr_chunk_get_duration (const BdJfrChunk *self, const BdJfrObject *event, BdJfrName name)
{
  gint64 duration_ns = convert_ticks (self, bd_jfr_object_get_number (event, name));

  return MAX (duration_ns, 0);
}

BdRange
bd_jfr_chunk_get_range (const BdJfrChunk *self, const BdJfrObject *event)
{
  guint64 ticks = bd_jfr_object_get_number (event, BD_JFR_START_TIME) - self->start_ticks;
  gint64 start_ns = bd_time_limit (self->range.start_ns + convert_ticks (self, ticks));

  return (BdRange){ start_ns, bd_time_limit (start_ns + bd_jfr_chunk_get_duration (
                                                            self, event, BD_JFR_DURATION)) };
}
