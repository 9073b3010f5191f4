#pragma once

#include "formats/common/bd-range-index.h"
#include "formats/firefox/bd-firefox-table.h"

/* A Firefox profile as columns that still hold the file's own indexes.
 *
 * Data precedes the tables that it indexes, and keys may come in any order, so nothing is resolved
 * until the file has been read. Raw and processed files of every version fill the same structs:
 * what a version lacks stays empty. Columns follow the rules of bd-firefox-table.h.
 */

typedef struct
{
  guint32 n_rows;
  BdIndexColumn frame, prefix, prefix_offset;
} BdFirefoxStackTable;

typedef struct
{
  guint32 n_rows;
  BdIndexColumn location; /* raw files have this, processed ones @func */
  BdIndexColumn func, lib, relevant_for_js, implementation, line, inline_depth;
  BdIndexColumn category, subcategory, original_location, flags;
  BdWeightColumn address, window;
} BdFirefoxFrameTable;

typedef struct
{
  guint32 n_rows;
  BdIndexColumn name, is_js, relevant_for_js, resource, file_name, source, line, column;
  BdIndexColumn original_location, flags;
} BdFirefoxFuncTable;

typedef struct
{
  BdLibrary row;
  guint64 start, end, offset; /* where it was mapped; raw files only */
} BdFirefoxLibrary;

typedef struct
{
  BD_COLUMN (BdFirefoxLibrary) rows;
  BdRangeIndex by_address; /* ranked by row */
} BdFirefoxLibraries;

/* What gives stacks their meaning. By version, each table belongs to a thread or is shared. */
typedef struct
{
  BdFirefoxStackTable stacks;
  BdFirefoxFrameTable frames;
  BdFirefoxFuncTable funcs;
  BdIndexColumn resource_name, resource_lib, resource_type;
  BdIndexColumn source_file;
  BdIndexColumn original_source, original_line, original_column;
  BdIndexColumn strings; /* of BdStringId */
  gboolean has_stacks;
  gboolean has_strings;
} BdFirefoxTables;

typedef struct
{
  guint32 n_rows;
  BdIndexColumn stack;
  BdTimeColumn time;
  BdWeightColumn weight, cpu, event_delay;
  BdFirefoxWeightType weight_type;
  gboolean are_all_timed;
} BdFirefoxSamples;

/* A null weight among others counts as 1. */
static inline double
bd_firefox_samples_get_weight (const BdFirefoxSamples *self, guint32 row)
{
  double weight = bd_cell_get_number (&self->weight, row);

  return isnan (weight) ? 1 : weight;
}

typedef struct
{
  guint32 n_rows;
  BdIndexColumn stack;
  BdTimeColumn time;
  BdWeightColumn size; /* negative for a free */
  BdWeightColumn address;
  BdIndexColumn class_name; /* of BdStringId */
} BdFirefoxAllocations;

typedef struct
{
  BdStringId name, process_name, process_type, site, pid, tid;
  gboolean is_main;
  gboolean says_if_main;
  gboolean is_private;
  guint32 user_context;
  gboolean is_whole; /* the file did not end inside it */
  guint64 offset;    /* in the file, for messages */

  gboolean has_samples;
  BdFirefoxSamples samples; /* another thread may fill it until the file has been read */
  BdTimeColumn pauses_ns;   /* when sampling was paused; processed files only */
  BdFirefoxAllocations js_allocations, native_allocations;
  BD_COLUMN (BdMarker) markers; /* name, category and stack are the file's indexes */
  guint32 n_untimed_markers;
  gint64 payload_shift_ns; /* by how much the times in payloads have been moved */

  BdFirefoxTables tables;
  BdFirefoxLibraries libraries;

  BdTrackBuilder *track; /* once it has been converted */
} BdFirefoxThread;

typedef struct
{
  BdStringId name, category;
  guint32 main_thread; /* BD_NONE in raw files */
  guint32 n_rows;
  BdTimeColumn time;
  BdWeightColumn count;
} BdFirefoxCounter;

typedef struct
{
  BdStringId name;
  guint32 first_subcategory; /* in BdFirefoxMeta.subcategories */
  guint32 n_subcategories;
} BdFirefoxCategory;

typedef struct
{
  gboolean is_whole;
  gint64 version;
  gint64 processed_version; /* 0 if absent */
  gint64 start_time_ns;     /* since the epoch; 0 if unknown */
  gint64 interval_ns;
  BdStringId product;
  BdStringId update_channel;
  BdPayloadId machine;        /* see BdProvenance */
  gboolean is_from_gecko;     /* rather than from another profiler that writes this format */
  gboolean has_configuration; /* of Gecko's profiler, whose files may lack the other sign */
  gboolean is_from_backdraft;
  gboolean time_is_bytes;
  double cpu_unit_ns; /* 0 unless CPU use is given as time */
  gboolean cpu_is_cycles;
  BD_COLUMN (BdFirefoxCategory) categories;
  BdIndexColumn subcategories;  /* of BdStringId, as in BdFrame */
  BdIndexColumn marker_schemas; /* of BdPayloadId */
} BdFirefoxMeta;

typedef struct BdFirefoxDocument BdFirefoxDocument;
typedef struct BdFirefoxStacks BdFirefoxStacks;
typedef struct BdSaved BdSaved;

/* One process of a raw file, or all of a processed one. */
typedef struct
{
  BdFirefoxDocument *document;
  BdFirefoxMeta meta;
  BdFirefoxLibraries libraries;
  BdFirefoxTables shared;
  gboolean shared_is_whole;
  BdFirefoxStacks *stacks; /* of the shared tables; NULL until they are made */
  BD_COLUMN (BdFirefoxThread *) threads;
  BD_COLUMN (BdFirefoxCounter) counters;
  BdTimeColumn pauses_ns; /* when sampling was paused; raw files only */
  BdSaved *saved;         /* the `backdraft` key, or NULL */
} BdFirefoxProcess;

struct BdFirefoxDocument
{
  BdBuilder *builder;
  BD_COLUMN (BdFirefoxProcess *) processes; /* the outermost first */
  guint32 n_threads;
};

/* Adds the next value as a process, followed by its children. */
void bd_firefox_document_read (BdFirefoxDocument *self, BdFirefoxReader *reader);
void bd_firefox_document_clear (BdFirefoxDocument *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdFirefoxDocument, bd_firefox_document_clear)

/* What to add to a process's times to have them on the outermost one's clock, as far as known. */
gint64 bd_firefox_process_get_shift (const BdFirefoxProcess *self);

/* Returns the subcategory of a row of @frames, as BdFrame has it. */
BdStringId bd_firefox_meta_get_subcategory (const BdFirefoxMeta *self,
                                            const BdFirefoxFrameTable *frames,
                                            guint32 row);

/* The parts of reading, one a file. */
void bd_firefox_meta_read (BdFirefoxMeta *self, BdFirefoxReader *reader);
void bd_firefox_meta_clear (BdFirefoxMeta *self);
void bd_firefox_libraries_read (BdFirefoxLibraries *self, BdFirefoxReader *reader);
void bd_firefox_libraries_clear (BdFirefoxLibraries *self);
void bd_firefox_tables_read_member (BdFirefoxTables *self, BdFirefoxReader *reader, BdSlice key);
void bd_firefox_tables_clear (BdFirefoxTables *self);
void bd_firefox_thread_read (BdFirefoxThread *self, BdFirefoxReader *reader);
void bd_firefox_thread_free (BdFirefoxThread *self);
void bd_firefox_thread_read_markers (BdFirefoxThread *self, BdFirefoxReader *reader);

/* Replaces each BdStringId of a thread that has been read with its item of @strings. */
void bd_firefox_thread_map_strings (BdFirefoxThread *self, const BdIndexColumn *strings);
