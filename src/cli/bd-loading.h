#pragma once

#include "session/bd-save-request.h"

/* Turns the options that say how files become profiles into the session's open requests, and shows
 * on the console what happens while those run.
 */
typedef struct
{
  gboolean hide_progress;
  GStrv symbol_places;
  gboolean use_debuginfod;
  gboolean skip_symbols;
  GStrv members; /* what to take from archives */
  BdEditPlan edits;

  BdSession *session; /* made by bd_loading_prepare() */
} BdLoadSettings;

/* Call it once the options are parsed. It fails if a place for symbols does not exist, and for bad
 * label rules.
 */
gboolean bd_loading_prepare (BdLoadSettings *settings, GError **error);
void bd_loading_clear (BdLoadSettings *settings);

/* Returns a session like that of @settings, which looks for symbols in @first_places before its
 * own. */
BdSession *
bd_loading_create_session (const BdLoadSettings *settings, GStrv first_places, GError **error);

/* Returns the NULL-terminated @paths and all that the options name: what no output may replace. */
GStrv bd_loading_list_inputs (const BdLoadSettings *settings, const char *const *paths);

/* These run an open request that shows its progress on a terminal, and prints each warning once. */

/* Opens one file. @path may be "-". */
BdProfile *bd_loading_open (const BdLoadSettings *settings, const char *path, GError **error);

/* Opens the NULL-terminated @parts of one recording: see formats/bd-parts.h. */
BdProfile *
bd_loading_open_parts (const BdLoadSettings *settings, const char *const *parts, GError **error);

/* Joins and edits the NULL-terminated @paths, and saves the result by @save, of which it fills in
 * the source and the inputs. Returns what bd_save_request_run() does. Safe from any thread.
 */
char *bd_loading_convert (const BdLoadSettings *settings,
                          const char *const *paths,
                          const BdQueryChoice *choice,
                          BdSaveRequest save,
                          GError **error);

/* Enough of the files that are left out of an archive to tell what they are. */
#define BD_LOADING_FEW_NAMED 3

/* Returns the NULL-terminated @paths with each archive replaced by the paths of its profiles: those
 * that --member chooses, or all. It warns of the files that it leaves out, and names up to
 * @max_named of those in each archive.
 */
GStrv bd_loading_expand_archives (const BdLoadSettings *settings,
                                  const char *const *paths,
                                  guint max_named,
                                  GError **error);

/* Returns what messages call the file at @path. */
const char *bd_loading_get_name (const char *path);

/* Both put that name in front: of the message, and of each of the NULL-terminated @warnings. */
void bd_loading_prefix_error (GError **error, const char *path);
void bd_loading_warn (const char *path, const BdDiagnostic *const *warnings);
