#include "edit/bd-copier-private.h"

#include "base/bd-time-sort.h"
#include "profile/bd-marker-ref.h"

/* Copies one set of side tables of one source, as its schemas say. */
typedef struct
{
  BdCopySource *source;
  const BdSideTables *from;
  BdSideTables *to;
  guint32 **row_copies; /* for each table, what each row has become, plus one; 0 if nothing yet */
  BdIdMap names;        /* from a BdTextKind and a name to the copy's name */
} SetCopier;

/* Side tables number markers as the finished copy will, so they must be in their final order. */
static void
sort_markers (BdCopier *self, BdTrackBuilder *target)
{
  BdCopyParts parts = bd_copier_get_parts (self, target->index);
  guint32 n_markers = target->markers.len;

  if (n_markers == 0)
    return;

  g_autofree guint32 *order = bd_time_sort_order (self->allocator, &target->markers.items->start_ns,
                                                  sizeof (BdMarker), n_markers);
  g_autofree guint32 *positions = bd_time_sort_invert (self->allocator, order, n_markers);

  if (positions == NULL)
    return;

  bd_time_sort_apply (self->allocator, order, n_markers, target->markers.items, sizeof (BdMarker));
  for (const BdCopyPart *part = parts.items; part < parts.items + parts.len; part++)
    {
      guint32 *copies = part->source->event_copies[part->track];

      for (guint32 i = 0; i < bd_copy_part_get_track (part)->n_markers; i++)
        if (copies[i] != BD_NONE)
          copies[i] = positions[copies[i]];
    }
}

/* Makes @ref name the copy of its marker or span. Returns FALSE if there is none. */
static gboolean
move_marker_ref (const BdCopySource *source, BdMarkerRef *ref)
{
  BdTrackIndex target = source->targets[ref->track];
  guint32 index = target != BD_NONE ? source->event_copies[ref->track][ref->index] : BD_NONE;

  if (index == BD_NONE)
    return FALSE;
  if (bd_marker_ref_is_span (*ref, source->profile))
    index += bd_builder_get_track (source->copier->builder, target)->markers.len;

  *ref = (BdMarkerRef){ target, index };
  return TRUE;
}

/* A row stays as long as any of its markers does, which then stands in for those that are lost. */
static gboolean
move_markers (const BdCopySource *source, const BdSchema *schema, gpointer row)
{
  BdMarkerRef survivor = { BD_NONE };
  gboolean has_lost_any = FALSE;

  BD_FOR_EACH_FIELD (field, schema)
    if (field->type == BD_SCHEMA_MARKER_TRACK)
      {
        BdMarkerRef *ref = bd_schema_get_cell (schema, field, row, 0);

        if (move_marker_ref (source, ref))
          survivor = *ref;
        else
          {
            ref->track = BD_NONE;
            has_lost_any = TRUE;
          }
      }

  if (!has_lost_any)
    return TRUE;

  BD_FOR_EACH_FIELD (field, schema)
    {
      BdMarkerRef *ref = bd_schema_get_cell (schema, field, row, 0);

      if (field->type == BD_SCHEMA_MARKER_TRACK && ref->track == BD_NONE)
        *ref = survivor;
    }

  return survivor.track != BD_NONE;
}

/* Where two files recorded one thread, the first part, which is the one with spans, is preferred.
 */
static BdTrackIndex
find_track (const BdCopySource *source, const BdSchema *schema, BdTrackIndex track)
{
  BdTrackIndex target = source->targets[track];

  if (target != BD_NONE && schema->is_exclusive &&
      bd_copier_get_parts (source->copier, target).items->source != source)
    return BD_NONE;

  return target;
}

static gboolean
is_copied_on_use (const SetCopier *self, const BdSchemaField *field)
{
  return self->from->type->schemas[field->target].cut == BD_CUT_KEEPS_REFERENCED;
}

/* Moves the references that add nothing to the copy. Returns FALSE if the row cannot stay. */
static gboolean
move_references (const SetCopier *self, const BdSchema *schema, gpointer row, gboolean has_start)
{
  BD_FOR_EACH_FIELD (field, schema)
    {
      guint32 *cell = bd_schema_get_cell (schema, field, row, 0);

      if (field->type < BD_SCHEMA_UINT || *cell == BD_NONE)
        continue;

      if (field->flags & BD_SCHEMA_AT_START && !has_start)
        *cell = BD_NONE;
      else if (field->type == BD_SCHEMA_TRACK)
        *cell = find_track (self->source, schema, *cell);
      else if (field->type == BD_SCHEMA_ROW && !is_copied_on_use (self, field))
        *cell = self->row_copies[field->target][*cell] - 1;
      else if (field->type == BD_SCHEMA_STACK && bd_copy_get_node (self->source, *cell) == BD_NONE)
        *cell = BD_NONE;

      if (*cell == BD_NONE && !(field->flags & BD_SCHEMA_OPTIONAL))
        return FALSE;
    }

  return move_markers (self->source, schema, row);
}

static guint32
copy_name (SetCopier *self, BdTextKind kind, guint32 name)
{
  guint32 copy = bd_id_map_get (&self->names, kind, name);

  if (copy != BD_NONE)
    return copy;

  g_autofree char *text = bd_scrubber_dup_text (self->source->copier->scrubber, kind,
                                                bd_interner_get (&self->from->names, name).data);

  copy = bd_side_tables_add_name (self->to, bd_slice_from_string (text));
  bd_id_map_set (&self->names, &self->to->allocator, kind, name, copy);
  return copy;
}

static const char *
copy_text (SetCopier *self, BdTextKind kind, const char *text)
{
  g_autofree char *clean = bd_scrubber_dup_text (self->source->copier->scrubber, kind, text);

  return bd_side_tables_add_text (self->to, clean);
}

static void copy_row (SetCopier *self, guint table, guint32 index, gboolean has_start);

/* Returns the copy of a row of a BD_CUT_KEEPS_REFERENCED table, or BD_NONE. */
static guint32
copy_referenced_row (SetCopier *self, guint table, guint32 index)
{
  if (index != BD_NONE && self->row_copies[table][index] == 0)
    copy_row (self, table, index, TRUE);

  return index != BD_NONE ? self->row_copies[table][index] - 1 : BD_NONE;
}

/* @run holds the first row and the length. */
static void
copy_run (SetCopier *self, guint table, guint32 run[2])
{
  const BdRowColumn *copies = bd_side_tables_get_rows (self->to, &self->to->type->schemas[table]);
  guint32 first_copy = copies->len;

  for (guint32 i = 0; i < run[1]; i++)
    copy_row (self, table, run[0] + i, TRUE);

  run[0] = first_copy;
  run[1] = copies->len - first_copy;
}

static void
copy_cell (SetCopier *self, const BdSchemaField *field, gpointer cell)
{
  gint64 *time_ns = cell;
  guint32 *index = cell;
  const char **text = cell;

  if (field->type == BD_SCHEMA_TIME && *time_ns != BD_TIME_NEVER)
    *time_ns = bd_copy_clipped_time (self->source, *time_ns);
  else if (field->type == BD_SCHEMA_TEXT)
    *text = copy_text (self, field->text_kind, *text);
  else if (field->type == BD_SCHEMA_NAME)
    *index = copy_name (self, field->text_kind, *index);
  else if (field->type == BD_SCHEMA_STACK)
    *index = bd_copy_stack (self->source, *index);
  else if (field->type == BD_SCHEMA_ROW && is_copied_on_use (self, field))
    *index = copy_referenced_row (self, field->target, *index);
  else if (field->type == BD_SCHEMA_FIRST_ROW)
    copy_run (self, field->target, index);
}

/* Nothing of a row reaches the copy until it is certain that the row stays. */
static void
copy_row (SetCopier *self, guint table, guint32 index, gboolean has_start)
{
  const BdSchema *schema = &self->from->type->schemas[table];
  const char *originals = bd_side_tables_get_rows (self->from, schema)->items;
  BdRowColumn *copies = bd_side_tables_get_rows (self->to, schema);
  gpointer row = bd_schema_add_row (schema, copies, &self->to->allocator);

  if (row == NULL)
    return;

  memcpy (row, originals + index * schema->row_size, schema->row_size);
  if (!move_references (self, schema, row, has_start))
    {
      copies->len--;
      return;
    }

  self->row_copies[table][index] = copies->len;
  BD_FOR_EACH_FIELD (field, schema)
    copy_cell (self, field, bd_schema_get_cell (schema, field, row, 0));
}

static gboolean
holds (BdRange bounds, BdRange range)
{
  return range.start_ns >= bounds.start_ns && range.start_ns < bounds.end_ns &&
         range.end_ns <= bounds.end_ns;
}

static void
copy_table (SetCopier *self, guint table)
{
  const BdSchema *schema = &self->from->type->schemas[table];
  const BdRowColumn *rows = bd_side_tables_get_rows (self->from, schema);
  const BdSchemaField *start = bd_schema_find_field (schema, BD_SCHEMA_START);
  const BdSchemaField *end = bd_schema_find_field (schema, BD_SCHEMA_END);
  BdRange bounds = self->source->query->range;

  for (guint32 row = 0; row < rows->len; row++)
    {
      BdRange range = { bounds.start_ns };

      if (start != NULL)
        range.start_ns = *(gint64 *) bd_schema_get_cell (schema, start, rows->items, row);
      range.end_ns = end != NULL ? *(gint64 *) bd_schema_get_cell (schema, end, rows->items, row)
                                 : range.start_ns;

      if (schema->cut == BD_CUT_KEEPS_ALL ||
          (schema->cut == BD_CUT_KEEPS_WHOLE && holds (bounds, range)) ||
          (schema->cut == BD_CUT_KEEPS_TOUCHING && bd_stretch_touches (range, bounds)))
        copy_row (self, table, row, holds (bounds, (BdRange){ range.start_ns, range.start_ns }));
    }
}

static void
copy_set (BdCopySource *source, const BdSideTables *from, BdSideTables *to)
{
  guint n_tables = from->type->n_schemas;
  g_autofree guint32 **row_copies = g_new (guint32 *, n_tables);
  SetCopier self = { source, from, to, row_copies };

  for (guint i = 0; i < n_tables; i++)
    row_copies[i] = bd_allocator_new0 (
        &to->allocator, guint32, bd_side_tables_get_rows (from, &from->type->schemas[i])->len);
  for (guint i = 0; i < n_tables && !bd_allocator_failed (&to->allocator); i++)
    copy_table (&self, i);

  for (guint i = 0; i < n_tables; i++)
    g_free (row_copies[i]);
  bd_id_map_clear (&self.names);
}

gboolean
bd_copy_side_tables (BdCopier *self, GError **error)
{
  for (BdTrackIndex track = 0; track < self->targets->len; track++)
    sort_markers (self, bd_builder_get_track (self->builder, track));
  if (!bd_allocator_check (self->allocator, error))
    return FALSE;

  BD_FOR_EACH_SIDE_TYPE (type)
    {
      g_autoptr (BdSideTables) to = bd_side_tables_new (*type);

      for (guint i = 0; i < self->sources->len && !(self->scrubber != NULL && (*type)->is_private);
           i++)
        {
          BdCopySource *source = self->sources->pdata[i];
          const BdSideTables *from = bd_profile_get_side_tables (source->profile, *type, error);

          if (from == NULL)
            return FALSE;

          copy_set (source, from, to);
        }

      bd_builder_take_side_tables (self->builder, g_steal_pointer (&to));
    }

  return TRUE;
}
