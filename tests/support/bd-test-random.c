#include "bd-test.h"

#define N_FUNCTIONS 12
#define DURATION_NS 1000000

typedef struct
{
  GRand *rand;
  BdBuilder *builder;
  BdFrameIndex frames[2 * N_FUNCTIONS]; /* two lines of each function */
} Maker;

static BdStringId
add_numbered (BdBuilder *builder, const char *prefix, int number)
{
  g_autofree char *text = g_strdup_printf ("%s%d", prefix, number);

  return bd_builder_add_string (builder, text);
}

static void
add_frames (Maker *self)
{
  static const BdRole roles[] = { BD_ROLE_SCRIPT, BD_ROLE_LAYOUT, BD_ROLE_GC };
  BdBuilder *builder = self->builder;

  for (int i = 0; i < N_FUNCTIONS; i++)
    {
      BdFunction function = { .name = add_numbered (builder, "f", i) };

      if (i % 3 == 0)
        {
          function.flags = BD_FUNCTION_JS;
          function.file = add_numbered (builder, "script", i % 2);
        }
      else
        function.library = bd_builder_add_library (
            builder, &(BdLibrary){ .name = add_numbered (builder, "lib", i % 2) });

      BdFrame frame = {
        .function = bd_builder_add_function (builder, &function),
        .category = bd_builder_add_category (builder, add_numbered (builder, "category", i % 3),
                                             roles[i % 3]),
      };

      for (frame.line = 1; frame.line <= 2; frame.line++)
        self->frames[2 * i + (int) frame.line - 1] = bd_builder_add_frame (builder, &frame);
    }
}

/* Low numbers are likelier, so that stacks share their starts and recur. */
static BdFrameIndex
pick_frame (Maker *self)
{
  gint32 limit = g_rand_int_range (self->rand, 1, 2 * N_FUNCTIONS + 1);

  return self->frames[g_rand_int_range (self->rand, 0, limit)];
}

static void
add_samples (Maker *self, BdTrackBuilder *track)
{
  BdBuilder *builder = self->builder;
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdRows *rows = bd_track_builder_add_samples (track);

  bd_rows_measure_uniformly (rows, bd_builder_add_metric (builder, "samples", BD_UNIT_COUNT), 1);
  bd_rows_measure_gaps (rows, bd_builder_add_metric (builder, "time", BD_UNIT_NS), 1000);

  for (int n = g_rand_int_range (self->rand, 1, 100); n > 0; n--)
    {
      BdStackIndex stack = BD_NONE;

      for (int depth = g_rand_int_range (self->rand, n == 1, 8); depth > 0; depth--)
        stack = bd_builder_add_stack (builder, stack, pick_frame (self));

      bd_column_append (allocator, &rows->stacks, stack);
      bd_column_append (allocator, &rows->times_ns, g_rand_int_range (self->rand, 0, DURATION_NS));
      bd_column_append (allocator, &rows->idle, g_rand_int_range (self->rand, 0, 5) == 0);
    }
}

/* Each span but the first is put in a free stretch of an earlier one. */
static void
add_spans (Maker *self, BdTrackBuilder *track)
{
  g_autoptr (GArray) free_ranges = g_array_new (FALSE, FALSE, sizeof (BdRange));
  BdRange whole = { 0, DURATION_NS };

  g_array_append_val (free_ranges, whole);
  for (int n = g_rand_int_range (self->rand, 1, 40); n > 0; n--)
    {
      guint pick = (guint) g_rand_int_range (self->rand, 0, (gint32) free_ranges->len);
      BdRange room = g_array_index (free_ranges, BdRange, pick);

      if (room.start_ns == room.end_ns)
        continue;

      gint32 start = g_rand_int_range (self->rand, (gint32) room.start_ns, (gint32) room.end_ns);
      gint32 end = g_rand_int_range (self->rand, start + 1, (gint32) room.end_ns + 1);
      const BdRange parts[] = { { room.start_ns, start }, { start, end }, { end, room.end_ns } };

      g_array_remove_index_fast (free_ranges, pick);
      g_array_append_vals (free_ranges, parts, G_N_ELEMENTS (parts));
      bd_column_append (bd_builder_get_allocator (self->builder), &track->spans,
                        (BdRawSpan){ start, end, -1, pick_frame (self) });
    }
}

BdProfile *
bd_test_random_profile (GRand *rand)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (GError) error = NULL;
  Maker self = { rand, builder };

  add_frames (&self);
  for (int i = 0, n_tracks = g_rand_int_range (rand, 1, 4); i < n_tracks; i++)
    {
      BdTrackBuilder *track = bd_builder_ensure_track (
          builder, bd_builder_add_process (builder, add_numbered (builder, "", 1), 0),
          add_numbered (builder, "", i + 1));

      track->name = add_numbered (builder, "thread", i + 1);
      add_samples (&self, track);
      add_spans (&self, track);
    }

  BdProfile *profile = bd_builder_finish (builder, &error);

  g_assert_no_error (error);
  return profile;
}
