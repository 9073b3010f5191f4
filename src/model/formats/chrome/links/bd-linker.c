#include "formats/chrome/links/bd-linker.h"

#include "base/bd-time-sort.h"

/* Chromium's own wrappers around a task nest no deeper than this. */
#define MAX_WRAPPER_DEPTH 4

static gboolean
has_string (const BdLinker *self, const char *text)
{
  return bd_profile_find_string (self->profile, text) != BD_NONE;
}

static void
classify_names (BdLinker *self)
{
#define NAME(id, name) [BD_LINK_##id] = name,
  static const char *const names[BD_N_LINK_TYPES] = { BD_FOR_EACH_LINK_EVENT (NAME) };
#undef NAME

  for (guint type = BD_LINK_NOTHING + 1; type < BD_N_LINK_TYPES; type++)
    {
      BdStringId name = bd_profile_find_string (self->profile, names[type]);

      if (name != BD_NONE)
        self->types[name] = (guint8) type;
    }
}

/* A task whose end was lost seems to last to the end of the profile, and to hold all later ones. */
static gboolean
has_lost_its_end (const BdLinker *self, const BdTrack *track, guint32 index)
{
  const BdSpan *span = &track->spans[index];

  if (!bd_span_is_unfinished (span, track) || span->depth >= MAX_WRAPPER_DEPTH)
    return FALSE;

  for (guint32 i = index + 1; i < track->n_spans && track->spans[i].depth > span->depth; i++)
    if (bd_linker_get_function (self, &track->spans[i]) == bd_linker_get_function (self, span))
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

      BdStringId name = bd_linker_get_function (self, span)->name;

      if (name == busy_thread || name == busy_worker || has_lost_its_end (self, track, i))
        continue;

      bd_causal_builder_add_task (self->builder,
                                  &(BdTask){ span->start_ns, span->end_ns, index, 0 });
      covered_ns = span->end_ns;
    }
}

/* The browser writes these in the category of marks. A page may not use their names. */
static gboolean
is_navigation_timing (const char *name)
{
  static const char *const names[] = { "navigationStart",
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

  return g_strv_contains (names, name);
}

gboolean
bd_linker_is_user_mark (const BdLinker *self, const BdMarker *marker)
{
  const BdProfile *profile = self->profile;

  if (marker->flags & BD_MARKER_NO_END)
    return FALSE;
  if (!self->is_chromium)
    return (marker->flags & BD_MARKER_INSTANT) != 0;

  const char *category =
      bd_profile_get_string (profile, profile->categories[marker->category].name);

  /* Only the browser's own events name a frame. */
  return (strstr (category, "blink.user_timing") != NULL ||
          g_str_equal (category, "blink.console")) &&
         bd_json_path_find (bd_profile_get_payload (profile, marker->payload), "frame").len == 0 &&
         !is_navigation_timing (bd_profile_get_string (profile, marker->name));
}

/* A mark or a navigation needs a task even where no span surrounds it. */
static void
add_instant_tasks (BdLinker *self, BdTrackIndex index)
{
  const BdTrack *track = &self->profile->tracks[index];

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];

      if (self->types[marker->name] == BD_LINK_NAVIGATION || bd_linker_is_user_mark (self, marker))
        bd_causal_builder_add_task (self->builder,
                                    &(BdTask){ marker->end_ns, marker->end_ns, index, 0 });
    }
}

static BdTaskTraits
get_traits (BdLinkType type)
{
  if (type == BD_LINK_FUNCTION_CALL || type == BD_LINK_EVALUATE_SCRIPT)
    return BD_TASK_HAS_SCRIPT;
  if (type == BD_LINK_MICROTASKS)
    return BD_TASK_HAS_MICROTASKS;

  return type == BD_LINK_BEGIN_FRAME || type == BD_LINK_FIRE_FRAME ? BD_TASK_IS_FRAME : 0;
}

static void
collect (BdLinker *self, BdLinkType type, BdLinkEvent event)
{
  event.task = bd_causal_graph_find_task (self->graph, event.track, event.time_ns);
  if (event.task != BD_NONE)
    self->traits[event.task] |= (guint8) get_traits (type);

  if (type != BD_LINK_FUNCTION_CALL && type != BD_LINK_MICROTASKS)
    bd_column_append (self->allocator, &self->events[type], event);
}

static void
collect_events (BdLinker *self, BdTrackIndex index)
{
  const BdTrack *track = &self->profile->tracks[index];
  gint64 script_end_ns = G_MININT64;

  for (guint32 i = 0; i < track->n_spans; i++)
    {
      const BdSpan *span = &track->spans[i];
      BdLinkType type = self->types[bd_linker_get_function (self, span)->name];

      if (type == BD_LINK_NOTHING)
        continue;

      collect (self, type,
               (BdLinkEvent){ span->start_ns, span->end_ns, index, BD_NONE, span->payload,
                              span->start_ns < script_end_ns });
      if (get_traits (type) & (BD_TASK_HAS_SCRIPT | BD_TASK_HAS_MICROTASKS))
        script_end_ns = MAX (script_end_ns, span->end_ns);
    }

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];

      if (self->types[marker->name] != BD_LINK_NOTHING && !(marker->flags & BD_MARKER_NO_START))
        collect (
            self, self->types[marker->name],
            (BdLinkEvent){ marker->start_ns,
                           marker->flags & BD_MARKER_NO_END ? marker->start_ns : marker->end_ns,
                           index, BD_NONE, marker->payload, FALSE });
    }
}

gboolean
bd_linker_init (BdLinker *self, const BdProfile *profile, BdCausalBuilder *builder)
{
  *self = (BdLinker){ .profile = profile,
                      .builder = builder,
                      .allocator = bd_causal_builder_get_allocator (builder) };
  self->types =
      bd_allocator_new0 (self->allocator, guint8, bd_interner_get_size (&profile->strings));
  if (self->types == NULL)
    return FALSE;

  self->is_chromium = has_string (self, "CrRendererMain") ||
                      has_string (self, "devtools.timeline") ||
                      has_string (self, "ThreadControllerImpl::RunTask") ||
                      has_string (self, "disabled-by-default-devtools.timeline");
  if (self->is_chromium)
    classify_names (self);
  else
    bd_causal_builder_add_spans (builder, profile);

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      if (self->is_chromium)
        add_chromium_tasks (self, track);
      add_instant_tasks (self, track);
    }

  self->graph = bd_causal_builder_seal_tasks (builder);
  self->traits = bd_allocator_new0 (self->allocator, guint8, self->graph->n_tasks);
  if (bd_allocator_failed (self->allocator))
    return FALSE;

  for (BdTrackIndex track = 0; self->is_chromium && track < profile->n_tracks; track++)
    collect_events (self, track);
  for (guint type = 0; type < BD_N_LINK_TYPES; type++)
    bd_time_sort_rows (self->allocator, self->events[type].items, self->events[type].len,
                       sizeof (BdLinkEvent));

  return !bd_allocator_failed (self->allocator);
}

void
bd_linker_clear (BdLinker *self)
{
  g_clear_pointer (&self->types, g_free);
  g_clear_pointer (&self->traits, g_free);
  for (guint type = 0; type < BD_N_LINK_TYPES; type++)
    bd_column_clear (&self->events[type]);
  bd_column_clear (&self->blocking_resources);
}

void
bd_linker_add_edge (BdLinker *self, const BdEdge *edge)
{
  if (edge->target == BD_NONE)
    return;

  self->traits[edge->target] |= BD_TASK_IS_LINKED;
  bd_causal_builder_add_edge (self->builder, edge);
}

guint32
bd_linker_seek (const BdLinker *self, BdLinkType type, gint64 time_ns)
{
  const BdLinkEvents *events = &self->events[type];

  if (events->len == 0)
    return 0;

  return bd_time_lower_bound (&events->items->time_ns, sizeof (BdLinkEvent), events->len, time_ns);
}
