#include "formats/chrome/bd-trace-timing.h"

#include "io/json/bd-json-path.h"

/* Offsets are milliseconds, and -1 for what did not happen. */
static gint64
read_time (const BdTraceTiming *self, const char *key)
{
  gint64 offset_ns = bd_json_path_get_scaled (self->json, key, 6, -1);

  return self->request_ns != BD_TIME_NEVER && offset_ns >= 0 &&
                 offset_ns < BD_TIME_LIMIT - self->request_ns
             ? self->request_ns + offset_ns
             : BD_TIME_NEVER;
}

BdTraceTiming
bd_trace_timing_read (BdSlice data)
{
  BdTraceTiming self = { .json = bd_json_path_find (data, "timing") };
  gint64 request_ns = bd_json_path_get_scaled (self.json, "requestTime", 9, 0);

  self.request_ns = request_ns > 0 && request_ns < BD_TIME_LIMIT ? request_ns : BD_TIME_NEVER;
  self.headers_ns = read_time (&self, "receiveHeadersEnd");
  return self;
}

void
bd_trace_timing_set_phases (const BdTraceTiming *self, BdRequest *request)
{
  gint64 tls_ns = read_time (self, "sslStart");
  gint64 first_byte_ns = read_time (self, "receiveHeadersStart");

  if (first_byte_ns == BD_TIME_NEVER)
    first_byte_ns = self->headers_ns;

  bd_request_set_phase (request, BD_PHASE_DNS, read_time (self, "dnsStart"),
                        read_time (self, "dnsEnd"));
  bd_request_set_phase (request, BD_PHASE_CONNECT, read_time (self, "connectStart"),
                        MIN (tls_ns, read_time (self, "connectEnd")));
  bd_request_set_phase (request, BD_PHASE_TLS, tls_ns, read_time (self, "sslEnd"));
  bd_request_set_phase (request, BD_PHASE_SERVER, read_time (self, "sendStart"), first_byte_ns);
  bd_request_set_phase (request, BD_PHASE_DOWNLOAD, first_byte_ns, first_byte_ns);
}
