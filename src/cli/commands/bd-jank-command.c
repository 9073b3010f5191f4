#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-listing.h"
#include "cli/bd-option-values.h"

#define DEFAULT_LIMIT 20

static char *limit_text;

static const BdShownColumn shown[] = {
  { "delay_ms" },
  { "range_start" },
  { "kind" },
  { "work_ms.script" },
  { "work_ms.layout" },
  { "work_ms.gc" },
  { "work_ms.graphics" },
  { "work_ms.other" },
  { "thread" },
  { "hottest" },
  { NULL },
};

static gboolean
run (BdInvocation *invocation, GError **error)
{
  g_auto (BdEventRows) rows = { 0 };
  BdReportTable table = { "jank", &bd_jank_source, &rows, .shown = shown };

  if (!bd_listing_parse_limit (&invocation->report, limit_text, DEFAULT_LIMIT, &table.limit, error))
    return FALSE;

  g_autoptr (BdQuery) query = bd_invocation_load (invocation, &rows.profile, error);

  return query != NULL && bd_event_rows_list_janks (&rows, query, error) &&
         bd_listing_write_events (&invocation->report, table,
                                  _ ("No long tasks, input delay or dropped frames are recorded."),
                                  error);
}

static const GOptionEntry options[] = {
  { "limit", 'n', 0, BD_OPTION_TEXT, &limit_text,
    N_ ("How many rows; 0 for all (default: 20, and all in JSON and CSV)"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "profile.json.gz", N_ ("When did the page stop responding, and what was it doing?") },
  { "trace.json --limit 1 --json", N_ ("The worst moment, for another program to read") },
  { NULL },
};

const BdCommand bd_jank_command = {
  .name = "jank",
  .operands = N_ ("FILE"),
  .summary = N_ ("List long tasks, input delay and dropped frames, worst first"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_FRAMES |
                    BD_OPTIONS_FORMAT,
  .options = options,
  .run = run,
};
