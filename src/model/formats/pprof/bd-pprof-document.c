#include "config.h"

#include "formats/pprof/bd-pprof-document.h"

#include <glib/gi18n.h>

#include "io/protobuf/bd-protobuf.h"

enum
{
  SAMPLE_LOCATION_ID = 1,
  SAMPLE_VALUE = 2,
  SAMPLE_LABEL = 3,
};

enum
{
  LOCATION_ID = 1,
  LOCATION_MAPPING_ID = 2,
  LOCATION_ADDRESS = 3,
  LOCATION_LINE = 4,
};

typedef BD_COLUMN (guint64) IdColumn;

/* Most messages are only numbers. Fills @numbers with fields 1 to @n, which default to 0. */
static void
read_numbers (const BdProtobufField *message, guint64 *numbers, guint n)
{
  BdProtobuf reader = bd_protobuf_enter (message);
  BdProtobufField field;

  memset (numbers, 0, n * sizeof *numbers);
  while (bd_protobuf_next (&reader, &field))
    if (field.number <= n)
      numbers[field.number - 1] = bd_protobuf_get_number (&field);
}

/* Some writers give -1 for an unknown line. */
static guint32
to_line (guint64 number)
{
  return number <= G_MAXINT32 ? (guint32) number : 0;
}

static void
set_row (BdPprofDocument *self, BdPprofField table, guint64 id, guint32 row)
{
  self->has_repeated_id |= bd_id_map_get (&self->rows, table, id) != BD_NONE;
  bd_id_map_set (&self->rows, self->allocator, table, id, row);
}

static BdPprofType
read_type (const BdProtobufField *message)
{
  guint64 fields[2];

  read_numbers (message, fields, G_N_ELEMENTS (fields));
  return (BdPprofType){ .name = fields[0], .unit = fields[1] };
}

static BdPprofLabel
read_label (const BdProtobufField *message)
{
  guint64 fields[3];

  read_numbers (message, fields, G_N_ELEMENTS (fields));
  return (BdPprofLabel){ .key = fields[0], .text = fields[1], .number = (gint64) fields[2] };
}

static BdPprofLine
read_line (const BdProtobufField *message)
{
  guint64 fields[2];

  read_numbers (message, fields, G_N_ELEMENTS (fields));
  return (BdPprofLine){ .function_id = fields[0], .line = to_line (fields[1]) };
}

static void
read_sample (BdPprofDocument *self, const BdProtobufField *message, IdColumn *location_ids)
{
  BdPprofSample sample = { .node = BD_NONE, .first_label = self->labels.len };
  BdProtobuf reader = bd_protobuf_enter (message);
  guint32 first_value = self->values.len;
  BdProtobufField field;
  guint64 number;

  while (bd_protobuf_next (&reader, &field))
    if (field.number == SAMPLE_LABEL)
      bd_column_append (self->allocator, &self->labels, read_label (&field));
    else if (field.number == SAMPLE_LOCATION_ID || field.number == SAMPLE_VALUE)
      {
        BdProtobuf numbers = bd_protobuf_enter_numbers (&field);

        while (bd_protobuf_next_number (&numbers, &number))
          if (field.number == SAMPLE_VALUE)
            bd_column_append (self->allocator, &self->values, (gint64) number);
          else
            bd_column_append (self->allocator, location_ids, number);
      }

  while (location_ids->len > 0)
    sample.node = bd_pending_stacks_push (&self->stacks, self->allocator, sample.node,
                                          location_ids->items[--location_ids->len]);

  if (self->samples.len == 0)
    self->values_per_sample = self->values.len;
  else if (self->values.len - first_value != self->values_per_sample)
    self->has_uneven_values = TRUE;

  sample.n_labels = self->labels.len - sample.first_label;
  bd_column_append (self->allocator, &self->samples, sample);
}

static void
read_mapping (BdPprofDocument *self, const BdProtobufField *message)
{
  guint64 fields[6];

  read_numbers (message, fields, G_N_ELEMENTS (fields));
  set_row (self, BD_PPROF_MAPPING, fields[0], self->mappings.len);
  bd_column_append (self->allocator, &self->mappings,
                    (BdPprofMapping){
                        .start = fields[1],
                        .limit = fields[2],
                        .file_offset = fields[3],
                        .path = fields[4],
                        .build_id = fields[5],
                    });
}

static void
read_location (BdPprofDocument *self, const BdProtobufField *message)
{
  BdPprofLocation location = { .first_line = self->lines.len };
  BdProtobuf reader = bd_protobuf_enter (message);
  BdProtobufField field;
  guint64 id = 0;

  while (bd_protobuf_next (&reader, &field))
    if (field.number == LOCATION_ID)
      id = bd_protobuf_get_number (&field);
    else if (field.number == LOCATION_MAPPING_ID)
      location.mapping_id = bd_protobuf_get_number (&field);
    else if (field.number == LOCATION_ADDRESS)
      location.address = bd_protobuf_get_number (&field);
    else if (field.number == LOCATION_LINE)
      bd_column_append (self->allocator, &self->lines, read_line (&field));

  location.n_lines = self->lines.len - location.first_line;
  set_row (self, BD_PPROF_LOCATION, id, self->locations.len);
  bd_column_append (self->allocator, &self->locations, location);
}

static void
read_function (BdPprofDocument *self, const BdProtobufField *message)
{
  guint64 fields[5];

  read_numbers (message, fields, G_N_ELEMENTS (fields));
  set_row (self, BD_PPROF_FUNCTION, fields[0], self->functions.len);
  bd_column_append (self->allocator, &self->functions,
                    (BdPprofFunction){
                        .name = fields[1],
                        .system_name = fields[2],
                        .file = fields[3],
                        .line = to_line (fields[4]),
                    });
}

static void
read_field (BdPprofDocument *self, const BdProtobufField *field, IdColumn *scratch)
{
  switch (field->number)
    {
    case BD_PPROF_SAMPLE_TYPE:
      bd_column_append (self->allocator, &self->types, read_type (field));
      break;
    case BD_PPROF_SAMPLE:
      read_sample (self, field, scratch);
      break;
    case BD_PPROF_MAPPING:
      read_mapping (self, field);
      break;
    case BD_PPROF_LOCATION:
      read_location (self, field);
      break;
    case BD_PPROF_FUNCTION:
      read_function (self, field);
      break;
    case BD_PPROF_STRING:
      self->n_empty_strings += bd_protobuf_get_bytes (field).len == 0;
      bd_column_append (
          self->allocator, &self->strings,
          bd_interner_add (&self->texts, self->allocator, bd_protobuf_get_bytes (field)));
      break;
    case BD_PPROF_DROP_FRAMES:
      self->drop_frames = bd_protobuf_get_number (field);
      break;
    case BD_PPROF_KEEP_FRAMES:
      self->keep_frames = bd_protobuf_get_number (field);
      break;
    case BD_PPROF_DURATION:
      self->duration_ns = (gint64) bd_protobuf_get_number (field);
      break;
    case BD_PPROF_PERIOD_TYPE:
      self->period_type = read_type (field);
      break;
    case BD_PPROF_PERIOD:
      self->period = (gint64) bd_protobuf_get_number (field);
      break;
    case BD_PPROF_DEFAULT_SAMPLE_TYPE:
      self->default_type_name = bd_protobuf_get_number (field);
      break;
    default:
      break;
    }
}

/* Profiles that were written one after the other read as a single message whose tables clash. Each
 * of them has started its strings with the empty one.
 */
static void
check_tables (BdPprofDocument *self)
{
  gboolean values_fit =
      self->samples.len == 0 || (!self->has_uneven_values && self->types.len > 0 &&
                                 self->values_per_sample == self->types.len);

  if (values_fit && !self->has_repeated_id)
    return;

  if (self->n_empty_strings > 1)
    bd_input_fail (self->input, BD_ERROR_MALFORMED,
                   _ ("several profiles are concatenated here, and the format cannot keep them "
                      "apart. Leave them in separate files, and combine those with --join"));
  else if (self->has_repeated_id)
    bd_input_fail (self->input, BD_ERROR_MALFORMED, _ ("two entries of a table have the same id"));
  else
    bd_input_fail (self->input, BD_ERROR_MALFORMED,
                   _ ("a sample does not have one value for each sample type"));
}

gboolean
bd_pprof_document_read (BdPprofDocument *self, BdInput *input, BdAllocator *allocator)
{
  IdColumn scratch = { 0 };
  BdProtobufField field;

  self->input = input;
  self->allocator = allocator;
  while (bd_protobuf_read_field (input, &field))
    read_field (self, &field, &scratch);
  bd_column_clear (&scratch);

  /* A cut in the compressed stream is the cause of whatever is missing. */
  bd_input_finish (input);
  if (bd_allocator_failed (allocator))
    return FALSE;

  check_tables (self);
  return !bd_input_failed (input);
}

BdSlice
bd_pprof_document_get_string (const BdPprofDocument *self, guint64 index)
{
  if (index < self->strings.len)
    return bd_interner_get (&self->texts, self->strings.items[index]);

  bd_input_fail (self->input, BD_ERROR_MALFORMED, _ ("string %llu is used but is not in the file"),
                 (unsigned long long) index);
  return BD_SLICE_EMPTY;
}

guint32
bd_pprof_document_find_row (const BdPprofDocument *self, BdPprofField table, guint64 id)
{
  guint32 row = bd_id_map_get (&self->rows, table, id);

  if (row == BD_NONE)
    bd_input_fail (self->input, BD_ERROR_MALFORMED,
                   table == BD_PPROF_MAPPING ? _ ("mapping %llu is used but is not in the file")
                   : table == BD_PPROF_LOCATION
                       ? _ ("location %llu is used but is not in the file")
                       : _ ("function %llu is used but is not in the file"),
                   (unsigned long long) id);

  return row;
}

void
bd_pprof_document_clear (BdPprofDocument *self)
{
  bd_column_clear (&self->types);
  bd_column_clear (&self->samples);
  bd_column_clear (&self->values);
  bd_column_clear (&self->labels);
  bd_column_clear (&self->mappings);
  bd_column_clear (&self->locations);
  bd_column_clear (&self->lines);
  bd_column_clear (&self->functions);
  bd_column_clear (&self->strings);
  bd_pending_stacks_clear (&self->stacks);
  bd_id_map_clear (&self->rows);
  bd_interner_clear (&self->texts);
}
