#include "config.h"

#include "edit/bd-edits.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-marker-fields.h"
#include "analysis/events/bd-marker-search.h"
#include "analysis/query/bd-matcher.h"
#include "base/bd-error.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-runs.h"

typedef struct
{
  BdMarkerSearch *anywhere; /* NULL for a term that rules out */
  char *field;              /* NULL for a plain term */
  BdMatcher *value;
} Term;

static void
clear_term (gpointer data)
{
  Term *term = data;

  g_clear_pointer (&term->anywhere, bd_marker_search_free);
  g_clear_pointer (&term->value, bd_matcher_free);
  g_free (term->field);
}

/* A term with a field is also looked for as it stands, because names have colons too. */
static gboolean
parse_term (Term *term, const BdProfile *profile, const char *text, GError **error)
{
  const char *field = text[0] == '-' ? text + 1 : text;
  const char *colon = field;

  while (g_ascii_isalnum (*colon) || *colon == '_')
    colon++;

  if (colon > field && colon[0] == ':' && colon[1] != '\0')
    {
      term->field = g_strndup (field, (gsize) (colon - field));
      term->value = bd_matcher_new (colon + 1, error);
      if (term->value == NULL || field != text)
        return term->value != NULL;
    }

  term->anywhere = bd_marker_search_new (profile, text, error);
  return term->anywhere != NULL;
}

/* Returns BD_NONE unless the field's value is a string of the profile. */
static BdStringId
find_string (const BdProfile *profile,
             const BdTrack *track,
             const BdMarker *marker,
             const char *key)
{
  if (g_str_equal (key, "cat"))
    return profile->categories[marker->category].name;
  if (g_str_equal (key, "type"))
    return marker->type;

  const BdMarkerField *field = bd_marker_field_find (profile, marker->type, key);

  if (field == NULL || !field->is_string_index)
    return BD_NONE;

  gint64 index = bd_json_path_get_int (bd_profile_get_payload (profile, marker->payload), key, -1);

  return index >= 0 && index < track->n_payload_strings ? track->payload_strings[index] : BD_NONE;
}

static gboolean
matches_field (const Term *term,
               const BdProfile *profile,
               const BdTrack *track,
               const BdMarker *marker)
{
  if (g_str_equal (term->field, "name") &&
      bd_matcher_matches_string (term->value, profile, marker->name))
    return TRUE;

  BdStringId string = find_string (profile, track, marker, term->field);

  if (string != BD_NONE)
    return bd_matcher_matches_string (term->value, profile, string);

  g_autofree char *text =
      bd_json_path_dup_string (bd_profile_get_payload (profile, marker->payload), term->field);

  return text != NULL && bd_matcher_matches (term->value, text);
}

static gboolean
matches (const GArray *terms, const BdProfile *profile, BdMarkerRef ref)
{
  const BdTrack *track = &profile->tracks[ref.track];
  BdMarker marker = bd_marker_ref_get (ref, profile);
  gboolean must_match = FALSE;
  gboolean has_match = FALSE;

  if (g_str_equal (bd_profile_get_string (profile, marker.type), BD_RUN_MARKER_TYPE))
    return FALSE;

  for (guint i = 0; i < terms->len; i++)
    {
      const Term *term = &g_array_index (terms, Term, i);
      gboolean in_field = term->field != NULL && matches_field (term, profile, track, &marker);

      if (term->anywhere == NULL && in_field)
        return FALSE;
      if (term->anywhere == NULL)
        continue;

      must_match = TRUE;
      has_match = has_match || in_field ||
                  bd_marker_search_matches_marker (term->anywhere, ref.track, &marker);
    }

  return has_match || !must_match;
}

gboolean *
bd_marker_terms_find_tracks (const BdProfile *profile, const char *text, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_auto (GStrv) words = g_strsplit (valid, ",", -1);
  g_autoptr (GArray) terms = g_array_new (FALSE, TRUE, sizeof (Term));
  g_autofree gboolean *found = g_new0 (gboolean, profile->n_tracks);
  gboolean has_any = FALSE;

  g_array_set_clear_func (terms, clear_term);
  for (GStrv word = words; *word != NULL; word++)
    if (g_strstrip (*word)[0] != '\0')
      {
        g_array_set_size (terms, terms->len + 1);
        if (!parse_term (&g_array_index (terms, Term, terms->len - 1), profile, *word, error))
          return NULL;
      }

  for (BdMarkerRef ref = { 0 }; terms->len > 0 && ref.track < profile->n_tracks; ref.track++)
    {
      const BdTrack *track = &profile->tracks[ref.track];

      for (ref.index = 0; !found[ref.track] && ref.index < track->n_markers + track->n_spans;
           ref.index++)
        found[ref.track] = matches (terms, profile, ref);
      has_any = has_any || found[ref.track];
    }

  if (has_any)
    return g_steal_pointer (&found);

  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY, _ ("No thread has a marker that matches “%s”."),
               valid);
  return NULL;
}
