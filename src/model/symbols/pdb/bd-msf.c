#include "config.h"

#include "symbols/pdb/bd-msf.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"

#define MAGIC "Microsoft C/C++ MSF 7.00\r\n\032DS"
#define PORTABLE_MAGIC "BSJB"
#define HEADER_BYTES 52
#define MIN_BLOCK_BYTES 32
#define NO_STREAM G_MAXUINT32

static guint64
count_blocks (guint32 size_bytes, guint32 block_bytes)
{
  return ((guint64) size_bytes + block_bytes - 1) / block_bytes;
}

static guint64
get_block_start (const BdMsfStream *self, guint64 index)
{
  return (guint64) bd_field_u32 (self->blocks, 4 * index) * self->block_bytes;
}

static gboolean
holds (const BdMsfStream *self, guint64 offset, guint64 size)
{
  return size > 0 && offset < self->size_bytes && size <= self->size_bytes - offset;
}

BdSlice
bd_msf_stream_copy (const BdMsfStream *self, guint64 offset, gsize size, char *buffer)
{
  if (!holds (self, offset, size))
    return BD_SLICE_EMPTY;

  for (gsize done = 0; done < size;)
    {
      guint64 within = (offset + done) % self->block_bytes;
      guint64 start = get_block_start (self, (offset + done) / self->block_bytes);
      BdSlice part = bd_field_bytes (self->file, start + within,
                                     MIN (size - done, self->block_bytes - within));

      if (part.len == 0)
        return BD_SLICE_EMPTY;

      memcpy (buffer + done, part.data, part.len);
      done += part.len;
    }

  return (BdSlice){ buffer, size };
}

BdSlice
bd_msf_stream_read (const BdMsfStream *self,
                    guint64 offset,
                    guint64 size,
                    BdByteColumn *scratch,
                    BdAllocator *allocator)
{
  if (!holds (self, offset, size))
    return BD_SLICE_EMPTY;

  guint64 first = offset / self->block_bytes;
  guint64 last = (offset + size - 1) / self->block_bytes;
  guint64 start = get_block_start (self, first);
  guint64 next = first + 1;

  while (next <= last && get_block_start (self, next) == start + (next - first) * self->block_bytes)
    next++;
  if (next > last)
    return bd_field_bytes (self->file, start + offset % self->block_bytes, size);

  return bd_column_reserve (allocator, scratch, size)
             ? bd_msf_stream_copy (self, offset, size, (char *) scratch->items)
             : BD_SLICE_EMPTY;
}

guint32
bd_msf_stream_get_u32 (const BdMsfStream *self, guint64 offset)
{
  char buffer[4];

  return bd_field_u32 (bd_msf_stream_copy (self, offset, sizeof buffer, buffer), 0);
}

BdSlice
bd_msf_stream_read_record (const BdMsfStream *self,
                           guint64 offset,
                           BdByteColumn *scratch,
                           BdAllocator *allocator)
{
  guint16 length = (guint16) bd_msf_stream_get_u32 (self, offset);

  return bd_msf_stream_read (self, offset + 2, length, scratch, allocator);
}

/* The directory is itself a stream. A third one lists its blocks, and the header lists those of the
 * third.
 */
static BdSlice
read_directory (BdMsf *self, BdSlice file, guint32 block_bytes, BdAllocator *allocator)
{
  guint32 size_bytes = bd_field_u32 (file, 44);

  if (size_bytes > file.len)
    return BD_SLICE_EMPTY;

  guint32 list_bytes = (guint32) (4 * count_blocks (size_bytes, block_bytes));
  BdMsfStream list = { file, bd_field_rest (file, HEADER_BYTES), block_bytes, list_bytes };
  BdByteColumn list_copy = { 0 };
  BdMsfStream directory = { file, bd_msf_stream_read (&list, 0, list_bytes, &list_copy, allocator),
                            block_bytes, size_bytes };
  BdSlice bytes = directory.blocks.len > 0 ? bd_msf_stream_read (&directory, 0, size_bytes,
                                                                 &self->directory_copy, allocator)
                                           : BD_SLICE_EMPTY;

  bd_column_clear (&list_copy);
  return bytes;
}

static gboolean
list_streams (BdMsf *self, BdSlice file, guint32 block_bytes, BdAllocator *allocator)
{
  BdUnpacker directory = bd_unpacker (read_directory (self, file, block_bytes, allocator));
  BdSlice sizes = bd_unpack_array (&directory, bd_unpack_u32 (&directory), 4);
  guint64 total_bytes = 0;

  /* Nothing can refer to a stream whose number takes more than 16 bits. */
  for (gsize i = 0; i < MIN (sizes.len / 4, G_MAXUINT16); i++)
    {
      guint32 size = bd_field_u32 (sizes, 4 * i) != NO_STREAM ? bd_field_u32 (sizes, 4 * i) : 0;
      BdSlice blocks = bd_unpack_array (&directory, count_blocks (size, block_bytes), 4);

      total_bytes += size;
      bd_column_append (allocator, &self->streams,
                        (BdMsfStream){ file, blocks, block_bytes, size });
    }

  return !directory.is_overrun && total_bytes <= file.len;
}

gboolean
bd_msf_open (BdMsf *self, BdSlice file, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  guint32 block_bytes = bd_field_u32 (file, 32);

  if (!bd_slice_has_prefix (file, MAGIC))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT,
                           bd_slice_has_prefix (file, PORTABLE_MAGIC)
                               ? _ ("it is a portable PDB, which describes no machine code")
                               : _ ("it is not a PDB file"));
      return FALSE;
    }

  if (file.len < HEADER_BYTES || (guint64) bd_field_u32 (file, 40) * block_bytes > file.len)
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_CUT_SHORT, _ ("it is cut short"));
      return FALSE;
    }

  if (block_bytes >= MIN_BLOCK_BYTES && list_streams (self, file, block_bytes, &allocator))
    return bd_allocator_check (&allocator, error);

  if (bd_allocator_check (&allocator, error))
    g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                         _ ("its directory of streams is damaged"));
  return FALSE;
}

void
bd_msf_clear (BdMsf *self)
{
  bd_column_clear (&self->directory_copy);
  bd_column_clear (&self->streams);
}

BdMsfStream
bd_msf_get_stream (const BdMsf *self, guint32 number)
{
  return number < self->streams.len ? self->streams.items[number] : (BdMsfStream){ 0 };
}
