#include "config.h"

#include "analysis/events/bd-requests.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"
#include "base/bd-time-sort.h"
#include "io/json/bd-json-path.h"

#define NO_PHASE ((BdRange){ BD_TIME_NEVER, BD_TIME_NEVER })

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

BdRequest
bd_request_for_range (BdRange range)
{
  BdRequest self = { .range = range, .url = "", .method = "", .mime_type = "", .size_bytes = -1 };

  for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
    self.phases[phase] = NO_PHASE;

  return self;
}

guint32
bd_requests_add (BdRequests *self, const BdProfile *profile, BdMarkerRef marker)
{
  BdMarker row = bd_marker_ref_get (marker, profile);
  BdRequest request = bd_request_for_range ((BdRange){ row.start_ns, row.end_ns });

  request.first = request.last = marker;
  bd_column_append (&self->allocator, &self->rows, request);
  return bd_allocator_failed (&self->allocator) ? BD_NONE : self->rows.len - 1;
}

void
bd_requests_read_text (BdRequests *self, BdSlice payload, const char *path, const char **text)
{
  g_autofree char *value = bd_json_path_dup_string (payload, path);

  if (value != NULL && *value != '\0')
    *text = g_string_chunk_insert_const (self->texts, value);
}

void
bd_request_include (BdRequest *self, const BdProfile *profile, BdMarkerRef marker)
{
  BdMarker row = bd_marker_ref_get (marker, profile);

  if (row.start_ns < self->range.start_ns)
    {
      self->range.start_ns = row.start_ns;
      self->first = marker;
    }

  if (row.end_ns >= self->range.end_ns)
    {
      self->range.end_ns = row.end_ns;
      self->last = marker;
    }
}

void
bd_request_set_phase (BdRequest *self, BdPhase phase, gint64 start_ns, gint64 end_ns)
{
  if (-BD_TIME_LIMIT <= start_ns && start_ns <= end_ns && end_ns <= BD_TIME_LIMIT)
    self->phases[phase] = (BdRange){ start_ns, end_ns };
}

gint64
bd_request_get_phase_ns (const BdRequest *self, BdPhase phase)
{
  gint64 length_ns = self->phases[phase].end_ns - self->phases[phase].start_ns;

  for (BdPhase inner = BD_PHASE_DNS; phase == BD_PHASE_QUEUEING && inner <= BD_PHASE_TLS; inner++)
    length_ns -= self->phases[inner].end_ns - self->phases[inner].start_ns;

  return length_ns;
}

void
bd_request_settle_phases (BdRequest *self)
{
  BdRange *phases = self->phases;
  gint64 reached_ns = self->range.start_ns;

  if (self->outcome != BD_REQUEST_UNFINISHED)
    bd_request_set_phase (self, BD_PHASE_DELIVERY, phases[BD_PHASE_DOWNLOAD].end_ns,
                          self->range.end_ns);

  /* A connection may have been opened before the request that came to use it. */
  for (BdRange *phase = phases + BD_PHASE_DNS; phase < phases + BD_N_PHASES; phase++)
    {
      if (phase->start_ns == BD_TIME_NEVER)
        *phase = (BdRange){ reached_ns, reached_ns };

      phase->start_ns = CLAMP (phase->start_ns, reached_ns, self->range.end_ns);
      phase->end_ns = CLAMP (phase->end_ns, phase->start_ns, self->range.end_ns);
      reached_ns = phase->end_ns;
    }

  phases[BD_PHASE_QUEUEING] = (BdRange){ self->range.start_ns, phases[BD_PHASE_SERVER].start_ns };
}

BdCausalRequest
bd_request_to_causal (const BdRequest *self, BdCausalName url)
{
  BdCausalRequest row = { .url = url };
  BdRange *queueing = &row.phases[BD_NETWORK_QUEUEING];

  G_STATIC_ASSERT ((int) BD_PHASE_DOWNLOAD == (int) BD_NETWORK_DOWNLOAD);
  memcpy (row.phases, self->phases, sizeof row.phases);

  for (BdNetworkPhase phase = BD_NETWORK_DNS; phase <= BD_NETWORK_TLS; phase++)
    if (row.phases[phase].start_ns < row.phases[phase].end_ns)
      queueing->end_ns = MIN (queueing->end_ns, row.phases[phase].start_ns);

  return row;
}

static void
free_requests (gpointer data)
{
  BdRequests *self = data;

  bd_column_clear (&self->rows);
  bd_allocator_clear (&self->allocator);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static gpointer
derive_requests (const BdProfile *profile, GError **error)
{
  const BdRequestHook *hook = bd_profile_get_hook (profile, BD_REQUEST_HOOK);
  BdRequests *self = g_new0 (BdRequests, 1);

  self->texts = g_string_chunk_new (4096);
  if (hook != NULL)
    hook->find (profile, self);

  for (guint32 i = 0; i < self->rows.len; i++)
    bd_request_settle_phases (&self->rows.items[i]);

  bd_time_sort_rows (&self->allocator, self->rows.items, self->rows.len, sizeof (BdRequest));
  if (!bd_allocator_check (&self->allocator, error))
    g_clear_pointer (&self, free_requests);

  return self;
}

const BdRequests *
bd_requests_get (const BdProfile *profile, GError **error)
{
  static const BdDerivation derivation = { derive_requests, free_requests };

  return bd_profile_get_derived (profile, &derivation, error);
}

static gboolean
matches (const BdRequest *self, const BdMatcher *matcher)
{
  g_autofree char *status = bd_request_format_status (self);

  return bd_matcher_matches (matcher, self->url) || bd_matcher_matches (matcher, self->method) ||
         bd_matcher_matches (matcher, self->mime_type) || bd_matcher_matches (matcher, status);
}

gboolean
bd_requests_select (const BdRequests *self,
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
