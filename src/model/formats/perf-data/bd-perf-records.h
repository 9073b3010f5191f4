#pragma once

#include <linux/perf_event.h>

#include "base/bd-column.h"
#include "io/bd-input.h"
#include "io/bd-unpacker.h"

/* The stream of records that makes up the body of a perf.data file. */

/* The types that <linux/perf_event.h> lacks: newer ones, perf's own, and simpleperf's. */
enum
{
  BD_PERF_RECORD_CALLCHAIN_DEFERRED = 22,
  BD_PERF_RECORD_ATTR = 64,
  BD_PERF_RECORD_TRACING_DATA = 66,
  BD_PERF_RECORD_BUILD_ID = 67,
  BD_PERF_RECORD_AUXTRACE = 71,
  BD_PERF_RECORD_STAT = 76,
  BD_PERF_RECORD_EVENT_UPDATE = 78,
  BD_PERF_RECORD_FEATURE = 80,
  BD_PERF_RECORD_COMPRESSED = 81,
  BD_PERF_RECORD_COMPRESSED2 = 83,

  BD_SIMPLEPERF_RECORD_FIRST = 32769,
  BD_SIMPLEPERF_RECORD_SPLIT = 32772,
  BD_SIMPLEPERF_RECORD_SPLIT_END = 32773,
  BD_SIMPLEPERF_RECORD_EVENT_ID = 32774,
  BD_SIMPLEPERF_RECORD_TRACING_DATA = 32777,
};

#define BD_PERF_RECORD_HEADER_BYTES 8

typedef struct
{
  guint32 type;
  guint16 misc;
  BdSlice body;    /* what follows the header */
  guint64 ordinal; /* counts the records of a walk from 1 */
} BdPerfRecord;

/* Returns FALSE if the record is malformed, which ends the walk. */
typedef gboolean (*BdPerfRecordFunc) (gpointer user_data, const BdPerfRecord *record);

/* Calls @func for each record of @input in the file's order, which is that of time only for each
 * CPU. Compressed and split records are undone. Tracing data comes with its formats in its body,
 * and hardware traces without their payload. Failures go to @input.
 */
void bd_perf_records_walk (BdInput *input,
                           BdAllocator *allocator,
                           BdPerfRecordFunc func,
                           gpointer user_data);
