#pragma once

#include "formats/firefox/writer/bd-firefox-writer.h"

/* Writes the `backdraft` key, which formats/saved/bd-saved-format.h lays out. */

/* Has the profile find its side tables, and marks the stacks that they refer to. The functions
 * below need this to have succeeded.
 */
gboolean bd_saved_mark_side_stacks (BdFirefoxWriter *writer, GError **error);

/* Marks the strings that the key refers to. The writer's reach must be sealed. */
void bd_saved_mark_strings (BdFirefoxWriter *writer);

/* Adds the key's texts that are not among those strings, which must be sealed. */
void bd_saved_add_texts (BdFirefoxWriter *writer, BdAllocator *allocator);

/* The members of the key's top level. */
void
bd_saved_write_profile (const BdFirefoxWriter *writer, BdJsonWriter *json, BdAllocator *allocator);

/* The elements that a track or a counter adds to `threads`, `series` and `counters`. */
void bd_saved_write_thread (const BdFirefoxWriter *writer,
                            BdJsonWriter *json,
                            BdTrackIndex index,
                            BdAllocator *allocator);
void bd_saved_write_series (const BdFirefoxWriter *writer, BdJsonWriter *json, BdTrackIndex index);
void bd_saved_write_counter (const BdFirefoxWriter *writer,
                             BdJsonWriter *json,
                             const BdCounter *counter);
