#include "edit/bd-scrubber.h"

#include "base/bd-id-map.h"
#include "edit/bd-phrases.h"
#include "edit/bd-url-finder.h"
#include "profile/bd-side-tables.h"

/* Linux names a thread after this many bytes of its program's name. */
#define THREAD_NAME_BYTES 15

typedef enum
{
  SECRET_URL,
  SECRET_PATH,
  SECRET_TEXT,
  SECRET_NONE,
} Secret;

static const char *const nouns[SECRET_NONE] = { "URL", "path", "text" };

struct BdScrubber
{
  BdStripFlags flags;
  BdIdMap field_kinds; /* from the hashes of a marker's type and a key to a BdTextKind */

  /* Learning is scrubbing with the result thrown away, so what is removed in one place is known in
   * all others.
   */
  gboolean is_learning;
  GString *waste;
  BdInterner known; /* the hosts and the paths of URLs */
  BdPhrases phrases;

  BdAllocator allocator;
  BdInterner seen[SECRET_NONE];
};

static void
learn_last_part (BdScrubber *self, Secret kind, BdSlice address)
{
  BdSlice part = kind == SECRET_URL ? bd_url_finder_get_url_name (address)
                                    : bd_url_finder_get_path_name (address);

  bd_phrases_add (&self->phrases, &self->allocator, part, kind);
  if (kind == SECRET_PATH && part.len > THREAD_NAME_BYTES)
    bd_phrases_add (&self->phrases, &self->allocator, (BdSlice){ part.data, THREAD_NAME_BYTES },
                    kind);

  if (memchr (part.data, '%', part.len) != NULL)
    {
      g_autofree char *decoded = g_uri_unescape_segment (part.data, bd_slice_end (part), NULL);

      if (decoded != NULL)
        bd_phrases_add (&self->phrases, &self->allocator, bd_slice_from_string (decoded), kind);
    }
}

static gboolean
is_placeholder (BdSlice text)
{
  gsize len = text.len;

  if (!bd_slice_has_prefix (text, "<") || !bd_slice_has_suffix (text, ">"))
    return FALSE;

  for (len--; g_ascii_isdigit (text.data[len - 1]);)
    len--;
  for (Secret kind = 0; kind < SECRET_NONE && text.data[len - 1] == ' '; kind++)
    if (bd_slice_equal ((BdSlice){ text.data + 1, len - 2 }, bd_slice_from_string (nouns[kind])))
      return TRUE;

  return FALSE;
}

static void
append_placeholder (BdScrubber *self, Secret kind, BdSlice secret, GString *out)
{
  if (self->is_learning)
    {
      if (kind == SECRET_URL || (kind == SECRET_PATH && !bd_url_finder_is_of_system (secret)))
        learn_last_part (self, kind, secret);
      return;
    }

  /* Without memory the number is 0, and the text is gone all the same. */
  g_string_append_printf (out, "<%s %u>", nouns[kind],
                          bd_interner_add (&self->seen[kind], &self->allocator, secret) + 1);
}

static void
append_between (GString *out, const char *start, const char *end)
{
  g_string_append_len (out, start, end - start);
}

/* Returns the kind of what comes first in @word. */
static Secret
find_address (BdScrubber *self, BdSlice word, const char **start)
{
  const char *url =
      self->flags & BD_STRIP_URLS ? bd_url_finder_find_url (word, &self->known) : NULL;
  const char *path = self->flags & BD_STRIP_PATHS ? bd_url_finder_find_path (word) : NULL;

  *start = url != NULL && (path == NULL || url <= path) ? url : path;
  if (*start == NULL)
    return SECRET_NONE;

  return *start == url ? SECRET_URL : SECRET_PATH;
}

/* Returns the first URL or path of @text, or the empty slice at its end. */
static BdSlice
find_next_address (BdScrubber *self, BdSlice text, Secret *kind)
{
  const char *end = bd_slice_end (text);
  const char *start = NULL;

  for (*kind = SECRET_NONE; *kind == SECRET_NONE && text.len > 0;)
    *kind = find_address (self, bd_url_finder_take_word (&text), &start);

  if (*kind == SECRET_NONE)
    return (BdSlice){ end, 0 };

  return bd_url_finder_take (bd_slice_between (start, end), *kind == SECRET_PATH);
}

static void
scrub_free_text (BdScrubber *self, BdSlice text, gboolean is_name, GString *out)
{
  const char *end = bd_slice_end (text);

  for (const char *copied = text.data; copied < end;)
    {
      Secret kind;
      BdSlice address = find_next_address (self, bd_slice_between (copied, end), &kind);
      const char *address_end = bd_slice_end (address);
      BdPhraseMatch match;

      /* A phrase may reach past the URL or path that it starts in, as a file's name with spaces
       * does.
       */
      for (const char *from = copied;
           !self->is_learning && from < bd_slice_end (address) &&
           bd_phrases_find (&self->phrases, text, bd_slice_between (from, bd_slice_end (address)),
                            is_name, &match);)
        {
          from = bd_slice_end (match.text);
          if (from > address.data)
            {
              address =
                  bd_slice_between (MIN (address.data, match.text.data), bd_slice_end (address));
              address_end = MAX (address_end, from);
              continue;
            }

          append_between (out, copied, match.text.data);
          append_placeholder (self, match.tag, match.text, out);
          copied = from;
        }

      append_between (out, copied, address.data);
      if (kind != SECRET_NONE)
        append_placeholder (self, kind, bd_slice_between (address.data, address_end), out);
      copied = address_end;
    }
}

/* Returns the kind of what @text starts with. */
static Secret
classify_start (BdScrubber *self, BdSlice text)
{
  BdSlice rest = text;
  const char *start = NULL;
  Secret kind = find_address (self, bd_url_finder_take_word (&rest), &start);

  return start == text.data ? kind : SECRET_NONE;
}

static gboolean
is_path (BdTextKind kind, BdSlice text)
{
  if (bd_slice_find (text, "://") != NULL)
    return FALSE;
  if (bd_slice_find (text, "/") != NULL || bd_slice_find (text, "\\") != NULL)
    return TRUE;

  /* Brackets mark what is no file, such as "[vdso]" and "<string>". */
  return kind == BD_TEXT_FILE_NAME && text.data[0] != '[' && text.data[0] != '<';
}

/* Returns the kind of secret that all of @text is, which is not empty. */
static Secret
classify_whole (BdScrubber *self, BdTextKind kind, BdSlice text)
{
  gboolean strips_paths = (self->flags & BD_STRIP_PATHS) != 0;

  if (kind == BD_TEXT_TITLE || kind == BD_TEXT_CONTENT)
    return SECRET_TEXT;
  if (kind == BD_TEXT_PRIVATE_PATH)
    return strips_paths ? SECRET_PATH : SECRET_TEXT;
  if (kind == BD_TEXT_FREE || kind == BD_TEXT_NAME || kind == BD_TEXT_PROCESS_NAME)
    return SECRET_NONE;

  Secret start = classify_start (self, text);

  if (start != SECRET_NONE || kind == BD_TEXT_VALUE)
    return start;
  if (kind == BD_TEXT_URL)
    return self->flags & BD_STRIP_URLS ? SECRET_URL : SECRET_NONE;

  return strips_paths && is_path (kind, text) ? SECRET_PATH : SECRET_NONE;
}

static void
scrub_part (BdScrubber *self, BdTextKind kind, BdSlice text, GString *out)
{
  if (text.len == 0 || is_placeholder (text))
    {
      append_between (out, text.data, bd_slice_end (text));
      return;
    }

  if (self->is_learning && self->flags & BD_STRIP_URLS)
    bd_url_finder_learn (&self->known, &self->allocator, text);
  if (self->is_learning && kind == BD_TEXT_TITLE)
    bd_phrases_add (&self->phrases, &self->allocator, text, SECRET_TEXT);

  Secret whole = classify_whole (self, kind, text);

  if (whole != SECRET_NONE)
    append_placeholder (self, whole, text, out);
  else
    scrub_free_text (self, text, kind != BD_TEXT_FREE && kind != BD_TEXT_VALUE, out);
}

void
bd_scrubber_scrub (BdScrubber *self, BdTextKind kind, BdSlice text, GString *out)
{
  if (kind == BD_TEXT_DIAGNOSTIC && text.len > 0)
    {
      g_autofree char *json = bd_slice_dup (text);
      g_autoptr (BdDiagnostic) clean =
          bd_scrubber_scrub_diagnostic (self, bd_diagnostic_from_json (json));

      g_string_append (out, bd_diagnostic_get_json (clean));
      return;
    }

  BdSlice titles =
      kind == BD_TEXT_PROCESS_NAME ? bd_private_fields_find_titles (text) : BD_SLICE_EMPTY;

  if (titles.len == 0)
    {
      scrub_part (self, kind, text, out);
      return;
    }

  scrub_part (self, kind, bd_slice_between (text.data, titles.data), out);
  scrub_part (self, BD_TEXT_TITLE, titles, out);
  append_between (out, bd_slice_end (titles), bd_slice_end (text));
}

BdTextKind
bd_scrubber_classify_field (const BdScrubber *self, BdPayloadOwner owner, BdSlice key)
{
  guint32 kind =
      bd_id_map_get (&self->field_kinds, bd_hash_bytes (owner.type), bd_hash_bytes (key));

  return kind != BD_NONE ? kind : bd_private_fields_classify_key (owner, key);
}

BdTextKind
bd_scrubber_classify_library (const BdProfile *profile, const BdLibrary *library)
{
  return bd_url_finder_is_of_system (bd_interner_get (&profile->strings, library->path))
             ? BD_TEXT_FREE
             : BD_TEXT_FILE_NAME;
}

void
bd_scrubber_free (BdScrubber *self)
{
  bd_id_map_clear (&self->field_kinds);
  g_string_free (self->waste, TRUE);
  bd_interner_clear (&self->known);
  bd_phrases_clear (&self->phrases);
  for (Secret kind = 0; kind < SECRET_NONE; kind++)
    bd_interner_clear (&self->seen[kind]);
  bd_allocator_clear (&self->allocator);
  g_free (self);
}

static void
learn_schemas (BdScrubber *self, const BdProfile *profile)
{
  const BdInterner *strings = &profile->strings;

  for (guint32 i = 0; i < profile->n_marker_fields; i++)
    {
      const BdMarkerField *field = &profile->marker_fields[i];
      BdTextKind kind =
          bd_private_fields_classify_format (bd_interner_get (strings, field->format));

      if (kind != BD_TEXT_FREE)
        bd_id_map_set (&self->field_kinds, &self->allocator,
                       bd_hash_bytes (bd_interner_get (strings, field->type)),
                       bd_hash_bytes (bd_interner_get (strings, field->key)), kind);
    }
}

static void
learn_string (BdScrubber *self, const BdInterner *strings, guint32 id, BdTextKind kind)
{
  bd_scrubber_scrub (self, kind, bd_interner_get (strings, id), g_string_truncate (self->waste, 0));
}

char *
bd_scrubber_dup_text (BdScrubber *self, BdTextKind kind, const char *text)
{
  if (self == NULL)
    return g_strdup (text);

  GString *clean = g_string_new (NULL);

  bd_scrubber_scrub (self, kind, bd_slice_from_string (text), clean);
  return g_string_free (clean, FALSE);
}

static char *
scrub_argument (const char *name, const char *text, gpointer self)
{
  return bd_scrubber_dup_text (
      self, g_str_has_suffix (name, "file") ? BD_TEXT_FILE_NAME : BD_TEXT_NAME, text);
}

BdDiagnostic *
bd_scrubber_scrub_diagnostic (BdScrubber *self, const BdDiagnostic *diagnostic)
{
  if (self == NULL || diagnostic == NULL)
    return bd_diagnostic_copy (diagnostic);

  return bd_diagnostic_map_texts (diagnostic, scrub_argument, self);
}

static void
learn_tables (BdScrubber *self, const BdProfile *profile)
{
  const BdInterner *strings = &profile->strings;

  for (BdStringId id = 0; id < bd_interner_get_size (strings); id++)
    learn_string (self, strings, id, BD_TEXT_FREE);
  for (guint32 i = 0; i < profile->n_functions; i++)
    learn_string (self, strings, profile->functions[i].file,
                  bd_scrubber_classify_file (&profile->functions[i]));
  for (guint32 i = 0; i < profile->n_pages; i++)
    learn_string (self, strings, profile->pages[i].url, BD_TEXT_URL);

  for (const BdLibrary *row = profile->libraries; row < profile->libraries + profile->n_libraries;
       row++)
    {
      learn_string (self, strings, row->path, BD_TEXT_FILE_NAME);
      learn_string (self, strings, row->name, bd_scrubber_classify_library (profile, row));
    }

  for (const BdDiagnostic *const *warning = profile->warnings; *warning != NULL; warning++)
    bd_diagnostic_free (bd_scrubber_scrub_diagnostic (self, *warning));
}

static void
learn_track (BdScrubber *self, const BdProfile *profile, const BdTrack *track)
{
  learn_string (self, &profile->strings, profile->processes[track->process].name,
                BD_TEXT_PROCESS_NAME);

  for (const BdMarker *marker = track->markers; marker < track->markers + track->n_markers;
       marker++)
    bd_scrubber_scrub_json (self, bd_payload_owner (profile, marker),
                            bd_profile_get_payload (profile, marker->payload),
                            g_string_truncate (self->waste, 0));
  for (const BdSpan *span = track->spans; span < track->spans + track->n_spans; span++)
    bd_scrubber_scrub_json (self, BD_NO_PAYLOAD_OWNER,
                            bd_profile_get_payload (profile, span->payload),
                            g_string_truncate (self->waste, 0));
}

/* In a profile that was cut to a range, these may have a URL that no event has any more. */
static void
learn_side_tables (BdScrubber *self, const BdSideTables *tables)
{
  g_autofree guint16 *uses = bd_side_tables_find_name_uses (tables, &self->allocator);

  for (guint32 name = 0; uses != NULL && name < bd_interner_get_size (&tables->names); name++)
    for (BdTextKind kind = 0; uses[name] >> kind != 0; kind++)
      if (uses[name] & 1 << kind)
        learn_string (self, &tables->names, name, kind);

  BD_FOR_EACH_SCHEMA (schema, tables)
    BD_FOR_EACH_FIELD (field, schema)
      {
        const BdRowColumn *rows = bd_side_tables_get_rows (tables, schema);

        for (guint32 row = 0; field->type == BD_SCHEMA_TEXT && row < rows->len; row++)
          {
            const char *const *text = bd_schema_get_cell (schema, field, rows->items, row);

            bd_scrubber_scrub (self, field->text_kind, bd_slice_from_string (*text),
                               g_string_truncate (self->waste, 0));
          }
      }
}

BdScrubber *
bd_scrubber_new (const BdProfile *profile, BdStripFlags flags, GError **error)
{
  g_autoptr (BdScrubber) self = g_new0 (BdScrubber, 1);

  self->flags = flags;
  self->waste = g_string_new (NULL);
  learn_schemas (self, profile);

  self->is_learning = TRUE;
  learn_tables (self, profile);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    learn_track (self, profile, &profile->tracks[track]);

  BD_FOR_EACH_SIDE_TYPE (type)
    {
      const BdSideTables *tables = bd_profile_get_side_tables (profile, *type, error);

      if (tables == NULL)
        return NULL;

      if (!(*type)->is_private)
        learn_side_tables (self, tables);
    }
  self->is_learning = FALSE;

  return bd_allocator_check (&self->allocator, error) ? g_steal_pointer (&self) : NULL;
}
