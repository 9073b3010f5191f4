#pragma once

#include "formats/pprof/bd-pprof-document.h"

/* The steps that turn a pprof document into a profile: labels, metrics, pruning and stacks. */

/* Past this many sets of labels they are ids of requests or the like, and make no useful tracks. */
#define BD_PPROF_MAX_LABEL_SETS 1000

/* What a sample's labels say. pprof gives them no meaning, so this goes by the usual keys. */
typedef struct
{
  BdStringId pid;
  BdStringId tid;
  BdStringId process_name;
  BdStringId thread_name;
  BdStringId object_class;
  BdStringId others;    /* the remaining text labels, as "key=value, key=value" in order of key */
  gint64 time_ns;       /* BD_TIME_NEVER if there is none */
  gboolean is_baseline; /* it is one of those that `pprof -diff_base` subtracted */
} BdPprofContext;

/* Returns one for each sample, for g_free(), or NULL if there are none or after a failure. If the
 * file names threads, or has too many sets of other labels, BdPprofContext.others stays empty.
 */
BdPprofContext *bd_pprof_labels_interpret (BdPprofDocument *document, BdBuilder *builder);

#define BD_PPROF_MAX_TYPES 256

typedef struct
{
  BdMetricIndex metric;
  double scale; /* from the file's unit to the metric's */
} BdPprofMetric;

/* Adds a metric of its own for each sample type, and sets the default one and the interval. Returns
 * them in the order of the types, for g_free(), or NULL if there are none or after a failure.
 */
BdPprofMetric *bd_pprof_metrics_add (const BdPprofDocument *document, BdBuilder *builder);

/* A pprof file can name the frames that are of no interest, such as those of the allocator, with
 * two regular expressions: `drop_frames`, and `keep_frames` for the exceptions.
 *
 * Returns a flag for each of the document's functions, for g_free(). Returns NULL if the file drops
 * nothing, or with a warning if an expression is bad or takes too long.
 */
guint8 *bd_pprof_find_dropped_functions (const BdPprofDocument *document, BdBuilder *builder);

/* Adds the document's libraries, functions and frames, and resolves BdPprofDocument.stacks. */
void bd_pprof_stacks_resolve (BdPprofDocument *document, BdBuilder *builder);
