#include "profile/bd-builder-cancel.h"

#include "profile/bd-builder-private.h"

void
bd_builder_set_cancellable (BdBuilder *self, GCancellable *cancellable)
{
  self->cancellable = cancellable;
}

gboolean
bd_builder_should_stop (BdBuilder *self)
{
  return bd_allocator_failed (&self->allocator) ||
         g_cancellable_set_error_if_cancelled (self->cancellable, &self->allocator.error);
}
