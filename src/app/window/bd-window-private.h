#pragma once

#include "document/bd-loader.h"
#include "window/bd-window.h"
#include "workspace/bd-workspace.h"

struct _BdWindow
{
  AdwApplicationWindow parent_instance;

  /* Both are set, or neither. */
  BdDocument *document;
  BdWorkspace *workspace;

  const BdPageInfo *view; /* NULL until the user or a document has chosen one */
  BdLoader *loader;       /* NULL unless files are being read */
  gboolean has_failed;    /* the error page is on show */
  GtkFileChooserNative *chooser;
  guint progress_source;
  guint status_source;
  gboolean awaits_paint;

  GtkLabel *title;
  GtkLabel *subtitle;
  GtkMenuButton *recent_button;
  GtkBox *switcher;
  GtkWidget *details_button;
  AdwToastOverlay *toasts;
  GtkStack *stack;
  AdwBin *start_bin;
  AdwBin *workspace_bin;
  GtkLabel *loading_title;
  GtkProgressBar *progress;
  GtkLabel *error_message;
  GtkWidget *drop_hint;
};

/* bd-window.c: brings the stack, the header, the actions and the status in line with the fields. */
void bd_window_refresh (BdWindow *self);

/* bd-window-actions.c */
void bd_window_add_actions (BdWindow *self);
void bd_window_refresh_actions (BdWindow *self);
void bd_window_set_action_state (BdWindow *self, const char *name, GVariant *state);
void bd_window_enable_action (BdWindow *self, const char *name, gboolean enabled);
void bd_window_apply_panes (BdWindow *self);

/* Both handlers of an action whose state is only there to be read. */
void bd_window_ignore_action (GSimpleAction *action, GVariant *value, gpointer self);

/* bd-window-query.c and bd-window-selection.c: the actions that stand for parts of the document. */
void bd_window_add_query_actions (BdWindow *self);
void bd_window_refresh_query_actions (BdWindow *self);
void bd_window_add_selection_actions (BdWindow *self);
void bd_window_refresh_selection_actions (BdWindow *self);

/* bd-window-transforms.c */
void bd_window_add_transform_actions (BdWindow *self);
void bd_window_refresh_transform_actions (BdWindow *self);

/* bd-window-drop.c */
void bd_window_init_drop (BdWindow *self);

/* bd-window-header.c */
void bd_window_init_header (BdWindow *self);
void bd_window_refresh_header (BdWindow *self);

/* bd-window-open.c */
void bd_window_choose_files (BdWindow *self);
void bd_window_stop_loading (BdWindow *self);
void bd_window_show_error (BdWindow *self, const char *message);

/* bd-window-status.c: call the second whenever what is on show may be out of date. */
void bd_window_init_status (BdWindow *self);
void bd_window_refresh_status (BdWindow *self);
