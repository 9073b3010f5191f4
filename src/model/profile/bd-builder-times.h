#pragma once

#include "profile/bd-builder.h"

/* For a profile whose range is known already: makes it end no earlier than @end_ns. Unlike
 * bd_builder_include_time(), this does not prolong the spans and markers that are still open.
 */
void bd_builder_set_end (BdBuilder *self, gint64 end_ns);
