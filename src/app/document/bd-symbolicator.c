#include "app/document/bd-symbolicator.h"

#include "session/bd-job.h"
#include "symbols/bd-symbolicate.h"

#define JOB_KEY "bd-symbolication"

typedef struct
{
  BdProfile *profile;
  BdSymbolSearch *search;
} Request;

typedef struct
{
  BdProfile *before;
  BdProfile *after;
  BdFunctionIndex *function_map;
  BdSymbolSearch *search;
} Result;

static void
request_free (gpointer data)
{
  Request *request = data;

  bd_profile_unref (request->profile);
  bd_symbol_search_unref (request->search);
  g_free (request);
}

static void
result_free (Result *result)
{
  bd_profile_unref (result->before);
  bd_profile_unref (result->after);
  bd_symbol_search_unref (result->search);
  g_free (result->function_map);
  g_free (result);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Result, result_free)

static gpointer
find_symbols (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  g_autoptr (Result) result = g_new0 (Result, 1);

  result->before = bd_profile_ref (request->profile);
  result->search = bd_symbol_search_ref (request->search);
  result->after = bd_symbolicate (request->profile, request->search, cancellable, error);
  if (result->after == NULL)
    return NULL;
  if (result->after == result->before)
    return g_steal_pointer (&result);

  result->function_map = bd_symbolicate_map_functions (result->before, result->after, error);
  return result->function_map != NULL ? g_steal_pointer (&result) : NULL;
}

static void
symbols_found_cb (gpointer owner, gpointer data, const GError *error)
{
  BdDocument *document = owner;
  g_autoptr (Result) result = data;

  if (error != NULL)
    g_signal_emit_by_name (document, "failed", error->message);
  else if (result->before != bd_document_get_profile (document))
    bd_document_symbolicate (document, result->search); /* another step came first */
  else if (result->after != result->before)
    bd_document_replace_profile (document, result->after, result->function_map);
}

static const BdJobKind symbols_job = {
  .run = find_symbols,
  .done = symbols_found_cb,
  .free_input = request_free,
  .free_result = (GDestroyNotify) result_free,
};

void
bd_document_symbolicate (BdDocument *document, BdSymbolSearch *search)
{
  BdJob *job = g_object_get_data (G_OBJECT (document), JOB_KEY);
  Request *request = g_new (Request, 1);

  if (job == NULL)
    {
      job = bd_job_new (&symbols_job, bd_document_get_jobs (document), document);
      g_object_set_data_full (G_OBJECT (document), JOB_KEY, job, (GDestroyNotify) bd_job_free);
    }

  request->profile = bd_profile_ref (bd_document_get_profile (document));
  request->search = bd_symbol_search_new_for_profile (search, bd_document_get_path (document));
  bd_job_start (job, request);
}

gboolean
bd_document_is_symbolicating (BdDocument *document)
{
  const BdJob *job = g_object_get_data (G_OBJECT (document), JOB_KEY);

  return job != NULL && bd_job_is_running (job);
}
