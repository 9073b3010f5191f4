#pragma once

#include "cli/bd-loading.h"
#include "formats/bd-export.h"

/* The plan of a batch: which inputs it converts, and the name of the output of each. */
typedef struct
{
  char *input;
  char *name;    /* of the output, below the output folder */
  GError *error; /* why it cannot be tried, or NULL */
} BdBatchItem;

/* Returns a BdBatchItem for each file of @operands, and for each profile in the folders and
 * archives among them, in a repeatable order. It warns of all else that these hold. No two items
 * have the same output, and none that can be tried writes an input.
 */
GPtrArray *bd_batch_plan (const char *const *operands,
                          const BdLoadSettings *load,
                          const char *folder,
                          const BdExportOptions *options,
                          GError **error);

/* Returns the sorted names in the folder at @path. */
GPtrArray *bd_batch_list_folder (const char *path, GError **error);

/* Returns text that is the same for all names of a file, or NULL if there is none at @path. */
char *bd_batch_identify (const char *path);
