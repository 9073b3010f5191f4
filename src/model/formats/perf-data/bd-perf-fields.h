#pragma once

#include "formats/common/perf/bd-perf-recording.h"
#include "formats/perf-data/bd-perf-attrs.h"

/* The fields of perf's records, taken apart by the layout that their event declares. */

/* Who caused a record, and when. */
typedef struct
{
  gint64 pid; /* both are BD_PERF_NO_ID if they were not recorded */
  gint64 tid;
  guint64 time_ns; /* 0 if it was not recorded, and in the records that perf makes up */
} BdPerfOrigin;

/* A sample record. Fields that its event lacks are 0 or empty, and slices point into the record. */
typedef struct
{
  BdPerfOrigin origin;
  guint cpu_mode; /* PERF_RECORD_MISC_KERNEL and so on */
  guint64 ip;
  guint64 period;
  BdSlice counters; /* for bd_perf_fields_next_counter() */
  BdSlice chain;    /* 64-bit addresses and context markers, leaf first */
  BdSlice raw;      /* a tracepoint's fields */
  BdSlice branches; /* source, target and flags of each open call, latest first */
  guint64 user_abi;
  BdSlice user_registers; /* one for each bit of BdPerfAttr.user_register_mask */
  BdSlice user_stack;     /* the valid bytes from the stack pointer up */
} BdPerfFields;

/* Returns FALSE if the record is too short. */
gboolean
bd_perf_fields_parse (BdPerfFields *self, const BdPerfAttr *attr, const BdPerfRecord *record);

/* Takes the next running total from BdPerfFields.counters, and the id of its event. */
gboolean bd_perf_fields_next_counter (BdUnpacker *counters,
                                      const BdPerfAttr *attr,
                                      guint64 *id,
                                      guint64 *total);

/* Reads the end of a kernel record that is no sample. */
BdPerfOrigin bd_perf_origin_from_trailer (const BdPerfAttrs *attrs, const BdPerfRecord *record);

/* The thread that a FORK or EXIT record is about, and its parent. */
typedef struct
{
  gint32 pid, parent_pid;
  gint32 tid, parent_tid;
} BdPerfLineage;

BdPerfLineage bd_perf_lineage_unpack (BdUnpacker *body);
