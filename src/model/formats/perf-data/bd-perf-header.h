#pragma once

#include "formats/perf-data/bd-perf-attrs.h"
#include "formats/perf-data/bd-perf-evidence.h"
#include "formats/perf-data/bd-tracepoint-formats.h"
#include "formats/simpleperf/bd-simpleperf-symbols.h"

/* What a perf.data file says about its recording. A file keeps this in sections around its records,
 * and a pipe in records of their own. Set @builder and zero the rest.
 */
typedef struct
{
  BdBuilder *builder;

  guint64 data_offset;
  guint64 data_bytes;
  GError *cut; /* set if the sections after the records are missing */

  BdPerfAttrs attrs;
  BdTracepointFormats tracepoints;
  BdSimpleperfSymbols symbols;
  BdPerfEvidence evidence;
  BdStringId architecture; /* as `uname -m` prints it */
  gboolean is_simpleperf;
  gboolean is_directory; /* the samples are in other files */
  gboolean has_counts;   /* of `perf stat` */

  /* private */
  BdIdMap build_ids; /* by path */
} BdPerfHeader;

/* The process that holds the mappings of the kernel's modules. */
#define BD_PERF_KERNEL_PID (-1)

/* Reads all but the records of a seekable @input. Failures go to @input. */
void bd_perf_header_read (BdPerfHeader *self, BdInput *input, guint64 file_bytes);

/* Passes the records of @input to @func. A cut is kept in @self, so that later passes still read
 * the records before it.
 */
void
bd_perf_header_walk (BdPerfHeader *self, BdInput *input, BdPerfRecordFunc func, gpointer user_data);

/* Ignores a record that says nothing about the recording. Returns FALSE if it is malformed. */
gboolean bd_perf_header_add_record (BdPerfHeader *self, const BdPerfRecord *record);

/* Returns hex digits from @mapping itself or else from the file's list, or 0. */
BdStringId bd_perf_header_get_build_id (const BdPerfHeader *self, const BdMapping *mapping);

/* Returns @bytes as hex digits, or 0 if they are all zeros. */
BdStringId bd_perf_add_build_id (BdBuilder *builder, BdSlice bytes);

void bd_perf_header_clear (BdPerfHeader *self);
