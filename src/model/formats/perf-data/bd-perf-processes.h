#pragma once

#include "profile/bd-builder.h"

/* The history of a recording's processes: what lay at each address at each time, and what the
 * threads were called. With it, samples can be read in any order and need not be kept or sorted.
 */
typedef struct BdPerfProcesses BdPerfProcesses;

/* A stretch of one process's life in which nothing changed. BD_NONE is an unknown process. */
typedef guint32 BdPerfEpoch;

/* The process that holds the mappings of the kernel's modules. */
#define BD_PERF_KERNEL_PID (-1)

typedef enum
{
  BD_PERF_CHANGE_MAP,
  BD_PERF_CHANGE_JIT_LOAD, /* lies over the mappings, and outlasts changes of them */
  BD_PERF_CHANGE_NAME,
  BD_PERF_CHANGE_EXEC, /* also names the thread */
  BD_PERF_CHANGE_FORK,
} BdPerfChangeKind;

typedef enum
{
  BD_PERF_MAP_ANONYMOUS = 1 << 0,
  BD_PERF_MAP_ABSOLUTE = 1 << 1, /* its symbols have run-time addresses */
  BD_PERF_MAP_UNTIMED = 1 << 2,  /* it is not known which of overlapping loads was there when */
} BdPerfMapFlags;

typedef struct
{
  BdPerfChangeKind kind;
  gint64 time_ns;
  gint32 pid;
  gint32 tid;
  BdStringId name; /* of the file, the code or the thread */

  /* Of a mapping or a load. */
  guint64 start;
  guint64 size;
  guint64 file_offset;
  BdStringId build_id;
  guint32 file; /* its number in BdPerfEvidence; 0 for anonymous memory */
  BdPerfMapFlags flags;

  /* Of a fork. */
  gint32 parent_pid;
  gint32 parent_tid;
  gboolean inherits_mappings;
} BdPerfChange;

/* @allocator must outlive the result. */
BdPerfProcesses *bd_perf_processes_new (BdAllocator *allocator);
void bd_perf_processes_free (BdPerfProcesses *self);

/* In any order of time; of changes at one time, the last to be added is the latest. */
void bd_perf_processes_add (BdPerfProcesses *self, const BdPerfChange *change);

/* Call it once, after the last change and before the functions below. */
void bd_perf_processes_seal (BdPerfProcesses *self);

BdPerfEpoch bd_perf_processes_find_epoch (const BdPerfProcesses *self, gint64 pid, gint64 time_ns);

/* These return NULL if nothing is there. */
const BdPerfChange *
bd_perf_processes_find_mapping (const BdPerfProcesses *self, BdPerfEpoch epoch, guint64 address);
const BdPerfChange *
bd_perf_processes_find_jit_load (const BdPerfProcesses *self, BdPerfEpoch epoch, guint64 address);

/* Returns the thread's last name, or 0. */
BdStringId bd_perf_processes_get_thread_name (const BdPerfProcesses *self, gint64 pid, gint64 tid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPerfProcesses, bd_perf_processes_free)
