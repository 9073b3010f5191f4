#include "symbols/source-map/bd-script-text.h"

#include "base/bd-bisect.h"

#define REPLACEMENT_CHARACTER 0xfffd
#define LINE_SEPARATOR 0x2028
#define PARAGRAPH_SEPARATOR 0x2029

static gunichar
take_character (const char **pos, const char *end)
{
  if ((guchar) * *pos < 0x80)
    return (guchar) * (*pos)++;

  gunichar c = g_utf8_get_char_validated (*pos, end - *pos);

  *pos += g_unichar_validate (c) ? g_utf8_skip[(guchar) * *pos] : 1;
  return g_unichar_validate (c) ? c : REPLACEMENT_CHARACTER;
}

void
bd_script_text_init (BdScriptText *self, BdAllocator *allocator, BdSlice utf8)
{
  const char *end = bd_slice_end (utf8);

  *self = (BdScriptText){ 0 };
  bd_column_append (allocator, &self->line_starts, 0);
  if (bd_allocator_failed (allocator) || !bd_column_reserve (allocator, &self->units, utf8.len))
    return;

  for (const char *pos = utf8.data; pos < end;)
    {
      gunichar c = take_character (&pos, end);

      if (c > G_MAXUINT16)
        {
          self->units.items[self->units.len++] = (gunichar2) (0xd800 + ((c - 0x10000) >> 10));
          c = 0xdc00 + (c & 0x3ff);
        }
      self->units.items[self->units.len++] = (gunichar2) c;

      if (c == '\n' || c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR ||
          (c == '\r' && (pos == end || *pos != '\n')))
        bd_column_append (allocator, &self->line_starts, self->units.len);
    }
}

void
bd_script_text_clear (BdScriptText *self)
{
  bd_column_clear (&self->units);
  bd_column_clear (&self->line_starts);
}

guint32
bd_script_text_find (const BdScriptText *self, BdTextPosition position)
{
  if (position.line >= self->line_starts.len)
    return BD_NONE;

  guint32 start = self->line_starts.items[position.line];
  guint32 end = position.line + 1 < self->line_starts.len
                    ? self->line_starts.items[position.line + 1]
                    : self->units.len;

  return position.column < end - start ? start + position.column : BD_NONE;
}

BdTextPosition
bd_script_text_get_position (const BdScriptText *self, guint32 offset)
{
  guint32 n_lines;

  BD_BISECT (n_lines, 1, self->line_starts.len, self->line_starts.items[probe] <= offset);
  return (BdTextPosition){ n_lines - 1, offset - self->line_starts.items[n_lines - 1] };
}
