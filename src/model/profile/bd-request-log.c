#include "profile/bd-request-log.h"

#define NO_PHASE ((BdRange){ BD_TIME_NEVER, BD_TIME_NEVER })

static const char *const outcomes[] = {
  [BD_REQUEST_UNFINISHED] = "unfinished",
  [BD_REQUEST_DONE] = "done",
  [BD_REQUEST_REDIRECTED] = "redirected",
  [BD_REQUEST_FAILED] = "failed",
  NULL,
};

static const char *const transports[] = {
  [BD_TRANSPORT_UNKNOWN] = "unknown", [BD_TRANSPORT_LOCAL] = "local",
  [BD_TRANSPORT_HTTP1] = "http/1",    [BD_TRANSPORT_HTTP2] = "h2",
  [BD_TRANSPORT_HTTP3] = "h3",        NULL,
};

static const BdSchemaField fields[] = {
  { "start", offsetof (BdRequest, range.start_ns), BD_SCHEMA_TIME, BD_SCHEMA_START, .sort_key = 1 },
  { "end", offsetof (BdRequest, range.end_ns), BD_SCHEMA_TIME, BD_SCHEMA_END },
  BD_PHASE_FIELDS ("queueing", BdRequest, phases[BD_PHASE_QUEUEING]),
  BD_PHASE_FIELDS ("dns", BdRequest, phases[BD_PHASE_DNS]),
  BD_PHASE_FIELDS ("connect", BdRequest, phases[BD_PHASE_CONNECT]),
  BD_PHASE_FIELDS ("tls", BdRequest, phases[BD_PHASE_TLS]),
  BD_PHASE_FIELDS ("server", BdRequest, phases[BD_PHASE_SERVER]),
  BD_PHASE_FIELDS ("download", BdRequest, phases[BD_PHASE_DOWNLOAD]),
  BD_PHASE_FIELDS ("delivery", BdRequest, phases[BD_PHASE_DELIVERY]),
  { "url", offsetof (BdRequest, url), BD_SCHEMA_TEXT, .text_kind = BD_TEXT_URL },
  { "method", offsetof (BdRequest, method), BD_SCHEMA_TEXT },
  { "mimeType", offsetof (BdRequest, mime_type), BD_SCHEMA_TEXT },
  { "outcome", offsetof (BdRequest, outcome), BD_SCHEMA_WORD, .words = outcomes },
  { "status", offsetof (BdRequest, status), BD_SCHEMA_UINT },
  { "size", offsetof (BdRequest, size_bytes), BD_SCHEMA_INT64 },
  { "transport", offsetof (BdRequest, transport), BD_SCHEMA_WORD, .words = transports },
  { "sendingStart", offsetof (BdRequest, sending.start_ns), BD_SCHEMA_TIME },
  { "sendingEnd", offsetof (BdRequest, sending.end_ns), BD_SCHEMA_TIME },
  { "sendingDate", offsetof (BdRequest, sending_date_ns), BD_SCHEMA_INT64 },
  { "firstThread", offsetof (BdRequest, first.track), BD_SCHEMA_MARKER_TRACK },
  { "firstMarker", offsetof (BdRequest, first.index), BD_SCHEMA_MARKER },
  { "lastThread", offsetof (BdRequest, last.track), BD_SCHEMA_MARKER_TRACK },
  { "lastMarker", offsetof (BdRequest, last.index), BD_SCHEMA_MARKER },
};

static const BdSchema schema = {
  BD_SCHEMA_OF_STRUCTS ("requests", BdRequest, fields),
  .offset = offsetof (BdRequestLog, rows),
  .cut = BD_CUT_KEEPS_WHOLE,
};

static void
find (gpointer set, const BdProfile *profile, GCallback finder)
{
  if (finder != NULL)
    ((BdRequestFinder) finder) (profile, set);
}

static void
finish (gpointer set, guint32 n_tracks)
{
  BdRequestLog *self = set;

  for (guint32 i = 0; i < self->rows.len; i++)
    bd_request_settle_phases (&self->rows.items[i]);

  bd_side_tables_sort (&self->side, &schema);
}

const BdSideTablesType bd_request_log_type = {
  sizeof (BdRequestLog), &schema, 1, find, finish,
};

BdTransport
bd_transport_for_protocol (BdSlice protocol)
{
  for (BdTransport transport = BD_TRANSPORT_HTTP1; transports[transport] != NULL; transport++)
    if (bd_slice_has_prefix (protocol, transports[transport]))
      return transport;

  return BD_TRANSPORT_UNKNOWN;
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
bd_request_log_add (BdRequestLog *self, const BdProfile *profile, BdMarkerRef marker)
{
  BdMarker row = bd_marker_ref_get (marker, profile);
  BdRequest request = bd_request_for_range ((BdRange){ row.start_ns, row.end_ns });

  request.first = request.last = marker;
  bd_column_append (&self->side.allocator, &self->rows, request);
  return bd_allocator_failed (&self->side.allocator) ? BD_NONE : self->rows.len - 1;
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

  if (self->outcome != BD_REQUEST_UNFINISHED && phases[BD_PHASE_DELIVERY].start_ns == BD_TIME_NEVER)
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
  BdRange *queueing = &row.phases[BD_PHASE_QUEUEING];

  memcpy (row.phases, self->phases, sizeof row.phases);

  for (BdPhase phase = BD_PHASE_DNS; phase <= BD_PHASE_TLS; phase++)
    if (row.phases[phase].start_ns < row.phases[phase].end_ns)
      queueing->end_ns = MIN (queueing->end_ns, row.phases[phase].start_ns);

  return row;
}
