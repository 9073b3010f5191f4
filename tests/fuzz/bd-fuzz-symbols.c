#include "bd-fuzz.h"

#include "formats/perf-data/bd-jitdump.h"
#include "symbols/bd-sidecar.h"
#include "symbols/breakpad/bd-breakpad.h"
#include "symbols/jit/bd-runtime-code.h"
#include "symbols/source-map/bd-map-fit.h"

#define BREAKPAD_ID "0123456789ABCDEF0123456789ABCDEF0"
#define JIT_PID 7

static const BdLibraryId library = { "libx.so", "", "libx.so", "", "", BREAKPAD_ID };

static const guint64 addresses[] = {
  0, 0x10, 0x1000, 0x1008, 0x1010, 0x1024, 0x2000, G_MAXUINT32, 0xffffffff81000010, G_MAXUINT64,
};

/* The model opens each file that a profile names through one of three functions, and the linker
 * sends its calls to those below. So no target opens a file: each holds these bytes, or is absent.
 */
static GBytes *served;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int
__wrap_bd_symbol_file_open (const BdSymbolFile *self, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "absent");
  return -1;
}

BdInput *
__wrap_bd_symbol_file_read (const BdSymbolFile *self, GCancellable *cancellable, GError **error)
{
  if (served != NULL)
    return bd_input_new (bd_byte_source_new_for_bytes (served),
                         &(BdInputOptions){ .window_bytes = 256 });

  __wrap_bd_symbol_file_open (self, error);
  return NULL;
}

GBytes *
__wrap_bd_symbol_file_map (const BdSymbolFile *self, BdSlice *text, GError **error)
{
  if (served == NULL || g_bytes_get_size (served) == 0)
    {
      __wrap_bd_symbol_file_open (self, error);
      return NULL;
    }

  text->data = g_bytes_get_data (served, &text->len);
  return g_bytes_ref (served);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

typedef void (*LookUpFunc) (BdSymbolSearch *search, BdLookup *lookup);

/* Returns whether any address got a name. */
static gboolean
look_up (GBytes *bytes, LookUpFunc func)
{
  g_autoptr (BdSymbolSearch) search = bd_symbol_search_new_for_profile (NULL, "profile.json");
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (BdLookup) lookup = { 0 };

  g_assert_true (bd_lookup_init (&lookup, addresses, G_N_ELEMENTS (addresses), &allocator));
  served = bytes;
  func (search, &lookup);
  served = NULL;

  for (guint32 i = 0; i < lookup.n_addresses; i++)
    g_assert_cmpuint (lookup.runs[i].first + lookup.runs[i].n_frames, <=, lookup.frames.len);

  return lookup.frames.len > 0;
}

static void
look_up_in_breakpad (BdSymbolSearch *search, BdLookup *lookup)
{
  bd_symbol_file_unref (bd_breakpad_look_up (search, &library, lookup));
}

gboolean
bd_fuzz_parse_breakpad (GBytes *bytes)
{
  return look_up (bytes, look_up_in_breakpad);
}

static void
look_up_in_kallsyms (BdSymbolSearch *search, BdLookup *lookup)
{
  g_autofree BdKernelAnchor *anchor = g_malloc (sizeof *anchor + sizeof "_text");

  anchor->address = 0xffffffff81000000;
  memcpy (anchor->symbol, "_text", sizeof "_text");

  g_autoptr (BdSymbolFile) file = bd_kallsyms_look_up (search, &library, NULL, anchor, lookup);

  g_assert_true (file != NULL || lookup->frames.len == 0);
}

gboolean
bd_fuzz_parse_kallsyms (GBytes *bytes)
{
  return look_up (bytes, look_up_in_kallsyms);
}

static void
look_up_in_perf_map (BdSymbolSearch *search, BdLookup *lookup)
{
  BdLibraryId library = bd_library_id_normalize (&(BdLibraryId){ .path = "perf-7.map" });
  g_autoptr (BdSymbolFile) file = bd_perf_map_look_up (search, &library, lookup);

  g_assert_true (file != NULL || lookup->frames.len == 0);
}

gboolean
bd_fuzz_parse_perf_map (GBytes *bytes)
{
  return look_up (bytes, look_up_in_perf_map);
}

static void
look_up_in_sidecar (BdSymbolSearch *search, BdLookup *lookup)
{
  bd_symbol_file_unref (bd_sidecar_look_up (search, &library, lookup));
}

gboolean
bd_fuzz_parse_sidecar (GBytes *bytes)
{
  return look_up (bytes, look_up_in_sidecar);
}

static void
look_up_in_jitdump (BdSymbolSearch *search, BdLookup *lookup)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (BdMappings) mappings = bd_mappings_new (lookup->allocator);
  BdMapping mapping = {
    .pid = JIT_PID,
    .name = bd_builder_add_string (builder, "jit-7.dump"),
  };

  bd_jitdump_load (&mapping, &(BdEvidence){ 0 }, BD_CLOCK_MONOTONIC, search, builder, mappings);
  bd_mappings_seal (mappings);

  BdEpoch epoch = bd_mappings_find_epoch (mappings, JIT_PID, 1000000);

  for (guint32 i = 0; i < lookup->n_addresses; i++)
    {
      const BdMapping *load = bd_mappings_find_jit (mappings, epoch, addresses[i]);

      if (load != NULL)
        bd_lookup_add_name (lookup, i, bd_builder_get_string (builder, load->name));
    }
}

gboolean
bd_fuzz_parse_jitdump (GBytes *bytes)
{
  return look_up (bytes, look_up_in_jitdump);
}

gboolean
bd_fuzz_parse_source_map (GBytes *bytes)
{
  g_autoptr (BdInput) input =
      bd_input_new (bd_byte_source_new_for_bytes (bytes), &(BdInputOptions){ .window_bytes = 256 });
  g_autoptr (BdSourceMap) map = bd_source_map_read (input, NULL);
  g_auto (BdAllocator) allocator = { 0 };
  static const char *const names[] = { "", "f", "Us/parse" };

  for (guint32 i = 0; map != NULL && i < 3 * 40; i++)
    {
      BdGeneratedFunction function = { names[i % G_N_ELEMENTS (names)], { i / 40, i % 40 } };
      g_autoptr (BdMapFit) fit =
          bd_map_fit_new (map, &function, 1, bd_slice_from_string ("function f(a){}"), &allocator);

      if (fit->origins.len > 0 && fit->origins.items->fit >= BD_FIT_OPEN)
        bd_map_fit_find_line (fit, fit->origins.items, 1, i % 2);
    }

  return map != NULL;
}
