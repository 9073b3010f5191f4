#pragma once

#include "cli/bd-invocation.h"

/* A batch: `convert` for many files at once, into one folder. */
typedef struct
{
  const char *folder;
  BdExportOptions format;
  guint n_jobs;   /* files at a time; 0 for as many as there are processors */
  gboolean force; /* also convert what is up to date */
} BdBatchOptions;

/* Converts the invocation's files and folders, and prints a summary. A file that fails is reported
 * at once, and fails the whole once the rest are done.
 */
gboolean
bd_batch_run (const BdInvocation *invocation, const BdBatchOptions *options, GError **error);
