#include "symbols/jit/bd-perf-map.h"

#include "base/bd-tokens.h"
#include "symbols/bd-trust.h"
#include "symbols/jit/bd-runtime-code.h"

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
bd_perf_map_look_up (BdSymbolSearch *search,
                     const BdLibraryId *id,
                     BdLookup *lookup,
                     BdRefusal *refusal)
{
  g_autoptr (GPtrArray) candidates = bd_symbol_search_list_recorded (search, id->path);
  BdEvidence evidence = bd_evidence_parse (id->evidence);
  guint32 pid = bd_runtime_code_get_jit_pid (id->path);

  for (guint i = 0; i < candidates->len; i++)
    {
      BdDoubt doubt =
          bd_trust_check_jit_file (search, &evidence, pid, id->path, candidates->pdata[i]);

      if (doubt != BD_DOUBT_NONE)
        {
          bd_refusal_add_doubt (refusal, candidates->pdata[i], doubt);
          continue;
        }

      g_autoptr (GError) error = NULL;
      BdSlice text;
      g_autoptr (GBytes) bytes = bd_symbol_file_map (candidates->pdata[i], &text, &error);

      if (bytes != NULL)
        {
          read_map (text, lookup);
          return g_ptr_array_steal_index (candidates, i);
        }

      bd_refusal_add_error (refusal, candidates->pdata[i], error);
    }

  return NULL;
}
