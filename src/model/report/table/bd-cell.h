#pragma once

#include "profile/bd-profile.h"

/* A cell is what a table holds at one row and column, before it is formatted. Making one costs next
 * to nothing, so a table sorts by its cells and formats only those in view. Make it with a function
 * below, then set any further fields.
 */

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

typedef enum
{
  BD_DATUM_AS_SHOWN, /* the cell's value or text, or null */
  BD_DATUM_ABSENT,   /* a row of this kind has no such member */
  BD_DATUM_NULL,
  BD_DATUM_TEXT,
  BD_DATUM_WORD,     /* one of Backdraft's own ids, which needs no quotes in CSV */
  BD_DATUM_NUMBER,   /* null unless it is finite */
  BD_DATUM_DURATION, /* written exactly, in milliseconds */
  BD_DATUM_BOOLEAN,
} BdDatumKind;

/* What JSON and CSV get of a cell. */
typedef struct
{
  BdDatumKind kind;
  union
  {
    BdSlice text; /* followed by a NUL */
    double number;
    gint64 duration_ns;
    gboolean is_true;
  };
} BdDatum;

static inline BdDatum
bd_datum_number (double number)
{
  return (BdDatum){ BD_DATUM_NUMBER, .number = number };
}

static inline BdDatum
bd_datum_duration (gint64 duration_ns)
{
  return (BdDatum){ BD_DATUM_DURATION, .duration_ns = duration_ns };
}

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

  BdDatum datum;
} BdCell;

#define BD_CELL_NOTHING ((BdCell){ .kind = BD_CELL_EMPTY })
#define BD_CELL_ABSENT ((BdCell){ .datum.kind = BD_DATUM_ABSENT })

/* Empty for NULL. */
BdCell bd_cell_text (const char *text);
BdCell bd_cell_string (const BdProfile *profile, BdStringId string);

/* Programs get the id @word, and people @text, which may be NULL. The second takes @text. */
BdCell bd_cell_word (const char *word, const char *text);
BdCell bd_cell_take_word (const char *word, char *text);

/* "yes" or "no". */
BdCell bd_cell_boolean (gboolean is_true);

/* For text that is made on demand. The cell takes both; @detail may be NULL. */
BdCell bd_cell_take_text (char *text, char *detail);

/* A dot, the function's name and its origin. */
BdCell
bd_cell_function (const BdProfile *profile, BdFunctionIndex function, BdCategoryIndex category);

/* "738 ms". */
BdCell bd_cell_value (double value, BdUnit unit);

/* A count that is empty for 0. */
BdCell bd_cell_nonzero (guint32 count);

/* Programs get these two in milliseconds. The second is counted from the profile's start. */
BdCell bd_cell_duration (gint64 duration_ns);
BdCell bd_cell_time (const BdProfile *profile, gint64 time_ns);

/* "738 ms  34.2%", over a bar. It sorts by its size whatever its sign. */
BdCell bd_cell_cost (double value, double total, BdUnit unit);

/* A cost in @metric, which is signed if the metric is. */
BdCell
bd_cell_metric_cost (const BdProfile *profile, BdMetricIndex metric, double value, double total);

/* "+12 ms", which sorts by its size whatever its sign. A @total other than 0 gives it a bar. */
BdCell bd_cell_change (double change, double total, BdUnit unit);

/* A number shown in the caller's own words, such as "1.5×". The cell takes @text. */
BdCell bd_cell_take_number (double value, char *text);

/* People see nothing for 0. */
BdCell bd_cell_part (gint64 duration_ns);

/* A column that shows a member of its row's struct as it is needs no code: its field is made by one
 * of these macros, which check the member's type, and bd_cell_of_member() gives its cell.
 */
typedef enum
{
  BD_MEMBER_DURATION = 1 << 16, /* the offset takes the lower bits */
  BD_MEMBER_PART = 2 << 16,
  BD_MEMBER_COUNT = 3 << 16,
  BD_MEMBER_BOOLEAN = 4 << 16,
  BD_MEMBER_TEXT = 5 << 16,
} BdMemberKind;

#define BD_MEMBER(kind, type, Row, member)                                                         \
  _Generic(((Row *) NULL)->member, type : (kind) | offsetof (Row, member))
#define BD_DURATION_OF(Row, member) BD_MEMBER (BD_MEMBER_DURATION, gint64, Row, member)
#define BD_PART_OF(Row, member) BD_MEMBER (BD_MEMBER_PART, gint64, Row, member)
#define BD_COUNT_OF(Row, member) BD_MEMBER (BD_MEMBER_COUNT, guint32, Row, member)
#define BD_BOOLEAN_OF(Row, member) BD_MEMBER (BD_MEMBER_BOOLEAN, gboolean, Row, member)
#define BD_TEXT_OF(Row, member) BD_MEMBER (BD_MEMBER_TEXT, const char *, Row, member)

BdCell bd_cell_of_member (gconstpointer row, guint field);

/* Returns @cell with @datum for programs. */
static inline BdCell
bd_cell_with_datum (BdCell cell, BdDatum datum)
{
  cell.datum = datum;
  return cell;
}

/* Never of the kind BD_DATUM_AS_SHOWN. It borrows from the cell. */
BdDatum bd_cell_get_datum (const BdCell *self);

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
