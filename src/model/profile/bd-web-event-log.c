#include "profile/bd-web-event-log.h"

#include "io/json/bd-json-path.h"

static const char *const kinds[] = {
  [BD_WEB_MARK] = "mark",
  [BD_WEB_MEASURE] = "measure",
  [BD_WEB_MILESTONE] = "milestone",
  [BD_WEB_INTERACTION] = "interaction",
  [BD_WEB_LAYOUT_SHIFT] = "layout-shift",
  [BD_WEB_FRAME] = "frame",
  [BD_WEB_PARTIAL_FRAME] = "partial-frame",
  [BD_WEB_DROPPED_FRAME] = "dropped-frame",
  [BD_WEB_SCREENSHOT] = "screenshot",
  NULL,
};

static const BdSchemaField fields[] = {
  { "start", offsetof (BdWebEvent, range.start_ns), BD_SCHEMA_TIME, BD_SCHEMA_START,
    .sort_key = 1 },
  { "end", offsetof (BdWebEvent, range.end_ns), BD_SCHEMA_TIME, BD_SCHEMA_END },
  { "handlersStart", offsetof (BdWebEvent, handlers.start_ns), BD_SCHEMA_TIME },
  { "handlersEnd", offsetof (BdWebEvent, handlers.end_ns), BD_SCHEMA_TIME },
  { "kind", offsetof (BdWebEvent, kind), BD_SCHEMA_WORD, .words = kinds },
  { "name", offsetof (BdWebEvent, name), BD_SCHEMA_TEXT, .text_kind = BD_TEXT_NAME },
  { "thread", offsetof (BdWebEvent, marker.track), BD_SCHEMA_MARKER_TRACK },
  { "marker", offsetof (BdWebEvent, marker.index), BD_SCHEMA_MARKER },
};

/* An event that a cut would shorten is left out, since its length is what it is looked at for. */
static const BdSchema schema = {
  BD_SCHEMA_OF_STRUCTS ("webEvents", BdWebEvent, fields),
  .offset = offsetof (BdWebEventLog, rows),
  .cut = BD_CUT_KEEPS_WHOLE,
};

static void
find (gpointer set, const BdProfile *profile, GCallback finder)
{
  if (finder != NULL)
    ((BdWebEventFinder) finder) (profile, set);
}

static void
finish (gpointer set, guint32 n_tracks)
{
  BdWebEventLog *self = set;

  for (guint32 i = 0; i < self->rows.len; i++)
    {
      BdWebEvent *event = &self->rows.items[i];
      BdRange *range = &event->range;

      range->end_ns = MAX (range->end_ns, range->start_ns);
      if (event->kind != BD_WEB_INTERACTION)
        event->handlers = *range;
      event->handlers.start_ns = CLAMP (event->handlers.start_ns, range->start_ns, range->end_ns);
      event->handlers.end_ns =
          CLAMP (event->handlers.end_ns, event->handlers.start_ns, range->end_ns);
    }

  bd_side_tables_sort (&self->side, &schema);
}

const BdSideTablesType bd_web_event_log_type = {
  sizeof (BdWebEventLog), &schema, 1, find, finish,
};

BdWebEvent *
bd_web_event_log_add (BdWebEventLog *self,
                      BdWebEventKind kind,
                      const char *name,
                      BdMarkerRef marker,
                      BdRange range)
{
  bd_column_append (
      &self->side.allocator, &self->rows,
      (BdWebEvent){ range, range, kind, bd_side_tables_add_text (&self->side, name), marker });
  return bd_allocator_failed (&self->side.allocator) ? NULL : &self->rows.items[self->rows.len - 1];
}

BdSlice
bd_web_event_get_picture (const BdWebEvent *self, const BdProfile *profile)
{
  const BdTrack *track = &profile->tracks[self->marker.track];
  BdSlice payload =
      bd_profile_get_payload (profile, bd_marker_ref_get (self->marker, profile).payload);
  BdSlice value = bd_json_path_find (payload, self->name);
  BdSlice text = bd_json_path_get_text (value, "");

  if (value.len > 0 && value.data[0] != '"')
    {
      gint64 index = bd_json_path_get_int (value, "", -1);

      text = index >= 0 && index < track->n_payload_strings
                 ? bd_interner_get (&profile->strings, track->payload_strings[index])
                 : BD_SLICE_EMPTY;
    }

  /* In a data URL, the picture follows the comma. */
  const char *comma =
      bd_slice_has_prefix (text, "data:") ? memchr (text.data, ',', text.len) : NULL;

  return comma != NULL ? bd_slice_between (comma + 1, bd_slice_end (text)) : text;
}
