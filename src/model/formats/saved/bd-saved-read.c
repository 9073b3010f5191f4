#include "formats/saved/bd-saved.h"

typedef struct
{
  BdSaved *saved;
  BdJson *json;
  BdAllocator *allocator;
} Reading;

static guint32
read_word (BdJson *json, const char *const *words)
{
  BdSlice word = bd_json_read_string (json);

  for (guint32 i = 0; words[i] != NULL; i++)
    if (bd_slice_is (word, words[i]))
      return i;

  return 0;
}

static guint32
read_index (BdJson *json)
{
  gint64 index = bd_json_read_int (json, -1);

  return index >= 0 && index < BD_NONE ? (guint32) index : BD_NONE;
}

static guint64
read_hex (BdJson *json)
{
  BdSlice text = bd_json_read_text (json);
  guint64 value = 0;

  for (gsize i = 0; i < text.len; i++)
    value = value << 4 | (guint) MAX (g_ascii_xdigit_value (text.data[i]), 0);

  return value;
}

/* An index stays as its digits, since the strings and the version may come later in the file. */
static const char *
read_text (const Reading *self)
{
  BdSlice text = bd_json_read_text (self->json);
  g_autofree char *valid = g_utf8_make_valid (text.data, (gssize) text.len);

  return g_string_chunk_insert (self->saved->texts, valid);
}

/* Sums wrap, and what they come to is checked with the rest. */
static gint64
read_time (BdJson *json, gint64 *previous_ns)
{
  gint64 step_ns = bd_json_read_int (json, G_MININT64);

  if (step_ns == G_MININT64)
    return BD_TIME_NEVER;

  *previous_ns = (gint64) ((guint64) *previous_ns + (guint64) step_ns);
  return *previous_ns;
}

static void
read_cell (const Reading *self, const BdSchemaField *field, gpointer cell, gint64 *previous_ns)
{
  BdJson *json = self->json;

  if (field->type >= BD_SCHEMA_UINT)
    *(guint32 *) cell = read_index (json);
  else if (field->type == BD_SCHEMA_TIME)
    *(gint64 *) cell = read_time (json, previous_ns);
  else if (field->type == BD_SCHEMA_INT64)
    *(gint64 *) cell = bd_json_read_int (json, 0);
  else if (field->type == BD_SCHEMA_INT16)
    *(gint16 *) cell = (gint16) bd_json_read_int (json, 0);
  else if (field->type == BD_SCHEMA_BYTE)
    *(guint8 *) cell = bd_json_read_int (json, 0) != 0;
  else if (field->type == BD_SCHEMA_BOOLEAN)
    *(gboolean *) cell = bd_json_read_int (json, 0) != 0;
  else if (field->type == BD_SCHEMA_DOUBLE)
    *(double *) cell = bd_json_read_double (json, 0);
  else if (field->type == BD_SCHEMA_HEX)
    *(guint64 *) cell = read_hex (json);
  else if (field->type == BD_SCHEMA_TEXT)
    *(const char **) cell = read_text (self);
  else
    *(guint32 *) cell = read_word (json, field->words);
}

/* Returns NULL when memory has run out. */
static char *
ensure_row (const Reading *self, const BdSchema *table, BdRowColumn *rows, guint32 row)
{
  if (row < rows->len)
    return (char *) rows->items + row * table->row_size;

  char *start = bd_schema_add_row (table, rows, self->allocator);

  if (start == NULL)
    return NULL;

  memset (start, 0, table->row_size);
  for (guint i = 0; i < table->n_fields; i++)
    if (table->fields[i].type == BD_SCHEMA_TEXT)
      memcpy (start + table->fields[i].offset, &(const char *){ "" }, sizeof (const char *));
    else if (table->fields[i].type == BD_SCHEMA_STACK &&
             table->fields[i].flags & BD_SCHEMA_OPTIONAL)
      *(BdStackIndex *) (gpointer) (start + table->fields[i].offset) = BD_NONE;

  return start;
}

static void
read_column (const Reading *self,
             const BdSchema *table,
             const BdSchemaField *field,
             BdRowColumn *rows)
{
  gboolean is_first = rows->len == 0;
  guint32 n_before = rows->len;
  guint32 n_cells = 0;
  gint64 previous_ns = 0;

  if (!table->is_single && !bd_json_enter_array (self->json))
    return;

  while (table->is_single ? n_cells == 0 : bd_json_next_element (self->json))
    {
      char *row = ensure_row (self, table, rows, n_cells++);

      if (row != NULL)
        read_cell (self, field, row + field->offset, &previous_ns);
      else
        bd_input_take_error (self->json->input, g_error_copy (self->allocator->error));
    }

  self->saved->is_irregular |= !is_first && n_cells != n_before;
}

static void
read_table (const Reading *self, const BdSchema *table, BdRowColumn *rows)
{
  const BdSchemaField *end = table->fields + table->n_fields;
  BdSlice key;

  if (table->fields->key == NULL)
    read_column (self, table, table->fields, rows);
  else if (bd_json_enter_object (self->json))
    while (bd_json_next_member (self->json, &key))
      {
        const BdSchemaField *field = table->fields;

        while (field < end && !bd_slice_is (key, field->key))
          field++;

        if (field < end)
          read_column (self, table, field, rows);
        else
          bd_json_skip (self->json);
      }
}

/* Side tables stand only in the top section. */
static void
read_section_member (const Reading *self, BdSlice key, BdSavedSection *section)
{
  for (guint i = 0; section == &self->saved->top && i < self->saved->sets->len; i++)
    {
      BdSideTables *set = self->saved->sets->pdata[i];

      BD_FOR_EACH_SCHEMA (schema, set)
        if (bd_slice_is (key, schema->key))
          {
            read_table (self, schema, bd_side_tables_get_rows (set, schema));
            return;
          }
    }

  BdSavedTableId id = 0;

  while (id < BD_N_SAVED_TABLES && !bd_slice_is (key, bd_saved_tables[id].key))
    id++;

  if (id < BD_N_SAVED_TABLES)
    read_table (self, &bd_saved_tables[id], &section->tables[id]);
  else
    bd_json_skip (self->json);
}

static void
read_sections (const Reading *self, BdSavedSections *sections)
{
  if (!bd_json_enter_array (self->json))
    return;

  while (bd_json_next_element (self->json))
    {
      BdSavedSection section = { 0 };
      gboolean is_empty = TRUE;
      BdSlice key;

      if (bd_json_enter_object (self->json))
        for (; bd_json_next_member (self->json, &key); is_empty = FALSE)
          read_section_member (self, key, &section);

      self->saved->is_irregular |= is_empty;
      if (!self->saved->is_irregular && bd_column_reserve (self->allocator, sections, 1))
        sections->items[sections->len++] = section;
      else
        bd_saved_section_clear (&section);
    }
}

static void
read_member (const Reading *self, BdSlice key)
{
  BdSaved *saved = self->saved;

  if (bd_slice_is (key, "version"))
    saved->version = bd_json_read_int (self->json, 0);
  else if (saved->version > BD_SAVED_VERSION)
    bd_json_skip (self->json);
  else if (bd_slice_is (key, "threads"))
    read_sections (self, &saved->threads);
  else if (bd_slice_is (key, "series"))
    read_sections (self, &saved->series);
  else if (bd_slice_is (key, "counters"))
    read_sections (self, &saved->counters);
  else
    read_section_member (self, key, &saved->top);
}

static void
list_table (const Reading *self, const BdSchema *schema, const BdRowColumn *rows, BdSideTables *set)
{
  BD_FOR_EACH_FIELD (field, schema)
    if (rows->len > 0)
      bd_column_append (self->allocator, &self->saved->columns,
                        (BdSavedColumn){ schema, field, rows, set });
}

static void
list_sections (const Reading *self, const BdSavedSection *sections, guint32 n_sections)
{
  for (guint32 i = 0; i < n_sections; i++)
    for (BdSavedTableId id = 0; id < BD_N_SAVED_TABLES; id++)
      list_table (self, &bd_saved_tables[id], &sections[i].tables[id], NULL);
}

static void
list_columns (const Reading *self)
{
  const BdSaved *saved = self->saved;

  list_sections (self, &saved->top, 1);
  list_sections (self, saved->threads.items, saved->threads.len);
  list_sections (self, saved->series.items, saved->series.len);
  list_sections (self, saved->counters.items, saved->counters.len);
  for (guint i = 0; i < saved->sets->len; i++)
    {
      BdSideTables *set = saved->sets->pdata[i];

      BD_FOR_EACH_SCHEMA (schema, set)
        list_table (self, schema, bd_side_tables_get_rows (set, schema), set);
    }
}

BdSaved *
bd_saved_read (BdFirefoxReader *reader)
{
  Reading self = { g_new0 (BdSaved, 1), reader->json, reader->allocator };
  BdSlice key;

  self.saved->texts = g_string_chunk_new (4096);
  self.saved->sets = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_side_tables_free);
  BD_FOR_EACH_SIDE_TYPE (type)
    g_ptr_array_add (self.saved->sets, bd_side_tables_new (*type));

  /* Slabs are Mozilla's tools' doing, so there the key is out of date, and may be in pieces. */
  if (reader->slabs != NULL || bd_json_peek (self.json) != BD_JSON_OBJECT)
    bd_json_skip (self.json);
  else if (bd_json_enter_object (self.json))
    while (bd_json_next_member (self.json, &key))
      read_member (&self, key);

  self.saved->is_whole = !bd_json_failed (self.json);
  list_columns (&self);
  return self.saved;
}

void
bd_saved_section_clear (BdSavedSection *self)
{
  for (BdSavedTableId id = 0; id < BD_N_SAVED_TABLES; id++)
    bd_column_clear (&self->tables[id]);
}

static void
clear_sections (BdSavedSections *sections)
{
  for (guint32 i = 0; i < sections->len; i++)
    bd_saved_section_clear (&sections->items[i]);

  bd_column_clear (sections);
}

void
bd_saved_free (BdSaved *self)
{
  bd_saved_section_clear (&self->top);
  clear_sections (&self->threads);
  clear_sections (&self->series);
  clear_sections (&self->counters);
  g_ptr_array_unref (self->sets);
  bd_column_clear (&self->columns);
  g_string_chunk_free (self->texts);
  g_free (self);
}

BdSavedSource
bd_saved_find_source (BdFirefoxThread *thread, BdSavedRowSource source)
{
  BdFirefoxSamples *samples = &thread->samples;
  BdFirefoxAllocations *js = &thread->js_allocations;

  if (source == BD_SAVED_ROWS_SAMPLES)
    return (BdSavedSource){ samples->n_rows, &samples->stack,  NULL,
                            &samples->time,  &samples->weight, &samples->cpu };
  if (source == BD_SAVED_ROWS_JS_ALLOCATIONS)
    return (BdSavedSource){ js->n_rows, &js->stack, &js->class_name, &js->time, &js->size };

  return (BdSavedSource){ 0 };
}
