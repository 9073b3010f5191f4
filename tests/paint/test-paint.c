#include <cairo-svg.h>

#include "bd-test.h"
#include "paint/flame/bd-flame-painter.h"
#include "paint/lanes/bd-lane.h"

#define N_THEMES 4
#define WIDTH 200
#define HEIGHT 60

static const BdPalette *
get_theme (int theme)
{
  return bd_palette_get (theme & 1, theme & 2);
}

static void
test_color (void)
{
  g_assert_cmpfloat_with_epsilon (bd_color_get_contrast (0x000000, 0xffffff), 21, 1e-9);
  g_assert_cmpfloat_with_epsilon (bd_color_get_contrast (0xffffff, 0x767676), 4.54, 0.005);
  g_assert_cmphex (bd_color_from_oklch (1, 0, 0), ==, 0xffffff);
  g_assert_cmphex (bd_color_from_oklch (0.6, 0, 123), ==, 0x808080);
  g_assert_cmphex (bd_color_mix (0x000000, 0x204060, 0.5), ==, 0x102030);
}

static void
test_labels_are_legible_on_any_fill (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);

  for (int round = 0; round < 20000; round++)
    {
      BdColor fill = g_rand_int (rand) & 0xffffff;
      BdColor label = bd_palette_get_label_color (get_theme (round % N_THEMES), fill, round & 4);

      g_assert_cmpfloat (bd_color_get_contrast (label, fill), >=, 4.5);
    }
}

/* Labels would flicker between light and dark if some fills needed the other. */
static void
test_fills_take_dark_labels (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  g_autoptr (BdProfile) profile = bd_test_random_profile (rand);

  for (int theme = 0; theme < N_THEMES; theme++)
    {
      const BdPalette *palette = get_theme (theme);

      g_assert_cmpfloat (bd_color_get_contrast (palette->dim_text, palette->background), >=, 4.5);
      g_assert_cmpfloat (bd_color_get_contrast (palette->accent, palette->background), >=, 3);

      for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
        for (BdCategoryIndex category = 0; category < profile->n_categories; category++)
          for (BdColorBy by = BD_COLOR_BY_CATEGORY; by <= BD_COLOR_BY_LIBRARY; by++)
            {
              BdColor fill = bd_palette_get_fill (palette, profile, by, function, category);

              g_assert_cmpfloat (bd_color_get_contrast (get_theme (0)->text, fill), >=, 4.5);
            }
    }
}

static BdColor
get_fill (const char *folded, const char *name)
{
  g_autoptr (BdProfile) profile = bd_test_load (folded);

  return bd_palette_get_fill (get_theme (0), profile, bd_color_by_suggest (profile),
                              bd_test_find_function (profile, name), 0);
}

static void
test_fill_holds_across_files (void)
{
  g_assert_cmphex (get_fill ("main;parse 1\n", "parse"), ==, get_fill ("a;b;c;parse 9\n", "parse"));
  g_assert_cmphex (get_fill ("main;parse 1\n", "parse"), !=, get_fill ("main;parse 1\n", "main"));
}

typedef struct
{
  cairo_surface_t *image;
  cairo_t *cr;
  BdTextCache *labels;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  fixture->cr = cairo_create (fixture->image);
  fixture->labels = bd_text_cache_new (NULL);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_assert_cmpint (cairo_status (fixture->cr), ==, CAIRO_STATUS_SUCCESS);
  bd_text_cache_free (fixture->labels);
  cairo_destroy (fixture->cr);
  cairo_surface_destroy (fixture->image);
}

static BdColor
get_pixel (Fixture *fixture, int x, int y)
{
  cairo_surface_flush (fixture->image);

  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (fixture->image);

  return pixels[y * cairo_image_surface_get_stride (fixture->image) / 4 + x] & 0xffffff;
}

static void
test_label_stays_in_its_area (Fixture *fixture, gconstpointer data)
{
  static const char name[] = "std::vector<std::pair<int, 名前>>::emplace_back\n<b>";

  for (int width = 0; width < WIDTH - 2; width += 3)
    {
      int used = bd_text_cache_draw (fixture->labels, fixture->cr, name, width % 2, 0xffffff,
                                     (cairo_rectangle_int_t){ 0, 0, width, HEIGHT });

      g_assert_cmpint (used, <=, width);
      g_assert_true (used > 0 || width < 60);
      for (int y = 0; y < HEIGHT; y++)
        g_assert_cmphex (get_pixel (fixture, width + 1, y), ==, 0);
    }
}

static void
paint_in_orange (BdCallTree *tree,
                 BdNodeIndex node,
                 const BdPalette *palette,
                 BdFlameStyle *style,
                 gpointer user_data)
{
  style->fill = 0xff8000;
}

static cairo_status_t
append_bytes (void *string, const unsigned char *data, unsigned int length)
{
  g_string_append_len (string, (const char *) data, length);
  return CAIRO_STATUS_SUCCESS;
}

static void
assert_paints_as_vectors (const BdFlamePainter *painter, const BdFlameLayout *layout)
{
  g_autoptr (GString) svg = g_string_new (NULL);
  cairo_surface_t *surface = cairo_svg_surface_create_for_stream (append_bytes, svg, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (surface);

  bd_flame_painter_paint (painter, cr, layout);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  g_assert_nonnull (strstr (svg->str, "<path"));
  g_assert_null (strstr (svg->str, "<image"));
}

static void
test_flame_graph (Fixture *fixture, gconstpointer data)
{
  g_autoptr (BdProfile) profile = bd_test_load ("parse 3\ndraw 1\n");
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, FALSE, NULL);
  g_autoptr (BdSearch) search = bd_search_new (breakdown, "draw", NULL);
  g_autoptr (BdFlameLayout) layout =
      bd_flame_layout_new (tree, &(BdFlameView){ BD_FLAME_EXTENT_ALL, WIDTH, HEIGHT, 20 });
  BdFlamePainter painter = { .tree = tree,
                             .palette = get_theme (0),
                             .labels = fixture->labels,
                             .search = search,
                             .style_func = paint_in_orange };

  bd_flame_painter_paint (&painter, fixture->cr, layout);
  g_assert_cmphex (get_pixel (fixture, 1, 21), ==, bd_palette_dim (painter.palette, 0xff8000));
  g_assert_cmphex (get_pixel (fixture, 149, 21), ==, painter.palette->background);
  g_assert_cmphex (get_pixel (fixture, 150, 21), ==, 0xff8000);
  g_assert_cmphex (get_pixel (fixture, 150, 41), ==, painter.palette->background);
  assert_paints_as_vectors (&painter, layout);
}

static void
test_marks (Fixture *fixture, gconstpointer data)
{
  BdTimeMark marks[] = {
    { { 150000, 160000 }, 1, BD_TIME_MARK_WARNING },
    { { 50000, 50001 }, 1, BD_TIME_MARK_MAJOR },
    { { 0, 200000 }, 0, BD_TIME_MARK_MAJOR },
  };
  BdTimePainter painter = { get_theme (0), fixture->labels,
                            bd_time_axis ((BdRange){ 0, 200000 }, WIDTH) };
  g_autoptr (GArray) sorted = g_array_new (FALSE, FALSE, sizeof (BdTimeMark));
  BdLane lane = { 0 };

  g_array_append_vals (sorted, marks, G_N_ELEMENTS (marks));
  g_array_sort (sorted, bd_time_mark_compare);
  bd_lane_set_marks (&lane, sorted, 1);
  bd_time_painter_paint_marks (&painter, fixture->cr, lane.marks, lane.n_marks, 0, HEIGHT);
  g_assert_cmphex (get_pixel (fixture, 50, 0), ==, painter.palette->alert);
  g_assert_cmphex (get_pixel (fixture, 51, 0), ==, 0);
  g_assert_cmphex (get_pixel (fixture, 155, 0), ==, 0);
  g_assert_cmphex (get_pixel (fixture, 155, HEIGHT - 1), ==, painter.palette->warning);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/paint/color", test_color);
  g_test_add_func ("/paint/labels-are-legible-on-any-fill", test_labels_are_legible_on_any_fill);
  g_test_add_func ("/paint/fills-take-dark-labels", test_fills_take_dark_labels);
  g_test_add_func ("/paint/fill-holds-across-files", test_fill_holds_across_files);
  g_test_add ("/paint/label-stays-in-its-area", Fixture, NULL, set_up, test_label_stays_in_its_area,
              tear_down);
  g_test_add ("/paint/flame-graph", Fixture, NULL, set_up, test_flame_graph, tear_down);
  g_test_add ("/paint/marks", Fixture, NULL, set_up, test_marks, tear_down);
  return g_test_run ();
}
