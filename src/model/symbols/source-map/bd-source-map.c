#include "config.h"

#include "symbols/source-map/bd-source-map.h"

#include <glib/gi18n.h>

#include "base/bd-bisect.h"
#include "base/bd-tokens.h"
#include "io/json/bd-json-path.h"
#include "io/json/bd-json.h"

/* A line with more segments than this is taken to have come from several. */
#define MAX_SEGMENTS_OF_WHOLE_LINE 256

/* The map while it is read. Until a section ends, the sources and the names of its segments are
 * indexes into the lists of that section. */
typedef struct
{
  BdSourceMap *map;
  BdAllocator allocator;
  gboolean has_mappings;
} Reader;

/* The fields of a segment, each a change from the segment before. */
enum
{
  FIELD_COLUMN,
  FIELD_SOURCE,
  FIELD_ORIGINAL_LINE,
  FIELD_ORIGINAL_COLUMN,
  FIELD_NAME,
  N_FIELDS,
};

/* What is kept of one plain map until its end, as its members come in any order. */
typedef struct
{
  guint32 first_segment;
  char *root;
  BdIndexColumn sources;
  BdIndexColumn contents;
  BdIndexColumn names;
} Section;

static int
decode_base64 (char digit)
{
  if (g_ascii_isupper (digit))
    return digit - 'A';
  if (g_ascii_islower (digit))
    return digit - 'a' + 26;
  if (g_ascii_isdigit (digit))
    return digit - '0' + 52;

  return digit == '+' ? 62 : digit == '/' ? 63 : -1;
}

/* Reads five bits a digit, lowest first. The lowest bit of all is the sign. */
static gboolean
add_change (const char **pos, const char *end, guint32 *value)
{
  guint64 bits = 0;

  for (guint shift = 0; *pos < end && shift < 35; shift += 5)
    {
      int digit = decode_base64 (*(*pos)++);

      if (digit < 0)
        return FALSE;

      bits |= (guint64) (digit & 31) << shift;
      if (digit < 32)
        {
          *value += (guint32) ((bits & 1) != 0 ? -(bits >> 1) : bits >> 1);
          return *value <= G_MAXINT32;
        }
    }

  return FALSE;
}

static gboolean
decode_mappings (Reader *self, BdSlice text)
{
  const char *end = bd_slice_end (text);
  guint32 fields[N_FIELDS] = { 0 };
  guint32 line = 0;

  for (const char *pos = text.data; pos < end;)
    {
      guint n_fields = 0;

      for (; pos < end && *pos != ',' && *pos != ';'; n_fields++)
        if (n_fields == N_FIELDS || !add_change (&pos, end, &fields[n_fields]))
          return FALSE;

      BdMapSegment segment = {
        .generated = { line, fields[FIELD_COLUMN] },
        .original = { fields[FIELD_ORIGINAL_LINE], fields[FIELD_ORIGINAL_COLUMN] },
        .source = n_fields > FIELD_ORIGINAL_COLUMN ? fields[FIELD_SOURCE] : BD_NONE,
        .name = n_fields > FIELD_NAME ? fields[FIELD_NAME] : BD_NONE,
      };

      if (n_fields > 0)
        bd_column_append (&self->allocator, &self->map->segments, segment);
      if (pos < end && *pos++ == ';')
        {
          line++;
          fields[FIELD_COLUMN] = 0;
        }
    }

  return TRUE;
}

static void
read_strings (Reader *self, BdJson *json, BdIndexColumn *list)
{
  if (bd_json_enter_array (json))
    while (bd_json_next_element (json))
      bd_column_append (
          &self->allocator, list,
          bd_interner_add (&self->map->strings, &self->allocator, bd_json_read_text (json)));
}

static void
read_member (Reader *self, BdJson *json, BdSlice key, Section *section)
{
  if (bd_slice_is (key, "version"))
    {
      if (bd_json_read_int (json, 3) != 3)
        bd_input_fail (json->input, BD_ERROR_MALFORMED, _ ("only version 3 is known"));
    }
  else if (bd_slice_is (key, "mappings"))
    {
      self->has_mappings = TRUE;
      if (!decode_mappings (self, bd_json_read_string (json)))
        bd_input_fail (json->input, BD_ERROR_MALFORMED, _ ("the mappings are damaged"));
    }
  else if (bd_slice_is (key, "sourceRoot") && section->root == NULL)
    section->root = bd_slice_dup (bd_json_read_string (json));
  else if (bd_slice_is (key, "sources"))
    read_strings (self, json, &section->sources);
  else if (bd_slice_is (key, "sourcesContent"))
    read_strings (self, json, &section->contents);
  else if (bd_slice_is (key, "names"))
    read_strings (self, json, &section->names);
  else
    bd_json_skip (json);
}

static guint32
add_root (Reader *self, const char *root, guint32 source)
{
  const char *path = bd_interner_get (&self->map->strings, source).data;

  if (root == NULL || *root == '\0' || *path == '\0' || *path == '/' ||
      strstr (path, "://") != NULL)
    return source;

  g_autofree char *whole = g_strconcat (root, g_str_has_suffix (root, "/") ? "" : "/", path, NULL);

  return bd_interner_add (&self->map->strings, &self->allocator, bd_slice_from_string (whole));
}

static guint32
get_or_none (const BdIndexColumn *list, guint32 index)
{
  return index < list->len ? list->items[index] : BD_NONE;
}

static void
finish_section (Reader *self, Section *section)
{
  for (guint32 i = 0; i < section->sources.len && !bd_allocator_failed (&self->allocator); i++)
    {
      BdMapSource source = { add_root (self, section->root, section->sources.items[i]),
                             i < section->contents.len ? section->contents.items[i] : 0 };

      /* A source without a name is no place that a function could be said to lie in. */
      section->sources.items[i] = source.path != 0 ? self->map->sources.len : BD_NONE;
      if (source.path != 0)
        bd_column_append (&self->allocator, &self->map->sources, source);
    }

  for (guint32 i = section->first_segment; i < self->map->segments.len; i++)
    {
      BdMapSegment *segment = &self->map->segments.items[i];

      segment->source = get_or_none (&section->sources, segment->source);
      segment->name = get_or_none (&section->names, segment->name);
    }

  g_free (section->root);
  bd_column_clear (&section->sources);
  bd_column_clear (&section->contents);
  bd_column_clear (&section->names);
}

static void
read_plain_map (Reader *self, BdJson *json)
{
  Section section = { self->map->segments.len };
  BdSlice key;

  if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      read_member (self, json, key, &section);

  finish_section (self, &section);
}

/* An unmapped segment at its start keeps the section before from reaching into it. */
static void
read_section (Reader *self, BdJson *json)
{
  guint32 first = self->map->segments.len;
  BdTextPosition offset = { 0 };
  BdSlice key;

  bd_column_append (&self->allocator, &self->map->segments,
                    (BdMapSegment){ .source = BD_NONE, .name = BD_NONE });
  if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      {
        if (bd_slice_is (key, "offset"))
          {
            BdSlice text = bd_json_read_raw (json);

            offset.line = (guint32) bd_json_path_get_int (text, "line", 0);
            offset.column = (guint32) bd_json_path_get_int (text, "column", 0);
          }
        else if (bd_slice_is (key, "map"))
          read_plain_map (self, json);
        else
          bd_json_skip (json);
      }

  for (guint32 i = first; i < self->map->segments.len; i++)
    {
      BdTextPosition *position = &self->map->segments.items[i].generated;

      position->column += position->line == 0 ? offset.column : 0;
      position->line += offset.line;
    }
}

static void
read_document (Reader *self, BdJson *json)
{
  Section section = { 0 };
  BdSlice key;

  if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      {
        if (!bd_slice_is (key, "sections"))
          read_member (self, json, key, &section);
        else if (bd_json_enter_array (json))
          {
            while (bd_json_next_element (json))
              read_section (self, json);
            section.first_segment = self->map->segments.len;
          }
      }

  finish_section (self, &section);
  bd_json_expect_end (json);
}

static int
compare_positions (BdTextPosition a, BdTextPosition b)
{
  if (a.line != b.line)
    return a.line < b.line ? -1 : 1;

  return (a.column > b.column) - (a.column < b.column);
}

/* Of segments at one position, the one that says the most comes last. */
static int
compare_segments (gconstpointer first, gconstpointer second)
{
  const BdMapSegment *a = first;
  const BdMapSegment *b = second;
  int by_position = compare_positions (a->generated, b->generated);

  return by_position != 0 ? by_position
                          : (a->source != BD_NONE) + (a->name != BD_NONE) - (b->source != BD_NONE) -
                                (b->name != BD_NONE);
}

/* Nearly every map is in order as it is written. */
static void
sort_segments (BdSourceMap *self)
{
  for (guint32 i = 1; i < self->segments.len; i++)
    if (compare_segments (&self->segments.items[i - 1], &self->segments.items[i]) > 0)
      {
        qsort (self->segments.items, self->segments.len, sizeof (BdMapSegment), compare_segments);
        return;
      }
}

BdSourceMap *
bd_source_map_read (BdInput *input, GError **error)
{
  g_autoptr (BdSourceMap) self = g_new0 (BdSourceMap, 1);
  Reader reader = { self };
  g_auto (BdJson) json = { 0 };

  /* Servers may put `)]}'` on a first line, to keep the map from running as a script. */
  if (bd_input_prefetch (input, 4) && bd_slice_has_prefix (bd_input_get_window (input), ")]}'"))
    bd_input_skip (input, 4);

  bd_interner_add (&self->strings, &reader.allocator, BD_SLICE_EMPTY);
  bd_json_init (&json, input);
  read_document (&reader, &json);
  if (!reader.has_mappings)
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("it has no mappings"));

  if (!bd_allocator_check (&reader.allocator, error))
    return NULL;
  if (bd_input_failed (input))
    {
      g_propagate_error (error, g_error_copy (input->error));
      return NULL;
    }

  sort_segments (self);
  return g_steal_pointer (&self);
}

/* Returns what the @body of a `data:` URL stands for, or NULL if memory ran out. */
static GBytes *
decode_body (BdSlice body, gboolean is_base64, BdAllocator *allocator)
{
  guchar *bytes = bd_allocator_new0 (allocator, guchar, body.len + 3);
  gsize len = 0;
  int state = 0;
  guint saved = 0;
  guint64 escaped;

  if (bytes == NULL)
    return NULL;
  if (is_base64)
    return g_bytes_new_take (bytes,
                             g_base64_decode_step (body.data, body.len, bytes, &state, &saved));

  for (gsize i = 0; i < body.len; i++)
    if (body.data[i] == '%' && i + 2 < body.len &&
        bd_tokens_parse_hex ((BdSlice){ body.data + i + 1, 2 }, &escaped))
      {
        bytes[len++] = (guchar) escaped;
        i += 2;
      }
    else
      bytes[len++] = (guchar) body.data[i];

  return g_bytes_new_take (bytes, len);
}

BdSourceMap *
bd_source_map_parse (BdSlice text, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  gboolean is_url = bd_slice_has_prefix (text, "data:");
  gboolean is_base64 = is_url && bd_slice_has_suffix (bd_tokens_take_until (&text, ','), ";base64");
  g_autoptr (GBytes) bytes =
      is_url ? decode_body (text, is_base64, &allocator) : g_bytes_new_static (text.data, text.len);

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  g_autoptr (BdInput) input =
      bd_input_new (bd_byte_source_new_for_bytes (bytes), &(BdInputOptions){ 0 });

  return bd_source_map_read (input, error);
}

void
bd_source_map_free (BdSourceMap *self)
{
  bd_interner_clear (&self->strings);
  bd_column_clear (&self->sources);
  bd_column_clear (&self->segments);
  g_free (self);
}

const BdMapSegment *
bd_source_map_find (const BdSourceMap *self, BdTextPosition position)
{
  const BdMapSegment *segments = self->segments.items;
  guint32 after;

  BD_BISECT (after, 0, self->segments.len,
             compare_positions (segments[probe].generated, position) <= 0);
  return after > 0 && segments[after - 1].generated.line == position.line ? &segments[after - 1]
                                                                          : NULL;
}

const BdMapSegment *
bd_source_map_find_whole_line (const BdSourceMap *self, guint32 line)
{
  const BdMapSegment *last = bd_source_map_find (self, (BdTextPosition){ line, G_MAXUINT32 });
  const BdMapSegment *found = NULL;

  for (guint32 i = last != NULL ? (guint32) (last - self->segments.items) + 1 : 0;
       i-- > 0 && self->segments.items[i].generated.line == line;)
    {
      const BdMapSegment *segment = &self->segments.items[i];

      if (last - segment > MAX_SEGMENTS_OF_WHOLE_LINE ||
          (segment->source != BD_NONE && found != NULL &&
           (segment->source != found->source || segment->original.line != found->original.line)))
        return NULL;
      found = segment->source != BD_NONE ? segment : found;
    }

  return found;
}
