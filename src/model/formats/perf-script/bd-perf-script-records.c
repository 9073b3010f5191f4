#include "formats/perf-script/bd-perf-script-records.h"

#include "base/bd-number.h"

/* Takes @text up to the end of @lead, and the number that follows. */
static gboolean
take_number_after (BdSlice *text, const char *lead, guint64 *number)
{
  const char *start = bd_slice_find (*text, lead);

  if (start == NULL)
    return FALSE;

  *text = bd_slice_between (start + strlen (lead), bd_slice_end (*text));
  return bd_number_scan_decimal (*text, number) > 0;
}

/* `PERF_RECORD_FORK(pid:tid):(parent's pid:parent's tid)` */
static BdPayloadId
add_child_ids (BdBuilder *builder, BdSlice record)
{
  guint64 pid, tid;

  if (!take_number_after (&record, "(", &pid) || !take_number_after (&record, ":", &tid))
    return 0;

  g_autofree char *json =
      g_strdup_printf ("{\"pid\":%" G_GUINT64_FORMAT ",\"tid\":%" G_GUINT64_FORMAT "}", pid, tid);

  return bd_builder_add_payload (builder, bd_slice_from_string (json));
}

static const char *
name_switch (BdSlice record)
{
  if (bd_slice_find (record, " OUT") == NULL)
    return BD_PERF_SWITCH_IN;

  return bd_slice_find (record, " preempt") != NULL ? BD_PERF_PREEMPTED : BD_PERF_SWITCH_OUT;
}

gboolean
bd_perf_script_read_record (const BdPerfScriptHeader *header,
                            BdPerfRecording *recording,
                            BdBuilder *builder)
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
    bd_perf_recording_add_task_record (recording, thread, time_ns, name_switch (record), 0);
  else if (bd_slice_has_prefix (record, "PERF_RECORD_EXIT"))
    bd_perf_recording_add_task_record (recording, thread, time_ns, BD_PERF_EXIT, 0);
  else if (bd_slice_has_prefix (record, "PERF_RECORD_FORK"))
    bd_perf_recording_add_task_record (recording, thread, time_ns, BD_PERF_FORK,
                                       add_child_ids (builder, record));

  return TRUE;
}
