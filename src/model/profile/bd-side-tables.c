#include "profile/bd-side-tables.h"

#include "base/bd-time-sort.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-builder-private.h"
#include "profile/bd-gc-log.h"
#include "profile/bd-handler-log.h"
#include "profile/bd-heap-graph.h"
#include "profile/bd-jank-log.h"
#include "profile/bd-packet-log.h"
#include "profile/bd-request-log.h"
#include "profile/bd-scripts.h"
#include "profile/bd-shift-log.h"
#include "profile/bd-web-event-log.h"

#define TEXT_BLOCK_BYTES 4096
#define MAX_SORT_KEYS 4

const BdSideTablesType *const bd_side_tables_types[] = {
  &bd_gc_log_type,
  &bd_jank_log_type,
  &bd_request_log_type,
  &bd_causal_graph_type,
  &bd_web_event_log_type,
  &bd_shift_log_type,
  &bd_handler_log_type,
  &bd_scripts_type,
  &bd_packet_log_type,
  &bd_heap_graph_type,
  NULL,
};

gpointer
bd_side_tables_new (const BdSideTablesType *type)
{
  BdSideTables *self = g_malloc0 (type->size);

  self->type = type;
  self->texts = g_string_chunk_new (TEXT_BLOCK_BYTES);
  bd_interner_add (&self->names, &self->allocator, BD_SLICE_EMPTY);
  return self;
}

void
bd_side_tables_free (BdSideTables *self)
{
  if (self->type->clear != NULL)
    self->type->clear (self);
  BD_FOR_EACH_SCHEMA (schema, self)
    g_free (bd_side_tables_get_rows (self, schema)->items);

  bd_interner_clear (&self->names);
  g_string_chunk_free (self->texts);
  bd_allocator_clear (&self->allocator);
  g_free (self);
}

guint32
bd_side_tables_add_name (BdSideTables *self, BdSlice text)
{
  g_autofree char *valid = NULL;

  if (!g_utf8_validate_len (text.data, text.len, NULL))
    text = bd_slice_from_string (valid = g_utf8_make_valid (text.data, (gssize) text.len));

  guint32 name = bd_interner_add (&self->names, &self->allocator, text);

  return name != BD_NONE ? name : 0;
}

const char *
bd_side_tables_add_text (BdSideTables *self, const char *text)
{
  return g_string_chunk_insert_const (self->texts, text);
}

const char *
bd_side_tables_read_text (BdSideTables *self,
                          BdSlice payload,
                          const char *path,
                          const char *fallback)
{
  g_autofree char *text = bd_json_path_dup_string (payload, path);

  return text != NULL && *text != '\0' ? bd_side_tables_add_text (self, text) : fallback;
}

static void
map_cells (const BdSchema *schema,
           const BdSchemaField *field,
           const BdRowColumn *rows,
           const guint32 *map)
{
  for (guint32 row = 0; row < rows->len; row++)
    {
      guint32 *cell = bd_schema_get_cell (schema, field, rows->items, row);

      if (*cell != BD_NONE)
        *cell = map[*cell];
    }
}

void
bd_side_tables_renumber (BdSideTables *self, const BdSchema *schema, const guint32 *map)
{
  BD_FOR_EACH_SCHEMA (referrer, self)
    BD_FOR_EACH_FIELD (field, referrer)
      if (field->type == BD_SCHEMA_ROW && &self->type->schemas[field->target] == schema)
        map_cells (referrer, field, bd_side_tables_get_rows (self, referrer), map);
}

static inline gint64
get_key (const BdSchema *schema, const BdSchemaField *field, const BdRowColumn *rows, guint32 row)
{
  gconstpointer cell = bd_schema_get_cell (schema, field, rows->items, row);

  if (field->type == BD_SCHEMA_TIME || field->type == BD_SCHEMA_INT64)
    return *(const gint64 *) cell;

  return field->type == BD_SCHEMA_INT16 ? *(const gint16 *) cell
                                        : (gint64) * (const guint32 *) cell;
}

/* @keys is NULL-terminated. */
static gboolean
is_sorted (const BdSchema *schema, const BdSchemaField *const *keys, const BdRowColumn *rows)
{
  for (guint32 row = 1; row < rows->len; row++)
    for (const BdSchemaField *const *key = keys; *key != NULL; key++)
      {
        gint64 earlier = get_key (schema, *key, rows, row - 1);
        gint64 later = get_key (schema, *key, rows, row);

        if (earlier > later)
          return FALSE;
        if (earlier < later)
          break;
      }

  return TRUE;
}

static void
sort_by_field (BdSideTables *self, const BdSchema *schema, const BdSchemaField *field)
{
  const BdRowColumn *rows = bd_side_tables_get_rows (self, schema);
  g_autofree gint64 *keys = bd_allocator_new0 (&self->allocator, gint64, rows->len);

  if (keys == NULL)
    return;

  for (guint32 row = 0; row < rows->len; row++)
    keys[row] = get_key (schema, field, rows, row);

  g_autofree guint32 *order = bd_time_sort_order (&self->allocator, keys, sizeof *keys, rows->len);
  g_autofree guint32 *positions = bd_time_sort_invert (&self->allocator, order, rows->len);

  if (positions == NULL)
    return;

  bd_time_sort_apply (&self->allocator, order, rows->len, rows->items, schema->row_size);
  bd_side_tables_renumber (self, schema, positions);
}

void
bd_side_tables_sort (BdSideTables *self, const BdSchema *schema)
{
  const BdSchemaField *keys[MAX_SORT_KEYS + 1] = { NULL };

  BD_FOR_EACH_FIELD (field, schema)
    if (field->sort_key > 0)
      {
        g_assert (field->sort_key <= MAX_SORT_KEYS);
        keys[field->sort_key - 1] = field;
      }

  if (is_sorted (schema, keys, bd_side_tables_get_rows (self, schema)))
    return;

  /* Each sort is stable, so the least significant key goes first. */
  for (guint i = MAX_SORT_KEYS; i-- > 0;)
    if (keys[i] != NULL)
      sort_by_field (self, schema, keys[i]);
}

guint16 *
bd_side_tables_find_name_uses (const BdSideTables *self, BdAllocator *allocator)
{
  guint16 *uses = bd_allocator_new0 (allocator, guint16, bd_interner_get_size (&self->names));

  if (uses == NULL)
    return NULL;

  BD_FOR_EACH_SCHEMA (schema, self)
    BD_FOR_EACH_FIELD (field, schema)
      {
        const BdRowColumn *rows = bd_side_tables_get_rows (self, schema);

        for (guint32 row = 0; field->type == BD_SCHEMA_NAME && row < rows->len; row++)
          uses[*(guint32 *) bd_schema_get_cell (schema, field, rows->items, row)] |=
              (guint16) (1 << field->text_kind);
      }

  return uses;
}

/* What a profile has of one type. */
struct BdSideSlot
{
  GMutex lock; /* held while the set is made, so that no two threads do the same work */
  GCallback finder;
  gboolean was_given; /* the profile was built with the rows */
  gboolean is_finished;
  gboolean is_shared; /* all of @tables but the rows with stacks is the base profile's */
  BdSideTables *tables;
};

static void
clear_slot_tables (BdSideSlot *slot)
{
  if (slot->tables == NULL || !slot->is_shared)
    {
      g_clear_pointer (&slot->tables, bd_side_tables_free);
      return;
    }

  BD_FOR_EACH_SCHEMA (schema, slot->tables)
    if (bd_schema_has_type (schema, BD_SCHEMA_STACK))
      g_free (bd_side_tables_get_rows (slot->tables, schema)->items);
  bd_allocator_clear (&slot->tables->allocator);
  g_clear_pointer (&slot->tables, g_free);
}

void
bd_side_slot_free (BdSideSlot *self)
{
  clear_slot_tables (self);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static BdSideSlot *
ensure_slot (const BdProfile *profile, const BdSideTablesType *type)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&profile->storage->lock);
  BdSideSlot *slot = g_hash_table_lookup (profile->storage->side_slots, type);

  if (slot == NULL)
    {
      slot = g_new0 (BdSideSlot, 1);
      g_mutex_init (&slot->lock);
      g_hash_table_insert (profile->storage->side_slots, bd_unconst (type), slot);
    }

  return slot;
}

/* A profile whose stacks were rewritten has the finders and the rows of the one that was built,
 * unless it was given others. */
static const BdSideSlot *
get_first_slot (const BdProfile *profile, const BdSideTablesType *type)
{
  while (profile->storage->base != NULL && !ensure_slot (profile, type)->was_given)
    profile = profile->storage->base;

  return ensure_slot (profile, type);
}

void
bd_builder_set_finder (BdBuilder *self, const BdSideTablesType *type, GCallback finder)
{
  ensure_slot (self->profile, type)->finder = finder;
}

void
bd_builder_take_side_tables (BdBuilder *self, BdSideTables *tables)
{
  BdSideSlot *slot = ensure_slot (self->profile, tables->type);

  if (bd_allocator_failed (&tables->allocator))
    bd_allocator_fail (&self->allocator, tables->allocator.error->message);

  clear_slot_tables (slot);
  slot->tables = tables;
  slot->was_given = TRUE;
}

gboolean
bd_profile_has_side_tables (const BdProfile *self, const BdSideTablesType *type)
{
  const BdSideSlot *first = get_first_slot (self, type);

  return first->finder != NULL || first->was_given;
}

/* @stack_map is NULL if the stacks are the same. */
static BdSideTables *
share_tables (const BdSideTables *base, const BdStackIndex *stack_map)
{
  BdSideTables *self = g_memdup2 (base, base->type->size);

  BD_FOR_EACH_SCHEMA (schema, self)
    {
      BdRowColumn *rows = bd_side_tables_get_rows (self, schema);

      if (bd_schema_has_type (schema, BD_SCHEMA_STACK))
        rows->items = bd_allocator_dup (&self->allocator, rows->items, rows->len, schema->row_size);

      BD_FOR_EACH_FIELD (field, schema)
        if (field->type == BD_SCHEMA_STACK && rows->items != NULL && stack_map != NULL)
          map_cells (schema, field, rows, stack_map);
    }

  return self;
}

static gboolean
fill_slot (BdSideSlot *slot, const BdProfile *profile, const BdSideTablesType *type, GError **error)
{
  const BdSideSlot *first = get_first_slot (profile, type);

  if (!first->was_given)
    {
      slot->tables = bd_side_tables_new (type);
      if (type->find != NULL)
        type->find (slot->tables, profile, first->finder);
    }
  else if (slot != first)
    {
      const BdSideTables *base = bd_profile_get_side_tables (profile->storage->base, type, error);

      if (base == NULL)
        return FALSE;

      slot->tables = share_tables (base, profile->storage->stack_map);
      slot->is_shared = TRUE;
    }

  if (!slot->is_shared && !bd_allocator_failed (&slot->tables->allocator))
    type->finish (slot->tables, profile->n_tracks);
  if (!bd_allocator_failed (&slot->tables->allocator))
    return TRUE;

  /* Rows that were given cannot be made again, so they stay, and so does their failure. */
  g_propagate_error (error, g_error_copy (slot->tables->allocator.error));
  if (!slot->was_given)
    clear_slot_tables (slot);

  return FALSE;
}

gconstpointer
bd_profile_get_side_tables (const BdProfile *self, const BdSideTablesType *type, GError **error)
{
  BdSideSlot *slot = ensure_slot (self, type);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&slot->lock);

  slot->is_finished = slot->is_finished || fill_slot (slot, self, type, error);
  return slot->is_finished ? slot->tables : NULL;
}
