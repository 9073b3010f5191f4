#include "app/workspace/bd-timeline-pane.h"

#include "widgets/time/bd-timeline.h"

struct _BdTimelinePane
{
  AdwBin parent_instance;

  BdTimeline *timeline;
  BdDocument *document;
};

G_DEFINE_FINAL_TYPE (BdTimelinePane, bd_timeline_pane, ADW_TYPE_BIN)

static void
document_changed_cb (BdTimelinePane *self, BdChanges changes)
{
  const BdProfile *profile = bd_document_get_profile (self->document);

  if (changes & BD_CHANGED_QUERY)
    bd_timeline_set_query (self->timeline, profile, bd_document_get_query (self->document));
}

static void
range_selected_cb (BdTimelinePane *self, gint64 start_ns, gint64 end_ns)
{
  bd_document_set_range (self->document, (BdRange){ start_ns, end_ns });
}

static void
track_activated_cb (BdTimelinePane *self, BdTrackIndex picked, gboolean toggle)
{
  guint32 n_tracks = bd_document_get_profile (self->document)->n_tracks;
  g_autoptr (BdQuery) query = bd_document_dup_query (self->document);
  g_autofree BdTrackIndex *tracks = g_new (BdTrackIndex, n_tracks);
  guint n_chosen = 0;

  for (BdTrackIndex track = 0; track < n_tracks; track++)
    if ((track == picked) != (toggle && bd_query_has_track (query, track)))
      tracks[n_chosen++] = track;

  if (n_chosen == 0)
    return;

  bd_query_set_tracks (query, n_chosen < n_tracks ? tracks : NULL, n_chosen);
  bd_document_set_query (self->document, query);
}

static void
bd_timeline_pane_dispose (GObject *object)
{
  BdTimelinePane *self = BD_TIMELINE_PANE (object);

  g_clear_object (&self->document);

  G_OBJECT_CLASS (bd_timeline_pane_parent_class)->dispose (object);
}

static void
bd_timeline_pane_class_init (BdTimelinePaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = bd_timeline_pane_dispose;
}

static void
bd_timeline_pane_init (BdTimelinePane *self)
{
  self->timeline = BD_TIMELINE (bd_timeline_new ());
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->timeline));

  g_signal_connect_swapped (self->timeline, "range-selected", G_CALLBACK (range_selected_cb), self);
  g_signal_connect_swapped (self->timeline, "track-activated", G_CALLBACK (track_activated_cb),
                            self);
}

void
bd_timeline_pane_bind (BdTimelinePane *self, BdDocument *document)
{
  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  document_changed_cb (self, BD_CHANGED_ALL);
}

static void
collection_activated_cb (GtkWidget *timeline, BdTrackIndex track, gint64 start_ns)
{
  gtk_widget_activate_action (timeline, "win.view", "s", "allocations");
  gtk_widget_activate_action (timeline, "win.pick-collection", "(ux)", track, start_ns);
}

void
bd_timeline_pane_link_gcs (BdTimelinePane *self)
{
  g_signal_connect (self->timeline, "collection-activated", G_CALLBACK (collection_activated_cb),
                    NULL);
}

gboolean
bd_timeline_pane_is_busy (BdTimelinePane *self)
{
  return bd_timeline_is_busy (self->timeline);
}
