#pragma once

#include "formats/etl/bd-etl-stacks.h"

/* The markers of a trace, which are its events that describe themselves. An event that starts an
 * activity and the one that stops it make one marker.
 */
typedef struct BdEtlMarkers BdEtlMarkers;

/* Both must outlive the result. */
BdEtlMarkers *bd_etl_markers_new (BdEtlTasks *tasks, BdEtlStacks *stacks);
void bd_etl_markers_free (BdEtlMarkers *self);

/* Returns FALSE for an event that has no schema. */
gboolean
bd_etl_markers_read (BdEtlMarkers *self, const BdEtlEvent *event, const BdEtlHeader *header);

/* Adds the markers to their tracks, once the tasks, the code and the stacks are sealed. Returns
 * whether there were any.
 */
gboolean bd_etl_markers_commit (BdEtlMarkers *self);
