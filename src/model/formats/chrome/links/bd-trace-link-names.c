#include "formats/chrome/links/bd-trace-linker.h"
#include "profile/bd-handler-log.h"

/* A script says more about a task than the events around it, which always last a little longer. */
#define SCRIPT_WEIGHT 4

/* The span that says most about a task. */
typedef struct
{
  const BdSpan *outermost;
  const BdSpan *posted; /* the outermost with a payload, which tells who posted the task */
  const BdSpan *telling;
  double score;
} Candidates;

BdCausalName
bd_trace_add_file_name (BdLinker *self, const char *action, BdSlice json, const char *path)
{
  g_autofree char *url = bd_json_path_dup_string (json, path);

  if (url == NULL || *url == '\0')
    return action != NULL ? bd_causal_builder_add_name (self->builder, action) : 0;

  return bd_causal_builder_add_file_name (self->builder, action, url);
}

static BdCausalName
name_after_span (BdLinker *self, BdTrackIndex track, const BdSpan *span)
{
  BdStringId id = bd_trace_get_function (self, span)->name;
  const char *name = bd_profile_get_string (self->profile, id);
  BdSlice payload = bd_profile_get_payload (self->profile, span->payload);
  BdLinkKind kind = self->kinds[id];

  if (kind == BD_LINK_FUNCTION_CALL)
    {
      /* A source map may have given the handler another name than the event has. */
      BdFunctionIndex handler =
          bd_handler_log_find (self->profile, track, (BdRange){ span->start_ns, span->start_ns });
      BdCausalName function =
          handler != BD_NONE && self->profile->functions[handler].name != 0
              ? bd_causal_builder_add_name (self->builder,
                                            bd_profile_get_function_name (self->profile, handler))
              : bd_linker_add_field (self, payload, "data.functionName");

      return function != 0 ? function
                           : bd_trace_add_file_name (self, "(anonymous)", payload, "data.url");
    }
  if (kind == BD_LINK_EVALUATE_SCRIPT || kind == BD_LINK_COMMIT || kind == BD_LINK_BACKGROUND_PARSE)
    return bd_trace_add_file_name (self, name, payload, "data.url");
  if (kind == BD_LINK_PARSE)
    return bd_trace_add_file_name (self, name, payload, "beginData.url");

  return bd_causal_builder_add_name (self->builder, name);
}

static void
consider (const BdLinker *self, Candidates *candidates, const BdSpan *span)
{
  const BdFunction *function = bd_trace_get_function (self, span);
  BdLinkKind kind = self->kinds[function->name];
  double score = (double) (span->end_ns - span->start_ns) + 1;

  if (candidates->outermost == NULL)
    candidates->outermost = span;
  if (candidates->posted == NULL && span->payload != 0)
    candidates->posted = span;

  if (kind == BD_LINK_FUNCTION_CALL || kind == BD_LINK_EVALUATE_SCRIPT)
    score *= SCRIPT_WEIGHT;
  else if (kind != BD_LINK_BACKGROUND_PARSE && !(function->flags & BD_FUNCTION_RELEVANT_FOR_JS))
    return;

  if (score > candidates->score)
    {
      candidates->telling = span;
      candidates->score = score;
    }
}

void
bd_trace_name_tasks (BdLinker *self, BdTrackIndex index)
{
  const BdTrack *track = &self->profile->tracks[index];
  const BdCausalGraph *graph = self->graph;
  guint32 next = 0;

  for (BdTaskIndex task = graph->track_starts[index]; task < graph->track_starts[index + 1]; task++)
    {
      const BdTask *row = &graph->tasks[task];
      Candidates candidates = { 0 };

      for (; next < track->n_spans && track->spans[next].start_ns < row->end_ns; next++)
        if (track->spans[next].start_ns >= row->start_ns &&
            track->spans[next].end_ns <= row->end_ns)
          consider (self, &candidates, &track->spans[next]);

      const BdSpan *span = candidates.telling != NULL ? candidates.telling : candidates.outermost;
      BdCausalName name = 0;

      if (candidates.telling == NULL && candidates.posted != NULL)
        name = bd_linker_add_field (
            self, bd_profile_get_payload (self->profile, candidates.posted->payload), "src_func");
      if (name == 0 && span != NULL)
        name = name_after_span (self, index, span);
      bd_causal_builder_name_task (self->builder, task, name);
    }
}
