#pragma once

#include <pango/pangocairo.h>

#include "paint/bd-color.h"

/* Draws one-line labels quickly, by shaping each text once. Text is never read as markup. For one
 * thread.
 */
typedef struct BdTextCache BdTextCache;

typedef enum
{
  BD_TEXT_STYLE_PLAIN,
  BD_TEXT_STYLE_SYMBOL, /* a function's name: template arguments and namespaces are the first to go
                         */
} BdTextStyle;

/* Labels take their font from @context, a little smaller. NULL gives a font that does not depend
 * on the desktop's settings, for files.
 */
BdTextCache *bd_text_cache_new (PangoContext *context);
void bd_text_cache_free (BdTextCache *self);

/* The height of a row that holds one label with room to spare. */
int bd_text_cache_get_row_height (const BdTextCache *self);
int bd_text_cache_measure (BdTextCache *self, const char *text);

/* Draws @text from the left of @area, centred in its height. Text that is too wide ends in an
 * ellipsis, or is left out if nothing readable would remain. Returns the width drawn.
 */
int bd_text_cache_draw (BdTextCache *self,
                        cairo_t *cr,
                        const char *text,
                        BdTextStyle kind,
                        BdColor color,
                        cairo_rectangle_int_t area);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdTextCache, bd_text_cache_free)
