#pragma once

#include "formats/common/bd-range-index.h"
#include "formats/common/bd-runtime-log.h"
#include "formats/nettrace/bd-nettrace-stream.h"

/* Which method lay at each address of a .NET process. Most are named only by the rundown at the end
 * of the trace, so stacks are resolved once all of it is read.
 *
 * The runtime frees the code of dynamic methods and uses their addresses again. If it loaded A at
 * an address at time 10 and B at 30, a sample there at 20 is in A, although the rundown says B.
 */

typedef struct
{
  gint64 load_ns; /* G_MININT64 if the event does not tell */
  guint64 start;
  guint32 size;
  BdStringId name;
  guint64 module_id;
  BdFrameIndex frame; /* BD_NONE until it is needed */
} BdNettraceMethod;

typedef struct
{
  BdStackIndex stack;
  guint64 address;
  gboolean is_truncated;
  gboolean depends_on_time;
} BdNettraceNode;

/* Set the first three fields, and zero the rest. */
typedef struct
{
  BdBuilder *builder;
  BdRuntimeLog *log;
  BdPendingStacks *stacks;

  /* private */
  BD_COLUMN (BdNettraceMethod) methods;
  BdIdMap libraries; /* by module id */
  BdRangeIndex ranges;
  BD_COLUMN (BdNettraceNode) nodes;
  BdIndexColumn path;
} BdNettraceCode;

/* Both take an event of the runtime or of the rundown. @text is scratch. */
void bd_nettrace_code_add_method (BdNettraceCode *self,
                                  const BdNettraceEvent *event,
                                  gboolean is_load,
                                  GString *text);
void
bd_nettrace_code_add_module (BdNettraceCode *self, const BdNettraceEvent *event, GString *text);

/* Call it once, after the last method and before the first stack is asked for. */
void bd_nettrace_code_seal (BdNettraceCode *self);

/* Returns BD_NONE for BD_NONE. If the stack is truncated, the log counts that. */
BdStackIndex bd_nettrace_code_get_stack (BdNettraceCode *self, guint32 node, gint64 time_ns);

void bd_nettrace_code_clear (BdNettraceCode *self);
