#include "formats/chrome/links/bd-trace-linker.h"

#include "formats/chrome/bd-trace-finders.h"

/* Chromium's own wrappers around a task nest no deeper than this. */
#define MAX_WRAPPER_DEPTH 4

#define NAME(id, name) [BD_LINK_##id] = name,
static const char *const event_names[BD_N_LINK_KINDS] = { BD_FOR_EACH_LINK_EVENT (NAME) };
#undef NAME

static const BdTaskTraits kind_traits[BD_N_LINK_KINDS] = {
  [BD_LINK_FUNCTION_CALL] = BD_TASK_HAS_SCRIPT,    [BD_LINK_EVALUATE_SCRIPT] = BD_TASK_HAS_SCRIPT,
  [BD_LINK_MICROTASKS] = BD_TASK_HAS_MICROTASKS,   [BD_LINK_BEGIN_FRAME] = BD_TASK_IS_FRAME,
  [BD_LINK_FIRE_FRAME] = BD_TASK_IS_FRAME,         [BD_LINK_EVALUATE_MODULE] = BD_TASK_HAS_SCRIPT,
  [BD_LINK_EVENT_DISPATCH] = BD_TASK_HAS_DISPATCH, [BD_LINK_TIMER_FIRE] = BD_TASK_HAS_DISPATCH,
  [BD_LINK_FIRE_IDLE] = BD_TASK_HAS_DISPATCH,      [BD_LINK_RUN_POSTED_TASK] = BD_TASK_HAS_DISPATCH,
  [BD_LINK_HANDLE_MESSAGE] = BD_TASK_HAS_DISPATCH, [BD_LINK_ASYNC_TASK] = BD_TASK_HAS_DISPATCH,
  [BD_LINK_SOCKET_MESSAGE] = BD_TASK_HAS_DISPATCH,
};

static gboolean
is_from_chromium (const BdProfile *profile)
{
  static const char *const signs[] = { "CrRendererMain", "devtools.timeline",
                                       "ThreadControllerImpl::RunTask",
                                       "disabled-by-default-devtools.timeline" };

  for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
    if (bd_profile_find_string (profile, signs[i]) != BD_NONE)
      return TRUE;

  return FALSE;
}

/* A task whose end was lost seems to last to the end of the profile, and to hold all later ones. */
static gboolean
has_lost_its_end (const BdLinker *self, const BdTrack *track, guint32 index)
{
  const BdSpan *span = &track->spans[index];

  if (!bd_span_is_unfinished (span, track) || span->depth >= MAX_WRAPPER_DEPTH)
    return FALSE;

  for (guint32 i = index + 1; i < track->n_spans && track->spans[i].depth > span->depth; i++)
    if (bd_trace_get_function (self, &track->spans[i]) == bd_trace_get_function (self, span))
      return TRUE;

  return FALSE;
}

static void
add_chromium_tasks (BdLinker *self, BdTrackIndex index)
{
  const BdTrack *track = &self->profile->tracks[index];
  BdStringId busy_thread = bd_profile_find_string (self->profile, "ThreadController active");
  BdStringId busy_worker = bd_profile_find_string (self->profile, "WorkerThread active");
  gint64 covered_ns = G_MININT64;

  for (guint32 i = 0; i < track->n_spans; i++)
    {
      const BdSpan *span = &track->spans[i];

      if (span->end_ns <= covered_ns)
        continue;

      BdStringId name = bd_trace_get_function (self, span)->name;

      if (name == busy_thread || name == busy_worker || has_lost_its_end (self, track, i))
        continue;

      bd_causal_builder_add_task (self->builder,
                                  &(BdTask){ span->start_ns, span->end_ns, index, 0 });
      covered_ns = span->end_ns;
    }
}

/* The browser writes these in the category of marks. A page may not use their names. */
static const char *const navigation_timings[] = { "navigationStart",
                                                  "unloadEventStart",
                                                  "unloadEventEnd",
                                                  "redirectStart",
                                                  "redirectEnd",
                                                  "fetchStart",
                                                  "requestStart",
                                                  "responseStart",
                                                  "responseEnd",
                                                  "domLoading",
                                                  "domInteractive",
                                                  "domContentLoadedEventStart",
                                                  "domContentLoadedEventEnd",
                                                  "domComplete",
                                                  "loadEventStart",
                                                  "loadEventEnd",
                                                  NULL };

gboolean
bd_trace_is_user_mark (const BdProfile *profile, gboolean is_chromium, const BdMarker *marker)
{
  if (marker->flags & BD_MARKER_NO_END)
    return FALSE;
  if (!is_chromium)
    return (marker->flags & BD_MARKER_INSTANT) != 0;

  const char *category =
      bd_profile_get_string (profile, profile->categories[marker->category].name);

  /* Only the browser's own events name a frame. Of the console's, only console.time() is the
   * page's. */
  return (strstr (category, "blink.user_timing") != NULL ||
          (g_str_equal (category, "blink.console") && !(marker->flags & BD_MARKER_INSTANT))) &&
         bd_json_path_find (bd_profile_get_payload (profile, marker->payload), "frame").len == 0 &&
         !g_strv_contains (navigation_timings, bd_profile_get_string (profile, marker->name));
}

/* A mark or a navigation needs a task even where no span surrounds it. */
static void
add_instant_tasks (BdLinker *self, BdTrackIndex index, gboolean is_chromium)
{
  const BdTrack *track = &self->profile->tracks[index];

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];

      if (self->kinds[marker->name] == BD_LINK_NAVIGATION ||
          bd_trace_is_user_mark (self->profile, is_chromium, marker))
        bd_causal_builder_add_task (self->builder,
                                    &(BdTask){ marker->end_ns, marker->end_ns, index, 0 });
    }
}

static void
collect_events (BdLinker *self, BdTrackIndex index)
{
  const BdTrack *track = &self->profile->tracks[index];
  gint64 script_end_ns = G_MININT64;

  for (guint32 i = 0; i < track->n_spans; i++)
    {
      const BdSpan *span = &track->spans[i];
      BdStringId name = bd_trace_get_function (self, span)->name;
      BdLinkKind kind = self->kinds[name];

      if (kind == BD_LINK_NOTHING)
        continue;

      bd_column_append (self->allocator, &self->events[kind],
                        (BdLinkEvent){ span->start_ns, span->end_ns, index, name, span->payload,
                                       span->start_ns < script_end_ns });
      if (kind_traits[kind] & (BD_TASK_HAS_SCRIPT | BD_TASK_HAS_MICROTASKS))
        script_end_ns = MAX (script_end_ns, span->end_ns);
    }

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];

      if (self->kinds[marker->name] != BD_LINK_NOTHING && !(marker->flags & BD_MARKER_NO_START))
        bd_column_append (
            self->allocator, &self->events[self->kinds[marker->name]],
            (BdLinkEvent){ marker->start_ns,
                           marker->flags & BD_MARKER_NO_END ? marker->start_ns : marker->end_ns,
                           index, marker->name, marker->payload });
    }
}

static void
collect_chromium_events (BdLinker *self)
{
  for (guint kind = BD_LINK_NOTHING + 1; kind < BD_N_LINK_KINDS; kind++)
    bd_linker_define (self, event_names[kind], kind);
  bd_linker_define (self, "ScheduleStyleRecalculation", BD_LINK_INVALIDATE);

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    {
      add_chromium_tasks (self, track);
      collect_events (self, track);
    }
}

static void
add_waits (BdLinker *self, BdLinkKind kind, BdSegmentKind segment_kind)
{
  BD_FOR_EACH_EVENT (event, self, kind)
    {
      BdWait wait = {
        event->start_ns, event->end_ns, event->task, segment_kind, 0, BD_NONE, BD_NONE
      };

      wait.name = bd_linker_add_field (self, bd_linker_get_payload (self, event), "function_name");
      bd_causal_builder_add_wait (self->builder, &wait);
    }
}

/* Asks only for categories that were off. */
static const char *
choose_advice (const BdProfile *profile, gboolean is_chromium, gboolean has_task_flows)
{
  if (!is_chromium)
    return BD_ADVICE_RECORD_WITH_PROBE;
  if (bd_profile_find_string (profile, "devtools.timeline") == BD_NONE)
    return BD_ADVICE_RECORD_CHROMIUM_TIMELINE;
  if (has_task_flows)
    return BD_ADVICE_RECORD_BEFORE_INPUT;

  return bd_profile_find_string (profile, "toplevel") != BD_NONE
             ? BD_ADVICE_RECORD_CHROMIUM_TASK_FLOWS
             : BD_ADVICE_RECORD_CHROMIUM_FLOWS;
}

void
bd_trace_find_causes (const BdProfile *profile, BdCausalBuilder *builder)
{
  gboolean is_chromium = is_from_chromium (profile);
  BdBlockingResources resources = { 0 };
  g_auto (BdLinker) linker;

  if (!bd_linker_init (&linker, profile, builder, kind_traits, BD_N_LINK_KINDS))
    return;

  if (is_chromium)
    collect_chromium_events (&linker);
  else
    bd_causal_builder_add_spans (builder, profile);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    add_instant_tasks (&linker, track, is_chromium);
  if (!bd_linker_seal_tasks (&linker))
    return;

  for (BdTrackIndex track = 0; is_chromium && track < profile->n_tracks; track++)
    bd_trace_name_tasks (&linker, track);
  bd_trace_link_inputs (&linker);

  gboolean has_task_flows = bd_trace_link_flows (&linker, is_chromium);

  bd_trace_link_callbacks (&linker);
  bd_trace_link_requests (&linker, &resources);
  bd_trace_link_documents (&linker, &resources);
  bd_column_clear (&resources);
  if (is_chromium)
    bd_trace_infer_links (&linker, has_task_flows);

  add_waits (&linker, BD_LINK_BLOCKING_CALL, BD_SEGMENT_IO);
  add_waits (&linker, BD_LINK_BLOCKING_SYNC, BD_SEGMENT_LOCK);
  add_waits (&linker, BD_LINK_BACKGROUND_WAIT, BD_SEGMENT_NETWORK);
  bd_trace_add_marks (&linker, is_chromium);
  bd_causal_builder_take_advice (
      builder, bd_diagnostic_new_plain (choose_advice (profile, is_chromium, has_task_flows)));
}
