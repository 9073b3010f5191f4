#pragma once

#include "cli/bd-loading.h"
#include "cli/bd-query-options.h"
#include "io/bd-output-file.h"

/* What a command is asked to do, and where its answer goes. */
typedef struct
{
  GStrv words; /* all arguments, as they were typed */
  GStrv files;
  guint n_files;
  BdLoadSettings load;
  BdQueryOptions query;
  gboolean json;

  BdOutput *output; /* standard output; the caller flushes it and reports a failure */

  /* A command sets this when a check that the user asked for fails. */
  gboolean gate_failed;
} BdInvocation;

/* Loads the first file into @profile, and returns the query that the options put to it. @profile
 * may be set even if that fails.
 */
BdQuery *bd_invocation_load (const BdInvocation *self, BdProfile **profile, GError **error);

/* Refuses a @path that is among the NULL-terminated @inputs, or that an option names as one. */
BdOutputFile *bd_invocation_create_file (const BdInvocation *self,
                                         const char *path,
                                         const char *const *inputs,
                                         GError **error);

void bd_invocation_clear (BdInvocation *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdInvocation, bd_invocation_clear)
