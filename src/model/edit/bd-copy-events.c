#include "edit/bd-copier-private.h"

#include "base/bd-time-sort.h"
#include "profile/bd-marker-ref.h"

/* Odd, so that each source's flow keys are moved by another amount. */
#define FLOW_KEY_STEP G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)

static gboolean
touches (const BdCopySource *source, gint64 start_ns, gint64 end_ns)
{
  return bd_stretch_touches ((BdRange){ start_ns, end_ns }, source->query->range);
}

/* A span goes with its frame: if a transform hides that, what is left would name a caller. */
static gboolean
keeps_frame (const BdCopySource *source, const BdTrack *track, const BdSpan *span)
{
  const BdCallPathTable *paths = source->paths;

  if (paths == NULL)
    return TRUE;

  BdCallPathIndex path = paths->stack_paths[span->stack];

  return path != BD_NONE &&
         bd_call_path_table_get_function (paths, path) ==
             bd_profile_get_stack_function (source->profile, span->stack) &&
         (span->parent == BD_NONE || paths->stack_paths[track->spans[span->parent].stack] != path);
}

/* @copies gets for each span its copy, or that of its nearest ancestor to have one. */
static void
copy_spans (BdCopySource *source, const BdTrack *track, BdTrackBuilder *target, guint32 *copies)
{
  BdAllocator *allocator = source->copier->allocator;

  for (guint32 i = 0; i < track->n_spans && !bd_allocator_failed (allocator); i++)
    {
      const BdSpan *span = &track->spans[i];
      guint32 parent = copies[i] = span->parent != BD_NONE ? copies[span->parent] : BD_NONE;

      if (!touches (source, span->start_ns, span->end_ns) || !keeps_frame (source, track, span))
        continue;

      BdRange range = bd_copy_clipped (source, (BdRange){ span->start_ns, span->end_ns });
      BdSpan copy = { range.start_ns, range.end_ns, bd_copy_stack (source, span->stack), parent,
                      parent != BD_NONE ? target->nested_spans.items[parent].depth + 1 : 0 };

      copy.flags = span->flags;
      if (bd_span_is_unfinished (span, track) || span->end_ns > source->query->range.end_ns)
        {
          target->nested_cut_ns = range.end_ns;
          copy.flags &= ~(guint) BD_SPAN_ENDS_AT_CUT;
        }
      copy.payload = bd_copy_payload (source, span->payload);
      copies[i] = target->nested_spans.len;
      bd_column_append (allocator, &target->nested_spans, copy);
    }
}

/* An open end reaches to the profile's edge, so it stays open only where that edge is the copy's.
 */
static BdMarkerFlags
get_flags (const BdCopySource *source, const BdMarker *marker)
{
  BdRange own = bd_copy_clipped (source, source->profile->range);
  BdRange whole = source->copier->range;
  BdMarkerFlags flags = marker->flags;

  if (marker->start_ns < source->query->range.start_ns)
    flags |= BD_MARKER_NO_START;
  if (marker->end_ns > source->query->range.end_ns)
    flags |= BD_MARKER_NO_END;
  if (own.start_ns > whole.start_ns)
    flags &= ~(guint) BD_MARKER_NO_START;
  if (own.end_ns < whole.end_ns)
    flags &= ~(guint) BD_MARKER_NO_END;

  return flags;
}

static void
copy_markers (BdCopySource *source, const BdTrack *track, BdTrackBuilder *target, guint32 *copies)
{
  BdStringId run_type = bd_profile_find_string (source->profile, BD_RUN_MARKER_TYPE);

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];

      copies[i] = BD_NONE;

      /* The copier marks the runs anew, whichever threads stay. */
      if (marker->type == run_type || !touches (source, marker->start_ns, marker->end_ns))
        continue;
      if (source->copier->scrubber != NULL &&
          bd_private_fields_is_screenshot (bd_payload_owner (source->profile, marker)))
        continue;

      BdRange range = bd_copy_clipped (source, (BdRange){ marker->start_ns, marker->end_ns });
      BdMarker copy = { range.start_ns, range.end_ns, .flags = get_flags (source, marker) };

      copy.name = bd_copy_string (source, marker->name);
      copy.category = bd_copy_category (source, marker->category);
      copy.type = bd_copy_string (source, marker->type);
      copy.stack = bd_copy_stack (source, marker->stack);
      copy.payload = bd_copy_marker_payload (source, marker, track);
      copies[i] = target->markers.len;
      bd_column_append (source->copier->allocator, &target->markers, copy);
    }
}

static void
copy_flow_events (BdCopySource *source, const BdTrack *track, BdTrackBuilder *target)
{
  for (guint32 i = 0; i < track->n_flow_events; i++)
    {
      BdFlowEvent event = track->flow_events[i];

      if (!touches (source, event.time_ns, event.time_ns))
        continue;

      event.time_ns = bd_copy_time (source, event.time_ns);
      event.key += source->index * FLOW_KEY_STEP;
      event.name = bd_copy_string (source, event.name);
      bd_column_append (source->copier->allocator, &target->flow_events, event);
    }
}

void
bd_copy_events (BdCopier *self, BdTrackBuilder *target)
{
  BdCopyParts parts = bd_copier_get_parts (self, target->index);

  target->nested_cut_ns = BD_TIME_NEVER;
  for (const BdCopyPart *part = parts.items; part < parts.items + parts.len; part++)
    {
      const BdTrack *track = bd_copy_part_get_track (part);
      guint32 *copies = part->source->event_copies[part->track] =
          bd_allocator_new0 (self->allocator, guint32, (gsize) track->n_markers + track->n_spans);

      if (copies != NULL)
        {
          copy_spans (part->source, track, target, copies + track->n_markers);
          copy_markers (part->source, track, target, copies);
        }
      copy_flow_events (part->source, track, target);
    }
}

/* The counters of a process stay as long as any of its threads does. */
static BdTrackIndex
find_counter_target (const BdCopySource *source, const BdCounter *counter)
{
  const BdProfile *profile = source->profile;

  if (source->targets[counter->track] != BD_NONE || counter->kind == BD_COUNTER_INPUT_DELAY ||
      !profile->tracks[counter->track].is_main)
    return source->targets[counter->track];

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (source->targets[track] != BD_NONE &&
        profile->tracks[track].process == profile->tracks[counter->track].process)
      return source->targets[track];

  return BD_NONE;
}

static void
copy_points (const BdCopySource *source, const BdCounter *counter, BdCounterBuilder *copy)
{
  BdRange range = source->query->range;

  for (guint32 i = 0; i < counter->n_points && counter->times_ns[i] < range.end_ns; i++)
    {
      /* The last point before the range gives the level at its start. */
      if (counter->times_ns[i] < range.start_ns && i + 1 < counter->n_points &&
          counter->times_ns[i + 1] <= range.start_ns)
        continue;

      bd_column_append (source->copier->allocator, &copy->times_ns,
                        bd_copy_time (source, MAX (counter->times_ns[i], range.start_ns)));
      bd_column_append (source->copier->allocator, &copy->values, counter->values[i]);
    }
}

/* A counter goes on where a like one of the same track has ended, as that of the next run does. */
static gboolean
continues (const BdCounterBuilder *copy, const BdCopySource *source, const BdCounter *counter)
{
  return copy->kind == counter->kind && copy->unit == counter->unit && copy->times_ns.len > 0 &&
         copy->times_ns.items[copy->times_ns.len - 1] < bd_copy_time (source, counter->times_ns[0]);
}

/* @latest gives the last of @copies for each track and name. */
static void
copy_counter (BdCopySource *source, const BdCounter *counter, GPtrArray *copies, BdIdMap *latest)
{
  BdCopier *self = source->copier;
  BdTrackIndex target = counter->track != BD_NONE ? find_counter_target (source, counter) : BD_NONE;

  if (target == BD_NONE && counter->track != BD_NONE)
    return;

  BdStringId name = bd_copy_string (source, counter->name);
  guint32 index = bd_id_map_get (latest, target, name);

  if (index == BD_NONE || !continues (copies->pdata[index], source, counter))
    {
      BdCounterBuilder *copy = bd_builder_add_counter (self->builder);

      copy->name = name;
      copy->kind = counter->kind;
      copy->unit = counter->unit;
      copy->track = target;
      index = copies->len;
      g_ptr_array_add (copies, copy);
      bd_id_map_set (latest, self->allocator, target, name, index);
    }

  copy_points (source, counter, copies->pdata[index]);
}

typedef struct
{
  gint64 start_ns;
  BdCopySource *source;
  const BdCounter *counter;
} CounterPart;

void
bd_copy_counters (BdCopier *self)
{
  g_autoptr (GPtrArray) copies = g_ptr_array_new ();
  g_auto (BdIdMap) latest = { 0 };
  BD_COLUMN (CounterPart) parts = { 0 };

  for (guint s = 0; s < self->sources->len; s++)
    {
      BdCopySource *source = self->sources->pdata[s];

      for (guint32 i = 0; i < source->profile->n_counters; i++)
        {
          const BdCounter *counter = &source->profile->counters[i];

          bd_column_append (
              self->allocator, &parts,
              (CounterPart){ bd_copy_time (source, counter->times_ns[0]), source, counter });
        }
    }
  bd_time_sort_rows (self->allocator, parts.items, parts.len, sizeof (CounterPart));

  for (guint32 i = 0; i < parts.len; i++)
    copy_counter (parts.items[i].source, parts.items[i].counter, copies, &latest);
  bd_column_clear (&parts);
}

static void
copy_source_schemas (BdCopySource *source, BdIdMap *owners)
{
  const BdProfile *profile = source->profile;
  BdCopier *self = source->copier;

  for (guint32 i = 0; i < profile->n_marker_schemas; i++)
    {
      BdMarkerSchema schema = { bd_copy_string (source, profile->marker_schemas[i].type) };

      schema.definition = bd_copy_payload (source, profile->marker_schemas[i].definition);
      bd_builder_add_marker_schema (self->builder, &schema);
    }

  /* The first source to have fields for a type gives them all. */
  for (guint32 i = 0; i < profile->n_marker_fields; i++)
    {
      BdMarkerField field = profile->marker_fields[i];

      field.type = bd_copy_string (source, field.type);
      if (bd_id_map_get (owners, 0, field.type) < source->index)
        continue;

      bd_id_map_set (owners, self->allocator, 0, field.type, source->index);
      field.key = bd_copy_string (source, field.key);
      field.label = bd_copy_string (source, field.label);
      field.format = bd_copy_string (source, field.format);
      bd_builder_add_marker_field (self->builder, &field);
    }
}

void
bd_copy_schemas (BdCopier *self)
{
  g_auto (BdIdMap) owners = { 0 };

  for (guint i = 0; i < self->sources->len; i++)
    copy_source_schemas (self->sources->pdata[i], &owners);
}
