#pragma once

#include "cli/bd-loading.h"
#include "report/bd-report.h"
#include "session/bd-compare-request.h"

/* What a command is asked to do, and where its result goes. The functions below turn it into the
 * session's requests, and run those.
 */
typedef struct
{
  GStrv words; /* all arguments, as they were typed */
  GStrv files;
  guint n_files;
  BdLoadSettings load;
  BdQueryChoice query;
  guint format; /* a BdReportFormat if it was given, else BD_NONE. @report has these three later */
  gboolean json;
  char *table;
  BdProfile *profile; /* of the first file, once it is loaded */

  BdOutput *output; /* standard output; the caller flushes it and reports a failure */
  BdReport report;  /* to there; the command begins and finishes it */

  /* A command sets this when a check that the user asked for fails. */
  gboolean gate_failed;
} BdInvocation;

/* Loads the first file, and returns the query that the options put to it. */
BdQuery *bd_invocation_load (BdInvocation *self, GError **error);

/* Compares the NULL-terminated @files of each side. An archive stands for all of its profiles. The
 * caller fills in the side choices, the split and the options of @request, and still owns them.
 * A side's @symbol_places, which may be NULL, are searched before the shared ones.
 */
BdCompareResult *bd_invocation_compare (const BdInvocation *self,
                                        const GStrv files[BD_N_SIDES],
                                        const GStrv symbol_places[BD_N_SIDES],
                                        BdCompareRequest request,
                                        GError **error);

/* Refuses a @path that is among the NULL-terminated @inputs, or that an option names as one. */
BdOutputFile *bd_invocation_create_file (const BdInvocation *self,
                                         const char *path,
                                         const char *const *inputs,
                                         GError **error);

/* Ends a report in plain text with a line that says so, if @query has left a browser's own
 * processes out unasked.
 */
void
bd_invocation_note_page (const BdInvocation *self, const BdProfile *profile, const BdQuery *query);

void bd_invocation_clear (BdInvocation *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdInvocation, bd_invocation_clear)
