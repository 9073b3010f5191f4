#include "config.h"

#include "formats/perf-data/bd-perf-records.h"

#include "io/bd-decode.h"

#include <glib/gi18n.h>
#include <zstd.h>
#include <zstd_errors.h>

/* Room for several of the largest records. */
#define UNPACKED_BYTES (256 * 1024)

/* perf's tracing data record holds only the size of what follows it. */
#define BARE_TRACING_DATA_BYTES 16

typedef struct
{
  BdInput *input;
  BdAllocator *allocator;
  BdPerfRecordFunc func;
  gpointer user_data;
  guint64 n_records;

  /* All compressed records are one stream, which may cut a record at any byte. */
  ZSTD_DCtx *zstd;
  ZSTD_outBuffer unpacked;
  guint64 n_unpacked_bytes;

  BD_COLUMN (char) pieces; /* of a record that simpleperf has split */
} Walk;

/* Returns the record's size with its header, and leaves its body unset. */
static inline gsize
parse_header (const char *pos, BdPerfRecord *record)
{
  BdUnpacker header = bd_unpacker ((BdSlice){ pos, BD_PERF_RECORD_HEADER_BYTES });

  record->type = bd_unpack_u32 (&header);
  record->misc = bd_unpack_u16 (&header);

  gsize high_bits = record->type >= BD_SIMPLEPERF_RECORD_FIRST ? record->misc : 0;

  return high_bits << 16 | bd_unpack_u16 (&header);
}

static inline BdSlice
get_body (const char *pos, gsize size)
{
  return bd_slice_between (pos + BD_PERF_RECORD_HEADER_BYTES, pos + size);
}

static void
fail_on_record (Walk *self, const BdPerfRecord *record)
{
  bd_input_fail (self->input, BD_ERROR_MALFORMED,
                 _ ("a record of type %u does not have the size that its fields need"),
                 record->type);
}

static inline void
emit (Walk *self, BdPerfRecord *record)
{
  record->ordinal = ++self->n_records;
  if (G_UNLIKELY (!self->func (self->user_data, record)))
    fail_on_record (self, record);
}

static void
emit_pieces (Walk *self, const BdPerfRecord *last)
{
  BdPerfRecord record;

  if (self->pieces.len < BD_PERF_RECORD_HEADER_BYTES)
    {
      fail_on_record (self, last);
      return;
    }

  parse_header (self->pieces.items, &record);
  record.body = get_body (self->pieces.items, self->pieces.len);
  emit (self, &record);
  self->pieces.len = 0;
}

static inline void
emit_or_join (Walk *self, BdPerfRecord *record)
{
  if (G_UNLIKELY (record->type == BD_SIMPLEPERF_RECORD_SPLIT))
    bd_column_extend (self->allocator, &self->pieces, record->body.data, record->body.len);
  else if (G_UNLIKELY (record->type == BD_SIMPLEPERF_RECORD_SPLIT_END))
    emit_pieces (self, record);
  else
    emit (self, record);
}

/* Keeps the start of a record that is not whole yet. */
static void
emit_unpacked (Walk *self)
{
  const char *pos = self->unpacked.dst;
  gsize n_left = self->unpacked.pos;

  while (n_left >= BD_PERF_RECORD_HEADER_BYTES && !bd_input_failed (self->input))
    {
      BdPerfRecord record;
      gsize size = parse_header (pos, &record);

      if (size < BD_PERF_RECORD_HEADER_BYTES || size > UNPACKED_BYTES)
        {
          fail_on_record (self, &record);
          return;
        }
      if (size > n_left)
        break;

      record.body = get_body (pos, size);
      emit_or_join (self, &record);
      pos += size;
      n_left -= size;
    }

  memmove (self->unpacked.dst, pos, n_left);
  self->unpacked.pos = n_left;
}

static void
fail_for_memory (Walk *self)
{
  GError *error = NULL;

  bd_decode_set_no_memory (&error);
  bd_input_take_error (self->input, error);
}

static void
decompress (Walk *self, const BdPerfRecord *record)
{
  BdUnpacker body = bd_unpacker (record->body);
  BdSlice packed = record->type == BD_PERF_RECORD_COMPRESSED2
                       ? bd_unpack_bytes (&body, bd_unpack_u64 (&body))
                       : record->body;
  ZSTD_inBuffer in = { packed.data, packed.len, 0 };
  gboolean has_more = packed.len > 0;

  if (body.is_overrun)
    fail_on_record (self, record);

  if (self->unpacked.dst == NULL)
    {
      self->zstd = ZSTD_createDCtx ();
      self->unpacked = (ZSTD_outBuffer){ g_malloc (UNPACKED_BYTES), UNPACKED_BYTES, 0 };
    }
  if (self->zstd == NULL)
    fail_for_memory (self);

  while (has_more && !bd_input_failed (self->input) && !bd_allocator_failed (self->allocator))
    {
      gsize n_kept = self->unpacked.pos;
      size_t status = ZSTD_decompressStream (self->zstd, &self->unpacked, &in);
      GError *error = NULL;

      if (ZSTD_getErrorCode (status) == ZSTD_error_memory_allocation)
        fail_for_memory (self);
      else if (ZSTD_isError (status))
        bd_input_fail (self->input, BD_ERROR_MALFORMED, _ ("a compressed record is damaged: %s"),
                       ZSTD_getErrorName (status));

      self->n_unpacked_bytes += self->unpacked.pos - n_kept;
      if (!bd_decode_check_ratio (self->n_unpacked_bytes,
                                  bd_input_get_offset (self->input) + in.pos, &error))
        bd_input_take_error (self->input, error);

      has_more = in.pos < in.size || self->unpacked.pos == self->unpacked.size;
      emit_unpacked (self);
    }
}

/* Has @size bytes in the window, or fails. Consuming them later lets failures name their start. */
static inline gboolean
require (BdInput *input, gsize size)
{
  return bd_input_prefetch (input, size) || bd_input_take (input, size) != NULL;
}

/* Two kinds of record are followed by bytes that their size does not count. */
static guint64
count_trailing_bytes (const BdPerfRecord *record)
{
  BdUnpacker body = bd_unpacker (record->body);

  if (record->type == BD_PERF_RECORD_AUXTRACE)
    return bd_unpack_u64 (&body);

  if (record->type == BD_PERF_RECORD_TRACING_DATA &&
      record->body.len + BD_PERF_RECORD_HEADER_BYTES <= BARE_TRACING_DATA_BYTES)
    return bd_unpack_u32 (&body);

  return 0;
}

static void
read_record (Walk *self)
{
  BdInput *input = self->input;
  BdPerfRecord record;

  if (!require (input, BD_PERF_RECORD_HEADER_BYTES))
    return;

  gsize size = parse_header (input->pos, &record);

  if (size < BD_PERF_RECORD_HEADER_BYTES)
    fail_on_record (self, &record);
  if (!require (input, size) || bd_input_failed (input))
    return;

  record.body = get_body (input->pos, size);

  guint64 n_trailing = count_trailing_bytes (&record);

  if (record.type == BD_PERF_RECORD_TRACING_DATA && n_trailing > 0)
    {
      size += n_trailing;
      n_trailing = 0;
      if (!require (input, size))
        return;

      record.body = get_body (input->pos, size);
    }

  if (record.type == BD_PERF_RECORD_COMPRESSED || record.type == BD_PERF_RECORD_COMPRESSED2)
    decompress (self, &record);
  else
    emit_or_join (self, &record);

  if (bd_input_failed (input))
    return;

  input->pos += size;
  if (n_trailing > 0)
    bd_input_skip (input, n_trailing);
}

void
bd_perf_records_walk (BdInput *input,
                      BdAllocator *allocator,
                      BdPerfRecordFunc func,
                      gpointer user_data)
{
  Walk self = { input, allocator, func, user_data };

  while (bd_input_prefetch (input, 1) && !bd_allocator_failed (allocator))
    read_record (&self);

  if (self.unpacked.pos > 0)
    bd_input_fail (input, BD_ERROR_CUT_SHORT, N_ ("the compressed data ends within a record"));

  ZSTD_freeDCtx (self.zstd);
  g_free (self.unpacked.dst);
  bd_column_clear (&self.pieces);
}
