#pragma once

#include "profile/bd-tables.h"

/* What lay at each address of each process at each time, for formats that record raw addresses.
 *
 * Add the mappings, forks and execs in any order of time, seal, and then look addresses up. So
 * samples can be read in any order, and need not be kept or sorted. Of two changes at one time, the
 * last to be added is the later.
 *
 * Say that process 1 maps libc at time 10 and forks process 2 at 20, which maps a plugin over libc
 * at 30. An address in both files is then the plugin's for process 2 from 30 on, and libc's for
 * process 2 before that and for process 1 throughout.
 */
typedef struct BdMappings BdMappings;

/* A stretch of one process's life in which no mapping changed. BD_NONE is an unknown process. */
typedef guint32 BdEpoch;

typedef enum
{
  BD_MAPPING_ANONYMOUS = 1 << 0,
  BD_MAPPING_ABSOLUTE = 1 << 1, /* its symbols have run-time addresses */
  BD_MAPPING_JIT = 1 << 2,      /* generated code: it lies over the others, and outlasts them */
  BD_MAPPING_UNTIMED = 1 << 3,  /* it is not known which of overlapping JIT code was there when */
} BdMappingFlags;

/* A range of addresses, which holds from its time until a later one covers it. */
typedef struct
{
  gint64 time_ns;
  gint32 pid;
  BdMappingFlags flags;
  guint64 start;
  guint64 size;
  guint64 file_offset;
  BdStringId name; /* of the file, or of the generated code */
  BdStringId build_id;
  guint32 file; /* the importer's own number for the file */
} BdMapping;

/* @allocator must outlive the result. */
BdMappings *bd_mappings_new (BdAllocator *allocator);
void bd_mappings_free (BdMappings *self);

void bd_mappings_add (BdMappings *self, const BdMapping *mapping);

/* From @time_ns on, @pid has what its parent had then. */
void bd_mappings_add_fork (BdMappings *self, gint64 time_ns, gint32 pid, gint32 parent_pid);

/* From @time_ns on, @pid starts over with nothing mapped. */
void bd_mappings_add_exec (BdMappings *self, gint64 time_ns, gint32 pid);

/* Call it once, after the last change and before the functions below. */
void bd_mappings_seal (BdMappings *self);

BdEpoch bd_mappings_find_epoch (const BdMappings *self, gint64 pid, gint64 time_ns);

/* The first passes over generated code, and the second sees nothing else. Both return NULL if
 * nothing is there.
 */
const BdMapping *bd_mappings_find (const BdMappings *self, BdEpoch epoch, guint64 address);
const BdMapping *bd_mappings_find_jit (const BdMappings *self, BdEpoch epoch, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdMappings, bd_mappings_free)
