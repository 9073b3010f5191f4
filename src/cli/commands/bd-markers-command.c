#include "config.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"
#include "cli/bd-listing.h"

#define DEFAULT_LIMIT 100

static char *search_text;
static guint sort = BD_NONE;
static guint32 limit = BD_NONE;
static gboolean wants_summary;
static gboolean wants_network;
static gboolean wants_shifts;

static const BdShownColumn marker_columns[] = {
  { "range_start" }, { "duration_ms" }, { "thread" }, { "name" }, { "details" }, { NULL },
};

static const BdShownColumn summary_columns[] = {
  { "count" }, { "total_ms" }, { "median_ms" }, { "p99_ms" }, { "max_ms" }, { "name" }, { NULL },
};

static const BdShownColumn request_columns[] = {
  { "range_start" },
  { "duration_ms" },
  { "phases_ms.queueing" },
  { "phases_ms.dns" },
  { "phases_ms.connect" },
  { "phases_ms.tls" },
  { "phases_ms.server" },
  { "phases_ms.download" },
  { "phases_ms.delivery" },
  { "status" },
  { "url" },
  { NULL },
};

static const BdShownColumn shift_columns[] = {
  { "range_start" }, { "score" }, { "cause" }, { "elements" }, { "distance_px" }, { NULL },
};

/* With a capture, its parts stand in for the browser's phases. */
static const BdShownColumn packet_columns[] = {
  { "range_start" }, { "duration_ms" }, { "connecting" }, { "round_trip" }, { "server" },
  { "shared" },      { "transfer" },    { "stall" },      { "browser" },    { "retransmissions" },
  { "connection" },  { "status" },      { "url" },        { NULL },
};

static gboolean
check_options (BdInvocation *invocation, GError **error)
{
  if (wants_summary + wants_network + wants_shifts + (sort != BD_NONE) > 1)
    return bd_option_refuse (
        error, _ ("give only one of --summary, --network, --layout-shifts and --sort"));
  if (wants_shifts && search_text != NULL)
    return bd_option_refuse (error, _ ("layout shifts have no text for --search to look in"));

  if (wants_shifts)
    invocation->query.page_scope = BD_PAGE_SCOPE_ALWAYS;

  g_autoptr (BdMatcher) matcher = bd_matcher_new (search_text != NULL ? search_text : "", error);

  return matcher != NULL;
}

static gboolean
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  static const BdMarkerOrder orders[] = { BD_MARKERS_BY_START, BD_MARKERS_BY_DURATION,
                                          BD_MARKERS_BY_NAME };
  BdMarkerOrder order = orders[sort != BD_NONE ? sort : 0];
  BdEventListing listing = { { &bd_marker_table, order, order == BD_MARKERS_BY_DURATION },
                             marker_columns,
                             _ ("No markers."),
                             limit,
                             DEFAULT_LIMIT };
  const BdShownColumn *network_columns =
      bd_packet_log_get (invocation->profile) != NULL ? packet_columns : request_columns;

  if (wants_network)
    listing = (BdEventListing){
      { &bd_request_table }, network_columns, _ ("No network requests."), limit, DEFAULT_LIMIT
    };
  else if (wants_shifts)
    listing = (BdEventListing){
      { &bd_shift_table }, shift_columns, _ ("No layout shifts."), limit, DEFAULT_LIMIT
    };
  else if (wants_summary)
    listing = (BdEventListing){
      { &bd_marker_summary_table }, summary_columns, _ ("No markers."), limit, DEFAULT_LIMIT
    };

  bd_query_set_search (query, search_text);
  return bd_listing_write_events (invocation, query, listing, error);
}

static const GOptionEntry options[] = {
  { "search", 0, 0, BD_OPTION_TEXT, &search_text,
    N_ ("Only those with this text or /expression/ in a name, category or field"), N_ ("TEXT") },
  { "sort", 0, 0, BD_OPTION_WORD, &sort, N_ ("The order of the list (default: start)"),
    "start|duration|name" },
  { "summary", 0, 0, G_OPTION_ARG_NONE, &wants_summary, N_ ("Give counts and durations by name") },
  { "network", 0, 0, G_OPTION_ARG_NONE, &wants_network,
    N_ ("List network requests with their phases") },
  { "layout-shifts", 0, 0, G_OPTION_ARG_NONE, &wants_shifts,
    N_ ("List layout shifts with their scores") },
  { "limit", 'n', 0, BD_OPTION_COUNT, &limit,
    N_ ("How many rows; 0 for all (default: 100, and all in JSON and CSV)"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "profile.json.gz --search click --sort duration", N_ ("Which clicks took longest?") },
  { "trace.json --summary --thread CrRendererMain",
    N_ ("What happens often, and how slow does it get?") },
  { "trace.json --network", N_ ("What did each request wait for?") },
  { "trace.json --network --join capture.pcap", N_ ("Was it the server, or a lost packet?") },
  { NULL },
};

const BdCommand bd_markers_command = {
  .name = "markers",
  .summary = N_ ("List markers and spans, their summary, or network requests"),
  .examples = examples,
  .shared_options =
      BD_OPTIONS_LOAD | BD_OPTIONS_PAGE | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_FORMAT,
  .options = options,
  .run = check_options,
  .run_on_profile = run,
};
