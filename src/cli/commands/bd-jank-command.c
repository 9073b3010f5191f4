#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-listing.h"

#define DEFAULT_LIMIT 20

static guint32 limit = BD_NONE;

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
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  const char *none = _ ("No long tasks, input delay or dropped frames are recorded.");

  return bd_listing_write_events (
      invocation, query, (BdEventListing){ { &bd_jank_table }, shown, none, limit, DEFAULT_LIMIT },
      error);
}

static const GOptionEntry options[] = {
  { "limit", 'n', 0, BD_OPTION_COUNT, &limit,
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
  .summary = N_ ("List long tasks, input delay and dropped frames, worst first"),
  .examples = examples,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_FRAMES |
                    BD_OPTIONS_FORMAT,
  .page_scope = BD_PAGE_SCOPE_ALWAYS,
  .options = options,
  .run_on_profile = run,
};
