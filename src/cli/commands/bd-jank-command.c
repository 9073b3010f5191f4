#include "config.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-jank.h"
#include "cli/bd-listing.h"
#include "cli/bd-option-values.h"
#include "profile/bd-wording.h"

#define DEFAULT_LIMIT 20

static char *limit_text;

static void
add_jank (const BdListing *listing, BdJsonWriter *json, const BdJank *jank)
{
  bd_json_writer_begin_object (json, NULL);
  bd_json_writer_add_string (json, "kind", bd_jank_get_id (jank));
  bd_listing_add_track (listing, json, jank->track);
  bd_report_add_time (json, "start_ms", listing->profile, jank->range.start_ns);
  bd_report_add_duration (json, "duration_ms", jank->range.end_ns - jank->range.start_ns);
  bd_report_add_duration (json, "delay_ms", jank->delay_ns);
  bd_json_writer_add_uint (json, "dropped_frames", jank->n_frames);
  bd_json_writer_add_string (json, "hottest",
                             jank->hottest != BD_NONE
                                 ? bd_profile_get_function_name (listing->profile, jank->hottest)
                                 : NULL);
  bd_json_writer_add_boolean (json, "sampled", jank->is_sampled);

  bd_json_writer_begin_object (json, "work_ms");
  for (BdWork work = 0; work < BD_N_WORKS; work++)
    bd_report_add_duration (json, bd_work_get_id (work), jank->work_ns[work]);
  bd_json_writer_end_object (json);
  bd_json_writer_end_object (json);
}

static void
write_json (const BdListing *listing, const BdJanks *janks, const BdIndexColumn *rows)
{
  BdJsonWriter json = bd_listing_begin_json (listing, "jank", rows->len);

  for (guint32 i = 0; i < bd_listing_count_shown (listing, rows->len); i++)
    add_jank (listing, &json, &janks->rows.items[rows->items[i]]);
  bd_listing_end_json (listing, &json);
}

static void
write_text (const BdListing *listing, const BdJanks *janks, const BdIndexColumn *rows)
{
  static const BdTextColumn columns[] = {
    { N_ ("Delay"), BD_ALIGN_RIGHT },    { N_ ("Start (ms)"), BD_ALIGN_RIGHT },
    { N_ ("Kind"), BD_ALIGN_LEFT },      { N_ ("Script"), BD_ALIGN_RIGHT },
    { N_ ("Layout"), BD_ALIGN_RIGHT },   { N_ ("GC"), BD_ALIGN_RIGHT },
    { N_ ("Graphics"), BD_ALIGN_RIGHT }, { N_ ("Other"), BD_ALIGN_RIGHT },
    { N_ ("Thread"), BD_ALIGN_LEFT },    { N_ ("Mostly In"), BD_ALIGN_LEFT },
  };
  const BdProfile *profile = listing->profile;
  g_autoptr (BdTextTable) table =
      bd_text_table_new (listing->output, columns, G_N_ELEMENTS (columns));

  for (guint32 i = 0; i < bd_listing_count_shown (listing, rows->len); i++)
    {
      const BdJank *jank = &janks->rows.items[rows->items[i]];

      bd_listing_add_part (table, jank->delay_ns);
      bd_listing_add_start (listing, table, jank->range.start_ns);
      bd_text_table_take (table, bd_jank_format_title (jank));
      for (BdWork work = 0; work < BD_N_WORKS; work++)
        bd_listing_add_part (table, jank->work_ns[work]);
      bd_text_table_take (table, bd_wording_track (profile, jank->track));
      bd_text_table_add (table, jank->hottest != BD_NONE
                                    ? bd_profile_get_function_name (profile, jank->hottest)
                                    : "");
    }
  bd_listing_end_text (listing, table, rows->len,
                       _ ("No long tasks, input delay or dropped frames are recorded."));
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  g_auto (BdListing) listing = { 0 };
  g_auto (BdIndexColumn) rows = { 0 };

  if (!bd_listing_open (&listing, invocation, limit_text, DEFAULT_LIMIT, error))
    return FALSE;

  g_autoptr (BdJanks) janks = bd_janks_new (listing.profile, listing.query, error);

  if (janks == NULL || !bd_janks_select (janks, listing.query, &rows, error))
    return FALSE;

  (listing.json ? write_json : write_text) (&listing, janks, &rows);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "limit", 'n', 0, BD_OPTION_TEXT, &limit_text,
    N_ ("How many rows; 0 for all (default: 20, and all in JSON)"), N_ ("N") },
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
  .shared_options =
      BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_FRAMES | BD_OPTIONS_JSON,
  .options = options,
  .run = run,
};
