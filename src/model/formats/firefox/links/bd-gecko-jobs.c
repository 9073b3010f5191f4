#include "formats/firefox/links/bd-gecko-linker.h"

/* Promise jobs that begin a task were queued by a runnable that has no marker. It may have read the
 * body of a response, or it was posted by a script, as scheduler.yield() does.
 */

/* Whether a post with this label may end in a promise job. Those of the web platform's methods
 * look like "Response.json".
 */
static gboolean
may_settle_promise (const char *label)
{
  static const char *const calling_back[] = { ".postMessage",         ".requestAnimationFrame",
                                              ".requestIdleCallback", ".setInterval",
                                              ".setTimeout",          NULL };

  if (label == NULL || g_str_equal (label, "promise callback"))
    return TRUE;

  const char *method = strchr (label, '.');

  return g_ascii_isupper (*label) && method != NULL && strpbrk (label, " :/") == NULL &&
         !g_strv_contains (calling_back, method);
}

/* XMLHttpRequest calls its handlers in the task of the response itself. */
static gboolean
may_have_reader (const BdLinker *linker, const BdGeckoFetch *fetch)
{
  return fetch->receiver != BD_NONE &&
         !bd_linker_task_has (linker, fetch->receiver, BD_TASK_HAS_SCRIPT) &&
         !g_str_has_prefix (fetch->mime_type, "text/css");
}

void
bd_gecko_ask_for_jobs (BdInference *inference, const BdGeckoFetches *fetches)
{
  BdLinker *linker = inference->linker;
  const BdTask *tasks = linker->graph->tasks;
  g_auto (BdPosts) posts = { 0 };

  BD_FOR_EACH_EVENT (post, linker, BD_GECKO_POST)
    {
      const char *label = bd_gecko_get_label (linker, post);
      BdCandidate poster = bd_gecko_find_poster (inference, post);

      /* A call that reads a body has no job besides that of its response. */
      poster.is_certain &= label == NULL || !g_str_has_prefix (label, "Response.");
      if (may_settle_promise (label))
        bd_gecko_add_post (inference, &posts, poster, post->track);
    }

  for (const BdGeckoFetch *fetch = fetches->items; fetch < fetches->items + fetches->len; fetch++)
    if (may_have_reader (linker, fetch))
      bd_gecko_add_post (inference, &posts,
                         (BdCandidate){ tasks[fetch->receiver].end_ns, fetch->receiver, TRUE },
                         fetch->track);

  BD_FOR_EACH_EVENT (jobs, linker, BD_GECKO_MICROTASKS)
    {
      BdTaskIndex task = jobs->task;

      if (jobs->is_in_script || task == BD_NONE ||
          bd_linker_task_has (linker, task, BD_TASK_IS_EXPLAINED | BD_TASK_IS_FRAME))
        continue;

      BdEdge edge = bd_inference_make_edge (inference, task, -BD_TIME_LIMIT);
      gint64 awake_ns = inference->rests[task].end_ns;

      bd_inference_ask (inference, &edge, BD_GECKO_MICROTASKS);

      /* The jobs that a channel event queues run when its runnable ends, just after its marker. */
      if (task > linker->graph->track_starts[jobs->track] && tasks[task - 1].start_ns >= awake_ns &&
          bd_linker_task_has (linker, task - 1, BD_TASK_HAS_RESPONSE))
        bd_inference_offer (inference, (BdCandidate){ tasks[task - 1].end_ns, task - 1, TRUE });
      bd_inference_offer_posts (inference, &posts, jobs->track, awake_ns - BD_MAX_BODY_DELAY_NS);
    }
}
