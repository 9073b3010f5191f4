#include "analysis/chart/bd-event-lanes.h"

#include "base/bd-id-map.h"

#define MAX_ROWS 256

static const BdEventLaneKind lane_of_kind[] = {
  [BD_WEB_MARK] = BD_EVENT_LANE_TIMINGS,
  [BD_WEB_MEASURE] = BD_EVENT_LANE_TIMINGS,
  [BD_WEB_MILESTONE] = BD_EVENT_LANE_TIMINGS,
  [BD_WEB_INTERACTION] = BD_EVENT_LANE_INTERACTIONS,
  [BD_WEB_LAYOUT_SHIFT] = BD_EVENT_LANE_LAYOUT_SHIFTS,
  [BD_WEB_FRAME] = BD_EVENT_LANE_FRAMES,
  [BD_WEB_PARTIAL_FRAME] = BD_EVENT_LANE_FRAMES,
  [BD_WEB_DROPPED_FRAME] = BD_EVENT_LANE_FRAMES,
  [BD_WEB_SCREENSHOT] = BD_EVENT_LANE_SCREENSHOTS,
};

/* The markers of the track at hand whose categories have one name. They may differ in role. */
typedef struct
{
  BdCategoryIndex category;
  BdIndexColumn markers;
} Group;

typedef struct
{
  const BdProfile *profile;
  BdEventLanes *result;
  BdAllocator allocator;
  guint8 **is_taken;     /* for each track and marker: a named lane shows it */
  BdIdMap group_indexes; /* (track, name of a category) -> group */
  BD_COLUMN (Group) groups;
} Maker;

/* Empties @items. */
static void
add_lane (Maker *self, BdEventLane lane, gconstpointer boxes, gsize box_size, BdIndexColumn *items)
{
  if (items->len > 0)
    lane.rows = bd_box_rows_new_packed (&self->allocator, boxes, box_size, items,
                                        lane.kind == BD_EVENT_LANE_STATES ? 1 : MAX_ROWS);
  if (lane.rows != NULL && bd_column_reserve (&self->allocator, &self->result->lanes, 1))
    self->result->lanes.items[self->result->lanes.len++] = lane;
  else
    g_clear_pointer (&lane.rows, bd_box_rows_free);

  bd_column_clear (items);
}

static void
take_marker (Maker *self, BdMarkerRef marker)
{
  guint8 **is_taken = &self->is_taken[marker.track];

  if (*is_taken == NULL)
    *is_taken =
        bd_allocator_new0 (&self->allocator, guint8, self->profile->tracks[marker.track].n_markers);
  if (*is_taken != NULL && !bd_marker_ref_is_span (marker, self->profile))
    (*is_taken)[marker.index] = TRUE;
}

/* Of screenshots that share a time, the last stays. */
static void
add_screenshots (Maker *self, const BdWebEventLog *log, BdIndexColumn *items)
{
  BdEventLanes *result = self->result;
  gint64 end_ns = self->profile->range.end_ns;
  g_auto (BdIndexColumn) shown = { 0 };

  for (guint32 i = 0; i < items->len; i++)
    {
      BdWebEvent event = log->rows.items[items->items[i]];

      event.range.end_ns = i + 1 < items->len ? log->rows.items[items->items[i + 1]].range.start_ns
                                              : MAX (end_ns, event.range.start_ns + 1);
      if (event.range.start_ns == event.range.end_ns)
        continue;

      bd_column_append (&self->allocator, &shown, result->screenshots.len);
      bd_column_append (&self->allocator, &result->screenshots, event);
    }

  if (!bd_allocator_failed (&self->allocator))
    add_lane (self, (BdEventLane){ BD_EVENT_LANE_SCREENSHOTS, NULL, BD_NONE, BD_NONE },
              result->screenshots.items, sizeof (BdWebEvent), &shown);
  bd_column_clear (items);
}

/* It follows the Network lane, if that is there. */
static void
add_packets (Maker *self)
{
  BdEventLanes *result = self->result;
  guint32 n_lanes = result->lanes.len;

  if (n_lanes == 0 || result->lanes.items[n_lanes - 1].kind != BD_EVENT_LANE_NETWORK ||
      !bd_column_reserve (&self->allocator, &result->lanes, 1))
    return;

  BdBoxRows *rows = bd_packet_boxes_list (&self->allocator, bd_packet_log_get (self->profile),
                                          result->lanes.items[n_lanes - 1].rows, &result->packets);

  if (rows != NULL)
    result->lanes.items[result->lanes.len++] =
        (BdEventLane){ BD_EVENT_LANE_PACKETS, rows, BD_NONE, BD_NONE };
}

static void
add_named_lanes (Maker *self, const BdWebEventLog *events, const BdRequestLog *requests)
{
  BdIndexColumn items[BD_EVENT_LANE_STATES] = { 0 };

  /* It is the browser that takes the screenshots of a page. */
  for (guint32 i = 0; i < events->rows.len; i++)
    {
      const BdWebEvent *event = &events->rows.items[i];

      if (event->kind != BD_WEB_SCREENSHOT &&
          !bd_profile_is_page_track (self->profile, event->marker.track))
        continue;

      bd_column_append (&self->allocator, &items[lane_of_kind[event->kind]], i);
      take_marker (self, event->marker);
    }

  for (guint32 i = 0; i < requests->rows.len; i++)
    if (bd_profile_is_page_track (self->profile, requests->rows.items[i].last.track) ||
        bd_profile_is_page_track (self->profile, requests->rows.items[i].first.track))
      bd_column_append (&self->allocator, &items[BD_EVENT_LANE_NETWORK], i);

  for (BdEventLaneKind kind = 0; kind < G_N_ELEMENTS (items); kind++)
    {
      BdEventLane lane = { kind, NULL, BD_NONE, BD_NONE };

      if (kind == BD_EVENT_LANE_SCREENSHOTS)
        add_screenshots (self, events, &items[kind]);
      else if (kind == BD_EVENT_LANE_PACKETS)
        add_packets (self);
      else if (kind == BD_EVENT_LANE_NETWORK)
        add_lane (self, lane, requests->rows.items, sizeof (BdRequest), &items[kind]);
      else
        add_lane (self, lane, events->rows.items, sizeof (BdWebEvent), &items[kind]);
    }
}

static void
add_to_group (Maker *self, BdCategoryIndex category, BdMarkerRef marker)
{
  BdStringId name = self->profile->categories[category].name;
  guint32 group = bd_id_map_get (&self->group_indexes, marker.track, name);

  if (group == BD_NONE)
    {
      if (!bd_column_reserve (&self->allocator, &self->groups, 1))
        return;

      group = self->groups.len++;
      self->groups.items[group] = (Group){ category };
      bd_id_map_set (&self->group_indexes, &self->allocator, marker.track, name, group);
    }

  bd_column_append (&self->allocator, &self->groups.items[group].markers, marker.index);
}

static int
compare_largest_first (const void *a, const void *b)
{
  const Group *first = a;
  const Group *second = b;

  if (first->markers.len != second->markers.len)
    return first->markers.len > second->markers.len ? -1 : 1;

  return first->category < second->category ? -1 : 1;
}

static int
compare_indexes (const void *a, const void *b)
{
  return (*(const guint32 *) a > *(const guint32 *) b) -
         (*(const guint32 *) a < *(const guint32 *) b);
}

static void
merge_smallest_groups (Maker *self)
{
  Group *rest = &self->groups.items[BD_MAX_MARKER_LANES - 1];

  while (self->groups.len > BD_MAX_MARKER_LANES)
    {
      BdIndexColumn *markers = &self->groups.items[--self->groups.len].markers;

      for (guint32 i = 0; i < markers->len; i++)
        bd_column_append (&self->allocator, &rest->markers, markers->items[i]);
      bd_column_clear (markers);
    }

  rest->category = BD_NONE;
  if (rest->markers.len > 0)
    qsort (rest->markers.items, rest->markers.len, sizeof (guint32), compare_indexes);
}

static void
add_thread_lanes (Maker *self, BdTrackIndex index, BdStringId state_type)
{
  const BdTrack *track = &self->profile->tracks[index];
  BdIndexColumn states = { 0 };

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];

      if (marker->type == state_type && marker->start_ns < marker->end_ns)
        bd_column_append (&self->allocator, &states, i);
      else if (marker->type != state_type &&
               (self->is_taken[index] == NULL || !self->is_taken[index][i]))
        add_to_group (self, marker->category != BD_NONE ? marker->category : 0,
                      (BdMarkerRef){ index, i });
    }

  if (self->groups.len > 1)
    qsort (self->groups.items, self->groups.len, sizeof (Group), compare_largest_first);
  if (self->groups.len > BD_MAX_MARKER_LANES)
    merge_smallest_groups (self);

  add_lane (self, (BdEventLane){ BD_EVENT_LANE_STATES, NULL, index, BD_NONE }, track->markers,
            sizeof (BdMarker), &states);
  for (guint32 i = 0; i < self->groups.len; i++)
    {
      Group *group = &self->groups.items[i];
      BdEventLane lane = { BD_EVENT_LANE_MARKERS, NULL, index,
                           self->groups.len > 1 ? group->category : BD_NONE };

      add_lane (self, lane, track->markers, sizeof (BdMarker), &group->markers);
    }

  self->groups.len = 0;
}

static void
event_lanes_free (gpointer data)
{
  BdEventLanes *self = data;

  for (guint32 i = 0; i < self->lanes.len; i++)
    bd_box_rows_free (self->lanes.items[i].rows);
  bd_column_clear (&self->lanes);
  bd_column_clear (&self->screenshots);
  bd_column_clear (&self->packets);
  g_free (self);
}

static gpointer
derive (const BdProfile *profile, GError **error)
{
  const BdWebEventLog *events = bd_web_event_log_get (profile, error);
  const BdRequestLog *requests = events != NULL ? bd_request_log_get (profile, error) : NULL;

  if (requests == NULL)
    return NULL;

  Maker self = { profile, g_new0 (BdEventLanes, 1) };
  BdStringId state_type = bd_profile_find_string (profile, BD_MARKER_TYPE_THREAD_STATE);

  self.is_taken = bd_allocator_new0 (&self.allocator, guint8 *, profile->n_tracks);
  if (!bd_allocator_failed (&self.allocator))
    {
      add_named_lanes (&self, events, requests);
      for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
        {
          add_thread_lanes (&self, track, state_type);
          g_free (self.is_taken[track]);
        }
    }

  g_free (self.is_taken);
  bd_id_map_clear (&self.group_indexes);
  bd_column_clear (&self.groups);
  if (!bd_allocator_check (&self.allocator, error))
    g_clear_pointer (&self.result, event_lanes_free);

  bd_allocator_clear (&self.allocator);
  return self.result;
}

const BdEventLanes *
bd_event_lanes_get (const BdProfile *profile, GError **error)
{
  static const BdDerivation derivation = { derive, event_lanes_free };

  return bd_profile_get_derived (profile, &derivation, error);
}

const BdWebEvent *
bd_event_lane_get_web_event (const BdEventLane *self, guint32 item)
{
  return self->track == BD_NONE && bd_event_lane_get_request (self, item) == NULL
             ? (const BdWebEvent *) self->rows->boxes + item
             : NULL;
}

const BdRequest *
bd_event_lane_get_request (const BdEventLane *self, guint32 item)
{
  if (self->kind == BD_EVENT_LANE_PACKETS)
    return ((const BdPacketBox *) self->rows->boxes)[item].request;

  return self->kind == BD_EVENT_LANE_NETWORK ? (const BdRequest *) self->rows->boxes + item : NULL;
}

BdMarkerRef
bd_event_lane_get_marker (const BdEventLane *self, guint32 item)
{
  if (self->track != BD_NONE)
    return (BdMarkerRef){ self->track, item };

  return bd_event_lane_get_request (self, item) != NULL
             ? bd_event_lane_get_request (self, item)->last
             : bd_event_lane_get_web_event (self, item)->marker;
}
