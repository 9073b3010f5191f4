#include "formats/etl/bd-etl-markers.h"

#include "base/bd-time-sort.h"
#include "formats/etl/bd-trace-logging.h"

/* In the order of Firefox's numbers. */
typedef enum
{
  PHASE_INSTANT,
  PHASE_INTERVAL,
  PHASE_START,
  PHASE_END,
} Phase;

/* One event. The marker has its start and its end at the event's time, unless it is an interval. */
typedef struct
{
  gint64 logged_ns;
  BdMarker marker;
  Phase phase;
  guint32 tid;
  guint64 activity; /* a start and its end agree in this, and in their name and category */
  BdEtlHalves halves;
  guint32 outer; /* the start with the same name that was open when this one came, or BD_NONE */
} Entry;

struct BdEtlMarkers
{
  BdEtlTasks *tasks;
  BdEtlStacks *stacks;
  BdBuilder *builder;
  BdAllocator *allocator;
  BdArguments *arguments;
  BD_COLUMN (Entry) entries;
  gulong n_incomplete;
};

BdEtlMarkers *
bd_etl_markers_new (BdEtlTasks *tasks, BdEtlStacks *stacks)
{
  BdEtlMarkers *self = g_new0 (BdEtlMarkers, 1);

  self->tasks = tasks;
  self->stacks = stacks;
  self->builder = tasks->builder;
  self->allocator = bd_builder_get_allocator (tasks->builder);
  self->arguments = bd_arguments_new (tasks->builder);
  return self;
}

void
bd_etl_markers_free (BdEtlMarkers *self)
{
  bd_arguments_free (self->arguments);
  bd_column_clear (&self->entries);
  g_free (self);
}

/* Firefox logs a marker when it is over, with its name and its times in fields. */
static void
interpret_firefox (const BdArguments *fields,
                   const BdEtlHeader *header,
                   Entry *entry,
                   BdSlice *name)
{
  gint64 phase = bd_arguments_get_int (fields, "Phase", -1);
  gint64 start = bd_arguments_get_int (fields, "StartTime", 0);
  gint64 end = bd_arguments_get_int (fields, "EndTime", 0);
  BdSlice own_name =
      bd_arguments_get_text (fields, bd_slice_is (*name, "UserTiming") ? "name" : "MarkerName");

  if (bd_slice_is (*name, "UserTiming") && phase == PHASE_INTERVAL)
    entry->marker.flags = BD_MARKER_MEASURE;
  if (own_name.len > 0)
    *name = own_name;
  if (phase < PHASE_INSTANT || phase > PHASE_END)
    return;

  /* The times are readings of the performance counter. */
  entry->phase =
      phase != PHASE_INTERVAL || header->counts_from_boot ? (Phase) phase : PHASE_INSTANT;
  if (!header->counts_from_boot)
    return;

  if (start != 0 && phase != PHASE_END)
    entry->marker.start_ns = bd_etl_header_convert_time (header, (guint64) start);
  if (end != 0 && (phase == PHASE_INTERVAL || phase == PHASE_END))
    entry->marker.end_ns = bd_etl_header_convert_time (header, (guint64) end);
}

static void
interpret_chromium (const BdArguments *fields, const BdEtlHeader *header, Entry *entry)
{
  BdSlice phase = bd_arguments_get_text (fields, "Phase");
  double ticks = (double) bd_arguments_get_int (fields, "Timestamp", 0) * 1000 / header->tick_ns;

  if (bd_slice_is (phase, "Begin"))
    entry->phase = PHASE_START;
  else if (bd_slice_is (phase, "End"))
    entry->phase = PHASE_END;

  /* Its clock is the performance counter too, in microseconds. */
  if (header->counts_from_boot && ticks > 0 && ticks < (double) G_MAXINT64)
    entry->marker.start_ns = entry->marker.end_ns =
        bd_etl_header_convert_time (header, (guint64) ticks);
}

/* .NET calls the two events of an activity "LoadStart" and "LoadStop". */
static void
interpret_opcode (const BdEtlEvent *event, Entry *entry, BdSlice *name)
{
  const char *suffix = event->opcode == BD_ETL_START ? "Start" : "Stop";

  if (event->opcode != BD_ETL_START && event->opcode != BD_ETL_END)
    return;

  entry->phase = event->opcode == BD_ETL_START ? PHASE_START : PHASE_END;
  if (name->len > strlen (suffix) && bd_slice_has_suffix (*name, suffix))
    name->len -= strlen (suffix);

  /* An activity that has an id may end on another thread. */
  if (!bd_guid_equal (event->activity, (BdGuid){ 0 }))
    entry->activity = bd_hash_mix (bd_hash_mix (bd_hash_mix (0, event->pid), event->activity.high),
                                   event->activity.low);
}

static BdCategoryIndex
add_category (BdEtlMarkers *self, const BdEtlEvent *event)
{
  g_autofree char *guid = event->provider_name.len == 0 ? bd_guid_dup_text (event->provider) : NULL;
  BdSlice name = guid != NULL ? bd_slice_from_string (guid) : event->provider_name;

  return bd_builder_add_category (self->builder, bd_builder_add_slice (self->builder, name),
                                  BD_ROLE_OTHER);
}

gboolean
bd_etl_markers_read (BdEtlMarkers *self, const BdEtlEvent *event, const BdEtlHeader *header)
{
  if (event->schema.len == 0)
    return FALSE;

  BdSlice name = bd_trace_logging_get_name (event->schema);
  Entry entry = { event->time_ns, { event->time_ns, event->time_ns },
                  PHASE_INSTANT,  event->tid,
                  event->tid,     BD_ETL_NO_HALVES };

  self->n_incomplete += !bd_trace_logging_decode (event, bd_arguments_reset (self->arguments));
  if (bd_slice_is (event->provider_name, "Mozilla.FirefoxTraceLogger"))
    interpret_firefox (self->arguments, header, &entry, &name);
  else if (bd_slice_is (event->provider_name, "Google.Chrome"))
    interpret_chromium (self->arguments, header, &entry);
  else
    interpret_opcode (event, &entry, &name);

  if (event->stack.len > 0)
    entry.halves =
        bd_etl_stacks_add (self->stacks, event->stack, event->stack_pointer_bytes, header);

  /* A time that a program gives may lie before the trace, which is not to grow by that. */
  gint64 first_ns = MIN (header->start_ns, event->time_ns);

  if (entry.marker.start_ns < first_ns)
    entry.marker.flags |= BD_MARKER_NO_START;
  entry.marker.start_ns = CLAMP (entry.marker.start_ns, first_ns, event->time_ns);
  entry.marker.end_ns = CLAMP (entry.marker.end_ns, first_ns, event->time_ns);

  entry.marker.name = bd_builder_add_slice (self->builder, name);
  entry.marker.category = add_category (self, event);
  entry.marker.payload = bd_arguments_store (self->arguments);
  bd_etl_tasks_note_thread (self->tasks, event->tid, event->pid);
  bd_column_append (self->allocator, &self->entries, entry);
  return TRUE;
}

/* Makes each start that has an end an interval, and leaves out that end. */
static void
pair_entries (BdEtlMarkers *self)
{
  g_auto (BdIdMap) open = { 0 };
  Entry *entries = self->entries.items;
  guint32 n_kept = 0;

  for (guint32 i = 0; i < self->entries.len; i++)
    {
      Entry entry = entries[i];
      guint64 kind = (guint64) entry.marker.category << 32 | entry.marker.name;

      entry.outer =
          entry.phase >= PHASE_START ? bd_id_map_get (&open, entry.activity, kind) : BD_NONE;
      if (entry.phase == PHASE_END && entry.outer != BD_NONE)
        {
          Entry *start = &entries[entry.outer];

          start->phase = PHASE_INTERVAL;
          start->marker.end_ns = entry.marker.end_ns;
          start->marker.payload =
              bd_builder_join_payloads (self->builder, start->marker.payload, entry.marker.payload);
          bd_id_map_set (&open, self->allocator, entry.activity, kind, start->outer);
          continue;
        }

      if (entry.phase == PHASE_START)
        bd_id_map_set (&open, self->allocator, entry.activity, kind, n_kept);
      entries[n_kept++] = entry;
    }

  self->entries.len = n_kept;
}

static void
add_marker (BdEtlMarkers *self, const Entry *entry)
{
  static const BdMarkerFlags flags[] = {
    [PHASE_INSTANT] = BD_MARKER_INSTANT,
    [PHASE_START] = BD_MARKER_NO_END,
    [PHASE_END] = BD_MARKER_NO_START,
  };
  BdEtlThread thread = bd_etl_tasks_ensure_thread (self->tasks, entry->tid, entry->logged_ns);
  BdMarker marker = entry->marker;

  marker.flags = flags[entry->phase] | (entry->phase != PHASE_INSTANT ? marker.flags : 0);
  if (entry->phase == PHASE_END)
    marker.start_ns = marker.end_ns;
  if (entry->phase != PHASE_INTERVAL || marker.end_ns < marker.start_ns)
    marker.end_ns = marker.start_ns;

  marker.stack =
      bd_etl_stacks_resolve (self->stacks, entry->halves, thread.process, entry->logged_ns);
  bd_column_append (self->allocator, &thread.track->markers, marker);
}

gboolean
bd_etl_markers_commit (BdEtlMarkers *self)
{
  bd_time_sort_rows (self->allocator, self->entries.items, self->entries.len, sizeof (Entry));
  pair_entries (self);
  for (guint32 i = 0; i < self->entries.len && !bd_allocator_failed (self->allocator); i++)
    add_marker (self, &self->entries.items[i]);

  if (self->n_incomplete > 0)
    bd_builder_warn (self->builder, BD_WARN_MARKER_FIELDS_LEFT_OUT, self->n_incomplete);

  return self->entries.len > 0;
}
