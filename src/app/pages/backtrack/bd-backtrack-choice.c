#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-messages.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "report/wording/bd-diagnostic-text.h"

/* A page's clock is coarsened by less than this. */
#define SAME_TIME_NS 1000000

static const char *
get_group_name (const BdCatalog *catalog, guint32 group)
{
  return bd_causal_graph_get_name (catalog->graph, catalog->list->groups.items[group].name);
}

static void
select_wanted_blocker (BdBacktrackPage *self)
{
  BdLane *lane = &self->walk->lanes->whole.lane;
  BdRange range = self->wanted_blocker;
  BdLaneSpot spot = BD_LANE_SPOT_NONE;

  if (range.start_ns < range.end_ns)
    spot = (BdLaneSpot){ lane, BD_CRITICAL_PATH_ROW_MEANWHILE,
                         bd_lane_find_nearest (lane, BD_CRITICAL_PATH_ROW_MEANWHILE,
                                               range.start_ns + (range.end_ns - range.start_ns) / 2,
                                               range) };

  self->wanted_blocker = (BdRange){ 0 };
  bd_backtrack_page_select (self, spot);
}

static void
walk_made_cb (gpointer self, gpointer walk, const GError *error)
{
  bd_backtrack_page_take_walk (self, walk);
  if (walk != NULL)
    select_wanted_blocker (self);
  else
    bd_backtrack_page_show_message (self, _ ("The Path Cannot Be Found"), error->message);
}

static const BdJobKind walk_job = {
  .run = bd_walk_make,
  .done = walk_made_cb,
  .free_input = (GDestroyNotify) bd_walk_order_free,
  .free_result = (GDestroyNotify) bd_walk_free,
};

static void
take_tally (gpointer owner, gpointer tally, const GError *error)
{
  BdBacktrackPage *self = owner;
  G_GNUC_UNUSED g_autoptr (BdCriticalPathTally) old = self->tally;

  self->tally = tally;
  bd_backtrack_page_show_summary (self);
  if (error != NULL)
    bd_table_show_error (self->blockers, error);
}

static const BdJobKind tally_job = {
  .run = bd_critical_path_tally_make,
  .done = take_tally,
  .free_input = (GDestroyNotify) bd_walk_order_free,
  .free_result = (GDestroyNotify) bd_critical_path_tally_free,
};

/* All points share one set. */
static GHashTable *
get_own_needs (BdBacktrackPage *self)
{
  const char *objective =
      self->choice.group != BD_NONE ? get_group_name (self->catalog, self->choice.group) : "";
  GHashTable *names = g_hash_table_lookup (self->own_needs, objective);

  if (names == NULL)
    {
      names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      g_hash_table_insert (self->own_needs, g_strdup (objective), names);
    }

  return names;
}

static BdWalkOrder *
new_order (BdBacktrackPage *self, guint32 first_occurrence, guint32 n_occurrences)
{
  const BdObjectiveList *list = self->catalog->list;
  const BdObjectiveGroup *group = bd_backtrack_page_get_group (self);
  GHashTable *needs = get_own_needs (self);
  BdWalkOrder *order = g_new (BdWalkOrder, 1);

  *order = (BdWalkOrder){ bd_profile_ref (self->catalog->profile),
                          g_array_new (FALSE, FALSE, sizeof (guint32)),
                          self->choice.track,
                          self->choice.time_ns,
                          g_array_new (FALSE, FALSE, sizeof (BdCausalName)),
                          g_ptr_array_new_with_free_func ((GDestroyNotify) bd_profile_unref),
                          self->includes_browser };
  for (guint32 i = 0; group != NULL && i < n_occurrences; i++)
    g_array_append_vals (order->objectives, &group->occurrences[first_occurrence + i].objective, 1);
  for (guint32 i = 0; g_hash_table_size (needs) > 0 && i < list->groups.len; i++)
    if (g_hash_table_contains (needs, get_group_name (self->catalog, i)))
      g_array_append_val (order->needs, list->groups.items[i].name);

  return order;
}

static void
start_walk (BdBacktrackPage *self)
{
  bd_job_start (bd_page_get_job (self, &walk_job), new_order (self, self->choice.occurrence, 1));
}

/* The recordings are added by path, so that ties are broken in the same way each time. */
static void
start_tally (BdBacktrackPage *self)
{
  BdJob *job = bd_page_get_job (self, &tally_job);

  bd_job_cancel (job);
  take_tally (self, NULL, NULL);
  if (!bd_backtrack_page_has_many_paths (self))
    return;

  BdWalkOrder *order = new_order (self, 0, bd_backtrack_page_get_group (self)->n_occurrences);
  g_autoptr (GList) paths =
      g_list_sort (g_hash_table_get_keys (self->recordings), (GCompareFunc) strcmp);

  for (const GList *path = paths; path != NULL; path = path->next)
    g_ptr_array_add (order->others,
                     bd_profile_ref (g_hash_table_lookup (self->recordings, path->data)));
  bd_job_start (job, order);
}

void
bd_backtrack_page_choose (BdBacktrackPage *self, guint32 group, guint32 occurrence)
{
  const BdObjectiveGroup *row = &self->catalog->list->groups.items[group];
  gboolean is_new_group = group != self->choice.group;

  self->choice = (BdBacktrackChoice){ group, occurrence != BD_NONE ? occurrence : row->worst,
                                      .track = BD_NONE };
  self->choice.is_whole_group = occurrence == BD_NONE && bd_backtrack_page_has_many_paths (self);
  self->wanted_blocker = (BdRange){ 0 };
  bd_backtrack_page_mark_choice (self);
  start_walk (self);
  if (is_new_group)
    start_tally (self);
  else
    bd_backtrack_page_show_summary (self);
}

/* Returns FALSE if the chosen track reached no objective at the chosen time. */
static gboolean
choose_objective_at_point (BdBacktrackPage *self)
{
  const BdCatalog *catalog = self->catalog;
  gint64 nearest_ns = SAME_TIME_NS;
  guint32 group = BD_NONE;
  guint32 occurrence = 0;

  for (guint32 i = 0; i < catalog->list->groups.len; i++)
    for (guint32 j = 0; j < catalog->list->groups.items[i].n_occurrences; j++)
      {
        const BdObjective *objective =
            &catalog->graph->objectives[catalog->list->groups.items[i].occurrences[j].objective];
        gint64 distance_ns = ABS (objective->time_ns - self->choice.time_ns);

        if (distance_ns < nearest_ns && objective->kind <= BD_OBJECTIVE_INTERACTION &&
            catalog->graph->tasks[objective->task].track == self->choice.track)
          {
            nearest_ns = distance_ns;
            group = i;
            occurrence = j;
          }
      }

  if (group != BD_NONE)
    bd_backtrack_page_choose (self, group, occurrence);
  return group != BD_NONE;
}

void
bd_backtrack_page_walk_from (BdBacktrackPage *self,
                             BdTrackIndex track,
                             gint64 time_ns,
                             gboolean seeks_objective)
{
  self->choice = (BdBacktrackChoice){ BD_NONE, .track = track, time_ns, seeks_objective };
  self->wanted_blocker = (BdRange){ 0 };
  if (self->catalog == NULL || (seeks_objective && choose_objective_at_point (self)))
    return;

  bd_backtrack_page_mark_choice (self);
  start_walk (self);
  start_tally (self);
}

void
bd_backtrack_page_seek_blocker (BdBacktrackPage *self, guint32 occurrence, BdRange range)
{
  self->wanted_blocker = range;
  if (occurrence != self->choice.occurrence)
    {
      self->choice.occurrence = occurrence;
      start_walk (self);
    }
  else if (!bd_job_is_running (bd_page_get_job (self, &walk_job)))
    select_wanted_blocker (self);
}

void
bd_backtrack_page_toggle_need (BdBacktrackPage *self, const char *name)
{
  if (!g_hash_table_remove (get_own_needs (self), name))
    g_hash_table_add (get_own_needs (self), g_strdup (name));

  start_walk (self);
  start_tally (self);
}

/* The slowest of the most telling kind, among those that lead to an input. */
static guint32
suggest_group (const BdObjectiveList *list)
{
  const BdObjectiveGroup *groups = list->groups.items;
  guint32 best = 0;

  for (guint32 i = 1; i < list->groups.len; i++)
    if (groups[i].median_ns > groups[best].median_ns &&
        (groups[best].n_known == 0 || groups[i].kind == groups[best].kind))
      best = i;

  return best;
}

/* Returns FALSE unless the recording says what it is about. */
static gboolean
choose_main_objective (BdBacktrackPage *self)
{
  const BdObjectiveList *list = self->catalog->list;

  for (guint32 i = 0; i < list->groups.len; i++)
    for (guint32 j = 0; j < list->groups.items[i].n_occurrences; j++)
      if (self->catalog->graph->objectives[list->groups.items[i].occurrences[j].objective].is_main)
        {
          bd_backtrack_page_choose (self, i, j);
          return TRUE;
        }

  return FALSE;
}

static void
explain_no_objectives (BdBacktrackPage *self)
{
  g_autofree char *advice =
      bd_diagnostic_describe (bd_causal_graph_get_advice (self->catalog->graph));
  g_autofree char *text = g_strjoin (
      *advice != '\0' ? "\n\n" : "",
      _ ("Backtrack starts at a mark, a paint or the end of an interaction, and this recording has "
         "none. Call performance.mark() where the result shows, or choose “Backtrack from Here” "
         "at any point of the chart."),
      advice, NULL);

  bd_backtrack_page_show_message (self, _ ("No Objectives"), text);
}

/* A profile that replaces another is of the same recording, so the choice is found by name. */
static void
restore_choice (BdBacktrackPage *self, const BdCatalog *old, BdBacktrackChoice choice)
{
  const BdObjectiveList *list = self->catalog->list;
  const BdObjectiveGroup *group =
      choice.group != BD_NONE ? bd_objective_list_find (list, self->catalog->graph,
                                                        get_group_name (old, choice.group), NULL)
                              : NULL;

  if (choice.track != BD_NONE)
    bd_backtrack_page_walk_from (self, choice.track, choice.time_ns, choice.seeks_objective);
  else if (group != NULL && choice.occurrence < group->n_occurrences)
    bd_backtrack_page_choose (self, (guint32) (group - list->groups.items),
                              choice.is_whole_group ? BD_NONE : choice.occurrence);
  else if (choose_main_objective (self))
    return;
  else if (list->groups.len > 0)
    bd_backtrack_page_choose (self, suggest_group (list), BD_NONE);
  else if (!self->includes_browser && self->catalog->graph->n_objectives > 0)
    bd_backtrack_page_include_browser (self, TRUE);
  else
    explain_no_objectives (self);
}

static void
catalog_made_cb (gpointer owner, gpointer result, const GError *error)
{
  BdBacktrackPage *self = owner;

  if (result == NULL)
    {
      bd_backtrack_page_show_message (self, _ ("The Objectives Cannot Be Listed"), error->message);
      return;
    }

  g_autoptr (BdCatalog) old = self->catalog;
  BdBacktrackChoice choice = self->choice;

  self->catalog = result;
  self->choice = BD_BACKTRACK_NO_CHOICE;
  bd_backtrack_page_list_objectives (self);
  restore_choice (self, old, choice);
}

static const BdJobKind catalog_job = {
  .run = bd_catalog_make,
  .done = catalog_made_cb,
  .free_input = (GDestroyNotify) bd_job_input_free,
  .free_result = (GDestroyNotify) bd_catalog_free,
};

void
bd_backtrack_page_load (BdBacktrackPage *self)
{
  const BdProfile *profile = bd_document_get_profile (bd_page_get_document (BD_PAGE (self)));
  g_autoptr (BdQuery) query = bd_objectives_query_new (profile, self->includes_browser);

  bd_job_start (bd_page_get_job (self, &catalog_job), bd_job_input_new (profile, query));
}

/* The name's own row is chosen, since only that lists the blockers of all paths. */
static void
follow_recordings (BdBacktrackPage *self)
{
  gtk_widget_set_visible (self->remove_button, g_hash_table_size (self->recordings) > 0);
  if (self->choice.group == BD_NONE)
    return;

  start_tally (self);
  bd_backtrack_page_choose (self, self->choice.group, BD_NONE);
}

/* A file counts once, however often it is added. */
static void
recordings_made_cb (gpointer owner, gpointer result, const GError *error)
{
  BdBacktrackPage *self = owner;
  g_autoptr (GHashTable) opened = result;
  g_autofree char *own =
      g_canonicalize_filename (bd_document_get_path (bd_page_get_document (owner)), NULL);
  GHashTableIter iter;
  gpointer path, profile;

  g_clear_pointer (&self->awaited_paths, g_strfreev);
  if (opened == NULL)
    {
      bd_notify (owner, error->message);
      return;
    }

  g_hash_table_remove (opened, own);
  for (g_hash_table_iter_init (&iter, opened); g_hash_table_iter_next (&iter, &path, &profile);)
    g_hash_table_insert (self->recordings, g_strdup (path), bd_profile_ref (profile));
  follow_recordings (self);
}

static const BdJobKind recordings_job = {
  .run = bd_recordings_make,
  .done = recordings_made_cb,
  .free_input = (GDestroyNotify) bd_recordings_order_free,
  .free_result = (GDestroyNotify) g_hash_table_unref,
};

/* A new run cancels the one before, so it takes over that one's paths. */
void
bd_backtrack_page_add_recordings (BdBacktrackPage *self, const char *const *paths)
{
  BdJob *job = bd_page_get_job (self, &recordings_job);
  g_auto (GStrv) earlier = g_steal_pointer (&self->awaited_paths);

  if (paths == NULL)
    {
      bd_job_cancel (job);
      g_hash_table_remove_all (self->recordings);
      follow_recordings (self);
      return;
    }

  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();
  BdRecordingsOrder *order = g_new (BdRecordingsOrder, 1);

  if (earlier != NULL)
    g_strv_builder_addv (all, bd_unconst (earlier));
  g_strv_builder_addv (all, bd_unconst (paths));
  self->awaited_paths = g_strv_builder_end (all);
  *order = (BdRecordingsOrder){ bd_document_dup_session (bd_page_get_document (BD_PAGE (self))),
                                g_strdupv (self->awaited_paths) };
  bd_job_start (job, order);
}

void
bd_backtrack_page_include_browser (BdBacktrackPage *self, gboolean includes_browser)
{
  self->includes_browser = includes_browser;
  bd_backtrack_page_load (self);
}
