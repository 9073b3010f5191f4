#pragma once

#include "base/bd-slice.h"
#include "io/bd-byte-source.h"

/* What the decoders share: a buffer of the inner source's bytes, and the handling of its end. */
typedef struct BdConverter BdConverter;

struct BdConverter
{
  BdByteSource parent;

  /* Converts some of @pending into @buffer and returns how much it wrote, which may be nothing.
   * It sets @is_at_boundary, and @error for damaged data.
   */
  gsize (*convert) (BdConverter *self, char *buffer, gsize size);
  const char *encoding;

  BdSlice pending;
  gboolean is_at_boundary; /* the stream may end here */
  GError *error;

  /* private */
  guint64 n_received;
  char storage[64 * 1024];
};

/* Takes @inner. @self is zeroed, and its `clear` function must call bd_converter_clear(). */
void bd_converter_init (BdConverter *self, BdByteSource *inner, const char *encoding);
void bd_converter_clear (BdByteSource *source);

void bd_converter_consume (BdConverter *self, gsize size);
void bd_converter_fail (BdConverter *self, const char *cause);
