#include "config.h"

#include "formats/common/bd-inline-budget.h"

#include <glib/gi18n.h>

#define UNCHECKED_FRAMES 1000000
#define MAX_FRAMES_PER_BYTE 16

gboolean
bd_inline_budget_spend (BdInlineBudget *self, BdInput *input, guint32 n_frames)
{
  self->n_frames += n_frames;
  if (self->n_frames <= UNCHECKED_FRAMES ||
      self->n_frames / MAX_FRAMES_PER_BYTE <= bd_input_get_offset (input))
    return TRUE;

  bd_input_fail (input, BD_ERROR_TOO_LARGE,
                 _ ("inlining expands the stacks to more than %d frames for each byte of the file"),
                 MAX_FRAMES_PER_BYTE);
  return FALSE;
}
