#include "analysis/events/bd-marker-search.h"

#include "analysis/events/bd-marker-fields.h"
#include "analysis/query/bd-matcher.h"

#define N_RECENT 4096

/* Whether a payload matches. Its type and track decide what its string indexes mean. */
typedef struct
{
  BdPayloadId payload;
  BdStringId type;
  BdTrackIndex track;
  gboolean matches;
} Verdict;

struct BdMarkerSearch
{
  const BdProfile *profile;
  BdMatcher *matcher;
  GHashTable *indexed_types; /* those that have a field with a string index */
  Verdict current;
  Verdict recent[N_RECENT];

  BdTrackIndex scanned_track;
  gboolean has_matching_string; /* among that track's payload strings */
};

BdMarkerSearch *
bd_marker_search_new (const BdProfile *profile, const char *text, GError **error)
{
  BdMatcher *matcher = bd_matcher_new (text, error);
  if (matcher == NULL)
    return NULL;

  BdMarkerSearch *self = g_new0 (BdMarkerSearch, 1);

  self->profile = profile;
  self->matcher = matcher;
  self->indexed_types = g_hash_table_new (NULL, NULL);
  self->scanned_track = BD_NONE;

  for (guint32 i = 0; i < profile->n_marker_fields; i++)
    if (profile->marker_fields[i].is_string_index)
      g_hash_table_add (self->indexed_types, GUINT_TO_POINTER (profile->marker_fields[i].type));

  return self;
}

void
bd_marker_search_free (BdMarkerSearch *self)
{
  bd_matcher_free (self->matcher);
  g_hash_table_unref (self->indexed_types);
  g_free (self);
}

static gboolean
matches_string (BdMarkerSearch *self, BdStringId string)
{
  return string != 0 && bd_matcher_matches_string (self->matcher, self->profile, string);
}

static gboolean
has_indexes (BdMarkerSearch *self, BdStringId type)
{
  return type != 0 && g_hash_table_contains (self->indexed_types, GUINT_TO_POINTER (type));
}

static gboolean
has_matching_string (BdMarkerSearch *self, BdTrackIndex index)
{
  const BdTrack *track = &self->profile->tracks[index];

  if (self->scanned_track != index)
    {
      self->scanned_track = index;
      self->has_matching_string = FALSE;
      for (guint32 i = 0; i < track->n_payload_strings && !self->has_matching_string; i++)
        self->has_matching_string = matches_string (self, track->payload_strings[i]);
    }

  return self->has_matching_string;
}

static gboolean
matches_leaf (const BdJsonLeaf *leaf, gpointer data)
{
  BdMarkerSearch *self = data;

  if (leaf->kind == BD_JSON_NUMBER && has_indexes (self, self->current.type))
    {
      BdStringId string = bd_marker_field_resolve (
          bd_marker_field_find (self->profile, self->current.type, leaf->path),
          &self->profile->tracks[self->current.track], leaf);

      if (string != BD_NONE)
        return matches_string (self, string);
    }

  return bd_matcher_matches (self->matcher, leaf->text);
}

/* Most payloads are ruled out unparsed, unless a string index may hide the text. */
static gboolean
may_match (BdMarkerSearch *self, BdSlice json)
{
  return bd_matcher_may_match_json (self->matcher, json) ||
         (has_indexes (self, self->current.type) &&
          has_matching_string (self, self->current.track));
}

static gboolean
matches_payload (BdMarkerSearch *self, BdTrackIndex track, const BdMarker *marker)
{
  Verdict *recent = &self->recent[marker->payload % N_RECENT];

  if (recent->payload != marker->payload || recent->type != marker->type || recent->track != track)
    {
      BdSlice json = bd_profile_get_payload (self->profile, marker->payload);

      *recent = self->current = (Verdict){ marker->payload, marker->type, track, FALSE };
      recent->matches = may_match (self, json) && bd_json_visit_leaves (json, matches_leaf, self);
    }

  return recent->matches;
}

gboolean
bd_marker_search_matches_marker (BdMarkerSearch *self, BdTrackIndex track, const BdMarker *marker)
{
  return matches_string (self, marker->name) || matches_string (self, marker->type) ||
         matches_string (self, self->profile->categories[marker->category].name) ||
         (marker->payload != 0 && matches_payload (self, track, marker));
}
