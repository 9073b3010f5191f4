#include "profile/bd-jank-log.h"

#define FRAME_NS G_GINT64_CONSTANT (16666667)

gboolean
bd_janks_absorb_last (BdJanks *self, BdJank *jank, gint64 gap_ns)
{
  const BdJank *last = self->rows.len > 0 ? &self->rows.items[self->rows.len - 1] : NULL;

  if (last == NULL || last->kind != jank->kind || last->track != jank->track ||
      last->range.end_ns + gap_ns <= jank->range.start_ns ||
      jank->range.end_ns + gap_ns <= last->range.start_ns)
    return FALSE;

  jank->range.start_ns = MIN (jank->range.start_ns, last->range.start_ns);
  jank->range.end_ns = MAX (jank->range.end_ns, last->range.end_ns);
  jank->delay_ns = MAX (jank->delay_ns, last->delay_ns);
  jank->n_frames += last->n_frames;
  self->rows.len--;
  return TRUE;
}

void
bd_janks_add_task (BdJanks *self, BdTrackIndex track, BdRange range)
{
  if (range.end_ns - range.start_ns > BD_JANK_THRESHOLD_NS)
    bd_column_append (&self->allocator, &self->rows,
                      (BdJank){ range, track, BD_JANK_LONG_TASK, range.end_ns - range.start_ns });
}

void
bd_janks_add_dropped_frame (BdJanks *self, BdTrackIndex track, BdRange range)
{
  BdJank jank = { range, track, BD_JANK_DROPPED_FRAMES, .n_frames = 1 };

  if (range.end_ns == range.start_ns)
    jank.range.end_ns = MIN (range.start_ns + FRAME_NS, BD_TIME_LIMIT);

  bd_janks_absorb_last (self, &jank, FRAME_NS / 2);
  jank.delay_ns = jank.range.end_ns - jank.range.start_ns;
  bd_column_append (&self->allocator, &self->rows, jank);
}
