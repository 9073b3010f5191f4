#pragma once

#include "formats/pprof/bd-pprof-document.h"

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
