#include "formats/v8/bd-v8-tree.h"

#include "profile/bd-scripts.h"

/* What the engine was doing when no script ran. The last two are the words of Hermes. */
static const struct
{
  const char *name;
  const char *category;
  BdRole role;
  BdFunctionFlags flags;
} engine_states[] = {
  { "(root)", "Other", BD_ROLE_OTHER, 0 },
  { "(program)", "Other", BD_ROLE_OTHER, 0 },
  { "(idle)", "Idle", BD_ROLE_IDLE, 0 },
  { "(garbage collector)", "GC", BD_ROLE_GC, BD_FUNCTION_RELEVANT_FOR_JS },
  { "[GC Young Gen]", "GC", BD_ROLE_GC, BD_FUNCTION_RELEVANT_FOR_JS },
  { "[GC Old Gen]", "GC", BD_ROLE_GC, BD_FUNCTION_RELEVANT_FOR_JS },
};

static guint32
read_position (BdJson *json, guint first_line)
{
  gint64 position = bd_json_read_int (json, -1);

  return position >= 0 && position < G_MAXINT32 ? (guint32) position + 1 - first_line : 0;
}

static gboolean
read_has_script (BdJson *json)
{
  BdSlice id = bd_json_read_text (json);

  return id.len > 0 && !bd_slice_is (id, "0") && id.data[0] != '-';
}

void
bd_v8_call_frame_read_member (BdV8CallFrame *self,
                              BdJson *json,
                              BdBuilder *builder,
                              BdSlice key,
                              guint first_line)
{
  if (bd_slice_is (key, "functionName"))
    self->name = bd_builder_add_slice (builder, bd_json_read_string (json));
  else if (bd_slice_is (key, "url"))
    self->url = bd_builder_add_slice (builder, bd_json_read_string (json));
  else if (bd_slice_is (key, "lineNumber"))
    self->line = read_position (json, first_line);
  else if (bd_slice_is (key, "columnNumber"))
    self->column = read_position (json, first_line);
  else if (bd_slice_is (key, "scriptId"))
    self->has_script = read_has_script (json);
  else
    bd_json_skip (json);
}

/* Returns the npm package, the web host or the runtime that a script belongs to, or NULL. */
static char *
dup_library_name (const char *url)
{
  const char *modules = g_strrstr (url, "/node_modules/");

  if (modules != NULL)
    {
      const char *package = modules + strlen ("/node_modules/");
      const char *end = strchrnul (package, '/');

      if (*package == '@' && *end == '/')
        end = strchrnul (end + 1, '/');
      return bd_slice_dup (bd_slice_between (package, end));
    }

  if (g_str_has_prefix (url, "http://") || g_str_has_prefix (url, "https://"))
    {
      const char *host = strchr (url, '/') + 2;

      return g_strndup (host, *host == '[' ? strcspn (host, "/") : strcspn (host, ":/?#"));
    }

  return g_str_has_prefix (url, "node:") ? g_strdup ("node") : NULL;
}

static BdLibraryIndex
add_library (BdBuilder *builder, BdStringId url)
{
  g_autofree char *name = dup_library_name (bd_builder_get_string (builder, url).data);

  if (name == NULL || *name == '\0')
    return 0;

  return bd_builder_add_library (builder,
                                 &(BdLibrary){ .name = bd_builder_add_string (builder, name) });
}

static BdFrameIndex
add_frame (BdBuilder *builder, const BdFunction *function, const char *category, BdRole role)
{
  BdStringId name = bd_builder_add_string (builder, category);

  return bd_builder_add_plain_frame (builder, function,
                                     bd_builder_add_category (builder, name, role));
}

BdFrameIndex
bd_v8_call_frame_add (const BdV8CallFrame *self, BdBuilder *builder)
{
  if (self->url != 0 || self->has_script)
    {
      BdFunction function = {
        .name = self->name,
        .file = self->url,
        .library = add_library (builder, self->url),
        .line = self->line,
        .column = self->line != 0 ? self->column : 0,
        .flags = BD_FUNCTION_JS,
      };

      return add_frame (builder, &function, "JavaScript", BD_ROLE_SCRIPT);
    }

  BdSlice name = bd_builder_get_string (builder, self->name);

  for (gsize i = 0; i < G_N_ELEMENTS (engine_states); i++)
    if (bd_slice_is (name, engine_states[i].name))
      return add_frame (builder,
                        &(BdFunction){ .name = self->name, .flags = engine_states[i].flags },
                        engine_states[i].category, engine_states[i].role);

  if (self->is_foreign)
    return bd_builder_add_plain_frame (builder, &(BdFunction){ .name = self->name }, 0);

  /* A built-in or a function of the embedder, such as querySelector(). */
  return add_frame (builder,
                    &(BdFunction){ .name = self->name, .flags = BD_FUNCTION_RELEVANT_FOR_JS },
                    "Built-in", BD_ROLE_DOM);
}

BdStackIndex
bd_v8_add_position (BdBuilder *builder, BdStackIndex stack, guint32 line, guint32 column)
{
  if (stack == BD_NONE || line == 0)
    return stack;

  BdFrame frame = bd_builder_get_frame (builder, bd_builder_get_stack_frame (builder, stack));

  /* A built-in gets the line of its caller, which is no line of its own. */
  if (bd_builder_get_function (builder, frame.function).file == 0)
    return stack;

  frame.line = line;
  if (column != 0)
    {
      frame.address_kind = BD_ADDRESS_IN_SCRIPT;
      frame.address = bd_script_address (line, column);
    }

  return bd_builder_add_stack (builder, bd_builder_get_stack_parent (builder, stack),
                               bd_builder_add_frame (builder, &frame));
}
