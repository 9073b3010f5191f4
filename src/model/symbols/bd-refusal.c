#include "symbols/bd-refusal.h"

static int
rate (const BdDiagnostic *reason)
{
  return reason != NULL ? 1 + bd_diagnostic_is (reason, BD_REASON_FILE_UNREADABLE) : 0;
}

void
bd_refusal_add (BdDiagnostic **refusal, BdDiagnostic *reason)
{
  BdDiagnostic *kept = rate (reason) > rate (*refusal) ? reason : *refusal;

  bd_diagnostic_free (kept == reason ? *refusal : reason);
  *refusal = kept;
}

void
bd_refusal_add_other_build (BdDiagnostic **refusal,
                            const BdSymbolFile *file,
                            const char *found_id,
                            const char *recorded_id)
{
  bd_refusal_add (
      refusal,
      *found_id != '\0'
          ? bd_diagnostic_new (BD_REASON_OTHER_BUILD_ID, file->label, found_id, recorded_id)
          : bd_diagnostic_new (BD_REASON_NO_BUILD_ID, file->label, recorded_id));
}

void
bd_refusal_add_error (BdDiagnostic **refusal, const BdSymbolFile *file, const GError *error)
{
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    bd_refusal_add (refusal,
                    bd_diagnostic_new (BD_REASON_FILE_UNREADABLE, file->label, error->message));
}
