#include "report/wording/bd-box-labels.h"

#include "profile/bd-wording.h"

typedef struct
{
  BdInterner texts;
  guint32 *ids; /* for each function that has a subject */
} Labels;

static void
labels_free (gpointer data)
{
  Labels *self = data;

  bd_interner_clear (&self->texts);
  g_free (self->ids);
  g_free (self);
}

static gpointer
derive_labels (const BdProfile *profile, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  Labels *self = g_new0 (Labels, 1);

  self->ids = bd_allocator_new0 (&allocator, guint32, profile->n_functions);
  for (BdFunctionIndex i = 0; i < profile->n_functions && !bd_allocator_failed (&allocator); i++)
    if (profile->functions[i].flags & BD_FUNCTION_HAS_SUBJECT)
      {
        g_autofree char *subject = bd_wording_origin (profile, i);
        g_autofree char *text =
            g_strconcat (bd_profile_get_function_name (profile, i), " ", subject, NULL);

        self->ids[i] = bd_interner_add (&self->texts, &allocator, bd_slice_from_string (text));
      }

  if (!bd_allocator_check (&allocator, error))
    g_clear_pointer (&self, labels_free);

  return self;
}

const char *
bd_box_labels_get (const BdProfile *profile, BdFunctionIndex function)
{
  static const BdDerivation derivation = { derive_labels, labels_free };
  const Labels *labels = profile->functions[function].flags & BD_FUNCTION_HAS_SUBJECT
                             ? bd_profile_get_derived (profile, &derivation, NULL)
                             : NULL;

  return labels != NULL ? bd_interner_get (&labels->texts, labels->ids[function]).data
                        : bd_profile_get_function_name (profile, function);
}
