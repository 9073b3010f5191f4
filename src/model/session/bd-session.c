#include "session/bd-session.h"

#include "io/bd-file-facts.h"
#include "symbols/bd-symbolicate.h"

BdSession *
bd_session_new (const char *const *symbol_places,
                BdSymbolSearchFlags symbol_flags,
                const BdSession *previous)
{
  BdSession *self = g_atomic_rc_box_new (BdSession);

  self->archives =
      previous != NULL ? bd_open_archives_ref (previous->archives) : bd_open_archives_new ();
  self->symbols = bd_symbol_search_new (symbol_places, symbol_flags);
  return self;
}

BdSession *
bd_session_ref (BdSession *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
session_clear (gpointer data)
{
  BdSession *self = data;

  bd_open_archives_unref (self->archives);
  bd_symbol_search_unref (self->symbols);
}

void
bd_session_unref (BdSession *self)
{
  g_atomic_rc_box_release_full (self, session_clear);
}

BdProfile *
bd_session_symbolicate (const BdSession *self,
                        const char *path,
                        const BdProfile *profile,
                        GCancellable *cancellable,
                        GError **error)
{
  /* What lies beside an archive lies beside each of its members. */
  g_autofree char *outer_path = bd_outer_file_dup_path (path);
  g_autoptr (BdSymbolSearch) search = bd_symbol_search_new_for_profile (self->symbols, outer_path);

  return bd_symbolicate (profile, search, cancellable, error);
}

BdSymbolRequest *
bd_symbol_request_new (BdSession *session, const char *path, const BdProfile *profile)
{
  BdSymbolRequest *self = g_new (BdSymbolRequest, 1);

  *self = (BdSymbolRequest){ bd_session_ref (session), g_strdup (path), bd_profile_ref (profile) };
  return self;
}

void
bd_symbol_request_free (BdSymbolRequest *self)
{
  bd_session_unref (self->session);
  g_free (self->path);
  bd_profile_unref (self->profile);
  g_free (self);
}

BdSymbolResult *
bd_symbol_request_run (const BdSymbolRequest *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (BdSymbolResult) result = g_new0 (BdSymbolResult, 1);
  g_autoptr (BdProfile) named =
      bd_session_symbolicate (self->session, self->path, self->profile, cancellable, error);

  if (named == NULL)
    return NULL;
  if (named == self->profile)
    return g_steal_pointer (&result);

  result->profile = bd_profile_ref (named);
  result->function_map = bd_symbolicate_map_functions (self->profile, named, error);
  return result->function_map != NULL ? g_steal_pointer (&result) : NULL;
}

void
bd_symbol_result_free (BdSymbolResult *self)
{
  g_clear_pointer (&self->profile, bd_profile_unref);
  g_free (self->function_map);
  g_free (self);
}
