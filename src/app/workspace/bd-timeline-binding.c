#include "app/workspace/bd-timeline-binding.h"

static void
document_changed_cb (BdTimeline *timeline, BdChanges changes, BdDocument *document)
{
  if (changes & BD_CHANGED_QUERY)
    bd_timeline_set_query (timeline, bd_document_get_profile (document),
                           bd_document_get_query (document));
}

static void
range_selected_cb (BdDocument *document, gint64 start_ns, gint64 end_ns)
{
  bd_document_set_range (document, (BdRange){ start_ns, end_ns });
}

static void
track_activated_cb (BdDocument *document, BdTrackIndex picked, gboolean toggle)
{
  guint32 n_tracks = bd_document_get_profile (document)->n_tracks;
  g_autoptr (BdQuery) query = bd_document_dup_query (document);
  g_autofree BdTrackIndex *tracks = g_new (BdTrackIndex, n_tracks);
  guint n_chosen = 0;

  for (BdTrackIndex track = 0; track < n_tracks; track++)
    if ((track == picked) != (toggle && bd_query_has_track (query, track)))
      tracks[n_chosen++] = track;

  if (n_chosen == 0)
    return;

  bd_query_set_tracks (query, n_chosen < n_tracks ? tracks : NULL, n_chosen);
  bd_document_set_query (document, query);
}

void
bd_timeline_bind (BdTimeline *timeline, BdDocument *document)
{
  g_signal_connect_swapped (timeline, "range-selected", G_CALLBACK (range_selected_cb), document);
  g_signal_connect_swapped (timeline, "track-activated", G_CALLBACK (track_activated_cb), document);
  bd_base_document_follow (document, G_CALLBACK (document_changed_cb), timeline);
}
