#include "profile/bd-builder-split.h"

#include "profile/bd-builder-private.h"

static void
move_payloads (BdBuilder *to, BdBuilder *from)
{
  to->payloads = from->payloads;
  memset (&from->payloads, 0, sizeof from->payloads);
}

BdBuilder *
bd_builder_split (BdBuilder *self)
{
  BdBuilder *side = bd_builder_new ();

  move_payloads (side, self);
  return side;
}

void
bd_builder_rejoin (BdBuilder *self, BdBuilder *side, BdIndexColumn *strings)
{
  move_payloads (self, side);
  if (bd_allocator_failed (&side->allocator))
    bd_allocator_fail (&self->allocator, side->allocator.error->message);

  for (BdStringId id = 0; id < bd_interner_get_size (&side->profile->strings); id++)
    bd_column_append (&self->allocator, strings,
                      bd_builder_add_slice (self, bd_builder_get_string (side, id)));

  bd_builder_free (side);
}
