#include "paint/bd-screenshot.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

typedef struct
{
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr errors;
  jmp_buf failure;
  cairo_surface_t *image;
} Decoder;

static void
fail (j_common_ptr jpeg)
{
  longjmp (((Decoder *) jpeg)->failure, 1);
}

/* After a warning libjpeg makes up the rest of the picture, which is then not the page. */
static void
fail_on_warning (j_common_ptr jpeg, int level)
{
  if (level < 0)
    fail (jpeg);
}

/* A picture in several scans is held whole and gone over once for each, and may have thousands. */
static gboolean
is_within_limits (struct jpeg_decompress_struct *jpeg)
{
  guint64 longer = MAX (jpeg->image_width, jpeg->image_height);
  guint64 shorter = MIN (jpeg->image_width, jpeg->image_height);

  return longer * shorter <= BD_SCREENSHOT_MAX_PIXELS &&
         longer <= shorter * BD_SCREENSHOT_MAX_ASPECT && !jpeg->arith_code &&
         !jpeg_has_multiple_scans (jpeg);
}

/* Sets the decoder's image, at the least size from @height up that libjpeg gives cheaply. */
static gboolean
read_image (Decoder *self, const guchar *bytes, gsize n_bytes, int height)
{
  struct jpeg_decompress_struct *jpeg = &self->jpeg;

  if (setjmp (self->failure) != 0)
    return FALSE;

  jpeg_create_decompress (jpeg);
  jpeg_mem_src (jpeg, bytes, n_bytes);
  if (jpeg_read_header (jpeg, TRUE) != JPEG_HEADER_OK || !is_within_limits (jpeg))
    return FALSE;

  jpeg->out_color_space = G_BYTE_ORDER == G_LITTLE_ENDIAN ? JCS_EXT_BGRX : JCS_EXT_XRGB;
  jpeg->scale_num = CLAMP (8 * (guint) height / jpeg->image_height + 1, 1, 8);
  jpeg->scale_denom = 8;
  jpeg_start_decompress (jpeg);

  self->image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) jpeg->output_width,
                                            (int) jpeg->output_height);
  if (cairo_surface_status (self->image) != CAIRO_STATUS_SUCCESS)
    return FALSE;

  while (jpeg->output_scanline < jpeg->output_height)
    {
      JSAMPROW line =
          cairo_image_surface_get_data (self->image) +
          (gsize) jpeg->output_scanline * (gsize) cairo_image_surface_get_stride (self->image);

      if (jpeg_read_scanlines (jpeg, &line, 1) != 1)
        return FALSE;
    }

  cairo_surface_mark_dirty (self->image);
  return TRUE;
}

static cairo_surface_t *
scale (cairo_surface_t *image, int height)
{
  double factor = (double) height / cairo_image_surface_get_height (image);
  cairo_surface_t *scaled = cairo_image_surface_create (
      CAIRO_FORMAT_RGB24, MAX (1, (int) (cairo_image_surface_get_width (image) * factor)), height);
  cairo_t *cr = cairo_create (scaled);

  cairo_scale (cr, factor, factor);
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_PAD);
  cairo_paint (cr);
  cairo_destroy (cr);
  return scaled;
}

cairo_surface_t *
bd_screenshot_decode (BdSlice base64, int height)
{
  if (base64.len == 0 || base64.len / 4 * 3 > BD_SCREENSHOT_MAX_BYTES)
    return NULL;

  /* The decoder passes over the backslash of a slash that JSON has escaped. */
  g_autofree guchar *bytes = g_malloc (base64.len / 4 * 3 + 3);
  gsize n_bytes = g_base64_decode_step (base64.data, base64.len, bytes, &(int){ 0 }, &(guint){ 0 });
  Decoder self = { 0 };

  self.jpeg.err = jpeg_std_error (&self.errors);
  self.errors.error_exit = fail;
  self.errors.emit_message = fail_on_warning;

  cairo_surface_t *scaled =
      read_image (&self, bytes, n_bytes, height) ? scale (self.image, height) : NULL;

  jpeg_destroy_decompress (&self.jpeg);
  g_clear_pointer (&self.image, cairo_surface_destroy);
  return scaled;
}
