#pragma once

#include "analysis/backtrack/bd-critical-path-packets.h"

/* Backtrack's results in words. An id is for options and JSON; a title is translated. */

const char *bd_segment_kind_get_id (BdSegmentKind kind);
const char *bd_segment_kind_get_title (BdSegmentKind kind);

/* That of its kind, but it does not call a wait a lock where no stack shows one. */
const char *bd_segment_get_title (const BdSegment *segment);
const char *bd_objective_kind_get_id (BdObjectiveKind kind);
const char *bd_objective_kind_get_title (BdObjectiveKind kind);

/* The task's name, or else a word for a task that has none. @task may be BD_NONE. */
const char *bd_task_get_title (const BdCausalGraph *graph, BdTaskIndex task);

/* The objective's name, or a word for a point that the user chose. */
const char *bd_objective_get_title (const BdObjective *self, const BdCausalGraph *graph);

/* The answer in one sentence of plain text: how long it took, on what most, and what was in the
 * way. With @packets, which may be NULL, more sentences split the time on the network.
 */
char *bd_critical_path_dup_answer (const BdCriticalPath *self,
                                   const BdCausalGraph *graph,
                                   const BdPacketLog *packets);

/* Says why the origin is unknown and what would supply it. Returns NULL if nothing is amiss. */
BdDiagnostic *bd_critical_path_dup_warning (const BdCriticalPath *self, const BdCausalGraph *graph);
