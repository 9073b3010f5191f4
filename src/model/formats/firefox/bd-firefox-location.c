#include "formats/firefox/bd-firefox-location.h"

#include "base/bd-number.h"

static const char *
find_last (BdSlice text, const char *needle)
{
  const char *last = NULL;

  for (const char *found; (found = bd_slice_find (text, needle)) != NULL; last = found)
    text = bd_slice_between (found + 1, bd_slice_end (text));

  return last;
}

/* Removes @prefix, digits and @suffix from the end of @text, if they are all there. */
static gboolean
take_number (BdSlice *text, const char *prefix, const char *suffix, guint32 *number)
{
  if (!bd_slice_has_suffix (*text, suffix))
    return FALSE;

  const char *end = bd_slice_end (*text) - strlen (suffix);
  const char *digits = end;
  guint64 value;

  while (digits > text->data && g_ascii_isdigit (digits[-1]))
    digits--;

  BdSlice rest = bd_slice_between (text->data, digits);

  if (!bd_slice_has_suffix (rest, prefix) ||
      bd_number_scan_decimal (bd_slice_between (digits, end), &value) == 0 || value > G_MAXUINT32)
    return FALSE;

  *text = (BdSlice){ rest.data, rest.len - strlen (prefix) };
  *number = (guint32) value;
  return TRUE;
}

gboolean
bd_firefox_location_parse_address (BdSlice text, guint64 *address)
{
  return text.len > 2 && bd_slice_has_prefix (text, "0x") &&
         bd_number_scan_hex ((BdSlice){ text.data + 2, text.len - 2 }, address) == text.len - 2;
}

static gboolean
parse_native (BdSlice text, BdFirefoxLocation *location)
{
  const char *opener = find_last (text, " (in ");

  if (opener == NULL)
    return FALSE;

  BdSlice rest = bd_slice_between (opener + strlen (" (in "), bd_slice_end (text));
  const char *source = bd_slice_find (rest, ") (");
  BdSlice file = BD_SLICE_EMPTY;
  guint32 line = 0;
  guint32 offset;

  if (source != NULL && take_number (&rest, ":", ")", &line))
    {
      file = bd_slice_between (source + strlen (") ("), bd_slice_end (rest));
      rest = bd_slice_between (rest.data, source + 1);
    }

  take_number (&rest, " + ", "", &offset);
  if (!bd_slice_has_suffix (rest, ")"))
    return FALSE;

  location->name = bd_slice_between (text.data, opener);
  location->library = (BdSlice){ rest.data, rest.len - 1 };
  location->file = file;
  location->line = line;
  return TRUE;
}

static gboolean
parse_script (BdSlice text, BdFirefoxLocation *location)
{
  guint32 last;
  guint32 line;
  gboolean is_named = take_number (&text, ":", ")", &last);

  if (!is_named && !take_number (&text, ":", "", &last))
    return FALSE;

  gboolean has_column = take_number (&text, ":", "", &line);
  const char *opener = is_named ? find_last (text, " (") : NULL;
  const char *scheme = is_named ? bd_slice_find (text, "://") : NULL;

  /* A URL may hold brackets of its own. */
  if (scheme != NULL && opener > scheme)
    opener = find_last (bd_slice_between (text.data, scheme), " (");
  if (is_named && opener == NULL)
    return FALSE;

  BdSlice url = is_named ? bd_slice_between (opener + 2, bd_slice_end (text)) : text;
  const char *arrow = find_last (url, " -> ");

  if (arrow != NULL)
    url = bd_slice_between (arrow + strlen (" -> "), bd_slice_end (url));

  /* A label may end in a host and its port. */
  if (url.len == 0 || (!is_named && !has_column && memchr (url.data, ' ', url.len) != NULL))
    return FALSE;

  location->name = is_named ? bd_slice_between (text.data, opener) : BD_SLICE_EMPTY;
  location->file = url;
  location->line = has_column ? line : last;
  location->column = has_column ? last : 0;
  return TRUE;
}

BdSlice
bd_firefox_location_trim_label (BdSlice label)
{
  BdSlice url = label;
  guint32 source;

  return take_number (&url, "[", "]", &source) && bd_slice_find (url, "://") != NULL ? url : label;
}

BdFirefoxLocation
bd_firefox_location_parse (BdSlice text)
{
  BdFirefoxLocation location = { .name = text, .library = BD_SLICE_EMPTY, .file = BD_SLICE_EMPTY };
  BdSlice unnumbered = text;
  guint32 source;

  take_number (&unnumbered, "[", "]", &source);

  if (parse_native (text, &location))
    location.kind = BD_LOCATION_NATIVE;
  else if (parse_script (unnumbered, &location))
    location.kind = BD_LOCATION_SCRIPT;
  else
    location.name = bd_firefox_location_trim_label (text);

  return location;
}
