#include "config.h"

#include "cli/bd-loading.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "cli/bd-console.h"
#include "cli/bd-options.h"
#include "profile/bd-format.h"

#define MAX_LISTED_MEMBERS 1000

/* @previous may be NULL. */
static BdSession *
create_session (const BdLoadSettings *settings,
                const char *const *places,
                const BdSession *previous,
                GError **error)
{
  if (settings->skip_symbols && (places != NULL || settings->use_debuginfod))
    {
      bd_option_refuse (error, _ ("--no-symbols goes with neither --symbols nor --debuginfod."));
      return NULL;
    }

  for (guint i = 0; places != NULL && places[i] != NULL; i++)
    if (!g_file_test (places[i], G_FILE_TEST_EXISTS))
      {
        g_autofree char *name = g_filename_display_name (places[i]);

        bd_option_refuse (error, _ ("--symbols: there is no folder or file “%s”."), name);
        return NULL;
      }

  BdSymbolSearchFlags flags = (settings->use_debuginfod ? BD_SYMBOL_SEARCH_DEBUGINFOD : 0) |
                              (settings->skip_symbols ? 0 : BD_SYMBOL_SEARCH_PREFETCH);

  return bd_session_new (places, flags, previous);
}

gboolean
bd_loading_prepare (BdLoadSettings *settings, GError **error)
{
  settings->session =
      create_session (settings, (const char *const *) settings->symbol_places, NULL, error);

  return settings->session != NULL && bd_edit_plan_read_labels (&settings->edits, error);
}

BdSession *
bd_loading_create_session (const BdLoadSettings *settings, GStrv first_places, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (gpointer) first_places);
  if (settings->symbol_places != NULL)
    g_strv_builder_addv (builder, (gpointer) settings->symbol_places);

  g_auto (GStrv) places = g_strv_builder_end (builder);

  return create_session (settings, (const char *const *) places, settings->session, error);
}

void
bd_loading_clear (BdLoadSettings *settings)
{
  g_clear_pointer (&settings->symbol_places, g_strfreev);
  g_clear_pointer (&settings->members, g_strfreev);
  bd_edit_plan_clear (&settings->edits);
  g_clear_pointer (&settings->session, bd_session_unref);
}

GStrv
bd_loading_list_inputs (const BdLoadSettings *settings, const char *const *paths)
{
  const GStrv lists[] = { bd_unconst (paths), settings->edits.joined_paths,
                          settings->edits.label_sources, settings->symbol_places };
  g_autoptr (GStrvBuilder) inputs = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (lists[i] != NULL)
      g_strv_builder_addv (inputs, bd_unconst (lists[i]));

  return g_strv_builder_end (inputs);
}

const char *
bd_loading_get_name (const char *path)
{
  return g_str_equal (path, "-") ? _ ("standard input") : path;
}

void
bd_loading_prefix_error (GError **error, const char *path)
{
  g_autofree char *name = bd_format_printable (bd_loading_get_name (path));

  g_prefix_error (error, "%s: ", name);
}

void
bd_loading_warn (const char *path, const BdDiagnostic *const *warnings)
{
  for (; *warnings != NULL; warnings++)
    bd_console_print_warning (bd_loading_get_name (path), *warnings);
}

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

/* Leaves in @found only the profiles that one of @texts chooses. */
static gboolean
narrow (BdArchivePath *found, GStrv texts, GError **error)
{
  GPtrArray *members = found->profiles;
  g_autofree gboolean *is_chosen = g_new0 (gboolean, members->len);
  g_autofree char *list = bd_members_format (members, MAX_LISTED_MEMBERS);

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
look (BdArchivePath *found, const BdLoadSettings *settings, const char *path, GError **error)
{
  if (bd_archive_path_look (found, settings->session->archives, path, error) &&
      (found->profiles == NULL || settings->members == NULL ||
       narrow (found, settings->members, error)))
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
bd_loading_expand_archives (const BdLoadSettings *settings,
                            const char *const *paths,
                            guint max_named,
                            GError **error)
{
  g_autoptr (GStrvBuilder) expanded = g_strv_builder_new ();

  for (; *paths != NULL; paths++)
    {
      g_auto (BdArchivePath) found = { 0 };

      if (!look (&found, settings, *paths, error))
        return NULL;

      if (found.profiles == NULL)
        g_strv_builder_add (expanded, *paths);
      else if (found.others->len > 0 && settings->members == NULL)
        warn_of_others (found.others, *paths, max_named);

      for (guint i = 0; found.profiles != NULL && i < found.profiles->len; i++)
        {
          g_autofree char *path = bd_archive_path_dup_path (&found, found.profiles->pdata[i]);

          g_strv_builder_add (expanded, path);
        }
    }

  return g_strv_builder_end (expanded);
}

/* Returns the path of the one profile that --member chooses at @path. */
static char *
choose_member (const BdLoadSettings *settings, const char *path, GError **error)
{
  g_auto (BdArchivePath) found = { 0 };

  if (settings->members == NULL)
    return g_strdup (path);
  if (!look (&found, settings, path, error))
    return NULL;

  if (found.profiles == NULL)
    {
      bd_console_warn (_ ("%s is no archive, so --member does not apply to it."),
                       bd_loading_get_name (path));
      return g_strdup (path);
    }
  if (found.profiles->len == 1)
    return bd_archive_path_dup_path (&found, found.profiles->pdata[0]);

  g_autofree char *list = bd_members_format (found.profiles, MAX_LISTED_MEMBERS);

  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY, "%s%s",
               _ ("This command takes one profile, and --member matches several:"), list);
  return NULL;
}

/* @paths may be NULL, and *@chosen is then too. */
static gboolean
choose_members (const BdLoadSettings *settings,
                const char *const *paths,
                GStrv *chosen,
                GError **error)
{
  *chosen = paths != NULL ? g_new0 (char *, g_strv_length (bd_unconst (paths)) + 1) : NULL;
  for (guint i = 0; paths != NULL && paths[i] != NULL; i++)
    if (((*chosen)[i] = choose_member (settings, paths[i], error)) == NULL)
      return FALSE;

  return TRUE;
}

typedef struct
{
  BdOpenRequest request;
  guint n_unread;
  BdProgressLine line;
  GHashTable *warnings; /* that have been printed */
} Opening;

static void
show_progress (guint64 consumed_bytes, guint64 size_bytes, gpointer data)
{
  Opening *self = data;

  if (!bd_progress_line_is_due (&self->line))
    return;

  g_autofree char *consumed = bd_format_value ((double) consumed_bytes, BD_UNIT_BYTES);
  g_autofree char *size = bd_format_value ((double) size_bytes, BD_UNIT_BYTES);
  /* Translators: each %s is a size, such as "31.1 MB". */
  g_autofree char *text = size_bytes > 0 ? g_strdup_printf (_ ("Read %s of %s"), consumed, size)
                                         : g_strdup_printf (_ ("Read %s"), consumed);

  bd_progress_line_show (&self->line, text);
}

/* An edited profile still has the warnings of its files, and gives its own under the first's name.
 */
static void
print_warnings (const char *path, const BdProfile *profile, gpointer data)
{
  Opening *self = data;
  const char *name = bd_loading_get_name (path != NULL ? path : self->request.paths[0]);

  self->n_unread -= path != NULL;
  bd_progress_line_clear (&self->line);
  self->line = bd_progress_line ();
  if (profile == NULL)
    return;

  for (const BdDiagnostic *const *warning = profile->warnings; *warning != NULL; warning++)
    if (g_hash_table_add (self->warnings, g_strdup (bd_diagnostic_get_json (*warning))) ||
        path != NULL)
      bd_console_print_warning (name, *warning);
}

/* Call opening_end() even if this fails. */
static gboolean
opening_begin (Opening *self,
               const BdLoadSettings *settings,
               const char *const *paths,
               const BdQueryChoice *choice,
               GError **error)
{
  BdOpenRequest *request = &self->request;
  const char *const *joined = (const char *const *) settings->edits.joined_paths;

  *self = (Opening){
    .request = { .session = settings->session,
                 .skip_symbols = settings->skip_symbols,
                 .edits = settings->edits,
                 .choice = choice != NULL ? *choice : (BdQueryChoice){ 0 },
                 .observer = { settings->hide_progress ? NULL : show_progress, print_warnings,
                               self } },
    .line = bd_progress_line (),
    .warnings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };

  request->edits.joined_paths = NULL;
  if (!choose_members (settings, paths, &request->paths, error) ||
      !choose_members (settings, joined, &request->edits.joined_paths, error))
    return FALSE;

  self->n_unread = g_strv_length (request->paths) +
                   (joined != NULL ? g_strv_length (request->edits.joined_paths) : 0);
  return TRUE;
}

static void
opening_end (Opening *self, GError **error)
{
  /* While files are being read, this error is that of an archive with several profiles. */
  if (self->n_unread > 0 && error != NULL && g_error_matches (*error, BD_ERROR, BD_ERROR_BAD_QUERY))
    {
      g_autofree char *list = (*error)->message;

      (*error)->message = g_strjoin ("\n", list, _ ("Choose one with --member NAME."), NULL);
    }

  bd_progress_line_clear (&self->line);
  g_hash_table_unref (self->warnings);
  g_strfreev (self->request.paths);
  g_strfreev (self->request.edits.joined_paths);
}

BdProfile *
bd_loading_open (const BdLoadSettings *settings, const char *path, GError **error)
{
  return bd_loading_open_parts (settings, (const char *[]){ path, NULL }, error);
}

BdProfile *
bd_loading_open_parts (const BdLoadSettings *settings, const char *const *parts, GError **error)
{
  Opening opening;
  g_autoptr (BdJobInput) opened = NULL;

  if (opening_begin (&opening, settings, parts, NULL, error))
    opened = bd_open_request_run (&opening.request, NULL, error);
  opening_end (&opening, error);

  return opened != NULL ? bd_profile_ref (opened->profile) : NULL;
}

char *
bd_loading_convert (const BdLoadSettings *settings,
                    const char *const *paths,
                    const BdQueryChoice *choice,
                    BdSaveRequest save,
                    GError **error)
{
  g_auto (GStrv) inputs = bd_loading_list_inputs (settings, paths);
  Opening opening;
  char *loss = NULL;

  save.open = &opening.request;
  save.inputs = inputs;
  if (opening_begin (&opening, settings, paths, choice, error))
    loss = bd_save_request_run (&save, NULL, error);
  opening_end (&opening, error);

  return loss;
}
