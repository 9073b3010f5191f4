#pragma once

#include "profile/bd-builder.h"

/* Code that lies in no file: the kernel's, and a JIT compiler's. An importer leaves it for
 * symbolication as frames with BD_ADDRESS_ABSOLUTE, whose functions have BD_FUNCTION_UNRESOLVED and
 * one of the libraries below. Code in a file has BD_ADDRESS_FILE_OFFSET or BD_ADDRESS_RELATIVE.
 */

#define BD_KERNEL_LIBRARY_NAME "[kernel.kallsyms]"
#define BD_JIT_LIBRARY_NAME "[jit]"

/* Where a symbol of the kernel lay during the recording. The kernel moves at each boot, and this
 * lets a kallsyms copy from another boot be moved to match.
 */
typedef struct
{
  guint64 address;
  char symbol[];
} BdKernelAnchor;

/* Serves the kernel's modules too. @build_id may be empty. */
BdLibraryIndex bd_runtime_code_add_kernel (BdBuilder *builder, const char *build_id);

/* perf gives both in the mapping `[kernel.kallsyms]_text`: the end of its name, and its offset. */
void bd_runtime_code_set_kernel_anchor (BdBuilder *builder, const char *symbol, guint64 address);

/* Returns NULL if the recording has none. */
const BdKernelAnchor *bd_runtime_code_get_kernel_anchor (const BdProfile *profile);

/* The anonymous code of one process, which its `perf-PID.map` names. */
BdLibraryIndex bd_runtime_code_add_jit (BdBuilder *builder, guint32 pid);
