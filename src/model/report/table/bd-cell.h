#pragma once

#include "profile/bd-profile.h"

typedef enum
{
  BD_CELL_EMPTY, /* sorts last in either direction */
  BD_CELL_TEXT,
  BD_CELL_FUNCTION,
  BD_CELL_VALUE,
  BD_CELL_COST,
  BD_CELL_CHANGE,
} BdCellKind;

typedef enum
{
  BD_CHECK_NONE,
  BD_CHECK_OFF,
  BD_CHECK_MIXED,
  BD_CHECK_ON,
} BdCheck;

typedef enum
{
  BD_CELL_DIM = 1 << 0,
  BD_CELL_STRONG = 1 << 1,
  BD_CELL_MATCH = 1 << 2,  /* of a search */
  BD_CELL_SIGNED = 1 << 3, /* a cost among gains and losses, which shows even a plus */
} BdCellFlags;

/* What one cell of a table holds, before it is formatted. Making one costs next to nothing, so a
 * table sorts by its cells and formats only those in view. Make it with a function below, then set
 * any further fields.
 */
typedef struct
{
  BdCellKind kind;
  BdCellFlags flags;
  guint32 color; /* of the text and the bar, as 0xRRGGBB; 0 for the theme's */
  BdCheck check; /* a check box before a text */

  const char *text;   /* must stay valid as long as the table's source */
  const char *detail; /* dim, after the text; may be NULL */
  char *owned_text;   /* see bd_cell_take_text() */
  char *owned_detail;

  double value;
  double total; /* what a full bar stands for; 0 for no bar */
  BdUnit unit;

  const BdProfile *profile; /* if not NULL, a dot in the colour of @category goes before a text */
  BdCategoryIndex category;
  BdFunctionIndex function;
} BdCell;

#define BD_CELL_NOTHING ((BdCell){ .kind = BD_CELL_EMPTY })

BdCell bd_cell_text (const char *text);

/* For text that is made on demand. The cell takes both; @detail may be NULL. */
BdCell bd_cell_take_text (char *text, char *detail);

/* A dot, the function's name and its origin. */
BdCell
bd_cell_function (const BdProfile *profile, BdFunctionIndex function, BdCategoryIndex category);

/* "738 ms". */
BdCell bd_cell_value (double value, BdUnit unit);

/* "738 ms  34.2%", over a bar. It sorts by its size whatever its sign. */
BdCell bd_cell_cost (double value, double total, BdUnit unit);

/* A cost in @metric, which is signed if the metric is. */
BdCell
bd_cell_metric_cost (const BdProfile *profile, BdMetricIndex metric, double value, double total);

/* "+12 ms", which sorts by its size whatever its sign. A @total other than 0 gives it a bar. */
BdCell bd_cell_change (double change, double total, BdUnit unit);

/* A number shown in the caller's own words, such as "1.5×". The cell takes @text. */
BdCell bd_cell_take_number (double value, char *text);

void bd_cell_clear (BdCell *self);

gboolean bd_cell_is_number (const BdCell *self);

/* The cell's two parts as one line of printable text each: name and origin, or value and share.
 * Either may be empty. Free them with g_free().
 */
char *bd_cell_format_text (const BdCell *self);
char *bd_cell_format_detail (const BdCell *self);

/* The length of the bar, from 0 to 1. */
double bd_cell_get_fraction (const BdCell *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdCell, bd_cell_clear)
