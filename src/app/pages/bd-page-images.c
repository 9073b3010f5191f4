#include "config.h"

#include "app/pages/bd-page-images.h"

#include <glib/gi18n.h>

#include "app/document/bd-comparison-document.h"
#include "app/pages/allocations/bd-allocations-page-private.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "app/pages/chart/bd-chart-page-private.h"
#include "base/bd-error.h"
#include "base/bd-language.h"
#include "widgets/bd-style.h"
#include "widgets/flame/bd-flame-graph-scene.h"

typedef BdImage *(*ImageFunc) (BdPage *page, BdImageSubject *subject, GError **error);

static BdImage *
refuse (const char *reason, GError **error)
{
  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, reason);
  return NULL;
}

/* Returns the first flame graph on show within @widget, or NULL. */
static BdFlameGraph *
find_flame_graph (GtkWidget *widget)
{
  BdFlameGraph *graph = BD_IS_FLAME_GRAPH (widget) ? BD_FLAME_GRAPH (widget) : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && graph == NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_mapped (child))
      graph = find_flame_graph (child);

  return graph;
}

static BdFlameScene
get_flame_on_show (BdPage *page)
{
  BdFlameGraph *graph = find_flame_graph (GTK_WIDGET (page));

  return graph != NULL ? bd_flame_graph_get_scene (graph) : (BdFlameScene){ 0 };
}

static BdImage *
create_flame (BdPage *page, BdImageSubject *subject, GError **error)
{
  BdFlameScene flame = get_flame_on_show (page);

  return bd_image_new_flame (subject, &flame, error);
}

static BdImage *
create_chart (BdPage *page, BdImageSubject *subject, GError **error)
{
  BdLaneView *view = BD_CHART_PAGE (page)->view;

  return bd_image_new_chart (subject, bd_lane_view_get_lanes (view),
                             bd_lane_view_get_axis (view)->visible, error);
}

static BdImage *
create_allocations (BdPage *page, BdImageSubject *subject, GError **error)
{
  BdFlameScene flame = bd_flame_graph_get_scene (BD_ALLOCATIONS_PAGE (page)->flame);

  return bd_image_new_allocations (subject, &flame, error);
}

static BdImage *
create_backtrack (BdPage *page, BdImageSubject *subject, GError **error)
{
  const BdWalk *walk = BD_BACKTRACK_PAGE (page)->walk;

  return walk != NULL ? bd_image_new_backtrack (subject, walk->lanes)
                      : refuse (_ ("Choose an objective first."), error);
}

static BdImage *
create_compare (BdPage *page, BdImageSubject *subject, GError **error)
{
  BdFlameScene flame = get_flame_on_show (page);

  if (flame.painter.style_func != bd_diff_style_node)
    return refuse (_ ("A comparison’s image is its flame graph. Show that first."), error);

  BdComparisonDocument *pairing =
      bd_comparison_document_from_document (bd_page_get_document (page));
  g_autofree char *before = bd_comparison_document_dup_title (pairing, BD_BEFORE);
  g_autofree char *after = bd_comparison_document_dup_title (pairing, BD_AFTER);

  return bd_image_new_compare ((const char *[]){ before, after }, subject->palette,
                               flame.painter.style_data, flame.extent, error);
}

static ImageFunc
find_image_func (const BdPageInfo *info)
{
  static const struct
  {
    const char *page;
    ImageFunc create;
  } images[] = {
    { "flame", create_flame },
    { "chart", create_chart },
    { "allocations", create_allocations },
    { "backtrack", create_backtrack },
    { "compare", create_compare },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (images); i++)
    if (g_str_equal (images[i].page, info->name))
      return images[i].create;

  return NULL;
}

gboolean
bd_page_info_has_image (const BdPageInfo *info)
{
  return find_image_func (info) != NULL;
}

static BdImage *
create_image (BdPage *page, const BdPageInfo *info, GError **error)
{
  g_return_val_if_fail (bd_page_info_has_image (info), NULL);

  BdDocument *document = bd_page_get_document (page);
  const BdQueryResult *answer = bd_document_get_result (document);

  /* The captions would be of one query and the picture of another. */
  if (answer == NULL || !bd_query_equal (answer->query, bd_document_get_query (document)) ||
      bd_job_group_is_busy (bd_document_get_jobs (document)))
    return refuse (_ ("The view is still being worked out. Try again once it is drawn."), error);

  BdImageSubject subject = { bd_document_get_title (document), answer->breakdown->profile,
                             answer->query, bd_style_get_palette (),
                             bd_document_get_color_by (document) };

  return find_image_func (info) (page, &subject, error);
}

gboolean
bd_page_check_image (BdPage *page, const BdPageInfo *info, GError **error)
{
  g_autoptr (BdImage) image = create_image (page, info, error);

  return image != NULL;
}

/* Lanes keep their titles; all else is worded while it is painted. */
static void
set_neutral (BdPage *page, gboolean is_neutral)
{
  bd_language_set_thread_neutral (is_neutral);
  if (BD_IS_CHART_PAGE (page))
    bd_chart_lanes_reword (BD_CHART_PAGE (page)->lanes);
  else if (BD_IS_BACKTRACK_PAGE (page))
    bd_critical_path_lanes_reword (BD_BACKTRACK_PAGE (page)->walk->lanes,
                                   bd_document_get_profile (bd_page_get_document (page)));
}

gboolean
bd_page_write_image (BdPage *page,
                     const BdPageInfo *info,
                     const BdImageOptions *options,
                     BdOutput *output,
                     GError **error)
{
  set_neutral (page, TRUE);

  g_autoptr (BdImage) image = create_image (page, info, error);
  gboolean is_written = image != NULL && bd_image_write (image, options, output, error);

  set_neutral (page, FALSE);
  return is_written;
}
