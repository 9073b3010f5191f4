#include "config.h"

#include "paint/image/bd-view-images.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/chart/bd-chart.h"
#include "base/bd-error.h"
#include "paint/backtrack/bd-critical-path-patterns.h"
#include "paint/image/bd-image-captions.h"
#include "paint/image/bd-image-file.h"
#include "paint/lanes/bd-memory-lanes.h"
#include "profile/bd-format.h"
#include "report/wording/bd-comparison-text.h"
#include "report/wording/bd-critical-path-advice.h"
#include "report/wording/bd-outcome-text.h"

#define PART_SPACING 10

typedef struct
{
  const GPtrArray *lanes;
  BdRange bounds;
  BdRange visible;
} LaneScene;

typedef struct
{
  const BdProfile *profile;
  const BdQuery *query;
} MemoryScene;

static int
paint_flame (const BdImage *image, gconstpointer data, cairo_t *cr, int width, int height)
{
  const BdFlameScene *scene = data;
  BdFlamePainter painter = scene->painter;
  int row_height = bd_text_cache_get_row_height (image->labels);
  BdFlameView view = { scene->extent, width, cr != NULL ? height : BD_IMAGE_MAX_SIZE, row_height };
  g_autoptr (BdFlameLayout) layout = bd_flame_layout_new (painter.tree, &view);

  painter.palette = image->palette;
  painter.labels = image->labels;
  if (cr != NULL)
    bd_flame_painter_paint (&painter, cr, layout);

  return (int) layout->n_rows * row_height;
}

static int
paint_lanes (const BdImage *image, gconstpointer data, cairo_t *cr, int width, int height)
{
  const LaneScene *scene = data;
  int row_height = bd_text_cache_get_row_height (image->labels);
  int titles_width = bd_lane_layout_suggest_titles_width (width, row_height);
  BdLaneViewport view = { bd_time_axis (scene->bounds, MAX (width - titles_width, 1)), titles_width,
                          height, row_height };

  bd_time_axis_show (&view.axis, scene->visible);

  g_autoptr (BdLaneLayout) layout = bd_lane_layout_new (scene->lanes, &view);

  if (cr != NULL)
    bd_lane_layout_paint (layout, cr, image->palette, image->labels);

  return layout->content_height;
}

static int
paint_memory (const BdImage *image, gconstpointer data, cairo_t *cr, int width, int height)
{
  const MemoryScene *scene = data;
  g_autoptr (BdMemoryLanes) lanes = bd_memory_lanes_new (scene->profile, scene->query);
  LaneScene bands = { lanes->list, scene->profile->range, scene->query->range };

  bd_memory_lanes_fit (lanes, bd_text_cache_get_row_height (image->labels));
  return paint_lanes (image, &bands, cr, width, height) + PART_SPACING;
}

static int
paint_kinds (const BdImage *image, gconstpointer path, cairo_t *cr, int width, int height)
{
  return bd_critical_path_paint_bar (path, cr, image->palette, image->labels, width) + PART_SPACING;
}

static BdImage *
refuse (const BdImageSubject *subject, const char *reason, GError **error)
{
  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY, "%s: %s", subject->name, reason);
  return NULL;
}

static BdImage *
start_image (const BdImageSubject *subject, const char *view_title)
{
  /* Translators: the title of an image: a view and a file, as in “Flame graph: perf.data”. */
  g_autofree char *title = g_strdup_printf (_ ("%s: %s"), view_title, subject->name);

  return bd_image_new (title, subject->palette);
}

/* @breakdown may be NULL. */
static gboolean
describe (BdImage *image,
          const BdImageSubject *subject,
          const BdBreakdown *breakdown,
          GError **error)
{
  bd_image_describe_query (image, subject->profile, subject->query, breakdown);
  bd_image_add_warnings (image, subject->profile->warnings);
  if (breakdown == NULL)
    return TRUE;

  g_autoptr (BdFunctionTable) functions = bd_function_table_new (breakdown, BD_SORT_BY_SELF, error);
  if (functions == NULL)
    return FALSE;

  g_array_unref (image->keys);
  image->keys = bd_color_keys_list (breakdown, functions, subject->color_by, subject->palette);

  /* A lone colour tells nothing apart. */
  if (image->keys->len == 1)
    g_array_set_size (image->keys, 0);
  return TRUE;
}

static const BdBreakdown *
get_costs (const BdFlameScene *flame)
{
  const BdBreakdown *breakdown =
      flame->painter.tree != NULL ? bd_call_tree_get_breakdown (flame->painter.tree) : NULL;

  return breakdown != NULL && breakdown->magnitude > 0 ? breakdown : NULL;
}

static void
add_flame (BdImage *image, const BdFlameScene *flame)
{
  double share = flame->extent.end - flame->extent.start;

  if (bd_call_tree_is_inverted (flame->painter.tree))
    bd_image_add_caption (image, _ ("Inverted: below each function are its callers."));
  if (share < 1)
    {
      g_autofree char *percent = bd_format_share (share, 1);
      g_autofree char *line = g_strdup_printf (_ ("Zoomed in on %s of the graph."), percent);

      bd_image_add_caption (image, line);
    }

  bd_image_add_part (image, paint_flame, flame, sizeof *flame);
}

BdImage *
bd_image_new_flame (const BdImageSubject *subject, const BdFlameScene *flame, GError **error)
{
  if (get_costs (flame) == NULL)
    return refuse (subject,
                   _ ("nothing has a cost in this metric, on these threads and in this time, "
                      "so there is no flame graph to draw"),
                   error);

  g_autoptr (BdImage) image = start_image (subject, _ ("Flame graph"));

  if (!describe (image, subject, get_costs (flame), error))
    return NULL;

  add_flame (image, flame);
  return g_steal_pointer (&image);
}

static gboolean
has_marks (const GPtrArray *lanes, BdTimeMarkKind kind)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      const BdLane *lane = lanes->pdata[i];

      for (guint j = 0; j < lane->n_marks; j++)
        if (lane->marks[j].kind == kind)
          return TRUE;
    }

  return FALSE;
}

BdImage *
bd_image_new_chart (const BdImageSubject *subject,
                    const GPtrArray *lanes,
                    BdRange visible,
                    GError **error)
{
  if (!subject->profile->has_time)
    return refuse (subject,
                   _ ("the file has no times, so there is no chart to draw; its flame "
                      "graph shows the totals"),
                   error);
  if (lanes == NULL || lanes->len == 0)
    return refuse (subject,
                   _ ("nothing has a time in this metric and on these threads, so there "
                      "is no chart to draw"),
                   error);

  g_autoptr (BdImage) image = start_image (subject, _ ("Chart"));
  g_autoptr (BdBreakdown) costs = bd_breakdown_new (subject->profile, subject->query, NULL, error);
  LaneScene scene = { lanes, bd_chart_get_bounds (subject->profile), visible };

  if (costs == NULL || !describe (image, subject, costs, error))
    return NULL;

  if (has_marks (lanes, BD_TIME_MARK_MINOR) || has_marks (lanes, BD_TIME_MARK_MAJOR))
    bd_image_add_key (image, image->palette->alert, _ ("collection, above a thread"));
  if (has_marks (lanes, BD_TIME_MARK_WARNING))
    bd_image_add_key (image, image->palette->warning, _ ("jank, above a thread"));

  bd_image_add_part (image, paint_lanes, &scene, sizeof scene);
  return g_steal_pointer (&image);
}

BdImage *
bd_image_new_allocations (const BdImageSubject *subject, const BdFlameScene *flame, GError **error)
{
  g_autoptr (BdImage) image = start_image (subject, _ ("Allocations"));
  MemoryScene memory = { subject->profile, subject->query };

  if (bd_memory_curves_get (subject->profile, error) == NULL ||
      !describe (image, subject, get_costs (flame), error))
    return NULL;

  g_autoptr (BdMemoryLanes) lanes = bd_memory_lanes_new (subject->profile, subject->query);
  gboolean has_bands = lanes->list->len > 0;

  if (!has_bands && get_costs (flame) == NULL)
    return refuse (subject,
                   _ ("no allocations, collections or heap sizes were recorded on these "
                      "threads, so there is nothing to draw"),
                   error);

  if (has_bands)
    bd_image_add_part (image, paint_memory, &memory, sizeof memory);
  if (get_costs (flame) != NULL)
    add_flame (image, flame);

  return g_steal_pointer (&image);
}

BdImage *
bd_image_new_backtrack (const BdImageSubject *subject, BdCriticalPathLanes *lanes)
{
  const BdCriticalPath *path = lanes->path;
  BdImage *image = start_image (subject, _ ("Backtrack"));
  g_autofree char *answer =
      bd_critical_path_dup_answer (path, lanes->graph, bd_packet_log_get (subject->profile));
  g_autofree char *advice =
      bd_critical_path_dup_advice (path, lanes->profile, lanes->graph, BD_SEGMENT_KINDS_ALL);
  g_autoptr (BdDiagnostic) dead_end = bd_critical_path_dup_warning (path, lanes->graph);
  LaneScene scene = { lanes->list, path->range, path->range };

  image->lead = bd_format_printable (answer);
  if (advice != NULL)
    bd_image_add_caption (image, advice);
  bd_image_add_warnings (image, (const BdDiagnostic *[]){ dead_end, NULL });
  bd_image_add_warnings (image, subject->profile->warnings);
  bd_image_add_warnings (image, lanes->graph->warnings);
  if (path->segments.len > 0)
    {
      bd_image_add_part (image, paint_kinds, path, sizeof *path);
      bd_image_add_part (image, paint_lanes, &scene, sizeof scene);
    }

  return image;
}

static void
describe_comparison (BdImage *image, const BdDiffStyle *style)
{
  const BdDiffTree *diff = style->diff;
  const BdRun *run = bd_side_get_run (diff->comparison->sides[diff->widths], 0);
  g_auto (BdOutcome) outcome = { diff->comparison };

  bd_outcome_find (&outcome);

  g_autofree char *headline = bd_outcome_dup_headline (&outcome);
  g_autofree char *total = bd_comparison_dup_total (diff->comparison);
  g_autofree char *limits = bd_outcome_dup_limits (&outcome);
  g_autofree char *method = bd_comparison_dup_method (diff->comparison);

  bd_image_add_caption (image, headline);
  bd_image_add_caption (image, total);
  if (limits[0] != '\0')
    bd_image_add_caption (image, limits);
  bd_image_add_caption (image, method);
  bd_image_describe_side (
      image, diff->widths == BD_AFTER ? _ ("Widths from B") : _ ("Widths from A"), run,
      diff->comparison->judge.facts.n_runs[diff->widths], bd_call_tree_get_breakdown (diff->tree));
  bd_image_add_warnings (image, diff->comparison->warnings);

  bd_image_add_key (image, bd_diff_get_fill (image->palette, style->colors, 1),
                    diff->measure == BD_DIFF_SELF ? _ ("+ more self cost in B")
                                                  : _ ("+ more total cost in B"));
  bd_image_add_key (image, bd_diff_get_fill (image->palette, style->colors, -1),
                    diff->measure == BD_DIFF_SELF ? _ ("− less self cost in B")
                                                  : _ ("− less total cost in B"));
  if (bd_comparison_shows_open_changes (diff->comparison))
    bd_image_add_key (image, bd_diff_get_pale_fill (image->palette, style->colors, 1),
                      _ ("pale: not confirmed"));
  bd_image_add_key (image, image->palette->neutral,
                    bd_comparison_shows_open_changes (diff->comparison)
                        ? _ ("too small a change")
                        : _ ("no change beyond noise"));
}

BdImage *
bd_image_new_compare (const char *const names[BD_N_SIDES],
                      const BdPalette *palette,
                      BdDiffStyle *style,
                      BdFlameExtent extent,
                      GError **error)
{
  BdFlameScene flame = {
    { style->diff->tree, .style_func = bd_diff_style_node, .style_data = style }, extent
  };

  if (get_costs (&flame) == NULL)
    return refuse (&(BdImageSubject){ names[style->diff->widths] },
                   _ ("nothing has a cost on this side, so there is no flame graph to draw"),
                   error);

  g_autofree char *title =
      g_strdup_printf (_ ("Comparison: %s (A) → %s (B)"), names[BD_BEFORE], names[BD_AFTER]);
  BdImage *image = bd_image_new (title, palette);

  describe_comparison (image, style);
  add_flame (image, &flame);
  return image;
}
