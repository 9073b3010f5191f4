#include "io/bd-decode.h"

#include <glib/gi18n.h>

#include "io/bd-input.h"

#define HEAD_BYTES 30

/* Takes @inner. */
typedef BdByteSource *(*Decompressor) (BdByteSource *inner);

typedef struct
{
  BdSlice bytes;
  const char *charset; /* NULL for UTF-8, which needs no converter */
} Mark;

static gboolean
has_bytes_at (BdSlice head, gsize offset, BdSlice bytes)
{
  return head.len >= offset + bytes.len && memcmp (head.data + offset, bytes.data, bytes.len) == 0;
}

static Decompressor
find_decompressor (BdSlice head)
{
  gboolean is_skippable_frame =
      has_bytes_at (head, 1, (BdSlice){ "\x2a\x4d\x18", 3 }) && (head.data[0] & 0xf0) == 0x50;

  if (bd_slice_has_prefix (head, "\x1f\x8b"))
    return bd_byte_source_new_gzip;
  if (bd_slice_has_prefix (head, "\x28\xb5\x2f\xfd") || is_skippable_frame)
    return bd_byte_source_new_zstd;
  if (bd_slice_has_prefix (head, "\3757zXZ"))
    return bd_byte_source_new_xz;
  if (bd_slice_has_prefix (head, "BZh") && has_bytes_at (head, 4, (BdSlice){ "1AY&SY", 6 }))
    return bd_byte_source_new_bzip2;

  /* Symbol stores compress each file as a cabinet that holds only that one. */
  if (has_bytes_at (head, 0, (BdSlice){ "MSCF\0\0\0\0", 8 }) &&
      has_bytes_at (head, 28, (BdSlice){ "\1\0", 2 }))
    return bd_byte_source_new_cabinet;

  return NULL;
}

static const Mark *
find_mark (BdSlice head)
{
  /* The mark of UTF-32LE starts with that of UTF-16LE, so it comes first. */
  static const Mark marks[] = {
    { { BD_BYTE_ORDER_MARK, 3 }, NULL },   { { "\xff\xfe\0\0", 4 }, "UTF-32LE" },
    { { "\0\0\xfe\xff", 4 }, "UTF-32BE" }, { { "\xff\xfe", 2 }, "UTF-16LE" },
    { { "\xfe\xff", 2 }, "UTF-16BE" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (has_bytes_at (head, 0, marks[i].bytes))
      return &marks[i];

  return NULL;
}

gboolean
bd_decode_is_needed (BdSlice content)
{
  return find_decompressor (content) != NULL || find_mark (content) != NULL;
}

void
bd_decode_set_cut_short (GError **error, const char *encoding, guint64 size_bytes)
{
  /* Translators: %s is the name of an encoding, such as gzip or UTF-16LE. */
  g_propagate_error (error, bd_error_new (BD_ERROR_CUT_SHORT,
                                          N_ ("the %s data stops early, after %llu bytes"),
                                          encoding, (unsigned long long) size_bytes));
}

void
bd_decode_set_damaged (GError **error, const char *encoding, guint64 offset, const char *cause)
{
  /* Translators: the first %s is the name of an encoding, the second a cause in English. */
  g_set_error (error, BD_ERROR, BD_ERROR_MALFORMED,
               _ ("the %s data is damaged near byte %llu (%s)"), encoding,
               (unsigned long long) offset, cause);
}

void
bd_decode_set_no_memory (GError **error)
{
  g_set_error_literal (error, BD_ERROR, BD_ERROR_TOO_LARGE, _ ("there is not enough memory"));
}

BdSlice
bd_decode_skip_marks (BdSlice text)
{
  while (bd_slice_has_prefix (text, BD_BYTE_ORDER_MARK))
    text = bd_slice_between (text.data + strlen (BD_BYTE_ORDER_MARK), bd_slice_end (text));

  return text;
}

gboolean
bd_decode_check_ratio (guint64 unpacked_bytes, guint64 packed_bytes, GError **error)
{
  if (unpacked_bytes <= BD_INPUT_UNCHECKED_BYTES ||
      unpacked_bytes / BD_INPUT_MAX_RATIO <= packed_bytes)
    return TRUE;

  g_set_error (
      error, BD_ERROR, BD_ERROR_TOO_LARGE,
      _ ("the data unpacks to more than %d times its size; unpack it first if that is right"),
      BD_INPUT_MAX_RATIO);
  return FALSE;
}

gboolean
bd_byte_source_check_ratio (const BdByteSource *source, guint64 unpacked_bytes, GError **error)
{
  guint64 consumed_bytes, size_bytes;

  bd_byte_source_get_progress (source, &consumed_bytes, &size_bytes);
  return bd_decode_check_ratio (unpacked_bytes, consumed_bytes, error);
}

static BdByteSource *
put_back (BdSlice head, gsize n_consumed, BdByteSource *rest)
{
  BdByteSource *source =
      bd_byte_source_new_with_head (head.data + n_consumed, head.len - n_consumed, rest);

  if (n_consumed > 0)
    source->plain_fd = -1;

  return source;
}

static BdByteSource *
decode_text (BdSlice head, BdByteSource *rest)
{
  const Mark *mark = find_mark (head);
  BdByteSource *text = put_back (head, mark != NULL ? mark->bytes.len : 0, rest);

  return mark != NULL && mark->charset != NULL ? bd_byte_source_new_charset (text, mark->charset)
                                               : text;
}

BdByteSource *
bd_byte_source_decode (BdByteSource *source, GError **error)
{
  g_autoptr (BdByteSource) current = source;

  for (guint n_layers = 0; n_layers <= BD_DECODE_MAX_LAYERS; n_layers++)
    {
      char bytes[HEAD_BYTES];
      BdSlice head = { bytes, 0 };

      if (!bd_byte_source_read_fully (current, bytes, sizeof bytes, &head.len, error))
        return NULL;

      Decompressor decompress = find_decompressor (head);

      if (decompress != NULL)
        current = decompress (put_back (head, 0, current));
      else
        {
          BdByteSource *text = decode_text (head, g_steal_pointer (&current));

          return n_layers > 0 ? bd_byte_source_new_read_ahead (text) : text;
        }
    }

  g_set_error (error, BD_ERROR, BD_ERROR_TOO_LARGE, _ ("it is compressed more than %d times over"),
               BD_DECODE_MAX_LAYERS);
  return NULL;
}
