#pragma once

#include "profile/bd-profile.h"

/* What the user typed to search for. Plain text matches anywhere, ignoring case. Text between
 * slashes, such as `/^get[A-Z]/`, is a regular expression, which ignores case if an `i` follows.
 * For one thread at a time.
 */
typedef struct BdMatcher BdMatcher;

/* A bad expression is a BD_ERROR_BAD_QUERY. */
BdMatcher *bd_matcher_new (const char *pattern, GError **error);
void bd_matcher_free (BdMatcher *self);

gboolean bd_matcher_is_expression (const BdMatcher *self);

/* @text is valid UTF-8. */
gboolean bd_matcher_matches (const BdMatcher *self, const char *text);

/* Quickly rules out JSON of which no value matches, without parsing it. TRUE proves nothing. The
 * text must be padded, as a profile's payloads are.
 */
gboolean bd_matcher_may_match_json (const BdMatcher *self, BdSlice json);

/* Remembers its answers, so it must be given the same @profile each time. */
gboolean bd_matcher_matches_string (BdMatcher *self, const BdProfile *profile, BdStringId string);

/* Looks at the function's name, file and library. */
gboolean
bd_matcher_matches_function (BdMatcher *self, const BdProfile *profile, BdFunctionIndex function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdMatcher, bd_matcher_free)
