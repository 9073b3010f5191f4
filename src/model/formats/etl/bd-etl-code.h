#pragma once

#include "formats/common/bd-mappings.h"
#include "formats/etl/bd-etl-header.h"
#include "formats/etl/bd-etl-tasks.h"

/* The code in each process: images, which are programs, DLLs and drivers, and the methods that the
 * JIT compilers of JavaScript and .NET made.
 *
 * Code whose load was logged is there from then on. Code that is known only from a rundown or from
 * its unloading was there before the trace began, or else since the last unloading at its address.
 *
 * Read the events in any order, seal, and then look addresses up.
 */
typedef struct BdEtlCode BdEtlCode;

/* The memory of one process at one time. The kernel's is a part of each. */
typedef struct
{
  BdEtlProcess process; /* BD_NONE if it is unknown */
  BdEpoch epoch;
  BdEpoch kernel_epoch;
} BdEtlMemory;

/* @tasks must outlive the result. */
BdEtlCode *bd_etl_code_new (BdEtlTasks *tasks);
void bd_etl_code_free (BdEtlCode *self);

/* Returns FALSE for an event that tells of no code. */
gboolean bd_etl_code_read (BdEtlCode *self, const BdEtlEvent *event, const BdEtlHeader *header);

/* The tasks are sealed first. */
void bd_etl_code_seal (BdEtlCode *self);

BdEtlMemory bd_etl_code_find_memory (const BdEtlCode *self, BdEtlProcess process, gint64 time_ns);

/* Finds or adds the frame of @address. Sets @is_lasting to whether the same code stays there for
 * the rest of the trace.
 */
BdFrameIndex bd_etl_code_ensure_frame (BdEtlCode *self,
                                       const BdEtlMemory *memory,
                                       guint64 address,
                                       gboolean *is_lasting);

/* Tells whether frames lie in images, and yet no image has the id of its PDB. */
gboolean bd_etl_code_lacks_pdb_ids (const BdEtlCode *self);
