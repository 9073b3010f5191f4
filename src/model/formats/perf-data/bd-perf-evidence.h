#pragma once

#include "base/bd-id-map.h"
#include "formats/common/bd-mappings.h"
#include "profile/bd-builder.h"
#include "symbols/bd-evidence.h"

/* Gathers what the records of perf.data say about its files and processes, which has to stand in
 * where there are no build ids. Times are on the recording's clock, and are 0 in the records that
 * perf makes up for what was there before it started. A zeroed value is empty.
 */

typedef struct
{
  guint64 started_ns; /* 0 if the recording did not see it */
  guint64 exited_ns;
} BdPerfLife;

typedef struct
{
  /* One moment at the start, by the wall and by the recording's clock. Only `perf record -k` has
   * it. */
  guint64 reference_wall_ns;
  guint64 reference_ns;
  double recorded_s; /* when the recording was written; 0 if that is not known */

  /* private */
  BD_COLUMN (BdEvidence) files;
  BdIdMap file_numbers; /* by path, generation and inode */
  BD_COLUMN (BdPerfLife) lives;
  BdIdMap life_numbers;  /* by pid */
  BdIdMap installed_ids; /* build ids, by path and inode */
  guint64 first_ns;
  guint64 last_ns;
} BdPerfEvidence;

/* Takes in what one mapping of @path says, and returns a number for BdMapping.file. */
guint32 bd_perf_evidence_add_file (BdPerfEvidence *self,
                                   BdAllocator *allocator,
                                   BdStringId path,
                                   const BdEvidence *seen);

/* Takes in the start of a process, which is a fork or an exec, or its exit. */
void bd_perf_evidence_extend_life (BdPerfEvidence *self,
                                   BdAllocator *allocator,
                                   gint32 pid,
                                   BdPerfLife seen);

/* For the file of @mapping. All mappings of one file give the same. */
BdEvidence bd_perf_evidence_describe_binary (const BdPerfEvidence *self, const BdMapping *mapping);

/* For the jitdump that @mapping announces, or the perf map that names an anonymous @mapping. */
BdEvidence bd_perf_evidence_describe_jit_file (const BdPerfEvidence *self,
                                               const BdMapping *mapping);

void bd_perf_evidence_clear (BdPerfEvidence *self);

/* perf saves the build ids only of files in which a sample ended, so the loader and the C library
 * often lack one. An installed file that is still the very one that was mapped can supply it.
 * Other files cannot: a linker may rewrite them in place, and a copy of the recording looks newer.
 *
 * Returns 0 unless @path is an installed file, is the one that was @seen, and is older than the
 * recording.
 */
BdStringId bd_perf_evidence_find_installed_build_id (BdPerfEvidence *self,
                                                     BdBuilder *builder,
                                                     BdStringId path,
                                                     const BdEvidence *seen);
