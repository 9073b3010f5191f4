#include "edit/bd-scrubber.h"

#include "edit/bd-locators.h"
#include "io/bd-json-escapes.h"

typedef struct
{
  const char *noun;
  BdInterner seen;
} Numbering;

struct BdScrubber
{
  BdStripFlags flags;
  BdUrlParts known;

  GMutex lock;
  BdAllocator allocator;
  Numbering urls;
  Numbering paths;
};

/* Moves @json past its next string, and returns what is between the quotes. At the end, its data
 * is NULL.
 */
static BdSlice
take_json_string (BdSlice *json)
{
  const char *end = bd_slice_end (*json);
  const char *open = memchr (json->data, '"', json->len);

  if (open == NULL)
    return (BdSlice){ 0 };

  const char *close = open + 1;

  while (close < end && *close != '"')
    close += *close == '\\' && close + 1 < end ? 2 : 1;
  *json = bd_slice_between (MIN (close + 1, end), end);

  return bd_slice_between (open + 1, close);
}

/* The result may lie in @buffer. */
static BdSlice
unescape (BdSlice escaped, GString *buffer)
{
  if (memchr (escaped.data, '\\', escaped.len) == NULL)
    return escaped;

  gssize len = bd_json_unescape (escaped, g_string_set_size (buffer, escaped.len)->str);

  return len >= 0 ? (BdSlice){ buffer->str, (gsize) len } : escaped;
}

static void
learn_payload (BdScrubber *self, BdSlice json, GString *buffer)
{
  if (bd_slice_find (json, ":/") == NULL && bd_slice_find (json, ":\\") == NULL)
    return;

  for (BdSlice string; (string = take_json_string (&json)).data != NULL;)
    bd_url_parts_learn (&self->known, unescape (string, buffer));
}

static void
learn_urls (BdScrubber *self, const BdProfile *profile)
{
  g_autoptr (GString) buffer = g_string_new (NULL);

  for (BdStringId id = 0; id < bd_interner_get_size (&profile->strings); id++)
    bd_url_parts_learn (&self->known, bd_interner_get (&profile->strings, id));

  for (BdTrackIndex t = 0; t < profile->n_tracks; t++)
    {
      const BdTrack *track = &profile->tracks[t];

      for (guint32 i = 0; i < track->n_markers; i++)
        learn_payload (self, bd_profile_get_payload (profile, track->markers[i].payload), buffer);
      for (guint32 i = 0; i < track->n_spans; i++)
        learn_payload (self, bd_profile_get_payload (profile, track->spans[i].payload), buffer);
    }
}

BdScrubber *
bd_scrubber_new (const BdProfile *profile, BdStripFlags flags, GError **error)
{
  g_autoptr (BdScrubber) self = g_new0 (BdScrubber, 1);

  self->flags = flags;
  self->urls.noun = "URL";
  self->paths.noun = "path";
  g_mutex_init (&self->lock);
  if (flags & BD_STRIP_URLS)
    learn_urls (self, profile);

  return bd_allocator_check (&self->known.allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_scrubber_free (BdScrubber *self)
{
  bd_url_parts_clear (&self->known);
  bd_interner_clear (&self->urls.seen);
  bd_interner_clear (&self->paths.seen);
  bd_allocator_clear (&self->allocator);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
append_between (GString *out, const char *start, const char *end)
{
  g_string_append_len (out, start, end - start);
}

static void
append_placeholder (BdScrubber *self, Numbering *numbering, BdSlice secret, GString *out)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  /* Without memory the number is 0, and the text is gone all the same. */
  g_string_append_printf (out, "<%s %u>", numbering->noun,
                          bd_interner_add (&numbering->seen, &self->allocator, secret) + 1);
}

/* Returns the kind of what comes first in @word, or NULL. */
static Numbering *
find_secret (BdScrubber *self, BdSlice word, const char **start)
{
  const char *url = self->flags & BD_STRIP_URLS ? bd_locator_find_url (word, &self->known) : NULL;
  const char *path = self->flags & BD_STRIP_PATHS ? bd_locator_find_path (word) : NULL;

  *start = url != NULL && (path == NULL || url <= path) ? url : path;
  if (*start == NULL)
    return NULL;

  return *start == url ? &self->urls : &self->paths;
}

void
bd_scrubber_scrub_text (BdScrubber *self, BdSlice text, GString *out)
{
  const char *copied = text.data;

  while (text.len > 0)
    {
      const char *start = NULL;
      Numbering *kind = find_secret (self, bd_locator_take_word (&text), &start);

      if (kind == NULL)
        continue;

      /* These two schemes hold a document, spaces and all. */
      BdSlice tail = bd_slice_between (start, bd_slice_end (text));

      if (bd_slice_has_prefix (tail, "data:") || bd_slice_has_prefix (tail, "javascript:"))
        text = (BdSlice){ bd_slice_end (text), 0 };
      else if (kind == &self->paths || bd_slice_has_prefix (tail, "file:"))
        text = bd_slice_between (bd_locator_extend_path (text), bd_slice_end (text));

      BdSlice secret = bd_locator_trim (bd_slice_between (start, text.data));

      append_between (out, copied, start);
      append_placeholder (self, kind, secret, out);
      copied = bd_slice_end (secret);
    }

  append_between (out, copied, bd_slice_end (text));
}

/* Returns the kind of what @text starts with, or NULL. */
static Numbering *
classify_start (BdScrubber *self, BdSlice text)
{
  BdSlice rest = text;
  const char *start = NULL;
  Numbering *kind = find_secret (self, bd_locator_take_word (&rest), &start);

  return start == text.data ? kind : NULL;
}

void
bd_scrubber_scrub_location (BdScrubber *self, BdSlice text, GString *out)
{
  Numbering *kind = classify_start (self, text);

  if (kind == NULL && self->flags & BD_STRIP_PATHS && bd_slice_find (text, "://") == NULL &&
      (bd_slice_find (text, "/") != NULL || bd_slice_find (text, "\\") != NULL))
    kind = &self->paths;

  if (kind != NULL)
    append_placeholder (self, kind, text, out);
  else
    bd_scrubber_scrub_text (self, text, out);
}

static gboolean
ends_with_any (BdSlice key, const char *const *endings)
{
  for (; *endings != NULL; endings++)
    if (key.len >= strlen (*endings) && g_ascii_strncasecmp (bd_slice_end (key) - strlen (*endings),
                                                             *endings, strlen (*endings)) == 0)
      return TRUE;

  return FALSE;
}

/* A key tells of a relative URL or path, which its text alone does not give away. */
static void
scrub_value (BdScrubber *self, BdSlice key, BdSlice value, GString *out)
{
  static const char *const url_keys[] = { "url", "uri", "href", "host", "hostname", NULL };
  static const char *const path_keys[] = { "path", "file", "filename", "dir", "cwd", NULL };
  Numbering *kind = classify_start (self, value);

  if (kind == NULL && self->flags & BD_STRIP_URLS && ends_with_any (key, url_keys) &&
      value.len > 0 && value.data[0] != '<')
    kind = &self->urls;

  if (kind != NULL)
    append_placeholder (self, kind, value, out);
  else if (ends_with_any (key, path_keys))
    bd_scrubber_scrub_location (self, value, out);
  else
    bd_scrubber_scrub_text (self, value, out);
}

static void
append_escaped (GString *out, const GString *text)
{
  for (gsize i = 0; i < text->len; i++)
    if ((guchar) text->str[i] < ' ' || text->str[i] == '"' || text->str[i] == '\\')
      g_string_append_printf (out, "\\u%04x", (guint) text->str[i]);
    else
      g_string_append_c (out, text->str[i]);
}

void
bd_scrubber_scrub_json (BdScrubber *self, BdSlice json, GString *out)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  g_autoptr (GString) clean = g_string_new (NULL);
  const char *copied = json.data;
  BdSlice previous = { json.data, 0 };

  for (BdSlice string; (string = take_json_string (&json)).data != NULL; previous = string)
    {
      BdSlice value = unescape (string, buffer);
      BdSlice gap = bd_slice_between (bd_slice_end (previous), string.data);

      /* Between a key and its value stand just their quotes and a colon. */
      gboolean has_key =
          gap.len > 2 && bd_slice_is (bd_slice_trim ((BdSlice){ gap.data + 1, gap.len - 2 }), ":");

      scrub_value (self, has_key ? previous : BD_SLICE_EMPTY, value, g_string_truncate (clean, 0));
      if (bd_slice_equal (value, (BdSlice){ clean->str, clean->len }))
        continue;

      append_between (out, copied, string.data);
      append_escaped (out, clean);
      copied = bd_slice_end (string);
    }

  append_between (out, copied, bd_slice_end (json));
}
