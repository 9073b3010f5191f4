#pragma once

#include "io/bd-splicer.h"
#include "profile/bd-profile.h"

/* An exporter writes a profile in one format. It cuts the file into parts, which workers fill at
 * the same time and a splicer puts in order.
 */

/* What a format can hold beside stacks and their weights in one metric. */
typedef enum
{
  BD_HOLDS_METRICS = 1 << 0, /* all of them */
  BD_HOLDS_THREADS = 1 << 1,
  BD_HOLDS_TIMES = 1 << 2,
  BD_HOLDS_EVENTS = 1 << 3, /* markers, spans, counters and all that is found in them */
  BD_HOLDS_FILES = 1 << 4,
  BD_HOLDS_LIBRARIES = 1 << 5,
  BD_HOLDS_FRACTIONS = 1 << 6,
  BD_HOLDS_NEGATIVES = 1 << 7, /* without this, a signed metric is refused */
  BD_HOLDS_CLASSES = 1 << 8,
  BD_HOLDS_CATEGORIES = 1 << 9, /* and which samples are idle */
  BD_HOLDS_HEAP = 1 << 10,

  BD_HOLDS_ALL = (1 << 11) - 1,
} BdHolds;

typedef struct
{
  const BdProfile *profile;
  BdMetricIndex metric; /* the only one that is written, or the one that viewers show first */
  BdSplicer *splicer;
  guint n_threads;
} BdExportJob;

typedef struct
{
  const char *id;     /* as `convert --to` takes it */
  const char *title;  /* marked with N_() */
  const char *suffix; /* usual for the format, with its dot and before that of any compression */
  BdCompression usual_compression;
  BdHolds holds;

  /* Adds the whole file to the job's splicer, which reports the failures of parts by itself. */
  gboolean (*write) (const BdExportJob *job, GError **error);
} BdExporter;

extern const BdExporter bd_firefox_exporter;
extern const BdExporter bd_pprof_exporter;
extern const BdExporter bd_speedscope_exporter;
extern const BdExporter bd_folded_exporter;
