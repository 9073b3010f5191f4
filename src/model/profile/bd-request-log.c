#include "profile/bd-request-log.h"

#include "base/bd-time-sort.h"
#include "io/json/bd-json-path.h"

#define NO_PHASE ((BdRange){ BD_TIME_NEVER, BD_TIME_NEVER })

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
