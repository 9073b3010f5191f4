#include "symbols/bd-refusal.h"

void
bd_refusal_merge (BdRefusal *self, const BdRefusal *other)
{
  if (other->kind <= self->kind)
    return;

  bd_diagnostic_free (self->reason);
  *self = (BdRefusal){ other->kind, bd_diagnostic_copy (other->reason) };
}

void
bd_refusal_add_other_build (BdRefusal *self,
                            const BdSymbolFile *file,
                            const char *found_id,
                            const char *recorded_id)
{
  g_autofree char *label = bd_symbol_file_dup_label (file);
  g_autoptr (BdDiagnostic) reason =
      *found_id != '\0' ? bd_diagnostic_new (BD_REASON_OTHER_BUILD_ID, label, found_id, recorded_id)
                        : bd_diagnostic_new (BD_REASON_NO_BUILD_ID, label, recorded_id);

  bd_refusal_merge (self, &(BdRefusal){ BD_REFUSAL_OTHER_BUILD, reason });
}

void
bd_refusal_add_error (BdRefusal *self, const BdSymbolFile *file, const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return;

  g_autofree char *label = bd_symbol_file_dup_label (file);
  g_autoptr (BdDiagnostic) reason =
      bd_diagnostic_new (BD_REASON_FILE_UNREADABLE, label, error->message);

  bd_refusal_merge (self, &(BdRefusal){ BD_REFUSAL_BROKEN, reason });
}

void
bd_refusal_clear (BdRefusal *self)
{
  g_clear_pointer (&self->reason, bd_diagnostic_free);
  self->kind = BD_REFUSAL_NONE;
}
