#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-interner.h"
#include "base/bd-number.h"
#include "formats/bd-importer.h"
#include "formats/bd-preamble.h"
#include "formats/common/bd-lines.h"
#include "formats/common/bd-native-frame.h"
#include "formats/heaptrack/bd-live-blocks.h"

#define NEWEST_VERSION 3
#define FIRST_VERSION_WITH_LENGTHS 3

/* This pre-release wrote version 1, and did not say so. */
#define RELEASE_WITHOUT_VERSION 0x010200

#define NS_PER_MS 1000000

/* An instruction: its frames, the innermost inlined function first. */
typedef struct
{
  guint32 first_frame;
  guint32 n_frames;
} Site;

/* Strings, sites and traces count from 1, so each column starts with an entry for "none". */
typedef struct
{
  BdInput *input;
  BdBuilder *builder;
  BdAllocator *allocator;
  BdTrackBuilder *track;
  BdLiveBlocks *blocks;
  BdCounterBuilder *resident_size;
  guint64 version; /* 0 above the first line of data */
  guint64 page_bytes;
  gboolean has_trailer;
  gboolean is_in_command; /* no record has followed the command line yet */

  BdInterner texts;
  BdIndexColumn strings; /* in @texts */
  BdIndexColumn frames;
  BD_COLUMN (Site) sites;
  BdIndexColumn traces; /* the builder's stacks */
  BdInlineBudget budget;
} Reader;

static void
reader_clear (Reader *self)
{
  bd_live_blocks_free (self->blocks);
  bd_interner_clear (&self->texts);
  bd_column_clear (&self->strings);
  bd_column_clear (&self->frames);
  bd_column_clear (&self->sites);
  bd_column_clear (&self->traces);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* Takes a hexadecimal word, and the blanks after it, off @fields. */
static inline gboolean
take_number (BdSlice *fields, guint64 *value)
{
  const char *end = bd_slice_end (*fields);
  const char *after = fields->data + bd_number_scan_hex (*fields, value);

  if (after == fields->data || (after < end && *after != ' ' && *after != '\t'))
    return FALSE;

  while (after < end && (*after == ' ' || *after == '\t'))
    after++;

  *fields = bd_slice_between (after, end);
  return TRUE;
}

/* A line is a letter, a blank and its fields. Returns 0 for any other. */
static inline char
split_line (BdSlice line, BdSlice *fields)
{
  if (line.len == 0 || (line.len > 1 && line.data[1] != ' ' && line.data[1] != '\t'))
    return 0;

  *fields = bd_slice_between (line.data + MIN (line.len, 2), bd_slice_end (line));
  return line.data[0];
}

static gboolean
parse_version (BdSlice line, guint64 *version)
{
  guint64 release;
  BdSlice fields;

  if (split_line (line, &fields) != 'v' || !take_number (&fields, &release))
    return FALSE;

  *version = release == RELEASE_WITHOUT_VERSION ? 1 : 0;
  return fields.len == 0 || (take_number (&fields, version) && fields.len == 0);
}

static gboolean
take_string (const Reader *self, BdSlice *fields, BdSlice *text)
{
  guint64 index;

  if (!take_number (fields, &index) || index >= self->strings.len)
    return FALSE;

  *text = bd_interner_get (&self->texts, self->strings.items[index]);
  return TRUE;
}

static gboolean
read_string (Reader *self, BdSlice text)
{
  guint64 length;

  /* The line's end is trusted over the length, which a change of encoding falsifies. */
  if (self->version >= FIRST_VERSION_WITH_LENGTHS && !take_number (&text, &length))
    return FALSE;

  bd_column_append (self->allocator, &self->strings,
                    bd_interner_add (&self->texts, self->allocator, bd_slice_trim (text)));
  return TRUE;
}

/* `address module [function [file line]]`, then three more for each function it is inlined into. */
static gboolean
read_site (Reader *self, BdSlice fields)
{
  BdBuilder *builder = self->builder;
  Site site = { .first_frame = self->frames.len };
  guint64 address;
  BdSlice module;

  if (!take_number (&fields, &address) || !take_string (self, &fields, &module))
    return FALSE;

  BdLibraryIndex library = bd_native_frame_add_library (builder, module, BD_SLICE_EMPTY);

  do
    {
      BdSlice name = BD_SLICE_EMPTY, file = BD_SLICE_EMPTY;
      BdFunction function = { .library = library };
      BdFrame frame = { 0 };
      guint64 line = 0;

      if ((fields.len > 0 && !take_string (self, &fields, &name)) ||
          (fields.len > 0 && !(take_string (self, &fields, &file) && take_number (&fields, &line))))
        return FALSE;

      if (name.len == 0)
        frame = bd_native_frame_describe_address (builder, library, module, address,
                                                  BD_ADDRESS_ABSOLUTE);
      else
        {
          function.name = bd_native_frame_add_name (builder, name);
          if (bd_is_operator_new (builder, function.name))
            continue;

          function.file = bd_builder_add_slice (builder, file);
          frame.function = bd_builder_add_function (builder, &function);
          frame.line = (guint32) MIN (line, G_MAXUINT32);
        }

      bd_column_append (self->allocator, &self->frames, bd_builder_add_frame (builder, &frame));
    }
  while (fields.len > 0);

  site.n_frames = self->frames.len - site.first_frame;
  bd_column_append (self->allocator, &self->sites, site);
  return TRUE;
}

static gboolean
read_trace (Reader *self, BdSlice fields)
{
  guint64 site_index, caller_index;

  if (!take_number (&fields, &site_index) || site_index >= self->sites.len ||
      !take_number (&fields, &caller_index) || caller_index >= self->traces.len)
    return FALSE;

  const Site *site = &self->sites.items[site_index];
  BdStackIndex stack = self->traces.items[caller_index];

  if (!bd_inline_budget_spend (&self->budget, self->input, site->n_frames))
    return FALSE;

  for (guint32 depth = 0; depth < site->n_frames; depth++)
    {
      BdFrameIndex index = self->frames.items[site->first_frame + site->n_frames - 1 - depth];

      if (depth > 0)
        {
          BdFrame inlined = bd_builder_get_frame (self->builder, index);

          inlined.inline_depth = depth;
          index = bd_builder_add_frame (self->builder, &inlined);
        }
      stack = bd_builder_add_stack (self->builder, stack, index);
    }

  bd_column_append (self->allocator, &self->traces, stack);
  return TRUE;
}

static gboolean
read_kind (Reader *self, BdSlice fields)
{
  guint64 size_bytes, trace;

  if (!take_number (&fields, &size_bytes) || size_bytes > BD_LIVE_BLOCKS_MAX_BYTES ||
      !take_number (&fields, &trace) || trace >= self->traces.len)
    return FALSE;

  BdStackIndex stack = self->traces.items[trace];

  bd_live_blocks_add_kind (self->blocks, bd_native_frame_ensure_stack (self->builder, stack),
                           size_bytes);
  return TRUE;
}

static gboolean
read_time (Reader *self, BdSlice fields)
{
  guint64 time_ms;

  if (!take_number (&fields, &time_ms) || time_ms >= BD_TIME_LIMIT / NS_PER_MS - 1)
    return FALSE;

  bd_live_blocks_set_time (self->blocks, (gint64) time_ms * NS_PER_MS);
  return TRUE;
}

static gboolean
read_resident_size (Reader *self, BdSlice fields)
{
  guint64 n_pages;

  if (!take_number (&fields, &n_pages))
    return FALSE;

  if (self->page_bytes > 0)
    {
      bd_column_append (self->allocator, &self->resident_size->times_ns,
                        bd_live_blocks_get_time (self->blocks));
      bd_column_append (self->allocator, &self->resident_size->values,
                        (double) n_pages * (double) self->page_bytes);
    }

  return TRUE;
}

/* Later lines refer to these by position, so none can be skipped. */
static gboolean
require_definition (Reader *self, gboolean was_read)
{
  if (!was_read)
    bd_input_fail (self->input, BD_ERROR_MALFORMED,
                   _ ("the line is damaged, or refers to an entry that no earlier line defines"));

  return TRUE;
}

/* heaptrack writes the command with the line ends that its arguments hold, and those lines may look
 * like anything. The record that follows gives the machine's memory, or else the first string.
 */
static gboolean
ends_command (const Reader *self, BdSlice line)
{
  BdSlice fields = BD_SLICE_EMPTY;
  guint64 number;

  switch (split_line (line, &fields))
    {
    case 'I':
      return take_number (&fields, &number) && take_number (&fields, &number) && fields.len == 0;
    case 's':
      return self->version >= FIRST_VERSION_WITH_LENGTHS
                 ? take_number (&fields, &number) && fields.len > 0
                 : !bd_slice_has_prefix (fields, "=");
    case 'm':
      return take_number (&fields, &number) && fields.len > 0;
    default:
      return bd_slice_has_prefix (line, "# strings:");
    }
}

/* Returns FALSE if the line is skipped. */
static gboolean
read_record (Reader *self, BdSlice line)
{
  BdSlice fields = BD_SLICE_EMPTY;
  guint64 kind;

  if (G_UNLIKELY (self->is_in_command))
    {
      self->is_in_command = !ends_command (self, line);
      if (self->is_in_command)
        return TRUE;
    }

  switch (split_line (line, &fields))
    {
    case '+':
      return take_number (&fields, &kind) && fields.len == 0 &&
             bd_live_blocks_allocate (self->blocks, kind);
    case '-':
      return take_number (&fields, &kind) && fields.len == 0 &&
             bd_live_blocks_release (self->blocks, kind);
    case 's':
      return require_definition (self, read_string (self, fields));
    case 'i':
      return require_definition (self, read_site (self, fields));
    case 't':
      return require_definition (self, read_trace (self, fields));
    case 'a':
      return require_definition (self, read_kind (self, fields));
    case 'c':
      return read_time (self, fields);
    case 'R':
      return read_resident_size (self, fields);
    case 'I':
      return take_number (&fields, &self->page_bytes);
    case 'X':
      self->track->process = bd_builder_add_process (
          self->builder, 0, bd_builder_add_slice (self->builder, bd_slice_trim (fields)));
      self->is_in_command = TRUE;
      return TRUE;
    case 'A':
      bd_builder_warn (self->builder, BD_WARN_HEAPTRACK_ATTACHED);
      return TRUE;
    case 'S': /* a pattern of leaks to hide; all are shown */
      return TRUE;
    case 'm':
    case 'x':
      bd_input_fail (self->input, BD_ERROR_UNKNOWN_FORMAT,
                     _ ("this is a raw recording, without names. Pipe it, unpacked, through "
                        "heaptrack_interpret on the machine that recorded it"));
      return TRUE;
    default:
      self->has_trailer = self->has_trailer || bd_slice_has_prefix (line, "# strings:");
      return bd_slice_trim (line).len == 0 || line.data[0] == '#';
    }
}

static gboolean
read_version (Reader *self, BdSlice line)
{
  guint64 version;

  if (!parse_version (line, &version))
    return bd_slice_trim (line).len == 0;

  if (version == 0 || version > NEWEST_VERSION)
    bd_input_fail (self->input, BD_ERROR_UNKNOWN_FORMAT,
                   _ ("only versions 1 to %d of this format are known"), NEWEST_VERSION);

  self->version = version;
  return TRUE;
}

static void
read_lines (Reader *self)
{
  BdSkippedLines skipped = { 0 };
  gboolean terminated;
  BdSlice line;

  while (bd_input_read_line (self->input, &line, &terminated) &&
         !bd_allocator_failed (self->allocator))
    if (!terminated && !self->has_trailer)
      bd_input_fail (self->input, BD_ERROR_CUT_SHORT, N_ ("the last line has no end"));
    else if (!(self->version > 0 ? read_record (self, line) : read_version (self, line)))
      bd_skipped_lines_add (&skipped, bd_input_get_line_number (self->input));

  bd_skipped_lines_warn (&skipped, self->builder);
  bd_input_finish (self->input);
  if (!self->has_trailer && !bd_input_failed (self->input))
    bd_builder_warn (self->builder, BD_WARN_HEAPTRACK_NOT_CLOSED);
}

static void
read_heaptrack (BdInput *input, BdBuilder *builder)
{
  BdTrackBuilder *track = bd_builder_add_track (builder);
  g_auto (Reader) self = {
    .input = input,
    .builder = builder,
    .allocator = bd_builder_get_allocator (builder),
    .track = track,
    .blocks = bd_live_blocks_new (builder, track),
  };

  track->kind = BD_TRACK_LANE;
  track->name = bd_builder_add_string (builder, "All threads");
  self.resident_size = bd_builder_add_counter (builder);
  self.resident_size->name = bd_builder_add_string (builder, "Resident memory");
  self.resident_size->kind = BD_COUNTER_MEMORY;
  self.resident_size->unit = BD_UNIT_BYTES;
  self.resident_size->track = track->index;

  read_string (&self, BD_SLICE_EMPTY);
  bd_column_append (self.allocator, &self.sites, (Site){ 0 });
  bd_column_append (self.allocator, &self.traces, BD_NONE);

  read_lines (&self);
  bd_live_blocks_finish (self.blocks);
}

/* The version line alone could be a folded stack, so a line of the header must follow it. */
static BdMatch
sniff_heaptrack (const BdHead *head)
{
  g_auto (BdInput) input = { 0 };
  gboolean has_version = FALSE;
  BdSlice line, fields;
  guint64 version;

  bd_input_init_for_slice (&input, head->bytes);
  for (guint i = 0; i < BD_PREAMBLE_MAX_LINES && bd_input_read_line (&input, &line, NULL); i++)
    if (!has_version)
      has_version = parse_version (line, &version);
    else if (bd_slice_trim (line).len > 0)
      {
        char letter = split_line (line, &fields);

        return letter != 0 && strchr ("XxIAsSi", letter) != NULL ? BD_MATCH_CERTAIN : BD_MATCH_NO;
      }

  return BD_MATCH_NO;
}

const BdImporter bd_heaptrack_importer = {
  .id = "heaptrack",
  .title = N_ ("heaptrack"),
  .sniff = sniff_heaptrack,
  .read = read_heaptrack,
};
