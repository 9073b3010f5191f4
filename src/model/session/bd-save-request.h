#pragma once

#include "formats/bd-export.h"
#include "session/bd-open-request.h"

/* The request to write a profile: the window's Save and Export, and each output of `convert`. */
typedef struct
{
  /* What is written: a profile that is on show, in its query's metric, or else what an open request
   * makes. That request is borrowed, and runs only once the file is known to be writable.
   */
  BdJobInput *shown;
  const BdOpenRequest *open;

  char *path;
  GStrv inputs;            /* the files that @path must not be */
  BdExportOptions options; /* its metric plays no part */

  /* Borrowed. It is written to instead of @path, and its owner reports if that fails. */
  BdOutput *output;
} BdSaveRequest;

void bd_save_request_free (BdSaveRequest *self);

/* Returns a sentence on what the format could not hold, which is empty if it held everything. */
char *bd_save_request_run (const BdSaveRequest *self, GCancellable *cancellable, GError **error);
