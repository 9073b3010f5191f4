#include "formats/perf-script/bd-perf-script.h"

#include "base/bd-tokens.h"

/* The kernel prints at most a few pages for one event. */
#define MAX_TEXT_BYTES (64 << 10)

static gboolean
parse_integer (BdSlice text, gint64 *value)
{
  gboolean is_negative = bd_tokens_skip (&text, "-");
  guint64 magnitude;

  /* Sixteen digits may be a pointer that happens to have no letters. */
  if (text.len >= 16 || !bd_tokens_parse_decimal (text, &magnitude))
    return FALSE;

  *value = is_negative ? -(gint64) magnitude : (gint64) magnitude;
  return TRUE;
}

static void
add_field (BdArguments *arguments, BdSlice key, BdSlice value)
{
  static const char *const fillers[] = { ",", "==>", "[ns]" };
  gint64 number;

  value = bd_slice_trim (value);
  for (gsize i = 0; i < G_N_ELEMENTS (fillers); i++)
    if (bd_slice_has_suffix (value, fillers[i]))
      value = bd_slice_trim ((BdSlice){ value.data, value.len - strlen (fillers[i]) });

  if (key.len == 0 && value.len == 0)
    return;

  if (key.len == 0)
    key = bd_slice_from_string ("text");

  /* A thread may well be called "2048". */
  if (!bd_slice_has_suffix (key, "comm") && parse_integer (value, &number))
    bd_arguments_add_int (arguments, key, number);
  else
    bd_arguments_add_text (arguments, key, value);
}

/* Returns the length of the key that starts @text and is followed by @separator, or 0. */
static gsize
measure_key (BdSlice text, const char *separator)
{
  gsize len = 0;

  while (len < text.len && (g_ascii_isalnum (text.data[len]) || text.data[len] == '_'))
    len++;

  return bd_slice_has_prefix ((BdSlice){ text.data + len, text.len - len }, separator) ? len : 0;
}

void
bd_perf_script_read_fields (BdSlice text, BdArguments *arguments)
{
  text = bd_slice_trim ((BdSlice){ text.data, MIN (text.len, MAX_TEXT_BYTES) });

  const char *separator = memchr (text.data, '=', text.len) != NULL ? "=" : ": ";
  const char *end = bd_slice_end (text);
  const char *value = text.data;
  BdSlice key = BD_SLICE_EMPTY;

  /* A value can hold spaces, so it runs up to the next key. */
  for (const char *word = text.data; word < end; word++)
    {
      gboolean starts_word = word == text.data || word[-1] == ' ';
      gsize key_len = starts_word ? measure_key (bd_slice_between (word, end), separator) : 0;

      if (key_len > 0)
        {
          add_field (arguments, key, bd_slice_between (value, word));
          key = (BdSlice){ word, key_len };
          value = word + key_len + 1;
        }
    }

  add_field (arguments, key, bd_slice_between (value, end));
}

/* Takes @text up to the end of @lead, and the number that follows. */
static gboolean
take_number_after (BdSlice *text, const char *lead, guint64 *number)
{
  return bd_tokens_skip_past (text, lead) && bd_number_scan_decimal (*text, number) > 0;
}

/* `PERF_RECORD_FORK(pid:tid):(parent's pid:parent's tid)` */
static void
add_fork (BdPerfRecording *recording, const BdPerfScriptHeader *header, BdSlice record)
{
  guint64 pid = 0;
  guint64 tid = 0;
  gboolean has_child =
      take_number_after (&record, "(", &pid) && take_number_after (&record, ":", &tid);
  BdPerfThread child = { (gint64) pid, (gint64) tid };

  bd_perf_recording_add_task_record (recording, &header->thread, header->time_ns,
                                     BD_SCHED_RECORD_FORK, has_child ? &child : NULL);
}

static BdSchedRecordKind
classify_switch (BdSlice record)
{
  if (bd_slice_find (record, " OUT") == NULL)
    return BD_SCHED_RECORD_SWITCH_IN;

  return bd_slice_find (record, " preempt") != NULL ? BD_SCHED_RECORD_PREEMPTED
                                                    : BD_SCHED_RECORD_SWITCH_OUT;
}

gboolean
bd_perf_script_read_record (const BdPerfScriptHeader *header, BdPerfRecording *recording)
{
  BdSlice record = bd_slice_trim (header->rest);
  const BdPerfThread *thread = &header->thread;
  gint64 time_ns = header->time_ns;
  guint64 n_lost;

  if (header->event.len > 0 || !bd_slice_has_prefix (record, "PERF_RECORD_"))
    return FALSE;

  if (bd_slice_has_prefix (record, "PERF_RECORD_LOST") &&
      take_number_after (&record, " lost ", &n_lost))
    bd_perf_recording_add_lost (recording, n_lost);

  /* perf makes up records at time 0 for what was there before it started. */
  if (time_ns <= 0)
    return TRUE;

  if (bd_slice_has_prefix (record, "PERF_RECORD_SWITCH"))
    bd_perf_recording_add_task_record (recording, thread, time_ns, classify_switch (record), NULL);
  else if (bd_slice_has_prefix (record, "PERF_RECORD_EXIT"))
    bd_perf_recording_add_task_record (recording, thread, time_ns, BD_SCHED_RECORD_EXIT, NULL);
  else if (bd_slice_has_prefix (record, "PERF_RECORD_FORK"))
    add_fork (recording, header, record);

  return TRUE;
}
