#include "config.h"

#include "cli/render/bd-render-views.h"

#include <glib/gi18n.h>

#include "analysis/memory/bd-allocations.h"
#include "base/bd-error.h"
#include "paint/image/bd-image-captions.h"
#include "paint/lanes/bd-chart-lanes.h"
#include "profile/bd-format.h"

/* The first file, and the query that is put to it. */
typedef struct
{
  char *name;
  BdProfile *profile;
  BdQuery *query;
  BdImageSubject subject;
} Input;

static void
input_clear (Input *self)
{
  g_free (self->name);
  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->profile, bd_profile_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Input, input_clear)

/* Without its folder, which is of no use to those who see the image. */
static char *
name_file (const char *path)
{
  return g_filename_display_basename (bd_loading_get_name (path));
}

static gboolean
input_open (Input *self, const BdRendering *rendering, GError **error)
{
  const BdInvocation *invocation = rendering->invocation;

  self->name = name_file (invocation->files[0]);
  self->query = bd_invocation_load (invocation, &self->profile, error);
  if (self->query == NULL)
    return FALSE;

  self->query->inverted = rendering->inverted;
  bd_query_set_search (self->query, rendering->search);
  self->subject = (BdImageSubject){
    self->name,
    self->profile,
    self->query,
    rendering->palette,
    rendering->color_by != BD_NONE ? rendering->color_by : bd_color_by_suggest (self->profile),
  };
  return TRUE;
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
write_flame (const BdRendering *self, const Input *input, FlameImageFunc make_image, GError **error)
{
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (input->profile, input->query, NULL, error);
  g_autoptr (BdCallTree) tree = NULL;
  g_autoptr (BdSearch) search = NULL;

  if (breakdown == NULL ||
      (tree = bd_call_tree_new (breakdown, NULL, self->inverted, error)) == NULL)
    return FALSE;
  if (input->query->search != NULL &&
      (search = bd_search_new (breakdown, input->query->search, error)) == NULL)
    return FALSE;

  BdFlameScene flame = { { tree, .color_by = input->subject.color_by, .search = search },
                         BD_FLAME_EXTENT_ALL };

  return write_image (self, make_image (&input->subject, &flame, error), error) &&
         bd_call_tree_check (tree, error);
}

gboolean
bd_render_flame (const BdRendering *self, GError **error)
{
  g_auto (Input) input = { 0 };

  return input_open (&input, self, error) && write_flame (self, &input, bd_image_new_flame, error);
}

gboolean
bd_render_allocations (const BdRendering *self, GError **error)
{
  g_auto (Input) input = { 0 };

  if (!input_open (&input, self, error))
    return FALSE;

  BdMetricIndex metric = self->invocation->query.metric != NULL
                             ? input.query->metric
                             : bd_allocations_find_metric (input.profile);

  if (metric == BD_NONE)
    return write_image (
        self, bd_image_new_allocations (&input.subject, &(BdFlameScene){ 0 }, error), error);

  input.query->metric = metric;
  return write_flame (self, &input, bd_image_new_allocations, error);
}

gboolean
bd_render_chart (const BdRendering *self, GError **error)
{
  g_auto (Input) input = { 0 };
  g_autoptr (BdChart) chart = NULL;
  g_autoptr (BdChartMatches) matches = NULL;

  if (!input_open (&input, self, error) ||
      (chart = bd_chart_new (input.profile, input.query, NULL, error)) == NULL)
    return FALSE;
  if (input.query->search != NULL &&
      (matches = bd_chart_matches_new (chart, input.query->search, error)) == NULL)
    return FALSE;

  g_autoptr (BdChartLanes) lanes = bd_chart_lanes_new (chart);

  bd_chart_lanes_take_matches (lanes, g_steal_pointer (&matches));
  bd_chart_lanes_set_color_by (lanes, input.subject.color_by);
  for (BdTrackIndex track = 0; track < input.profile->n_tracks; track++)
    bd_chart_lanes_set_hidden (lanes, track, !bd_query_has_track (input.query, track));

  g_autoptr (GPtrArray) list = bd_chart_lanes_list (lanes);

  return write_image (self, bd_image_new_chart (&input.subject, list, input.query->range, error),
                      error);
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
  g_autoptr (BdCompareResult) result =
      bd_invocation_compare (self->invocation, sides, self->compare, error);
  g_autoptr (BdDiffTree) diff = NULL;

  if (result == NULL ||
      (diff = bd_diff_tree_new (result->comparison, self->measure, self->widths, error)) == NULL)
    return FALSE;

  g_autofree char *before = name_file (files[0]);
  g_autofree char *after = name_file (files[1]);
  gboolean needs_folders = g_str_equal (before, after);
  const char *names[] = { needs_folders ? files[0] : before, needs_folders ? files[1] : after };
  BdDiffStyle style = { diff, self->colors };
  BdImage *image = bd_image_new_compare (names, self->palette, &style, BD_FLAME_EXTENT_ALL, error);

  if (image != NULL)
    bd_image_add_warnings (image, result->file_warnings);

  return write_image (self, image, error) && bd_call_tree_check (diff->tree, error);
}
