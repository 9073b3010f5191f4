#include "app/document/bd-loader.h"

#include "session/bd-open-request.h"

/* One file. The worker and the loader each hold a reference. */
typedef struct
{
  char *path;
  BdFileVersion *version; /* set by the worker */
  BdSession *session;
  _Atomic guint64 read_bytes;
  _Atomic guint64 size_bytes;
} Reading;

struct BdLoader
{
  GStrv paths;
  BdSession *session;
  Reading *reading;
  BdJob *job;
  GPtrArray *documents;
  GPtrArray *errors;
  BdLoadedFunc loaded;
  gpointer owner;
};

static void
reading_clear (gpointer data)
{
  Reading *reading = data;

  g_free (reading->path);
  g_clear_pointer (&reading->version, bd_file_version_unref);
  bd_session_unref (reading->session);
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
  return bd_open_request_run (&request, cancellable, error);
}

static void
read_next (BdLoader *self)
{
  const char *path = self->paths[self->documents->len + self->errors->len];

  if (path == NULL)
    {
      g_autoptr (GPtrArray) documents = g_ptr_array_ref (self->documents);
      g_autoptr (GPtrArray) errors = g_ptr_array_ref (self->errors);

      self->loaded (self->owner, documents, errors);
      return;
    }

  g_clear_pointer (&self->reading, reading_unref);
  self->reading = g_atomic_rc_box_new0 (Reading);
  self->reading->path = g_strdup (path);
  self->reading->session = bd_session_ref (self->session);
  bd_job_start (self->job, g_atomic_rc_box_acquire (self->reading));
}

static void
file_read_cb (gpointer owner, gpointer result, const GError *error)
{
  BdLoader *self = owner;
  BdJobInput *first = result;

  if (first != NULL)
    {
      BdDocument *document = bd_document_new (self->reading->path, first->profile, first->query);

      bd_document_add_input (document, self->reading->version);
      g_ptr_array_add (self->documents, document);
      bd_job_input_free (first);
    }
  else
    g_ptr_array_add (self->errors, g_error_copy (error));

  read_next (self);
}

static const BdJobKind read_job = {
  .run = read_file,
  .done = file_read_cb,
  .free_input = reading_unref,
  .free_result = (GDestroyNotify) bd_job_input_free,
};

BdLoader *
bd_loader_new (const char *const *paths, BdSession *session, BdLoadedFunc loaded, gpointer owner)
{
  g_return_val_if_fail (paths[0] != NULL, NULL);

  BdLoader *self = g_new0 (BdLoader, 1);

  self->paths = g_strdupv (bd_unconst (paths));
  self->session = bd_session_ref (session);
  self->job = bd_job_new (&read_job, NULL, self);
  self->documents = g_ptr_array_new_with_free_func (g_object_unref);
  self->errors = g_ptr_array_new_with_free_func ((GDestroyNotify) g_error_free);
  self->loaded = loaded;
  self->owner = owner;
  read_next (self);
  return self;
}

void
bd_loader_free (BdLoader *self)
{
  bd_job_free (self->job);
  reading_unref (self->reading);
  g_ptr_array_unref (self->documents);
  g_ptr_array_unref (self->errors);
  g_strfreev (self->paths);
  bd_session_unref (self->session);
  g_free (self);
}

const char *
bd_loader_get_path (const BdLoader *self)
{
  return self->reading->path;
}

void
bd_loader_get_progress (const BdLoader *self, guint64 *read_bytes, guint64 *size_bytes)
{
  *read_bytes = self->reading->read_bytes;
  *size_bytes = self->reading->size_bytes;
}
