#pragma once

#include "base/bd-slice.h"

/* Where producers put private things that their text alone does not give away.
 *
 * These rules go by names and not by the format, because a Chromium trace keeps its events when it
 * is saved in another format or joined to another profile.
 */

/* What is known of a text from the place where it stands. */
typedef enum
{
  BD_TEXT_FREE,         /* it may have URLs and paths anywhere in it */
  BD_TEXT_NAME,         /* it may also be named after the last part of one */
  BD_TEXT_PROCESS_NAME, /* it may also hold the titles of pages */
  BD_TEXT_VALUE,        /* all of it is a URL or a path if it starts with one */
  BD_TEXT_MAYBE_PATH,   /* all of it is a path if it has a separator */
  BD_TEXT_FILE_NAME,    /* all of it is the path, the URL or the bare name of a file */
  BD_TEXT_URL,          /* all of it is a URL, which may be relative */
  BD_TEXT_PRIVATE_PATH, /* all of it is a path that any stripping removes */
  BD_TEXT_TITLE,        /* any stripping removes it, here and wherever else it stands */
  BD_TEXT_CONTENT,      /* any stripping removes it here */
} BdTextKind;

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
