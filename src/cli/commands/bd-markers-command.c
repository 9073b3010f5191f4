#include "config.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"
#include "cli/bd-listing.h"
#include "cli/bd-option-values.h"

#define DEFAULT_LIMIT 100
#define SORT_WORDS "start|duration|name"

static char *search_text;
static char *sort_text;
static char *limit_text;
static gboolean wants_summary;
static gboolean wants_network;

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

/* Fills in @rows, and what describes them in @table. */
static gboolean
list_rows (BdEventRows *rows,
           const BdQuery *query,
           guint sort,
           BdReportTable *table,
           GError **error)
{
  static const BdMarkerOrder orders[] = { BD_MARKERS_BY_START, BD_MARKERS_BY_DURATION,
                                          BD_MARKERS_BY_NAME };

  if (wants_network)
    {
      *table = (BdReportTable){ "requests", &bd_request_source, rows, .shown = request_columns };
      return bd_event_rows_list_requests (rows, query, error);
    }

  if (wants_summary)
    {
      *table =
          (BdReportTable){ "summary", &bd_marker_summary_source, rows, .shown = summary_columns };
      return bd_event_rows_summarize (rows, query, NULL, error);
    }

  *table = (BdReportTable){ "markers", &bd_marker_source, rows, .shown = marker_columns };
  return bd_event_rows_list_markers (rows, query, orders[sort],
                                     orders[sort] == BD_MARKERS_BY_DURATION, NULL, error);
}

/* Finds mistakes before a load that may take a while. */
static gboolean
check_options (GError **error)
{
  if (wants_summary + wants_network + (sort_text != NULL) > 1)
    return bd_option_refuse (error, _ ("give only one of --summary, --network and --sort"));

  g_autoptr (BdMatcher) matcher = bd_matcher_new (search_text != NULL ? search_text : "", error);

  return matcher != NULL;
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  g_auto (BdEventRows) rows = { 0 };
  BdReportTable table;
  guint sort = 0;
  guint32 limit;

  if (!check_options (error) ||
      !bd_option_parse_word ("--sort", sort_text, SORT_WORDS, &sort, error) ||
      !bd_listing_parse_limit (&invocation->report, limit_text, DEFAULT_LIMIT, &limit, error))
    return FALSE;

  g_autoptr (BdQuery) query = bd_invocation_load (invocation, &rows.profile, error);
  if (query == NULL)
    return FALSE;

  bd_query_set_search (query, search_text);
  if (!list_rows (&rows, query, sort, &table, error))
    return FALSE;

  table.limit = limit;
  return bd_listing_write_events (&invocation->report, table,
                                  wants_network ? _ ("No network requests.") : _ ("No markers."),
                                  error);
}

static const GOptionEntry options[] = {
  { "search", 0, 0, BD_OPTION_TEXT, &search_text,
    N_ ("Only those with this text or /expression/ in a name, category or field"), N_ ("TEXT") },
  { "sort", 0, 0, BD_OPTION_TEXT, &sort_text, N_ ("The order of the list (default: start)"),
    SORT_WORDS },
  { "summary", 0, 0, G_OPTION_ARG_NONE, &wants_summary, N_ ("Give counts and durations by name"),
    NULL },
  { "network", 0, 0, G_OPTION_ARG_NONE, &wants_network,
    N_ ("List network requests with their phases"), NULL },
  { "limit", 'n', 0, BD_OPTION_TEXT, &limit_text,
    N_ ("How many rows; 0 for all (default: 100, and all in JSON and CSV)"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "profile.json.gz --search click --sort duration", N_ ("Which clicks took longest?") },
  { "trace.json --summary --thread CrRendererMain",
    N_ ("What happens often, and how slow does it get?") },
  { "trace.json --network", N_ ("What did each request wait for?") },
  { NULL },
};

const BdCommand bd_markers_command = {
  .name = "markers",
  .operands = N_ ("FILE"),
  .summary = N_ ("List markers and spans, their summary, or network requests"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_FORMAT,
  .options = options,
  .run = run,
};
