#include "config.h"

#include "import/bd-folded-importer.h"

#include "import/bd-head.h"
#include "import/bd-skipped-lines.h"
#include "import/bd-symbol-frame.h"
#include "io/bd-words.h"

#include <glib/gi18n.h>

#define METRIC_WEIGHT_BEFORE "weight-before"

typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdInterner frame_texts;
  BdIndexColumn frames; /* for each of @frame_texts */

  /* In `main;step 2 7`, the 2 is a weight only if every line has two. So until the end, a row has
   * the stack of its leaf's caller, and the leaf is kept as text.
   */
  BdRows *rows;
  BdWeightColumn *weights;
  BdInterner leaf_texts;
  BdIndexColumn leaves;
  gboolean has_two_weights;

  guint64 first_row_line;
  guint64 last_row_line;
} Reader;

typedef enum
{
  WEIGHT_NONE,
  WEIGHT_TAKEN,
  WEIGHT_AMBIGUOUS, /* 1,234 */
} Weight;

static void
reader_clear (Reader *self)
{
  bd_interner_clear (&self->frame_texts);
  bd_interner_clear (&self->leaf_texts);
  bd_column_clear (&self->frames);
  bd_column_clear (&self->leaves);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* awk and printf write the decimal comma of their locale. */
static Weight
parse_with_comma (BdSlice word, double *weight)
{
  BdSlice decimals = word;
  BdSlice whole = bd_words_take_until (&decimals, ',');
  guint64 integer, fraction;

  if (!bd_words_parse_decimal (whole, &integer) || !bd_words_parse_decimal (decimals, &fraction))
    return WEIGHT_NONE;
  if (decimals.len == 3 && whole.len <= 3 && integer > 0)
    return WEIGHT_AMBIGUOUS;

  g_autofree char *text = bd_slice_dup (word);

  text[whole.len] = '.';
  *weight = g_ascii_strtod (text, NULL);
  return WEIGHT_TAKEN;
}

/* Takes a number, and the space before it, off the end of trimmed @text. */
static Weight
take_weight (BdSlice *text, double *weight)
{
  const char *start = bd_slice_end (*text);

  while (start > text->data && !g_ascii_isspace (start[-1]))
    start--;

  BdSlice word = bd_slice_between (start, bd_slice_end (*text));

  if (start == text->data || !g_ascii_isdigit (word.data[0]))
    return WEIGHT_NONE;

  Weight result = bd_number_scan_double (word, weight) == word.len
                      ? WEIGHT_TAKEN
                      : parse_with_comma (word, weight);

  if (result == WEIGHT_TAKEN)
    *text = bd_slice_trim (bd_slice_between (text->data, start));

  return result;
}

static gboolean
is_blank_or_comment (BdSlice line)
{
  return line.len == 0 || line.data[0] == '#' || bd_slice_has_prefix (line, "// ");
}

/* The semicolon of Rust's `[u8; 4]` separates nothing. */
static const char *
find_separator (BdSlice stack)
{
  const char *end = bd_slice_end (stack);
  const char *separator = memchr (stack.data, ';', stack.len);

  while (separator != NULL && end - separator > 2 && separator[1] == ' ')
    {
      guint64 length;
      const char *digits = separator + 2;
      const char *after = digits + bd_number_scan_decimal (bd_slice_between (digits, end), &length);

      if (after == digits || after == end || *after != ']')
        break;
      separator = memchr (after, ';', (gsize) (end - after));
    }

  return separator;
}

/* Takes a mark such as `_[k]` off @text and returns its letter, or 0. */
static char
take_annotation (BdSlice *text)
{
  if (text->len <= 4)
    return 0;

  const char *mark = bd_slice_end (*text) - 4;

  if (mark[0] != '_' || mark[1] != '[' || mark[3] != ']' || strchr ("kijw01", mark[2]) == NULL)
    return 0;

  text->len -= 4;
  return mark[2];
}

/* Splits py-spy's `name (file:line)` and rbspy's `name - file:line`. */
static gboolean
split_source (BdSlice text, BdSlice *name, BdSlice *file, guint32 *line)
{
  gboolean is_bracketed = bd_slice_has_suffix (text, ")");
  const char *lead = is_bracketed ? " (" : " - ";
  const char *start = bd_slice_find (text, lead);

  if (start == NULL)
    return FALSE;

  *name = bd_slice_between (text.data, start);
  *file = bd_slice_between (start + strlen (lead), bd_slice_end (text) - is_bracketed);

  return bd_words_take_last_number (file, line) || bd_slice_has_suffix (*file, ".py");
}

/* Takes the module off DTrace's "libc.so.1`read". */
static BdLibraryIndex
take_library (BdBuilder *builder, BdSlice *text)
{
  const char *tick = memchr (text->data, '`', text->len);

  if (tick == NULL || tick == text->data || !(g_ascii_isalpha (tick[1]) || tick[1] == '_'))
    return 0;

  BdSlice name = bd_slice_between (text->data, tick);

  if (memchr (name.data, ' ', name.len) != NULL || memchr (name.data, ':', name.len) != NULL)
    return 0;

  *text = bd_slice_between (tick + 1, bd_slice_end (*text));
  return bd_builder_add_library (builder,
                                 &(BdLibrary){ .name = bd_builder_add_slice (builder, name) });
}

static BdFrameIndex
parse_frame (BdBuilder *builder, BdSlice text)
{
  char annotation = take_annotation (&text);
  BdFrame frame = { 0 };
  BdSlice name, file;

  if (split_source (text, &name, &file, &frame.line))
    {
      BdFunction function = { .name = bd_builder_add_slice (builder, name) };

      function.file = bd_builder_add_slice (builder, file);
      frame.function = bd_builder_add_function (builder, &function);
    }
  else
    {
      BdLibraryIndex library = take_library (builder, &text);

      frame = bd_symbol_frame_describe (builder, text, library, annotation == 'k');
    }

  frame.inline_depth = annotation == 'i';
  return bd_builder_add_frame (builder, &frame);
}

static BdStackIndex
push_frame (Reader *self, BdStackIndex caller, BdSlice text)
{
  text = bd_slice_trim (text);

  /* Some writers end each frame with a semicolon. */
  if (text.len == 0)
    return caller;

  guint32 id = bd_interner_add (&self->frame_texts, self->allocator, text);

  if (id == self->frames.len)
    bd_column_append (self->allocator, &self->frames, parse_frame (self->builder, text));
  if (bd_allocator_failed (self->allocator))
    return caller;

  return bd_builder_add_stack (self->builder, caller, self->frames.items[id]);
}

static gboolean
read_row (Reader *self, BdSlice line, guint64 line_number)
{
  BdStackIndex stack = BD_NONE;
  const char *separator;
  double weight;

  if (take_weight (&line, &weight) != WEIGHT_TAKEN)
    return FALSE;

  while ((separator = find_separator (line)) != NULL)
    {
      stack = push_frame (self, stack, bd_slice_between (line.data, separator));
      line = bd_slice_between (separator + 1, bd_slice_end (line));
    }

  /* `Samples: 300` is a tool's message. */
  if (stack == BD_NONE && (line.len == 0 || bd_slice_has_suffix (line, ":")))
    return FALSE;

  if (self->leaves.len == 0)
    self->first_row_line = line_number;
  self->last_row_line = line_number;

  bd_column_append (self->allocator, &self->rows->stacks, stack);
  bd_column_append (self->allocator, self->weights, weight);
  bd_column_append (self->allocator, &self->leaves,
                    bd_interner_add (&self->leaf_texts, self->allocator, line));
  self->has_two_weights = self->has_two_weights && take_weight (&line, &weight) == WEIGHT_TAKEN;

  return TRUE;
}

/* Nothing tells `Attaching to pid 1234` from a thread that was sampled without a stack. So a few
 * plain words that call nothing count, but not silently.
 */
static void
warn_if_message (Reader *self, guint32 row, guint64 line_number)
{
  BdSlice text = bd_interner_get (&self->leaf_texts, self->leaves.items[row]);
  BdSlice name, file;
  guint32 line;

  if (self->rows->stacks.items[row] == BD_NONE && bd_slice_find (text, " ") != NULL &&
      bd_interner_find (&self->frame_texts, text) == BD_NONE &&
      !split_source (text, &name, &file, &line) && !bd_slice_has_suffix (text, ")") &&
      !bd_slice_has_suffix (text, "]"))
    bd_builder_warn (
        self->builder,
        _ ("Line %llu counts as a stack of one frame. Remove it if it is a tool’s message."),
        (unsigned long long) line_number);
}

static void
warn_of_messages (Reader *self)
{
  if (self->frames.len == 0 || self->leaves.len == 0 || self->has_two_weights ||
      bd_allocator_failed (self->allocator))
    return;

  warn_if_message (self, 0, self->first_row_line);
  warn_if_message (self, self->leaves.len - 1, self->last_row_line);
}

static BdWeightColumn *
add_weights_before (Reader *self)
{
  BdMetricIndex metric = bd_builder_add_metric (self->builder, METRIC_WEIGHT_BEFORE, BD_UNIT_NONE);

  bd_builder_set_metric_note (self->builder, metric, _ ("The first of the file's two columns."));
  return bd_rows_measure (self->rows, metric);
}

static void
push_leaves (Reader *self)
{
  BdWeightColumn *weights_before = self->has_two_weights ? add_weights_before (self) : NULL;

  for (guint32 row = 0; row < self->leaves.len && !bd_allocator_failed (self->allocator); row++)
    {
      BdSlice leaf = bd_interner_get (&self->leaf_texts, self->leaves.items[row]);
      BdStackIndex *stack = &self->rows->stacks.items[row];
      double weight;

      if (weights_before != NULL && take_weight (&leaf, &weight) == WEIGHT_TAKEN)
        bd_column_append (self->allocator, weights_before, weight);
      *stack = push_frame (self, *stack, leaf);
    }
}

static void
read_folded (BdInput *input, BdBuilder *builder)
{
  BdMetricIndex metric = bd_builder_add_metric (builder, BD_METRIC_WEIGHT, BD_UNIT_NONE);
  BdTrackBuilder *track = bd_builder_add_track (builder);
  g_auto (Reader) self = {
    .builder = builder,
    .allocator = bd_builder_get_allocator (builder),
    .rows = bd_track_builder_add_rows (track),
    .has_two_weights = TRUE,
  };
  BdSkippedLines skipped = { 0 };
  gboolean terminated;
  BdSlice line;

  track->name = bd_builder_add_string (builder, "All threads");
  self.weights = bd_rows_measure (self.rows, metric);

  while (bd_input_read_line (input, &line, &terminated))
    {
      line = bd_slice_trim (line);
      if (is_blank_or_comment (line) || read_row (&self, line, bd_input_get_line_number (input)))
        continue;

      gboolean is_stack = find_separator (line) != NULL;
      double weight;

      if (is_stack && take_weight (&line, &weight) == WEIGHT_AMBIGUOUS)
        bd_input_fail (
            input, BD_ERROR_MALFORMED,
            _ ("the comma in the weight may mark decimals or thousands. Write the file again with LC_ALL=C"));
      else if (is_stack && !terminated)
        bd_input_fail (input, BD_ERROR_CUT_SHORT, _ ("the last stack has no weight"));
      else
        bd_skipped_lines_add (&skipped, bd_input_get_line_number (input));
    }

  warn_of_messages (&self);
  push_leaves (&self);
  bd_skipped_lines_warn (&skipped, builder);
}

/* A line that ends in a number is weak evidence, so most lines must, and without any semicolon
 * all of them.
 */
static BdMatch
sniff_folded (const BdHead *whole_head)
{
  BdHead head = bd_head_shorten (whole_head);
  g_auto (BdInput) input = { 0 };
  guint n_stacks = 0, n_single_frames = 0, n_others = 0;
  gboolean terminated;
  BdSlice line;
  double weight;

  if (memchr (head.bytes.data, '\0', head.bytes.len) != NULL)
    return BD_MATCH_NO;

  bd_input_init_for_slice (&input, head.bytes);
  while (bd_input_read_line (&input, &line, &terminated) && (terminated || head.is_whole_file))
    {
      line = bd_slice_trim (line);
      if (is_blank_or_comment (line))
        continue;

      if (take_weight (&line, &weight) == WEIGHT_NONE || memchr (line.data, '\r', line.len) != NULL)
        n_others++;
      else if (find_separator (line) != NULL)
        n_stacks++;
      else
        n_single_frames++;
    }

  if (n_stacks > n_others)
    return BD_MATCH_CERTAIN;
  if (n_stacks > 0 ? n_others <= 4 * (n_stacks + n_single_frames)
                   : n_single_frames > 0 && n_others == 0)
    return BD_MATCH_POSSIBLE;

  return BD_MATCH_NO;
}

const BdImporter bd_folded_importer = {
  .id = "folded",
  .title = N_ ("Folded stacks"),
  .sniff = sniff_folded,
  .read = read_folded,
};
