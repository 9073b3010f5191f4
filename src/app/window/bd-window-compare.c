#include "config.h"

#include "app/window/bd-window-compare.h"

#include <glib/gi18n.h>

#include "app/bd-settings.h"
#include "app/pages/bd-pages.h"
#include "app/window/bd-window-private.h"

static gboolean
is_comparing (BdWindow *self)
{
  return !bd_comparison_document_is_empty (self->pairing);
}

gboolean
bd_window_shows_comparison (BdWindow *self)
{
  return is_comparing (self) && self->view == bd_pages_find ("compare");
}

static gboolean
holds (const GPtrArray *documents, BdDocument *document)
{
  return g_ptr_array_find (bd_unconst (documents), document, NULL);
}

/* Shows what is left when a side has no documents. */
static void
set_sides (BdWindow *self, GPtrArray *before, GPtrArray *after)
{
  BdDocument *front = holds (before, self->document) || holds (after, self->document)
                          ? self->document
                          : (before->len > 0 ? before : after)->pdata[0];

  bd_comparison_document_set_sides (self->pairing, before, after);
  if (!is_comparing (self) && self->view == bd_pages_find ("compare"))
    self->view = bd_pages[0];

  if (front != self->document)
    bd_window_set_document (self, front);
  else
    bd_window_show_view (self, self->view->name);

  self->has_failed = FALSE;
  bd_window_refresh (self);
}

void
bd_window_show_plan (BdWindow *self, const BdLoadPlan *plan)
{
  GPtrArray *before = plan->kept[BD_BEFORE];
  GPtrArray *after = plan->kept[BD_AFTER];

  if (!plan->continues && before->len > 0 && after->len > 0)
    {
      /* A view that was asked for before anything was open stands. */
      if (self->document != NULL || self->view == NULL)
        self->view = bd_pages_find ("compare");

      bd_comparison_document_set_sides (self->pairing, NULL, NULL);
      if (self->document != NULL)
        bd_comparison_document_reset_settings (self->pairing);
      if (bd_compare_choose_frames (bd_document_get_query (before->pdata[0]),
                                    bd_document_get_query (after->pdata[0])) == BD_FRAMES_JS)
        bd_comparison_document_choose (self->pairing, "compare-frames",
                                       g_variant_new_string ("js"));
    }

  set_sides (self, before, after);
}

static void
keep_side (BdWindow *self, BdLoadPlan *plan, BdSideIndex side)
{
  const GPtrArray *documents = bd_comparison_document_get_side (self->pairing, side);

  for (guint i = 0; i < documents->len; i++)
    bd_load_plan_keep (plan, side, documents->pdata[i]);
}

/* A plan that changes nothing yet. */
static BdLoadPlan *
plan_sides (BdWindow *self)
{
  BdLoadPlan *plan = bd_load_plan_new ();

  plan->continues = TRUE;
  keep_side (self, plan, BD_BEFORE);
  keep_side (self, plan, BD_AFTER);
  return plan;
}

/* Takes @plan. */
static void
load_onto (BdWindow *self, BdLoadPlan *plan, BdSideIndex side, const char *const *paths)
{
  for (guint i = 0; paths[i] != NULL; i++)
    bd_load_plan_add (plan, side, paths[i]);

  bd_window_load (self, plan);
}

void
bd_window_compare_with (BdWindow *self, const char *const *paths)
{
  if (self->document == NULL)
    {
      /* A file that is still being read would have been the open one. */
      BdLoadPlan *plan = g_steal_pointer (&self->plan);

      if (plan != NULL)
        load_onto (self, plan, BD_AFTER, paths);
      else
        bd_window_open (self, paths);
      return;
    }

  BdLoadPlan *plan = bd_load_plan_new ();

  if (bd_window_shows_comparison (self))
    keep_side (self, plan, BD_BEFORE);
  else
    bd_load_plan_keep (plan, BD_BEFORE, self->document);
  load_onto (self, plan, BD_AFTER, paths);
}

void
bd_window_compare_versions (BdWindow *self)
{
  g_return_if_fail (self->document != NULL);

  BdLoadPlan *plan = bd_load_plan_new ();

  bd_load_plan_keep (plan, BD_BEFORE, self->document);
  bd_load_plan_add (plan, BD_AFTER, bd_document_get_path (self->document));
  bd_window_load (self, plan);
}

static void
compare_documents (BdWindow *self, BdDocument *before, BdDocument *after)
{
  g_autoptr (BdLoadPlan) plan = bd_load_plan_new ();

  bd_load_plan_keep (plan, BD_BEFORE, before);
  bd_load_plan_keep (plan, BD_AFTER, after);
  bd_window_stop_loading (self);
  bd_window_show_plan (self, plan);
}

GPtrArray *
bd_window_dup_documents (BdWindow *self)
{
  GPtrArray *documents = bd_comparison_document_dup_side (self->pairing, BD_BEFORE);

  g_ptr_array_extend_and_steal (documents,
                                bd_comparison_document_dup_side (self->pairing, BD_AFTER));
  if (documents->len == 0 && self->document != NULL)
    g_ptr_array_add (documents, g_object_ref (self->document));

  return documents;
}

GStrv
bd_window_dup_paths (BdWindow *self)
{
  g_autoptr (GPtrArray) documents = bd_window_dup_documents (self);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; i < documents->len; i++)
    g_strv_builder_add (paths, bd_document_get_path (documents->pdata[i]));

  return g_strv_builder_end (paths);
}

/* Standard input cannot be read again, nor can the version of a file that B has replaced. */
static gboolean
can_read_again (BdWindow *self, BdSideIndex side, BdDocument *document)
{
  const char *path = bd_document_get_path (document);
  BdDocument *after = bd_comparison_document_get_side (self->pairing, BD_AFTER)->pdata[0];

  return !g_str_equal (path, "-") &&
         (side == BD_AFTER || !g_str_equal (path, bd_document_get_path (after)));
}

void
bd_window_reload (BdWindow *self)
{
  BdLoadPlan *plan = bd_load_plan_new ();

  plan->continues = TRUE;
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      const GPtrArray *documents = bd_comparison_document_get_side (self->pairing, side);

      for (guint i = 0; i < documents->len; i++)
        if (can_read_again (self, side, documents->pdata[i]))
          bd_load_plan_renew (plan, side, documents->pdata[i]);
        else
          bd_load_plan_keep (plan, side, documents->pdata[i]);
    }

  if (!is_comparing (self))
    bd_load_plan_add (plan, BD_BEFORE, bd_document_get_path (self->document));

  if (plan->paths->len > 0)
    bd_window_load (self, plan);
  else
    bd_load_plan_free (plan);
}

static BdSideIndex
parse_side (const char *id)
{
  return g_str_equal (id, "a") ? BD_BEFORE : BD_AFTER;
}

static void
compare_chosen_cb (BdWindow *self, const char *const *paths, gpointer data)
{
  gboolean needs_another = self->document == NULL && paths[1] == NULL;

  bd_window_compare_with (self, paths);
  if (needs_another)
    bd_window_choose_paths (self, _ ("Compare With"), compare_chosen_cb, NULL);
}

static void
compare_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  BdWindow *self = data;

  bd_window_choose_paths (self,
                          self->document != NULL ? _ ("Compare With") : _ ("Profiles to Compare"),
                          compare_chosen_cb, NULL);
}

static void
compare_path_cb (GSimpleAction *action, GVariant *path, gpointer self)
{
  bd_window_compare_with (self, (const char *[]){ g_variant_get_bytestring (path), NULL });
}

static void
compare_versions_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_window_compare_versions (self);
}

/* A keeps the selected range and B gets the next of that length. Without one they are the halves.
 */
static void
compare_ranges_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  BdWindow *self = data;
  const BdProfile *profile = bd_document_get_profile (self->document);
  g_autoptr (BdQuery) query = bd_document_dup_query (self->document);
  BdRange whole = profile->range;
  BdRange first =
      bd_query_has_range (query)
          ? query->range
          : (BdRange){ whole.start_ns, whole.start_ns + (whole.end_ns - whole.start_ns) / 2 };
  gint64 length_ns = first.end_ns - first.start_ns;
  gboolean fits_after =
      whole.end_ns - first.end_ns >= MIN (length_ns, first.start_ns - whole.start_ns);

  query->range =
      fits_after ? (BdRange){ first.end_ns, MIN (first.end_ns + length_ns, whole.end_ns) }
                 : (BdRange){ MAX (first.start_ns - length_ns, whole.start_ns), first.start_ns };

  g_autoptr (BdDocument) second = bd_document_new_derived (self->document, profile, query);

  bd_document_set_range (self->document, first);
  compare_documents (self, self->document, second);
  bd_comparison_document_choose (self->pairing, "compare-timelines", g_variant_new_boolean (TRUE));
}

static void
swap_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (BdLoadPlan) plan = plan_sides (self);

  set_sides (self, plan->kept[BD_AFTER], plan->kept[BD_BEFORE]);
}

static void
runs_chosen_cb (BdWindow *self, const char *const *paths, gpointer side)
{
  if (is_comparing (self))
    load_onto (self, plan_sides (self), GPOINTER_TO_UINT (side), paths);
}

static void
add_runs_cb (GSimpleAction *action, GVariant *id, gpointer self)
{
  BdSideIndex side = parse_side (g_variant_get_string (id, NULL));

  bd_window_choose_paths (self, side == BD_BEFORE ? _ ("Add Runs to A") : _ ("Add Runs to B"),
                          runs_chosen_cb, GUINT_TO_POINTER (side));
}

void
bd_window_add_runs (BdWindow *self, BdSideIndex side, const char *const *paths)
{
  runs_chosen_cb (self, paths, GUINT_TO_POINTER (side));
}

static void
replacement_chosen_cb (BdWindow *self, const char *const *paths, gpointer data)
{
  BdSideIndex side = GPOINTER_TO_UINT (data);
  BdLoadPlan *plan = plan_sides (self);

  g_ptr_array_set_size (plan->kept[side], 0);
  load_onto (self, plan, side, paths);
}

static void
replace_side_cb (GSimpleAction *action, GVariant *id, gpointer self)
{
  BdSideIndex side = parse_side (g_variant_get_string (id, NULL));

  bd_window_choose_paths (self, side == BD_BEFORE ? _ ("Replace A") : _ ("Replace B"),
                          replacement_chosen_cb, GUINT_TO_POINTER (side));
}

static void
close_side_cb (GSimpleAction *action, GVariant *id, gpointer self)
{
  g_autoptr (BdLoadPlan) plan = plan_sides (self);

  g_ptr_array_set_size (plan->kept[parse_side (g_variant_get_string (id, NULL))], 0);
  bd_window_show_plan (self, plan);
}

static void
explore (BdWindow *self, BdDocument *document)
{
  if (bd_window_shows_comparison (self))
    self->view = bd_pages[0];

  if (document != self->document)
    bd_window_set_document (self, document);
  else
    bd_window_show_view (self, self->view->name);
}

static void
side_cb (GSimpleAction *action, GVariant *id, gpointer data)
{
  BdWindow *self = data;

  explore (self, bd_comparison_document_get_side (self->pairing,
                                                  parse_side (g_variant_get_string (id, NULL)))
                     ->pdata[0]);
}

/* Returns NULL if the side has no such run. */
static BdDocument *
find_run (BdWindow *self, GVariant *target, BdSideIndex *side)
{
  const char *id;
  int run;

  g_variant_get (target, "(&si)", &id, &run);
  *side = parse_side (id);

  const GPtrArray *documents = bd_comparison_document_get_side (self->pairing, *side);

  return (guint) run < documents->len ? documents->pdata[run] : NULL;
}

static void
explore_run_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  BdSideIndex side;
  BdDocument *document = find_run (self, target, &side);

  if (document != NULL)
    explore (self, document);
}

static void
take_run_out (BdWindow *self, GVariant *target, gboolean moves)
{
  BdSideIndex side;
  BdDocument *document = find_run (self, target, &side);
  g_autoptr (BdLoadPlan) plan = plan_sides (self);

  if (document == NULL)
    return;

  if (moves)
    bd_load_plan_keep (plan, side == BD_BEFORE ? BD_AFTER : BD_BEFORE, document);
  g_ptr_array_remove (plan->kept[side], document);
  bd_window_show_plan (self, plan);
}

static void
move_run_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  take_run_out (self, target, TRUE);
}

static void
remove_run_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  take_run_out (self, target, FALSE);
}

static const GActionEntry actions[] = {
  { "compare", compare_cb },
  { "compare-path", compare_path_cb, "ay" },
  { "compare-versions", compare_versions_cb },
  { "compare-ranges", compare_ranges_cb },
};

static const GActionEntry side_actions[] = {
  { "swap-sides", swap_cb },
  { "side", side_cb, "s", "''", bd_state_action_ignore },
  { "add-runs", add_runs_cb, "s" },
  { "replace-side", replace_side_cb, "s" },
  { "close-side", close_side_cb, "s" },
  { "explore-run", explore_run_cb, "(si)" },
  { "move-run", move_run_cb, "(si)" },
  { "remove-run", remove_run_cb, "(si)" },
};

static void
remember_colors_cb (BdWindow *self, const char *action, GVariant *colors)
{
  g_settings_set_value (bd_settings_get (), "diff-colors", colors);
}

void
bd_window_init_compare (BdWindow *self)
{
  self->pairing = bd_comparison_document_new (G_ACTION_MAP (self));

  g_autoptr (GVariant) colors = g_settings_get_value (bd_settings_get (), "diff-colors");

  bd_comparison_document_choose (self->pairing, "compare-colors", colors);
  g_signal_connect (self, "action-state-changed::compare-colors", G_CALLBACK (remember_colors_cb),
                    NULL);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_action_map_add_action_entries (G_ACTION_MAP (self), side_actions, G_N_ELEMENTS (side_actions),
                                   self);
  g_signal_connect_object (self->pairing, "changed", G_CALLBACK (bd_window_refresh_status), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (bd_comparison_document_get_jobs (self->pairing), "changed",
                           G_CALLBACK (bd_window_refresh_status), self, G_CONNECT_SWAPPED);
}

void
bd_window_refresh_compare_actions (BdWindow *self)
{
  gboolean is_open = self->document != NULL && self->loader == NULL;
  const char *side = "";

  if (is_comparing (self) && !bd_window_shows_comparison (self))
    side = holds (bd_comparison_document_get_side (self->pairing, BD_BEFORE), self->document) ? "a"
                                                                                              : "b";
  bd_window_set_action_state (self, "side", g_variant_new_string (side));

  for (guint i = 0; i < G_N_ELEMENTS (side_actions); i++)
    bd_window_enable_action (self, side_actions[i].name, is_open && is_comparing (self));

  bd_window_enable_action (self, "compare-versions",
                           is_open && !g_str_equal (bd_document_get_path (self->document), "-"));
  bd_window_enable_action (self, "compare-ranges",
                           is_open && bd_document_get_profile (self->document)->has_time);
}
