#include "symbols/names/bd-demangle.h"

/* Keeps libiberty's header from declaring basename() in conflict with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

#include "symbols/names/bd-jvm-name.h"
#include "symbols/names/bd-linker-name.h"
#include "symbols/names/bd-rust-name.h"

/* Back references let a short symbol stand for gigabytes of text. */
#define MAX_NAME_BYTES (64 << 10)

typedef int (*DemangleFunc) (const char *symbol, int options, demangle_callbackref, void *data);

typedef struct
{
  GString *text;
  jmp_buf too_long;
} Sink;

static void
append (const char *piece, size_t size, void *data)
{
  Sink *sink = data;

  /* libiberty has no other way to be stopped. */
  if (sink->text->len + size > MAX_NAME_BYTES)
    longjmp (sink->too_long, 1);

  g_string_append_len (sink->text, piece, (gssize) size);
}

static gboolean
try_demangler (DemangleFunc demangle, const char *symbol, GString *text)
{
  Sink sink = { g_string_truncate (text, 0) };

  if (setjmp (sink.too_long) != 0)
    return FALSE;

  return demangle (symbol, DMGL_ANSI, append, &sink) != 0 && text->len > 0;
}

static char *
demangle_other (BdSlice symbol)
{
  BdSlice name = bd_linker_name_strip_offset (symbol);
  char *java = bd_jvm_name_demangle (name);

  return java != NULL ? java : bd_rust_name_unescape (bd_linker_name_strip_suffixes (name));
}

char *
bd_demangle (BdSlice symbol)
{
  /* Mach-O puts one more underscore before every symbol. */
  if (bd_slice_has_prefix (symbol, "__Z") || bd_slice_has_prefix (symbol, "__R"))
    symbol = (BdSlice){ symbol.data + 1, symbol.len - 1 };
  if (!bd_slice_has_prefix (symbol, "_Z") && !bd_slice_has_prefix (symbol, "_R"))
    return demangle_other (symbol);

  g_autofree char *mangled = bd_slice_dup (symbol);
  g_autoptr (GString) text = g_string_new (NULL);
  char *llvm_suffix = strstr (mangled, ".llvm.");

  if (llvm_suffix != NULL)
    *llvm_suffix = '\0';
  mangled[strcspn (mangled, "@+")] = '\0';

  /* A legacy Rust symbol is valid C++ too, so Rust goes first. */
  if (!try_demangler (rust_demangle_callback, mangled, text) &&
      !try_demangler (cplus_demangle_v3_callback, mangled, text))
    return NULL;

  if (bd_slice_has_suffix (symbol, "@plt"))
    g_string_append (text, "@plt");

  return g_string_free (g_steal_pointer (&text), FALSE);
}
