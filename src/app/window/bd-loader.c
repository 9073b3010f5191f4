#include "app/window/bd-loader.h"

#include "base/bd-error.h"
#include "session/bd-open-request.h"

/* One file. The worker and the loader each hold a reference. */
typedef struct
{
  BdSession *session;
  char *path;
  BdSideIndex side;

  /* These are set by the worker. */
  BdFileVersion *version;
  BdArchivePath archive; /* if the path leads to several profiles */
  _Atomic guint64 read_bytes;
  _Atomic guint64 size_bytes;
} Reading;

struct BdLoader
{
  GQueue readings; /* those that are left, of which the first is under way */
  gboolean is_alone;
  BdJob *job;
  BdLoaded loaded;
  BdLoadedFunc done;
  gpointer owner;
};

static Reading *
reading_new (BdSession *session, const char *path, BdSideIndex side)
{
  Reading *reading = g_atomic_rc_box_new0 (Reading);

  reading->session = bd_session_ref (session);
  reading->path = g_strdup (path);
  reading->side = side;
  return reading;
}

static void
reading_clear (gpointer data)
{
  Reading *reading = data;

  bd_session_unref (reading->session);
  g_free (reading->path);
  g_clear_pointer (&reading->version, bd_file_version_unref);
  bd_archive_path_clear (&reading->archive);
}

static void
reading_unref (gpointer data)
{
  g_atomic_rc_box_release_full (data, reading_clear);
}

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

static void
read_next (BdLoader *self)
{
  if (g_queue_is_empty (&self->readings))
    self->done (self->owner, &self->loaded);
  else
    bd_job_start (self->job, g_atomic_rc_box_acquire (g_queue_peek_head (&self->readings)));
}

static void
take_members (BdLoader *self, Reading *reading)
{
  const GPtrArray *members = reading->archive.profiles;

  if (self->is_alone)
    {
      self->loaded.archive = reading->archive;
      reading->archive = (BdArchivePath){ 0 };
      return;
    }

  for (guint i = members->len; i-- > 0;)
    {
      g_autofree char *path = bd_archive_path_dup_path (&reading->archive, members->pdata[i]);

      g_queue_push_head (&self->readings, reading_new (reading->session, path, reading->side));
    }
}

static void
file_read_cb (gpointer owner, gpointer result, const GError *error)
{
  BdLoader *self = owner;
  g_autoptr (BdJobInput) opened = result;
  Reading *reading = g_queue_pop_head (&self->readings);
  GString *errors = self->loaded.errors;

  if (opened != NULL)
    {
      BdDocument *document = bd_document_new (reading->path, opened->profile, opened->query);

      bd_document_add_input (document, reading->version);
      g_ptr_array_add (self->loaded.documents[reading->side], document);
    }
  else if (reading->archive.profiles != NULL && reading->archive.profiles->len > 1)
    take_members (self, reading);
  else
    g_string_append_printf (errors, "%s%s", errors->len > 0 ? "\n\n" : "", error->message);

  reading_unref (reading);
  read_next (self);
}

static const BdJobKind read_job = {
  .run = read_file,
  .done = file_read_cb,
  .free_input = reading_unref,
  .free_result = (GDestroyNotify) bd_job_input_free,
};

BdLoader *
bd_loader_new (const BdLoadPlan *plan, BdSession *session, BdLoadedFunc done, gpointer owner)
{
  g_return_val_if_fail (plan->paths->len > 0, NULL);

  BdLoader *self = g_new0 (BdLoader, 1);

  for (guint i = 0; i < plan->paths->len; i++)
    g_queue_push_tail (&self->readings, reading_new (session, plan->paths->pdata[i],
                                                     i < plan->n_before ? BD_BEFORE : BD_AFTER));
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    self->loaded.documents[side] = g_ptr_array_new_with_free_func (g_object_unref);

  self->is_alone = plan->paths->len + plan->kept[BD_BEFORE]->len + plan->kept[BD_AFTER]->len == 1;
  self->job = bd_job_new (&read_job, NULL, self);
  self->loaded.errors = g_string_new (NULL);
  self->done = done;
  self->owner = owner;
  read_next (self);
  return self;
}

void
bd_loader_free (BdLoader *self)
{
  bd_job_free (self->job);
  g_queue_clear_full (&self->readings, reading_unref);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    g_ptr_array_unref (self->loaded.documents[side]);
  g_string_free (self->loaded.errors, TRUE);
  bd_archive_path_clear (&self->loaded.archive);
  g_free (self);
}

const char *
bd_loader_get_path (const BdLoader *self)
{
  return ((const Reading *) self->readings.head->data)->path;
}

void
bd_loader_get_progress (const BdLoader *self, guint64 *read_bytes, guint64 *size_bytes)
{
  const Reading *reading = self->readings.head->data;

  *read_bytes = reading->read_bytes;
  *size_bytes = reading->size_bytes;
}
