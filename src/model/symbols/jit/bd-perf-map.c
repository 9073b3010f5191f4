#include "base/bd-tokens.h"
#include "symbols/bd-trust.h"
#include "symbols/jit/bd-runtime-code.h"

#define PERF_MAP_PREFIX "/tmp/perf-"

BdLibraryIndex
bd_runtime_code_add_jit (BdBuilder *builder, guint32 pid, BdStringId evidence)
{
  g_autofree char *path = g_strdup_printf (PERF_MAP_PREFIX "%u.map", pid);
  BdLibrary library = { .name = bd_builder_add_string (builder, BD_JIT_LIBRARY_NAME),
                        .evidence = evidence };

  library.path = bd_builder_add_string (builder, path);
  return bd_builder_add_library (builder, &library);
}

/* The process may still be writing, so a last line without its end is left out. */
static void
read_map (BdSlice text, BdLookup *lookup)
{
  g_autofree BdSlice *names = bd_allocator_new0 (lookup->allocator, BdSlice, lookup->n_addresses);

  while (text.len > 0 && !bd_slice_has_suffix (text, "\n"))
    text.len--;

  while (names != NULL && text.len > 0)
    {
      BdSlice line = bd_tokens_take_line (&text);
      guint64 start, size;

      if (bd_tokens_take_hex (&line, &start) && bd_tokens_take_hex (&line, &size))
        for (guint32 i = bd_lookup_find_first (lookup, start);
             i < lookup->n_addresses && lookup->addresses[i] - start < size; i++)
          names[i] = bd_slice_trim (line);
    }

  for (guint32 i = 0; names != NULL && i < lookup->n_addresses; i++)
    bd_lookup_add_name (lookup, i, names[i]);
}

BdSymbolFile *
bd_perf_map_look_up (BdSymbolSearch *search, const BdLibraryId *id, BdLookup *lookup)
{
  BdEvidence evidence = bd_evidence_parse (id->evidence);
  guint64 pid = g_str_has_prefix (id->path, PERF_MAP_PREFIX)
                    ? g_ascii_strtoull (id->path + strlen (PERF_MAP_PREFIX), NULL, 10)
                    : 0;
  g_autoptr (GPtrArray) files =
      bd_trust_list_jit_files (search, &evidence, (guint32) pid, id->path, &lookup->refusal);

  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (GError) error = NULL;
      BdSlice text;
      g_autoptr (GBytes) bytes = bd_symbol_file_map (files->pdata[i], &text, &error);

      if (bytes != NULL)
        {
          read_map (text, lookup);
          return g_ptr_array_steal_index (files, i);
        }

      bd_refusal_add_error (&lookup->refusal, files->pdata[i], error);
    }

  return NULL;
}
