#pragma once

#include "formats/firefox/bd-firefox-document.h"
#include "formats/saved/bd-saved-format.h"

/* The `backdraft` key as it was read. Its rows hold the file's indexes until it is converted. */

/* One object of the key. */
typedef struct
{
  BdRowColumn tables[BD_N_SAVED_TABLES];
} BdSavedSection;

typedef BD_COLUMN (BdSavedSection) BdSavedSections;

/* One column that has rows, of any table of the key. */
typedef struct
{
  const BdSchema *schema;
  const BdSchemaField *field;
  const BdRowColumn *rows;
  BdSideTables *set; /* NULL unless it is of a side table */
} BdSavedColumn;

struct BdSaved
{
  gint64 version;
  gboolean is_whole;     /* the file did not end inside it */
  gboolean is_irregular; /* the columns of some table differ in length */
  BdSavedSection top;
  BdSavedSections threads, series, counters;
  GPtrArray *sets; /* the BdSideTables of each type */
  BD_COLUMN (BdSavedColumn) columns;
  GStringChunk *texts;
};

static inline gpointer
bd_saved_column_get_cell (const BdSavedColumn *self, guint32 row)
{
  return bd_schema_get_cell (self->schema, self->field, self->rows->items, row);
}

/* Defines @name as the rows of a table, and n_@name as their number. */
#define BD_SAVED_ROWS(Type, name, section, id)                                                     \
  Type *name = (section)->tables[id].items;                                                        \
  const guint32 n_##name = (section)->tables[id].len

/* Consumes the key's value. */
BdSaved *bd_saved_read (BdFirefoxReader *reader);
void bd_saved_free (BdSaved *self);
void bd_saved_section_clear (BdSavedSection *self);

/* Fills @builder from @process and its key, which is used up. If the key cannot be used, it warns
 * and returns FALSE, and @process is still fit to be read as any other Firefox profile.
 */
gboolean bd_saved_convert (BdFirefoxProcess *process, BdBuilder *builder);

/* Tells whether every count and index of the key fits @process. Converting relies on it. */
gboolean bd_saved_check (const BdFirefoxProcess *process);

/* What a thread's Firefox tables hold of a set of rows. Columns that they lack are NULL. */
typedef struct
{
  guint32 n_rows;
  BdIndexColumn *stacks, *classes;
  BdTimeColumn *times;
  BdWeightColumn *weights, *cpu;
} BdSavedSource;

BdSavedSource bd_saved_find_source (BdFirefoxThread *thread, BdSavedRowSource source);
