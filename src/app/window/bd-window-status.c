/* The `status` action is `ready` only after a frame has been painted with no work left. */

#include "app/window/bd-window-private.h"

#define POLL_MS 10

static void
set_status (BdWindow *self, const char *status)
{
  bd_window_set_action_state (self, "status", g_variant_new_string (status));
}

/* Widgets with workers of their own do not signal when they finish, so this asks. */
static gboolean
poll_cb (gpointer data)
{
  BdWindow *self = data;
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (self));

  if (clock == NULL || bd_workspace_is_busy (self->workspace))
    return G_SOURCE_CONTINUE;

  self->status_source = 0;
  self->awaits_paint = TRUE;
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  return G_SOURCE_REMOVE;
}

static void
after_paint_cb (BdWindow *self)
{
  if (!self->awaits_paint)
    return;

  self->awaits_paint = FALSE;
  if (bd_workspace_is_busy (self->workspace))
    bd_window_refresh_status (self);
  else
    set_status (self, "ready");
}

void
bd_window_init_status (BdWindow *self)
{
  g_signal_connect_object (gtk_widget_get_frame_clock (GTK_WIDGET (self)), "after-paint",
                           G_CALLBACK (after_paint_cb), self, G_CONNECT_SWAPPED);

  /* A zoom or a scroll leaves the status alone. By activating it, a script waits for those too. */
  g_signal_connect_object (g_action_map_lookup_action (G_ACTION_MAP (self), "status"), "activate",
                           G_CALLBACK (bd_window_refresh_status), self, G_CONNECT_SWAPPED);
}

void
bd_window_refresh_status (BdWindow *self)
{
  g_clear_handle_id (&self->status_source, g_source_remove);
  self->awaits_paint = FALSE;

  if (self->loader != NULL)
    set_status (self, "loading");
  else if (self->has_failed)
    set_status (self, "error");
  else if (self->document == NULL)
    set_status (self, "empty");
  else
    {
      set_status (self, "loading");
      self->status_source = g_timeout_add (POLL_MS, poll_cb, self);
    }
}
