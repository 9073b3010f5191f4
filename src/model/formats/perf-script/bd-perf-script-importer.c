#include "config.h"

#include "formats/bd-importer.h"

#include "base/bd-number.h"
#include "base/bd-tokens.h"
#include "formats/bd-preamble.h"
#include "formats/common/bd-lines.h"
#include "formats/perf-script/bd-perf-script-chain.h"
#include "formats/perf-script/bd-perf-script.h"

#include <glib/gi18n.h>

/* What the samples' first lines hold. It is the same in the whole file. */
typedef enum
{
  LAYOUT_UNDECIDED,
  LAYOUT_TIMED,
  LAYOUT_UNTIMED,
  LAYOUT_FRAMES_ONLY,
} Layout;

/* A sample lasts until the next starts, so that stray blank lines do not split its call chain. */
typedef enum
{
  STATE_NO_SAMPLE,
  STATE_AFTER_HEADER,
  STATE_IN_CHAIN,
  STATE_AFTER_BLANK,
} State;

typedef struct
{
  BdInput *input;
  BdBuilder *builder;
  BdPerfRecording *recording;
  BdPerfScriptChain *chain;
  BdSkippedLines skipped;
  Layout layout;
  gboolean chains_end_in_blanks;
  guint32 n_stacks; /* in the builder, after the last sample */

  guint64 line_number; /* of the line in hand; the input may be further */
  State state;
  BdPerfSample sample;
  Layout sample_layout;
  guint64 sample_line;
  gboolean has_chain;
  gboolean has_frame_in_header;
  GString *thread_name; /* of @sample: the window moves on */
  BdArguments *arguments;
} Reader;

static void
end_sample (Reader *self)
{
  if (self->state == STATE_NO_SAMPLE)
    return;

  self->chains_end_in_blanks = self->state == STATE_AFTER_BLANK;
  self->state = STATE_NO_SAMPLE;
  self->sample.stack = bd_perf_script_chain_take_stack (self->chain);

  /* What looked like a header, but has neither a time nor a frame, was some other text. */
  if (self->sample_layout != LAYOUT_TIMED && self->sample.stack == BD_NONE)
    {
      bd_skipped_lines_add (&self->skipped, self->sample_line);
      return;
    }

  if (self->sample.stack != BD_NONE)
    self->n_stacks = MAX (self->n_stacks, self->sample.stack + 1);
  self->layout = self->sample_layout;
  bd_perf_recording_add_sample (self->recording, &self->sample);
}

/* A pointer among the fields looks like the address of a @frame, so only a module proves one. */
static void
read_fields (Reader *self, BdSlice fields, BdSlice frame)
{
  BdPerfScriptFrame parsed;

  if (bd_perf_script_parse_frame (frame, &parsed) && parsed.module.len > 0)
    {
      bd_perf_script_chain_add_line (self->chain, frame);
      fields = bd_slice_between (fields.data, frame.data);
    }

  self->sample.arguments = bd_arguments_reset (self->arguments);
  bd_perf_script_read_fields (fields, self->arguments);
}

static void
begin_sample (Reader *self, const BdPerfScriptHeader *header, Layout layout)
{
  g_string_append_len (g_string_truncate (self->thread_name, 0), header->thread.name.data,
                       (gssize) header->thread.name.len);

  self->state = STATE_AFTER_HEADER;
  self->has_chain = FALSE;
  self->sample_layout = layout;
  self->sample_line = self->line_number;
  self->sample = (BdPerfSample){
    .thread = { header->thread.pid,
                header->thread.tid,
                { self->thread_name->str, self->thread_name->len } },
    .event = bd_perf_recording_add_event (self->recording, header->event, 0),
    .time_ns = header->time_ns,
    .period = header->period,
  };

  BdSlice frame = bd_perf_script_find_frame (header->rest);

  self->has_frame_in_header = frame.len > 0;

  if (bd_perf_recording_get_event_kind (self->recording, self->sample.event) ==
      BD_PERF_EVENT_TRACEPOINT)
    read_fields (self, header->rest, frame);
  else if (frame.len > 0)
    bd_perf_script_chain_add_line (self->chain, frame);
}

static gboolean
allows_layout (const Reader *self, Layout layout)
{
  if (self->layout != LAYOUT_UNDECIDED)
    return self->layout == layout;

  /* The first sample may still be open. */
  return self->state == STATE_NO_SAMPLE || self->sample_layout == layout ||
         (self->sample_layout != LAYOUT_TIMED && !self->has_chain);
}

static gboolean
read_header (Reader *self, BdSlice line)
{
  BdPerfScriptHeader header;
  Layout layout = LAYOUT_TIMED;

  if (!bd_perf_script_parse_timed_header (line, &header))
    {
      layout = LAYOUT_UNTIMED;
      if (!allows_layout (self, layout) || !bd_perf_script_parse_untimed_header (line, &header))
        return FALSE;
    }

  end_sample (self);
  if (!allows_layout (self, layout))
    bd_skipped_lines_add (&self->skipped, self->line_number);
  else if (!bd_perf_script_read_record (&header, self->recording))
    begin_sample (self, &header, layout);

  return TRUE;
}

/* `-F ip,sym` prints call chains with nothing but blank lines between them. */
static gboolean
begin_sample_without_header (Reader *self, BdSlice line)
{
  BdPerfScriptFrame frame;
  BdPerfScriptHeader header = {
    .thread = { BD_PERF_NO_ID, BD_PERF_NO_ID, BD_SLICE_EMPTY },
    .time_ns = BD_PERF_NO_TIME,
    .event = BD_SLICE_EMPTY,
    .rest = BD_SLICE_EMPTY,
  };

  if (self->layout != LAYOUT_FRAMES_ONLY || !bd_perf_script_parse_frame (line, &frame))
    return FALSE;

  begin_sample (self, &header, LAYOUT_FRAMES_ONLY);
  return TRUE;
}

/* A tab alone is no proof where the sample has a frame to lose: an editor may have put it before
 * the next header.
 */
static gboolean
starts_chain (const Reader *self, BdSlice line)
{
  BdPerfScriptHeader header;
  BdPerfScriptFrame frame;

  if (line.data[0] == '\t' && !self->has_frame_in_header)
    return TRUE;

  return bd_perf_script_parse_frame (line, &frame) &&
         !bd_perf_script_parse_timed_header (line, &header);
}

static gboolean
read_frame (Reader *self, BdSlice line)
{
  if (G_UNLIKELY (self->state == STATE_NO_SAMPLE) && !begin_sample_without_header (self, line))
    return FALSE;

  /* Where a call chain follows, an address on the header line was that of data. */
  if (!self->has_chain)
    {
      if (!starts_chain (self, line))
        return FALSE;
      bd_perf_script_chain_discard (self->chain);
    }

  if (!bd_perf_script_chain_add_line (self->chain, line))
    return FALSE;

  self->has_chain = TRUE;
  self->state = STATE_IN_CHAIN;
  return TRUE;
}

/* Returns what follows @key in @line, up to the next ", ". */
static BdSlice
find_attribute (BdSlice line, const char *key)
{
  bd_tokens_skip_past (&line, key);

  const char *end = bd_slice_find (line, ", ");

  return bd_slice_trim (end != NULL ? bd_slice_between (line.data, end) : line);
}

static void
read_event_description (Reader *self, BdSlice line)
{
  BdSlice name = find_attribute (line, "name = ");
  gint64 frequency_hz;

  if (name.len > 0 && bd_slice_is (find_attribute (line, ", freq = "), "1") &&
      bd_number_scan_scaled (find_attribute (line, "sample_freq } = "), 0, &frequency_hz) > 0 &&
      frequency_hz > 0)
    bd_perf_recording_add_event (self->recording, name, (guint64) frequency_hz);
}

/* These come from `perf script --header`. */
static void
read_comment (Reader *self, BdSlice line)
{
  if (bd_slice_has_prefix (line, "# event : "))
    read_event_description (self, line);
  else if (bd_tokens_skip (&line, "# cmdline : "))
    bd_builder_set_product (self->builder,
                            bd_builder_add_slice (self->builder, bd_slice_trim (line)));
}

static void
read_blank (Reader *self)
{
  if (self->state != STATE_NO_SAMPLE)
    self->state = STATE_AFTER_BLANK;
  if (self->layout == LAYOUT_FRAMES_ONLY)
    end_sample (self);
}

static void
read_other_line (Reader *self, BdSlice line)
{
  if (bd_slice_has_prefix (line, "PERF_RECORD_") ||
      (self->state != STATE_NO_SAMPLE && bd_perf_script_is_source_line (line)))
    return;

  /* It may be a damaged header, whose frames must not join the sample before it. */
  if (self->state == STATE_AFTER_BLANK)
    end_sample (self);

  bd_skipped_lines_add (&self->skipped, self->line_number);
}

static void
read_line (BdSlice line, guint64 number, gpointer data)
{
  Reader *self = data;

  self->line_number = number;
  if (G_LIKELY (line.len > 0 && line.data[0] == '\t' && read_frame (self, line)))
    return;

  /* Headers come first: a thread called "dd" starts with a hexadecimal number, as frames do. */
  if (bd_slice_trim (line).len == 0)
    read_blank (self);
  else if (bd_perf_script_is_comment (line))
    read_comment (self, line);
  else if (!read_header (self, line) && !read_frame (self, line))
    read_other_line (self, line);
}

/* A last line without a line end is whole if it gets as far as its module. */
static void
read_unterminated_line (Reader *self, BdSlice line)
{
  BdSlice text = bd_slice_trim (line);
  gboolean has_module = bd_slice_has_suffix (text, ")") && bd_slice_find (text, " (") != NULL;
  BdPerfScriptHeader header;

  if (has_module || (text.len == 0 && self->state != STATE_IN_CHAIN))
    {
      read_line (line, bd_input_get_line_number (self->input), self);
      return;
    }

  if (bd_perf_script_parse_timed_header (line, &header) ||
      (!self->has_chain && line.data[0] != '\t'))
    end_sample (self);
  bd_input_fail (self->input, BD_ERROR_CUT_SHORT, N_ ("the file ends in the middle of a sample"));
}

static BdStackIndex
find_root (const BdBuilder *builder, BdStackIndex stack)
{
  while (bd_builder_get_stack_parent (builder, stack) != BD_NONE)
    stack = bd_builder_get_stack_parent (builder, stack);

  return stack;
}

static void
end_last_sample (Reader *self)
{
  gboolean is_open = self->state == STATE_IN_CHAIN || self->state == STATE_AFTER_HEADER;
  gboolean lacks_blank = is_open && self->has_chain && self->chains_end_in_blanks;
  guint32 n_earlier_stacks = self->n_stacks;

  if (is_open && bd_input_failed (self->input))
    return;
  end_sample (self);

  /* Editors trim the last blank line too, but then the chain ends where earlier ones did. */
  if (lacks_blank && find_root (self->builder, self->sample.stack) >= n_earlier_stacks)
    bd_builder_warn (self->builder, BD_WARN_LAST_STACK_INCOMPLETE);
}

static gboolean
has_timed_header (BdSlice text)
{
  BdPerfScriptHeader header;

  for (guint i = 0; i < BD_PREAMBLE_MAX_LINES && text.len > 0; i++)
    if (bd_perf_script_parse_timed_header (bd_tokens_take_line (&text), &header) &&
        header.thread.tid != BD_PERF_NO_ID)
      return TRUE;

  return FALSE;
}

/* Messages above the samples can pass for a sample without a time, and must not set the layout. */
static Layout
foresee_layout (BdInput *input)
{
  const gsize n_bytes = 1 << 20;
  gboolean is_whole_file = !bd_input_prefetch (input, n_bytes);
  BdSlice text = bd_input_get_window (input);

  text.len = MIN (text.len, n_bytes);
  if (bd_perf_script_has_only_frames (text, is_whole_file))
    return LAYOUT_FRAMES_ONLY;

  return has_timed_header (text) ? LAYOUT_TIMED : LAYOUT_UNDECIDED;
}

static void
read_perf_script (BdInput *input, BdBuilder *builder)
{
  Reader self = {
    .input = input,
    .builder = builder,
    .recording = bd_perf_recording_new (builder),
    .chain = bd_perf_script_chain_new (builder),
    .layout = foresee_layout (input),
    .thread_name = g_string_new (NULL),
    .arguments = bd_arguments_new (builder),
  };
  BdSlice last_line;

  if (bd_relay_lines (input, builder, read_line, &self, &last_line))
    read_unterminated_line (&self, last_line);

  end_last_sample (&self);
  bd_perf_recording_finish (self.recording);
  bd_skipped_lines_warn (&self.skipped, builder);

  bd_perf_recording_free (self.recording);
  bd_perf_script_chain_free (self.chain);
  g_string_free (self.thread_name, TRUE);
  bd_arguments_free (self.arguments);
}

const BdImporter bd_perf_script_importer = {
  .id = "perf-script",
  .title = N_ ("perf script text"),
  .sniff = bd_perf_script_sniff,
  .read = read_perf_script,
};
