#include "edit/bd-copier-private.h"

#include "io/json/bd-json-path.h"

/* No schema comes near this many fields that hold string indexes. */
#define MAX_STRING_FIELDS 64

/* A path has the subcategory that all of its own frames agree on. */
static void
find_path_subcategories (BdCopySource *source)
{
  const BdProfile *profile = source->profile;
  const BdCallPathTable *paths = source->paths;
  BdAllocator *allocator = source->copier->allocator;
  g_autofree guint8 *is_seen =
      bd_allocator_new0 (allocator, guint8, bd_call_path_table_get_size (paths));
  BdStringId *found = source->path_subcategories =
      bd_allocator_new0 (allocator, BdStringId, bd_call_path_table_get_size (paths));

  for (BdStackIndex stack = 0; !bd_allocator_failed (allocator) && stack < profile->n_stacks;
       stack++)
    {
      const BdFrame *frame = &profile->frames[profile->stack_frames[stack]];
      BdCallPathIndex path = paths->stack_paths[stack];

      if (path == BD_NONE || bd_call_path_table_get_function (paths, path) != frame->function)
        continue;

      gboolean agrees = frame->category == paths->categories.items[path] &&
                        (!is_seen[path] || found[path] == frame->subcategory);

      found[path] = agrees ? frame->subcategory : 0;
      is_seen[path] = TRUE;
    }
}

gboolean
bd_copy_tables_prepare (BdCopySource *source, GError **error)
{
  const BdProfile *profile = source->profile;
  const BdQuery *query = source->query;
  BdAllocator *allocator = source->copier->allocator;

  source->filter = bd_row_filter_new (profile, query, error);
  if (source->filter == NULL)
    return FALSE;

  if ((bd_query_get_n_transforms (query) > 0 || query->frames != BD_FRAMES_ALL) &&
      (source->paths = bd_call_path_table_new (profile, query, error)) == NULL)
    return FALSE;

  source->strings =
      bd_allocator_new0 (allocator, guint32, bd_interner_get_size (&profile->strings));
  source->categories = bd_allocator_new0 (allocator, guint32, profile->n_categories);
  source->functions = bd_allocator_new0 (allocator, guint32, profile->n_functions);
  source->frames = bd_allocator_new0 (allocator, guint32, profile->n_frames);
  source->stacks = bd_allocator_new0 (
      allocator, guint32,
      source->paths != NULL ? bd_call_path_table_get_size (source->paths) : profile->n_stacks);

  if (source->paths != NULL)
    find_path_subcategories (source);
  bd_copy_pages_prepare (source);

  for (guint32 i = 0; i < profile->n_marker_fields; i++)
    if (profile->marker_fields[i].is_string_index)
      bd_column_append (allocator, &source->string_fields, i);

  return bd_allocator_check (allocator, error);
}

BdStringId
bd_copy_text (BdCopier *self, BdTextKind kind, BdSlice text)
{
  if (self->scrubber == NULL)
    return bd_builder_add_slice (self->builder, text);

  bd_scrubber_scrub (self->scrubber, kind, text, g_string_truncate (self->scratch, 0));
  return bd_builder_add_slice (self->builder, (BdSlice){ self->scratch->str, self->scratch->len });
}

BdStringId
bd_copy_string (BdCopySource *source, BdStringId string)
{
  if (source->strings[string] == 0)
    source->strings[string] = bd_copy_text (source->copier, BD_TEXT_FREE,
                                            bd_interner_get (&source->profile->strings, string)) +
                              1;

  return source->strings[string] - 1;
}

BdStringId
bd_copy_string_as (BdCopySource *source, BdTextKind kind, BdStringId string)
{
  if (source->copier->scrubber == NULL)
    return bd_copy_string (source, string);

  return bd_copy_text (source->copier, kind, bd_interner_get (&source->profile->strings, string));
}

BdCategoryIndex
bd_copy_category (BdCopySource *source, BdCategoryIndex category)
{
  if (category == BD_NONE)
    return BD_NONE;

  const BdCategory *row = &source->profile->categories[category];

  if (source->categories[category] == 0)
    source->categories[category] =
        bd_builder_add_category (source->copier->builder, bd_copy_string (source, row->name),
                                 row->role) +
        1;

  return source->categories[category] - 1;
}

/* One statement for each string, here and below: the order of an initializer's calls is the
 * compiler's choice, and the copy must not depend on that.
 */
static BdLibraryIndex
copy_library (BdCopySource *source, BdLibraryIndex library)
{
  BdLibrary row = source->profile->libraries[library];
  BdTextKind name_kind = bd_scrubber_classify_library (source->profile, &row);

  row.name = bd_copy_string_as (source, name_kind, row.name);
  row.path = bd_copy_string_as (source, BD_TEXT_FILE_NAME, row.path);
  row.debug_name = bd_copy_string_as (source, name_kind, row.debug_name);
  row.debug_path = bd_copy_string_as (source, BD_TEXT_FILE_NAME, row.debug_path);
  row.build_id = bd_copy_string (source, row.build_id);
  row.breakpad_id = bd_copy_string (source, row.breakpad_id);

  /* It differs from run to run, and would keep the functions of one build apart. */
  row.evidence = 0;

  return bd_builder_add_library (source->copier->builder, &row);
}

static BdFunctionIndex
copy_function (BdCopySource *source, BdFunctionIndex function)
{
  if (source->functions[function] == 0)
    {
      BdFunction row = source->profile->functions[function];

      row.name = bd_copy_string (source, row.name);
      row.file = bd_copy_string_as (source, bd_scrubber_classify_file (&row), row.file);
      row.library = row.library != 0 ? copy_library (source, row.library) : 0;
      source->functions[function] = bd_builder_add_function (source->copier->builder, &row) + 1;
    }

  return source->functions[function] - 1;
}

static BdFrameIndex
add_frame (BdCopySource *source, BdFrame row)
{
  row.function = copy_function (source, row.function);
  row.category = bd_copy_category (source, row.category);
  row.tier = bd_copy_string (source, row.tier);
  row.subcategory = bd_copy_string (source, row.subcategory);
  row.window = bd_copy_window_id (source, row.window);

  return bd_builder_add_frame (source->copier->builder, &row);
}

/* A node is a path if the source has any, and else a stack. */
static BdFrameIndex
copy_node_frame (BdCopySource *source, guint32 node, BdStringId window)
{
  const BdCallPathTable *paths = source->paths;

  if (paths != NULL)
    return add_frame (source, (BdFrame){ .function = bd_call_path_table_get_function (paths, node),
                                         .category = paths->categories.items[node],
                                         .subcategory = source->path_subcategories[node],
                                         .window = window });

  BdFrameIndex frame = source->profile->stack_frames[node];

  if (source->frames[frame] == 0)
    source->frames[frame] = add_frame (source, source->profile->frames[frame]) + 1;

  return source->frames[frame] - 1;
}

guint32
bd_copy_get_node (const BdCopySource *source, BdStackIndex stack)
{
  return stack != BD_NONE && source->paths != NULL ? source->paths->stack_paths[stack] : stack;
}

static BdStackIndex
find_node_copy (const BdCopySource *source, guint32 node, BdStringId window)
{
  if (node == BD_NONE)
    return BD_NONE;

  /* Subtracting one from 0 gives BD_NONE. */
  return window != 0 ? bd_id_map_get (&source->window_stacks, window, node)
                     : source->stacks[node] - 1;
}

BdStackIndex
bd_copy_stack (BdCopySource *source, BdStackIndex stack)
{
  BdCopier *self = source->copier;
  BdIndexColumn *pending = &self->pending_stacks;
  const guint32 *parents =
      source->paths != NULL ? source->paths->tree.parents.items : source->profile->stack_parents;
  BdStringId window =
      stack != BD_NONE && source->stack_windows != NULL ? source->stack_windows[stack] : 0;
  guint32 node = bd_copy_get_node (source, stack);

  for (; node != BD_NONE && find_node_copy (source, node, window) == BD_NONE; node = parents[node])
    bd_column_append (self->allocator, pending, node);

  BdStackIndex copy = find_node_copy (source, node, window);

  while (pending->len > 0)
    {
      node = pending->items[--pending->len];
      copy = bd_builder_add_stack (self->builder, copy, copy_node_frame (source, node, window));
      if (window != 0)
        bd_id_map_set (&source->window_stacks, self->allocator, window, node, copy);
      else
        source->stacks[node] = copy + 1;
    }

  return copy;
}

/* The copy has one table of payload strings for all tracks, with just those that are used. */
static guint32
add_payload_string (BdCopier *self, BdStringId string)
{
  BdIndexColumn *table = bd_builder_get_payload_strings (self->builder);
  guint32 index = bd_id_map_get (&self->payload_string_indexes, 0, string);

  if (index == BD_NONE)
    {
      index = table->len;
      bd_column_append (self->allocator, table, string);
      bd_id_map_set (&self->payload_string_indexes, self->allocator, 0, string, index);
    }

  return index;
}

typedef struct
{
  BdSlice number;
  BdStringId key;
} StringIndex;

/* Fills @found with the string indexes in @json, in order, and returns how many there are. */
static guint
find_string_indexes (const BdCopySource *source, BdSlice json, BdStringId type, StringIndex *found)
{
  guint n_found = 0;

  for (guint32 i = 0; i < source->string_fields.len && n_found < MAX_STRING_FIELDS; i++)
    {
      const BdMarkerField *field = &source->profile->marker_fields[source->string_fields.items[i]];

      if (field->type != type)
        continue;

      BdSlice value = bd_json_path_find (json, bd_profile_get_string (source->profile, field->key));
      guint position = n_found;

      if (value.len == 0 || !g_ascii_isdigit (value.data[0]))
        continue;

      for (; position > 0 && found[position - 1].number.data > value.data; position--)
        found[position] = found[position - 1];
      found[position] = (StringIndex){ value, field->key };
      n_found++;
    }

  return n_found;
}

static BdPayloadId
add_payload (BdCopier *self, BdPayloadOwner owner, BdSlice json)
{
  if (self->scrubber == NULL)
    return bd_builder_add_payload (self->builder, json);

  bd_scrubber_scrub_json (self->scrubber, owner, json, g_string_truncate (self->scratch, 0));
  return bd_builder_add_payload (self->builder,
                                 (BdSlice){ self->scratch->str, self->scratch->len });
}

BdPayloadId
bd_copy_payload (BdCopySource *source, BdPayloadId payload)
{
  return add_payload (source->copier, BD_NO_PAYLOAD_OWNER,
                      bd_profile_get_payload (source->profile, payload));
}

static guint32
copy_string_index (BdCopySource *source,
                   BdPayloadOwner owner,
                   const BdTrack *track,
                   StringIndex field)
{
  BdCopier *self = source->copier;
  gint64 index = bd_json_path_get_int (field.number, "", BD_NONE);
  BdStringId string = index < track->n_payload_strings ? track->payload_strings[index] : 0;
  BdTextKind kind =
      self->scrubber != NULL
          ? bd_scrubber_classify_field (self->scrubber, owner,
                                        bd_interner_get (&source->profile->strings, field.key))
          : BD_TEXT_FREE;

  return add_payload_string (self, bd_copy_string_as (source, kind, string));
}

BdPayloadId
bd_copy_marker_payload (BdCopySource *source, const BdMarker *marker, const BdTrack *track)
{
  BdPayloadOwner owner = bd_payload_owner (source->profile, marker);
  BdSlice json = bd_profile_get_payload (source->profile, marker->payload);
  StringIndex fields[MAX_STRING_FIELDS];
  guint n_fields = marker->type != 0 && marker->payload != 0
                       ? find_string_indexes (source, json, marker->type, fields)
                       : 0;

  /* No schema tells that the picture of a screenshot may be a string index. */
  if (n_fields == 0 && bd_private_fields_is_screenshot (owner))
    {
      fields[0] = (StringIndex){ bd_json_path_find (json, "url") };
      n_fields = fields[0].number.len > 0 && g_ascii_isdigit (fields[0].number.data[0]);
    }

  if (n_fields == 0)
    return add_payload (source->copier, owner, json);

  g_autoptr (GString) renumbered = g_string_sized_new (json.len);
  const char *copied = json.data;

  for (guint i = 0; i < n_fields; i++)
    {
      /* A schema may list a key twice. */
      if (fields[i].number.data < copied)
        continue;

      g_string_append_len (renumbered, copied, fields[i].number.data - copied);
      g_string_append_printf (renumbered, "%u",
                              copy_string_index (source, owner, track, fields[i]));
      copied = bd_slice_end (fields[i].number);
    }

  g_string_append_len (renumbered, copied, bd_slice_end (json) - copied);
  return add_payload (source->copier, owner, (BdSlice){ renumbered->str, renumbered->len });
}
