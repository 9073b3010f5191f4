/* Reads the JSON of a heap snapshot: flat arrays of integers, whose fields `snapshot.meta` names.
 */

#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-id-map.h"
#include "base/bd-swar-word.h"
#include "formats/bd-importer.h"
#include "formats/bd-preamble.h"
#include "formats/v8/bd-heapsnapshot.h"
#include "formats/v8/bd-v8-tree.h"
#include "profile/bd-heap-graph-private.h"

#define MAX_FIELDS 32
#define MAX_USED_FIELDS 6
#define BATCH_NUMBERS 2048
#define N_CACHED_LABELS 8192

/* The separators of this many bytes are found at once, as the bits of one word. */
#define BLOCK_BYTES 64

typedef enum
{
  NODES,
  EDGES,
  LOCATIONS,
  N_TABLES,
} Table;

/* The fields that are used, in the order of `tables`. */
enum
{
  NODE_TYPE,
  NODE_NAME,
  NODE_ID,
  NODE_SIZE,
  NODE_EDGE_COUNT,
  NODE_DETACHEDNESS,
};

enum
{
  EDGE_TYPE,
  EDGE_NAME,
  EDGE_TARGET,
};

enum
{
  LOCATION_OBJECT,
  LOCATION_SCRIPT,
  LOCATION_LINE,
  LOCATION_COLUMN,
};

static const struct
{
  const char *key;
  const char *fields_key;
  guint n_required;
  const char *fields[MAX_USED_FIELDS + 1];
} tables[N_TABLES] = {
  { "nodes",
    "node_fields",
    5,
    { "type", "name", "id", "self_size", "edge_count", "detachedness" } },
  { "edges", "edge_fields", 3, { "type", "name_or_index", "to_node" } },
  { "locations", "location_fields", 4, { "object_index", "script_id", "line", "column" } },
};

static const char *const node_type_names[] = {
  "",
  "hidden",
  "array",
  "string",
  "object",
  "code",
  "closure",
  "regexp",
  "native",
  "synthetic",
  "concatenated string",
  "sliced string",
  "number",
  "bigint",
  "symbol",
  NULL,
};

static const char *const edge_type_names[] = {
  "internal", "context", "element", "hidden", "property", "shortcut", "weak", NULL,
};

typedef struct
{
  guint n_fields;
  guint positions[MAX_USED_FIELDS]; /* BD_NONE for a field that the file lacks */
  gint64 n_declared;                /* -1 if the file does not say */
  gboolean was_read;
} Layout;

typedef struct
{
  guint64 key; /* plus one */
  guint32 label;
} CachedLabel;

typedef struct
{
  BdV8Snapshot snapshot;
  BdJson json;
  BdInput *input;
  BdAllocator *allocator;

  Layout layouts[N_TABLES];
  BdV8EdgeType edge_types[BD_V8_MAX_TYPES];
  guint n_edge_types;
  gint64 extra_bytes;

  BdIdMap places;
  CachedLabel cached_labels[N_CACHED_LABELS];
} Reader;

#define FAIL(self, ...) bd_input_fail ((self)->input, BD_ERROR_MALFORMED, __VA_ARGS__)

/* Returns 0 for a word that is not among @words. */
static guint
find_word (const char *const *words, const char *word)
{
  for (guint i = 0; words[i] != NULL; i++)
    if (g_str_equal (words[i], word))
      return i;

  return 0;
}

static GPtrArray *
read_words (Reader *self, guint limit)
{
  GPtrArray *words = g_ptr_array_new_with_free_func (g_free);

  if (!bd_json_enter_array (&self->json))
    return words;

  while (bd_json_next_element (&self->json))
    if (words->len < limit)
      g_ptr_array_add (words, bd_slice_dup (bd_json_read_string (&self->json)));
    else
      FAIL (self, _ ("a list in “meta” has more than %u entries"), limit);

  return words;
}

/* The list says what each field holds, and only the type has a list of words. */
static GPtrArray *
read_type_names (Reader *self)
{
  GPtrArray *names = NULL;

  if (!bd_json_enter_array (&self->json))
    return g_ptr_array_new ();

  while (bd_json_next_element (&self->json))
    if (names == NULL && bd_json_peek (&self->json) == BD_JSON_ARRAY)
      names = read_words (self, BD_V8_MAX_TYPES);
    else
      bd_json_skip (&self->json);

  return names != NULL ? names : g_ptr_array_new ();
}

static void
read_fields (Reader *self, Table table)
{
  g_autoptr (GPtrArray) names = read_words (self, MAX_FIELDS);
  Layout *layout = &self->layouts[table];

  layout->n_fields = names->len;
  for (guint i = 0; tables[table].fields[i] != NULL; i++)
    if (!g_ptr_array_find_with_equal_func (names, tables[table].fields[i], g_str_equal,
                                           &layout->positions[i]))
      {
        layout->positions[i] = BD_NONE;
        if (i < tables[table].n_required)
          FAIL (self, _ ("“%s” lacks “%s”"), tables[table].fields_key, tables[table].fields[i]);
      }
}

static void
read_meta_member (Reader *self, BdSlice key)
{
  BdV8Snapshot *snapshot = &self->snapshot;

  for (Table table = 0; table < N_TABLES; table++)
    if (bd_slice_is (key, tables[table].fields_key))
      {
        read_fields (self, table);
        return;
      }

  if (bd_slice_is (key, "node_types"))
    {
      g_ptr_array_unref (snapshot->node_type_names);
      snapshot->node_type_names = read_type_names (self);
      for (guint i = 0; i < snapshot->node_type_names->len; i++)
        snapshot->node_types[i] = find_word (node_type_names, snapshot->node_type_names->pdata[i]);
    }
  else if (bd_slice_is (key, "edge_types"))
    {
      g_autoptr (GPtrArray) names = read_type_names (self);

      for (self->n_edge_types = 0; self->n_edge_types < names->len; self->n_edge_types++)
        self->edge_types[self->n_edge_types] =
            find_word (edge_type_names, names->pdata[self->n_edge_types]);
    }
  else
    bd_json_skip (&self->json);
}

static void
read_header (Reader *self)
{
  BdJson *json = &self->json;
  BdSlice key;

  if (self->layouts[NODES].was_read || self->layouts[EDGES].was_read)
    FAIL (self, _ ("“%s” comes twice"), "snapshot");
  if (!bd_json_enter_object (json))
    return;

  while (bd_json_next_member (json, &key))
    if (bd_slice_is (key, "node_count"))
      self->layouts[NODES].n_declared = bd_json_read_int (json, -1);
    else if (bd_slice_is (key, "edge_count"))
      self->layouts[EDGES].n_declared = bd_json_read_int (json, -1);
    else if (bd_slice_is (key, "extra_native_bytes"))
      self->extra_bytes = bd_json_read_int (json, 0);
    else if (!bd_slice_is (key, "meta"))
      bd_json_skip (json);
    else if (bd_json_enter_object (json))
      while (bd_json_next_member (json, &key))
        read_meta_member (self, key);
}

static inline void
add_node (Reader *self, const guint64 *row)
{
  BdV8Snapshot *snapshot = &self->snapshot;
  const guint *at = self->layouts[NODES].positions;
  guint64 state = at[NODE_DETACHEDNESS] != BD_NONE ? row[at[NODE_DETACHEDNESS]] : 0;

  if (row[at[NODE_TYPE]] >= snapshot->node_type_names->len)
    FAIL (self, _ ("node %u has a type that “meta” does not list"), snapshot->graph->objects.len);
  if (MAX (MAX (row[at[NODE_NAME]], row[at[NODE_ID]]), row[at[NODE_EDGE_COUNT]]) >= BD_NONE ||
      row[at[NODE_SIZE]] > G_MAXINT64)
    FAIL (self, _ ("node %u has a number that is negative or too large"),
          snapshot->graph->objects.len);

  bd_column_append (self->allocator, &snapshot->dom_states,
                    state <= BD_V8_DOM_DETACHED ? (guint8) state : 0);
  bd_column_append (self->allocator, &snapshot->graph->objects,
                    (BdHeapObject){ (gint64) row[at[NODE_SIZE]], (guint32) row[at[NODE_TYPE]],
                                    (guint32) row[at[NODE_NAME]], (guint32) row[at[NODE_ID]],
                                    (guint32) row[at[NODE_EDGE_COUNT]] });
}

/* A few labels make up most of the edges, and the cache spares those a look-up in a large table. */
static inline guint32
add_label (Reader *self, BdV8EdgeType type, guint32 name)
{
  guint64 key = ((guint64) name << 3 | type) + 1;
  CachedLabel *cached = &self->cached_labels[(key ^ key >> 13) % N_CACHED_LABELS];

  if (cached->key != key)
    *cached = (CachedLabel){ key, bd_prefix_tree_add (&self->snapshot.edge_labels, self->allocator,
                                                      type, name) };

  return cached->label;
}

/* Nodes are named by their offsets in their array. Returns BD_NONE if there is none at @offset. */
static inline BdObjectIndex
find_node (const Reader *self, guint64 offset)
{
  guint n_fields = self->layouts[NODES].n_fields;
  BdObjectIndex object = (guint32) offset / n_fields;

  return (guint64) object * n_fields == offset && object < self->snapshot.graph->objects.len
             ? object
             : BD_NONE;
}

static inline void
add_edge (Reader *self, const guint64 *row)
{
  BdHeapGraph *graph = self->snapshot.graph;
  const guint *at = self->layouts[EDGES].positions;
  BdObjectIndex target = find_node (self, row[at[EDGE_TARGET]]);

  if (target == BD_NONE)
    FAIL (self, _ ("edge %u points to offset %lld, where no node starts"), graph->references.len,
          (long long) row[at[EDGE_TARGET]]);
  else if (row[at[EDGE_TYPE]] >= self->n_edge_types)
    FAIL (self, _ ("edge %u has a type that “meta” does not list"), graph->references.len);
  else
    {
      /* Some versions of V8 write the index of an element as a signed number. */
      guint32 label = add_label (self, self->edge_types[row[at[EDGE_TYPE]]],
                                 MIN ((guint32) row[at[EDGE_NAME]], BD_NONE - 1));

      bd_column_append (self->allocator, &graph->references, (BdHeapReference){ target, label });
    }
}

static inline void
add_location (Reader *self, const guint64 *row)
{
  BdV8Snapshot *snapshot = &self->snapshot;
  const guint *at = self->layouts[LOCATIONS].positions;
  BdObjectIndex object = find_node (self, row[at[LOCATION_OBJECT]]);
  BdV8Place place = { (guint32) row[at[LOCATION_SCRIPT]], (guint32) row[at[LOCATION_LINE]],
                      (guint32) row[at[LOCATION_COLUMN]] };
  guint64 position = (guint64) place.line << 32 | place.column;
  guint32 index = bd_id_map_get (&self->places, place.script_id, position);

  if (object == BD_NONE)
    {
      FAIL (self, _ ("a location is for offset %lld, where no node starts"),
            (long long) row[at[LOCATION_OBJECT]]);
      return;
    }

  /* V8 writes -1 for a line that it does not know. */
  if (place.line > G_MAXINT32 || place.column > G_MAXINT32)
    return;

  if (index == BD_NONE)
    {
      index = snapshot->places.len;
      bd_column_append (self->allocator, &snapshot->places, place);
      bd_id_map_set (&self->places, self->allocator, place.script_id, position, index);
    }

  while (snapshot->object_places.len <= object && !bd_allocator_failed (self->allocator))
    bd_column_append (self->allocator, &snapshot->object_places, 0);
  if (!bd_allocator_failed (self->allocator))
    snapshot->object_places.items[object] = index + 1;
}

/* Returns a bit for each byte of a block that is no digit. */
static inline guint64
find_separators (const char *block)
{
  guint64 bits = 0;

  for (guint i = 0; i < BLOCK_BYTES; i += BD_SWAR_WORD_BYTES)
    {
      /* The product gathers the bit of each byte in its highest byte. */
      BdSwarWord others = bd_swar_word_find_non_digits (bd_swar_word_load (block + i)) >> 7;

      bits |= (others * G_GUINT64_CONSTANT (0x0102040810204080) >> 56) << i;
    }

  return bits;
}

/* Takes the numbers at the start of a block that are as V8 writes them: up to eight digits, perhaps
 * a line end, and a comma. Since their ends are known beforehand, none waits for the one before it.
 * Returns how many bytes they take up.
 */
static inline guint
read_block (const char *block, guint64 **numbers)
{
  guint start = 0;

  for (guint64 separators = find_separators (block); separators != 0; separators &= separators - 1)
    {
      guint end = (guint) __builtin_ctzll (separators);
      guint n_digits = end - start;

      if (G_UNLIKELY (block[end] == '\n') && end + 1 < BLOCK_BYTES)
        {
          separators &= separators - 1;
          end++;
        }
      if (G_UNLIKELY (block[end] != ',' || n_digits - 1 >= BD_SWAR_WORD_BYTES))
        break;

      *(*numbers)++ = bd_swar_word_parse_digits (bd_swar_word_load (block + start), n_digits);
      start = end + 1;
    }

  return start;
}

/* Reads at least one number and at most @limit, and returns how many. The last is left to the JSON
 * reader, which then deals with whatever follows.
 */
static gsize
read_numbers (Reader *self, guint64 *numbers, gsize limit)
{
  const char *pos = self->input->pos;
  guint64 *next = numbers;

  for (guint n_bytes = 1; n_bytes > 0 && self->input->end - pos > BLOCK_BYTES &&
                          (gsize) (next - numbers) + BLOCK_BYTES / 2 < limit;
       pos += n_bytes)
    n_bytes = read_block (pos, &next);

  self->input->pos = pos;
  *next++ = (guint64) bd_json_read_int (&self->json, -1);
  return (gsize) (next - numbers);
}

static void
add_rows (Reader *self, Table table, const guint64 *numbers, gsize n_numbers)
{
  guint n_fields = self->layouts[table].n_fields;

  for (const guint64 *row = numbers; row < numbers + n_numbers && !bd_input_failed (self->input);
       row += n_fields)
    if (table == EDGES)
      add_edge (self, row);
    else if (table == NODES)
      add_node (self, row);
    else
      add_location (self, row);
}

static void
read_table (Reader *self, Table table)
{
  Layout *layout = &self->layouts[table];
  guint64 numbers[BATCH_NUMBERS];
  gsize n_numbers = 0;

  if (layout->was_read)
    FAIL (self, _ ("“%s” comes twice"), tables[table].key);
  else if (layout->n_fields == 0 || (table != NODES && !self->layouts[NODES].was_read))
    FAIL (self, _ ("“%s” does not come before “%s”"),
          layout->n_fields == 0 ? tables[table].fields_key : tables[NODES].key, tables[table].key);

  layout->was_read = TRUE;
  if (bd_input_failed (self->input) || !bd_json_enter_array (&self->json))
    return;

  while (!bd_input_failed (self->input) && bd_json_next_element (&self->json))
    {
      n_numbers += read_numbers (self, numbers + n_numbers, BATCH_NUMBERS - n_numbers);

      gsize n_left = n_numbers % layout->n_fields;

      add_rows (self, table, numbers, n_numbers - n_left);
      memmove (numbers, numbers + n_numbers - n_left, n_left * sizeof *numbers);
      n_numbers = n_left;
    }

  if (n_numbers > 0)
    FAIL (self, _ ("“%s” ends in the middle of a row of %u numbers"), tables[table].key,
          layout->n_fields);

  guint32 n_rows =
      table == NODES ? self->snapshot.graph->objects.len : self->snapshot.graph->references.len;

  if (layout->n_declared >= 0 && layout->n_declared != n_rows &&
      !bd_allocator_failed (self->allocator))
    FAIL (self, _ ("“%s” has %u rows, but the file’s header counts %lld"), tables[table].key,
          n_rows, (long long) layout->n_declared);
}

static void
read_strings (Reader *self)
{
  BdV8Snapshot *snapshot = &self->snapshot;

  if (bd_json_enter_array (&self->json))
    while (bd_json_next_element (&self->json))
      {
        BdSlice text = bd_json_read_string (&self->json);

        bd_column_extend (self->allocator, &snapshot->string_bytes, text.data, text.len);
        bd_column_append (self->allocator, &snapshot->string_ends, snapshot->string_bytes.len);
      }
}

static void
read_member (Reader *self, BdSlice key)
{
  for (Table table = 0; table < N_TABLES; table++)
    if (bd_slice_is (key, tables[table].key) &&
        (table != LOCATIONS || self->layouts[table].n_fields > 0))
      {
        read_table (self, table);
        return;
      }

  if (bd_slice_is (key, "snapshot"))
    read_header (self);
  else if (bd_slice_is (key, "strings"))
    read_strings (self);
  else
    bd_json_skip (&self->json);
}

static void
check_indexes (Reader *self)
{
  const BdV8Snapshot *snapshot = &self->snapshot;
  const BdHeapGraph *graph = snapshot->graph;
  const BdPrefixTree *labels = &snapshot->edge_labels;
  guint32 n_strings = snapshot->string_ends.len;
  guint64 n_edges = 0;

  if (graph->objects.len == 0)
    FAIL (self, _ ("the snapshot has no nodes"));

  for (BdObjectIndex i = 0; i < graph->objects.len; i++)
    {
      n_edges += graph->objects.items[i].n_references;
      if (graph->objects.items[i].text >= n_strings)
        FAIL (self, _ ("node %u has string %u as its name, but there are only %u strings"), i,
              graph->objects.items[i].text, n_strings);
    }

  if (n_edges != graph->references.len)
    FAIL (self, _ ("the nodes count %llu edges, but there are %u"), (unsigned long long) n_edges,
          graph->references.len);

  for (guint32 i = 0; i < labels->keys.len; i++)
    if (labels->parents.items[i] != BD_V8_EDGE_ELEMENT &&
        labels->parents.items[i] != BD_V8_EDGE_HIDDEN && labels->keys.items[i] >= n_strings)
      FAIL (self, _ ("an edge has string %u as its name, but there are only %u strings"),
            labels->keys.items[i], n_strings);
}

static void
reader_free (Reader *self)
{
  BdV8Snapshot *snapshot = &self->snapshot;

  bd_prefix_tree_clear (&snapshot->edge_labels);
  bd_column_clear (&snapshot->dom_states);
  g_ptr_array_unref (snapshot->node_type_names);
  bd_column_clear (&snapshot->places);
  bd_column_clear (&snapshot->object_places);
  bd_column_clear (&snapshot->string_bytes);
  bd_column_clear (&snapshot->string_ends);
  bd_id_map_clear (&self->places);
  bd_json_clear (&self->json);
  g_free (self);
}

/* A part of a graph would give wrong sizes, so a file that is cut short gives nothing. */
static void
read_heapsnapshot (BdInput *input, BdBuilder *builder)
{
  BdHeapGraph *graph = bd_side_tables_new (&bd_heap_graph_type);
  BdTrackIndex track = bd_v8_add_lone_track (builder)->index;
  Reader *self = g_new0 (Reader, 1);
  BdSlice key;

  self->snapshot = (BdV8Snapshot){ graph, .node_type_names = g_ptr_array_new () };
  self->input = input;
  self->allocator = bd_builder_get_allocator (builder);
  for (Table table = 0; table < N_TABLES; table++)
    self->layouts[table].n_declared = -1;

  bd_json_init (&self->json, input);
  if (bd_json_enter_object (&self->json))
    while (bd_json_next_member (&self->json, &key))
      read_member (self, key);
  bd_preamble_skip_below (&self->json, builder);
  if (!bd_builder_should_stop (builder))
    check_indexes (self);
  if (self->extra_bytes > 0)
    bd_builder_warn (builder, BD_WARN_HEAP_BYTES_LEFT_OUT, (double) self->extra_bytes);

  gboolean is_whole = !bd_input_failed (input) && !bd_builder_should_stop (builder);

  if (is_whole && bd_heap_index_references (graph))
    {
      bd_v8_snapshot_move_sizes (&self->snapshot);
      bd_v8_snapshot_spread_dom_states (&self->snapshot);
      bd_v8_snapshot_convert (&self->snapshot, track);
    }

  if (graph->is_damaged)
    FAIL (self, _ ("the sizes of the nodes add up to more than any heap has"));

  reader_free (self);
  if (is_whole && !graph->is_damaged)
    bd_builder_take_heap (builder, graph);
  else
    bd_side_tables_free (&graph->side);
}

static BdMatch
sniff_heapsnapshot (const BdHead *head)
{
  return bd_head_has_key (head, "snapshot") &&
                 bd_slice_find (head->bytes, "\"node_fields\"") != NULL
             ? BD_MATCH_CERTAIN
             : BD_MATCH_NO;
}

const BdImporter bd_heapsnapshot_importer = {
  .id = "v8-heapsnapshot",
  .title = N_ ("V8 heap snapshot"),
  .sniff = sniff_heapsnapshot,
  .read = read_heapsnapshot,
};
