#pragma once

#include "analysis/heap/bd-heap-paths.h"

/* The words for the objects of a heap and the paths to them. Free each result with g_free(). */

/* What the file calls an object, and the label of a reference to it: "onTick", "entries" or "7".
 * These two are for programs.
 */
const char *bd_heap_get_object_name (const BdHeapGraph *graph, BdObjectIndex object);
char *bd_heap_dup_edge_name (const BdHeapGraph *graph, BdReferenceIndex reference);

/* "CacheEntry", "onTick()", "Object {id, title}", or a string in quotes. */
char *bd_heap_describe_object (const BdHeapGraph *graph, BdObjectIndex object);

/* The same for what a step leads to, which may be many objects. */
char *bd_heap_describe_target (const BdHeapGraph *graph, const BdHeapStep *step);

/* "app.js:12", where the function or the constructor is defined. It may be empty. */
char *bd_heap_describe_place (const char *file, guint32 line);

/* How the holder calls the reference: "entries", "[7]" or "captured viewState". With @varies it
 * stands for many indexes or keys.
 */
char *
bd_heap_describe_label (const BdHeapGraph *graph, BdReferenceIndex reference, gboolean varies);

/* A path as the program would write it, without the engine's own steps. An arrow stands where there
 * is no such way to write it: "ticker._events.tick[*] → onTick() → viewState". The start of a
 * long one is left out.
 */
char *bd_heap_describe_path (const BdHeapPaths *paths, const BdHeapPath *path);

/* What paths are asked for: one @object, or else the members of @group. It is empty for neither. */
char *bd_heap_describe_subject (const BdHeapSummary *summary, guint32 group, BdObjectIndex object);

/* Sentences on the whole heap, or on how it has changed. */
char *bd_heap_summary_dup_headline (const BdHeapSummary *self);

/* The part of that which says what was added and removed. It needs a base. */
char *bd_heap_summary_describe_turnover (const BdHeapSummary *self);

/* A sentence each, or NULL if there is nothing of the kind. */
char *bd_heap_summary_describe_detached (const BdHeapSummary *self);
char *bd_heap_summary_describe_duplicates (const BdHeapSummary *self);
