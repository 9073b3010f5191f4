#include "analysis/query/bd-matcher.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-text-clue.h"
#include "base/bd-error.h"

typedef enum
{
  ANSWER_UNKNOWN,
  ANSWER_NO,
  ANSWER_YES,
} Answer;

struct BdMatcher
{
  GRegex *regex;
  char *folded; /* the plain text, if there is no expression */
  gboolean is_ascii;
  char *clue;      /* lower-case ASCII that every match holds in some case, or NULL */
  guint8 *answers; /* an Answer for each of a profile's strings */
};

static GRegex *
compile (const char *expression, GRegexCompileFlags flags, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GRegex *regex = g_regex_new (expression, flags, G_REGEX_MATCH_DEFAULT, &cause);

  if (regex == NULL)
    g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, cause->message);

  return regex;
}

BdMatcher *
bd_matcher_new (const char *pattern, GError **error)
{
  g_autoptr (BdMatcher) self = g_new0 (BdMatcher, 1);
  g_autofree char *text = g_utf8_make_valid (pattern, -1);
  gboolean ignores_case = g_str_has_suffix (text, "/i");
  gsize n_around = ignores_case ? strlen ("//i") : strlen ("//");

  if (text[0] == '/' && strlen (text) > n_around && (ignores_case || g_str_has_suffix (text, "/")))
    {
      g_autofree char *expression = g_strndup (text + 1, strlen (text) - n_around);

      self->regex = compile (expression, ignores_case ? G_REGEX_CASELESS : G_REGEX_DEFAULT, error);
      self->clue = bd_text_clue_for_expression (expression, ignores_case);
      return self->regex != NULL ? g_steal_pointer (&self) : NULL;
    }

  self->folded = g_utf8_casefold (text, -1);
  self->is_ascii = g_str_is_ascii (text);
  self->clue = self->is_ascii && text[0] != '\0' ? g_strdup (self->folded) : NULL;
  return g_steal_pointer (&self);
}

void
bd_matcher_free (BdMatcher *self)
{
  g_clear_pointer (&self->regex, g_regex_unref);
  g_free (self->folded);
  g_free (self->clue);
  g_free (self->answers);
  g_free (self);
}

gboolean
bd_matcher_is_expression (const BdMatcher *self)
{
  return self->regex != NULL;
}

/* Unlike strcasestr(), this does not depend on the locale. */
static gboolean
contains_ascii (const char *text, const char *folded)
{
  const char starts[] = { folded[0], g_ascii_toupper (folded[0]), '\0' };
  gsize len = strlen (folded);

  for (const char *pos = strpbrk (text, starts); pos != NULL; pos = strpbrk (pos + 1, starts))
    if (g_ascii_strncasecmp (pos, folded, len) == 0)
      return TRUE;

  return len == 0;
}

gboolean
bd_matcher_matches (const BdMatcher *self, const char *text)
{
  if (self->regex != NULL)
    return (self->clue == NULL || contains_ascii (text, self->clue)) &&
           g_regex_match (self->regex, text, G_REGEX_MATCH_DEFAULT, NULL);
  if (self->is_ascii)
    return contains_ascii (text, self->folded);

  g_autofree char *folded = g_utf8_casefold (text, -1);

  return strstr (folded, self->folded) != NULL;
}

gboolean
bd_matcher_may_match_json (const BdMatcher *self, BdSlice json)
{
  return self->clue == NULL || bd_text_clue_may_be_in_json (self->clue, json);
}

gboolean
bd_matcher_matches_string (BdMatcher *self, const BdProfile *profile, BdStringId string)
{
  if (self->answers == NULL)
    self->answers = g_try_malloc0 (bd_interner_get_size (&profile->strings));
  if (self->answers != NULL && self->answers[string] != ANSWER_UNKNOWN)
    return self->answers[string] == ANSWER_YES;

  gboolean matches = bd_matcher_matches (self, bd_profile_get_string (profile, string));

  if (self->answers != NULL)
    self->answers[string] = matches ? ANSWER_YES : ANSWER_NO;

  return matches;
}

gboolean
bd_matcher_matches_function (BdMatcher *self, const BdProfile *profile, BdFunctionIndex function)
{
  const BdFunction *row = &profile->functions[function];
  const BdStringId strings[] = { row->name, row->file, profile->libraries[row->library].name };

  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    if (strings[i] != 0 && bd_matcher_matches_string (self, profile, strings[i]))
      return TRUE;

  return FALSE;
}
