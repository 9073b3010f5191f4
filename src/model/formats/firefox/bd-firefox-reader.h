#pragma once

#include "formats/firefox/bd-json-slabs.h"
#include "io/json/bd-json-offload.h"
#include "profile/bd-builder.h"

typedef struct BdFirefoxPart BdFirefoxPart;

/* Walks a Firefox profile's JSON, and hides where a value is stored: in place, in a slab, or as
 * JSON inside a string, which the oldest versions do.
 */
typedef struct
{
  BdJson *json; /* changes while a value that is stored apart is read */
  BdBuilder *builder;
  BdAllocator *allocator;
  BdJsonSlabs *slabs;     /* NULL for plain JSON */
  BdJsonOffload *offload; /* NULL for slabs, which one thread reads */

  /* private */
  BdFirefoxPart *part; /* the innermost value that is stored apart, or NULL */
  guint depth;
  gboolean is_empty; /* the container that was just entered is null or faulty */
} BdFirefoxReader;

/* These loop over the next value, in which null counts as empty. The body consumes one value from
 * BdFirefoxReader.json, and must not leave the loop.
 */
#define BD_FOR_EACH_MEMBER(key, reader)                                                            \
  for (BdSlice key = (bd_firefox_enter (reader, BD_JSON_OBJECT), BD_SLICE_EMPTY);                  \
       bd_firefox_next (reader, &key);)
#define BD_FOR_EACH_ELEMENT(reader)                                                                \
  for (bd_firefox_enter (reader, BD_JSON_ARRAY); bd_firefox_next (reader, NULL);)

void bd_firefox_enter (BdFirefoxReader *self, BdJsonKind kind);
gboolean bd_firefox_next (BdFirefoxReader *self, BdSlice *key);

/* Reads a string, or a number as it is written, into the builder. */
BdStringId bd_firefox_read_string (BdFirefoxReader *self);

/* Like that, but a whole number gives its plain digits, even if it is written as 4096.0. */
BdStringId bd_firefox_read_id (BdFirefoxReader *self);

/* The next loop reads all of a slab, or of a text from bd_firefox_copy_text(), in place of the
 * file's next value. Its failure is passed on.
 */
void bd_firefox_take_input (BdFirefoxReader *self, BdInput *input);
void bd_firefox_take_text (BdFirefoxReader *self, BdSlice copy);

/* If the next value refers to a slab, consumes it and returns a window on that slab. */
BdInput *bd_firefox_open_reference (BdFirefoxReader *self, BdSlabType *type);

/* Gives a padded copy of @text, whose data is NULL when memory has run out. */
BdSlice bd_firefox_copy_text (BdAllocator *allocator, BdSlice text);

/* Returns the digits of the id of a window or tab, or 0 for what is no such id. */
BdStringId bd_firefox_add_window_id (BdBuilder *builder, double id);

/* Adds the string or number at @key of @object. Anything else gives 0. */
BdStringId bd_firefox_add_member (BdBuilder *builder, BdSlice object, const char *key);
