#include "config.h"

#include "paint/image/bd-image-file.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "paint/image/bd-text-layer.h"

#define POINTS_PER_PIXEL 0.75

gboolean
bd_image_guess_format (const char *path, BdImageFormat *format)
{
  g_auto (GStrv) ids = g_strsplit (BD_IMAGE_FORMAT_IDS, "|", -1);
  const char *dot = strrchr (path, '.');

  for (guint i = 0; dot != NULL && ids[i] != NULL; i++)
    if (g_ascii_strcasecmp (dot + 1, ids[i]) == 0)
      {
        *format = i;
        return TRUE;
      }

  return FALSE;
}

static cairo_status_t
write_cb (void *output, const unsigned char *data, unsigned int size)
{
  bd_output_write (output, (BdSlice){ (const char *) data, size });
  return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t
append_cb (void *string, const unsigned char *data, unsigned int size)
{
  g_string_append_len (string, (const char *) data, size);
  return CAIRO_STATUS_SUCCESS;
}

/* Takes @surface, and returns the first failure. @text_layer and @png may be NULL. */
static cairo_status_t
paint (const BdImage *self,
       const BdImageOptions *options,
       cairo_surface_t *surface,
       double scale,
       GString *text_layer,
       BdOutput *png)
{
  cairo_t *cr = cairo_create (surface);

  cairo_scale (cr, scale, scale);
  if (text_layer != NULL)
    bd_text_layer_attach (cr, text_layer);
  bd_image_paint (self, cr, options->width, options->height);

  cairo_status_t status = cairo_status (cr);

  cairo_destroy (cr);
  if (status == CAIRO_STATUS_SUCCESS && png != NULL)
    status = cairo_surface_write_to_png_stream (surface, write_cb, png);
  cairo_surface_finish (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (surface);

  cairo_surface_destroy (surface);
  return status;
}

static cairo_status_t
write_svg (const BdImage *self, const BdImageOptions *options, BdOutput *output)
{
  g_autoptr (GString) drawing = g_string_new (NULL);
  g_autoptr (GString) text_layer = g_string_new (NULL);
  g_autofree char *title = bd_text_layer_escape (self->title);
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream (append_cb, drawing, options->width, options->height);

  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);

  cairo_status_t status = paint (self, options, surface, 1, text_layer, NULL);
  const char *end_tag = g_strrstr (drawing->str, "</svg>");

  if (status != CAIRO_STATUS_SUCCESS || end_tag == NULL)
    return status != CAIRO_STATUS_SUCCESS ? status : CAIRO_STATUS_WRITE_ERROR;

  bd_output_write (output, bd_slice_between (drawing->str, end_tag));
  bd_output_printf (output, "<title>%s</title>\n", title);
  bd_output_print (output, "<g fill-opacity=\"0\" font-family=\"sans-serif\" font-size=\"12\">\n");
  bd_output_print (output, text_layer->str);
  bd_output_print (output, "</g>\n</svg>\n");
  return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t
write_png (const BdImage *self, const BdImageOptions *options, BdOutput *output)
{
  cairo_surface_t *surface = cairo_image_surface_create (
      CAIRO_FORMAT_RGB24, options->width * options->scale, options->height * options->scale);

  return paint (self, options, surface, options->scale, NULL, output);
}

static cairo_status_t
write_pdf (const BdImage *self, const BdImageOptions *options, BdOutput *output)
{
  cairo_surface_t *surface = cairo_pdf_surface_create_for_stream (
      write_cb, output, options->width * POINTS_PER_PIXEL, options->height * POINTS_PER_PIXEL);

  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, self->title);
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATOR, "Backdraft");

  /* With the date of today, no two files would be the same. */
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
  return paint (self, options, surface, POINTS_PER_PIXEL, NULL, NULL);
}

gboolean
bd_image_write (const BdImage *self,
                const BdImageOptions *options,
                BdOutput *output,
                GError **error)
{
  static cairo_status_t (*const writers[]) (const BdImage *, const BdImageOptions *, BdOutput *) = {
    [BD_IMAGE_SVG] = write_svg,
    [BD_IMAGE_PNG] = write_png,
    [BD_IMAGE_PDF] = write_pdf,
  };
  BdImageOptions sized = *options;

  if (sized.height == 0)
    sized.height = MIN (bd_image_measure (self, sized.width), BD_IMAGE_MAX_OWN_HEIGHT);

  cairo_status_t status = writers[sized.format](self, &sized, output);

  if (status != CAIRO_STATUS_SUCCESS)
    g_set_error (error, BD_ERROR, BD_ERROR_TOO_LARGE, _ ("The image could not be drawn: %s."),
                 cairo_status_to_string (status));

  return status == CAIRO_STATUS_SUCCESS;
}
