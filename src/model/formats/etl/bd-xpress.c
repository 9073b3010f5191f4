#include "formats/etl/bd-xpress.h"

#include "io/bd-unpacker.h"

#define MIN_MATCH 3

typedef struct
{
  BdUnpacker in;
  int spare_nibble; /* two long matches share one byte; -1 if the next needs a new one */
} Decoder;

static guint
take_nibble (Decoder *self)
{
  guint nibble = (guint) self->spare_nibble;

  if (self->spare_nibble >= 0)
    {
      self->spare_nibble = -1;
      return nibble;
    }

  guint byte = (guint) bd_unpack_uint (&self->in, 1);

  self->spare_nibble = (int) (byte >> 4);
  return byte & 15;
}

/* A length has fields of 3, 4, 8, 16 and 32 bits. Each follows only if the one before it could not
 * hold the length. The first three add up, and the last two stand alone.
 */
static guint64
take_length (Decoder *self, guint first_field)
{
  guint64 length = first_field;

  if (length == 7)
    length += take_nibble (self);
  if (length == 7 + 15)
    length += bd_unpack_uint (&self->in, 1);
  if (length == 7 + 15 + 255 && (length = bd_unpack_u16 (&self->in)) == 0)
    length = bd_unpack_u32 (&self->in);

  return length + MIN_MATCH;
}

gboolean
bd_xpress_unpack (BdSlice packed, char *out, gsize size)
{
  Decoder self = { bd_unpacker (packed), -1 };
  guint32 flags = 0;
  guint n_flags = 0;

  for (gsize done = 0; done < size && !self.in.is_overrun;)
    {
      if (n_flags == 0)
        {
          flags = bd_unpack_u32 (&self.in);
          n_flags = 32;
        }

      if (!(flags >> --n_flags & 1))
        {
          out[done++] = (char) bd_unpack_uint (&self.in, 1);
          continue;
        }

      guint token = bd_unpack_u16 (&self.in);
      gsize distance = (token >> 3) + 1;
      guint64 length = take_length (&self, token & 7);

      if (distance > done || length > size - done)
        return FALSE;

      /* A match that overlaps its own output repeats it. */
      if (distance >= length)
        memcpy (out + done, out + done - distance, length);
      else
        for (gsize i = done; i < done + length; i++)
          out[i] = out[i - distance];
      done += length;
    }

  return !self.in.is_overrun;
}
