#pragma once

#include "base/bd-id-map.h"
#include "formats/bd-exporter.h"
#include "formats/common/bd-renumbering.h"
#include "formats/saved/bd-saved-format.h"
#include "io/json/bd-json-writer.h"

/* Shared by the files that write a Firefox processed profile. */

#define BD_MS_DECIMALS 6

/* Which series of a track fill its Firefox tables. Each may be NULL. */
typedef struct
{
  const BdSeries *samples;
  const BdSeries *cpu; /* of the same rows as @samples */
  const BdSeries *js_allocations;
  const BdSeries *native_allocations;
  const BdCounter *input_delay;
} BdThreadLayout;

/* Once it is prepared it is only read, by all threads. */
typedef struct
{
  const BdProfile *profile;
  BdThreadLayout *layouts; /* for each track */
  BdReach reach;
  BdRenumbering strings;
  BdInterner texts;    /* the rest of `stringArray`, which only the `backdraft` key refers to */
  BdRenumbering files; /* the strings that are rows of `sources` */
  BdIdMap indexed;     /* see bd_firefox_find_indexed_keys() */
  BdIndexColumn *subcategories; /* for each category: the names of those in use, but for "Other" */
  BdIdMap subcategory_indexes;  /* from a category and such a name to the file's index */
} BdFirefoxWriter;

/* Writes a column of @n_rows cells. @cell is a statement that adds that of `row`. */
#define BD_WRITE_COLUMN(json, key, n_rows, cell)                                                   \
  G_STMT_START                                                                                     \
  {                                                                                                \
    bd_json_writer_begin_array (json, key);                                                        \
    for (guint32 row = 0, n_cells = (n_rows); row < n_cells; row++)                                \
      cell;                                                                                        \
    bd_json_writer_end_array (json);                                                               \
  }                                                                                                \
  G_STMT_END

/* Writes null for BD_NONE. */
static inline void
bd_write_index (BdJsonWriter *json, guint32 index)
{
  if (index == BD_NONE)
    bd_json_writer_add_null (json, NULL);
  else
    bd_json_writer_add_uint (json, NULL, index);
}

static inline void
bd_write_string_index (const BdFirefoxWriter *self, BdJsonWriter *json, BdStringId id)
{
  bd_write_index (json, bd_renumbering_get (&self->strings, id));
}

static inline void
bd_write_stack (const BdFirefoxWriter *self, BdJsonWriter *json, BdStackIndex stack)
{
  bd_write_index (json, bd_renumbering_get (&self->reach.stacks, stack));
}

static inline void
bd_write_text (const BdFirefoxWriter *self, BdJsonWriter *json, const char *key, BdStringId id)
{
  bd_json_writer_add_slice (json, key, bd_interner_get (&self->profile->strings, id));
}

/* For the id of a window or a tab. */
static inline void
bd_write_window_id (const BdFirefoxWriter *self, BdJsonWriter *json, const char *key, BdStringId id)
{
  bd_json_writer_add_raw (json, key,
                          id != 0 ? bd_interner_get (&self->profile->strings, id)
                                  : bd_slice_from_string ("0"));
}

/* Tells whether `frameTable.address` holds the frame's. */
static inline gboolean
bd_frame_has_firefox_address (const BdFrame *frame)
{
  return frame->address_kind == BD_ADDRESS_RELATIVE && frame->address <= G_MAXINT32;
}

/* These write members of the open object. */

/* bd-firefox-write-meta.c: `meta`, `libs` and `pages`. */
void bd_firefox_write_meta (const BdFirefoxWriter *self, BdJsonWriter *json);

/* bd-firefox-write-tables.c: `shared`. */
void bd_firefox_write_tables (const BdFirefoxWriter *self, BdJsonWriter *json);

/* bd-firefox-write-thread.c: all of a thread but its markers, and `counters`. */
BdThreadLayout
bd_firefox_lay_out_thread (const BdProfile *profile, const BdTrack *track, BdMetricIndex metric);
void bd_firefox_write_thread (const BdFirefoxWriter *self,
                              BdJsonWriter *json,
                              BdTrackIndex index,
                              BdAllocator *allocator);
void bd_firefox_write_counters (const BdFirefoxWriter *self, BdJsonWriter *json);

/* bd-firefox-write-markers.c. A track's spans follow its markers in the same table. */

/* Notes each marker type with the hash of each key that indexes strings, and with 0 if it has any.
 */
void bd_firefox_find_indexed_keys (BdFirefoxWriter *self, BdAllocator *allocator);
void bd_firefox_mark_markers (BdFirefoxWriter *self, const BdTrack *track);

/* All columns but `data`. */
void bd_firefox_write_marker_columns (const BdFirefoxWriter *self,
                                      BdJsonWriter *json,
                                      const BdTrack *track);

/* Some elements of `data`, each after a comma unless it is the table's first. */
void bd_firefox_write_payloads (const BdFirefoxWriter *self,
                                BdOutput *output,
                                const BdTrack *track,
                                guint32 first,
                                guint32 end);
