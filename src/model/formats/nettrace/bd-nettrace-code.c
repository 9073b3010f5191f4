#include "formats/nettrace/bd-nettrace-code.h"

#include "base/bd-time-sort.h"
#include "formats/common/bd-native-frame.h"

void
bd_nettrace_code_add_method (BdNettraceCode *self,
                             const BdNettraceEvent *event,
                             gboolean is_load,
                             GString *text)
{
  BdUnpacker bytes = bd_unpacker (event->payload);
  BdNettraceMethod method = { is_load ? event->time_ns : G_MININT64, .frame = BD_NONE };

  bd_unpack_u64 (&bytes); /* the method's id */
  method.module_id = bd_unpack_u64 (&bytes);
  method.start = bd_unpack_u64 (&bytes);
  method.size = bd_unpack_u32 (&bytes);
  bd_unpack_u64 (&bytes); /* its token and flags */

  g_autofree char *class_name = bd_slice_dup (bd_nettrace_unpack_text (&bytes, text));

  bd_nettrace_unpack_text (&bytes, text);
  if (class_name[0] != '\0')
    g_string_prepend (g_string_prepend_c (text, '.'), class_name);
  if (bytes.is_overrun)
    return;

  method.name = bd_builder_add_string (self->builder, text->str);
  bd_column_append (bd_builder_get_allocator (self->builder), &self->methods, method);
}

void
bd_nettrace_code_add_module (BdNettraceCode *self, const BdNettraceEvent *event, GString *text)
{
  BdUnpacker bytes = bd_unpacker (event->payload);
  guint64 id = bd_unpack_u64 (&bytes);

  bd_unpack_bytes (&bytes, 16); /* its assembly and flags */
  bd_nettrace_unpack_text (&bytes, text);

  /* The path is left out: the file holds IL, in which no symbols are to be looked up. */
  const char *slash = strrchr (g_strdelimit (text->str, "\\", '/'), '/');
  BdLibrary library = { bd_builder_add_string (self->builder, slash ? slash + 1 : text->str) };

  if (!bytes.is_overrun && library.name != 0)
    bd_id_map_set (&self->libraries, bd_builder_get_allocator (self->builder), 0, id,
                   bd_builder_add_library (self->builder, &library));
}

/* @rank is a method's position in order of time, or BD_NONE for code that has no name. */
static BdStackIndex
push_method (BdNettraceCode *self, BdStackIndex caller, guint32 rank)
{
  BdBuilder *builder = self->builder;

  if (rank == BD_NONE)
    {
      BdFrame frame =
          bd_native_frame_describe_address (builder, 0, BD_SLICE_EMPTY, 0, BD_ADDRESS_NONE);

      return bd_builder_add_stack (builder, caller, bd_builder_add_frame (builder, &frame));
    }

  BdNettraceMethod *method = &self->methods.items[rank];

  if (method->frame == BD_NONE)
    {
      BdLibraryIndex library = bd_id_map_get (&self->libraries, 0, method->module_id);
      BdFunction function = { method->name, .library = library != BD_NONE ? library : 0 };

      method->frame = bd_builder_add_plain_frame (
          builder, &function,
          bd_builder_add_category (builder, bd_builder_add_string (builder, ".NET"),
                                   BD_ROLE_SCRIPT));
    }

  return bd_builder_add_stack (builder, caller, method->frame);
}

/* Tells whether the runtime was seen to load another method at @address before that of @rank. */
static gboolean
is_reused (const BdNettraceCode *self, guint64 address, guint32 rank)
{
  if (rank == BD_NONE || rank == 0)
    return FALSE;

  guint32 earlier = bd_range_index_find (&self->ranges, address, rank - 1);

  return earlier != BD_NONE && self->methods.items[earlier].load_ns != G_MININT64;
}

static BdStackIndex
resolve_node (gpointer user_data, BdStackIndex caller_stack, guint64 address)
{
  BdNettraceCode *self = user_data;
  guint32 caller = bd_pending_stacks_get_caller (self->stacks, self->nodes.len);
  BdNettraceNode node =
      caller < self->nodes.len ? self->nodes.items[caller] : (BdNettraceNode){ 0 };
  guint32 rank = bd_range_index_find (&self->ranges, address, BD_NONE - 1);

  node.address = address;
  node.is_truncated |= address == BD_NETTRACE_TRUNCATED;
  node.depends_on_time |= is_reused (self, address, rank);
  node.stack = address == BD_NETTRACE_TRUNCATED ? bd_runtime_log_get_truncated_root (self->log)
                                                : push_method (self, caller_stack, rank);
  bd_column_append (bd_builder_get_allocator (self->builder), &self->nodes, node);
  return node.stack;
}

void
bd_nettrace_code_seal (BdNettraceCode *self)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);

  bd_time_sort_rows (allocator, self->methods.items, self->methods.len, sizeof (BdNettraceMethod));
  for (guint32 i = 0; i < self->methods.len; i++)
    bd_range_index_add (&self->ranges, allocator, self->methods.items[i].start,
                        self->methods.items[i].size, i);
  bd_range_index_seal (&self->ranges);
  bd_pending_stacks_resolve (self->stacks, allocator, resolve_node, self);
}

static BdStackIndex
resolve_at (BdNettraceCode *self, guint32 node, gint64 time_ns)
{
  guint32 n_loaded = bd_time_lower_bound (&self->methods.items->load_ns, sizeof (BdNettraceMethod),
                                          self->methods.len, time_ns + 1);

  for (; node != BD_NONE && self->nodes.items[node].depends_on_time;
       node = bd_pending_stacks_get_caller (self->stacks, node))
    bd_column_append (bd_builder_get_allocator (self->builder), &self->path, node);

  BdStackIndex stack = node != BD_NONE ? self->nodes.items[node].stack : BD_NONE;

  while (self->path.len > 0)
    {
      guint64 address = self->nodes.items[self->path.items[--self->path.len]].address;

      stack = push_method (self, stack,
                           n_loaded > 0 ? bd_range_index_find (&self->ranges, address, n_loaded - 1)
                                        : BD_NONE);
    }

  return stack;
}

BdStackIndex
bd_nettrace_code_get_stack (BdNettraceCode *self, guint32 node, gint64 time_ns)
{
  if (node >= self->nodes.len)
    return BD_NONE;

  if (self->nodes.items[node].is_truncated)
    bd_runtime_log_count_truncated (self->log);

  return self->nodes.items[node].depends_on_time ? resolve_at (self, node, time_ns)
                                                 : self->nodes.items[node].stack;
}

void
bd_nettrace_code_clear (BdNettraceCode *self)
{
  bd_column_clear (&self->methods);
  bd_id_map_clear (&self->libraries);
  bd_column_clear (&self->ranges);
  bd_column_clear (&self->nodes);
  bd_column_clear (&self->path);
}
