#include <stdio.h>

#include <jpeglib.h>

#include "paint/bd-screenshot.h"

/* A picture of one grey. */
static GBytes *
encode (guint width, guint height, gboolean is_progressive)
{
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct jpeg = { .err = jpeg_std_error (&errors) };
  g_autofree JSAMPLE *line = memset (g_malloc (width), 0x80, width);
  unsigned char *bytes = NULL;
  unsigned long n_bytes = 0;

  jpeg_create_compress (&jpeg);
  jpeg_mem_dest (&jpeg, &bytes, &n_bytes);
  jpeg.image_width = width;
  jpeg.image_height = height;
  jpeg.input_components = 1;
  jpeg.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults (&jpeg);
  if (is_progressive)
    jpeg_simple_progression (&jpeg);

  jpeg_start_compress (&jpeg, TRUE);
  while (jpeg.next_scanline < height)
    jpeg_write_scanlines (&jpeg, &line, 1);
  jpeg_finish_compress (&jpeg);
  jpeg_destroy_compress (&jpeg);
  return g_bytes_new_with_free_func (bytes, n_bytes, free, bytes);
}

/* Returns the width at a height of 50, or 0 if the picture is refused. */
static int
decode (const guchar *bytes, gsize n_bytes, guint32 *first_pixel)
{
  g_autofree char *base64 = g_base64_encode (bytes, n_bytes);
  cairo_surface_t *image = bd_screenshot_decode (bd_slice_from_string (base64), 50);

  if (image == NULL)
    return 0;

  int width = cairo_image_surface_get_width (image);

  g_assert_cmpint (cairo_image_surface_get_height (image), ==, 50);
  memcpy (first_pixel, cairo_image_surface_get_data (image), sizeof *first_pixel);
  cairo_surface_destroy (image);
  return width;
}

static void
test_limits (void)
{
  static const struct
  {
    guint width;
    guint height;
    gboolean is_progressive;
    int shown_width;
  } cases[] = {
    { 400, 200, FALSE, 100 }, { 10, 10, FALSE, 50 },  { 400, 200, TRUE, 0 },
    { 2048, 1025, FALSE, 0 }, { 900, 100, FALSE, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) jpeg = encode (cases[i].width, cases[i].height, cases[i].is_progressive);
      guint32 pixel = 0x808080;

      g_assert_cmpint (decode (g_bytes_get_data (jpeg, NULL), g_bytes_get_size (jpeg), &pixel), ==,
                       cases[i].shown_width);
      g_assert_cmphex (pixel & 0xffffff, ==, 0x808080);
    }
}

static void
test_damage (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (GBytes) jpeg = encode (200, 100, FALSE);
  gsize n_bytes = g_bytes_get_size (jpeg);
  guint32 pixel;

  for (gsize cut = 0; cut + 2 < n_bytes; cut += 7)
    g_assert_cmpint (decode (g_bytes_get_data (jpeg, NULL), cut, &pixel), ==, 0);

  for (int round = 0; round < 300; round++)
    {
      g_autofree guchar *bytes = g_memdup2 (g_bytes_get_data (jpeg, NULL), n_bytes);

      bytes[g_rand_int_range (rand, 0, (int) n_bytes)] = (guchar) g_rand_int (rand);
      g_assert_cmpint (decode (bytes, n_bytes, &pixel), <=, 50 * BD_SCREENSHOT_MAX_ASPECT);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/screenshot/limits", test_limits);
  g_test_add_func ("/screenshot/damage", test_damage);
  return g_test_run ();
}
