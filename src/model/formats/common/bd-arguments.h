#pragma once

#include "profile/bd-builder.h"

/* The typed fields of one event, for formats that do not give them as JSON.
 *
 * A decoder resets the arguments and adds the fields. Whatever interprets the event while the file
 * loads reads them back as they are, with nothing to parse. Only bd_arguments_store() makes JSON of
 * them, as the payload that the profile keeps.
 *
 * Keys and texts are copied. A key is never empty, except in an array. A failure is that of the
 * builder's allocator.
 */
typedef struct BdArguments BdArguments;

/* @builder must outlive the result. */
BdArguments *bd_arguments_new (BdBuilder *builder);
void bd_arguments_free (BdArguments *self);

/* Forgets all fields, and returns @self. */
BdArguments *bd_arguments_reset (BdArguments *self);

void bd_arguments_add_int (BdArguments *self, BdSlice key, gint64 value);
void bd_arguments_add_uint (BdArguments *self, BdSlice key, guint64 value);
void bd_arguments_add_double (BdArguments *self, BdSlice key, double value);
void bd_arguments_add_boolean (BdArguments *self, BdSlice key, gboolean value);

/* @text may be any bytes. The payload has what is not UTF-8 replaced. */
void bd_arguments_add_text (BdArguments *self, BdSlice key, BdSlice text);

/* The values between these two calls are the array's items, and their keys are empty. */
void bd_arguments_begin_array (BdArguments *self, BdSlice key);
void bd_arguments_end_array (BdArguments *self);

/* The fields between these two calls are the members of an object. */
void bd_arguments_begin_object (BdArguments *self, BdSlice key);
void bd_arguments_end_object (BdArguments *self);

/* These find the first field with @key. @self may be NULL, which has no fields. A field that is
 * absent or of another type gives @fallback, or the empty slice. A text lasts until the next
 * change.
 */
gint64 bd_arguments_get_int (const BdArguments *self, const char *key, gint64 fallback);
BdSlice bd_arguments_get_text (const BdArguments *self, const char *key);

/* Adds the fields to the builder as one object. Gives 0 if there are none, or @self is NULL. */
BdPayloadId bd_arguments_store (BdArguments *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdArguments, bd_arguments_free)
