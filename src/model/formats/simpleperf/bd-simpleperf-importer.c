#include "config.h"

#include "formats/bd-importer.h"

#include <glib/gi18n.h>

#include "formats/common/bd-native-frame.h"
#include "formats/common/perf/bd-perf-recording.h"
#include "formats/simpleperf/bd-simpleperf-report.h"
#include "formats/simpleperf/bd-simpleperf-symbols.h"

typedef struct
{
  BdBuilder *builder;
  const BdSimpleperfReport *report;
  BdIdMap frames; /* by the report's ids */
} Frames;

static BdMatch
sniff (const BdHead *head)
{
  /* The upper byte of the version tells it from text that starts with the same word. */
  return bd_slice_has_prefix (head->bytes, "SIMPLEPERF") && head->bytes.len >= 12 &&
                 head->bytes.data[11] == 0
             ? BD_MATCH_CERTAIN
             : BD_MATCH_NO;
}

static BdSlice
get_string (const BdSimpleperfReport *report, guint32 id)
{
  return id != BD_NONE ? bd_interner_get (&report->strings, id) : BD_SLICE_EMPTY;
}

/* The report has no build ids, so frames without names keep no address to be named by. */
static BdFrame
describe_frame (const Frames *self, guint32 file_id, guint32 symbol)
{
  const BdSimpleperfReport *report = self->report;
  guint32 index = bd_id_map_get (&report->file_indexes, 0, file_id);
  BdSimpleperfSymbolFile file =
      index != BD_NONE ? report->files.items[index] : (BdSimpleperfSymbolFile){ BD_NONE };
  BdSlice path = get_string (report, file.path);

  if (symbol < file.n_symbols)
    return bd_android_frame_describe (
        self->builder, get_string (report, report->symbols.items[file.first_symbol + symbol]), path,
        BD_SLICE_EMPTY);

  BdLibraryIndex library = bd_native_frame_add_library (self->builder, path, BD_SLICE_EMPTY);
  BdFrame frame =
      bd_native_frame_describe_address (self->builder, library, path, 0, BD_ADDRESS_NONE);

  if (bd_android_path_is_kernel (path))
    frame.category = bd_symbol_frame_add_kernel_category (self->builder);

  return frame;
}

static BdStackIndex
push_frame (gpointer user_data, BdStackIndex caller, guint64 id)
{
  Frames *self = user_data;
  BdFrameIndex index = bd_id_map_get (&self->frames, 0, id);

  if (index == BD_NONE)
    {
      BdFrame frame = describe_frame (self, (guint32) (id >> 32), (guint32) id);

      index = bd_builder_add_frame (self->builder, &frame);
      bd_id_map_set (&self->frames, bd_builder_get_allocator (self->builder), 0, id, index);
    }

  return bd_builder_add_stack (self->builder, caller, index);
}

static BdPerfThread
describe_thread (const BdSimpleperfReport *report, guint32 tid)
{
  guint32 index = bd_id_map_get (&report->thread_indexes, 0, tid);

  if (index == BD_NONE)
    return (BdPerfThread){ BD_PERF_NO_ID, tid, BD_SLICE_EMPTY };

  const BdSimpleperfThread *thread = &report->threads.items[index];

  return (BdPerfThread){ thread->pid, tid, get_string (report, thread->name) };
}

static BdPerfEventIndex
add_event (BdPerfRecording *recording, const BdSimpleperfReport *report, guint32 event)
{
  char name[32];

  if (event < report->event_names.len)
    return bd_perf_recording_add_event (recording,
                                        get_string (report, report->event_names.items[event]));

  g_snprintf (name, sizeof name, "event-%u", event);
  return bd_perf_recording_add_event (recording, bd_slice_from_string (name));
}

static void
add_row (BdPerfRecording *recording, const BdSimpleperfReport *report, const BdSimpleperfRow *row)
{
  BdPerfThread thread = describe_thread (report, row->tid);
  gint64 time_ns = (gint64) row->time_ns;

  if (row->kind == BD_SIMPLEPERF_SAMPLE)
    bd_perf_recording_add_sample (
        recording,
        &(BdPerfSample){ thread, add_event (recording, report, row->event), time_ns, row->period,
                         bd_pending_stacks_get (&report->stacks, row->stack) });
  else
    bd_perf_recording_add_task_record (recording, &thread, time_ns,
                                       row->kind == BD_SIMPLEPERF_SWITCH_IN
                                           ? BD_SCHED_RECORD_SWITCH_IN
                                           : BD_SCHED_RECORD_SWITCH_OUT,
                                       NULL);
}

static void
read_report (BdInput *input, BdBuilder *builder)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  g_auto (BdSimpleperfReport) report = { 0 };
  g_autoptr (BdPerfRecording) recording = bd_perf_recording_new (builder);
  Frames frames = { builder, &report };

  bd_simpleperf_report_read (&report, input, builder);
  if (bd_allocator_failed (allocator))
    return;

  bd_pending_stacks_resolve (&report.stacks, allocator, push_frame, &frames);
  bd_id_map_clear (&frames.frames);

  for (guint32 i = 0; i < report.rows.len; i++)
    add_row (recording, &report, &report.rows.items[i]);

  bd_builder_set_clock (builder, BD_CLOCK_MONOTONIC);
  bd_perf_recording_add_lost (recording, report.n_lost);
  bd_perf_recording_finish (recording);
}

const BdImporter bd_simpleperf_importer = {
  .id = "simpleperf",
  .title = N_ ("simpleperf report"),
  .sniff = sniff,
  .read = read_report,
};
