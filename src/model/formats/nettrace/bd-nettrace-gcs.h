#pragma once

#include "formats/common/bd-runtime-log.h"
#include "formats/nettrace/bd-nettrace-stream.h"

/* The garbage collections of a .NET trace.
 *
 * A blocking collection stops the program from its start to its end. A background one stops it
 * twice: when it starts, and when it ends its marking. The runtime logs these stops among those for
 * other collections and for its sampler, and they are told apart by their times and reasons.
 */

typedef enum
{
  BD_NETTRACE_STEP_STOPPED,
  BD_NETTRACE_STEP_STOPPED_FOR_MARKING,
  BD_NETTRACE_STEP_BACKGROUND_START,
  BD_NETTRACE_STEP_RESUMING,
} BdNettraceStepKind;

typedef struct
{
  gint64 time_ns;
  BdNettraceStepKind kind;
  guint32 gc_number;
} BdNettraceStep;

/* Set the first three fields, and zero the rest. */
typedef struct
{
  BdBuilder *builder;
  BdRuntimeLog *log;
  BdProcessIndex process;

  /* private */
  BdIdMap stop_reasons; /* the last that each thread gave */
  BdIdMap ended_gcs;    /* the last that each thread ended */
  BD_COLUMN (BdNettraceStep) steps;
} BdNettraceGcs;

/* Takes any event of the runtime, and ignores those that are not about collections. */
void bd_nettrace_gcs_add_event (BdNettraceGcs *self, const BdNettraceEvent *event);

/* Gives the background collections their pauses. */
void bd_nettrace_gcs_finish (BdNettraceGcs *self);
void bd_nettrace_gcs_clear (BdNettraceGcs *self);
