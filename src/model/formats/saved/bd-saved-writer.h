#pragma once

#include "formats/firefox/writer/bd-firefox-writer.h"

/* Writes the `backdraft` key, which formats/saved/bd-saved-format.h lays out. */

/* Has the profile find its side tables, and marks the stacks that they refer to. The functions
 * below need this to have succeeded.
 */
void bd_saved_mark_side_stacks (BdFirefoxWriter *writer, BdAllocator *allocator);

typedef struct BdSavedTable BdSavedTable;

/* The tables at the key's top level. It starts zeroed. */
typedef struct
{
  BD_COLUMN (BdSavedTable) tables;

  /* The rows that the profile does not have in this form. */
  BdSavedProfile profile;
  BD_COLUMN (BdSavedFrame) frames;
  BD_COLUMN (BdSavedSchema) schemas;
  BD_COLUMN (const char *) names;
} BdSavedTop;

/* The writer's reach must be sealed. This marks the strings that the key refers to, seals the
 * strings, and adds the key's texts that are not among them.
 */
void bd_saved_top_init (BdSavedTop *self, BdFirefoxWriter *writer, BdAllocator *allocator);
void bd_saved_top_clear (BdSavedTop *self);
void bd_saved_top_write (const BdSavedTop *self, const BdFirefoxWriter *writer, BdJsonWriter *json);

/* The elements that a track or a counter adds to `threads`, `series` and `counters`. */
void bd_saved_write_thread (const BdFirefoxWriter *writer,
                            BdJsonWriter *json,
                            BdTrackIndex index,
                            BdAllocator *allocator);
void bd_saved_write_series (const BdFirefoxWriter *writer, BdJsonWriter *json, BdTrackIndex index);
void bd_saved_write_counter (const BdFirefoxWriter *writer,
                             BdJsonWriter *json,
                             const BdCounter *counter);
