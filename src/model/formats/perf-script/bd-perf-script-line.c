#include "formats/perf-script/bd-perf-script.h"

#include "base/bd-tokens.h"

/* perf pads these fields, which tells them from other numbers. */
#define ADDRESS_WIDTH 16
#define PERIOD_WIDTH 10

/* Code lies beyond the first page of its file. */
#define MIN_ADDRESS_DIGITS 4

/* Linux allows 15 bytes, but simpleperf gives whole package names. */
#define MAX_NAME_BYTES 160

/* `perf record --off-cpu` writes its totals last, and gives them times from `~0ull << 32` ns on so
 * that they stay there. See OFF_CPU_TIMESTAMP in perf's `util/bpf_off_cpu.c`.
 */
#define FIRST_DUMMY_SECOND G_GUINT64_CONSTANT (18446744069)
#define LAST_DUMMY_SECOND G_GUINT64_CONSTANT (18446744073)

static gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

/* Takes the first word off @text. It is empty if there is none. */
static BdSlice
take_word (BdSlice *text)
{
  const char *end = bd_slice_end (*text);
  const char *start = text->data;

  while (start < end && is_blank (*start))
    start++;

  const char *stop = start;

  while (stop < end && !is_blank (*stop))
    stop++;

  *text = bd_slice_between (stop, end);
  return bd_slice_between (start, stop);
}

static BdSlice
take_last_word (BdSlice *text)
{
  const char *stop = bd_slice_end (*text);

  while (stop > text->data && is_blank (stop[-1]))
    stop--;

  const char *start = stop;

  while (start > text->data && !is_blank (start[-1]))
    start--;

  *text = bd_slice_between (text->data, start);
  return bd_slice_between (start, stop);
}

/* A task that has exited has the id -1. */
static gboolean
parse_id (BdSlice word, gint64 *id)
{
  guint64 value;

  if (bd_slice_is (word, "-1"))
    *id = -1;
  else if (bd_tokens_parse_decimal (word, &value) && value <= G_MAXUINT32)
    *id = (gint64) value;
  else
    return FALSE;

  return TRUE;
}

/* `tid` or `pid/tid`. */
static gboolean
parse_ids (BdSlice word, BdPerfThread *thread)
{
  const char *slash = memchr (word.data, '/', word.len);
  gint64 pid = BD_PERF_NO_ID;

  if (slash != NULL && !parse_id (bd_slice_between (word.data, slash), &pid))
    return FALSE;
  if (!parse_id (slash != NULL ? bd_slice_between (slash + 1, bd_slice_end (word)) : word,
                 &thread->tid))
    return FALSE;

  thread->pid = pid;
  return TRUE;
}

static gboolean
is_cpu (BdSlice word)
{
  gint64 cpu;

  return word.len > 2 && word.data[0] == '[' && word.data[word.len - 1] == ']' &&
         (parse_id ((BdSlice){ word.data + 1, word.len - 2 }, &cpu) || bd_slice_is (word, "[-01]"));
}

/* The letters of `-F +misc`. */
static gboolean
is_mode (BdSlice word)
{
  for (gsize i = 0; i < word.len; i++)
    if (strchr ("KUHGgMESp", word.data[i]) == NULL)
      return FALSE;

  return word.len > 0 && word.len <= 3;
}

/* `12.000345:`, with a comma in some locales. Returns the number of decimals, or 0. */
static gsize
parse_time (BdSlice word, gboolean is_before_tab, gint64 *time_ns)
{
  const guint64 ns_per_second = 1000000000;
  guint64 seconds, fraction;

  if (word.len == 0 || word.data[word.len - 1] != ':')
    return 0;

  gsize n_digits = bd_number_scan_decimal (word, &seconds);

  if (n_digits == 0 || (word.data[n_digits] != '.' && word.data[n_digits] != ','))
    return 0;

  BdSlice decimals = { word.data + n_digits + 1, word.len - n_digits - 2 };

  if (decimals.len > 9 || !bd_tokens_parse_decimal (decimals, &fraction))
    return 0;

  if (seconds >= BD_TIME_LIMIT / ns_per_second)
    {
      *time_ns = BD_PERF_NO_TIME;
      return seconds >= FIRST_DUMMY_SECOND && seconds <= LAST_DUMMY_SECOND ? decimals.len : 0;
    }

  /* simpleperf, known by its tabs, used to write 12.000345 as `12.345`. */
  for (gsize i = is_before_tab ? MAX (decimals.len, 6) : decimals.len; i < 9; i++)
    fraction *= 10;

  *time_ns = (gint64) (seconds * ns_per_second + fraction);
  return decimals.len;
}

static gboolean
is_event (BdSlice word)
{
  return word.len > 1 && word.data[word.len - 1] == ':' &&
         !bd_slice_has_prefix (word, "PERF_RECORD_");
}

/* Reads `comm pid/tid [cpu] mode` from its end, since a comm can look like any of the others. */
static void
parse_thread (BdSlice text, BdPerfThread *thread)
{
  BdSlice before = text;
  BdSlice word = take_last_word (&before);

  *thread = (BdPerfThread){ .pid = BD_PERF_NO_ID, .tid = BD_PERF_NO_ID };

  if (is_mode (word))
    word = take_last_word (&before);
  if (is_cpu (word))
    {
      text = before;
      word = take_last_word (&before);
    }
  if (parse_ids (word, thread))
    text = before;

  thread->name = bd_slice_trim (text);

  /* perf writes `:1234` for a thread whose name it does not know. */
  BdSlice name = thread->name;
  gint64 id;

  if (bd_tokens_skip (&name, ":") && parse_id (name, &id))
    thread->name = BD_SLICE_EMPTY;
}

/* Reads `period event: rest`. */
static void
parse_after_time (BdSlice text, BdPerfScriptHeader *header)
{
  BdSlice after = text;
  BdSlice word = take_word (&after);
  guint64 period;

  /* An address can be all digits too, but it is wider. */
  if (bd_tokens_parse_decimal (word, &period))
    {
      BdSlice after_next = after;
      BdSlice next = take_word (&after_next);

      if (is_event (next) || after.data - text.data <= ADDRESS_WIDTH)
        {
          header->period = period;
          text = after;
          after = after_next;
          word = next;
        }
    }

  if (is_event (word))
    {
      header->event = (BdSlice){ word.data, word.len - 1 };
      text = after;
    }
  header->rest = text;
}

gboolean
bd_perf_script_parse_timed_header (BdSlice line, BdPerfScriptHeader *header)
{
  BdSlice rest = line;

  *header = (BdPerfScriptHeader){ .is_timed = TRUE, .event = BD_SLICE_EMPTY };

  while (rest.len > 0 && rest.data - line.data < MAX_NAME_BYTES)
    {
      BdSlice word = take_word (&rest);
      gsize n_decimals = parse_time (word, bd_slice_has_prefix (rest, "\t"), &header->time_ns);

      if (n_decimals == 0)
        continue;

      parse_thread (bd_slice_between (line.data, word.data), &header->thread);

      /* A short one could be part of a thread's name. */
      if (n_decimals >= 6 || header->thread.tid != BD_PERF_NO_ID)
        {
          parse_after_time (rest, header);
          return TRUE;
        }
    }

  return FALSE;
}

/* Reads `comm pid/tid [cpu] period`. In `pool 2 17`, only padding could make 17 the period. */
static void
parse_thread_and_period (BdSlice text, BdPerfScriptHeader *header)
{
  BdSlice before = text;
  BdSlice word = take_last_word (&before);
  BdSlice earlier = before;
  BdSlice previous = take_last_word (&earlier);
  const char *field = previous.len > 0 ? bd_slice_end (previous) + 1 : text.data;
  gboolean is_padded = bd_slice_end (word) - field >= PERIOD_WIDTH;

  if ((is_padded || is_cpu (previous)) && bd_tokens_parse_decimal (word, &header->period))
    text = before;

  parse_thread (text, &header->thread);
}

gboolean
bd_perf_script_parse_untimed_header (BdSlice line, BdPerfScriptHeader *header)
{
  BdSlice rest = line;

  *header = (BdPerfScriptHeader){ .time_ns = BD_PERF_NO_TIME,
                                  .event = BD_SLICE_EMPTY,
                                  .rest = BD_SLICE_EMPTY };

  while (rest.len > 0 && rest.data - line.data < MAX_NAME_BYTES)
    {
      BdSlice word = take_word (&rest);

      if (!is_event (word))
        continue;

      BdSlice event = { word.data, word.len - 1 };

      if (bd_slice_trim (rest).len == 0 || bd_perf_script_find_frame (rest).len > 0 ||
          bd_perf_event_name_classify (event) == BD_PERF_EVENT_TRACEPOINT)
        {
          header->event = event;
          header->rest = rest;
          parse_thread_and_period (bd_slice_between (line.data, word.data), header);
          return TRUE;
        }
    }

  /* With no event either, the line ends in the ids, or in a frame after them. */
  BdSlice frame = bd_perf_script_find_frame (line);

  if (frame.len > 0 && frame.data > line.data)
    {
      header->rest = frame;
      line = bd_slice_between (line.data, frame.data);
    }
  if (line.len > MAX_NAME_BYTES)
    return FALSE;

  parse_thread_and_period (line, header);

  return header->thread.tid != BD_PERF_NO_ID || header->period > 0;
}

/* Takes ` (module)` off the end of trimmed @text. Symbols and paths can both hold parentheses. */
static BdSlice
take_module (BdSlice *text)
{
  gsize open = text->len;
  gsize depth = 0;

  if (!bd_slice_has_suffix (*text, ")"))
    return BD_SLICE_EMPTY;

  do
    {
      open--;
      depth += text->data[open] == ')';
      depth -= text->data[open] == '(';
    }
  while (depth > 0 && open > 0);

  if (depth > 0 || (open > 0 && !is_blank (text->data[open - 1])))
    return BD_SLICE_EMPTY;

  BdSlice module = { text->data + open + 1, text->len - open - 2 };

  *text = bd_slice_trim ((BdSlice){ text->data, open });
  return module;
}

/* Leaves out what `-F +iregs`, `+insn` and the like add after the module. */
static BdSlice
cut_after_module (BdSlice text)
{
  const char *open = bd_slice_find (text, " (/");

  if (open == NULL)
    open = bd_slice_find (text, " ([");
  if (open == NULL || bd_slice_has_suffix (text, ")"))
    return text;

  const char *close = bd_slice_find (bd_slice_between (open, bd_slice_end (text)), ") ");

  return close != NULL ? bd_slice_between (text.data, close + 1) : text;
}

gboolean
bd_perf_script_parse_frame (BdSlice line, BdPerfScriptFrame *frame)
{
  BdSlice rest = line;
  BdSlice address = take_word (&rest);

  if (!bd_tokens_parse_hex (address, &frame->address))
    return FALSE;

  gboolean is_aligned = line.data[0] == '\t' || rest.data - line.data >= ADDRESS_WIDTH;

  frame->symbol = cut_after_module (bd_slice_trim (rest));
  frame->module = take_module (&frame->symbol);
  frame->is_inlined = bd_slice_is (frame->module, "inlined");
  if (frame->is_inlined)
    frame->module = take_module (&frame->symbol);

  frame->has_path =
      bd_slice_has_prefix (frame->module, "/") ||
      (bd_slice_has_prefix (frame->module, "[") && bd_slice_has_suffix (frame->module, "]"));

  /* "3 events were lost (ignored)" also starts with a hexadecimal number, but with a short one. */
  return is_aligned || frame->is_inlined || frame->has_path ||
         (frame->module.len > 0 && address.len >= MIN_ADDRESS_DIGITS);
}

BdSlice
bd_perf_script_find_frame (BdSlice rest)
{
  BdSlice found = BD_SLICE_EMPTY;
  BdPerfScriptFrame frame;

  /* A data address or a tracepoint's fields may come first, so the last padded address counts. */
  for (BdSlice text = rest; text.len > 0;)
    {
      BdSlice field = text;
      BdSlice word = take_word (&text);

      if (text.data - field.data > ADDRESS_WIDTH && bd_tokens_parse_hex (word, &frame.address))
        found = field;
      else if (found.len > 0 && bd_slice_has_suffix (word, ")"))
        break;
    }

  if (found.len == 0 && bd_perf_script_parse_frame (rest, &frame))
    return rest;

  return found;
}

gboolean
bd_perf_script_is_comment (BdSlice line)
{
  return bd_slice_is (line, "#") || bd_slice_has_prefix (line, "# ");
}

gboolean
bd_perf_script_is_source_line (BdSlice line)
{
  BdSlice text = bd_slice_trim (line);
  guint32 number;

  if (!bd_slice_has_prefix (line, "  "))
    return FALSE;
  take_module (&text);

  /* Without debug information it is `module[offset]`. */
  return bd_slice_has_suffix (text, "]") || bd_tokens_take_last_number (&text, &number);
}
