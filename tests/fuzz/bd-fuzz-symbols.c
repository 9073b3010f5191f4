#include "bd-fuzz.h"

#include "formats/perf-data/bd-jitdump.h"
#include "symbols/bd-sidecar.h"
#include "symbols/breakpad/bd-breakpad.h"
#include "symbols/jit/bd-runtime-code.h"
#include "symbols/macho/bd-macho.h"
#include "symbols/names/bd-msvc-name.h"
#include "symbols/pdb/bd-pdb.h"
#include "symbols/source-map/bd-map-fit.h"

#define BREAKPAD_ID "0123456789ABCDEF0123456789ABCDEF0"
#define JIT_PID 7
#define N_DENSE_ADDRESSES 128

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

static BdSlice
get_content (GBytes *bytes)
{
  return g_bytes_get_size (bytes) > 0
             ? (BdSlice){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) }
             : BD_SLICE_EMPTY;
}

/* Asks for the addresses where small images have their code. Returns whether any got a name. */
static gboolean
look_up_in_image (BdLookupFunc func, gpointer image)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (BdLookup) lookup = { 0 };
  guint64 dense[N_DENSE_ADDRESSES];

  for (guint64 i = 0; i < N_DENSE_ADDRESSES; i++)
    dense[i] =
        i < N_DENSE_ADDRESSES / 2 ? 0x300 + 13 * i : 0x1000 + 13 * (i - N_DENSE_ADDRESSES / 2);
  dense[N_DENSE_ADDRESSES - 1] = G_MAXUINT64;

  g_assert_true (bd_lookup_init (&lookup, dense, N_DENSE_ADDRESSES, &allocator));
  func (&lookup, image);

  for (guint32 i = 0; i < lookup.frames.len; i++)
    g_assert_cmpuint (lookup.frames.items[i].name, <, bd_interner_get_size (&lookup.strings));
  for (guint32 i = 0; i < lookup.n_addresses; i++)
    g_assert_cmpuint (lookup.runs[i].first + lookup.runs[i].n_frames, <=, lookup.frames.len);

  return lookup.frames.len > 0;
}

static void
look_up_in_pdb (BdLookup *lookup, gpointer pdb)
{
  bd_pdb_look_up (pdb, lookup, NULL);
}

gboolean
bd_fuzz_parse_pdb (GBytes *bytes)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdPdb) pdb = bd_pdb_open (get_content (bytes), &error);

  g_assert_true ((pdb == NULL) == (error != NULL));
  return pdb != NULL && look_up_in_image (look_up_in_pdb, pdb);
}

static void
look_up_in_macho (BdLookup *lookup, gpointer image)
{
  BdMacho *macho = image;

  if (macho->has_dwarf)
    bd_macho_begin_dwarf (macho, NULL);
  bd_macho_look_up (macho, lookup);
}

gboolean
bd_fuzz_parse_macho (GBytes *bytes)
{
  BdSlice images[BD_MACHO_MAX_IMAGES];
  guint n_images = bd_macho_list_images (get_content (bytes), images, NULL);
  gboolean has_names = FALSE;

  for (guint i = 0; i < n_images; i++)
    {
      g_autoptr (BdMacho) macho = bd_macho_open (images[i], NULL);

      has_names |= macho != NULL && look_up_in_image (look_up_in_macho, macho);
    }

  return has_names;
}

gboolean
bd_fuzz_parse_msvc_name (GBytes *bytes)
{
  g_autofree char *name = bd_msvc_name_demangle (get_content (bytes));

  return name != NULL;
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
