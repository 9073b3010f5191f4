#include "io/bd-decode.h"

#include <glib/gi18n.h>

#include "io/bd-error.h"
#include "io/bd-slice.h"

#define HEAD_BYTES 8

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
  if (bd_slice_has_prefix (head, "\xef\xbb\xbf"))
    return put_back (head, 3, rest);
  if (bd_slice_has_prefix (head, "\xff\xfe") || bd_slice_has_prefix (head, "\xfe\xff"))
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

      if (bd_slice_has_prefix (head, "\x1f\x8b"))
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
