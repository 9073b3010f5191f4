#include "base/bd-utf8.h"
#include "symbols/names/bd-linker-name.h"
#include "symbols/names/bd-name-syntax.h"
#include "symbols/names/bd-symbol-name.h"

#define ELLIPSIS "…"

/* Replaces each outermost list of template arguments with @replacement. Angles that open a scope,
 * as in Rust's `<Vec as Drop>::drop`, hold no arguments.
 */
static char *
replace_template_arguments (const char *name, const char *replacement)
{
  GString *result = g_string_new (NULL);
  BdNameWalk walk = { .text = bd_slice_from_string (name) };
  gsize hidden_from = 0; /* the depth of the list being left out, or 0 */

  while (walk.pos < walk.text.len)
    {
      gsize start = walk.pos;
      gsize angles = walk.angles;

      bd_name_walk_step (&walk);
      if (hidden_from == 0 && walk.angles > angles && start > 0 &&
          bd_name_is_word_char (name[start - 1]))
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
  for (BdNameWalk walk = { .text = bd_slice_from_string (name) }; walk.pos < walk.text.len;
       bd_name_walk_step (&walk))
    {
      const char *rest = name + walk.pos;

      if (!bd_name_walk_is_outermost (&walk))
        continue;
      if (rest[0] == ' ' || bd_name_walk_is_at_operator (&walk))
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
      bd_linker_name_is_library (bd_slice_from_string (name)) || separator[1] == '\0' ||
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
