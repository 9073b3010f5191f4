#include "base/bd-tokens.h"
#include "symbols/bd-symbol-match.h"
#include "symbols/breakpad/bd-breakpad.h"

#define NO_FILE G_MAXUINT64

typedef struct
{
  guint64 file;
  guint64 line;
} Position;

/* A line record, or one range of an INLINE record. */
typedef struct
{
  guint64 start;
  guint64 size;
  Position position; /* of an inlined call, where it is made */
  guint64 depth;     /* 0 for a line record, and from 1 for inlined calls */
  guint64 origin;
} Range;

typedef struct
{
  const BdBreakpad *breakpad;
  BdLookup *lookup;

  /* Of the function that was last read. */
  const BdSymbol *function;
  BdSlice name;
  BD_COLUMN (Range) ranges;
  guint64 file;

  BD_COLUMN (Range) around; /* the ranges that hold one address */
} Reader;

static guint
count_words (BdSlice line)
{
  guint n_words = 0;

  while (line.len > 0)
    n_words += bd_tokens_take (&line).len > 0;

  return n_words;
}

/* Older files lack the call's file, which leaves an odd number of fields. */
static void
read_inline (Reader *self, BdSlice line)
{
  gboolean has_file = count_words (line) % 2 == 0;
  Range range = { .position.file = NO_FILE };

  if (!bd_tokens_take_decimal (&line, &range.depth) ||
      !bd_tokens_take_decimal (&line, &range.position.line) ||
      (has_file && !bd_tokens_take_decimal (&line, &range.position.file)) ||
      !bd_tokens_take_decimal (&line, &range.origin))
    return;

  range.depth++;
  while (bd_tokens_take_hex (&line, &range.start) && bd_tokens_take_hex (&line, &range.size))
    bd_column_append (self->lookup->allocator, &self->ranges, range);
}

static gboolean
read_record (Reader *self, BdSlice line)
{
  Range range = { 0 };

  if (bd_tokens_skip (&line, "INLINE "))
    read_inline (self, line);
  else if (bd_tokens_take_hex (&line, &range.start) && bd_tokens_take_hex (&line, &range.size) &&
           bd_tokens_take_decimal (&line, &range.position.line) &&
           bd_tokens_take_decimal (&line, &range.position.file))
    bd_column_append (self->lookup->allocator, &self->ranges, range);
  else
    return FALSE;

  return TRUE;
}

static int
compare_depths (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Range *) a)->depth;
  guint64 second = ((const Range *) b)->depth;

  return (first > second) - (first < second);
}

static void
collect_around (Reader *self, guint64 address)
{
  self->around.len = 0;
  for (guint32 i = 0; i < self->ranges.len; i++)
    if (address - self->ranges.items[i].start < self->ranges.items[i].size)
      bd_column_append (self->lookup->allocator, &self->around, self->ranges.items[i]);

  if (self->around.len > 1)
    qsort (self->around.items, self->around.len, sizeof (Range), compare_depths);
}

/* Returns where the function at @depth is executing: at its inlined call, or else on the line. */
static Position
get_position (const Reader *self, guint64 depth)
{
  const Range *around = self->around.items;

  for (guint32 i = 0; i < self->around.len; i++)
    if (around[i].depth > depth)
      return around[i].position;

  return self->around.len > 0 && around[0].depth == 0 ? around[0].position : (Position){ NO_FILE };
}

/* A FUNC names no file. It gets that of its entry, so that all its addresses are one function. */
static void
read_function (Reader *self, const BdSymbol *function)
{
  BdSlice rest = bd_slice_between (function->text.data, bd_slice_end (self->breakpad->text));

  self->function = function;
  self->name = bd_tokens_take_line (&rest);
  self->ranges.len = 0;
  while (rest.len > 0 && read_record (self, bd_tokens_take_line (&rest)))
    continue;

  collect_around (self, function->start);
  self->file = get_position (self, 0).file;
}

static guint32
add_name (const Reader *self, BdBreakpadTable table, guint64 number)
{
  guint32 row = bd_id_map_get (&self->breakpad->name_rows, table, number);

  return row != BD_NONE ? bd_lookup_add_string (self->lookup, self->breakpad->names.items[row])
                        : BD_NONE;
}

static void
add_frame (const Reader *self, guint32 index, guint32 name, guint64 file, Position position)
{
  BdFoundFrame frame = {
    .name = name,
    .file = add_name (self, BD_BREAKPAD_FILE, file),
    .line = position.file == file || position.file == NO_FILE ? (guint32) position.line : 0,
  };

  bd_lookup_add_frame (self->lookup, index, frame);
}

static void
describe_address (Reader *self, guint32 index)
{
  collect_around (self, self->lookup->addresses[index]);
  add_frame (self, index, bd_lookup_add_string (self->lookup, self->name), self->file,
             get_position (self, 0));

  for (guint32 i = 0; i < self->around.len; i++)
    {
      const Range *call = &self->around.items[i];
      Position position = get_position (self, call->depth);

      if (call->depth > 0)
        add_frame (self, index, add_name (self, BD_BREAKPAD_INLINE_ORIGIN, call->origin),
                   position.file, position);
    }
}

static void
offer_symbols (const BdBreakpad *self, BdSymbolMatch *match)
{
  for (guint32 i = 0; i < self->symbols.len; i++)
    {
      const BdBreakpadSymbol *record = &self->symbols.items[i];
      BdSymbol symbol = { record->start, record->start + record->size, { record->name } };

      if (record->size > 0)
        bd_symbol_match_offer (match, &symbol);
      else
        bd_symbol_match_offer_open (match, &(BdSymbol){ symbol.start, G_MAXUINT64, symbol.text });
    }

  bd_symbol_match_finish (match);
}

BdSymbolFile *
bd_breakpad_look_up (BdSymbolSearch *search, const BdLibraryId *id, BdLookup *lookup)
{
  const BdBreakpad *self = bd_breakpad_get (search, id);
  g_auto (BdSymbolMatch) match = { 0 };
  Reader reader = { self, lookup };

  bd_refusal_add (&lookup->refusal, bd_diagnostic_copy (self->refusal));
  if (self->file == NULL || !bd_symbol_match_init (&match, lookup))
    return NULL;

  offer_symbols (self, &match);
  for (guint32 i = 0; i < lookup->n_addresses; i++)
    {
      const BdSymbol *symbol = &match.symbols[i];

      if (symbol->text.data == NULL)
        continue;
      if (reader.function == NULL || reader.function->text.data != symbol->text.data)
        read_function (&reader, symbol);
      describe_address (&reader, i);
    }

  bd_column_clear (&reader.ranges);
  bd_column_clear (&reader.around);
  return bd_symbol_file_ref (self->file);
}
