#include "config.h"

#include "formats/firefox/bd-firefox-table.h"

#include <glib/gi18n.h>

#include "base/bd-number.h"
#include "base/bd-short-number.h"

#define MAX_POSITIONS 64
#define MAX_SHORT_ROW_CELLS 8
#define NS_PER_MS 1e6

/* An index that no table has, which unlike BD_NONE is noticed as a fault. */
#define INDEX_TOO_LARGE (BD_NONE - 1)

typedef struct
{
  BdFirefoxColumn *columns;
  guint32 n_rows;

  gboolean has_schema;
  gboolean has_custom_column;                      /* then no row is short */
  BdFirefoxColumn *by_position[MAX_POSITIONS + 1]; /* the last stays NULL */

  /* The text of rows that came before their schema, as in files with sorted keys. */
  BdSlice early_rows;
} Table;

G_ALWAYS_INLINE static inline void
store_index (BdAllocator *allocator, BdIndexColumn *cells, guint32 row, guint32 value)
{
  bd_cells_store (allocator, cells, row, BD_NONE, value);
}

G_ALWAYS_INLINE static inline void
store_time (BdAllocator *allocator, BdTimeColumn *cells, guint32 row, gint64 value)
{
  bd_cells_store (allocator, cells, row, BD_NO_TIME, value);
}

G_ALWAYS_INLINE static inline void
store_number (BdAllocator *allocator, BdWeightColumn *cells, guint32 row, double value)
{
  bd_cells_store (allocator, cells, row, NAN, value);
}

static void
store_double (BdAllocator *allocator, const BdFirefoxColumn *column, guint32 row, double value)
{
  if (column->type == BD_CELL_INDEX && value >= 0)
    store_index (allocator, column->cells, row, (guint32) MIN (value, INDEX_TOO_LARGE));
  else if (column->type == BD_CELL_TIME && fabs (value * NS_PER_MS) < (double) BD_TIME_LIMIT)
    store_time (allocator, column->cells, row, llround (value * NS_PER_MS));
  else if (column->type == BD_CELL_NUMBER && isfinite (value))
    store_number (allocator, column->cells, row, value);
}

static void
read_time (BdFirefoxReader *reader, const BdFirefoxColumn *column, guint32 row)
{
  BdSlice text = bd_json_read_raw (reader->json);
  gint64 time_ns;
  double time_ms;

  if (bd_number_scan_scaled (text, 6, &time_ns) == text.len && text.len > 0)
    {
      if (ABS (time_ns) < BD_TIME_LIMIT)
        store_time (reader->allocator, column->cells, row, time_ns);
    }
  else if (bd_number_scan_double (text, &time_ms) != text.len)
    bd_input_fail (reader->json->input, BD_ERROR_MALFORMED, _ ("a time is not a number"));
}

static void
read_any_cell (BdFirefoxReader *reader, const BdFirefoxColumn *column, guint32 row)
{
  BdJson *json = reader->json;
  BdJsonKind kind = bd_json_peek (json);

  if (column == NULL || kind == BD_JSON_NULL)
    bd_json_skip (json);
  else if (column->type == BD_CELL_CUSTOM)
    column->read (reader, row, column->cells);
  else if (column->type == BD_CELL_STRING)
    store_index (reader->allocator, column->cells, row, bd_firefox_read_string (reader));
  else if (column->type == BD_CELL_TIME && kind == BD_JSON_NUMBER)
    read_time (reader, column, row);
  else if (kind == BD_JSON_BOOLEAN)
    store_double (reader->allocator, column, row, bd_json_read_boolean (json));
  else
    store_double (reader->allocator, column, row, bd_json_read_double (json, NAN));
}

G_ALWAYS_INLINE static inline gboolean
ends_cell (const char *pos)
{
  return pos != NULL && (*pos == ',' || *pos == ']');
}

/* Returns the byte after a short integer or a boolean, or else NULL. */
G_ALWAYS_INLINE static inline const char *
scan_integer (const char *pos, guint64 *value)
{
  const char *next = bd_short_number_scan_integer (pos, value);

  if (G_LIKELY (next != NULL))
    return next;

  *value = memcmp (pos, "true", 4) == 0;
  return *value ? pos + 4 : memcmp (pos, "false", 5) == 0 ? pos + 5 : NULL;
}

/* Nearly all of a large file is nulls and short numbers. Stores such a cell and returns the
 * delimiter after it, or NULL for any other cell.
 */
G_ALWAYS_INLINE static inline const char *
scan_short_cell (BdAllocator *allocator,
                 const char *pos,
                 const BdFirefoxColumn *column,
                 guint32 row)
{
  guint64 value = 0;

  if (memcmp (pos, "null", 4) == 0)
    return pos + 4;

  if (column != NULL && column->type == BD_CELL_TIME)
    {
      pos = bd_short_number_scan_millionths (pos, &value);
      if (!ends_cell (pos))
        return NULL;

      store_time (allocator, column->cells, row, (gint64) value);
      return pos;
    }

  /* A sleeping thread's CPU use. With a branch, the next cell need not wait for a digit count. */
  if (pos[0] == '0' && ends_cell (pos + 1))
    pos++;
  else
    pos = scan_integer (pos, &value);
  if (!ends_cell (pos))
    return NULL;

  if (column == NULL)
    return pos;

  if (column->type == BD_CELL_INDEX)
    store_index (allocator, column->cells, row, (guint32) value);
  else if (column->type == BD_CELL_NUMBER)
    store_number (allocator, column->cells, row, (double) (guint32) value);
  else
    return NULL;

  return pos;
}

/* Counts how often the @size bytes before @pos are repeated from there on. */
G_ALWAYS_INLINE static inline guint32
count_repeats (const char *pos, const char *end, guint32 size)
{
  guint32 n_limit = (guint32) MIN (end - pos, G_MAXINT32);
  guint32 n_equal = 0;
  BdSwarWord difference = 0;

  for (; difference == 0 && n_equal + BD_SWAR_WORD_BYTES <= n_limit; n_equal += BD_SWAR_WORD_BYTES)
    difference = bd_swar_word_load (pos + n_equal) ^ bd_swar_word_load (pos + n_equal - size);

  if (difference != 0)
    n_equal -= BD_SWAR_WORD_BYTES - bd_swar_word_first_match (difference);

  return n_equal < size ? 0 : n_equal / size;
}

/* Consumes short cells, each with its comma, and returns the row that comes next. A thread that
 * sleeps has the same stack and CPU use for thousands of rows, which are then only compared.
 */
G_ALWAYS_INLINE static inline guint32
read_short_cells_of_type (BdFirefoxReader *reader, BdCellType type, gpointer cells, guint32 row)
{
  const BdFirefoxColumn column = { .type = type, .cells = cells };
  BdAllocator *allocator = reader->allocator;
  BdInput *input = reader->json->input;
  const char *pos = input->pos;

  for (const char *end = input->end; end - pos >= BD_SHORT_NUMBER_BYTES; row++)
    {
      const char *comma = scan_short_cell (allocator, pos, &column, row);

      if (comma == NULL || *comma != ',')
        break;

      guint32 size = (guint32) (comma + 1 - pos);
      guint32 n_repeats = type != BD_CELL_TIME ? count_repeats (comma + 1, end, size) : 0;
      guint64 value;

      row += n_repeats;
      if (n_repeats > 0 && scan_integer (pos, &value) != NULL)
        {
          if (type == BD_CELL_INDEX)
            bd_cells_pad (allocator, (BdIndexColumn *) cells, row + 1, (guint32) value);
          else
            bd_cells_pad (allocator, (BdWeightColumn *) cells, row + 1, (double) value);
        }

      pos = comma + 1 + (gsize) n_repeats * size;
    }

  input->pos = pos;
  return row;
}

static guint32
read_short_cells (BdFirefoxReader *reader, const BdFirefoxColumn *column, guint32 row)
{
  if (column->type == BD_CELL_INDEX)
    return read_short_cells_of_type (reader, BD_CELL_INDEX, column->cells, row);
  if (column->type == BD_CELL_TIME)
    return read_short_cells_of_type (reader, BD_CELL_TIME, column->cells, row);
  if (column->type == BD_CELL_NUMBER)
    return read_short_cells_of_type (reader, BD_CELL_NUMBER, column->cells, row);

  return row;
}

static inline void
read_row (BdFirefoxReader *reader, const Table *table, guint32 row)
{
  BdJson *json = reader->json;
  BdInput *input = json->input;
  BdAllocator *allocator = reader->allocator;
  guint32 n_cells = 0;

  if (!bd_json_enter_array (json))
    return;

  while (bd_json_next_element (json))
    for (const char *pos = input->pos, *end = input->end;;)
      {
        const BdFirefoxColumn *column = table->by_position[MIN (n_cells, MAX_POSITIONS)];

        n_cells++;

        const char *next = G_LIKELY (end - pos >= BD_SHORT_NUMBER_BYTES)
                               ? scan_short_cell (allocator, pos, column, row)
                               : NULL;

        if (next != NULL && *next == ',')
          {
            pos = next + 1;
            continue;
          }

        input->pos = next != NULL ? next : pos;
        if (next == NULL)
          read_any_cell (reader, column, row);
        break;
      }
}

/* Reads a row that has only short cells and returns the byte after it. At any other cell it returns
 * NULL, and the row can be read anew: cells that are stored already stay as they are.
 */
G_ALWAYS_INLINE static inline const char *
scan_short_row (BdAllocator *allocator,
                const char *pos,
                const char *end,
                const Table *table,
                guint32 row)
{
  if (end - pos < MAX_SHORT_ROW_CELLS * BD_SHORT_NUMBER_BYTES || *pos != '[')
    return NULL;

    /* Unrolled, each position has branches of its own, which then always go the same way. */
#pragma GCC unroll 8
  for (guint i = 0; i < MAX_SHORT_ROW_CELLS; i++)
    {
      pos = scan_short_cell (allocator, pos + 1, table->by_position[i], row);
      if (pos == NULL || *pos != ',')
        return pos != NULL && *pos == ']' ? pos + 1 : NULL;
    }

  return NULL;
}

/* Consumes short rows, each with its comma, and returns the number of the row that comes next. */
static guint32
read_short_rows (BdFirefoxReader *reader, const Table *table, guint32 row)
{
  BdInput *input = reader->json->input;
  const char *pos = input->pos;

  for (;; row++)
    {
      const char *next = scan_short_row (reader->allocator, pos, input->end, table, row);

      if (next == NULL || *next != ',')
        break;
      pos = next + 1;
    }

  input->pos = pos;
  return row;
}

static void
trim_column (const BdFirefoxColumn *column)
{
  if (column->type == BD_CELL_TIME)
    bd_cells_trim ((BdTimeColumn *) column->cells);
  else if (column->type == BD_CELL_NUMBER)
    bd_cells_trim ((BdWeightColumn *) column->cells);
  else if (column->type != BD_CELL_CUSTOM)
    bd_cells_trim ((BdIndexColumn *) column->cells);
}

static void
read_rows (BdFirefoxReader *reader, Table *table)
{
  guint32 n_rows = 0;

  BD_FOR_EACH_ELEMENT (reader)
    {
      if (!table->has_custom_column)
        n_rows = read_short_rows (reader, table, n_rows);
      read_row (reader, table, n_rows++);
    }

  table->n_rows = n_rows;
  for (guint i = 0; i < MAX_POSITIONS; i++)
    if (table->by_position[i] != NULL)
      {
        table->by_position[i]->n_cells = n_rows;
        trim_column (table->by_position[i]);
      }
}

static void
read_json_column (BdFirefoxReader *reader, BdFirefoxColumn *column)
{
  guint32 row = 0;

  BD_FOR_EACH_ELEMENT (reader)
    {
      row = read_short_cells (reader, column, row);
      read_any_cell (reader, column, row++);
    }

  column->n_cells = row;
  trim_column (column);
}

static void
read_column (BdFirefoxReader *reader, BdFirefoxColumn *column)
{
  BdSlabType type;
  g_autoptr (BdInput) slab = bd_firefox_open_reference (reader, &type);
  double value;

  if (slab != NULL && type == BD_SLAB_JSON)
    bd_firefox_take_input (reader, g_steal_pointer (&slab));

  if (slab == NULL)
    read_json_column (reader, column);
  else
    for (column->n_cells = 0; bd_slab_read_number (slab, type, &value); column->n_cells++)
      store_double (reader->allocator, column, column->n_cells, value);

  if (slab != NULL && bd_input_failed (slab))
    bd_input_take_error (reader->json->input, g_steal_pointer (&slab->error));
}

static BdFirefoxColumn *
find_column (const Table *table, BdSlice name)
{
  for (BdFirefoxColumn *column = table->columns; column->name != NULL; column++)
    if (bd_slice_is (name, column->name))
      return column;

  return NULL;
}

static void
read_schema (BdFirefoxReader *reader, Table *table)
{
  table->has_schema = TRUE;
  BD_FOR_EACH_MEMBER (key, reader)
    {
      BdFirefoxColumn *column = find_column (table, key);
      gint64 position = bd_json_read_int (reader->json, -1);

      table->has_custom_column |= column != NULL && column->type == BD_CELL_CUSTOM;
      if (column != NULL && position >= 0 && position < MAX_POSITIONS)
        table->by_position[position] = column;
    }
}

/* `data` is the rows of a raw table, but also a column of the processed marker table. */
static gboolean
is_at_rows (BdJson *json)
{
  if (bd_json_peek (json) != BD_JSON_ARRAY)
    return FALSE;

  for (gsize offset = 1; bd_input_prefetch (json->input, offset + 1); offset++)
    if (!g_ascii_isspace (json->input->pos[offset]))
      return json->input->pos[offset] == '[';

  return FALSE;
}

static void
read_data (BdFirefoxReader *reader, Table *table, BdFirefoxColumn *column)
{
  if (table->has_schema)
    read_rows (reader, table);
  else if (is_at_rows (reader->json))
    {
      g_free (bd_unconst (table->early_rows.data));
      table->early_rows = bd_firefox_copy_text (reader->allocator, bd_json_read_raw (reader->json));
    }
  else if (column != NULL)
    read_column (reader, column);
  else
    bd_json_skip (reader->json);
}

static BdFirefoxWeightType
parse_weight_type (BdSlice word)
{
  if (bd_slice_is (word, "tracing-ms"))
    return BD_FIREFOX_WEIGHT_MS;

  return bd_slice_is (word, "bytes") ? BD_FIREFOX_WEIGHT_BYTES : BD_FIREFOX_WEIGHT_SAMPLES;
}

guint32
bd_firefox_read_table (BdFirefoxReader *reader,
                       BdFirefoxColumn *columns,
                       BdFirefoxWeightType *weight_type)
{
  Table table = { .columns = columns };

  BD_FOR_EACH_MEMBER (key, reader)
    {
      BdFirefoxColumn *column = find_column (&table, key);

      if (bd_slice_is (key, "schema"))
        read_schema (reader, &table);
      else if (bd_slice_is (key, "data"))
        read_data (reader, &table, column);
      else if (column != NULL)
        read_column (reader, column);
      else if (weight_type != NULL && bd_slice_is (key, "weightType"))
        *weight_type = parse_weight_type (bd_json_read_string (reader->json));
      else
        bd_json_skip (reader->json);
    }

  if (table.early_rows.data != NULL)
    {
      bd_firefox_take_text (reader, table.early_rows);
      read_rows (reader, &table);
    }

  for (const BdFirefoxColumn *column = columns; column->name != NULL; column++)
    table.n_rows = MAX (table.n_rows, column->n_cells);

  for (const BdFirefoxColumn *column = columns; column->name != NULL; column++)
    {
      const BdFirefoxColumn *longer =
          column->or_next && column[1].n_cells > column->n_cells ? column + 1 : column;

      if (column->is_required && longer->n_cells != table.n_rows)
        bd_input_fail (reader->json->input, BD_ERROR_MALFORMED,
                       _ ("a table’s length is %u, but that of its column “%s” is %u"),
                       table.n_rows, longer->name, longer->n_cells);
    }

  return table.n_rows;
}

gpointer
bd_cells_shrink (gpointer items, gsize size)
{
  gpointer shrunk = g_try_realloc (items, MAX (size, 1));

  return shrunk != NULL ? shrunk : items;
}

void
bd_cells_accumulate_times (BdTimeColumn *cells)
{
  gint64 sum_ns = 0;

  for (guint32 row = 0; row < cells->len; row++)
    {
      if (cells->items[row] == BD_NO_TIME || ABS (sum_ns + cells->items[row]) >= BD_TIME_LIMIT)
        {
          cells->len = row;
          return;
        }

      sum_ns += cells->items[row];
      cells->items[row] = sum_ns;
    }
}
