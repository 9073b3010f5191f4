#include "config.h"

#include "symbols/source-map/bd-source-map.h"

#include <glib/gi18n.h>

#include "base/bd-interner.h"
#include "io/json/bd-json-path.h"
#include "io/json/bd-json.h"

/* Lines and columns count from 0. */
typedef struct
{
  guint32 line;
  guint32 column;
} Position;

/* @source and @name are numbers of strings once their section is read, and before that indexes into
 * its lists. Either may be BD_NONE.
 */
typedef struct
{
  Position generated;
  Position original;
  guint32 source;
  guint32 name;
} Segment;

struct BdSourceMap
{
  BdAllocator allocator;
  BdInterner strings;
  BD_COLUMN (Segment) segments; /* in order of generated position */
};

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
decode_mappings (BdSourceMap *self, BdSlice text)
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

      Segment segment = {
        .generated = { line, fields[FIELD_COLUMN] },
        .original = { fields[FIELD_ORIGINAL_LINE], fields[FIELD_ORIGINAL_COLUMN] },
        .source = n_fields > FIELD_ORIGINAL_COLUMN ? fields[FIELD_SOURCE] : BD_NONE,
        .name = n_fields > FIELD_NAME ? fields[FIELD_NAME] : BD_NONE,
      };

      if (n_fields > 0)
        bd_column_append (&self->allocator, &self->segments, segment);
      if (pos < end && *pos++ == ';')
        {
          line++;
          fields[FIELD_COLUMN] = 0;
        }
    }

  return TRUE;
}

static void
read_strings (BdSourceMap *self, BdJson *json, BdIndexColumn *list)
{
  if (bd_json_enter_array (json))
    while (bd_json_next_element (json))
      bd_column_append (
          &self->allocator, list,
          bd_interner_add (&self->strings, &self->allocator, bd_json_read_text (json)));
}

static void
read_member (BdSourceMap *self, BdJson *json, BdSlice key, Section *section)
{
  if (bd_slice_is (key, "version"))
    {
      if (bd_json_read_int (json, 3) != 3)
        bd_input_fail (json->input, BD_ERROR_MALFORMED, _ ("only version 3 is known"));
    }
  else if (bd_slice_is (key, "mappings"))
    {
      if (!decode_mappings (self, bd_json_read_string (json)))
        bd_input_fail (json->input, BD_ERROR_MALFORMED, _ ("the mappings are damaged"));
    }
  else if (bd_slice_is (key, "sourceRoot") && section->root == NULL)
    section->root = bd_slice_dup (bd_json_read_string (json));
  else if (bd_slice_is (key, "sources"))
    read_strings (self, json, &section->sources);
  else if (bd_slice_is (key, "names"))
    read_strings (self, json, &section->names);
  else
    bd_json_skip (json);
}

static guint32
add_root (BdSourceMap *self, const char *root, guint32 source)
{
  const char *path = bd_interner_get (&self->strings, source).data;

  if (root == NULL || *root == '\0' || *path == '\0' || *path == '/' ||
      strstr (path, "://") != NULL)
    return source;

  g_autofree char *whole = g_strconcat (root, g_str_has_suffix (root, "/") ? "" : "/", path, NULL);

  return bd_interner_add (&self->strings, &self->allocator, bd_slice_from_string (whole));
}

static guint32
get_or_none (const BdIndexColumn *list, guint32 index)
{
  return index < list->len ? list->items[index] : BD_NONE;
}

static void
finish_section (BdSourceMap *self, Section *section)
{
  for (guint32 i = 0; i < section->sources.len && !bd_allocator_failed (&self->allocator); i++)
    section->sources.items[i] = add_root (self, section->root, section->sources.items[i]);

  for (guint32 i = section->first_segment; i < self->segments.len; i++)
    {
      Segment *segment = &self->segments.items[i];

      segment->source = get_or_none (&section->sources, segment->source);
      segment->name = get_or_none (&section->names, segment->name);
    }

  g_free (section->root);
  bd_column_clear (&section->sources);
  bd_column_clear (&section->names);
}

static void
read_plain_map (BdSourceMap *self, BdJson *json)
{
  Section section = { self->segments.len };
  BdSlice key;

  if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      read_member (self, json, key, &section);

  finish_section (self, &section);
}

/* An unmapped segment at its start keeps the section before from reaching into it. */
static void
read_section (BdSourceMap *self, BdJson *json)
{
  guint32 first = self->segments.len;
  Position offset = { 0 };
  BdSlice key;

  bd_column_append (&self->allocator, &self->segments,
                    (Segment){ .source = BD_NONE, .name = BD_NONE });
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

  for (guint32 i = first; i < self->segments.len; i++)
    {
      Position *position = &self->segments.items[i].generated;

      position->column += position->line == 0 ? offset.column : 0;
      position->line += offset.line;
    }
}

static void
read_document (BdSourceMap *self, BdJson *json)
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
            section.first_segment = self->segments.len;
          }
      }

  finish_section (self, &section);
  bd_json_expect_end (json);
}

static int
compare_positions (Position a, Position b)
{
  if (a.line != b.line)
    return a.line < b.line ? -1 : 1;

  return (a.column > b.column) - (a.column < b.column);
}

/* Of segments at one position, the one that says the most comes last. */
static int
compare_segments (gconstpointer first, gconstpointer second)
{
  const Segment *a = first;
  const Segment *b = second;
  int by_position = compare_positions (a->generated, b->generated);

  return by_position != 0 ? by_position
                          : (a->source != BD_NONE) + (a->name != BD_NONE) - (b->source != BD_NONE) -
                                (b->name != BD_NONE);
}

BdSourceMap *
bd_source_map_read (BdInput *input, GError **error)
{
  g_autoptr (BdSourceMap) self = g_new0 (BdSourceMap, 1);
  g_auto (BdJson) json = { 0 };

  /* Servers may put `)]}'` on a first line, to keep the map from running as a script. */
  if (bd_input_prefetch (input, 4) && bd_slice_has_prefix (bd_input_get_window (input), ")]}'"))
    bd_input_skip (input, 4);

  bd_json_init (&json, input);
  read_document (self, &json);
  if (bd_input_failed (input))
    {
      g_propagate_error (error, g_error_copy (input->error));
      return NULL;
    }

  if (self->segments.len > 1)
    qsort (self->segments.items, self->segments.len, sizeof (Segment), compare_segments);

  return bd_allocator_check (&self->allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_source_map_free (BdSourceMap *self)
{
  bd_allocator_clear (&self->allocator);
  bd_interner_clear (&self->strings);
  bd_column_clear (&self->segments);
  g_free (self);
}

/* Returns the last segment of its line that starts at or before @position, or NULL. */
static const Segment *
find_segment (const BdSourceMap *self, Position position)
{
  guint32 low = 0;

  for (guint32 high = self->segments.len; low < high;)
    {
      guint32 middle = low + (high - low) / 2;

      if (compare_positions (self->segments.items[middle].generated, position) <= 0)
        low = middle + 1;
      else
        high = middle;
    }

  return low > 0 && self->segments.items[low - 1].generated.line == position.line
             ? &self->segments.items[low - 1]
             : NULL;
}

/* A map names identifiers, not functions, and the identifier at a function's own position is
 * usually a parameter. So this takes only one that starts exactly where the function's minified
 * name would stand, in each of the ways to write a function.
 */
static const char *
find_name (const BdSourceMap *self, const char *minified, Position position)
{
  static const char *const between[] = { "", "=", "=function", "=function*", "=async function" };
  const char *dot = strrchr (minified, '.');
  gsize len = (gsize) g_utf8_strlen (dot != NULL ? dot + 1 : minified, -1);

  for (gsize i = 0; len > 0 && i < G_N_ELEMENTS (between); i++)
    {
      Position start = { position.line, position.column - (guint32) (len + strlen (between[i])) };
      const Segment *segment = start.column < position.column ? find_segment (self, start) : NULL;

      /* Nothing may start within the name. */
      if (segment != NULL && segment->generated.column == start.column &&
          find_segment (self, (Position){ start.line, start.column + (guint32) len - 1 }) ==
              segment)
        return segment->name != BD_NONE ? bd_interner_get (&self->strings, segment->name).data
                                        : NULL;
    }

  return NULL;
}

gboolean
bd_source_map_find_function (const BdSourceMap *self,
                             const char *name,
                             guint32 line,
                             guint32 column,
                             BdSourceOrigin *origin)
{
  Position position = { line - 1, column - 1 };
  const Segment *segment = find_segment (self, position);

  if (segment == NULL || segment->source == BD_NONE)
    return FALSE;

  *origin = (BdSourceOrigin){
    .file = bd_interner_get (&self->strings, segment->source).data,
    .line = segment->original.line + 1,
    .column = segment->original.column + 1,
    .name = find_name (self, name, position),
  };
  return TRUE;
}
