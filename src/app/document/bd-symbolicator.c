#include "app/document/bd-symbolicator.h"

#include "session/bd-job.h"

#define JOB_KEY "bd-symbolication"

static void
symbols_found_cb (gpointer document, gpointer data, const GError *error)
{
  g_autoptr (BdSymbolResult) result = data;

  if (error != NULL)
    g_signal_emit_by_name (document, "failed", error->message);
  else if (result->profile != NULL)
    bd_document_replace_profile (document, result->profile, result->function_map);
}

static const BdJobKind symbols_job = {
  .run = (BdJobFunc) bd_symbol_request_run,
  .done = symbols_found_cb,
  .free_input = (GDestroyNotify) bd_symbol_request_free,
  .free_result = (GDestroyNotify) bd_symbol_result_free,
};

void
bd_document_symbolicate (BdDocument *document, BdSession *session)
{
  BdJob *job = g_object_get_data (G_OBJECT (document), JOB_KEY);

  if (job == NULL)
    {
      job = bd_job_new (&symbols_job, bd_document_get_jobs (document), document);
      g_object_set_data_full (G_OBJECT (document), JOB_KEY, job, (GDestroyNotify) bd_job_free);
    }

  bd_job_start (job, bd_symbol_request_new (session, bd_document_get_path (document),
                                            bd_document_get_profile (document)));
}

gboolean
bd_document_is_symbolicating (BdDocument *document)
{
  const BdJob *job = g_object_get_data (G_OBJECT (document), JOB_KEY);

  return job != NULL && bd_job_is_running (job);
}
