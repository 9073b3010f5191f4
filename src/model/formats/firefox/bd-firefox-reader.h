#pragma once

#include "formats/firefox/bd-json-slabs.h"
#include "io/json/bd-json-offload.h"
#include "profile/bd-builder.h"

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
  guint depth;
} BdFirefoxReader;

/* Each consumes one value from BdFirefoxReader.json. */
typedef void (*BdFirefoxValueFunc) (BdFirefoxReader *reader, gpointer data);
typedef void (*BdFirefoxMemberFunc) (BdFirefoxReader *reader, BdSlice key, gpointer data);

/* Null counts as empty. */
void bd_firefox_read_object (BdFirefoxReader *self, BdFirefoxMemberFunc read_member, gpointer data);
void bd_firefox_read_array (BdFirefoxReader *self, BdFirefoxValueFunc read_element, gpointer data);

/* Reads a string, or a number as it is written, into the builder. */
BdStringId bd_firefox_read_string (BdFirefoxReader *self);

/* Like that, but a whole number gives its plain digits, even if it is written as 4096.0. */
BdStringId bd_firefox_read_id (BdFirefoxReader *self);

/* Reads the JSON that the next value, a string, holds. */
void bd_firefox_read_embedded (BdFirefoxReader *self, BdFirefoxValueFunc read, gpointer data);

/* Reads all of @input as one value, and passes its failure on. */
void bd_firefox_read_input (BdFirefoxReader *self,
                            BdInput *input,
                            BdFirefoxValueFunc read,
                            gpointer data);

/* If the next value refers to a slab, consumes it and returns a window on that slab. */
BdInput *bd_firefox_open_reference (BdFirefoxReader *self, BdSlabType *type);

/* Returns a padded copy of @text for g_free(), or NULL when memory has run out. */
char *bd_firefox_copy_text (BdFirefoxReader *self, BdSlice text);

/* Returns the digits of the id of a window or tab, or 0 for what is no such id. */
BdStringId bd_firefox_add_window_id (BdBuilder *builder, double id);

/* Adds the string or number at @key of @object. Anything else gives 0. */
BdStringId bd_firefox_add_member (BdBuilder *builder, BdSlice object, const char *key);
