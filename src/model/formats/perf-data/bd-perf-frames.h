#pragma once

#include "formats/perf-data/bd-perf-header.h"

/* Turns run-time addresses into frames. Code in files, in the kernel and in JIT maps is left for
 * symbolication; jitdump and simpleperf's tables give names at once.
 */
typedef struct BdPerfFrames BdPerfFrames;

/* @header and @mappings, which is sealed, must outlive the result. @kernel_build_id may be 0. */
BdPerfFrames *bd_perf_frames_new (const BdPerfHeader *header,
                                  const BdMappings *mappings,
                                  BdStringId kernel_build_id);
void bd_perf_frames_free (BdPerfFrames *self);

/* Pass a return address less 1, so that it lies in the call. */
BdFrameIndex bd_perf_frames_find_user (BdPerfFrames *self, BdEpoch epoch, guint64 address);
BdFrameIndex bd_perf_frames_find_kernel (BdPerfFrames *self, guint64 address);

/* For code whose addresses mean nothing here, as a guest's. */
BdFrameIndex bd_perf_frames_add_label (BdPerfFrames *self, const char *label);
