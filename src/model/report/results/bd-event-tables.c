#include "config.h"

#include "report/results/bd-event-tables.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"
#include "profile/bd-wording.h"

BdCell
bd_moment_get_cell (const BdProfile *profile, BdMoment moment, guint field)
{
  BdTrackIndex track = moment.track;
  BdRange range = moment.range;
  const BdTrack *thread = &profile->tracks[track];
  double start_ms = (double) (range.start_ns - profile->range.start_ns) / 1e6;

  switch (field)
    {
    case BD_MOMENT_PID:
      return bd_cell_string (profile, bd_profile_get_track_process (profile, track)->pid);
    case BD_MOMENT_TID:
      return bd_cell_string (profile, thread->tid);
    case BD_MOMENT_THREAD:
      if (thread->name != 0)
        return bd_cell_string (profile, thread->name);
      return bd_cell_with_datum (bd_cell_take_text (bd_wording_track (profile, track), NULL),
                                 bd_cell_string (profile, 0).datum);
    case BD_MOMENT_START_MS:
      return bd_cell_time (profile, range.start_ns);
    case BD_MOMENT_START:
      /* Translators: a point in time, in milliseconds. */
      return bd_cell_take_number (start_ms, g_strdup_printf (_ ("%'.3f ms"), start_ms));
    case BD_MOMENT_RANGE_START:
      return bd_cell_take_number (start_ms, g_strdup_printf ("%.3f", start_ms));
    default:
      return bd_cell_part (range.end_ns - range.start_ns);
    }
}

void
bd_parts_append (GString *text, const char *label, gint64 part_ns)
{
  g_autofree char *length = bd_format_duration ((double) part_ns);

  if (part_ns > 0)
    g_string_append_printf (text, "%s%s %s", text->len > 0 ? ", " : "", label, length);
}

gboolean
bd_event_rows_init (BdEventRows *self,
                    const BdProfile *profile,
                    const BdQuery *query,
                    BdEventChoice choice,
                    GCancellable *cancellable,
                    GError **error)
{
  *self = (BdEventRows){ choice.table, bd_profile_ref (profile), query, choice, cancellable };
  return choice.table->list (self, error);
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
