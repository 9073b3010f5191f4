#pragma once

#include "formats/pcap/bd-tcp-tracker.h"
#include "profile/bd-request-log.h"

/* The requests of a profile that went to the network, as a capture would show them: with dates in
 * place of the profile's times, and with hashes in place of their URLs.
 */

/* By how much the two clocks may differ once they are aligned. */
#define BD_CLOCK_SLACK_NS 100000

/* How far from its recorded sending a request's segment is looked for. */
#define BD_SENDING_SLACK_NS 20000000

typedef struct
{
  BdRange watched;       /* in which its connection may be opened or written to; the rows' order */
  gint64 watched_max_ns; /* the latest end of this row and of those before it */
  const BdRequest *request;
  gint64 offset_ns; /* a time of the profile plus this is a date */

  BdRange sending;
  gint64 sent_ns;     /* the stamp that is nearest to its first segment */
  gint64 headers_ns;  /* by now the response had begun; this and the next include the slack */
  gint64 finished_ns; /* by now all of it had come */

  BdEndpoint server; /* its address is known only if the URL has it */
  gboolean has_address;
  guint32 host;
  guint32 target;
  gboolean is_encrypted;
  gboolean may_share; /* its connection with other requests */
} BdSought;

typedef struct
{
  BD_COLUMN (BdSought) rows;
  guint8 ports[(G_MAXUINT16 + 1) / 8]; /* a bit for each */
} BdSoughtRequests;

/* Borrows from @log. */
BdSoughtRequests *bd_sought_requests_new (const BdRequestLog *log, BdAllocator *allocator);
void bd_sought_requests_free (BdSoughtRequests *self);

/* Returns a tracker that watches what @self may need. It borrows @self. */
BdTcpTracker bd_sought_requests_make_tracker (const BdSoughtRequests *self);

/* Whether @connection has the request's port, and its address if that is known. */
gboolean bd_sought_may_use (const BdSought *self, const BdTcpConnection *connection);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSoughtRequests, bd_sought_requests_free)
