#pragma once

#include "profile/bd-builder.h"
#include "profile/bd-schema.h"

/* Side tables hold what only an importer can tell from a profile's events, such as which markers
 * are garbage collections. The importer gives a finder, which fills the tables on first use. An
 * edited or a saved profile has no finder, and is given the rows themselves.
 *
 * Tables that refer to each other form a set: a struct that starts with a BdSideTables and has a
 * BD_COLUMN() for each table. Edits, stripping and saving serve every set whose type is listed in
 * bd_side_tables_types. profile/bd-jank-log.c is the smallest example.
 */

typedef struct
{
  gsize size; /* of the set's struct */

  /* A table comes after those that it refers to, unless they are BD_CUT_KEEPS_REFERENCED. */
  const BdSchema *schemas;
  guint n_schemas;

  /* Runs @finder, which has the type that the set's header declares, or is NULL. A set that is only
   * ever given has no such function. */
  void (*find) (gpointer set, const BdProfile *profile, GCallback finder);

  /* Establishes what the set's header promises, such as the order of rows. They may come from a
   * finder, an edit or a file, so all that is certain is what the schemas say. Rows that were
   * finished once must come through unchanged.
   */
  void (*finish) (gpointer set, guint32 n_tracks);
  void (*clear) (gpointer set); /* frees what is no table; may be NULL */
  gboolean is_private;          /* stripping leaves it without rows */
} BdSideTablesType;

/* NULL-terminated. */
extern const BdSideTablesType *const bd_side_tables_types[];

#define BD_FOR_EACH_SIDE_TYPE(type)                                                                \
  for (const BdSideTablesType *const *type = bd_side_tables_types; *type != NULL; type++)

typedef struct
{
  const BdSideTablesType *type;
  BdAllocator allocator;
  BdInterner names; /* 0 is the empty one */
  GStringChunk *texts;
} BdSideTables;

/* Returns the set of @type, finished and borrowed, or NULL when memory ran out. Safe from any
 * thread, and one finder may use another set.
 */
gconstpointer
bd_profile_get_side_tables (const BdProfile *self, const BdSideTablesType *type, GError **error);

/* Whether it was given a finder or rows for @type. This derives nothing. */
gboolean bd_profile_has_side_tables (const BdProfile *self, const BdSideTablesType *type);

/* Importers call this through the typed function in the set's header. */
void bd_builder_set_finder (BdBuilder *self, const BdSideTablesType *type, GCallback finder);

/* Takes a set that is filled, and will be finished on first use. In a stack rewrite, it takes the
 * place of the base's. */
void bd_builder_take_side_tables (BdBuilder *self, BdSideTables *tables);

/* Returns an empty set. */
gpointer bd_side_tables_new (const BdSideTablesType *type);
void bd_side_tables_free (BdSideTables *self);

#define BD_FOR_EACH_SCHEMA(schema, tables)                                                         \
  for (const BdSchema *schema = (tables)->type->schemas;                                           \
       schema < (tables)->type->schemas + (tables)->type->n_schemas; schema++)

static inline BdRowColumn *
bd_side_tables_get_rows (const BdSideTables *self, const BdSchema *schema)
{
  return (gpointer) ((char *) bd_unconst (self) + schema->offset);
}

/* Invalid UTF-8 is replaced. @text must not point into the names. */
guint32 bd_side_tables_add_name (BdSideTables *self, BdSlice text);

/* Both return a text that lives as long as the set. The second returns the string at @path in
 * @payload, or @fallback if that is missing or empty.
 */
const char *bd_side_tables_add_text (BdSideTables *self, const char *text);
const char *bd_side_tables_read_text (BdSideTables *self,
                                      BdSlice payload,
                                      const char *path,
                                      const char *fallback);

/* Sorts a table stably by its fields' keys, and keeps the references to its rows right. The keys
 * are times, or integers of 16 or 32 bits that are no stacks.
 */
void bd_side_tables_sort (BdSideTables *self, const BdSchema *schema);

/* Rewrites the references to the rows of a table through @map. */
void bd_side_tables_renumber (BdSideTables *self, const BdSchema *schema, const guint32 *map);

/* Returns for each name the BdTextKinds of the fields that have it, each as a bit, so 0 for a name
 * that no row uses. Free the result with g_free(). Returns NULL on failure.
 */
guint16 *bd_side_tables_find_name_uses (const BdSideTables *self, BdAllocator *allocator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSideTables, bd_side_tables_free)
