#include "io/bd-decode.h"

#include <glib/gi18n.h>

#include "io/bd-input.h"

#define HEAD_BYTES 8

static gboolean
is_gzip (BdSlice head)
{
  return bd_slice_has_prefix (head, "\x1f\x8b");
}

static gboolean
is_zstd (BdSlice head)
{
  gboolean is_skippable_frame = head.len >= 4 && (head.data[0] & 0xf0) == 0x50 &&
                                memcmp (head.data + 1, "\x2a\x4d\x18", 3) == 0;

  return is_skippable_frame || bd_slice_has_prefix (head, "\x28\xb5\x2f\xfd");
}

/* UTF-16 without a byte order mark shows itself by ASCII in every other byte. */
static gboolean
is_wide_ascii (BdSlice head, guint zero_position)
{
  for (gsize i = 0; i < head.len; i++)
    {
      char c = head.data[i];

      if (i % 2 == zero_position ? c != 0 : !g_ascii_isprint (c) && !g_ascii_isspace (c))
        return FALSE;
    }

  return head.len == HEAD_BYTES;
}

static gboolean
has_utf16_mark (BdSlice head)
{
  return bd_slice_has_prefix (head, "\xff\xfe") || bd_slice_has_prefix (head, "\xfe\xff");
}

static gboolean
has_utf32_mark (BdSlice head)
{
  return head.len >= 4 &&
         (memcmp (head.data, "\xff\xfe\0\0", 4) == 0 || memcmp (head.data, "\0\0\xfe\xff", 4) == 0);
}

gboolean
bd_decode_is_needed (BdSlice content)
{
  BdSlice head = { content.data, MIN (content.len, HEAD_BYTES) };

  return is_gzip (head) || is_zstd (head) || bd_slice_has_prefix (head, BD_BYTE_ORDER_MARK) ||
         has_utf16_mark (head) || is_wide_ascii (head, 0) || is_wide_ascii (head, 1);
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
bd_source_check_ratio (const BdSource *source, guint64 unpacked_bytes, GError **error)
{
  guint64 consumed_bytes, size_bytes;

  bd_source_get_progress (source, &consumed_bytes, &size_bytes);
  return bd_decode_check_ratio (unpacked_bytes, consumed_bytes, error);
}

static BdSource *
put_back (BdSlice head, gsize n_consumed, BdSource *rest)
{
  BdSource *source = bd_source_new_with_head (head.data + n_consumed, head.len - n_consumed, rest);

  if (n_consumed > 0)
    source->plain_fd = -1;

  return source;
}

static BdSource *
decode_text (BdSlice head, BdSource *rest)
{
  if (bd_slice_has_prefix (head, BD_BYTE_ORDER_MARK))
    return put_back (head, strlen (BD_BYTE_ORDER_MARK), rest);
  if (has_utf16_mark (head))
    return bd_source_new_utf16 (put_back (head, 2, rest), head.data[0] == '\xfe');
  if (is_wide_ascii (head, 0) || is_wide_ascii (head, 1))
    return bd_source_new_utf16 (put_back (head, 0, rest), head.data[0] == 0);

  return put_back (head, 0, rest);
}

BdSource *
bd_source_decode (BdSource *source, GError **error)
{
  g_autoptr (BdSource) current = source;

  for (guint n_layers = 0; n_layers <= BD_DECODE_MAX_LAYERS; n_layers++)
    {
      char bytes[HEAD_BYTES];
      BdSlice head = { bytes, 0 };

      if (!bd_source_read_fully (current, bytes, sizeof bytes, &head.len, error))
        return NULL;

      if (has_utf32_mark (head))
        {
          g_set_error_literal (
              error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT,
              _ ("its text is in UTF-32. Convert it with “iconv -f UTF-32 -t UTF-8 FILE”"));
          return NULL;
        }

      if (is_gzip (head))
        current = bd_source_new_gzip (put_back (head, 0, current));
      else if (is_zstd (head))
        current = bd_source_new_zstd (put_back (head, 0, current));
      else
        {
          BdSource *text = decode_text (head, g_steal_pointer (&current));

          return n_layers > 0 ? bd_source_new_read_ahead (text) : text;
        }
    }

  g_set_error (error, BD_ERROR, BD_ERROR_TOO_LARGE, _ ("it is compressed more than %d times over"),
               BD_DECODE_MAX_LAYERS);
  return NULL;
}
