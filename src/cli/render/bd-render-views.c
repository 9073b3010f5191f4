#include "config.h"

#include "cli/render/bd-render-views.h"

#include <glib/gi18n.h>

#include "analysis/memory/bd-allocations.h"
#include "base/bd-error.h"
#include "paint/image/bd-image-captions.h"
#include "paint/lanes/bd-chart-lanes.h"
#include "profile/bd-format.h"

/* Without its folder, which is of no use to those who see the image. */
static char *
name_file (const char *path)
{
  return g_filename_display_basename (bd_loading_get_name (path));
}

/* Loads the first file, and returns the query that the options put to it. */
static BdQuery *
load (const BdRendering *self, GError **error)
{
  BdQuery *query = bd_invocation_load (self->invocation, error);

  if (query != NULL)
    {
      query->inverted = self->inverted;
      bd_query_set_search (query, self->search);
    }

  return query;
}

static BdImageSubject
get_subject (const BdRendering *self, const BdQuery *query, const char *name)
{
  const BdProfile *profile = self->invocation->profile;

  return (BdImageSubject){ name, profile, query, self->palette,
                           self->color_by != BD_NONE ? self->color_by
                                                     : bd_color_by_suggest (profile) };
}

/* Takes @image, which is NULL after a failure. */
static gboolean
write_image (const BdRendering *self, BdImage *image, GError **error)
{
  g_autoptr (BdImage) owned = image;

  if (image != NULL && self->title != NULL)
    {
      g_free (image->title);
      image->title = bd_format_printable (self->title);
    }

  return image != NULL && bd_image_write (image, &self->image, self->output, error);
}

typedef BdImage *(*FlameImageFunc) (const BdImageSubject *, const BdFlameScene *, GError **);

static gboolean
write_flame (const BdRendering *self,
             const BdQuery *query,
             FlameImageFunc make_image,
             GError **error)
{
  g_autofree char *name = name_file (self->invocation->files[0]);
  BdImageSubject subject = get_subject (self, query, name);
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (subject.profile, query, NULL, error);
  g_autoptr (BdCallTree) tree = NULL;
  g_autoptr (BdSearch) search = NULL;

  if (breakdown == NULL ||
      (tree = bd_call_tree_new (breakdown, NULL, self->inverted, error)) == NULL)
    return FALSE;
  if (query->search != NULL && (search = bd_search_new (breakdown, query->search, error)) == NULL)
    return FALSE;

  BdFlameScene flame = { { tree, .color_by = subject.color_by, .search = search },
                         BD_FLAME_EXTENT_ALL };

  return write_image (self, make_image (&subject, &flame, error), error) &&
         bd_call_tree_check (tree, error);
}

gboolean
bd_render_flame (const BdRendering *self, GError **error)
{
  g_autoptr (BdQuery) query = load (self, error);

  return query != NULL && write_flame (self, query, bd_image_new_flame, error);
}

gboolean
bd_render_allocations (const BdRendering *self, GError **error)
{
  g_autoptr (BdQuery) query = load (self, error);
  if (query == NULL)
    return FALSE;

  BdMetricIndex metric = self->invocation->query.metric != NULL
                             ? query->metric
                             : bd_allocations_find_metric (self->invocation->profile);

  if (metric != BD_NONE)
    {
      query->metric = metric;
      return write_flame (self, query, bd_image_new_allocations, error);
    }

  g_autofree char *name = name_file (self->invocation->files[0]);
  BdImageSubject subject = get_subject (self, query, name);

  return write_image (self, bd_image_new_allocations (&subject, &(BdFlameScene){ 0 }, error),
                      error);
}

gboolean
bd_render_chart (const BdRendering *self, GError **error)
{
  g_autoptr (BdQuery) query = load (self, error);
  if (query == NULL)
    return FALSE;

  g_autofree char *name = name_file (self->invocation->files[0]);
  BdImageSubject subject = get_subject (self, query, name);
  g_autoptr (BdChart) chart = bd_chart_new (subject.profile, query, NULL, error);
  g_autoptr (BdChartMatches) matches = NULL;

  if (chart == NULL)
    return FALSE;
  if (query->search != NULL &&
      (matches = bd_chart_matches_new (chart, query->search, error)) == NULL)
    return FALSE;

  g_autoptr (BdChartLanes) lanes = bd_chart_lanes_new (chart);

  bd_chart_lanes_take_matches (lanes, g_steal_pointer (&matches));
  bd_chart_lanes_set_color_by (lanes, subject.color_by);
  for (BdTrackIndex track = 0; track < subject.profile->n_tracks; track++)
    bd_chart_lanes_set_hidden (lanes, track, !bd_query_has_track (query, track));

  g_autoptr (GPtrArray) list = bd_chart_lanes_list (lanes);

  return write_image (self, bd_image_new_chart (&subject, list, query->range, error), error);
}

/* Of several goals, the one that took longest is drawn. */
static BdCriticalPath *
walk_longest (const BdRecording *recording, const GArray *goals, GError **error)
{
  g_autoptr (BdCriticalPath) longest = NULL;

  for (guint i = 0; i < goals->len; i++)
    {
      g_autoptr (BdCriticalPath) path =
          bd_walker_walk (recording->walker, &g_array_index (goals, BdGoal, i), error);

      if (path == NULL)
        return NULL;
      if (longest != NULL && path->range.end_ns - path->range.start_ns <=
                                 longest->range.end_ns - longest->range.start_ns)
        continue;

      g_clear_pointer (&longest, bd_critical_path_free);
      longest = g_steal_pointer (&path);
    }

  return g_steal_pointer (&longest);
}

gboolean
bd_render_backtrack (const BdRendering *self, GError **error)
{
  const BdInvocation *invocation = self->invocation;
  const BdTrackChoice *threads = &invocation->query.tracks;
  g_autoptr (BdRecording) recording = NULL;
  g_autoptr (GArray) needs = g_array_new (FALSE, FALSE, sizeof (BdCausalName));
  g_autoptr (GArray) goals = NULL;
  g_autoptr (BdCriticalPath) path = NULL;
  g_autoptr (BdCriticalPathLanes) lanes = NULL;

  if (!bd_goal_options_check (&self->goal, threads, error) ||
      (recording = bd_recording_open (&invocation->load, invocation->files[0], error)) == NULL ||
      (goals = bd_goal_options_resolve (&self->goal, threads, recording, needs, error)) == NULL ||
      (path = walk_longest (recording, goals, error)) == NULL ||
      (lanes = bd_critical_path_lanes_new (recording->profile, recording->graph, path, error)) ==
          NULL)
    return FALSE;

  g_autofree char *name = name_file (invocation->files[0]);
  BdImageSubject subject = { name, recording->profile, .palette = self->palette };

  return write_image (self, bd_image_new_backtrack (&subject, lanes), error);
}

gboolean
bd_render_compare (const BdRendering *self, GError **error)
{
  GStrv files = self->invocation->files;
  const GStrv sides[] = { (char *[]){ files[0], NULL }, (char *[]){ files[1], NULL } };
  BdCompareRequest request = { .split = self->split, .options = BD_COMPARE_OPTIONS_DEFAULT };

  request.options.normalize = self->normalize;
  if (self->min_effect >= 0)
    request.options.min_effect = self->min_effect;

  g_autoptr (BdCompareResult) result =
      bd_invocation_compare (self->invocation, sides, (GStrv[]){ NULL, NULL }, request, error);
  g_autoptr (BdDiffTree) diff =
      result != NULL ? bd_diff_tree_new (result->comparison,
                                         self->measure != BD_NONE ? self->measure : BD_DIFF_TOTAL,
                                         self->widths != BD_NONE ? self->widths : BD_AFTER, error)
                     : NULL;

  if (diff == NULL)
    return FALSE;

  BdDiffStyle style = { diff, self->colors != BD_NONE ? self->colors : 0 };
  BdImage *image = bd_image_new_compare ((const char *const *) result->names, self->palette, &style,
                                         BD_FLAME_EXTENT_ALL, error);

  if (image != NULL)
    bd_image_add_warnings (image, result->file_warnings);

  return write_image (self, image, error) && bd_call_tree_check (diff->tree, error);
}
