#include "symbols/elf/bd-prefetch.h"

#include "base/bd-parallel.h"
#include "symbols/elf/bd-elf-source.h"
#include "symbols/jit/bd-runtime-code.h"

typedef struct
{
  BdSymbolSearch *search;
  GStringChunk *strings;
  BdLibraryId id;
} Request;

static void
open_library (gpointer data, gpointer unused)
{
  g_autofree Request *request = data;
  BdLibraryKind kind = bd_library_id_get_kind (&request->id);

  if (kind == BD_LIBRARY_ELF || kind == BD_LIBRARY_ELF_OR_MACHO)
    bd_elf_source_get (request->search, &request->id, NULL);
  bd_symbol_search_unref (request->search);
  g_string_chunk_free (request->strings);
}

static gpointer
create_pool (gpointer unused)
{
  return g_thread_pool_new (open_library, NULL, 1, FALSE, NULL);
}

static const char *
copy_string (GStringChunk *strings, const BdBuilder *builder, BdStringId id)
{
  return g_string_chunk_insert (strings, bd_builder_get_string (builder, id).data);
}

/* Formats that come with their names have no build ids, as a rule. */
static void
library_added_cb (const BdBuilder *builder, const BdLibrary *library, gpointer search)
{
  static GOnce pool = G_ONCE_INIT;

  if (library->build_id == 0 ||
      bd_slice_is (bd_builder_get_string (builder, library->debug_name), BD_KERNEL_LIBRARY_NAME))
    return;

  GStringChunk *strings = g_string_chunk_new (512);
  BdLibraryId id = {
    .name = copy_string (strings, builder, library->name),
    .path = copy_string (strings, builder, library->path),
    .debug_name = copy_string (strings, builder, library->debug_name),
    .debug_path = copy_string (strings, builder, library->debug_path),
    .build_id = copy_string (strings, builder, library->build_id),
    .breakpad_id = copy_string (strings, builder, library->breakpad_id),
  };
  Request request = { bd_symbol_search_ref (search), strings, bd_library_id_normalize (&id) };

  g_thread_pool_push (g_once (&pool, create_pool, NULL), g_memdup2 (&request, sizeof request),
                      NULL);
}

void
bd_prefetch_symbols (BdSymbolSearch *search, BdBuilder *builder)
{
  /* Nothing is downloaded on a guess. */
  if (search->flags == BD_SYMBOL_SEARCH_PREFETCH && bd_parallel_get_n_threads () > 1)
    bd_builder_watch_libraries (builder, library_added_cb, search);
}
