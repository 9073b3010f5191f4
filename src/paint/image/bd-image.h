#pragma once

#include "paint/bd-color-keys.h"
#include "paint/bd-text-cache.h"

/* An image is a view as it is exported or rendered to a file. */

/* An image is no taller than this unless its height is given. */
#define BD_IMAGE_MAX_OWN_HEIGHT 4000

/* A picture that stands alone: a title, captions, a legend, and parts one below the other. It needs
 * no display. All its text is plain.
 */
typedef struct
{
  char *title;
  char *lead; /* NULL, or a printable sentence that stands out under the title */
  GPtrArray *captions;
  GArray *keys; /* of BdColorKey */
  const BdPalette *palette;
  BdTextCache *labels;

  /* private */
  GArray *parts;
} BdImage;

/* Returns the height that the whole part takes at @width. Unless @cr is NULL it also paints the
 * part from the origin, as far down as @height.
 */
typedef int (*BdImagePartFunc) (const BdImage *image,
                                gconstpointer data,
                                cairo_t *cr,
                                int width,
                                int height);

BdImage *bd_image_new (const char *title, const BdPalette *palette);
void bd_image_free (BdImage *self);

void bd_image_add_caption (BdImage *self, const char *text);
void bd_image_add_key (BdImage *self, BdColor fill, const char *name);

/* Keeps a shallow copy of the @size bytes at @data. */
void bd_image_add_part (BdImage *self, BdImagePartFunc func, gconstpointer data, gsize size);

/* The height that leaves nothing out. */
int bd_image_measure (const BdImage *self, int width);

/* Paints every pixel. If @height cuts something off, the last line says so. */
void bd_image_paint (const BdImage *self, cairo_t *cr, int width, int height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdImage, bd_image_free)
