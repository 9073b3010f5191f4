#pragma once

#include "base/bd-id-map.h"
#include "formats/perf-data/bd-perf-records.h"
#include "profile/bd-builder.h"

/* The events that a perf.data file recorded. Each has its own layout of records. */

/* What is needed of a `perf_event_attr`: an event, and the layout of its records. */
typedef struct
{
  guint32 type;
  guint64 config;
  guint64 fixed_period; /* 0 if the kernel adjusts it to a frequency */
  guint64 frequency_hz; /* 0 if the period is fixed */
  guint64 sample_type;
  guint64 read_format;
  guint64 branch_sample_type;
  guint64 user_register_mask;
  gboolean has_trailers; /* `sample_id_all` */
  gboolean is_inherited; /* by new threads, which then count apart */
  BdClock clock;
  BdStringId name; /* 0 until the file gives one */
} BdPerfAttr;

/* The events of a file. A zeroed value is empty. */
typedef struct
{
  BD_COLUMN (BdPerfAttr) list;
  BdIdMap by_id; /* an event has an id for each CPU or thread that it was opened on */
} BdPerfAttrs;

/* Adds the event that @bytes starts with, and returns what follows its struct. */
BdSlice bd_perf_attrs_add (BdPerfAttrs *self, BdAllocator *allocator, BdSlice bytes);

/* Returns an index, or BD_NONE for an event that the file does not describe. */
guint32 bd_perf_attrs_find_for_record (const BdPerfAttrs *self, const BdPerfRecord *record);

/* Returns the name that perf would give an event that the file does not name. */
char *bd_perf_attr_dup_standard_name (const BdPerfAttr *self);
