#include "config.h"

#include "analysis/events/bd-requests.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"

static const struct
{
  const char *id;
  const char *label;
} phase_names[BD_N_PHASES] = {
  /* Translators: this and the next six are the phases of a network request. */
  { "queueing", N_ ("Queueing") }, { "dns", N_ ("DNS") },       { "connect", N_ ("Connect") },
  { "tls", N_ ("TLS") },           { "server", N_ ("Server") }, { "download", N_ ("Download") },
  { "delivery", N_ ("Delivery") },
};

const char *
bd_phase_get_id (BdPhase phase)
{
  return phase_names[phase].id;
}

const char *
bd_phase_get_label (BdPhase phase)
{
  return _ (phase_names[phase].label);
}

char *
bd_request_format_status (const BdRequest *self)
{
  /* Translators: this and the next three say how a network request ended. */
  const char *word = self->outcome == BD_REQUEST_FAILED       ? _ ("Failed")
                     : self->outcome == BD_REQUEST_UNFINISHED ? _ ("Unfinished")
                     : self->outcome == BD_REQUEST_REDIRECTED ? _ ("Redirected")
                                                              : C_ ("request", "Done");

  if (self->status == 0)
    return g_strdup (word);
  if (self->outcome == BD_REQUEST_DONE)
    return g_strdup_printf ("%u", self->status);

  return g_strdup_printf ("%u %s", self->status, word);
}

static gboolean
matches (const BdRequest *self, const BdMatcher *matcher)
{
  g_autofree char *status = bd_request_format_status (self);

  return bd_matcher_matches (matcher, self->url) || bd_matcher_matches (matcher, self->method) ||
         bd_matcher_matches (matcher, self->mime_type) || bd_matcher_matches (matcher, status);
}

gboolean
bd_request_log_select (const BdRequestLog *self,
                       const BdQuery *query,
                       BdIndexColumn *rows,
                       GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdMatcher) matcher = NULL;

  if (query->search != NULL && (matcher = bd_matcher_new (query->search, error)) == NULL)
    return FALSE;

  for (guint32 i = 0; i < self->rows.len; i++)
    {
      const BdRequest *request = &self->rows.items[i];

      if ((bd_query_has_track (query, request->first.track) ||
           bd_query_has_track (query, request->last.track)) &&
          bd_stretch_touches (request->range, query->range) &&
          (matcher == NULL || matches (request, matcher)))
        bd_column_append (&allocator, rows, i);
    }

  return bd_allocator_check (&allocator, error);
}
