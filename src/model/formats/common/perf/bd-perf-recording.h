#pragma once

#include "formats/common/perf/bd-perf-event-name.h"
#include "formats/common/sched/bd-sched.h"

/* Turns what perf recorded into tracks, metrics and markers, whichever file it is read from.
 *
 * See bd_perf_metrics_add() for what the metrics are.
 */
typedef struct BdPerfRecording BdPerfRecording;

typedef guint32 BdPerfEventIndex;

#define BD_PERF_NO_ID G_MININT64
#define BD_PERF_NO_TIME G_MININT64

typedef struct
{
  gint64 pid; /* either may be BD_PERF_NO_ID */
  gint64 tid;
  BdSlice name; /* the last one given holds; empty leaves it as it is */
} BdPerfThread;

typedef struct
{
  BdPerfThread thread;
  BdPerfEventIndex event;
  gint64 time_ns; /* if one sample has BD_PERF_NO_TIME, its event has no times at all */
  guint64 period; /* 0 if unknown */
  BdStackIndex stack;
  BdArguments *arguments; /* of a tracepoint; may be NULL */
} BdPerfSample;

/* @builder must outlive the recording. */
BdPerfRecording *bd_perf_recording_new (BdBuilder *builder);
void bd_perf_recording_free (BdPerfRecording *self);

/* Finds or adds an event. @name is empty if the file does not give it. @frequency_hz is 0
 * unless it is known that the event was sampled so many times a second.
 */
BdPerfEventIndex
bd_perf_recording_add_event (BdPerfRecording *self, BdSlice name, guint64 frequency_hz);
BdPerfEventKind bd_perf_recording_get_event_kind (const BdPerfRecording *self,
                                                  BdPerfEventIndex event);

/* A tracepoint's sample also becomes a marker. */
void bd_perf_recording_add_sample (BdPerfRecording *self, const BdPerfSample *sample);

/* Adds one of perf's own records on a thread, which also becomes a marker. @child is NULL except
 * for a fork, whose @thread is the parent.
 */
void bd_perf_recording_add_task_record (BdPerfRecording *self,
                                        const BdPerfThread *thread,
                                        gint64 time_ns,
                                        BdSchedRecordKind kind,
                                        const BdPerfThread *child);

/* For the scheduler's records that are to become states only, and no markers. */
BdSchedLog *bd_perf_recording_get_sched_log (BdPerfRecording *self);

/* Counts records that the kernel dropped. */
void bd_perf_recording_add_lost (BdPerfRecording *self, guint64 n_records);

/* Chooses the main event, and adds the metrics, process names and warnings. Call it once. */
void bd_perf_recording_finish (BdPerfRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPerfRecording, bd_perf_recording_free)
