#include "config.h"

#include "formats/firefox/bd-json-slabs.h"

#include <glib/gi18n.h>

#define MAGIC "\xdc\xdfJSLB\x01"
#define MAGIC_BYTES 8
#define KNOWN_VERSION 1
#define MAX_READS_PER_BYTE 16

static const guint8 element_sizes[BD_SLAB_JSON + 1] = { 1, 1, 2, 2, 4, 4, 4, 8, 8, 8, 1 };

gboolean
bd_json_slabs_sniff (BdSlice head)
{
  return head.len >= MAGIC_BYTES && memcmp (head.data, MAGIC, MAGIC_BYTES) == 0;
}

static guint64
read_unsigned (BdInput *input, gsize size)
{
  const guint8 *bytes = bd_input_take (input, size);
  guint64 value = 0;

  if (bytes == NULL)
    return 0;

  /* The window's padding makes the wider load safe. */
  memcpy (&value, bytes, sizeof value);
  return GUINT64_FROM_LE (value) & (G_MAXUINT64 >> (64 - 8 * size));
}

static guint32
read_uint32 (BdInput *input)
{
  return (guint32) read_unsigned (input, sizeof (guint32));
}

static void
read_entry (BdJsonSlabs *self, BdInput *header, guint64 file_bytes, BdAllocator *allocator)
{
  guint32 type = read_uint32 (header);
  guint32 offset = read_uint32 (header);
  guint32 size_bytes = read_uint32 (header);

  if (type > BD_SLAB_JSON || size_bytes % element_sizes[type] != 0)
    bd_input_fail (header, BD_ERROR_MALFORMED, _ ("slab %u has an unknown type or a wrong size"),
                   self->slabs.len);
  else if ((guint64) offset + size_bytes > file_bytes)
    bd_input_fail (header, BD_ERROR_CUT_SHORT, N_ ("the file ends before slab %u does"),
                   self->slabs.len);
  else
    bd_column_append (allocator, &self->slabs, (BdSlab){ (BdSlabType) type, offset, size_bytes });
}

gboolean
bd_json_slabs_open (BdJsonSlabs *self, BdInput *file, BdAllocator *allocator)
{
  guint64 file_bytes;

  if (bd_input_make_seekable (file, &file_bytes) < 0)
    return FALSE;

  g_autoptr (BdInput) header = bd_input_new_for_range (file, MAGIC_BYTES, file_bytes);
  guint32 version = read_uint32 (header);

  if (version != KNOWN_VERSION)
    bd_input_fail (header, BD_ERROR_MALFORMED, _ ("version %u of JsonSlabs is not known"), version);

  guint32 n_slabs = read_uint32 (header);

  self->file = file;
  self->root = read_uint32 (header);
  self->budget_bytes = file_bytes * MAX_READS_PER_BYTE;

  for (guint32 i = 0; i < n_slabs && !bd_input_failed (header); i++)
    read_entry (self, header, file_bytes, allocator);

  if (bd_input_failed (header))
    bd_input_take_error (file, g_steal_pointer (&header->error));

  return !bd_input_failed (file);
}

BdInput *
bd_json_slabs_open_slab (BdJsonSlabs *self, gint64 index, BdInput *referrer, BdSlabType *type)
{
  if (index < 0 || index >= self->slabs.len)
    {
      bd_input_fail (referrer, BD_ERROR_MALFORMED, _ ("there is no slab %lld"), (long long) index);
      return NULL;
    }

  BdSlab slab = self->slabs.items[index];

  if (slab.size_bytes > self->budget_bytes)
    {
      bd_input_fail (referrer, BD_ERROR_MALFORMED, _ ("slab %lld is referred to over and over"),
                     (long long) index);
      return NULL;
    }

  self->budget_bytes -= slab.size_bytes;
  *type = slab.type;
  return bd_input_new_for_range (self->file, slab.offset, slab.size_bytes);
}

static double
decode_element (guint64 bits, BdSlabType type)
{
  union
  {
    guint32 bits;
    float value;
  } narrow = { (guint32) bits };
  union
  {
    guint64 bits;
    double value;
  } wide = { bits };

  switch (type)
    {
    case BD_SLAB_INT8:
      return (gint8) bits;
    case BD_SLAB_INT16:
      return (gint16) bits;
    case BD_SLAB_INT32:
      return (gint32) bits;
    case BD_SLAB_INT64:
      return (double) (gint64) bits;
    case BD_SLAB_FLOAT32:
      return narrow.value;
    case BD_SLAB_FLOAT64:
      return wide.value;
    default:
      return (double) bits;
    }
}

gboolean
bd_slab_read_number (BdInput *slab, BdSlabType type, double *value)
{
  if (!bd_input_prefetch (slab, element_sizes[type]))
    return FALSE;

  *value = decode_element (read_unsigned (slab, element_sizes[type]), type);
  return TRUE;
}
