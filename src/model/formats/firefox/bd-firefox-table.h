#pragma once

#include <math.h>

#include "formats/firefox/bd-firefox-reader.h"

/* Reads a table into columns, from either layout: the raw `{"schema": {...}, "data": [rows]}` or
 * the processed `{"column": [cells], ...}`.
 *
 * Null cells are stored only when a value follows them, so a column may be shorter than its table,
 * and one that is absent or all null costs nothing. Read cells with the functions below.
 */

#define BD_NO_TIME G_MININT64

typedef enum
{
  BD_CELL_INDEX,  /* a BdIndexColumn; also booleans; null and negative numbers are BD_NONE */
  BD_CELL_TIME,   /* a BdTimeColumn, from milliseconds; null and absurd times are BD_NO_TIME */
  BD_CELL_NUMBER, /* a BdWeightColumn; null is NAN */
  BD_CELL_STRING, /* a BdIndexColumn of BdStringId; null is BD_NONE */
  BD_CELL_CUSTOM,
} BdCellType;

typedef struct
{
  const char *name;
  BdCellType type;
  gpointer cells;
  gboolean is_required; /* the table is malformed unless each row has this cell, if only null */
  gboolean or_next;     /* the next column stands for this one, and may have the cells instead */

  /* For BD_CELL_CUSTOM: consumes the cell's value. */
  void (*read) (BdFirefoxReader *reader, guint32 row, gpointer cells);

  guint32 n_cells; /* set by reading */
} BdFirefoxColumn;

typedef enum
{
  BD_FIREFOX_WEIGHT_SAMPLES,
  BD_FIREFOX_WEIGHT_MS,
  BD_FIREFOX_WEIGHT_BYTES,
} BdFirefoxWeightType;

/* Returns the number of rows. @columns ends with one that has no name. @weight_type may be NULL. */
guint32 bd_firefox_read_table (BdFirefoxReader *reader,
                               BdFirefoxColumn *columns,
                               BdFirefoxWeightType *weight_type);

static inline guint32
bd_cell_get_index (const BdIndexColumn *cells, guint32 row)
{
  return row < cells->len ? cells->items[row] : BD_NONE;
}

/* For flags, and for lines and columns, which the model counts from 1. */
static inline guint32
bd_cell_get_or_zero (const BdIndexColumn *cells, guint32 row)
{
  guint32 value = bd_cell_get_index (cells, row);

  return value != BD_NONE ? value : 0;
}

static inline gint64
bd_cell_get_time (const BdTimeColumn *cells, guint32 row)
{
  return row < cells->len ? cells->items[row] : BD_NO_TIME;
}

static inline double
bd_cell_get_number (const BdWeightColumn *cells, guint32 row)
{
  return row < cells->len ? cells->items[row] : NAN;
}

/* Makes a column at least @n_rows long. */
#define bd_cells_pad(allocator, cells, n_rows, null_value)                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if ((cells)->len < (n_rows) && bd_column_reserve (allocator, cells, (n_rows) - (cells)->len))  \
      {                                                                                            \
        for (gsize padded = (cells)->len, padded_end = (n_rows); padded < padded_end; padded++)    \
          (cells)->items[padded] = (null_value);                                                   \
        (cells)->len = (n_rows);                                                                   \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

/* Stores a value in @row, unless the column has got that far already. */
#define bd_cells_store(allocator, cells, row, null_value, value)                                   \
  G_STMT_START                                                                                     \
  {                                                                                                \
    bd_cells_pad (allocator, cells, row, null_value);                                              \
    if (G_LIKELY ((cells)->len == (row)))                                                          \
      bd_column_append (allocator, cells, value);                                                  \
  }                                                                                                \
  G_STMT_END

/* Gives back the room that a finished column has left for growing. */
#define bd_cells_trim(cells)                                                                       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if ((cells)->len < (cells)->capacity)                                                          \
      (cells)->items = bd_cells_shrink ((cells)->items, (cells)->len * sizeof *(cells)->items);    \
    (cells)->capacity = (cells)->len;                                                              \
  }                                                                                                \
  G_STMT_END

/* For the macro above. */
gpointer bd_cells_shrink (gpointer items, gsize size);

/* Turns differences into times. From the first that is null or absurd, they are BD_NO_TIME. */
void bd_cells_accumulate_times (BdTimeColumn *cells);
