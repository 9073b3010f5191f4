#pragma once

#include "formats/firefox/writer/bd-firefox-writer.h"
#include "profile/bd-causal-graph.h"
#include "profile/bd-gc-log.h"
#include "profile/bd-jank-log.h"
#include "profile/bd-request-log.h"

/* Writes the `backdraft` key, which formats/saved/bd-saved-format.h lays out. */

/* What the importer's hooks find in a profile, before any analysis of it. */
typedef struct
{
  const BdCausalGraph *graph;
  BdGcLog log;
  BdJanks janks;
  BdRequests requests;
  const char **names; /* of the graph, once bd_saved_add_texts() has run; empty where unused */
} BdFindings;

/* Fills a zeroed @self. */
gboolean bd_findings_collect (BdFindings *self, const BdProfile *profile, GError **error);
void bd_findings_clear (BdFindings *self);

/* Marks the strings that the key refers to. The writer's reach must be sealed. */
void bd_saved_mark_strings (BdFirefoxWriter *writer);

/* Adds the key's texts that are not among those strings, which must be sealed. */
void bd_saved_add_texts (BdFirefoxWriter *writer, BdFindings *findings, BdAllocator *allocator);

/* The members of the key's top level, in two parts. */
void
bd_saved_write_profile (const BdFirefoxWriter *writer, BdJsonWriter *json, BdAllocator *allocator);
void bd_saved_write_findings (const BdFirefoxWriter *writer,
                              BdJsonWriter *json,
                              const BdFindings *findings);

/* The elements that a track or a counter adds to `threads`, `series` and `counters`. */
void bd_saved_write_thread (const BdFirefoxWriter *writer,
                            BdJsonWriter *json,
                            BdTrackIndex index,
                            BdAllocator *allocator);
void bd_saved_write_series (const BdFirefoxWriter *writer, BdJsonWriter *json, BdTrackIndex index);
void bd_saved_write_counter (const BdFirefoxWriter *writer,
                             BdJsonWriter *json,
                             const BdCounter *counter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdFindings, bd_findings_clear)
