#pragma once

#include "app/bd-chooser.h"
#include "app/bd-state-action.h"
#include "app/document/bd-comparison-document.h"
#include "app/document/bd-loader.h"
#include "app/window/bd-load-plan.h"
#include "app/window/bd-window.h"
#include "app/workspace/bd-workspace.h"

typedef void (*BdPathsChosenFunc) (BdWindow *self, const char *const *paths, gpointer data);

struct _BdWindow
{
  AdwApplicationWindow parent_instance;

  BdSession *session; /* NULL until a file is opened */

  /* Both are set, or neither. */
  BdDocument *document;
  BdWorkspace *workspace;

  BdComparisonDocument *pairing; /* empty, or the document is one of its own */

  const BdPageInfo *view; /* NULL until the user or a document has chosen one */
  BdLoader *loader;       /* NULL unless files are being read */
  BdLoadPlan *plan;       /* of that load */
  gboolean has_failed;    /* the error page is on show */
  BdChooser chooser;
  BdPathsChosenFunc paths_chosen; /* of bd_window_choose_paths() */
  GSList *watched;                /* see bd-window-watch.c */
  guint progress_source;
  guint status_source;
  gboolean awaits_paint;

  GtkLabel *title;
  GtkLabel *subtitle;
  GtkMenuButton *recent_button;
  GtkMenuButton *menu_button;
  GtkWidget *sides;
  GtkBox *switcher;
  GtkWidget *details_button;
  GtkWidget *change_bar;
  GtkLabel *change_label;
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

/* Shows plain text in a dialog, until the user closes it. */
void bd_window_tell (BdWindow *self, const char *heading, const char *body);

/* bd-window-actions.c */
void bd_window_add_actions (BdWindow *self);
void bd_window_refresh_actions (BdWindow *self);
void bd_window_set_action_state (BdWindow *self, const char *name, GVariant *state);
void bd_window_enable_action (BdWindow *self, const char *name, gboolean enabled);
void bd_window_apply_panes (BdWindow *self);

/* bd-window-query.c and bd-window-selection.c: the actions that stand for parts of the document. */
void bd_window_add_query_actions (BdWindow *self);
void bd_window_refresh_query_actions (BdWindow *self);
void bd_window_apply_color_choice (BdDocument *document);
void bd_window_add_selection_actions (BdWindow *self);
void bd_window_refresh_selection_actions (BdWindow *self);

/* bd-window-transforms.c */
void bd_window_add_transform_actions (BdWindow *self);
void bd_window_refresh_transform_actions (BdWindow *self);

/* bd-window-compare.c */
void bd_window_init_compare (BdWindow *self);
void bd_window_refresh_compare_actions (BdWindow *self);
gboolean bd_window_shows_comparison (BdWindow *self);
void bd_window_add_runs (BdWindow *self, BdSideIndex side, const char *const *paths);
void bd_window_reload (BdWindow *self);

/* Shows the documents that @plan keeps: as a comparison, or the first alone if a side has none. */
void bd_window_show_plan (BdWindow *self, const BdLoadPlan *plan);

/* bd-window-drop.c */
void bd_window_init_drop (BdWindow *self);

/* bd-window-focus.c */
void bd_window_init_focus (BdWindow *self);

/* bd-window-header.c */
void bd_window_init_header (BdWindow *self);
void bd_window_refresh_header (BdWindow *self);

/* bd-window-open.c */
void bd_window_choose_files (BdWindow *self);
void
bd_window_choose_paths (BdWindow *self, const char *title, BdPathsChosenFunc chosen, gpointer data);

/* Returns NULL for no files, and after showing an error for one that is not local. */
GStrv bd_window_list_paths (BdWindow *self, const GSList *files);

/* Takes @plan. */
void bd_window_load (BdWindow *self, BdLoadPlan *plan);
void bd_window_stop_loading (BdWindow *self);

/* bd-window-settings.c: call it once all actions are there. */
void bd_window_init_settings (BdWindow *self);

/* bd-window-watch.c: the bar that tells when an open file has changed. */
void bd_window_init_watch (BdWindow *self);
void bd_window_refresh_watch (BdWindow *self);
void bd_window_stop_watching (BdWindow *self);

/* bd-window-status.c: call the second whenever what is on show may be out of date. */
void bd_window_init_status (BdWindow *self);
void bd_window_refresh_status (BdWindow *self);
