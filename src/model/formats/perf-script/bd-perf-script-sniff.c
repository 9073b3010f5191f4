#include "formats/bd-head.h"
#include "formats/bd-preamble.h"
#include "formats/perf-script/bd-perf-script.h"

/* So many samples are no accident and no quotation, whatever else the file holds. */
#define ENOUGH_SAMPLES 10

/* How many other lines may follow the first sample, for each line that is understood. */
#define MAX_OTHERS_PER_LINE 4

typedef struct
{
  guint n_samples;
  guint n_sure_samples; /* those that have a part which only perf writes */
  guint n_sample_lines;
  guint n_lone_frames; /* before any sample */
  guint n_others_above;
  guint n_others_below;
  gboolean has_address; /* some frame's, which no column of decimal numbers could hold */
} Tally;

static gboolean
has_known_event (const BdPerfScriptHeader *header)
{
  return bd_perf_event_name_classify (header->event) != BD_PERF_EVENT_OTHER;
}

/* Logs have time stamps and `subsystem:message` too, so a tracepoint is no proof. */
static gboolean
is_sure_header (const BdPerfScriptHeader *header)
{
  return bd_slice_has_prefix (bd_slice_trim (header->rest), "PERF_RECORD_") ||
         (header->is_timed && has_known_event (header) &&
          bd_perf_event_name_classify (header->event) != BD_PERF_EVENT_TRACEPOINT);
}

static gboolean
has_hex_letter (guint64 number)
{
  for (; number > 0; number >>= 4)
    if ((number & 0xf) > 9)
      return TRUE;

  return FALSE;
}

static void
note_frame (Tally *self, const BdPerfScriptFrame *frame)
{
  self->has_address |= (frame->address > 0xff && has_hex_letter (frame->address)) ||
                       frame->has_path || bd_slice_find (frame->symbol, "+0x") != NULL;
}

/* @frame is the first of the sample, or NULL. Returns FALSE if the two make no sample. */
static gboolean
count_sample (Tally *self, const BdPerfScriptHeader *header, const BdPerfScriptFrame *frame)
{
  gboolean has_time_and_thread = header->is_timed && header->thread.tid != BD_PERF_NO_ID;
  gboolean is_sure =
      is_sure_header (header) || (frame != NULL && (frame->has_path || has_time_and_thread));

  /* ftrace's text has the same time stamps, but neither frames nor such event names. */
  if (frame == NULL && !is_sure && !(header->is_timed && has_known_event (header)))
    return FALSE;

  /* In a table, any word with a colon passes for an event. */
  if (!is_sure && !header->is_timed && header->thread.tid == BD_PERF_NO_ID &&
      (header->event.len == 0 || !g_ascii_islower (header->event.data[0])) && header->period == 0)
    return FALSE;

  if (frame != NULL)
    note_frame (self, frame);
  self->has_address |= frame == NULL;
  self->n_samples++;
  self->n_sure_samples += is_sure;
  self->n_sample_lines++;
  return TRUE;
}

static void
count_other (Tally *self)
{
  if (self->n_samples > 0)
    self->n_others_below++;
  else
    self->n_others_above++;
}

/* Where the line before left the reading. */
typedef enum
{
  AFTER_OTHER,
  AFTER_BARE_HEADER, /* which is a sample's only if a frame follows */
  AFTER_SAMPLE,
} Place;

static Place
count_header (Tally *self, const BdPerfScriptHeader *header)
{
  BdSlice text = bd_perf_script_find_frame (header->rest);
  BdPerfScriptFrame frame;
  gboolean has_frame = text.len > 0 && bd_perf_script_parse_frame (text, &frame);

  return count_sample (self, header, has_frame ? &frame : NULL) ? AFTER_SAMPLE : AFTER_BARE_HEADER;
}

static Tally
count_lines (BdSlice text, gboolean is_whole_file)
{
  g_auto (BdInput) input = { 0 };
  BdPerfScriptHeader previous = { 0 };
  Place place = AFTER_OTHER;
  Tally self = { 0 };
  gboolean terminated;
  BdSlice line;

  bd_input_init_for_slice (&input, text);
  while (self.n_others_above < BD_PREAMBLE_MAX_LINES && self.n_sure_samples < ENOUGH_SAMPLES &&
         bd_input_read_line (&input, &line, &terminated) && (terminated || is_whole_file) &&
         memchr (line.data, '\0', line.len) == NULL)
    {
      BdPerfScriptHeader header;
      BdPerfScriptFrame frame;

      if (bd_perf_script_is_comment (line) || bd_slice_trim (line).len == 0)
        continue;

      /* The reader would take lines that end in CR alone for one sample. */
      if (bd_slice_find (bd_slice_trim (line), "\r") != NULL)
        {
          count_other (&self);
          continue;
        }

      gboolean is_header =
          bd_perf_script_parse_timed_header (line, &header) ||
          (line.data[0] != '\t' && bd_perf_script_parse_untimed_header (line, &header));
      gboolean is_frame = !is_header && bd_perf_script_parse_frame (line, &frame) &&
                          (frame.module.len > 0 || line.len > 16);

      if (place == AFTER_BARE_HEADER)
        {
          place = is_frame && count_sample (&self, &previous, &frame) ? AFTER_SAMPLE : AFTER_OTHER;
          if (place == AFTER_OTHER)
            count_other (&self);
        }

      if (is_frame)
        note_frame (&self, &frame);

      if (is_header)
        {
          place = count_header (&self, &header);
          previous = header;
        }
      else if (place == AFTER_SAMPLE && (is_frame || bd_perf_script_is_source_line (line)))
        self.n_sample_lines++;
      else if (is_frame && line.data[0] == '\t' && self.n_samples == 0)
        self.n_lone_frames++;
      else if (self.n_lone_frames == 0 || !bd_perf_script_is_source_line (line))
        count_other (&self);
    }

  return self;
}

static gboolean
has_only_frames (const Tally *self)
{
  return self->n_samples == 0 && self->has_address && self->n_lone_frames > self->n_others_above;
}

gboolean
bd_perf_script_has_only_frames (BdSlice text, gboolean is_whole_file)
{
  Tally tally = count_lines (text, is_whole_file);

  return has_only_frames (&tally);
}

BdMatch
bd_perf_script_sniff (const BdHead *whole_head)
{
  BdHead head = bd_head_shorten (whole_head);

  if (head.json_opener == '{')
    return BD_MATCH_NO;

  Tally tally = count_lines (head.bytes, head.is_whole_file);

  if (tally.n_sure_samples >= ENOUGH_SAMPLES)
    return BD_MATCH_CERTAIN;
  if (tally.n_sure_samples > 0)
    return tally.n_others_below <= MAX_OTHERS_PER_LINE * tally.n_sample_lines ? BD_MATCH_POSSIBLE
                                                                              : BD_MATCH_NO;

  /* Samples that have nothing sure about them must make up most of the text. */
  guint n_others =
      tally.n_others_below + (tally.n_samples < ENOUGH_SAMPLES ? tally.n_others_above : 0);

  return has_only_frames (&tally) || (tally.has_address && tally.n_sample_lines > n_others)
             ? BD_MATCH_POSSIBLE
             : BD_MATCH_NO;
}
