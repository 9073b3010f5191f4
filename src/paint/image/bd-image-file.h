#pragma once

#include "io/bd-output.h"
#include "paint/image/bd-image.h"

/* Writes an image as SVG, PNG or PDF. */

typedef enum
{
  BD_IMAGE_SVG,
  BD_IMAGE_PNG,
  BD_IMAGE_PDF,
} BdImageFormat;

/* In the order of BdImageFormat. */
#define BD_IMAGE_FORMAT_IDS "svg|png|pdf"

#define BD_IMAGE_MIN_SIZE 200
#define BD_IMAGE_MAX_SIZE 16000

typedef struct
{
  BdImageFormat format;
  int width;
  int height; /* 0 to fit the content */
  int scale;  /* how many pixels of a PNG make one of the above */
} BdImageOptions;

/* Returns FALSE if the suffix of @path is that of no format. */
gboolean bd_image_guess_format (const char *path, BdImageFormat *format);

/* The bytes depend only on the image, the options, the fonts and the libraries' versions. A failure
 * to write stays in @output.
 */
gboolean bd_image_write (const BdImage *self,
                         const BdImageOptions *options,
                         BdOutput *output,
                         GError **error);
