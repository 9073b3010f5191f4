#include <zstd.h>

#include "bd-test.h"

#define FOLDED "main;größe 3\nmain;日本語;😀 2\n"
#define TRACE "[{`ph`:`X`,`name`:`größe😀`,`pid`:1,`tid`:1,`ts`:0,`dur`:5}]\n"

/* Each of these takes its argument. */
typedef GBytes *(*Variant) (GBytes *bytes);

static GBytes *
join (GBytes *first, GBytes *second)
{
  GByteArray *array = g_bytes_unref_to_array (first);

  g_byte_array_append (array, g_bytes_get_data (second, NULL), (guint) g_bytes_get_size (second));
  g_bytes_unref (second);
  return g_byte_array_free_to_bytes (array);
}

static GBytes *
gzip (GBytes *bytes)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 6);
  gsize size = g_bytes_get_size (bytes);
  char *out = g_malloc (size + 100);
  gsize n_read;

  g_converter_convert (G_CONVERTER (compressor), g_bytes_get_data (bytes, NULL), size, out,
                       size + 100, G_CONVERTER_INPUT_AT_END, &n_read, &size, NULL);
  g_bytes_unref (bytes);
  return g_bytes_new_take (out, size);
}

static GBytes *
zstd (GBytes *bytes)
{
  gsize room = ZSTD_compressBound (g_bytes_get_size (bytes));
  char *out = g_malloc (room);
  gsize size =
      ZSTD_compress (out, room, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 3);

  g_bytes_unref (bytes);
  return g_bytes_new_take (out, size);
}

static GBytes *
in_two_parts (GBytes *bytes, Variant compress)
{
  GBytes *first = g_bytes_new_from_bytes (bytes, 0, 9);
  GBytes *second = g_bytes_new_from_bytes (bytes, 9, g_bytes_get_size (bytes) - 9);

  g_bytes_unref (bytes);
  return join (compress (first), compress (second));
}

static GBytes *
gzip_members (GBytes *bytes)
{
  return in_two_parts (bytes, gzip);
}

static GBytes *
zstd_frames (GBytes *bytes)
{
  return in_two_parts (bytes, zstd);
}

static GBytes *
with_mark (GBytes *bytes)
{
  return join (bd_test_bytes ("\xef\xbb\xbf"), bytes);
}

static GBytes *
encode (GBytes *bytes, const char *encoding)
{
  gsize size;
  char *text = g_convert (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes),
                          encoding, "UTF-8", NULL, &size, NULL);

  g_bytes_unref (bytes);
  return g_bytes_new_take (text, size);
}

static GBytes *
powershell (GBytes *bytes)
{
  g_autoptr (GString) text =
      g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));

  g_bytes_unref (bytes);
  g_string_replace (text, "\n", "\r\n", 0);
  return encode (with_mark (g_bytes_new (text->str, text->len)), "UTF-16LE");
}

static GBytes *
big_endian (GBytes *bytes)
{
  return encode (with_mark (bytes), "UTF-16BE");
}

static GBytes *
all_at_once (GBytes *bytes)
{
  return gzip (zstd (gzip (powershell (bytes))));
}

static void
test_variant (gconstpointer variant)
{
  for (const char *const *text = (const char *const[]){ FOLDED, TRACE, NULL }; *text; text++)
    {
      g_autoptr (GBytes) bytes = ((Variant) variant) (bd_test_bytes (*text));
      g_autoptr (GError) error = NULL;
      g_autoptr (BdProfile) plain = bd_test_load (*text);
      g_autoptr (BdProfile) profile = bd_load_bytes (bytes, "test", NULL, NULL, &error);

      g_assert_no_error (error);

      g_autofree char *expected = bd_test_dump_profile (plain);
      g_autofree char *actual = bd_test_dump_profile (profile);

      g_assert_cmpstr (actual, ==, expected);
    }
}

static void
test_cut_compressed_stream_is_noticed (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 200; i++)
    g_string_append_printf (text, "main;f%d %d\n", i, i + 1);

  g_autoptr (GBytes) gzipped = gzip (bd_test_bytes (text->str));
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (gzipped, 0, g_bytes_get_size (gzipped) / 2);
  g_autoptr (BdProfile) profile = bd_load_bytes (cut, "test", NULL, NULL, NULL);

  bd_test_assert_warning (profile, "cut short");
  g_assert_cmpfloat (profile->metrics[0].total, >, 0);
  bd_test_assert_robust (gzipped, TRUE);
}

static void
test_text_above_json (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("npm run trace\n[info] done\n" TRACE);

  bd_test_assert_folded (profile, "time", "größe😀 5000\n");
  bd_test_assert_warning (profile, "2 lines of text above");
}

static void
test_refusals (void)
{
  g_autoptr (GError) error = NULL;

  bd_test_assert_refused ("", "test: the file is empty");
  bd_test_assert_refused (" \n\n", "test: the file is empty");
  bd_test_assert_refused ("\x7f\x01\x02 nonsense", "test: byte 0: no known profile format");
  bd_test_assert_refused ("{`a`: 1 `b`: 2}", "test: byte 8: expected a comma");

  g_assert_null (bd_load_file ("/no/such/file", NULL, NULL, &error));
  g_assert_true (g_str_has_prefix (error->message, "/no/such/file: "));
}

static void
test_cancelling (void)
{
  g_autoptr (GBytes) bytes = gzip (bd_test_bytes (FOLDED));
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (bd_load_bytes (bytes, "test", NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/load/gzip", gzip, test_variant);
  g_test_add_data_func ("/load/gzip-members", gzip_members, test_variant);
  g_test_add_data_func ("/load/zstd", zstd, test_variant);
  g_test_add_data_func ("/load/zstd-frames", zstd_frames, test_variant);
  g_test_add_data_func ("/load/byte-order-mark", with_mark, test_variant);
  g_test_add_data_func ("/load/powershell", powershell, test_variant);
  g_test_add_data_func ("/load/big-endian", big_endian, test_variant);
  g_test_add_data_func ("/load/all-at-once", all_at_once, test_variant);
  g_test_add_func ("/load/cut-compressed-stream", test_cut_compressed_stream_is_noticed);
  g_test_add_func ("/load/text-above-json", test_text_above_json);
  g_test_add_func ("/load/refusals", test_refusals);
  g_test_add_func ("/load/cancelling", test_cancelling);
  return g_test_run ();
}
