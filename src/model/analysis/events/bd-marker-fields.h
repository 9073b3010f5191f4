#pragma once

#include "io/json/bd-json-leaves.h"
#include "profile/bd-marker-ref.h"

/* The fields of a marker: its payload as labelled values for people to read. */

/* One value of a marker's payload. All texts are plain UTF-8. */
typedef struct
{
  char *key;          /* dotted, as in "data.url" */
  char *label;        /* the schema's, or else from the key */
  char *value;        /* as the file has it, with a string index looked up */
  char *text;         /* for people, in the schema's format and the locale */
  gboolean is_string; /* otherwise @value is JSON */
  guint32 rank;       /* its place in the schema, or BD_NONE */
} BdField;

/* Returns the BdFields of a marker on @track: first those of its schema in that order, then all
 * others as the file has them.
 */
GArray *bd_marker_list_fields (const BdMarker *self, const BdProfile *profile, BdTrackIndex track);

/* One line on what sets this marker apart from others of its name: the schema's label for tables,
 * or else the first fields. It may be empty. Free it with g_free().
 */
char *bd_marker_describe (const BdMarker *self, const BdProfile *profile, BdTrackIndex track);

/* "12 ms"; "≥ 12 ms" when an end is missing; empty for an instant. Free it with g_free(). */
char *bd_marker_format_duration (const BdMarker *self);

/* Returns the schema's entry for @key in markers of @type, or NULL. */
const BdMarkerField *
bd_marker_field_find (const BdProfile *profile, BdStringId type, const char *key);

/* Returns the string that @leaf is the index of, or BD_NONE if it stands for itself. @self may be
 * NULL.
 */
BdStringId
bd_marker_field_resolve (const BdMarkerField *self, const BdTrack *track, const BdJsonLeaf *leaf);
