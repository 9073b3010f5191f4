#pragma once

#include "cli/bd-command.h"
#include "edit/bd-edits.h"
#include "formats/bd-export.h"

/* What `convert` does for one output, alone or in a batch. */
typedef struct
{
  const BdInvocation *invocation;
  BdExportOptions options; /* the metric is chosen for each profile */
  BdEdits edits;           /* and so is the query */
} BdConversion;

/* Reads the NULL-terminated @inputs and writes @path, which is "-" for standard output. @loss gets
 * a sentence on what the format could not hold, or NULL. Several may run at once.
 */
gboolean bd_conversion_run (const BdConversion *self,
                            const char *const *inputs,
                            const char *path,
                            char **loss,
                            GError **error);
