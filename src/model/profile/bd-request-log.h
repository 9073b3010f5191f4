#pragma once

#include "profile/bd-causal-graph.h"
#include "profile/bd-marker-ref.h"

/* The side table of network requests, in the same terms for every browser. */

typedef enum
{
  BD_REQUEST_UNFINISHED, /* the recording has no end for it, so it ends with its last event */
  BD_REQUEST_DONE,
  BD_REQUEST_REDIRECTED,
  BD_REQUEST_FAILED, /* or cancelled */
} BdRequestOutcome;

typedef enum
{
  BD_TRANSPORT_UNKNOWN,
  BD_TRANSPORT_LOCAL, /* a cache or a service worker answered */
  BD_TRANSPORT_HTTP1,
  BD_TRANSPORT_HTTP2,
  BD_TRANSPORT_HTTP3,
} BdTransport;

/* @protocol is an id of ALPN, such as "h2". */
BdTransport bd_transport_for_protocol (BdSlice protocol);

/* One network request. Texts are never NULL, and are empty when unknown. */
typedef struct
{
  BdRange range; /* from when it was made until its end reached the thread */

  /* These lie within @range. Queueing reaches from the start to the sending, with DNS, connect and
   * TLS inside it; no others overlap. A phase that did not happen, or was not recorded, has no
   * length.
   */
  BdRange phases[BD_N_PHASES];

  const char *url;
  const char *method;
  const char *mime_type;
  BdRequestOutcome outcome;
  guint status;      /* of HTTP; 0 if unknown */
  gint64 size_bytes; /* as transferred; -1 if unknown */

  /* By these a packet capture is joined to it. */
  BdTransport transport;
  BdRange sending;        /* within which its first bytes were written to the socket */
  gint64 sending_date_ns; /* of the start of @sending, since 1970; 0 if either is unknown */

  BdMarkerRef first; /* its earliest marker, which may be in a process that fetches for others */
  BdMarkerRef last;  /* its latest, on the thread that gets the response */
} BdRequest;

/* Queueing is given without the phases inside it, so with full timings they add up to the whole. */
gint64 bd_request_get_phase_ns (const BdRequest *self, BdPhase phase);

typedef struct
{
  BdSideTables side;
  BD_COLUMN (BdRequest) rows; /* by start */
} BdRequestLog;

extern const BdSideTablesType bd_request_log_type;

/* Borrowed from @profile, and empty for a format without requests. */
static inline const BdRequestLog *
bd_request_log_get (const BdProfile *profile, GError **error)
{
  return bd_profile_get_side_tables (profile, &bd_request_log_type, error);
}

/* Adds requests in any order. It sets the phases that the file gives with bd_request_set_phase();
 * queueing and delivery are worked out afterwards.
 */
typedef void (*BdRequestFinder) (const BdProfile *profile, BdRequestLog *log);

static inline void
bd_builder_set_request_finder (BdBuilder *builder, BdRequestFinder finder)
{
  bd_builder_set_finder (builder, &bd_request_log_type, G_CALLBACK (finder));
}

/* Adds a request that so far has just @marker. Returns its row, or BD_NONE on failure. */
guint32 bd_request_log_add (BdRequestLog *self, const BdProfile *profile, BdMarkerRef marker);

/* Makes the request's range hold @marker. */
void bd_request_include (BdRequest *self, const BdProfile *profile, BdMarkerRef marker);

/* Does nothing if either time is BD_TIME_NEVER or out of bounds, or if they are out of order. */
void bd_request_set_phase (BdRequest *self, BdPhase phase, gint64 start_ns, gint64 end_ns);

/* For the requests of a causal graph. The first returns one of which nothing else is known yet. The
 * second fits the phases that were set into its range, and adds queueing and delivery.
 */
BdRequest bd_request_for_range (BdRange range);
void bd_request_settle_phases (BdRequest *self);

/* There no phases overlap, so queueing ends where the first other one starts. */
BdCausalRequest bd_request_to_causal (const BdRequest *self, BdCausalName url);
