#pragma once

#include "base/bd-slice.h"
#include "profile/bd-schema.h"

/* Where producers put private things that their text alone does not give away.
 *
 * These rules go by names and not by the format, because a Chromium trace keeps its events when it
 * is saved in another format or joined to another profile.
 */

/* The marker that a payload belongs to. Both are empty for any other payload. */
typedef struct
{
  BdSlice name;
  BdSlice type;
} BdPayloadOwner;

#define BD_NO_PAYLOAD_OWNER ((BdPayloadOwner){ BD_SLICE_EMPTY, BD_SLICE_EMPTY })

/* For a field of a marker schema. */
BdTextKind bd_private_fields_classify_format (BdSlice format);

/* For the value of @key, at any depth of a payload. */
BdTextKind bd_private_fields_classify_key (BdPayloadOwner owner, BdSlice key);

gboolean bd_private_fields_is_screenshot (BdPayloadOwner marker);

/* Returns the part of @process_name that holds titles, which is empty if it has none. */
BdSlice bd_private_fields_find_titles (BdSlice process_name);
