#include "symbols/names/bd-msvc-scope.h"

#include <string.h>

/* Returns the last part of @scope, with its template arguments. */
static const char *
get_own_name (const char *scope)
{
  int depth = 0;

  for (gsize i = strlen (scope); i-- > 1;)
    if (scope[i] == '>' || scope[i] == '<')
      depth += scope[i] == '>' ? 1 : -1;
    else if (depth == 0 && scope[i] == ':' && scope[i - 1] == ':')
      return scope + i + 1;

  return scope;
}

/* Returns the length of the anonymous namespace that @text starts with, or 0. */
static gsize
measure_anonymous (const char *text)
{
  static const char numbered[] = "?A0x";
  static const char hyphenated[] = "`anonymous-namespace'";

  if (strncmp (text, numbered, strlen (numbered)) == 0)
    return strlen (numbered) + strspn (text + strlen (numbered), "0123456789abcdef");

  return strncmp (text, hyphenated, strlen (hyphenated)) == 0 ? strlen (hyphenated) : 0;
}

char *
bd_msvc_scope_qualify (const char *scope, const char *name)
{
  gboolean is_destructor = g_str_equal (name, "{dtor}");
  gboolean is_named_by_class = *scope != '\0' && (is_destructor || g_str_equal (name, "{ctor}"));
  g_autofree char *recorded =
      is_named_by_class
          ? g_strconcat (scope, is_destructor ? "::~" : "::", get_own_name (scope), NULL)
          : g_strconcat (scope, *scope != '\0' ? "::" : "", name, NULL);
  GString *text = g_string_new (NULL);

  for (const char *rest = recorded; *rest != '\0';)
    {
      gsize n_skipped = measure_anonymous (rest);

      if (n_skipped > 0)
        g_string_append (text, BD_MSVC_ANONYMOUS_NAMESPACE);
      else
        g_string_append_c (text, *rest);
      rest += MAX (n_skipped, 1);
    }

  return g_string_free (text, FALSE);
}
