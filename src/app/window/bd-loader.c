#include "app/window/bd-loader.h"

#include "app/window/bd-recent-files.h"
#include "base/bd-error.h"
#include "session/bd-open-request.h"

/* One file. The worker and the loader each hold a reference. */
typedef struct
{
  BdSession *session;
  char *path;
  GStrv joined_paths; /* the recording's other parts, and packet captures */
  BdSideIndex side;

  /* These are set by the worker. */
  BdFileVersion *version;
  BdArchivePath archive; /* if the path leads to several profiles */
  _Atomic guint64 read_bytes;
  _Atomic guint64 size_bytes;
} Reading;

struct BdLoader
{
  BdLoadPlan *plan;
  BdSession *session;
  BdJob *job;
  Reading *reading; /* of the first path that is left */
  BdLoadedFunc done;
  gpointer owner;
};

static void
reading_clear (gpointer data)
{
  Reading *reading = data;

  bd_session_unref (reading->session);
  g_free (reading->path);
  g_strfreev (reading->joined_paths);
  g_clear_object (&reading->version);
  bd_archive_path_clear (&reading->archive);
}

static void
reading_unref (gpointer data)
{
  g_atomic_rc_box_release_full (data, reading_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reading, reading_unref)

static void
progress_cb (guint64 read_bytes, guint64 size_bytes, gpointer data)
{
  Reading *reading = data;

  reading->read_bytes = read_bytes;
  reading->size_bytes = size_bytes;
}

static gpointer
read_file (gpointer input, GCancellable *cancellable, GError **error)
{
  Reading *reading = input;

  /* The profile is shown as it was recorded while its symbols are looked for. */
  const BdOpenRequest request = {
    .session = reading->session,
    .paths = (char *[]){ reading->path, NULL },
    .skip_symbols = TRUE,
    .edits.joined_paths = reading->joined_paths,
    .choice.starts_from_first = TRUE,
    .observer = { progress_cb, .data = reading },
  };

  reading->version = bd_file_version_new (reading->path);

  BdJobInput *opened = bd_open_request_run (&request, cancellable, error);

  /* The session has the archive open now. The slash asks for that one, even if it was a pipe. */
  if (g_error_matches (*error, BD_ERROR, BD_ERROR_BAD_QUERY))
    {
      g_autofree char *inside = g_build_filename (reading->path, "/", NULL);

      if (!bd_archive_path_open (&reading->archive, reading->session->archives, inside, cancellable,
                                 NULL))
        bd_archive_path_clear (&reading->archive);
    }

  return opened;
}

static GStrv
dup_joined_paths (const BdLoadPlan *plan, const char *path)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  gpointer other_parts = g_hash_table_lookup (plan->other_parts, path);

  if (other_parts != NULL)
    g_strv_builder_addv (paths, other_parts);
  if (plan->captures != NULL)
    g_strv_builder_addv (paths, (gpointer) plan->captures);

  return g_strv_builder_end (paths);
}

static void
read_next (BdLoader *self)
{
  BdSideIndex side = self->plan->paths[BD_BEFORE].length > 0 ? BD_BEFORE : BD_AFTER;

  if (self->plan->paths[side].length == 0)
    {
      self->done (self->owner, NULL);
      return;
    }

  self->reading = g_atomic_rc_box_new0 (Reading);
  self->reading->session = bd_session_ref (self->session);
  self->reading->path = g_strdup (g_queue_peek_head (&self->plan->paths[side]));
  self->reading->joined_paths = dup_joined_paths (self->plan, self->reading->path);
  self->reading->side = side;
  bd_job_start (self->job, g_atomic_rc_box_acquire (self->reading));
}

static gboolean
is_empty (const BdLoadPlan *plan)
{
  return plan->errors->len + plan->paths[BD_BEFORE].length + plan->paths[BD_AFTER].length +
             plan->kept[BD_BEFORE]->len + plan->kept[BD_AFTER]->len ==
         0;
}

static void
file_read_cb (gpointer owner, gpointer result, const GError *error)
{
  BdLoader *self = owner;
  BdLoadPlan *plan = self->plan;
  g_autoptr (BdJobInput) opened = result;
  g_autoptr (Reading) reading = g_steal_pointer (&self->reading);
  g_autoptr (BdFileVersion) version = g_steal_pointer (&reading->version);
  const GPtrArray *members = reading->archive.profiles;

  g_free (g_queue_pop_head (&plan->paths[reading->side]));
  if (opened != NULL)
    {
      g_autoptr (BdDocument) document =
          bd_document_new (reading->path, opened->profile, opened->query);

      bd_document_add_input (document, version);
      for (GStrv path = reading->joined_paths; *path != NULL; path++)
        {
          g_autoptr (BdFileVersion) joined = bd_file_version_new (*path);

          bd_document_add_input (document, joined);
        }
      bd_remember_file (reading->path);
      bd_load_plan_fulfil (plan, reading->side, document);
    }
  else if (members == NULL || members->len <= 1)
    g_string_append_printf (plan->errors, "%s%s", plan->errors->len > 0 ? "\n\n" : "",
                            error->message);
  else if (!is_empty (plan))
    for (guint i = members->len; i-- > 0;)
      g_queue_push_head (&plan->paths[reading->side],
                         bd_archive_path_dup_path (&reading->archive, members->pdata[i]));
  else
    {
      self->done (self->owner, &reading->archive);
      return;
    }

  read_next (self);
}

static const BdJobKind read_job = {
  .run = read_file,
  .done = file_read_cb,
  .free_input = reading_unref,
  .free_result = (GDestroyNotify) bd_job_input_free,
};

BdLoader *
bd_loader_new (BdLoadPlan *plan, BdSession *session, BdLoadedFunc done, gpointer owner)
{
  BdLoader *self = g_new (BdLoader, 1);

  *self =
      (BdLoader){ plan, bd_session_ref (session), bd_job_new (&read_job, NULL, self), NULL, done,
                  owner };
  read_next (self);
  return self;
}

void
bd_loader_free (BdLoader *self)
{
  bd_job_free (self->job);
  g_clear_pointer (&self->reading, reading_unref);
  bd_session_unref (self->session);
  g_free (self);
}

const char *
bd_loader_get_progress (const BdLoader *self, guint64 *read_bytes, guint64 *size_bytes)
{
  *read_bytes = self->reading->read_bytes;
  *size_bytes = self->reading->size_bytes;
  return self->reading->path;
}
