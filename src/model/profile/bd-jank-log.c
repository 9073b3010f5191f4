#include "profile/bd-jank-log.h"

#define FRAME_NS G_GINT64_CONSTANT (16666667)

static const char *const kinds[] = {
  [BD_JANK_LONG_TASK] = "long-task",
  [BD_JANK_INPUT_DELAY] = "input-delay",
  [BD_JANK_DROPPED_FRAMES] = "dropped-frames",
  NULL,
};

static const BdSchemaField fields[] = {
  { "thread", offsetof (BdJank, track), BD_SCHEMA_TRACK, .sort_key = 1 },
  { "kind", offsetof (BdJank, kind), BD_SCHEMA_WORD, .sort_key = 3, .words = kinds },
  { "start", offsetof (BdJank, range.start_ns), BD_SCHEMA_TIME, BD_SCHEMA_START, .sort_key = 2 },
  { "end", offsetof (BdJank, range.end_ns), BD_SCHEMA_TIME, BD_SCHEMA_END },
  { "delay", offsetof (BdJank, delay_ns), BD_SCHEMA_INT64 },
  { "frames", offsetof (BdJank, n_frames), BD_SCHEMA_UINT },
};

static const BdSchema schema = {
  BD_SCHEMA_OF_STRUCTS ("jank", BdJank, fields),
  .offset = offsetof (BdJankLog, rows),
  .cut = BD_CUT_KEEPS_WHOLE,
};

static void
find (gpointer set, const BdProfile *profile, GCallback finder)
{
  for (BdTrackIndex track = 0; finder != NULL && track < profile->n_tracks; track++)
    ((BdJankFinder) finder) (profile, track, set);
}

static void
finish (gpointer set, guint32 n_tracks)
{
  bd_side_tables_sort (set, &schema);
}

const BdSideTablesType bd_jank_log_type = {
  sizeof (BdJankLog), &schema, 1, find, finish,
};

const char *
bd_jank_get_id (const BdJank *self)
{
  return kinds[self->kind];
}

gboolean
bd_jank_column_absorb_last (BdJankColumn *self, BdJank *jank, gint64 gap_ns)
{
  const BdJank *last = self->len > 0 ? &self->items[self->len - 1] : NULL;

  if (last == NULL || last->kind != jank->kind || last->track != jank->track ||
      last->range.end_ns + gap_ns <= jank->range.start_ns ||
      jank->range.end_ns + gap_ns <= last->range.start_ns)
    return FALSE;

  jank->range.start_ns = MIN (jank->range.start_ns, last->range.start_ns);
  jank->range.end_ns = MAX (jank->range.end_ns, last->range.end_ns);
  jank->delay_ns = MAX (jank->delay_ns, last->delay_ns);
  jank->n_frames += last->n_frames;
  self->len--;
  return TRUE;
}

void
bd_jank_log_add_task (BdJankLog *self, BdTrackIndex track, BdRange range)
{
  if (range.end_ns - range.start_ns > BD_JANK_THRESHOLD_NS)
    bd_column_append (&self->side.allocator, &self->rows,
                      (BdJank){ range, track, BD_JANK_LONG_TASK, range.end_ns - range.start_ns });
}

void
bd_jank_log_add_dropped_frame (BdJankLog *self, BdTrackIndex track, BdRange range)
{
  BdJank jank = { range, track, BD_JANK_DROPPED_FRAMES, .n_frames = 1 };

  if (range.end_ns == range.start_ns)
    jank.range.end_ns = MIN (range.start_ns + FRAME_NS, BD_TIME_LIMIT);

  bd_jank_column_absorb_last (&self->rows, &jank, FRAME_NS / 2);
  jank.delay_ns = jank.range.end_ns - jank.range.start_ns;
  bd_column_append (&self->side.allocator, &self->rows, jank);
}
