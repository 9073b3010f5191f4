#pragma once

#include "formats/pprof/bd-pprof-document.h"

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
