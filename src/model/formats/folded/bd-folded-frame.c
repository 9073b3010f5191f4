#include "formats/folded/bd-folded.h"

#include "base/bd-tokens.h"
#include "formats/common/bd-native-frame.h"
#include "symbols/names/bd-jit-name.h"
#include "symbols/names/bd-linker-name.h"
#include "symbols/names/bd-name-syntax.h"

/* Takes a mark such as `_[k]` off @text and returns its letter, or 0. */
static char
take_annotation (BdSlice *text)
{
  if (text->len <= 4)
    return 0;

  const char *mark = bd_slice_end (*text) - 4;

  if (mark[0] != '_' || mark[1] != '[' || mark[3] != ']' || strchr ("kijw01", mark[2]) == NULL)
    return 0;

  text->len -= 4;
  return mark[2];
}

gboolean
bd_folded_frame_split_source (BdSlice text, BdSlice *name, BdSlice *file, guint32 *line)
{
  const char *dash = bd_slice_find (text, " - ");
  BdJitName parts;

  *name = text;
  if (bd_name_drop_group (name, '(', ')', file))
    {
      if (!bd_name_drop_suffix (name, " "))
        return FALSE;
    }
  else if (dash != NULL)
    {
      *name = bd_slice_between (text.data, dash);
      *file = bd_slice_between (dash + strlen (" - "), bd_slice_end (text));
    }
  else
    return FALSE;

  if (bd_jit_name_is_regexp (text) || bd_jit_name_split (text, &parts))
    return FALSE;

  return bd_tokens_take_last_number (file, line) || bd_slice_has_suffix (*file, ".py");
}

/* Takes the module off DTrace's "libc.so.1`read". */
static BdLibraryIndex
take_dtrace_module (BdBuilder *builder, BdSlice *text)
{
  const char *tick = memchr (text->data, '`', text->len);

  if (tick == NULL || tick == text->data || !(g_ascii_isalpha (tick[1]) || tick[1] == '_'))
    return 0;

  BdSlice name = bd_slice_between (text->data, tick);

  if (memchr (name.data, ' ', name.len) != NULL || memchr (name.data, ':', name.len) != NULL)
    return 0;

  *text = bd_slice_between (tick + 1, bd_slice_end (*text));
  return bd_builder_add_library (builder,
                                 &(BdLibrary){ .name = bd_builder_add_slice (builder, name) });
}

/* Takes the module off bcc's `read+0x16 [libc.so.6]`. The offset tells it from a remark. */
static BdLibraryIndex
take_bcc_module (BdBuilder *builder, BdSlice *text)
{
  BdSlice symbol = *text;
  BdSlice module;

  if (!bd_name_drop_group (&symbol, '[', ']', &module) || !bd_name_drop_suffix (&symbol, " ") ||
      bd_linker_name_strip_offset (symbol).len == symbol.len)
    return 0;

  *text = symbol;
  return bd_symbol_frame_add_module (builder, module);
}

void
bd_folded_frame_parse (BdBuilder *builder, BdSlice text, BdIndexColumn *frames)
{
  char annotation = take_annotation (&text);
  BdFrame frame = { .inline_depth = annotation == 'i' };
  BdSlice name, file;

  if (bd_folded_frame_split_source (text, &name, &file, &frame.line))
    {
      BdFunction function = { .name = bd_builder_add_slice (builder, name) };

      function.file = bd_builder_add_slice (builder, file);
      frame.function = bd_builder_add_function (builder, &function);
      bd_column_append (bd_builder_get_allocator (builder), frames,
                        bd_builder_add_frame (builder, &frame));
      return;
    }

  BdSymbolSite site = {
    .library = take_bcc_module (builder, &text),
    .is_kernel = annotation == 'k',
    .inline_depth = frame.inline_depth,
  };

  if (site.library == 0)
    site.library = take_dtrace_module (builder, &text);

  bd_symbol_frame_add_all (builder, text, &site, frames);
}
