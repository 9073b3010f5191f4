#include "config.h"

#include "report/results/bd-event-tables.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/events/bd-marker-fields.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/results/bd-call-tables.h"
#include "report/wording/bd-gc-text.h"

/* The fields that these tables share. Each numbers its own from N_SHARED_FIELDS on. */
enum
{
  PID,
  TID,
  THREAD,
  START_MS,
  START,
  RANGE_START,
  DURATION,
  N_SHARED_FIELDS,
};

/* clang-format off */
#define MOMENT_COLUMNS                                                                             \
  { "pid", PID },                                                                                  \
  { "tid", TID },                                                                                  \
  { "thread", THREAD, BD_TABLE_TEXT, N_ ("Thread") },                                              \
  { "start_ms", START_MS },                                                                        \
  { "start", START, BD_TABLE_NUMBER, N_ ("Start"), BD_FOR_PEOPLE },                                \
  { "range_start", RANGE_START, BD_TABLE_NUMBER, N_ ("Start (ms)"), BD_FOR_PEOPLE }
/* clang-format on */

static double
to_profile_ms (const BdProfile *profile, gint64 time_ns)
{
  return (double) (time_ns - profile->range.start_ns) / 1e6;
}

BdCell
bd_cell_start (const BdProfile *profile, gint64 time_ns)
{
  double start_ms = to_profile_ms (profile, time_ns);

  /* Translators: a point in time, in milliseconds. */
  return bd_cell_take_number (start_ms, g_strdup_printf (_ ("%'.3f ms"), start_ms));
}

/* People see nothing for 0. */
static BdCell
get_part_cell (gint64 duration_ns)
{
  return duration_ns != 0 ? bd_cell_duration (duration_ns)
                          : (BdCell){ .datum = bd_datum_duration (0) };
}

static BdCell
get_shared_cell (const BdProfile *profile, BdTrackIndex track, BdRange range, guint field)
{
  const BdTrack *thread = &profile->tracks[track];
  double start_ms = to_profile_ms (profile, range.start_ns);

  switch (field)
    {
    case PID:
      return bd_cell_string (profile, bd_profile_get_track_process (profile, track)->pid);
    case TID:
      return bd_cell_string (profile, thread->tid);
    case THREAD:
      if (thread->name != 0)
        return bd_cell_string (profile, thread->name);
      return bd_cell_with_datum (bd_cell_take_text (bd_wording_track (profile, track), NULL),
                                 bd_cell_string (profile, 0).datum);
    case START_MS:
      return bd_cell_time (profile, range.start_ns);
    case START:
      return bd_cell_start (profile, range.start_ns);
    case RANGE_START:
      return bd_cell_take_number (start_ms, g_strdup_printf ("%.3f", start_ms));
    default:
      return get_part_cell (range.end_ns - range.start_ns);
    }
}

/* A name with the dot of its category. */
static BdCell
get_name_cell (const BdProfile *profile, BdStringId name, BdCategoryIndex category)
{
  BdCell cell = bd_cell_string (profile, name);

  cell.profile = profile;
  cell.category = category;
  return cell;
}

/* Adds to a list such as "DNS 2 ms, Server 40 ms". */
static void
append_part (GString *text, const char *label, gint64 part_ns)
{
  g_autofree char *length = bd_format_duration ((double) part_ns);

  if (part_ns > 0)
    g_string_append_printf (text, "%s%s %s", text->len > 0 ? ", " : "", label, length);
}

void
bd_event_rows_clear (BdEventRows *self)
{
  g_clear_pointer (&self->list, bd_marker_list_free);
  g_clear_pointer (&self->summary, bd_marker_summary_free);
  g_clear_pointer (&self->janks, bd_janks_free);
  bd_column_clear (&self->chosen);
  g_clear_pointer (&self->profile, bd_profile_unref);
}

enum
{
  MARKER_NAME = N_SHARED_FIELDS,
  MARKER_CATEGORY,
  MARKER_KIND,
  MARKER_DURATION,
  MARKER_DETAILS,
  MARKER_FIELDS,
  MARKER_STACK,
};

static const BdTableColumn marker_columns[] = {
  { "name", MARKER_NAME, BD_TABLE_TEXT, N_ ("Name") },
  { "category", MARKER_CATEGORY, BD_TABLE_TEXT, N_ ("Category") },
  { "kind", MARKER_KIND },
  MOMENT_COLUMNS,
  { "duration_ms", MARKER_DURATION, BD_TABLE_NUMBER, N_ ("Duration") },
  { "details", MARKER_DETAILS, BD_TABLE_TEXT, N_ ("Details"), BD_FOR_PEOPLE | BD_UNSORTABLE },
  { "fields", MARKER_FIELDS, BD_TABLE_NESTED },
  { "stack", MARKER_STACK, BD_TABLE_NESTED },
  { NULL },
};

gboolean
bd_event_rows_list_markers (BdEventRows *self,
                            const BdQuery *query,
                            BdMarkerOrder order,
                            gboolean descending,
                            GCancellable *cancellable,
                            GError **error)
{
  self->list = bd_marker_list_new (self->profile, query, order, descending, cancellable, error);
  self->n_rows = self->list != NULL ? self->list->n_rows : 0;

  return self->list != NULL;
}

static BdCell
get_marker_duration_cell (const BdMarker *marker)
{
  gint64 duration_ns = marker->end_ns - marker->start_ns;

  if (bd_marker_has_duration (marker))
    return bd_cell_duration (duration_ns);
  if (marker->flags & BD_MARKER_INSTANT)
    return BD_CELL_NOTHING;

  /* People are told the lower bound, which a program would take for the duration. */
  return bd_cell_with_datum (
      bd_cell_take_number ((double) duration_ns, bd_marker_format_duration (marker)),
      (BdDatum){ BD_DATUM_NULL });
}

static BdCell
get_marker_cell (gpointer data, BdItem item, guint field)
{
  const BdEventRows *self = data;
  const BdProfile *profile = self->profile;
  BdMarkerRef ref = self->list->rows[item];
  BdMarker marker = bd_marker_ref_get (ref, profile);
  BdCell cell;

  switch (field)
    {
    case MARKER_NAME:
      return get_name_cell (profile, marker.name, marker.category);
    case MARKER_KIND:
      if (bd_marker_ref_is_span (ref, profile))
        return bd_cell_word ("span", NULL);
      return bd_cell_word (marker.flags & BD_MARKER_INSTANT ? "instant" : "interval", NULL);
    case MARKER_DURATION:
      return get_marker_duration_cell (&marker);
    case MARKER_DETAILS:
      return bd_cell_take_text (bd_marker_describe (&marker, profile, ref.track), NULL);
    case MARKER_CATEGORY:
      cell = bd_cell_string (profile, profile->categories[marker.category].name);
      break;
    default:
      cell = get_shared_cell (profile, ref.track, (BdRange){ marker.start_ns }, field);
    }

  cell.flags = field == MARKER_CATEGORY || field == THREAD ? BD_CELL_DIM : 0;
  return cell;
}

static void
add_marker_fields (BdJsonWriter *json, const char *key, const GArray *fields)
{
  bd_json_writer_begin_object (json, key);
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

static void
add_marker_nested (gpointer data, BdItem item, guint field, BdJsonWriter *json, const char *key)
{
  const BdEventRows *self = data;
  const BdProfile *profile = self->profile;
  BdMarkerRef ref = self->list->rows[item];
  BdMarker marker = bd_marker_ref_get (ref, profile);

  if (field == MARKER_FIELDS)
    {
      g_autoptr (GArray) fields = bd_marker_list_fields (&marker, profile, ref.track);

      add_marker_fields (json, key, fields);
      return;
    }

  bd_json_writer_begin_array (json, key);
  for (BdStackIndex stack = marker.stack; stack != BD_NONE; stack = profile->stack_parents[stack])
    bd_json_writer_add_string (
        json, NULL,
        bd_profile_get_function_name (profile, bd_profile_get_stack_function (profile, stack)));
  bd_json_writer_end_array (json);
}

const BdTableSource bd_marker_source = { get_marker_cell, .columns = marker_columns,
                                         .add_nested = add_marker_nested };

enum
{
  GROUP_TOTAL,
  GROUP_MEDIAN,
  GROUP_P99,
  GROUP_MAX,
  GROUP_NAME,
  GROUP_COUNT,
  GROUP_TIMED,
};

static const BdTableColumn summary_columns[] = {
  { "name", GROUP_NAME, BD_TABLE_TEXT, N_ ("Name") },
  { "count", GROUP_COUNT, BD_TABLE_NUMBER, N_ ("Count") },
  { "timed_count", GROUP_TIMED },
  { "total_ms", GROUP_TOTAL, BD_TABLE_NUMBER, N_ ("Total"), BD_DASH_IF_EMPTY,
    N_ ("The sum of the durations, even where they overlap") },
  { "median_ms", GROUP_MEDIAN, BD_TABLE_NUMBER, N_ ("Median"), BD_DASH_IF_EMPTY },
  { "p99_ms", GROUP_P99, BD_TABLE_NUMBER, N_ ("99th Pct."), BD_DASH_IF_EMPTY,
    N_ ("The duration that 99 in 100 do not exceed") },
  { "max_ms", GROUP_MAX, BD_TABLE_NUMBER, N_ ("Maximum"), BD_DASH_IF_EMPTY },
  { NULL },
};

gboolean
bd_event_rows_summarize (BdEventRows *self,
                         const BdQuery *query,
                         GCancellable *cancellable,
                         GError **error)
{
  g_autoptr (BdMarkerList) list =
      bd_marker_list_new (self->profile, query, BD_MARKERS_AS_STORED, FALSE, cancellable, error);

  if (list == NULL || (self->summary = bd_marker_summary_new (list, error)) == NULL)
    return FALSE;

  self->n_rows = self->summary->groups.len;
  return TRUE;
}

static BdCell
get_summary_cell (gpointer data, BdItem item, guint field)
{
  const BdEventRows *self = data;
  const BdMarkerGroup *groups = self->summary->groups.items;
  const BdMarkerGroup *group = &groups[item];

  if (field == GROUP_NAME)
    return get_name_cell (self->profile, group->name, group->category);
  if (field == GROUP_COUNT || field == GROUP_TIMED)
    return bd_cell_value (field == GROUP_COUNT ? group->count : group->n_timed, BD_UNIT_COUNT);
  if (group->n_timed == 0)
    return BD_CELL_NOTHING;
  if (field == GROUP_TOTAL)
    return (BdCell){ BD_CELL_VALUE, .value = group->total_ns, .total = groups[0].total_ns,
                     .unit = BD_UNIT_NS, .datum = bd_datum_number (group->total_ns / 1e6) };

  return bd_cell_duration (field == GROUP_MEDIAN ? group->median_ns
                           : field == GROUP_P99  ? group->p99_ns
                                                 : group->max_ns);
}

const BdTableSource bd_marker_summary_source = { get_summary_cell, .columns = summary_columns };

enum
{
  REQUEST_URL = N_SHARED_FIELDS,
  REQUEST_FILE,
  REQUEST_METHOD,
  REQUEST_TYPE,
  REQUEST_OUTCOME,
  REQUEST_STATUS,
  REQUEST_BYTES,
  REQUEST_PHASES,
  REQUEST_PHASE, /* and one more for each BdPhase */
};

#define PART_COLUMN(id, field, title)                                                              \
  {                                                                                                \
    id, field, BD_TABLE_NUMBER, title, BD_DASH_IF_EMPTY                                            \
  }

static const BdTableColumn request_columns[] = {
  { "url", REQUEST_URL, BD_TABLE_TEXT, N_ ("URL") },
  { "request", REQUEST_FILE, BD_TABLE_TEXT, N_ ("Request"), BD_FOR_PEOPLE },
  { "method", REQUEST_METHOD },
  { "mime_type", REQUEST_TYPE },
  { "outcome", REQUEST_OUTCOME },
  { "status", REQUEST_STATUS, BD_TABLE_TEXT, N_ ("Status") },
  { "bytes", REQUEST_BYTES, BD_TABLE_NUMBER, N_ ("Size") },
  MOMENT_COLUMNS,
  PART_COLUMN ("duration_ms", DURATION, N_ ("Duration")),
  PART_COLUMN ("phases_ms.queueing", REQUEST_PHASE + BD_PHASE_QUEUEING, N_ ("Queueing")),
  PART_COLUMN ("phases_ms.dns", REQUEST_PHASE + BD_PHASE_DNS, N_ ("DNS")),
  PART_COLUMN ("phases_ms.connect", REQUEST_PHASE + BD_PHASE_CONNECT, N_ ("Connect")),
  PART_COLUMN ("phases_ms.tls", REQUEST_PHASE + BD_PHASE_TLS, N_ ("TLS")),
  PART_COLUMN ("phases_ms.server", REQUEST_PHASE + BD_PHASE_SERVER, N_ ("Server")),
  PART_COLUMN ("phases_ms.download", REQUEST_PHASE + BD_PHASE_DOWNLOAD, N_ ("Download")),
  PART_COLUMN ("phases_ms.delivery", REQUEST_PHASE + BD_PHASE_DELIVERY, N_ ("Delivery")),
  { "waterfall", REQUEST_PHASES, BD_TABLE_TEXT, N_ ("Waterfall"), BD_FOR_PEOPLE | BD_UNSORTABLE,
    N_ ("From the first of these requests to the last, within the selected range") },
  { NULL },
};

gboolean
bd_event_rows_list_requests (BdEventRows *self, const BdQuery *query, GError **error)
{
  self->requests = bd_request_log_get (self->profile, error);
  if (self->requests == NULL ||
      !bd_request_log_select (self->requests, query, &self->chosen, error))
    return FALSE;

  self->n_rows = self->chosen.len;
  return TRUE;
}

const BdRequest *
bd_event_rows_get_request (const BdEventRows *self, BdItem item)
{
  return &self->requests->rows.items[self->chosen.items[item]];
}

/* The file's name comes first, since many URLs begin alike. */
static BdCell
get_file_cell (const char *url)
{
  g_autofree char *path = g_strndup (url, strcspn (url, "?#"));
  const char *slash = strrchr (path, '/');

  if (*url == '\0')
    return bd_cell_text (_ ("Sent before the recording"));
  if (slash == NULL || slash[1] == '\0' || strstr (path, "://") == NULL)
    return bd_cell_text (url);

  gsize n_before = (gsize) (slash + 1 - path);

  return bd_cell_take_text (g_strdup (url + n_before), g_strndup (url, n_before));
}

static char *
describe_phases (const BdRequest *request)
{
  GString *text = g_string_new (NULL);

  for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
    append_part (text, bd_phase_get_label (phase), bd_request_get_phase_ns (request, phase));

  return g_string_free (text, FALSE);
}

static BdCell
get_request_cell (gpointer data, BdItem item, guint field)
{
  static const char *const outcomes[] = { "unfinished", "done", "redirected", "failed" };
  const BdEventRows *self = data;
  const BdRequest *request = bd_event_rows_get_request (self, item);

  if (field < N_SHARED_FIELDS)
    return get_shared_cell (self->profile, request->last.track, request->range, field);

  switch (field)
    {
    case REQUEST_URL:
      return bd_cell_text (request->url);
    case REQUEST_FILE:
      return get_file_cell (request->url);
    case REQUEST_METHOD:
      return bd_cell_text (request->method);
    case REQUEST_TYPE:
      return bd_cell_text (request->mime_type);
    case REQUEST_OUTCOME:
      return bd_cell_word (outcomes[request->outcome], NULL);
    case REQUEST_STATUS:
      return bd_cell_with_datum (
          bd_cell_take_text (bd_request_format_status (request), NULL),
          bd_datum_number (request->status != 0 ? (double) request->status : (double) NAN));
    case REQUEST_BYTES:
      return request->size_bytes >= 0 ? bd_cell_value ((double) request->size_bytes, BD_UNIT_BYTES)
                                      : BD_CELL_NOTHING;
    case REQUEST_PHASES:
      return bd_cell_take_text (describe_phases (request), NULL);
    default:
      return get_part_cell (bd_request_get_phase_ns (request, field - REQUEST_PHASE));
    }
}

const BdTableSource bd_request_source = { get_request_cell, .columns = request_columns };

enum
{
  JANK_KIND = N_SHARED_FIELDS,
  JANK_DELAY,
  JANK_FRAMES,
  JANK_HOTTEST,
  JANK_SAMPLED,
  JANK_SPLIT,
  JANK_WORK, /* and one more for each BdWork */
};

static const BdTableColumn jank_columns[] = {
  { "kind", JANK_KIND, BD_TABLE_TEXT, N_ ("Kind") },
  MOMENT_COLUMNS,
  { "duration_ms", DURATION },
  { "delay_ms", JANK_DELAY, BD_TABLE_NUMBER, N_ ("Delay"), BD_DASH_IF_EMPTY,
    N_ ("How long the task or the frames took, or the longest that input would have waited") },
  { "dropped_frames", JANK_FRAMES },
  { "hottest", JANK_HOTTEST, BD_TABLE_TEXT, N_ ("Mostly In") },
  { "sampled", JANK_SAMPLED },
  PART_COLUMN ("work_ms.script", JANK_WORK + BD_WORK_SCRIPT, N_ ("Script")),
  PART_COLUMN ("work_ms.layout", JANK_WORK + BD_WORK_LAYOUT, N_ ("Layout")),
  PART_COLUMN ("work_ms.gc", JANK_WORK + BD_WORK_GC, N_ ("GC")),
  PART_COLUMN ("work_ms.graphics", JANK_WORK + BD_WORK_GRAPHICS, N_ ("Graphics")),
  PART_COLUMN ("work_ms.other", JANK_WORK + BD_WORK_OTHER, N_ ("Other")),
  { "split", JANK_SPLIT, BD_TABLE_TEXT, N_ ("Time by Category"), BD_FOR_PEOPLE | BD_UNSORTABLE },
  { NULL },
};

gboolean
bd_event_rows_list_janks (BdEventRows *self, const BdQuery *query, GError **error)
{
  self->janks = bd_janks_new (self->profile, query, error);
  if (self->janks == NULL || !bd_janks_select (self->janks, query, &self->chosen, error))
    return FALSE;

  self->n_rows = self->chosen.len;
  return TRUE;
}

const BdJank *
bd_event_rows_get_jank (const BdEventRows *self, BdItem item)
{
  return &self->janks->rows.items[self->chosen.items[item]];
}

static char *
describe_split (const BdJank *jank)
{
  GString *text = g_string_new (NULL);

  for (BdWork work = 0; work < BD_N_WORKS; work++)
    append_part (text, bd_work_get_label (work), jank->work_ns[work]);

  return g_string_free (text, FALSE);
}

static BdCell
get_jank_cell (gpointer data, BdItem item, guint field)
{
  const BdEventRows *self = data;
  const BdProfile *profile = self->profile;
  const BdJank *jank = bd_event_rows_get_jank (self, item);

  if (field < N_SHARED_FIELDS)
    return get_shared_cell (profile, jank->track, jank->range, field);

  switch (field)
    {
    case JANK_KIND:
      return bd_cell_take_word (bd_jank_get_id (jank), bd_jank_format_title (jank));
    case JANK_DELAY:
      return get_part_cell (jank->delay_ns);
    case JANK_FRAMES:
      return bd_cell_value (jank->n_frames, BD_UNIT_COUNT);
    case JANK_HOTTEST:
      if (jank->hottest == BD_NONE)
        return BD_CELL_NOTHING;
      return bd_cell_take_text (g_strdup (bd_profile_get_function_name (profile, jank->hottest)),
                                bd_wording_origin (profile, jank->hottest));
    case JANK_SAMPLED:
      return bd_cell_boolean (jank->is_sampled);
    case JANK_SPLIT:
      return bd_cell_take_text (describe_split (jank), NULL);
    default:
      return get_part_cell (jank->work_ns[field - JANK_WORK]);
    }
}

const BdTableSource bd_jank_source = { get_jank_cell, .columns = jank_columns };

enum
{
  GC_START = N_SHARED_FIELDS,
  GC_RANGE_START,
  GC_KIND,
  GC_STATUS,
  GC_DURATION,
  GC_PAUSE,
  GC_OWN_PAUSE,
  GC_LONGEST,
  GC_SLICES,
  GC_MARKING,
  GC_NONINCREMENTAL,
  GC_NONINCREMENTAL_REASON,
  GC_REASON,
  GC_START_REASON,
  GC_EXPLAINED_REASON,
  GC_EXPLANATION,
  GC_TRIGGERED,
  GC_HEAP,
  GC_HEAP_BEFORE,
  GC_HEAP_AFTER,
  GC_WINDOW_START,
  GC_WINDOW_END,
  GC_WINDOW_BYTES,
  GC_RANKING,
  GC_TRIGGER,
};

static const BdTableColumn gc_columns[] = {
  { "pid", PID },
  { "tid", TID, BD_TABLE_NUMBER, N_ ("Thread") },
  { "thread", THREAD, BD_TABLE_TEXT, N_ ("Thread"), BD_FOR_PEOPLE },
  { "kind", GC_KIND, BD_TABLE_TEXT, N_ ("Kind") },
  { "status", GC_STATUS },
  { "start_ms", START_MS },
  { "start", GC_START, BD_TABLE_NUMBER, N_ ("Start"), BD_FOR_PEOPLE },
  { "range_start", GC_RANGE_START, BD_TABLE_NUMBER, N_ ("Start"), BD_FOR_PEOPLE },
  { "duration_ms", GC_DURATION, BD_TABLE_NUMBER, N_ ("Duration"),
    .tooltip = N_ ("From start to end, with the script that ran between slices") },
  { "pause_ms", GC_PAUSE, BD_TABLE_NUMBER, N_ ("Paused"), .tooltip = N_ ("The sum of its slices") },
  { "own_pause_ms", GC_OWN_PAUSE },
  { "longest_slice_ms", GC_LONGEST, BD_TABLE_NUMBER, N_ ("Longest"),
    .tooltip = N_ ("The longest slice") },
  { "slices", GC_SLICES },
  { "marking_before_ms", GC_MARKING },
  { "nonincremental", GC_NONINCREMENTAL },
  { "nonincremental_reason", GC_NONINCREMENTAL_REASON },
  { "reason", GC_REASON, BD_TABLE_TEXT, N_ ("Reason") },
  { "start_reason", GC_START_REASON },
  { "explained_reason", GC_EXPLAINED_REASON, BD_TABLE_TEXT, N_ ("Reason"), BD_FOR_PEOPLE },
  { "explanation", GC_EXPLANATION },
  { "allocation_triggered", GC_TRIGGERED },
  { "heap", GC_HEAP, BD_TABLE_NUMBER, N_ ("Heap"),
    .tooltip = N_ ("Before and after. For some minor collections it is the nursery only") },
  { "heap_before", GC_HEAP_BEFORE },
  { "heap_after", GC_HEAP_AFTER },
  { "window.start_ms", GC_WINDOW_START },
  { "window.end_ms", GC_WINDOW_END },
  { "window.bytes", GC_WINDOW_BYTES, BD_TABLE_NUMBER, N_ ("Allocated"),
    .tooltip = N_ ("The bytes recorded since the previous collection") },
  { "window.top", GC_RANKING, BD_TABLE_NESTED, .flags = BD_NOT_IN_CSV },
  { "trigger", GC_TRIGGER, BD_TABLE_TEXT, N_ ("Trigger"), BD_NOT_IN_JSON },
  { NULL },
};

static BdCell
get_bytes_cell (double bytes)
{
  return bytes != BD_BYTES_UNKNOWN ? bd_cell_value (bytes, BD_UNIT_BYTES) : BD_CELL_NOTHING;
}

static BdCell
get_gc_reason_cell (const BdGc *gc, guint field)
{
  const char *reason = bd_wording_gc_reason (gc);
  const char *remark = bd_wording_gc_remark (gc);
  const char *cause = bd_wording_gc_cause (gc->cause);

  if (field == GC_EXPLAINED_REASON)
    return bd_cell_take_text (g_strdup (reason), *remark != '\0'
                                                     ? g_strdup_printf ("%s · %s", remark, cause)
                                                     : g_strdup (cause));

  return bd_cell_with_datum (
      *remark != '\0' ? bd_cell_take_text (g_strdup_printf ("%s (%s)", reason, remark), NULL)
                      : bd_cell_text (reason),
      (BdDatum){ BD_DATUM_TEXT, .text = bd_slice_from_string (gc->reason) });
}

/* Programs get the function that allocated most, and nothing where only what ran is known. */
static BdCell
get_trigger_cell (const BdGcRows *self, const BdGc *gc)
{
  BdWindowRanking ranking = { 0 };

  if (bd_gc_is_triggered (gc))
    ranking = bd_window_ranker_rank (self->ranker, gc);
  if (ranking.n_functions == 0)
    return BD_CELL_NOTHING;

  BdCell name = bd_cell_function (self->profile, ranking.functions->function, 0);
  g_autofree char *share = bd_format_share (ranking.functions->weight, ranking.total);

  if (!ranking.is_running)
    return bd_cell_with_datum (bd_cell_take_text (g_strjoin (" ", name.text, share, NULL), NULL),
                               name.datum);

  /* Translators: a function, and its share of the time. It need not be what allocated. */
  char *text = g_strdup_printf (_ ("running: %s %s"), name.text, share);

  return bd_cell_with_datum (bd_cell_take_text (text, NULL), (BdDatum){ BD_DATUM_NULL });
}

static BdCell
get_gc_cell (gpointer data, BdItem item, guint field)
{
  static const char *const statuses[] = {
    [BD_GC_COMPLETED] = "completed",
    [BD_GC_ABORTED] = "aborted",
    [BD_GC_UNFINISHED] = "unfinished",
  };
  const BdGcRows *self = data;
  const BdGc *gc = &self->gcs->rows[self->listed[item]];
  double start_ms = to_profile_ms (self->profile, gc->range.start_ns);
  BdCell cell;

  switch (field)
    {
    case GC_START:
      /* With fixed decimals, since late in a recording three digits would not tell rows apart. */
      return bd_cell_take_number (start_ms, g_strdup_printf (_ ("%.3f s"), start_ms / 1e3));
    case GC_RANGE_START:
      return bd_cell_take_number (start_ms, g_strdup_printf (_ ("%.1f ms"), start_ms));
    case GC_KIND:
      cell =
          bd_cell_word (gc->kind == BD_GC_MAJOR ? "major" : "minor", bd_wording_gc_kind (gc->kind));
      cell.flags = gc->kind == BD_GC_MAJOR ? BD_CELL_STRONG : 0;
      return cell;
    case GC_STATUS:
      return bd_cell_word (statuses[gc->status], NULL);
    case GC_DURATION:
      return bd_cell_duration (gc->range.end_ns - gc->range.start_ns);
    case GC_PAUSE:
      return bd_cell_duration (gc->pause_ns);
    case GC_OWN_PAUSE:
      return bd_cell_duration (gc->own_pause_ns);
    case GC_LONGEST:
      return bd_cell_duration (gc->longest_slice_ns);
    case GC_SLICES:
      return bd_cell_value (gc->n_slices - gc->n_early_slices, BD_UNIT_COUNT);
    case GC_MARKING:
      return bd_cell_duration (gc->early_ns);
    case GC_NONINCREMENTAL:
      return bd_cell_boolean (gc->is_nonincremental);
    case GC_NONINCREMENTAL_REASON:
      return bd_cell_text (*gc->nonincremental_reason != '\0' ? gc->nonincremental_reason : NULL);
    case GC_REASON:
    case GC_EXPLAINED_REASON:
      return get_gc_reason_cell (gc, field);
    case GC_START_REASON:
      return bd_cell_text (*gc->start_reason != '\0' ? gc->start_reason : NULL);
    case GC_EXPLANATION:
      return bd_cell_text (bd_wording_gc_cause (gc->cause));
    case GC_TRIGGERED:
      return bd_cell_boolean (bd_gc_is_triggered (gc));
    case GC_HEAP:
      return bd_cell_with_datum (
          bd_cell_take_number (gc->heap_before_bytes, bd_wording_gc_heap (gc)),
          bd_cell_word (gc->heap_is_nursery ? "nursery" : "whole", NULL).datum);
    case GC_HEAP_BEFORE:
      return get_bytes_cell (gc->heap_before_bytes);
    case GC_HEAP_AFTER:
      return get_bytes_cell (gc->heap_after_bytes);
    case GC_WINDOW_START:
      return bd_cell_time (self->profile, gc->window.start_ns);
    case GC_WINDOW_END:
      return bd_cell_time (self->profile, gc->window.end_ns);
    case GC_WINDOW_BYTES:
      return get_bytes_cell (gc->window_bytes);
    case GC_TRIGGER:
      return get_trigger_cell (self, gc);
    default:
      return get_shared_cell (self->profile, gc->track, gc->range, field);
    }
}

static gboolean
has_gc_field (gpointer data, guint field)
{
  const BdGcRows *self = data;

  return self->ranker != NULL || (field != GC_RANKING && field != GC_TRIGGER);
}

static void
add_ranked (BdJsonWriter *json, const char *key, const BdGcRows *self, BdWindowRanking ranking)
{
  bd_json_writer_begin_array (json, key);
  for (guint32 i = 0; i < MIN (ranking.n_functions, self->n_top); i++)
    {
      const BdWindowFunction *row = &ranking.functions[i];

      bd_json_writer_begin_object (json, NULL);
      bd_report_add_function (json, self->profile, row->function);
      if (ranking.is_running)
        bd_json_writer_add_double (json, "share", row->weight / ranking.total);
      else
        {
          bd_json_writer_add_double (json, "bytes", row->weight);
          bd_json_writer_add_double (json, "count", row->count);
        }
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

/* One ranking fills either "top" or its neighbour "running". */
static void
add_gc_ranking (gpointer data, BdItem item, guint field, BdJsonWriter *json, const char *key)
{
  static const BdWindowRanking none = { 0 };
  const BdGcRows *self = data;
  BdWindowRanking ranking =
      bd_window_ranker_rank (self->ranker, &self->gcs->rows[self->listed[item]]);

  add_ranked (json, key, self, ranking.is_running ? none : ranking);
  add_ranked (json, "running", self, ranking.is_running ? ranking : none);
}

const BdTableSource bd_gc_source = { get_gc_cell, .columns = gc_columns, .has_field = has_gc_field,
                                     .add_nested = add_gc_ranking };
