#include "config.h"

#include "symbols/bd-refusal.h"

#include <glib/gi18n.h>

void
bd_refusal_merge (BdRefusal *self, const BdRefusal *other)
{
  if (other->kind <= self->kind)
    return;

  g_free (self->sentence);
  *self = (BdRefusal){ other->kind, g_utf8_make_valid (other->sentence, -1) };
}

void
bd_refusal_add_other_build (BdRefusal *self,
                            const BdSymbolFile *file,
                            const char *found_id,
                            const char *recorded_id)
{
  g_autofree char *label = bd_symbol_file_dup_label (file);
  g_autofree char *sentence =
      *found_id != '\0'
          /* Translators: a file, and two build ids. */
          ? g_strdup_printf (_ ("%s is another build: its build id is %s, but %s was recorded."),
                             label, found_id, recorded_id)
          : g_strdup_printf (_ ("%s is another build: it has no build id, but %s was recorded."),
                             label, recorded_id);

  bd_refusal_merge (self, &(BdRefusal){ BD_REFUSAL_OTHER_BUILD, sentence });
}

void
bd_refusal_add_error (BdRefusal *self, const BdSymbolFile *file, const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return;

  g_autofree char *label = bd_symbol_file_dup_label (file);
  /* Translators: a file, and the cause. */
  g_autofree char *sentence = g_strdup_printf (_ ("%s cannot be read: %s."), label, error->message);

  bd_refusal_merge (self, &(BdRefusal){ BD_REFUSAL_BROKEN, sentence });
}

void
bd_refusal_clear (BdRefusal *self)
{
  g_clear_pointer (&self->sentence, g_free);
  self->kind = BD_REFUSAL_NONE;
}
