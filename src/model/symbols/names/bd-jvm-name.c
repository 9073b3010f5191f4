#include "symbols/names/bd-jvm-name.h"

#include "base/bd-tokens.h"
#include "symbols/names/bd-linker-name.h"
#include "symbols/names/bd-name-syntax.h"

/* The names of hidden classes end in `/0x1f` or `+0x1f`, and those of Kotlin's methods in `-impl`.
 */
#define CLASS_CHARS "./+"
#define METHOD_CHARS "-"

static gboolean
is_primitive (BdSlice type)
{
  static const char *const primitives[] = { "boolean", "byte", "char",  "double", "float",
                                            "int",     "long", "short", "void",   NULL };

  return bd_name_is_one_of (type, primitives);
}

/* Returns @type without the brackets of an array, or the empty slice if it is no type. */
static BdSlice
get_element_type (BdSlice type)
{
  BdSlice element = bd_name_take_word (&type, CLASS_CHARS);

  while (bd_tokens_skip (&type, "[]"))
    continue;
  if (type.len > 0 || element.len == 0)
    return BD_SLICE_EMPTY;

  return is_primitive (element) || g_ascii_isupper (element.data[0]) ||
                 (g_ascii_islower (element.data[0]) && bd_name_has_char (element, '.'))
             ? element
             : BD_SLICE_EMPTY;
}

static gboolean
are_types (BdSlice list)
{
  while (list.len > 0)
    if (get_element_type (bd_slice_trim (bd_tokens_take_until (&list, ','))).len == 0)
      return FALSE;

  return TRUE;
}

/* Packages are in lower case and classes are not, whereas Swift's modules start in upper case. */
static gboolean
has_package (BdSlice name)
{
  for (gsize i = 1; i + 1 < name.len && g_ascii_islower (name.data[0]); i++)
    if (name.data[i] == '.' && g_ascii_isupper (name.data[i + 1]))
      return memchr (name.data + i + 1, '.', name.len - i - 1) != NULL;

  return FALSE;
}

gboolean
bd_jvm_name_drop_signature (BdSlice *text)
{
  BdSlice name = *text;
  BdSlice parameters;

  if (!bd_name_drop_group (&name, '(', ')', &parameters) || !are_types (parameters))
    return FALSE;

  BdSlice type = bd_name_has_char (name, ' ') ? bd_tokens_take (&name) : BD_SLICE_EMPTY;
  BdSlice element = get_element_type (type);
  BdSlice rest = name;

  bd_name_take_word (&rest, CLASS_CHARS METHOD_CHARS);
  if (!bd_name_has_char (name, '.') || bd_slice_has_suffix (name, ".") ||
      element.len < MIN (type.len, 1) ||
      (rest.len > 0 && !bd_slice_is (rest, "<init>") && !bd_slice_is (rest, "<clinit>")))
    return FALSE;

  /* perf leaves the return type out. A class without a package may be a verb: "Draw App.view()". */
  gboolean is_sure = type.len == 0 ? has_package (name)
                                   : is_primitive (element) || bd_name_has_char (element, '.') ||
                                         element.len < type.len || parameters.len > 0;

  if (is_sure)
    *text = name;

  return is_sure;
}

static gboolean
skip_class_signature (BdSlice *text)
{
  BdSlice rest = *text;

  if (!bd_tokens_skip (&rest, "L") || bd_name_take_word (&rest, CLASS_CHARS).len == 0 ||
      !bd_tokens_skip (&rest, ";"))
    return FALSE;

  *text = rest;
  return TRUE;
}

/* See "Descriptors" in chapter 4 of the JVM's specification. */
static gboolean
skip_type_descriptor (BdSlice *text)
{
  while (bd_tokens_skip (text, "["))
    continue;
  if (text->len == 0 || !bd_name_has_char (bd_slice_from_string ("BCDFIJSZV"), text->data[0]))
    return skip_class_signature (text);

  *text = (BdSlice){ text->data + 1, text->len - 1 };
  return TRUE;
}

static gboolean
skip_method_descriptor (BdSlice *text)
{
  BdSlice rest = *text;

  if (!bd_tokens_skip (&rest, "("))
    return FALSE;

  while (!bd_tokens_skip (&rest, ")"))
    if (!skip_type_descriptor (&rest))
      return FALSE;
  if (!skip_type_descriptor (&rest))
    return FALSE;

  *text = rest;
  return TRUE;
}

static BdSlice
take_method_name (BdSlice *text)
{
  const char *start = text->data;

  if (!bd_tokens_skip (text, "<init>") && !bd_tokens_skip (text, "<clinit>"))
    bd_name_take_word (text, METHOD_CHARS);

  /* The last hyphen may start an arrow. */
  if (text->data > start && text->data[-1] == '-')
    *text = (BdSlice){ text->data - 1, text->len + 1 };

  return bd_slice_between (start, text->data);
}

/* perf-map-agent's `sourcepos` adds `(Cart.java:12)`. */
static void
skip_source_position (BdSlice *text)
{
  BdSlice rest = *text;

  if (bd_tokens_skip (&rest, "(") && bd_name_take_word (&rest, ".:-").len > 0 &&
      bd_tokens_skip (&rest, ")"))
    *text = rest;
}

/* Consumes one method in the form of either agent. After a failure @text is of no use. */
static gboolean
skip_method (BdSlice *text)
{
  BdSlice rest = *text;
  gboolean is_signature = skip_class_signature (text);
  BdSlice class = is_signature ? bd_slice_between (rest.data, text->data)
                               : bd_name_take_word (text, CLASS_CHARS);
  gboolean is_qualified = bd_name_has_char (class, '/') || bd_name_has_char (class, '.');

  /* stackcollapse-perf.pl turns the semicolon into a colon, and early agents wrote a dot. */
  gboolean has_colons = bd_tokens_skip (text, ":::") || bd_tokens_skip (text, "::");
  gboolean has_dot = !has_colons && is_signature && is_qualified && bd_tokens_skip (text, ".");
  BdSlice method = take_method_name (text);
  gboolean has_descriptor = skip_method_descriptor (text);

  skip_source_position (text);
  if (class.len == 0 || method.len == 0 || bd_slice_has_prefix (*text, "::"))
    return FALSE;

  /* `State::Idle->State::Busy` is a label. */
  return has_colons ? is_signature || is_qualified || !g_ascii_isupper (method.data[0])
                    : has_dot || (is_signature && has_descriptor);
}

char *
bd_jvm_name_demangle (BdSlice symbol)
{
  BdSlice rest = symbol;

  if (!skip_class_signature (&rest))
    return NULL;

  BdSlice class = bd_slice_between (symbol.data + 1, rest.data - 1);
  BdSlice method = take_method_name (&rest);

  if (method.len == 0 || !skip_method_descriptor (&rest) || rest.len > 0)
    return NULL;

  g_autofree char *dotted = g_strdelimit (bd_slice_dup (class), "/", '.');
  g_autofree char *name = bd_slice_dup (method);

  return g_strconcat (dotted, ".", name, NULL);
}

gsize
bd_jvm_name_measure (BdSlice text)
{
  BdSlice rest = text;
  gsize len = 0;

  /* With `unfold`, perf-map-agent writes "inlined in outermost". */
  while (skip_method (&rest))
    {
      len = text.len - rest.len;
      if (!bd_tokens_skip (&rest, "->") && !bd_tokens_skip (&rest, " in "))
        break;
    }

  return len;
}

guint32
bd_jvm_name_count_inlined (BdSlice symbol)
{
  guint32 n_methods = 0;

  if (bd_slice_find (symbol, "->") == NULL)
    return 1;

  symbol = bd_linker_name_strip_offset (symbol);
  do
    {
      if (!skip_method (&symbol))
        return 1;
      n_methods++;
    }
  while (bd_tokens_skip (&symbol, "->"));

  return symbol.len == 0 ? n_methods : 1;
}

BdSlice
bd_jvm_name_take_inlined (BdSlice *symbol, guint32 n_left)
{
  const char *end = n_left > 1 ? bd_slice_find (*symbol, "->") : bd_slice_end (*symbol);
  BdSlice method = bd_slice_between (symbol->data, end);

  *symbol = bd_slice_between (end, bd_slice_end (*symbol));
  bd_tokens_skip (symbol, "->");
  return method;
}

/* The JVM appends an address, a hash or both to the name of a hidden class. No part of a name that
 * javac accepts starts with a digit.
 */
static BdSlice
drop_hidden_suffixes (BdSlice name)
{
  for (const char *pos = name.data; pos + 1 < bd_slice_end (name); pos++)
    if ((*pos == '/' || *pos == '.' || *pos == '+') && g_ascii_isdigit (pos[1]))
      {
        BdSlice rest = bd_slice_between (pos + 1, bd_slice_end (name));
        gsize n_digits = 0;

        while (n_digits < rest.len && g_ascii_isdigit (rest.data[n_digits]))
          n_digits++;
        if (n_digits == rest.len || bd_slice_has_prefix (rest, "0x"))
          name = bd_slice_between (name.data, pos);
      }

  const char *lambda = bd_slice_find (name, "$$Lambda$");

  return lambda != NULL ? bd_slice_between (name.data, lambda + strlen ("$$Lambda")) : name;
}

char *
bd_jvm_name_spell_class (BdSlice name)
{
  static const char letters[] = "BCDFIJSZ";
  static const char *const primitives[] = { "byte", "char", "double", "float",
                                            "int",  "long", "short",  "boolean" };
  guint n_dimensions = 0;

  while (bd_tokens_skip (&name, "["))
    n_dimensions++;

  const char *letter = name.len == 1 ? memchr (letters, name.data[0], strlen (letters)) : NULL;

  if (n_dimensions > 0 && letter != NULL)
    name = bd_slice_from_string (primitives[letter - letters]);
  else if (n_dimensions > 0 && bd_slice_has_suffix (name, ";") && bd_tokens_skip (&name, "L"))
    name.len--;
  name = drop_hidden_suffixes (name);

  GString *text = g_string_new_len (name.data, (gssize) name.len);

  g_strdelimit (text->str, "/", '.');
  while (n_dimensions-- > 0)
    g_string_append (text, "[]");

  return g_string_free (text, FALSE);
}
