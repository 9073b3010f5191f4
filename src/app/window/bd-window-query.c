/* These actions change the document's query. Their states are only ever copied back from it, so
 * undo and the pages' own changes keep them right. A state can be set from the session bus even
 * while its action is disabled, so those handlers check for a document.
 */

#include "app/bd-settings.h"
#include "app/document/bd-summary.h"
#include "app/window/bd-window-private.h"

static const char *const frames_names[] = {
  [BD_FRAMES_ALL] = "all",
  [BD_FRAMES_JS] = "js",
  [BD_FRAMES_NATIVE] = "native",
};

static const char *const color_by_names[] = {
  [BD_COLOR_BY_CATEGORY] = "category",
  [BD_COLOR_BY_LIBRARY] = "library",
};

static void
invert_cb (GSimpleAction *action, GVariant *state, gpointer self)
{
  if (bd_window_get_document (self) == NULL)
    return;

  BdDocument *document = bd_window_get_document (self);
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  query->inverted = g_variant_get_boolean (state);
  bd_document_set_query (document, query);
}

static void
hide_idle_cb (GSimpleAction *action, GVariant *state, gpointer self)
{
  if (bd_window_get_document (self) == NULL)
    return;

  BdDocument *document = bd_window_get_document (self);
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  query->hide_idle = g_variant_get_boolean (state);
  bd_document_set_query (document, query);
}

static void
frames_cb (GSimpleAction *action, GVariant *name, gpointer self)
{
  if (bd_window_get_document (self) == NULL)
    return;

  BdDocument *document = bd_window_get_document (self);
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  for (BdFrameFilter frames = 0; frames < G_N_ELEMENTS (frames_names); frames++)
    if (g_str_equal (frames_names[frames], g_variant_get_string (name, NULL)))
      query->frames = frames;
  bd_document_set_query (document, query);
}

static void
metric_cb (GSimpleAction *action, GVariant *id, gpointer self)
{
  if (bd_window_get_document (self) == NULL)
    return;

  BdDocument *document = bd_window_get_document (self);
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  query->metric =
      bd_profile_find_metric (bd_document_get_profile (document), g_variant_get_string (id, NULL));
  if (query->metric != BD_NONE)
    bd_document_set_query (document, query);
}

static void
all_threads_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  BdDocument *document = bd_window_get_document (self);
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  bd_query_set_tracks (query, NULL, 0);
  bd_document_set_query (document, query);
}

/* In milliseconds from the start of the profile. */
static void
select_range_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  BdDocument *document = bd_window_get_document (self);
  const BdProfile *profile = bd_document_get_profile (document);
  double length_ns = (double) (profile->range.end_ns - profile->range.start_ns);
  double from_ms;
  double to_ms;

  g_variant_get (parameter, "(dd)", &from_ms, &to_ms);

  double from_ns = CLAMP (from_ms * 1e6, 0, length_ns);
  double to_ns = CLAMP (to_ms * 1e6, 0, length_ns);

  if (profile->has_time && from_ns < to_ns)
    bd_document_set_range (document, (BdRange){ profile->range.start_ns + (gint64) (from_ns + 0.5),
                                                profile->range.start_ns + (gint64) (to_ns + 0.5) });
}

static void
clear_range_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_document_set_range (bd_window_get_document (self), BD_RANGE_ALL);
}

static void
undo_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_document_step (bd_window_get_document (self), -1);
}

static void
redo_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_document_step (bd_window_get_document (self), 1);
}

static void
color_by_cb (GSimpleAction *action, GVariant *name, gpointer self)
{
  if (bd_window_get_document (self) == NULL)
    return;

  for (BdColorBy color_by = 0; color_by < G_N_ELEMENTS (color_by_names); color_by++)
    if (g_str_equal (color_by_names[color_by], g_variant_get_string (name, NULL)))
      {
        g_settings_set_string (bd_settings_get (), "color-by", color_by_names[color_by]);
        bd_document_set_color_by (bd_window_get_document (self), color_by);
      }
}

void
bd_window_apply_color_choice (BdDocument *document)
{
  g_autofree char *name = g_settings_get_string (bd_settings_get (), "color-by");

  /* With a single category, all would have one color. */
  if (g_str_equal (name, color_by_names[BD_COLOR_BY_LIBRARY]))
    bd_document_set_color_by (document, BD_COLOR_BY_LIBRARY);
  else if (g_str_equal (name, color_by_names[BD_COLOR_BY_CATEGORY]) &&
           bd_document_get_profile (document)->n_categories > 1)
    bd_document_set_color_by (document, BD_COLOR_BY_CATEGORY);
}

static void
search_cb (GSimpleAction *action, GVariant *state, gpointer self)
{
  BdDocument *document = bd_window_get_document (self);
  const char *text = g_variant_get_string (state, NULL);

  /* Without a document, the state waits for the next one. */
  g_simple_action_set_state (action, state);
  if (document == NULL)
    return;

  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  bd_query_set_search (query, text[0] != '\0' ? text : NULL);
  bd_document_set_query (document, query);
}

static const GActionEntry search_action = { "search", NULL, "s", "''", search_cb };

static const GActionEntry actions[] = {
  { "invert", NULL, NULL, "false", invert_cb },
  { "hide-idle", NULL, NULL, "false", hide_idle_cb },
  { "frames", NULL, "s", "'all'", frames_cb },
  { "metric", NULL, "s", "''", metric_cb },
  { "all-threads", all_threads_cb },
  { "select-range", select_range_cb, "(dd)" },
  { "clear-range", clear_range_cb },
  { "undo", undo_cb },
  { "redo", redo_cb },
  { "color-by", NULL, "s", "'category'", color_by_cb },
  BD_STATE_ACTION ("shown", "''"),
  BD_STATE_ACTION ("matches", "''"),
};

void
bd_window_add_query_actions (BdWindow *self)
{
  g_action_map_add_action_entries (G_ACTION_MAP (self), &search_action, 1, self);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}

static void
set_text (BdWindow *self, const char *action, const char *text)
{
  bd_window_set_action_state (self, action, g_variant_new_string (text != NULL ? text : ""));
}

static void
copy_states (BdWindow *self, BdDocument *document)
{
  const BdProfile *profile = bd_document_get_profile (document);
  const BdQuery *query = bd_document_get_query (document);
  const BdQueryResult *answer = bd_document_get_result (document);
  g_autofree char *shown = answer != NULL ? bd_summarize_costs (answer) : NULL;
  g_autofree char *matches = answer != NULL ? bd_summarize_matches (answer) : NULL;

  bd_window_set_action_state (self, "invert", g_variant_new_boolean (query->inverted));
  bd_window_set_action_state (self, "hide-idle", g_variant_new_boolean (query->hide_idle));
  set_text (self, "frames", frames_names[query->frames]);
  set_text (self, "metric", bd_profile_get_string (profile, profile->metrics[query->metric].id));
  set_text (self, "search", query->search);
  set_text (self, "color-by", color_by_names[bd_document_get_color_by (document)]);
  set_text (self, "shown", shown);
  set_text (self, "matches", matches);
}

static gboolean
is_possible (BdDocument *document, const GActionEntry *action)
{
  if (action->activate == undo_cb)
    return bd_document_can_step (document, -1);
  if (action->activate == redo_cb)
    return bd_document_can_step (document, 1);
  if (action->activate == clear_range_cb)
    return bd_query_has_range (bd_document_get_query (document));
  return TRUE;
}

void
bd_window_refresh_query_actions (BdWindow *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    bd_window_enable_action (self, actions[i].name,
                             self->document != NULL && is_possible (self->document, &actions[i]));

  if (self->document != NULL)
    copy_states (self, self->document);
}
