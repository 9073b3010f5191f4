#include "paint/lanes/bd-lane-layout.h"

#define N_ROUNDS 100
#define MAX_BOXES 2500
#define WIDTH 64

/* Of all sizes, and empty ones too. With @overlap they are only sorted by start. */
static guint32
make_boxes (GRand *rand, gboolean overlap, BdRange *boxes)
{
  guint32 n_boxes = (guint32) g_rand_int_range (rand, 1, MAX_BOXES);
  gint64 time_ns = 0;

  for (guint32 i = 0; i < n_boxes; i++)
    {
      time_ns += g_rand_int_range (rand, 0, 1 << g_rand_int_range (rand, 0, 9));
      boxes[i] =
          (BdRange){ time_ns,
                     time_ns + g_rand_int_range (rand, 0, 1 << g_rand_int_range (rand, 0, 10)) };
      time_ns = overlap ? time_ns : boxes[i].end_ns;
    }

  return n_boxes;
}

/* Each box is compared with all pieces: a wide one has its own, and none goes unseen. */
static void
assert_pieces (const BdBoxRows *rows, guint32 n_boxes, const BdTimeAxis *axis)
{
  BdBoxPiece pieces[WIDTH];
  guint n_pieces = bd_box_rows_get_pieces (rows, 0, axis, pieces);

  for (guint i = 0; i < n_pieces; i++)
    {
      BdRange box = bd_box_rows_get_range (rows, pieces[i].item);

      g_assert_cmpint (pieces[i].x + pieces[i].width, <=,
                       i + 1 < n_pieces ? pieces[i + 1].x : WIDTH);
      g_assert_cmpfloat (bd_time_axis_to_x (axis, box.start_ns), <, pieces[i].x + 1.01);
      g_assert_cmpfloat (bd_time_axis_to_x (axis, box.end_ns), >,
                         pieces[i].x + pieces[i].width - 2.01);
    }

  for (guint32 item = 0; item < n_boxes; item++)
    {
      BdRange box = bd_box_rows_get_range (rows, item);
      double start = MAX (bd_time_axis_to_x (axis, box.start_ns), 0);
      double end = MIN (bd_time_axis_to_x (axis, box.end_ns), WIDTH);
      gboolean is_seen =
          box.end_ns <= axis->visible.start_ns || box.start_ns >= axis->visible.end_ns;

      for (guint i = 0; i < n_pieces; i++)
        is_seen |= end - start > 2
                       ? pieces[i].item == item && pieces[i].width > end - start - 2
                       : pieces[i].x <= end + 0.01 && pieces[i].x + pieces[i].width >= start - 0.01;

      g_assert_true (is_seen);
    }
}

static void
test_pieces (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  BdAllocator allocator = { 0 };
  BdRange boxes[MAX_BOXES];

  for (int round = 0; round < N_ROUNDS; round++)
    {
      guint32 n_boxes = make_boxes (rand, FALSE, boxes);
      g_autoptr (BdBoxRows) rows =
          bd_box_rows_new (&allocator, boxes, sizeof *boxes, n_boxes, NULL, NULL);
      BdTimeAxis axis = bd_time_axis ((BdRange){ 0, boxes[n_boxes - 1].end_ns + 1 }, WIDTH);

      for (int zoom = 0; zoom < 8; zoom++)
        {
          assert_pieces (rows, n_boxes, &axis);
          bd_time_axis_zoom (&axis, 2.3, g_rand_double_range (rand, 0, WIDTH));
        }
    }
}

static void
test_packing (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  BdAllocator allocator = { 0 };
  BdRange boxes[MAX_BOXES];

  for (int round = 0; round < N_ROUNDS; round++)
    {
      guint32 n_boxes = make_boxes (rand, TRUE, boxes);
      guint32 max_rows = round % 2 ? 3 : MAX_BOXES + 1;
      g_auto (BdIndexColumn) items = { 0 };

      for (guint32 i = 0; i < n_boxes; i++)
        bd_column_append (&allocator, &items, i);

      g_autoptr (BdBoxRows) rows =
          bd_box_rows_new_packed (&allocator, boxes, sizeof *boxes, &items, max_rows);

      g_assert_cmpuint (rows->n_rows, <=, max_rows);
      g_assert_true (rows->n_left_out == 0 || rows->n_rows == max_rows);
      for (guint32 row = 0; row < rows->n_rows; row++)
        for (guint32 at = rows->row_starts[row] + 1; at < rows->row_starts[row + 1]; at++)
          {
            g_assert_cmpint (boxes[rows->items[at - 1]].end_ns, <=,
                             boxes[rows->items[at]].start_ns);
            g_assert_cmpuint (bd_box_rows_step (rows, row, rows->items[at], -1), ==,
                              rows->items[at - 1]);
          }
    }
}

static void
test_peaks (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  BdAllocator allocator = { 0 };
  gint64 times_ns[MAX_BOXES];
  double values[MAX_BOXES];

  for (int round = 0; round < N_ROUNDS; round++)
    {
      int n_points = g_rand_int_range (rand, 1, MAX_BOXES);
      int first = g_rand_int_range (rand, 0, n_points);
      int last = g_rand_int_range (rand, first, n_points);
      BdCounter counter = { .n_points = (guint32) n_points,
                            .times_ns = times_ns,
                            .values = values };
      int peak = first;

      for (int i = 0; i < n_points; i++)
        {
          times_ns[i] = 10 * i;
          values[i] = g_rand_double_range (rand, -1, 1);
          if (i > first && i <= last && values[i] > values[peak])
            peak = i;
        }

      g_autoptr (BdPeakIndex) index = bd_peak_index_new (&allocator, &counter);

      g_assert_cmpuint (bd_peak_index_find (index, (BdRange){ 10 * first + 5, 10 * last + 10 }), ==,
                        peak);
      g_assert_cmpuint (bd_peak_index_find (index, (BdRange){ -10, 0 }), ==, BD_NONE);
    }
}

static BdColor
get_fill (const BdLane *lane, guint32 item, const BdPalette *palette)
{
  return item + 1;
}

static const BdLaneKind numbered = { get_fill };

/* A few boxes are painted one by one, and many as a line of pixels. */
static void
test_picks_what_is_painted (gconstpointer count)
{
  guint32 n_boxes = GPOINTER_TO_UINT (count);
  g_autofree BdRange *boxes = g_new (BdRange, n_boxes);
  BdAllocator allocator = { 0 };

  for (guint32 i = 0; i < n_boxes; i++)
    boxes[i] = (BdRange){ 10 * i, 10 * i + 10 };

  g_autoptr (BdBoxRows) rows =
      bd_box_rows_new (&allocator, boxes, sizeof *boxes, n_boxes, NULL, NULL);
  g_autoptr (BdTextCache) labels = bd_text_cache_new (NULL);
  g_autoptr (GPtrArray) lanes = g_ptr_array_new ();
  BdLane lane = { &numbered, "lane", .boxes = rows };
  BdLaneViewport view = { bd_time_axis ((BdRange){ 0, 10 * n_boxes }, 800), 100, 100, 20 };
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 900, 100);
  cairo_t *cr = cairo_create (image);

  g_ptr_array_add (lanes, &lane);

  g_autoptr (BdLaneLayout) layout = bd_lane_layout_new (lanes, &view);

  bd_lane_layout_paint (layout, cr, bd_palette_get (FALSE, FALSE), labels);
  cairo_surface_flush (image);
  for (guint32 item = 0; item < n_boxes; item++)
    {
      const guint32 *pixels = (gconstpointer) cairo_image_surface_get_data (image);
      cairo_rectangle_int_t area;
      BdLaneSpot spot;

      g_assert_true (bd_lane_layout_get_area (layout, (BdLaneSpot){ &lane, 0, item }, &area));
      g_assert_cmpint (bd_lane_layout_pick (layout, area.x + 2, area.y + 9, &spot), ==,
                       BD_LANE_PART_ROWS);
      g_assert_cmpuint (spot.item, ==, item);
      g_assert_cmphex (pixels[(area.y + 9) * 900 + area.x + 2] & 0xffffff, ==, item + 1);
    }

  cairo_destroy (cr);
  cairo_surface_destroy (image);
}

static void
test_pinned_and_collapsed_lanes (void)
{
  BdLane pinned = { &numbered, .is_pinned = TRUE };
  BdLane collapsed = { &numbered, .fold = BD_LANE_COLLAPSED };
  BdLane child = { &numbered, .parent = &collapsed };
  g_autoptr (GPtrArray) lanes = g_ptr_array_new ();
  BdLaneViewport view = { bd_time_axis ((BdRange){ 0, 10 }, 800), 100, 100, 20, .scroll_y = 7 };

  g_ptr_array_add (lanes, &pinned);
  g_ptr_array_add (lanes, &collapsed);
  g_ptr_array_add (lanes, &child);

  g_autoptr (BdLaneLayout) layout = bd_lane_layout_new (lanes, &view);

  g_assert_cmpint (bd_lane_layout_find (layout, &pinned)->y, ==, 20);
  g_assert_cmpint (bd_lane_layout_find (layout, &collapsed)->y, ==, layout->fixed_height - 7);
  g_assert_null (bd_lane_layout_find (layout, &child));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lanes/pieces", test_pieces);
  g_test_add_func ("/lanes/packing", test_packing);
  g_test_add_func ("/lanes/peaks", test_peaks);
  g_test_add_data_func ("/lanes/picks/few", GUINT_TO_POINTER (5), test_picks_what_is_painted);
  g_test_add_data_func ("/lanes/picks/many", GUINT_TO_POINTER (100), test_picks_what_is_painted);
  g_test_add_func ("/lanes/pinned-and-collapsed", test_pinned_and_collapsed_lanes);
  return g_test_run ();
}
