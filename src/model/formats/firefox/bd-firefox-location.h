#pragma once

#include "base/bd-slice.h"

/* The parser of locations: the strings that name frames in a raw Firefox profile. */

typedef enum
{
  BD_LOCATION_LABEL,  /* js::RunScript */
  BD_LOCATION_NATIVE, /* name (in library) + 12, or name (in library) (file:line) */
  BD_LOCATION_SCRIPT, /* name (url:line:column)[source], or url:line:column[source] */
} BdLocationKind;

/* The parts of the string that names a frame in a raw profile. Those it lacks are empty or 0. */
typedef struct
{
  BdLocationKind kind;
  BdSlice name;
  BdSlice library;
  BdSlice file;
  guint32 line;
  guint32 column;
} BdFirefoxLocation;

/* The slices point into @text. */
BdFirefoxLocation bd_firefox_location_parse (BdSlice text);

/* Tells whether all of @text is an address, such as 0x7f4b4794c749. Test this first. */
gboolean bd_firefox_location_parse_address (BdSlice text, guint64 *address);

/* Leaves out the `[source]` after a URL: that number differs between processes and runs. */
BdSlice bd_firefox_location_trim_label (BdSlice label);
