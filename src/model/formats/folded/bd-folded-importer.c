#include "config.h"

#include "formats/bd-importer.h"

#include "formats/common/bd-lines.h"
#include "formats/folded/bd-folded.h"

#include <glib/gi18n.h>
#include <math.h>

#define METRIC_WEIGHT_BEFORE "weight-before"

/* How many doubtful lines get a warning of their own. */
#define MAX_NAMED_LINES 5

/* A line with less than this share of the weight hardly changes the picture. */
#define MIN_TELLING_SHARE 0.01

/* A row that may be a tool's message. */
typedef struct
{
  guint32 row;
  guint64 line_number;
} Doubt;

typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdInterner frame_texts;
  BdIndexColumn frame_ends; /* for each of @frame_texts, where its @frames end */
  BdIndexColumn frames;

  /* In `main;step 2 7`, the 2 is a weight only if every line has two. So until the end, a row has
   * the stack of its leaf's caller, and the leaf is kept as text.
   */
  BdRows *rows;
  BdWeightColumn *weights;
  BdInterner leaf_texts;
  BdIndexColumn leaves;
  guint32 n_single_weights;
  guint32 n_wordy_single_weights;

  gboolean has_calls;
  double absolute_weight; /* of all rows */
  BD_COLUMN (Doubt) doubts;
} Reader;

static void
reader_clear (Reader *self)
{
  bd_interner_clear (&self->frame_texts);
  bd_interner_clear (&self->leaf_texts);
  bd_column_clear (&self->frame_ends);
  bd_column_clear (&self->frames);
  bd_column_clear (&self->doubts);
  bd_column_clear (&self->leaves);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static BdStackIndex
push_frame (Reader *self, BdStackIndex caller, BdSlice text)
{
  text = bd_slice_trim (text);

  /* Some writers end each frame with a semicolon. */
  if (text.len == 0)
    return caller;

  guint32 id = bd_interner_add (&self->frame_texts, self->allocator, text);

  if (id == self->frame_ends.len)
    {
      bd_folded_frame_parse (self->builder, text, &self->frames);
      bd_column_append (self->allocator, &self->frame_ends, self->frames.len);
    }
  if (bd_allocator_failed (self->allocator))
    return caller;

  for (guint32 i = id > 0 ? self->frame_ends.items[id - 1] : 0; i < self->frame_ends.items[id]; i++)
    caller = bd_builder_add_stack (self->builder, caller, self->frames.items[i]);

  return caller;
}

static gboolean
read_row (Reader *self, BdSlice line, guint64 line_number)
{
  gboolean ends_in_point = bd_slice_has_suffix (line, ".");
  BdStackIndex stack = BD_NONE;
  const char *separator;
  double weight;

  if (bd_folded_line_take_weight (&line, &weight) != BD_FOLDED_WEIGHT_TAKEN ||
      bd_folded_line_is_logged (line))
    return FALSE;

  gboolean has_call = bd_folded_line_has_call (line);
  gboolean is_wordy = !has_call && bd_folded_line_is_wordy (line);

  /* `Samples: 300`, `Exited with code 1.` and `Exited with code -1` are a tool's messages. */
  if (!has_call && (bd_slice_has_suffix (line, ":") || (is_wordy && (ends_in_point || weight < 0))))
    return FALSE;

  while ((separator = bd_folded_line_find_separator (line)) != NULL)
    {
      stack = push_frame (self, stack, bd_slice_between (line.data, separator));
      line = bd_slice_between (separator + 1, bd_slice_end (line));
    }
  if (stack == BD_NONE && line.len == 0)
    return FALSE;

  if (is_wordy || (stack == BD_NONE && !bd_folded_line_is_marked_frame (line)))
    bd_column_append (self->allocator, &self->doubts, (Doubt){ self->leaves.len, line_number });
  bd_column_append (self->allocator, &self->rows->stacks, stack);
  bd_column_append (self->allocator, self->weights, weight);
  bd_column_append (self->allocator, &self->leaves,
                    bd_interner_add (&self->leaf_texts, self->allocator, line));
  self->has_calls |= has_call;
  self->absolute_weight += fabs (weight);

  if (bd_folded_line_take_weight (&line, &weight) != BD_FOLDED_WEIGHT_TAKEN)
    {
      self->n_single_weights++;
      self->n_wordy_single_weights += is_wordy;
    }

  return TRUE;
}

/* A tool's message has one number even where the stacks have two. */
static gboolean
has_two_weights (const Reader *self)
{
  return self->n_single_weights == (self->has_calls ? self->n_wordy_single_weights : 0);
}

/* Where unwinding fails now and then, real profiles have light lines such as `strcmp 1`. A message
 * has several words, or starts with a capital.
 */
static gboolean
is_stray_sample (const Reader *self, BdSlice frame, double weight)
{
  return fabs (weight) < MIN_TELLING_SHARE * self->absolute_weight && frame.len > 0 &&
         !g_ascii_isupper (frame.data[0]) && memchr (frame.data, ' ', frame.len) == NULL;
}

static gboolean
is_doubt_settled (const Reader *self, const Doubt *doubt)
{
  BdSlice text = bd_interner_get (&self->leaf_texts, self->leaves.items[doubt->row]);
  double weight;

  if (has_two_weights (self) &&
      bd_folded_line_take_weight (&text, &weight) == BD_FOLDED_WEIGHT_TAKEN)
    return TRUE;

  if (self->rows->stacks.items[doubt->row] != BD_NONE)
    return FALSE;

  gboolean is_caller_elsewhere = bd_interner_find (&self->frame_texts, text) != BD_NONE;

  return is_caller_elsewhere || is_stray_sample (self, text, self->weights->items[doubt->row]);
}

/* Nothing tells `Processed 5000` from a thread that was sampled without a stack. So a lone frame
 * that calls nothing on any other line counts, but not silently.
 */
static void
warn_of_messages (const Reader *self)
{
  gulong n_doubts = 0;

  if (!self->has_calls || bd_allocator_failed (self->allocator))
    return;

  for (guint32 i = 0; i < self->doubts.len; i++)
    if (!is_doubt_settled (self, &self->doubts.items[i]) && ++n_doubts <= MAX_NAMED_LINES)
      bd_builder_warn (self->builder, BD_WARN_LINE_MAY_BE_MESSAGE,
                       (unsigned long long) self->doubts.items[i].line_number);

  if (n_doubts > MAX_NAMED_LINES)
    bd_builder_warn (self->builder, BD_WARN_MORE_LINES_MAY_BE_MESSAGES, n_doubts - MAX_NAMED_LINES);
}

static BdWeightColumn *
add_weights_before (Reader *self)
{
  BdMetricIndex metric = bd_builder_add_metric (self->builder, METRIC_WEIGHT_BEFORE, BD_UNIT_NONE);

  bd_builder_set_metric_note (self->builder, metric, BD_NOTE_FIRST_COLUMN);
  return bd_rows_measure (self->rows, metric);
}

static void
push_leaves (Reader *self)
{
  BdWeightColumn *weights_before = has_two_weights (self) ? add_weights_before (self) : NULL;

  for (guint32 row = 0; row < self->leaves.len && !bd_allocator_failed (self->allocator); row++)
    {
      BdSlice leaf = bd_interner_get (&self->leaf_texts, self->leaves.items[row]);
      BdStackIndex *stack = &self->rows->stacks.items[row];

      if (weights_before != NULL)
        {
          double weight = 0;

          bd_folded_line_take_weight (&leaf, &weight);
          bd_column_append (self->allocator, weights_before, weight);
        }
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
  };
  BdSkippedLines skipped = { 0 };
  gboolean terminated;
  BdSlice line;

  track->kind = BD_TRACK_LANE;
  track->name = bd_builder_add_string (builder, "All threads");
  self.weights = bd_rows_measure (self.rows, metric);

  while (bd_input_read_line (input, &line, &terminated))
    {
      line = bd_slice_trim (line);
      if (bd_folded_line_is_blank_or_comment (line) ||
          read_row (&self, line, bd_input_get_line_number (input)))
        continue;

      gboolean is_stack = bd_folded_line_find_separator (line) != NULL;
      double weight;

      if (is_stack && bd_folded_line_take_weight (&line, &weight) == BD_FOLDED_WEIGHT_AMBIGUOUS)
        bd_input_fail (
            input, BD_ERROR_MALFORMED,
            _ ("the comma in the weight may mark decimals or thousands. Write the file again with LC_ALL=C"));
      else if (is_stack && !terminated)
        bd_input_fail (input, BD_ERROR_CUT_SHORT, N_ ("the last stack has no weight"));
      else
        bd_skipped_lines_add (&skipped, bd_input_get_line_number (input));
    }

  warn_of_messages (&self);
  push_leaves (&self);
  bd_skipped_lines_warn (&skipped, builder);
}

const BdImporter bd_folded_importer = {
  .id = "folded",
  .title = N_ ("Folded stacks"),
  .sniff = bd_folded_sniff,
  .read = read_folded,
};
