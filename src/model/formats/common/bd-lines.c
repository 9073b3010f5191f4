#include "formats/common/bd-lines.h"

#include "base/bd-batch-ring.h"
#include "base/bd-parallel.h"

#define BATCH_BYTES (256 * 1024)
#define BATCH_LINES 8192
#define N_BATCHES 4

/* Small inputs are done before a thread would pay. */
#define MIN_RELAYED_OFFSET (1 << 20)

typedef struct
{
  guint32 start;
  guint32 len;
} Line;

typedef struct
{
  guint64 first_number;
  guint n_lines;
  Line lines[BATCH_LINES];
  char text[BATCH_BYTES + BD_INPUT_PADDING];
} Batch;

typedef struct
{
  BdAllocator *allocator;
  BdLineFunc func;
  gpointer data;
} Relay;

static gboolean
parse_batch (gpointer batch_data, gpointer relay_data)
{
  const Batch *batch = batch_data;
  const Relay relay = *(const Relay *) relay_data;

  for (guint i = 0; i < batch->n_lines; i++)
    relay.func ((BdSlice){ batch->text + batch->lines[i].start, batch->lines[i].len },
                batch->first_number + i, relay.data);

  return !bd_allocator_failed (relay.allocator);
}

/* Takes @first, which was just read, and the lines after it that lie whole in the window. One big
 * copy is much quicker than many small ones into memory that the other processor has read.
 */
static void
fill_batch (Batch *self, BdInput *input, BdSlice first)
{
  gsize size = MIN ((gsize) (input->end - first.data), BATCH_BYTES);
  const char *end = (const char *) memrchr (first.data, '\n', size) + 1;
  BdSlice line = first;
  guint n_lines = 0;

  self->first_number = bd_input_get_line_number (input);
  do
    self->lines[n_lines++] = (Line){ (guint32) (line.data - first.data), (guint32) line.len };
  while (input->pos < end && n_lines < BATCH_LINES && bd_input_read_line (input, &line, NULL));

  self->n_lines = n_lines;
  memcpy (self->text, first.data, (gsize) (input->pos - first.data));
}

/* Hands over @line, which was just read, and those after it. It stops at the end, when it returns
 * FALSE, or with a line in @line that the caller has to deal with.
 */
static gboolean
relay (Relay *self, BdInput *input, BdSlice *line, gboolean *terminated)
{
  g_autofree Batch *batches = g_try_new0 (Batch, N_BATCHES);

  if (batches == NULL)
    return TRUE;

  BdBatchRing *ring =
      bd_batch_ring_new ("lines", batches, N_BATCHES, sizeof *batches, parse_batch, self);
  GError *const *sink_error = bd_input_swap_sink_error (input, NULL);
  Batch *batch = batches;
  gboolean has_line = TRUE;

  while (has_line && *terminated && input->pos - line->data <= BATCH_BYTES &&
         !bd_batch_ring_has_stopped (ring))
    {
      fill_batch (batch, input, *line);
      batch = bd_batch_ring_pass (ring);
      has_line = bd_input_read_line (input, line, terminated);
    }

  bd_batch_ring_finish (ring);
  bd_input_swap_sink_error (input, sink_error);
  return has_line;
}

/* Unless the input is a plain file, a decoder or the pipe's writer already takes one processor. */
static gboolean
has_spare_processor (const BdInput *input)
{
  gboolean is_plain_file = input->source != NULL && input->source->plain_fd >= 0;

  return bd_parallel_get_n_threads () > (is_plain_file ? 1 : 2);
}

gboolean
bd_relay_lines (BdInput *input,
                BdBuilder *builder,
                BdLineFunc func,
                gpointer data,
                BdSlice *unterminated)
{
  Relay self = { bd_builder_get_allocator (builder), func, data };
  guint64 next_try_offset = has_spare_processor (input) ? MIN_RELAYED_OFFSET : G_MAXUINT64;
  gboolean terminated;
  BdSlice line;

  while (bd_input_read_line (input, &line, &terminated))
    {
      if (bd_input_get_offset (input) >= next_try_offset)
        {
          if (!relay (&self, input, &line, &terminated))
            break;
          next_try_offset = bd_input_get_offset (input) + MIN_RELAYED_OFFSET;
        }

      if (!terminated)
        {
          *unterminated = line;
          return TRUE;
        }

      func (line, bd_input_get_line_number (input), data);
    }

  return FALSE;
}

void
bd_skipped_lines_add (BdSkippedLines *self, guint64 line_number)
{
  if (self->n_lines++ == 0 || line_number < self->first_line)
    self->first_line = line_number;
}

void
bd_skipped_lines_warn (const BdSkippedLines *self, BdBuilder *builder)
{
  if (self->n_lines > 0)
    bd_builder_warn (builder, BD_WARN_LINES_SKIPPED, (unsigned long long) self->n_lines,
                     (unsigned long long) self->first_line);
}
