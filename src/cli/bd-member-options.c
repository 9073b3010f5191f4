#include "config.h"

#include "cli/bd-member-options.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "cli/bd-console.h"
#include "formats/bd-archive-path.h"

#define MAX_LISTED 1000

typedef enum
{
  MATCH_NAME,
  MATCH_BASE_NAME,
  MATCH_PATTERN,
} Match;

static gboolean
matches (const BdMember *member, const char *text, Match match)
{
  g_autofree char *base = g_path_get_basename (member->name);

  if (match == MATCH_PATTERN)
    return g_pattern_match_simple (text, member->name) || g_pattern_match_simple (text, base);

  return g_str_equal (text, match == MATCH_NAME ? member->name : base);
}

/* The strictest reading of @text that finds anything counts. */
static void
mark_matches (const GPtrArray *members, const char *text, gboolean *is_chosen)
{
  gboolean is_found = FALSE;

  for (Match match = MATCH_NAME; match <= MATCH_PATTERN && !is_found; match++)
    for (guint i = 0; i < members->len; i++)
      if (matches (members->pdata[i], text, match))
        is_found = is_chosen[i] = TRUE;
}

/* Leaves in @place only the profiles that one of @texts chooses. */
static gboolean
narrow (BdArchivePath *place, GStrv texts, GError **error)
{
  GPtrArray *members = place->profiles;
  g_autofree gboolean *is_chosen = g_new0 (gboolean, members->len);
  g_autofree char *list = bd_members_format (members, MAX_LISTED);

  for (GStrv text = texts; *text != NULL; text++)
    mark_matches (members, *text, is_chosen);
  for (guint i = members->len; i-- > 0;)
    if (!is_chosen[i])
      g_ptr_array_remove_index (members, i);

  if (members->len == 0)
    g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY, "%s%s",
                 _ ("--member matches none of the archive’s profiles:"), list);
  return members->len > 0;
}

static gboolean
look (BdArchivePath *place, const BdLoadSettings *settings, const char *path, GError **error)
{
  if (bd_archive_path_look (place, path, error) &&
      (place->profiles == NULL || settings->members == NULL ||
       narrow (place, settings->members, error)))
    return TRUE;

  bd_loading_prefix_error (error, path);
  return FALSE;
}

static void
warn_of_others (const GPtrArray *others, const char *path, guint max_named)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < others->len && i <= max_named; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            i < max_named ? ((const BdMember *) others->pdata[i])->name : "…");

  bd_console_warn (ngettext ("%s: %u file is no profile, and was skipped: %s",
                             "%s: %u files are no profiles, and were skipped: %s", others->len),
                   bd_loading_get_name (path), others->len, names->str);
}

GStrv
bd_member_options_expand (const BdLoadSettings *settings,
                          const char *const *paths,
                          guint max_named,
                          GError **error)
{
  g_autoptr (GStrvBuilder) expanded = g_strv_builder_new ();

  for (; *paths != NULL; paths++)
    {
      g_auto (BdArchivePath) place = { 0 };

      if (!look (&place, settings, *paths, error))
        return NULL;

      if (place.profiles == NULL)
        g_strv_builder_add (expanded, *paths);
      else if (place.others->len > 0 && settings->members == NULL)
        warn_of_others (place.others, *paths, max_named);

      for (guint i = 0; place.profiles != NULL && i < place.profiles->len; i++)
        {
          g_autofree char *path = bd_archive_path_dup_path (&place, place.profiles->pdata[i]);

          g_strv_builder_add (expanded, path);
        }
    }

  return g_strv_builder_end (expanded);
}

char *
bd_member_options_choose (const BdLoadSettings *settings, const char *path, GError **error)
{
  g_auto (BdArchivePath) place = { 0 };

  if (settings->members == NULL)
    return g_strdup (path);
  if (!look (&place, settings, path, error))
    return NULL;

  if (place.profiles == NULL)
    {
      bd_console_warn (_ ("%s is no archive, so --member does not apply to it."),
                       bd_loading_get_name (path));
      return g_strdup (path);
    }
  if (place.profiles->len == 1)
    return bd_archive_path_dup_path (&place, place.profiles->pdata[0]);

  g_autofree char *list = bd_members_format (place.profiles, MAX_LISTED);

  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY, "%s%s",
               _ ("This command takes one profile, and --member matches several:"), list);
  return NULL;
}

void
bd_member_options_add_hint (GError **error)
{
  if (error == NULL || !g_error_matches (*error, BD_ERROR, BD_ERROR_BAD_QUERY))
    return;

  g_autofree char *list = (*error)->message;

  (*error)->message = g_strjoin ("\n", list, _ ("Choose one with --member NAME."), NULL);
}
