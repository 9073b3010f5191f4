#include "io/json/bd-json-escapes.h"

#include "base/bd-number.h"

#define UNIT_ESCAPE_BYTES 6 /* \uXXXX */
#define REPLACEMENT_CHARACTER 0xfffd

static gboolean
read_unit (const char *pos, const char *end, gunichar *unit)
{
  guint64 value;

  if (end - pos < UNIT_ESCAPE_BYTES || pos[0] != '\\' || pos[1] != 'u' ||
      bd_number_scan_hex ((BdSlice){ pos + 2, 4 }, &value) != 4)
    return FALSE;

  *unit = (gunichar) value;
  return TRUE;
}

/* Returns the byte after the escape, or NULL. */
static const char *
read_escape (const char *pos, const char *end, gunichar *character)
{
  static const char letters[] = "\"\\/bfnrt";
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  const char *letter = end - pos >= 2 ? memchr (letters, pos[1], strlen (letters)) : NULL;
  gunichar low;

  if (letter != NULL)
    {
      *character = (gunichar) meanings[letter - letters];
      return pos + 2;
    }

  if (!read_unit (pos, end, character))
    return NULL;
  pos += UNIT_ESCAPE_BYTES;

  if ((*character & 0xfc00) == 0xd800 && read_unit (pos, end, &low) && (low & 0xfc00) == 0xdc00)
    {
      *character = 0x10000 + ((*character & 0x3ff) << 10 | (low & 0x3ff));
      return pos + UNIT_ESCAPE_BYTES;
    }

  if ((*character & 0xf800) == 0xd800)
    *character = REPLACEMENT_CHARACTER;

  return pos;
}

gsize
bd_json_unescape (BdSlice escaped, char *buffer)
{
  const char *end = bd_slice_end (escaped);
  char *out = buffer;

  for (const char *pos = escaped.data; pos < end;)
    {
      gunichar character;

      if (*pos != '\\')
        {
          *out++ = *pos++;
          continue;
        }

      pos = read_escape (pos, end, &character);
      if (pos == NULL)
        {
          memcpy (buffer, escaped.data, escaped.len);
          return escaped.len;
        }
      out += g_unichar_to_utf8 (character, out);
    }

  return (gsize) (out - buffer);
}
