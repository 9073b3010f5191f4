#include "symbols/names/bd-demangle.h"

/* Keeps libiberty's header from declaring basename() in conflict with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

#include "base/bd-tokens.h"
#include "symbols/names/bd-jvm-name.h"
#include "symbols/names/bd-linker-name.h"
#include "symbols/names/bd-msvc-name.h"
#include "symbols/names/bd-name-syntax.h"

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

gboolean
bd_drop_rust_hash (BdSlice *name)
{
  return bd_name_drop_hex (name, "::h", 16);
}

/* Reads what follows a `$`, with the closing one. Returns 0 if that is no escape. */
static gunichar
take_escape (BdSlice *text)
{
  static const struct
  {
    const char *code;
    gunichar character;
  } named[] = {
    { "LT$", '<' }, { "GT$", '>' }, { "LP$", '(' }, { "RP$", ')' },
    { "RF$", '&' }, { "BP$", '*' }, { "SP$", '@' }, { "C$", ',' },
  };
  guint64 code;

  for (gsize i = 0; i < G_N_ELEMENTS (named); i++)
    if (bd_tokens_skip (text, named[i].code))
      return named[i].character;

  if (!bd_tokens_skip (text, "u") || !bd_name_has_char (*text, '$') ||
      !bd_tokens_parse_hex (bd_tokens_take_until (text, '$'), &code) || code > G_MAXUINT32)
    return 0;

  return g_unichar_isprint ((gunichar) code) ? (gunichar) code : 0;
}

/* Rust's legacy symbols (rustc's `legacy.rs`) are valid C++ symbols, so a tool that knows only C++
 * undoes half of the mangling, and gives `ring::Ring$LT$T$GT$::push::h0123456789abcdef`. This
 * returns `ring::Ring<T>::push` for that, and NULL for a @name that has no escapes or is not Rust.
 */
static char *
unescape_rust (BdSlice name)
{
  gboolean is_rust = bd_drop_rust_hash (&name);
  BdSlice rest = name;

  if (!bd_name_has_char (name, '$') && !(is_rust && bd_slice_find (name, "..") != NULL))
    return NULL;
  if (bd_name_take_word (&rest, ".:").len < name.len)
    return NULL;

  g_autoptr (GString) text = g_string_sized_new (name.len);

  for (rest = name; rest.len > 0;)
    {
      gboolean starts_part = rest.data == name.data || rest.data[-1] == ':';

      /* A part that would start with `$` is given an underscore. */
      if ((starts_part && bd_tokens_skip (&rest, "_$")) || bd_tokens_skip (&rest, "$"))
        {
          gunichar character = take_escape (&rest);

          if (character == 0)
            return NULL;

          /* `$C$` alone proves nothing: it is also Java's inner class C. */
          is_rust |= character != ',';
          g_string_append_unichar (text, character);
        }
      else if (bd_tokens_skip (&rest, ".."))
        g_string_append (text, "::");
      else
        {
          g_string_append_c (text, rest.data[0]);
          rest = (BdSlice){ rest.data + 1, rest.len - 1 };
        }
    }

  return is_rust && strstr (text->str, "::") != NULL
             ? g_string_free (g_steal_pointer (&text), FALSE)
             : NULL;
}

static char *
demangle_other (BdSlice symbol)
{
  BdSlice name = bd_linker_name_strip_offset (symbol);
  char *java = bd_jvm_name_demangle (name);

  return java != NULL ? java : unescape_rust (bd_linker_name_strip_suffixes (name));
}

char *
bd_demangle (BdSlice symbol)
{
  if (bd_slice_has_prefix (symbol, "?"))
    return bd_msvc_name_demangle (symbol);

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
