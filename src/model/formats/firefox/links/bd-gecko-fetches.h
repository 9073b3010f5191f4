#pragma once

#include "formats/firefox/links/bd-gecko-linker.h"

/* A request, as the thread that made it saw it. */
typedef struct
{
  gint64 start_ns;
  gint64 first_byte_ns;
  gint64 last_byte_ns;
  gint64 delivered_ns;
  BdTrackIndex track;
  BdTaskIndex sender;
  BdTaskIndex receiver;
  guint32 request; /* in the graph */
  BdCausalName name;
  const char *url;
  const char *mime_type;
} BdGeckoFetch;

typedef BD_COLUMN (BdGeckoFetch) BdGeckoFetches;

/* Fills @fetches, by start, and links each response to its request. */
void bd_gecko_link_fetches (BdLinker *self, BdGeckoFetches *fetches);

/* An edge to @target, which needed the bytes of @fetch that had come by @arrived_ns. */
BdEdge bd_gecko_fetch_make_edge (const BdGeckoFetch *fetch,
                                 const BdLinker *linker,
                                 gint64 arrived_ns,
                                 BdTaskIndex target);
