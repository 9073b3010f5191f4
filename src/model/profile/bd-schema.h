#pragma once

#include "base/bd-column.h"

/* A schema describes a table whose rows are C structs: what each member means, and under which key
 * a saved profile holds it. Code that copies, strips, sorts, saves or checks tables follows their
 * schemas, and so needs to know none of them.
 *
 * Keys and words are written to files, so they are never renamed or given a new meaning.
 */

/* What is known of a text from the place where it stands. Stripping goes by this. */
typedef enum
{
  BD_TEXT_FREE,         /* it may have URLs and paths anywhere in it */
  BD_TEXT_NAME,         /* it may also be named after the last part of one */
  BD_TEXT_PROCESS_NAME, /* it may also hold the titles of pages */
  BD_TEXT_VALUE,        /* all of it is a URL or a path if it starts with one */
  BD_TEXT_MAYBE_PATH,   /* all of it is a path if it has a separator */
  BD_TEXT_FILE_NAME,    /* all of it is the path, the URL or the bare name of a file */
  BD_TEXT_URL,          /* all of it is a URL, which may be relative */
  BD_TEXT_PRIVATE_PATH, /* all of it is a path that any stripping removes */
  BD_TEXT_TITLE,        /* any stripping removes it, here and wherever else it stands */
  BD_TEXT_CONTENT,      /* any stripping removes it here */
  BD_TEXT_DIAGNOSTIC, /* it is empty or the JSON of a BdDiagnostic, whose arguments are stripped */
} BdTextKind;

typedef enum
{
  BD_SCHEMA_TIME, /* gint64, on the profile's clock */
  BD_SCHEMA_INT64,
  BD_SCHEMA_INT16,
  BD_SCHEMA_BYTE, /* guint8, 0 or 1 */
  BD_SCHEMA_BOOLEAN,
  BD_SCHEMA_DOUBLE,
  BD_SCHEMA_HEX,  /* guint64, such as an address */
  BD_SCHEMA_TEXT, /* const char *, never NULL */
  BD_SCHEMA_WORD, /* an enum */

  /* The rest are guint32. */
  BD_SCHEMA_UINT,
  BD_SCHEMA_STRING,       /* a BdStringId; side tables come too late to add any, and have names */
  BD_SCHEMA_NAME,         /* in BdSideTables.names */
  BD_SCHEMA_STACK,        /* a BdStackIndex */
  BD_SCHEMA_TRACK,        /* a BdTrackIndex */
  BD_SCHEMA_MARKER_TRACK, /* the track of a BdMarkerRef */
  BD_SCHEMA_MARKER,       /* the index of a BdMarkerRef */
  BD_SCHEMA_ROW,          /* a row of the target table */
  BD_SCHEMA_FIRST_ROW,    /* the first of a run of such rows, whose length is the next member */
} BdSchemaType;

typedef enum
{
  /* It may be BD_NONE, or BD_TIME_NEVER. A reference then becomes BD_NONE when an edit removes what
   * it refers to. Without this flag the whole row goes.
   */
  BD_SCHEMA_OPTIONAL = 1 << 0,

  /* These times say when the row happened. An instant has only a start. */
  BD_SCHEMA_START = 1 << 1,
  BD_SCHEMA_END = 1 << 2,

  BD_SCHEMA_AT_START = 1 << 3, /* the reference is lost when the row's start is cut off */
  BD_SCHEMA_RETIRED = 1 << 4,  /* it is read from older files, and no longer written */
} BdSchemaFlags;

/* One member of a table's rows. */
typedef struct
{
  const char *key; /* NULL where the rows are plain values */
  gsize offset;
  BdSchemaType type;
  BdSchemaFlags flags;
  BdTextKind text_kind;     /* of a text or a name */
  guint target;             /* the position of the target table's schema among its siblings */
  const char *const *words; /* by value, and NULL-terminated; an unknown word reads as 0 */
  guint sort_key;           /* 1 if the rows are sorted by it, 2 if it breaks ties, and so on */
} BdSchemaField;

/* Which rows of a side table stay when a profile is cut to a range. Their times are cut to it. */
typedef enum
{
  BD_CUT_KEEPS_ALL,
  BD_CUT_KEEPS_WHOLE,      /* those that lie within the range from start to end */
  BD_CUT_KEEPS_TOUCHING,   /* those that have any time in it */
  BD_CUT_KEEPS_REFERENCED, /* those that a row that stays refers to; they refer to no rows */
} BdCutRule;

typedef struct
{
  const char *key;
  gsize row_size;
  const BdSchemaField *fields;
  guint n_fields;
  gboolean is_single; /* it has one row, whose cells are saved without arrays around them */

  /* For side tables only. */
  gsize offset; /* of the table's BD_COLUMN() in the struct that holds it */
  BdCutRule cut;
  gboolean is_exclusive; /* rows of a track must not overlap, so a join takes them from one file */
} BdSchema;

/* The first members of a BdSchema: for a table of structs, and for one of plain values. */
#define BD_SCHEMA_OF_STRUCTS(key, Type, fields) key, sizeof (Type), fields, G_N_ELEMENTS (fields)
#define BD_SCHEMA_OF_VALUES(key, Type, ...)                                                        \
  key, sizeof (Type), &(const BdSchemaField){ NULL, 0, __VA_ARGS__ }, 1

#define BD_FOR_EACH_FIELD(field, schema)                                                           \
  for (const BdSchemaField *field = (schema)->fields;                                              \
       field < (schema)->fields + (schema)->n_fields; field++)

/* Any BD_COLUMN(), seen without the type of its rows. */
typedef struct G_GNUC_MAY_ALIAS
{
  gpointer items;
  guint32 len;
  guint32 capacity;
} BdRowColumn;

static inline gpointer
bd_schema_get_cell (const BdSchema *self, const BdSchemaField *field, gconstpointer rows, gsize row)
{
  return (char *) bd_unconst (rows) + row * self->row_size + field->offset;
}

/* Adds a row whose contents are not set. Returns NULL on failure. */
static inline gpointer
bd_schema_add_row (const BdSchema *self, BdRowColumn *rows, BdAllocator *allocator)
{
  if (rows->len == rows->capacity &&
      !bd_column_grow (allocator, &rows->items, &rows->capacity, rows->len, 1, self->row_size))
    return NULL;

  return (char *) rows->items + rows->len++ * self->row_size;
}

static inline gboolean
bd_schema_has_type (const BdSchema *self, BdSchemaType type)
{
  BD_FOR_EACH_FIELD (field, self)
    if (field->type == type)
      return TRUE;

  return FALSE;
}

/* Returns NULL if no field has @flag. */
static inline const BdSchemaField *
bd_schema_find_field (const BdSchema *self, BdSchemaFlags flag)
{
  BD_FOR_EACH_FIELD (field, self)
    if (field->flags & flag)
      return field;

  return NULL;
}
