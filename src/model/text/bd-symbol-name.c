#include "text/bd-symbol-name.h"

#include "io/bd-utf8.h"

#define ELLIPSIS "…"

static gboolean
is_word_char (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$';
}

static gboolean
drop_suffix (BdSlice *text, const char *suffix)
{
  if (text->len <= strlen (suffix) || !bd_slice_has_suffix (*text, suffix))
    return FALSE;

  text->len -= strlen (suffix);
  return TRUE;
}

/* Drops @lead and a run of at least @min_digits of @digits after it. */
static gboolean
drop_number (BdSlice *text, const char *lead, const char *digits, gsize min_digits)
{
  BdSlice rest = *text;

  while (rest.len > 0 && memchr (digits, rest.data[rest.len - 1], strlen (digits)) != NULL)
    rest.len--;
  if (text->len - rest.len < min_digits || !drop_suffix (&rest, lead))
    return FALSE;

  *text = rest;
  return TRUE;
}

static gboolean
drop_decimal (BdSlice *text, const char *lead)
{
  return drop_number (text, lead, "0123456789", 1);
}

static gboolean
drop_hex (BdSlice *text, const char *lead, gsize min_digits)
{
  return drop_number (text, lead, "0123456789abcdefABCDEF", min_digits);
}

/* Drops a last group such as ` [clone .cold]`, given its start and its closing character. */
static gboolean
drop_group (BdSlice *text, const char *lead, char opener, char closer)
{
  if (text->len == 0 || text->data[text->len - 1] != closer)
    return FALSE;

  const char *open = memrchr (text->data, opener, text->len);

  if (open == NULL || open == text->data ||
      !bd_slice_has_prefix (bd_slice_between (open, bd_slice_end (*text)), lead))
    return FALSE;

  *text = bd_slice_trim (bd_slice_between (text->data, open));
  return TRUE;
}

static gboolean
names_library (BdSlice text)
{
  return bd_slice_has_suffix (text, ".so") || bd_slice_find (text, ".so.") != NULL ||
         bd_slice_has_suffix (text, ".dll") || bd_slice_has_suffix (text, ".exe") ||
         bd_slice_has_suffix (text, ".dylib");
}

BdSlice
bd_symbol_name_strip_offset (BdSlice symbol)
{
  BdSlice rest = symbol;

  if (drop_hex (&rest, "+0x", 1) || drop_hex (&rest, " + 0x", 1))
    return names_library (rest) ? symbol : rest;

  return symbol;
}

/* `memcpy@@GLIBC_2.14` is memcpy, but `memcpy@plt` is code of its own. */
static BdSlice
strip_version (BdSlice symbol)
{
  const char *at = memrchr (symbol.data, '@', symbol.len);

  if (at == NULL || at == symbol.data || at + 1 == bd_slice_end (symbol))
    return symbol;

  BdSlice name = bd_slice_between (symbol.data, at);
  BdSlice version = bd_slice_between (at + 1, bd_slice_end (symbol));

  for (gsize i = 0; i < version.len; i++)
    if (!is_word_char (version.data[i]) && version.data[i] != '.')
      return symbol;

  gboolean is_default_version = drop_suffix (&name, "@");
  gboolean is_numbered = memchr (version.data, '_', version.len) != NULL;

  return g_ascii_isupper (version.data[0]) && (is_default_version || is_numbered) ? name : symbol;
}

static gboolean
drop_clone_suffix (BdSlice *text)
{
  static const char *const numbered[] = {
    ".__uniq.", ".clone.",    ".cold.", ".constprop.",   ".isra.",
    ".llvm.",   ".lto_priv.", ".part.", ".specialized.",
  };

  if (memchr (text->data, '.', text->len) == NULL)
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (numbered); i++)
    if (drop_decimal (text, numbered[i]))
      return TRUE;

  return drop_suffix (text, ".cold") || drop_suffix (text, ".localalias") ||
         drop_group (text, "[clone ", '[', ']') ||
         (bd_slice_find (*text, " (.") != NULL && drop_group (text, "(.", '(', ')'));
}

/* Returns FALSE, and leaves @text alone, unless it ends in an argument list. */
static gboolean
drop_arguments (BdSlice *text)
{
  BdSlice rest = *text;
  gsize depth = 0;

  while (drop_suffix (&rest, "const") || drop_suffix (&rest, "volatile") ||
         drop_suffix (&rest, "noexcept") || drop_suffix (&rest, "&") || drop_suffix (&rest, " "))
    continue;
  if (!bd_slice_has_suffix (rest, ")") || bd_slice_has_suffix (rest, "::operator()") ||
      bd_slice_is (rest, "operator()"))
    return FALSE;

  do
    {
      rest.len--;
      depth += rest.data[rest.len] == ')';
      depth -= rest.data[rest.len] == '(';
    }
  while (depth > 0 && rest.len > 0);

  /* These precede a remark, a Go receiver or the arguments of a returned function pointer. */
  if (rest.len == 0 || (strchr (" .:)", rest.data[rest.len - 1]) != NULL &&
                        !bd_slice_has_suffix (rest, "operator()")))
    return FALSE;

  *text = rest;
  return TRUE;
}

/* Steps through a name and knows how deep in brackets it is. */
typedef struct
{
  BdSlice text;
  gsize pos;
  gsize brackets;
  gsize angles; /* outside other brackets only, where `<` cannot be a comparison */
} Walk;

static gboolean
walk_is_outermost (const Walk *self)
{
  return self->brackets == 0 && self->angles == 0;
}

static BdSlice
walk_get_rest (const Walk *self)
{
  return (BdSlice){ self->text.data + self->pos, self->text.len - self->pos };
}

static gboolean
walk_is_at_operator (const Walk *self)
{
  BdSlice rest = walk_get_rest (self);
  gsize len = strlen ("operator");

  return bd_slice_has_prefix (rest, "operator") && rest.len > len &&
         !is_word_char (rest.data[len]) && rest.data[len] != ':' && rest.data[len] != '.' &&
         (self->pos == 0 || !is_word_char (rest.data[-1]));
}

/* Passes one character, or a whole `operator<<` or `->`, whose angles are no brackets. */
static void
walk_step (Walk *self)
{
  static const char *const angled[] = { "<=>", "<<=", ">>=", "<<", ">>", "<=", ">=", "<", ">" };

  if (walk_is_at_operator (self))
    {
      self->pos += strlen ("operator");
      for (gsize i = 0; i < G_N_ELEMENTS (angled); i++)
        if (bd_slice_has_prefix (walk_get_rest (self), angled[i]))
          {
            self->pos += strlen (angled[i]);
            break;
          }
      return;
    }

  char c = self->text.data[self->pos++];

  if (c == '-' && bd_slice_has_prefix (walk_get_rest (self), ">"))
    self->pos++;
  else if (c == '(' || c == '[' || c == '{' || c == '`')
    self->brackets++;
  else if (self->brackets > 0)
    self->brackets -= c == ')' || c == ']' || c == '}' || (c == '\'' && self->angles == 0);
  else if (c == '<')
    self->angles++;
  else if (c == '>' && self->angles > 0)
    self->angles--;
}

/* Tells a signature's `void run` from prose such as "SELECT count". */
static gboolean
is_typed_name (BdSlice type, BdSlice name)
{
  static const char *const keywords[] = { "bool", "char",  "double", "float",    "int",
                                          "long", "short", "static", "unsigned", "void" };

  if (bd_slice_find (type, "thunk to") != NULL || bd_slice_find (type, "function for") != NULL)
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (keywords); i++)
    if (bd_slice_has_prefix (type, keywords[i]) && !is_word_char (type.data[strlen (keywords[i])]))
      return TRUE;

  return bd_slice_find (name, "::") != NULL || bd_slice_find (name, ".") != NULL ||
         bd_slice_has_suffix (name, ">") || bd_slice_has_prefix (name, "operator");
}

static BdSlice
strip_return_type (BdSlice signature)
{
  gsize start = 0;

  if (memchr (signature.data, ' ', signature.len) == NULL)
    return signature;

  for (Walk walk = { .text = signature }; walk.pos < signature.len; walk_step (&walk))
    {
      BdSlice rest = walk_get_rest (&walk);

      if (!walk_is_outermost (&walk))
        continue;
      if (walk_is_at_operator (&walk))
        break;

      /* The space of `Tree::size() const::{lambda()#1}` lies within the name. */
      if (rest.data[0] == ' ' && !bd_slice_has_prefix (rest, " const::") &&
          !bd_slice_has_prefix (rest, " &"))
        start = walk.pos + 1;
    }

  while (start < signature.len && signature.data[start] == '*')
    start++;

  BdSlice type = { signature.data, start };
  BdSlice name = { signature.data + start, signature.len - start };

  return name.len > 0 && is_typed_name (type, name) ? name : signature;
}

BdSlice
bd_symbol_name_make_bare (BdSlice symbol)
{
  BdSlice name = strip_version (bd_symbol_name_strip_offset (bd_slice_trim (symbol)));

  while (drop_clone_suffix (&name))
    continue;
  drop_hex (&name, "::h", 16);

  if (drop_arguments (&name))
    name = strip_return_type (name);
  drop_group (&name, "[abi:", '[', ']');

  return name;
}

/* Replaces each outermost list of template arguments with @replacement. Angles that open a scope,
 * as in Rust's `<Vec as Drop>::drop`, hold no arguments.
 */
static char *
replace_template_arguments (const char *name, const char *replacement)
{
  GString *result = g_string_new (NULL);
  Walk walk = { .text = bd_slice_from_string (name) };
  gsize hidden_from = 0; /* the depth of the list being left out, or 0 */

  while (walk.pos < walk.text.len)
    {
      gsize start = walk.pos;
      gsize angles = walk.angles;

      walk_step (&walk);
      if (hidden_from == 0 && walk.angles > angles && start > 0 && is_word_char (name[start - 1]))
        {
          hidden_from = walk.angles;
          g_string_append (result, replacement);
        }
      else if (hidden_from == 0)
        g_string_append_len (result, name + start, (gssize) (walk.pos - start));
      else if (walk.angles < hidden_from)
        hidden_from = 0;
    }

  return g_string_free (result, FALSE);
}

/* Such a part says nothing without the scope before it. */
static gboolean
needs_its_scope (const char *part)
{
  return part[0] == '{' || part[0] == '<' || part[0] == '$' || part[0] == '\'' || part[0] == '\0' ||
         g_str_has_prefix (part, "operator()");
}

/* Returns what follows the outermost scope of @name, or NULL if there is none to drop. */
static const char *
skip_scope (const char *name)
{
  for (Walk walk = { .text = bd_slice_from_string (name) }; walk.pos < walk.text.len;
       walk_step (&walk))
    {
      const char *rest = name + walk.pos;

      if (!walk_is_outermost (&walk))
        continue;
      if (rest[0] == ' ' || walk_is_at_operator (&walk))
        break;
      if (g_str_has_prefix (rest, "::"))
        return needs_its_scope (rest + 2) ? NULL : rest + 2;
    }

  return NULL;
}

/* The same for Java, Go and JavaScript, but not for a file name or a phrase. */
static const char *
skip_dotted_scope (const char *name)
{
  static const char *const extensions[] = { ".c", ".cc", ".cpp", ".js", ".mjs", ".py", ".ts" };
  const char *separator = strpbrk (name, "./");

  if (separator == NULL || separator == name || strpbrk (name, " :<[+") != NULL ||
      names_library (bd_slice_from_string (name)) || separator[1] == '\0' ||
      g_ascii_isdigit (separator[1]) ||
      (g_str_has_prefix (separator, ".func") && g_ascii_isdigit (separator[5])))
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
    if (strcmp (separator, extensions[i]) == 0)
      return NULL;

  return separator + 1;
}

static gboolean
fits (const char *text, guint max_chars)
{
  return *bd_utf8_advance (text, max_chars) == '\0';
}

char *
bd_symbol_name_shorten (const char *name, guint max_chars)
{
  /* No real name has more scopes, and the bound keeps the work linear. */
  const guint max_scopes = 64;

  if (fits (name, max_chars))
    return g_strdup (name);

  g_autofree char *elided = replace_template_arguments (name, "<" ELLIPSIS ">");

  if (fits (elided, max_chars))
    return g_steal_pointer (&elided);

  g_autofree char *plain = replace_template_arguments (name, "");
  const char *rest = plain;

  for (guint i = 0; i < max_scopes && !fits (rest, max_chars); i++)
    {
      const char *inner =
          strstr (plain, "::") != NULL ? skip_scope (rest) : skip_dotted_scope (rest);

      if (inner == NULL)
        break;
      rest = inner;
    }

  return g_strdup (rest);
}
