#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/events/bd-marker-fields.h"
#include "analysis/events/bd-marker-summary.h"
#include "analysis/events/bd-requests.h"
#include "analysis/query/bd-matcher.h"
#include "cli/bd-listing.h"
#include "cli/bd-option-values.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"

#define DEFAULT_LIMIT 100
#define SORT_WORDS "start|duration|name"

static char *search_text;
static char *sort_text;
static char *limit_text;
static gboolean wants_summary;
static gboolean wants_network;

static void
add_fields (BdJsonWriter *json,
            const BdProfile *profile,
            const BdMarker *marker,
            BdTrackIndex track)
{
  g_autoptr (GArray) fields = bd_marker_list_fields (marker, profile, track);

  bd_json_writer_begin_object (json, "fields");
  for (guint i = 0; i < fields->len; i++)
    {
      const BdField *field = &g_array_index (fields, BdField, i);

      if (field->is_string)
        bd_json_writer_add_string (json, field->key, field->value);
      else
        bd_json_writer_add_raw (json, field->key, bd_slice_from_string (field->value));
    }
  bd_json_writer_end_object (json);
}

static const char *
get_kind (const BdProfile *profile, BdMarkerRef ref, const BdMarker *marker)
{
  if (bd_marker_ref_is_span (ref, profile))
    return "span";

  return marker->flags & BD_MARKER_INSTANT ? "instant" : "interval";
}

static void
add_marker (const BdListing *listing, BdJsonWriter *json, BdMarkerRef ref)
{
  const BdProfile *profile = listing->profile;
  BdMarker marker = bd_marker_ref_get (ref, profile);

  bd_json_writer_begin_object (json, NULL);
  bd_report_add_string (json, "name", profile, marker.name);
  bd_report_add_string (json, "category", profile, profile->categories[marker.category].name);
  bd_json_writer_add_string (json, "kind", get_kind (profile, ref, &marker));
  bd_listing_add_track (listing, json, ref.track);
  bd_report_add_time (json, "start_ms", profile, marker.start_ns);
  if (bd_marker_has_duration (&marker))
    bd_report_add_duration (json, "duration_ms", marker.end_ns - marker.start_ns);
  else
    bd_json_writer_add_null (json, "duration_ms");
  add_fields (json, profile, &marker, ref.track);

  bd_json_writer_begin_array (json, "stack");
  for (BdStackIndex stack = marker.stack; stack != BD_NONE; stack = profile->stack_parents[stack])
    bd_json_writer_add_string (
        json, NULL,
        bd_profile_get_function_name (profile, bd_profile_get_stack_function (profile, stack)));
  bd_json_writer_end_array (json);
  bd_json_writer_end_object (json);
}

static void
write_markers (const BdListing *listing, const BdMarkerList *list)
{
  BdJsonWriter json = bd_listing_begin_json (listing, "markers", list->n_rows);
  guint32 n_shown = bd_listing_count_shown (listing, list->n_rows);

  for (guint32 i = 0; i < n_shown && !bd_output_failed (listing->output); i++)
    add_marker (listing, &json, list->rows[i]);
  bd_listing_end_json (listing, &json);
}

static void
print_markers (const BdListing *listing, const BdMarkerList *list)
{
  static const BdTextColumn columns[] = {
    { N_ ("Start (ms)"), BD_ALIGN_RIGHT }, { N_ ("Duration"), BD_ALIGN_RIGHT },
    { N_ ("Thread"), BD_ALIGN_LEFT },      { N_ ("Name"), BD_ALIGN_LEFT },
    { N_ ("Details"), BD_ALIGN_LEFT },
  };
  const BdProfile *profile = listing->profile;
  g_autoptr (BdTextTable) table =
      bd_text_table_new (listing->output, columns, G_N_ELEMENTS (columns));
  guint32 n_shown = bd_listing_count_shown (listing, list->n_rows);

  for (guint32 i = 0; i < n_shown && !bd_output_failed (listing->output); i++)
    {
      BdMarkerRef ref = list->rows[i];
      BdMarker marker = bd_marker_ref_get (ref, profile);

      bd_listing_add_start (listing, table, marker.start_ns);
      bd_text_table_take (table, bd_marker_format_duration (&marker));
      bd_text_table_take (table, bd_wording_track (profile, ref.track));
      bd_text_table_add (table, bd_profile_get_string (profile, marker.name));
      bd_text_table_take (table, bd_marker_describe (&marker, profile, ref.track));
    }
  bd_listing_end_text (listing, table, list->n_rows, _ ("No markers."));
}

static void
add_figure (BdJsonWriter *json, const char *key, const BdMarkerGroup *group, double duration_ns)
{
  bd_json_writer_add_double (json, key, group->n_timed > 0 ? duration_ns / 1e6 : NAN);
}

static void
write_summary (const BdListing *listing, const BdMarkerSummary *summary)
{
  BdJsonWriter json = bd_listing_begin_json (listing, "summary", summary->groups.len);

  for (guint32 i = 0; i < bd_listing_count_shown (listing, summary->groups.len); i++)
    {
      const BdMarkerGroup *group = &summary->groups.items[i];

      bd_json_writer_begin_object (&json, NULL);
      bd_report_add_string (&json, "name", listing->profile, group->name);
      bd_json_writer_add_uint (&json, "count", group->count);
      bd_json_writer_add_uint (&json, "timed_count", group->n_timed);
      add_figure (&json, "total_ms", group, group->total_ns);
      add_figure (&json, "median_ms", group, (double) group->median_ns);
      add_figure (&json, "p99_ms", group, (double) group->p99_ns);
      add_figure (&json, "max_ms", group, (double) group->max_ns);
      bd_json_writer_end_object (&json);
    }
  bd_listing_end_json (listing, &json);
}

static void
print_summary (const BdListing *listing, const BdMarkerSummary *summary)
{
  static const BdTextColumn columns[] = {
    { N_ ("Count"), BD_ALIGN_RIGHT },   { N_ ("Total"), BD_ALIGN_RIGHT },
    { N_ ("Median"), BD_ALIGN_RIGHT },  { N_ ("99th Pct."), BD_ALIGN_RIGHT },
    { N_ ("Maximum"), BD_ALIGN_RIGHT }, { N_ ("Name"), BD_ALIGN_LEFT },
  };
  g_autoptr (BdTextTable) table =
      bd_text_table_new (listing->output, columns, G_N_ELEMENTS (columns));

  for (guint32 i = 0; i < bd_listing_count_shown (listing, summary->groups.len); i++)
    {
      const BdMarkerGroup *group = &summary->groups.items[i];
      const double durations[] = { group->total_ns, (double) group->median_ns,
                                   (double) group->p99_ns, (double) group->max_ns };

      bd_text_table_take (table, bd_format_value (group->count, BD_UNIT_COUNT));
      for (gsize j = 0; j < G_N_ELEMENTS (durations); j++)
        bd_text_table_take (table, group->n_timed > 0 ? bd_format_duration (durations[j])
                                                      : g_strdup ("-"));
      bd_text_table_add (table, bd_profile_get_string (listing->profile, group->name));
    }
  bd_listing_end_text (listing, table, summary->groups.len, _ ("No markers."));
}

static gboolean
list_markers (const BdListing *listing, guint sort, GError **error)
{
  static const BdMarkerOrder orders[] = { BD_MARKERS_BY_START, BD_MARKERS_BY_DURATION,
                                          BD_MARKERS_BY_NAME };
  BdMarkerOrder order = wants_summary ? BD_MARKERS_AS_STORED : orders[sort];
  g_autoptr (BdMarkerList) list = bd_marker_list_new (listing->profile, listing->query, order,
                                                      order == BD_MARKERS_BY_DURATION, NULL, error);
  if (list == NULL)
    return FALSE;

  if (!wants_summary)
    {
      (listing->json ? write_markers : print_markers) (listing, list);
      return TRUE;
    }

  g_autoptr (BdMarkerSummary) summary = bd_marker_summary_new (list, error);
  if (summary == NULL)
    return FALSE;

  (listing->json ? write_summary : print_summary) (listing, summary);
  return TRUE;
}

static void
add_request (const BdListing *listing, BdJsonWriter *json, const BdRequest *request)
{
  static const char *const outcomes[] = { "unfinished", "done", "redirected", "failed" };

  bd_json_writer_begin_object (json, NULL);
  bd_json_writer_add_string (json, "url", request->url);
  bd_json_writer_add_string (json, "method", request->method);
  bd_json_writer_add_string (json, "mime_type", request->mime_type);
  bd_json_writer_add_string (json, "outcome", outcomes[request->outcome]);
  bd_json_writer_add_double (json, "status", request->status != 0 ? (double) request->status : NAN);
  bd_json_writer_add_double (json, "bytes",
                             request->size_bytes >= 0 ? (double) request->size_bytes : NAN);
  bd_listing_add_track (listing, json, request->last.track);
  bd_report_add_time (json, "start_ms", listing->profile, request->range.start_ns);
  bd_report_add_duration (json, "duration_ms", request->range.end_ns - request->range.start_ns);

  bd_json_writer_begin_object (json, "phases_ms");
  for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
    bd_report_add_duration (json, bd_phase_get_id (phase),
                            bd_request_get_phase_ns (request, phase));
  bd_json_writer_end_object (json);
  bd_json_writer_end_object (json);
}

static void
write_requests (const BdListing *listing, const BdRequests *requests, const BdIndexColumn *rows)
{
  BdJsonWriter json = bd_listing_begin_json (listing, "requests", rows->len);

  for (guint32 i = 0; i < bd_listing_count_shown (listing, rows->len); i++)
    add_request (listing, &json, &requests->rows.items[rows->items[i]]);
  bd_listing_end_json (listing, &json);
}

static void
print_requests (const BdListing *listing, const BdRequests *requests, const BdIndexColumn *rows)
{
  static const BdTextColumn columns[] = {
    { N_ ("Start (ms)"), BD_ALIGN_RIGHT }, { N_ ("Duration"), BD_ALIGN_RIGHT },
    { N_ ("Queueing"), BD_ALIGN_RIGHT },   { N_ ("DNS"), BD_ALIGN_RIGHT },
    { N_ ("Connect"), BD_ALIGN_RIGHT },    { N_ ("TLS"), BD_ALIGN_RIGHT },
    { N_ ("Server"), BD_ALIGN_RIGHT },     { N_ ("Download"), BD_ALIGN_RIGHT },
    { N_ ("Delivery"), BD_ALIGN_RIGHT },   { N_ ("Status"), BD_ALIGN_LEFT },
    { N_ ("URL"), BD_ALIGN_LEFT },
  };
  g_autoptr (BdTextTable) table =
      bd_text_table_new (listing->output, columns, G_N_ELEMENTS (columns));

  for (guint32 i = 0; i < bd_listing_count_shown (listing, rows->len); i++)
    {
      const BdRequest *request = &requests->rows.items[rows->items[i]];

      bd_listing_add_start (listing, table, request->range.start_ns);
      bd_listing_add_part (table, request->range.end_ns - request->range.start_ns);
      for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
        bd_listing_add_part (table, bd_request_get_phase_ns (request, phase));
      bd_text_table_take (table, bd_request_format_status (request));
      bd_text_table_add (table, request->url);
    }
  bd_listing_end_text (listing, table, rows->len, _ ("No network requests."));
}

static gboolean
list_requests (const BdListing *listing, GError **error)
{
  const BdRequests *requests = bd_requests_get (listing->profile, error);
  g_auto (BdIndexColumn) rows = { 0 };

  if (requests == NULL || !bd_requests_select (requests, listing->query, &rows, error))
    return FALSE;

  (listing->json ? write_requests : print_requests) (listing, requests, &rows);
  return TRUE;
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
  g_auto (BdListing) listing = { 0 };
  guint sort = 0;

  if (!check_options (error) ||
      !bd_option_parse_word ("--sort", sort_text, SORT_WORDS, &sort, error) ||
      !bd_listing_open (&listing, invocation, limit_text, DEFAULT_LIMIT, error))
    return FALSE;

  bd_query_set_search (listing.query, search_text);
  return wants_network ? list_requests (&listing, error) : list_markers (&listing, sort, error);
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
    N_ ("How many rows; 0 for all (default: 100, and all in JSON)"), N_ ("N") },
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
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_JSON,
  .options = options,
  .run = run,
};
