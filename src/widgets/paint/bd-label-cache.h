#pragma once

#include <pango/pangocairo.h>

#include "paint/bd-color.h"

/* Draws one-line labels quickly, by shaping each text once. Text is never read as markup. For one
 * thread.
 */
typedef struct BdLabelCache BdLabelCache;

typedef enum
{
  BD_LABEL_PLAIN,
  BD_LABEL_SYMBOL, /* a function's name: template arguments and namespaces are the first to go */
} BdLabelKind;

/* Labels take their font from @context, a little smaller. NULL gives a font that does not depend
 * on the desktop's settings, for files.
 */
BdLabelCache *bd_label_cache_new (PangoContext *context);
void bd_label_cache_free (BdLabelCache *self);

/* The height of a row that holds one label with room to spare. */
int bd_label_cache_get_row_height (const BdLabelCache *self);
int bd_label_cache_measure (BdLabelCache *self, const char *text);

/* Draws @text from the left of @area, centred in its height. Text that is too wide ends in an
 * ellipsis, or is left out if nothing readable would remain. Returns the width drawn.
 */
int bd_label_cache_draw (BdLabelCache *self,
                         cairo_t *cr,
                         const char *text,
                         BdLabelKind kind,
                         BdColor color,
                         cairo_rectangle_int_t area);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdLabelCache, bd_label_cache_free)
