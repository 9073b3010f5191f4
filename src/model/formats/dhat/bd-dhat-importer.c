#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-tokens.h"
#include "formats/bd-importer.h"
#include "formats/bd-preamble.h"
#include "formats/common/bd-native-frame.h"
#include "formats/common/bd-pending-stacks.h"

#define FILE_VERSION 2

typedef enum
{
  MODE_HEAP,
  MODE_COPY,
  MODE_AD_HOC,
} Mode;

typedef enum
{
  COST_BYTES,
  COST_BLOCKS,
  COST_BYTES_AT_END,
  COST_BLOCKS_AT_END,
  COST_BYTES_AT_PEAK,
  COST_BLOCKS_AT_PEAK,
  N_COSTS,
} Cost;

static const char *const cost_keys[N_COSTS] = { "tb", "tbk", "eb", "ebk", "gb", "gbk" };

static const struct
{
  Mode mode;
  Cost cost;
  const char *id;
  BdUnit unit;
  const char *note;
} metrics[] = {
  { MODE_HEAP, COST_BYTES, BD_METRIC_ALLOC_BYTES, BD_UNIT_BYTES, BD_NOTE_DHAT_BYTES },
  { MODE_HEAP, COST_BLOCKS, BD_METRIC_ALLOC_COUNT, BD_UNIT_COUNT, BD_NOTE_DHAT_BLOCKS },
  { MODE_HEAP, COST_BYTES_AT_END, BD_METRIC_RETAINED_BYTES, BD_UNIT_BYTES, BD_NOTE_HELD_AT_END },
  { MODE_HEAP, COST_BLOCKS_AT_END, BD_METRIC_RETAINED_COUNT, BD_UNIT_COUNT, BD_NOTE_HELD_AT_END },
  { MODE_HEAP, COST_BYTES_AT_PEAK, BD_METRIC_PEAK_BYTES, BD_UNIT_BYTES, BD_NOTE_HELD_AT_PEAK },
  { MODE_HEAP, COST_BLOCKS_AT_PEAK, BD_METRIC_PEAK_COUNT, BD_UNIT_COUNT, BD_NOTE_HELD_AT_PEAK },
  { MODE_COPY, COST_BYTES, "copy-bytes", BD_UNIT_BYTES, BD_NOTE_DHAT_COPIED_BYTES },
  { MODE_COPY, COST_BLOCKS, "copy-count", BD_UNIT_COUNT, BD_NOTE_DHAT_COPIES },
  { MODE_AD_HOC, COST_BYTES, "units", BD_UNIT_NONE, BD_NOTE_DHAT_UNITS },
  { MODE_AD_HOC, COST_BLOCKS, "events", BD_UNIT_COUNT, BD_NOTE_DHAT_EVENTS },
};

/* All that happened at one stack. */
typedef struct
{
  guint32 node;
  double costs[N_COSTS];
} Point;

typedef struct
{
  BdFrameIndex frame;    /* BD_NONE for `[root]` */
  gboolean is_allocator; /* Valgrind's stand-in for malloc, operator new or memcpy */
} Frame;

typedef struct
{
  BdJson *json;
  BdBuilder *builder;
  BdAllocator *allocator;
  BdTrackBuilder *track;
  BdProcess process;
  Mode mode;
  gboolean has_cost[N_COSTS];
  BD_COLUMN (Point) points;
  BD_COLUMN (Frame) frames;
  BdPendingStacks stacks;
  BdIndexColumn scratch;
} Reader;

static void
reader_clear (Reader *self)
{
  bd_column_clear (&self->points);
  bd_column_clear (&self->frames);
  bd_column_clear (&self->scratch);
  bd_pending_stacks_clear (&self->stacks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* The file lists the leaf first. */
static guint32
read_stack (Reader *self)
{
  guint32 node = BD_NONE;

  if (bd_json_enter_array (self->json))
    while (bd_json_next_element (self->json))
      {
        guint64 index = (guint64) bd_json_read_int (self->json, -1);

        bd_column_append (self->allocator, &self->scratch, (guint32) MIN (index, BD_NONE));
      }

  while (self->scratch.len > 0)
    node = bd_pending_stacks_push (&self->stacks, self->allocator, node,
                                   self->scratch.items[--self->scratch.len]);

  return node;
}

static gboolean
read_cost (Reader *self, BdSlice key, Point *point)
{
  for (Cost cost = 0; cost < N_COSTS; cost++)
    if (bd_slice_is (key, cost_keys[cost]))
      {
        self->has_cost[cost] = TRUE;
        point->costs[cost] = bd_json_read_double (self->json, 0);
        if (point->costs[cost] < 0)
          bd_input_fail (self->json->input, BD_ERROR_MALFORMED, _ ("a size or count is negative"));
        return TRUE;
      }

  return FALSE;
}

static void
read_point (Reader *self)
{
  Point point = { .node = BD_NONE };
  BdSlice key;

  if (bd_json_enter_object (self->json))
    while (bd_json_next_member (self->json, &key))
      {
        if (bd_slice_is (key, "fs"))
          point.node = read_stack (self);
        else if (!read_cost (self, key, &point))
          bd_json_skip (self->json);
      }

  bd_column_append (self->allocator, &self->points, point);
}

/* Takes `0x10926D: ` off the start of @text. */
static guint64
take_address (BdSlice *text)
{
  const char *colon = bd_slice_find (*text, ": ");
  guint64 address = 0;

  if (colon == NULL || !bd_slice_has_prefix (*text, "0x"))
    return 0;

  bd_number_scan_hex (bd_slice_between (text->data + 2, colon), &address);
  *text = bd_slice_between (colon + 2, bd_slice_end (*text));
  return address;
}

/* Takes ` (place)` off the end of @text. A path may hold brackets of its own. */
static BdSlice
take_place (BdSlice *text)
{
  const char *end = bd_slice_end (*text);
  gsize depth = 0;

  if (!bd_slice_has_suffix (*text, ")"))
    return BD_SLICE_EMPTY;

  for (const char *c = end - 1; c > text->data; c--)
    if (*c == ')')
      depth++;
    else if (*c == '(' && --depth == 0)
      {
        if (c[-1] != ' ')
          break;
        *text = bd_slice_between (text->data, c - 1);
        return bd_slice_between (c + 1, end - 1);
      }

  return BD_SLICE_EMPTY;
}

/* Takes `:line` or `:line:column` off @place and returns the line. */
static guint32
take_line (BdSlice *place)
{
  guint32 line = 0;

  if (bd_tokens_take_last_number (place, &line))
    bd_tokens_take_last_number (place, &line);

  return line;
}

static Frame
parse_frame (BdBuilder *builder, BdSlice text)
{
  if (bd_slice_is (text, "[root]"))
    return (Frame){ .frame = BD_NONE };

  guint64 address = take_address (&text);
  BdSlice place = take_place (&text);
  BdFunction function = { 0 };
  BdFrame frame = { 0 };

  if (bd_slice_has_prefix (place, "in "))
    {
      place = bd_slice_between (place.data + strlen ("in "), bd_slice_end (place));
      function.library = bd_native_frame_add_library (builder, place, BD_SLICE_EMPTY);
    }
  else
    {
      frame.line = take_line (&place);
      function.file = bd_slice_is (place, "???") ? 0 : bd_builder_add_slice (builder, place);
    }

  if (bd_slice_is (text, "???"))
    frame = bd_native_frame_describe_address (builder, function.library, place, address,
                                              BD_ADDRESS_ABSOLUTE);
  else
    {
      function.name = bd_native_frame_add_name (builder, text);
      frame.function = bd_builder_add_function (builder, &function);
    }

  return (Frame){
    .frame = bd_builder_add_frame (builder, &frame),
    .is_allocator = bd_is_operator_new (builder, function.name) ||
                    bd_slice_find (place, "vgpreload_") != NULL ||
                    bd_slice_find (place, "vg_replace_") != NULL,
  };
}

static void
read_frame (Reader *self)
{
  Frame frame = parse_frame (self->builder, bd_json_read_string (self->json));

  bd_column_append (self->allocator, &self->frames, frame);
}

static void
read_each (Reader *self, void (*read_element) (Reader *self))
{
  if (bd_json_enter_array (self->json))
    while (bd_json_next_element (self->json))
      read_element (self);
}

static void
read_member (Reader *self, BdSlice key)
{
  BdJson *json = self->json;

  if (bd_slice_is (key, "pps"))
    read_each (self, read_point);
  else if (bd_slice_is (key, "ftbl"))
    read_each (self, read_frame);
  else if (bd_slice_is (key, "pid"))
    self->process.pid = bd_builder_add_slice (self->builder, bd_json_read_text (json));
  else if (bd_slice_is (key, "cmd"))
    self->process.name = bd_builder_add_slice (self->builder, bd_json_read_string (json));
  else if (bd_slice_is (key, "mode"))
    {
      BdSlice mode = bd_json_read_string (json);

      self->mode = bd_slice_has_suffix (mode, "heap") ? MODE_HEAP
                   : bd_slice_is (mode, "copy")       ? MODE_COPY
                                                      : MODE_AD_HOC;
    }
  else if (!bd_slice_is (key, "dhatFileVersion"))
    bd_json_skip (json);
  else if (bd_json_read_int (json, 0) != FILE_VERSION)
    bd_input_fail (json->input, BD_ERROR_MALFORMED,
                   _ ("only version %d of this format is known, which Valgrind writes since 3.17"),
                   FILE_VERSION);
}

/* Leaving Valgrind's interceptors and `operator new` out makes the program's own function the one
 * that allocates. */
static BdStackIndex
push_frame (gpointer user_data, BdStackIndex caller, guint64 index)
{
  Reader *self = user_data;

  if (index >= self->frames.len)
    {
      bd_input_fail (self->json->input, BD_ERROR_MALFORMED,
                     _ ("frame %u is used but is not in the file"), (guint) index);
      return caller;
    }

  const Frame *frame = &self->frames.items[index];

  if (frame->frame == BD_NONE || (frame->is_allocator && caller != BD_NONE))
    return caller;

  return bd_builder_add_stack (self->builder, caller, frame->frame);
}

static void
add_rows (Reader *self)
{
  BdRows *rows = bd_track_builder_add_rows (self->track);

  bd_pending_stacks_resolve (&self->stacks, self->allocator, push_frame, self);
  for (guint32 i = 0; i < self->points.len; i++)
    {
      BdStackIndex stack = bd_pending_stacks_get (&self->stacks, self->points.items[i].node);

      bd_column_append (self->allocator, &rows->stacks,
                        bd_native_frame_ensure_stack (self->builder, stack));
    }

  for (gsize m = 0; m < G_N_ELEMENTS (metrics); m++)
    if (metrics[m].mode == self->mode && self->has_cost[metrics[m].cost])
      {
        BdMetricIndex metric =
            bd_builder_add_metric (self->builder, metrics[m].id, metrics[m].unit);
        BdWeightColumn *weights = bd_rows_measure (rows, metric);

        bd_builder_set_metric_note (self->builder, metric, metrics[m].note);
        for (guint32 i = 0; i < self->points.len; i++)
          bd_column_append (self->allocator, weights, self->points.items[i].costs[metrics[m].cost]);
      }
}

static void
read_dhat (BdInput *input, BdBuilder *builder)
{
  g_auto (BdJson) json;
  g_auto (Reader) self = {
    .json = &json,
    .builder = builder,
    .allocator = bd_builder_get_allocator (builder),
    .track = bd_builder_add_track (builder),
  };
  BdSlice key;

  self.track->kind = BD_TRACK_LANE;
  self.track->name = bd_builder_add_string (builder, "All threads");
  bd_json_init (&json, input);
  if (bd_json_enter_object (&json))
    while (bd_json_next_member (&json, &key))
      read_member (&self, key);
  bd_preamble_skip_below (&json, builder);
  self.track->process = bd_builder_add_process (builder, self.process.pid, self.process.name);

  /* The frames come last, so the start of a file is of no use. */
  if (!bd_input_failed (input) && !bd_allocator_failed (self.allocator))
    add_rows (&self);
}

static BdMatch
sniff_dhat (const BdHead *head)
{
  return bd_head_has_key (head, "dhatFileVersion") ? BD_MATCH_CERTAIN : BD_MATCH_NO;
}

const BdImporter bd_dhat_importer = {
  .id = "dhat",
  .title = N_ ("DHAT"),
  .sniff = sniff_dhat,
  .read = read_dhat,
};
