#pragma once

#include <gio/gio.h>

#include "profile/bd-builder.h"

/* Reading stops when it is cancelled, but much of a large load comes after it. There, cancelling is
 * a failure of the builder's allocator, which every step is prepared for.
 */

/* Borrows @cancellable, which may be NULL. */
void bd_builder_set_cancellable (BdBuilder *self, GCancellable *cancellable);

/* Call this between long steps. Tells whether the allocator has failed, as it does here with
 * G_IO_ERROR_CANCELLED.
 */
gboolean bd_builder_should_stop (BdBuilder *self);
