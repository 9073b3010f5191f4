#include "io/bd-converter.h"
#include "io/bd-decode.h"

#define REPLACEMENT_CHARACTER 0xfffd

/* GLib's converter stops at a lone surrogate, which names from JavaScript can hold. */
typedef struct
{
  BdConverter parent;
  gboolean big_endian;
  int first_byte;          /* of a unit that is half read, or -1 */
  gunichar high_surrogate; /* waiting for its other half, or 0 */
  char decoded[8];         /* not yet handed over */
  guint n_decoded;
  guint n_handed_over;
} Utf16Source;

static void
emit (Utf16Source *self, gunichar character)
{
  self->n_decoded += (guint) g_unichar_to_utf8 (character, self->decoded + self->n_decoded);
}

static void
decode_unit (Utf16Source *self, gunichar unit)
{
  gunichar high = self->high_surrogate;
  gboolean is_low = (unit & 0xfc00) == 0xdc00;

  self->n_decoded = self->n_handed_over = 0;
  self->high_surrogate = (unit & 0xfc00) == 0xd800 ? unit : 0;

  if (high != 0 && is_low)
    {
      emit (self, 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
      return;
    }

  if (high != 0)
    emit (self, REPLACEMENT_CHARACTER);
  if (self->high_surrogate == 0)
    emit (self, is_low ? REPLACEMENT_CHARACTER : unit);
}

static gsize
utf16_convert (BdConverter *converter, char *buffer, gsize size)
{
  Utf16Source *self = (Utf16Source *) converter;
  gsize n_used = 0;
  gsize n_written = 0;

  while (n_written < size)
    {
      if (self->n_handed_over < self->n_decoded)
        buffer[n_written++] = self->decoded[self->n_handed_over++];
      else if (n_used == converter->pending.len)
        break;
      else if (self->first_byte < 0)
        self->first_byte = (guint8) converter->pending.data[n_used++];
      else
        {
          gunichar first = (gunichar) self->first_byte;
          gunichar second = (guint8) converter->pending.data[n_used++];

          self->first_byte = -1;
          decode_unit (self, self->big_endian ? first << 8 | second : second << 8 | first);
        }
    }

  bd_converter_consume (converter, n_used);
  converter->is_at_boundary = self->first_byte < 0 && self->high_surrogate == 0;
  return n_written;
}

BdSource *
bd_source_new_utf16 (BdSource *inner, gboolean big_endian)
{
  Utf16Source *self = g_new0 (Utf16Source, 1);

  bd_converter_init (&self->parent, inner, "UTF-16");
  self->parent.convert = utf16_convert;
  self->big_endian = big_endian;
  self->first_byte = -1;
  return &self->parent.parent;
}
