#include "config.h"

#include "formats/etl/bd-etl-buffers.h"

#include <glib/gi18n.h>

#include "formats/etl/bd-xpress.h"

#define USED_BYTES_OFFSET 48
#define FLAG_COMPRESSED 0x40

/* Windows allows buffers of 16 MiB. */
#define MAX_BUFFER_BYTES (64 << 20)

/* Real traces unpack to five or ten times their size. */
#define UNCHECKED_BYTES (1 << 20)
#define MAX_RATIO 200

typedef struct
{
  BdInput *input;
  const BdEtlHeader *header;
  BdAllocator *allocator;
  BdEtlEventFunc func;
  gpointer data;
  BD_COLUMN (char) unpacked;
  guint64 n_unpacked_bytes;
} Walk;

gboolean
bd_etl_buffers_peek_header (BdInput *input, BdEtlHeader *header)
{
  gboolean is_whole = bd_input_prefetch (input, BD_ETL_BUFFER_HEADER_BYTES + 8);

  if (is_whole)
    {
      BdUnpacker size = bd_unpacker ((BdSlice){ input->pos + BD_ETL_BUFFER_HEADER_BYTES + 4, 2 });

      is_whole = bd_input_prefetch (input, BD_ETL_BUFFER_HEADER_BYTES + bd_unpack_u16 (&size));
    }

  if (!is_whole)
    bd_input_fail (input, BD_ERROR_CUT_SHORT, N_ ("the file ends within its header"));
  else if (!bd_etl_header_read (header, bd_input_get_window (input)))
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("the header of the trace is damaged"));
  else if (header->tick_ns == 0)
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("the trace’s clock is of an unknown kind"));

  return !bd_input_failed (input);
}

static void
read_events (const Walk *self, BdSlice bytes)
{
  BdEtlEvent event = { 0 };

  /* The unused end of a buffer is filled with ones. */
  for (gsize offset = 0;
       offset + 4 <= bytes.len && memcmp (bytes.data + offset, "\xff\xff\xff\xff", 4) != 0;)
    {
      gsize size =
          bd_etl_event_parse (&event, (BdSlice){ bytes.data + offset, bytes.len - offset });

      if (size == 0)
        {
          bd_input_fail (self->input, BD_ERROR_MALFORMED,
                         _ ("the event at byte %lu of the buffer that starts here is damaged"),
                         (gulong) (BD_ETL_BUFFER_HEADER_BYTES + offset));
          return;
        }

      event.time_ns = bd_etl_header_convert_time (self->header, event.ticks);
      self->func (&event, self->data);
      offset += (size + 7) / 8 * 8;
    }
}

static void
read_compressed (Walk *self, BdSlice packed, gsize size)
{
  guint64 n_packed_bytes = bd_input_get_offset (self->input) + packed.len;

  self->n_unpacked_bytes += size;
  if (self->n_unpacked_bytes > UNCHECKED_BYTES + MAX_RATIO * n_packed_bytes)
    bd_input_fail (self->input, BD_ERROR_TOO_LARGE,
                   _ ("the buffers unpack to more than %d times their size"), MAX_RATIO);
  else if (!bd_column_reserve (self->allocator, &self->unpacked, size))
    return;
  else if (bd_xpress_unpack (packed, self->unpacked.items, size))
    read_events (self, (BdSlice){ self->unpacked.items, size });
  else
    bd_input_fail (self->input, BD_ERROR_MALFORMED, _ ("a compressed buffer is damaged"));
}

/* The buffer is consumed only afterwards, so that a failure names its start. */
static void
read_buffer (Walk *self)
{
  BdInput *input = self->input;
  BdUnpacker fields = bd_unpacker (bd_input_get_window (input));
  guint32 size = bd_unpack_u32 (&fields);

  bd_unpack_bytes (&fields, USED_BYTES_OFFSET - 4);

  guint32 used = bd_unpack_u32 (&fields);
  gboolean is_compressed = bd_unpack_u16 (&fields) & FLAG_COMPRESSED;

  /* A file that was given its full size beforehand has zeros where no buffer was written. */
  if (size == 0 && used == 0)
    size = self->header->buffer_bytes;

  if (size < BD_ETL_BUFFER_HEADER_BYTES || size > MAX_BUFFER_BYTES ||
      used > (is_compressed ? MAX_BUFFER_BYTES : size))
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("a buffer of %u bytes cannot hold %u"), size,
                   used);
  else if (bd_input_prefetch (input, size) && used > BD_ETL_BUFFER_HEADER_BYTES)
    {
      const char *body = input->pos + BD_ETL_BUFFER_HEADER_BYTES;

      if (is_compressed)
        read_compressed (self, bd_slice_between (body, input->pos + size),
                         used - BD_ETL_BUFFER_HEADER_BYTES);
      else
        read_events (self, bd_slice_between (body, input->pos + used));
    }

  bd_input_take (input, size);
}

guint64
bd_etl_buffers_walk (BdInput *input,
                     const BdEtlHeader *header,
                     BdAllocator *allocator,
                     BdEtlEventFunc func,
                     gpointer data)
{
  Walk self = { input, header, allocator, func, data };
  guint64 n_buffers = 0;

  for (; !bd_allocator_failed (allocator) && bd_input_prefetch (input, 1); n_buffers++)
    if (bd_input_prefetch (input, BD_ETL_BUFFER_HEADER_BYTES))
      read_buffer (&self);
    else
      bd_input_take (input, BD_ETL_BUFFER_HEADER_BYTES);

  if (n_buffers < header->n_buffers && !bd_allocator_failed (allocator))
    bd_input_fail (input, BD_ERROR_CUT_SHORT, N_ ("the file has only %u of its %u buffers"),
                   (guint) n_buffers, header->n_buffers);

  bd_column_clear (&self.unpacked);
  return n_buffers;
}
