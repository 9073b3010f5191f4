#pragma once

#include "base/bd-interner.h"
#include "formats/common/bd-pending-stacks.h"
#include "io/bd-input.h"

/* The tables of a pprof file. They may come in any order and refer to each other by id, so nothing
 * is resolved until all are read. Names are indexes for bd_pprof_document_get_string().
 */
typedef enum
{
  BD_PPROF_SAMPLE_TYPE = 1,
  BD_PPROF_SAMPLE = 2,
  BD_PPROF_MAPPING = 3,
  BD_PPROF_LOCATION = 4,
  BD_PPROF_FUNCTION = 5,
  BD_PPROF_STRING = 6,
  BD_PPROF_DROP_FRAMES = 7,
  BD_PPROF_KEEP_FRAMES = 8,
  BD_PPROF_DURATION = 10,
  BD_PPROF_PERIOD_TYPE = 11,
  BD_PPROF_PERIOD = 12,
  BD_PPROF_COMMENT = 13,
  BD_PPROF_DEFAULT_SAMPLE_TYPE = 14,
} BdPprofField;

typedef struct
{
  guint64 name;
  guint64 unit;
} BdPprofType;

typedef struct
{
  guint64 key;
  guint64 text; /* 0 if it is a number */
  gint64 number;
} BdPprofLabel;

typedef struct
{
  guint32 node; /* in BdPprofDocument.stacks */
  guint32 first_label;
  guint32 n_labels;
} BdPprofSample;

typedef struct
{
  guint64 start;
  guint64 limit;
  guint64 file_offset;
  guint64 path;
  guint64 build_id;
} BdPprofMapping;

typedef struct
{
  guint64 function_id;
  guint32 line;
} BdPprofLine;

typedef struct
{
  guint64 mapping_id;
  guint64 address;
  guint32 first_line; /* the innermost inlined function comes first */
  guint32 n_lines;
} BdPprofLocation;

typedef struct
{
  guint64 name;
  guint64 system_name;
  guint64 file;
  guint32 line;
} BdPprofFunction;

typedef struct
{
  BdInput *input;
  BdAllocator *allocator;

  BD_COLUMN (BdPprofType) types;
  BD_COLUMN (BdPprofSample) samples;
  BD_COLUMN (gint64) values; /* for each sample, one of each type */
  BD_COLUMN (BdPprofLabel) labels;
  BD_COLUMN (BdPprofMapping) mappings;
  BD_COLUMN (BdPprofLocation) locations;
  BD_COLUMN (BdPprofLine) lines;
  BD_COLUMN (BdPprofFunction) functions;
  BdPendingStacks stacks; /* of location ids */

  BdPprofType period_type;
  gint64 period;
  guint64 default_type_name;
  guint64 drop_frames; /* a regular expression, as is the next */
  guint64 keep_frames;
  gint64 duration_ns;

  /* private */
  BdIdMap rows; /* by table and id */
  BdInterner texts;
  BdIndexColumn strings; /* in @texts */
  guint32 values_per_sample;
  guint32 n_empty_strings;
  gboolean has_repeated_id;
  gboolean has_uneven_values;
} BdPprofDocument;

/* Reads all of @input into a zeroed document. Returns FALSE after a failure. */
gboolean bd_pprof_document_read (BdPprofDocument *self, BdInput *input, BdAllocator *allocator);

/* These fail the input if the file lacks the entry, and give the empty slice or BD_NONE. A string
 * is NUL-terminated, and lives as long as the document.
 */
BdSlice bd_pprof_document_get_string (const BdPprofDocument *self, guint64 index);
guint32 bd_pprof_document_find_row (const BdPprofDocument *self, BdPprofField table, guint64 id);

void bd_pprof_document_clear (BdPprofDocument *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdPprofDocument, bd_pprof_document_clear)
