#include "formats/jfr/bd-jfr-constants.h"

#include "formats/common/bd-native-frame.h"
#include "symbols/names/bd-jvm-name.h"

/* Keys of BdJfrConstants.tracks that no thread has. */
#define VIRTUAL_THREADS G_MAXUINT64
#define UNKNOWN_THREADS 0

void
bd_jfr_constants_clear (BdJfrConstants *self)
{
  bd_id_map_clear (&self->tracks);
  bd_column_clear (&self->frames);
}

static BdSlice
get_string (const BdJfrConstants *self, BdStringId id)
{
  return bd_builder_get_string (self->chunk->builder, id);
}

/* Returns the name as the file has it. For native code, that is the library's. */
static BdStringId
get_raw_class_name (BdJfrConstants *self, BdJfrConstant *class)
{
  BdJfrObject object;

  if (class == NULL)
    return 0;

  if (class->results[BD_JFR_AS_CLASS_NAME] == BD_JFR_UNDECODED)
    {
      bd_jfr_chunk_unpack (self->chunk, class, &object);
      class->results[BD_JFR_AS_CLASS_NAME] =
          bd_jfr_chunk_get_text (self->chunk, &object, BD_JFR_NAME);
    }

  return class->results[BD_JFR_AS_CLASS_NAME];
}

static BdStringId
get_class_name (BdJfrConstants *self, BdJfrConstant *class)
{
  if (class == NULL)
    return 0;

  if (class->results[BD_JFR_AS_JAVA_NAME] == BD_JFR_UNDECODED)
    {
      g_autofree char *name =
          bd_jvm_name_spell_class (get_string (self, get_raw_class_name (self, class)));

      class->results[BD_JFR_AS_JAVA_NAME] = bd_builder_add_string (self->chunk->builder, name);
    }

  return class->results[BD_JFR_AS_JAVA_NAME];
}

BdStringId
bd_jfr_constants_get_class (BdJfrConstants *self, const BdJfrObject *event)
{
  return get_class_name (self,
                         bd_jfr_chunk_find_constant (self->chunk, event, BD_JFR_OBJECT_CLASS));
}

static BdCategoryIndex
add_category (BdBuilder *builder, const char *name, BdRole role)
{
  return bd_builder_add_category (builder, bd_builder_add_string (builder, name), role);
}

static BdFrame
describe_method (BdJfrConstants *self, const BdJfrObject *method)
{
  BdJfrChunk *chunk = self->chunk;
  BdBuilder *builder = chunk->builder;
  BdJfrConstant *class = bd_jfr_chunk_find_constant (chunk, method, BD_JFR_TYPE);
  g_autofree char *name =
      bd_slice_dup (get_string (self, bd_jfr_chunk_get_text (chunk, method, BD_JFR_NAME)));
  BdSlice descriptor = get_string (self, bd_jfr_chunk_get_text (chunk, method, BD_JFR_DESCRIPTOR));

  /* async-profiler gives these descriptors, which no Java method can have, to other code. */
  gboolean is_kernel = bd_slice_is (descriptor, "(Lk;)L;");

  if (is_kernel || bd_slice_is (descriptor, "()L;"))
    {
      g_autofree char *path = bd_slice_dup (get_string (self, get_raw_class_name (self, class)));
      BdLibraryIndex library =
          bd_native_frame_add_library (builder, bd_slice_from_string (path), BD_SLICE_EMPTY);
      BdFrame frame =
          bd_symbol_frame_describe (builder, bd_slice_from_string (name), library, is_kernel);

      if (!is_kernel)
        frame.category = add_category (builder, "Native", BD_ROLE_OTHER);
      return frame;
    }

  BdSlice class_name = get_string (self, get_class_name (self, class));
  g_autofree char *full_name = g_strconcat (class_name.data, class_name.len > 0 ? "." : "",
                                            name[0] != '\0' ? name : "(unknown)", NULL);
  BdFunction function = { .name = bd_builder_add_string (builder, full_name) };

  return (BdFrame){ .function = bd_builder_add_function (builder, &function),
                    .category = add_category (builder, "Java", BD_ROLE_SCRIPT) };
}

/* The inline depth of the result only says whether the method was inlined. */
static BdFrame
describe_frame (BdJfrConstants *self, const BdJfrObject *object)
{
  BdJfrChunk *chunk = self->chunk;
  BdJfrConstant *method = bd_jfr_chunk_find_constant (chunk, object, BD_JFR_METHOD);
  gint32 line = (gint32) bd_jfr_object_get_number (object, BD_JFR_LINE_NUMBER);
  BdFrame frame;

  if (method != NULL && method->results[BD_JFR_AS_FRAME] != BD_JFR_UNDECODED)
    frame = bd_builder_get_frame (chunk->builder, method->results[BD_JFR_AS_FRAME]);
  else
    {
      BdJfrObject fields = { 0 };

      if (method != NULL)
        bd_jfr_chunk_unpack (chunk, method, &fields);
      frame = describe_method (self, &fields);
      if (method != NULL)
        method->results[BD_JFR_AS_FRAME] = bd_builder_add_frame (chunk->builder, &frame);
    }

  BdStringId tier = bd_jfr_chunk_get_text (chunk, object, BD_JFR_TYPE);
  BdSlice word = get_string (self, tier);

  frame.line = (guint32) MAX (line, 0);
  frame.inline_depth = bd_slice_is (word, "Inlined");
  if (bd_slice_is (word, "Interpreted") || bd_slice_has_suffix (word, " compiled"))
    frame.tier = tier;

  return frame;
}

static BdStackIndex
decode_stack (BdJfrConstants *self, BdJfrConstant *constant)
{
  BdJfrChunk *chunk = self->chunk;
  BdAllocator *allocator = bd_builder_get_allocator (chunk->builder);
  BdJfrObject trace, object;

  bd_jfr_chunk_unpack (chunk, constant, &trace);
  if (bd_jfr_object_get_number (&trace, BD_JFR_FRAMES) == 0)
    return BD_NONE;

  const BdJfrField *field = trace.values[BD_JFR_FRAMES].field;
  BdUnpacker bytes = bd_unpacker (trace.values[BD_JFR_FRAMES].bytes);

  if (!field->is_array || field->is_constant)
    return BD_NONE;

  for (guint64 n = trace.values[BD_JFR_FRAMES].number; n > 0; n--)
    {
      bd_jfr_types_unpack (&chunk->types, field->type, &bytes, &object);

      BdFrame frame = describe_frame (self, &object);

      bd_column_append (allocator, &self->frames, frame);
    }

  constant->is_truncated = bd_jfr_object_get_number (&trace, BD_JFR_TRUNCATED) != 0;

  BdStackIndex stack =
      constant->is_truncated ? bd_runtime_log_get_truncated_root (self->log) : BD_NONE;

  /* The file lists the leaf first. The outermost frame has no caller to be inlined into. */
  for (guint32 depth = BD_NONE; self->frames.len > 0;)
    {
      BdFrame *frame = &self->frames.items[--self->frames.len];

      depth = frame->inline_depth > 0 && depth != BD_NONE ? depth + 1 : 0;
      frame->inline_depth = depth;
      stack = bd_builder_add_stack (chunk->builder, stack,
                                    bd_builder_add_frame (chunk->builder, frame));
    }

  return stack;
}

BdStackIndex
bd_jfr_constants_get_stack (BdJfrConstants *self, const BdJfrObject *event)
{
  BdJfrConstant *constant = bd_jfr_chunk_find_constant (self->chunk, event, BD_JFR_STACK_TRACE);

  if (constant == NULL)
    return BD_NONE;

  if (constant->results[BD_JFR_AS_STACK] == BD_JFR_UNDECODED)
    constant->results[BD_JFR_AS_STACK] = decode_stack (self, constant);
  if (constant->is_truncated)
    bd_runtime_log_count_truncated (self->log);

  return constant->results[BD_JFR_AS_STACK];
}

static BdTrackBuilder *
ensure_track (BdJfrConstants *self, guint64 id)
{
  BdBuilder *builder = self->chunk->builder;
  BdTrackIndex index = bd_id_map_get (&self->tracks, self->process, id);

  if (index != BD_NONE)
    return bd_builder_get_track (builder, index);

  BdTrackBuilder *track = bd_builder_add_track (builder);

  track->process = self->process;
  if (id == VIRTUAL_THREADS || id == UNKNOWN_THREADS)
    {
      track->kind = BD_TRACK_LANE;
      track->name = bd_builder_add_string (builder, id == VIRTUAL_THREADS ? "Virtual threads"
                                                                          : "Unknown threads");
    }
  else
    track->tid = bd_builder_add_number (builder, (gint64) id);

  bd_id_map_set (&self->tracks, bd_builder_get_allocator (builder), self->process, id,
                 track->index);
  return track;
}

static gboolean
is_main (BdJfrConstants *self, const BdJfrObject *thread)
{
  return bd_slice_is (
      get_string (self, bd_jfr_chunk_get_text (self->chunk, thread, BD_JFR_JAVA_NAME)), "main");
}

/* A server may start a virtual thread for each request, so they share one lane. */
static BdTrackIndex
decode_thread (BdJfrConstants *self, const BdJfrObject *thread)
{
  if (bd_jfr_object_get_number (thread, BD_JFR_VIRTUAL) != 0)
    return ensure_track (self, VIRTUAL_THREADS)->index;

  BdTrackBuilder *track =
      ensure_track (self, bd_jfr_object_get_number (thread, BD_JFR_OS_THREAD_ID));

  if (track->kind == BD_TRACK_LANE)
    return track->index;

  /* Once main() returns, its system thread lives on under the name DestroyJavaVM. */
  if (track->name == 0 || is_main (self, thread))
    track->name = bd_jfr_chunk_get_text (self->chunk, thread, BD_JFR_JAVA_NAME);
  if (track->name == 0)
    track->name = bd_jfr_chunk_get_text (self->chunk, thread, BD_JFR_OS_NAME);
  track->is_main |= is_main (self, thread);

  return track->index;
}

BdTrackIndex
bd_jfr_constants_find_track (BdJfrConstants *self, const BdJfrObject *event, BdJfrName name)
{
  BdJfrConstant *constant = bd_jfr_chunk_find_constant (self->chunk, event, name);
  BdJfrObject thread;

  if (constant == NULL)
    return BD_NONE;

  if (constant->results[BD_JFR_AS_TRACK] == BD_JFR_UNDECODED)
    {
      bd_jfr_chunk_unpack (self->chunk, constant, &thread);
      constant->results[BD_JFR_AS_TRACK] = decode_thread (self, &thread);
    }

  return constant->results[BD_JFR_AS_TRACK];
}

BdTrackIndex
bd_jfr_constants_get_track (BdJfrConstants *self, const BdJfrObject *event)
{
  BdTrackIndex track = bd_jfr_constants_find_track (self, event, BD_JFR_THREAD);

  return track != BD_NONE ? track : ensure_track (self, UNKNOWN_THREADS)->index;
}

guint32
bd_jfr_constants_get_tid (BdJfrConstants *self, const BdJfrObject *event)
{
  BdJfrConstant *constant = bd_jfr_chunk_find_constant (self->chunk, event, BD_JFR_THREAD);
  BdJfrObject thread;

  if (constant == NULL)
    return 0;

  if (constant->results[BD_JFR_AS_TID] == BD_JFR_UNDECODED)
    {
      bd_jfr_chunk_unpack (self->chunk, constant, &thread);
      constant->results[BD_JFR_AS_TID] =
          (guint32) (bd_jfr_object_get_number (&thread, BD_JFR_OS_THREAD_ID) & G_MAXINT32);
    }

  return constant->results[BD_JFR_AS_TID];
}

void
bd_jfr_constants_add_main_thread (BdJfrConstants *self)
{
  BdJfrObject thread;

  for (guint32 i = 0; i < self->chunk->constants.len; i++)
    {
      const BdJfrConstant *constant = &self->chunk->constants.items[i];

      if (constant->type->kind != BD_JFR_THREAD_STRUCT)
        continue;

      bd_jfr_chunk_unpack (self->chunk, constant, &thread);
      if (is_main (self, &thread))
        {
          decode_thread (self, &thread);
          return;
        }
    }
}
