#pragma once

#include "base/bd-id-map.h"
#include "profile/bd-builder.h"
#include "symbols/bd-evidence.h"

/* perf saves the build ids only of files in which a sample ended, so the loader and the C library
 * often lack one. An installed file that is still the very one that was mapped can supply it.
 * Other files cannot: a linker may rewrite them in place, and a copy of the recording looks newer.
 * Set @recorded_s and zero the rest.
 */
typedef struct
{
  double recorded_s; /* when the recording was written; 0 if that is not known */
  BdIdMap build_ids; /* by path and inode */
} BdInstalledFiles;

void bd_installed_files_clear (BdInstalledFiles *self);

/* Returns 0 unless @path is an installed file, is the one that was @seen, and is older than the
 * recording.
 */
BdStringId bd_installed_files_find_build_id (BdInstalledFiles *self,
                                             BdBuilder *builder,
                                             BdStringId path,
                                             const BdEvidence *seen);
