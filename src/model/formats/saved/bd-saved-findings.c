#include "formats/saved/bd-saved.h"

#include "profile/bd-causal-builder.h"
#include "profile/bd-gc-log.h"
#include "profile/bd-jank-log.h"
#include "profile/bd-request-log.h"
#include "profile/bd-stack-rewrite.h"

/* The file holds what the hooks of the first importer found. These hooks report the same again. */

#define FINDINGS_HOOK "saved-findings"

typedef struct
{
  BdSavedSection section;
  GStringChunk *texts;
  BdGcHook collection_hook;
} Findings;

static void
findings_free (gpointer data)
{
  Findings *self = data;

  bd_saved_section_clear (&self->section);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static const BdSavedSection *
get_section (const BdProfile *profile)
{
  return &((const Findings *) bd_profile_get_hook (profile, FINDINGS_HOOK))->section;
}

/* Returns the first row of a table that is not on an earlier track. */
static guint32
seek_track (const BdSavedSection *section, BdSavedTableId id, gsize offset, BdTrackIndex track)
{
  guint32 low = 0;

  for (guint32 high = section->tables[id].len; low < high;)
    {
      guint32 middle = low + (high - low) / 2;
      const char *row =
          (const char *) section->tables[id].items + middle * bd_saved_tables[id].row_size;

      if (*(const BdTrackIndex *) (gconstpointer) (row + offset) < track)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

static void
replay_collections (const BdProfile *profile, BdTrackIndex track, BdGcLog *log)
{
  const BdSavedSection *section = get_section (profile);
  const BdRange *slices = section->tables[BD_SAVED_SLICES].items;
  BD_SAVED_ROWS (const BdGc, rows, section, BD_SAVED_GCS);

  for (guint32 i = seek_track (section, BD_SAVED_GCS, offsetof (BdGc, track), track);
       i < n_rows && rows[i].track == track; i++)
    {
      BdGc row = rows[i];

      row.first_slice = log->slices.len;
      row.window_bytes = BD_BYTES_UNKNOWN;
      bd_column_extend (&log->allocator, &log->slices, slices + rows[i].first_slice, row.n_slices);
      bd_column_append (&log->allocator, &log->collections, row);
    }
}

static void
replay_jank (const BdProfile *profile, BdTrackIndex track, BdJanks *janks)
{
  const BdSavedSection *section = get_section (profile);
  BD_SAVED_ROWS (const BdJank, rows, section, BD_SAVED_JANKS);

  for (guint32 i = seek_track (section, BD_SAVED_JANKS, offsetof (BdJank, track), track);
       i < n_rows && rows[i].track == track; i++)
    bd_column_append (&janks->allocator, &janks->rows, rows[i]);
}

static void
replay_requests (const BdProfile *profile, BdRequests *requests)
{
  BD_SAVED_ROWS (const BdRequest, rows, get_section (profile), BD_SAVED_REQUESTS);

  bd_column_extend (&requests->allocator, &requests->rows, rows, n_rows);
}

/* @names maps the file's names to the builder's. */
static void
replay_links (const BdProfile *profile, BdCausalBuilder *builder, const BdCausalName *names)
{
  const BdSavedSection *section = get_section (profile);
  BD_SAVED_ROWS (const BdCausalRequest, requests, section, BD_SAVED_GRAPH_REQUESTS);
  BD_SAVED_ROWS (const BdEdge, edges, section, BD_SAVED_EDGES);
  BD_SAVED_ROWS (const BdWait, waits, section, BD_SAVED_WAITS);
  BD_SAVED_ROWS (const BdOrigin, origins, section, BD_SAVED_ORIGINS);

  for (guint32 i = 0; i < n_requests; i++)
    {
      BdCausalRequest request = requests[i];

      request.url = names[request.url];
      bd_causal_builder_add_request (builder, &request);
    }

  for (guint32 i = 0; i < n_edges; i++)
    {
      BdEdge edge = edges[i];

      edge.name = names[edge.name];
      bd_causal_builder_add_edge (builder, &edge);
    }

  for (guint32 i = 0; i < n_waits; i++)
    {
      BdWait wait = waits[i];

      wait.name = names[wait.name];
      wait.stack = bd_stack_rewrite_map_stack (profile, FINDINGS_HOOK, wait.stack);
      bd_causal_builder_add_wait (builder, &wait);
    }

  for (guint32 i = 0; i < n_origins; i++)
    {
      BdOrigin origin = origins[i];

      origin.name = names[origin.name];
      bd_causal_builder_add_origin (builder, &origin);
    }
}

static void
replay_objectives (const BdSavedSection *section,
                   BdCausalBuilder *builder,
                   const BdCausalName *names)
{
  BD_SAVED_ROWS (const BdObjective, objectives, section, BD_SAVED_OBJECTIVES);
  BD_SAVED_ROWS (const BdSubObjective, needs, section, BD_SAVED_SUB_OBJECTIVES);

  for (guint32 i = 0; i < n_objectives; i++)
    {
      BdObjective objective = objectives[i];

      objective.name = names[objective.name];
      bd_causal_builder_add_objective (builder, &objective);
    }

  for (guint32 i = 0; i < n_needs; i++)
    {
      BdSubObjective need = needs[i];

      need.name = names[need.name];
      bd_causal_builder_add_sub_objective (builder, &need);
    }
}

static void
replay_graph (const BdProfile *profile, BdCausalBuilder *builder)
{
  const BdSavedSection *section = get_section (profile);
  const BdCausalGraph *graph = section->tables[BD_SAVED_GRAPH].items;
  BD_SAVED_ROWS (const char *const, texts, section, BD_SAVED_GRAPH_NAMES);
  BD_SAVED_ROWS (const char *const, warnings, section, BD_SAVED_GRAPH_WARNINGS);
  BD_SAVED_ROWS (const BdTask, tasks, section, BD_SAVED_TASKS);
  g_autofree BdCausalName *names =
      bd_allocator_new0 (bd_causal_builder_get_allocator (builder), BdCausalName, n_texts);

  if (names == NULL)
    return;

  for (guint32 i = 0; i < n_texts; i++)
    names[i] = bd_causal_builder_add_name (builder, texts[i]);
  for (guint32 i = 0; i < n_warnings; i++)
    bd_causal_builder_take_warning (builder, bd_diagnostic_parse (warnings[i]));
  bd_causal_builder_take_advice (builder, bd_diagnostic_parse (texts[graph->advice_json]));

  for (guint32 i = 0; i < n_tasks; i++)
    {
      BdTask task = tasks[i];

      task.name = names[task.name];
      bd_causal_builder_add_task (builder, &task);
    }

  /* Tasks that overlap would have been merged, and the other rows would point at the wrong ones. */
  if (bd_causal_builder_seal_tasks (builder)->n_tasks != n_tasks)
    {
      bd_causal_builder_take_warning (builder, bd_diagnostic_new (BD_WARN_SAVED_LINKS_DAMAGED));
      return;
    }

  replay_links (profile, builder, names);
  replay_objectives (section, builder, names);
}

void
bd_saved_attach_findings (BdSaved *saved, BdBuilder *builder)
{
  static const BdJankHook jank_hook = { replay_jank };
  static const BdRequestHook request_hook = { replay_requests };
  static const BdCausalHook causal_hook = { replay_graph };
  const BdSavedProfile *profile = saved->top.tables[BD_SAVED_PROFILE].items;
  Findings *self = g_new (Findings, 1);

  *self = (Findings){
    saved->top,
    g_steal_pointer (&saved->texts),
    { replay_collections, profile->major_windows_span_minors, profile->heap_growth_is_allocation },
  };
  saved->top = (BdSavedSection){ 0 };

  bd_builder_attach (builder, FINDINGS_HOOK, self, findings_free);
  bd_builder_set_hook (builder, BD_GC_HOOK,
                       profile->has_collections ? &self->collection_hook : NULL);
  bd_builder_set_hook (builder, BD_JANK_HOOK, &jank_hook);
  bd_builder_set_hook (builder, BD_REQUEST_HOOK, &request_hook);
  bd_builder_set_hook (builder, BD_CAUSAL_HOOK, &causal_hook);
}
