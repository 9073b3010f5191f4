#include "io/json/bd-json-offload.h"

#define MIN_VALUE_BYTES ((gsize) 16 << 10)
#define MAX_VALUE_BYTES ((gsize) 8 << 20)
#define MAX_BACKLOG_BYTES ((gssize) 4 << 20)

/* A value that is read anew from its file takes no memory while it waits. */
#define MAX_FILE_BACKLOG_BYTES ((gssize) 32 << 20)
#define FILE_WINDOW_BYTES ((gsize) 64 << 10)

struct BdJsonOffload
{
  GThreadPool *pool; /* of one thread, so values are read in order; started on demand */
  gboolean has_no_thread;
  _Atomic gssize backlog_bytes;
  GError *error; /* belongs to the pool's thread */
};

/* One of three: a call, a value in a file, or a value of which @text is a copy. */
typedef struct
{
  void (*call) (gpointer data);
  BdJsonOffloadFunc read;
  gpointer data;
  BdInput *file;
  guint64 offset;
  gsize len;
  char text[];
} Job;

BdJsonOffload *
bd_json_offload_new (void)
{
  BdJsonOffload *self = g_new0 (BdJsonOffload, 1);

  self->has_no_thread = g_get_num_processors () < 2;
  return self;
}

static void
read_copy (BdJsonOffload *self, const Job *job)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;

  bd_input_init_for_part (&input, (BdSlice){ job->text, job->len }, job->offset);
  bd_json_init (&json, &input);
  job->read (&json, job->data);
  bd_json_expect_end (&json);

  /* The value's brackets are balanced, so an early end of it is damage. */
  if (g_error_matches (input.error, BD_ERROR, BD_ERROR_CUT_SHORT))
    input.error->code = BD_ERROR_MALFORMED;
  if (self->error == NULL)
    self->error = g_steal_pointer (&input.error);

  self->backlog_bytes -= (gssize) job->len;
}

static void
read_from_file (BdJsonOffload *self, const Job *job)
{
  g_autoptr (BdInput) input = job->file;
  g_auto (BdJson) json;

  bd_json_init (&json, input);
  job->read (&json, job->data);
  if (self->error == NULL)
    self->error = g_steal_pointer (&input->error);

  self->backlog_bytes -= (gssize) (bd_input_get_offset (input) - job->offset);
}

static void
run_job (gpointer job_data, gpointer self)
{
  g_autofree Job *job = job_data;

  if (job->call != NULL)
    job->call (job->data);
  else if (job->file != NULL)
    read_from_file (self, job);
  else
    read_copy (self, job);
}

static gboolean
ensure_thread (BdJsonOffload *self)
{
  g_autoptr (GError) error = NULL;

  if (self->pool == NULL)
    self->pool = g_thread_pool_new (run_job, self, 1, TRUE, &error);

  self->has_no_thread = error != NULL;
  return !self->has_no_thread;
}

static gboolean
hand_over_copy (BdJsonOffload *self, BdJson *json, BdJsonOffloadFunc read, gpointer data)
{
  if (self->has_no_thread || self->backlog_bytes > MAX_BACKLOG_BYTES)
    return FALSE;

  BdSlice text = bd_json_peek_container (json, MAX_VALUE_BYTES);

  if (text.len < MIN_VALUE_BYTES || !ensure_thread (self))
    return FALSE;

  Job *job = g_try_malloc (sizeof *job + text.len + BD_INPUT_PADDING);

  if (job == NULL)
    return FALSE;

  *job = (Job){
    .read = read, .data = data, .offset = bd_input_get_offset (json->input), .len = text.len
  };
  memset (mempcpy (job->text, text.data, text.len), 0, BD_INPUT_PADDING);
  json->input->pos += text.len;

  self->backlog_bytes += (gssize) text.len;
  g_thread_pool_push (self->pool, job, NULL);
  return TRUE;
}

static gboolean
is_at_large_container (BdJson *json)
{
  BdJsonKind kind = bd_json_peek (json);
  BdInput *input = json->input;
  BdJsonNesting nesting = { .depth = 1 };

  if ((kind != BD_JSON_OBJECT && kind != BD_JSON_ARRAY) ||
      !bd_input_prefetch (input, MIN_VALUE_BYTES))
    return FALSE;

  json->scanner->close_brackets (input->pos + 1, input->pos + MIN_VALUE_BYTES, &nesting);
  return nesting.depth > 0;
}

/* The other thread finds the value's end by itself, so it can start at once. */
static gboolean
hand_over_offset (BdJsonOffload *self, BdJson *json, BdJsonOffloadFunc read, gpointer data)
{
  if (self->has_no_thread || self->backlog_bytes > MAX_FILE_BACKLOG_BYTES ||
      !is_at_large_container (json) || !ensure_thread (self))
    return FALSE;

  BdInput *input = json->input;
  Job job = { .read = read, .data = data, .offset = bd_input_get_offset (input) };
  BdInputOptions options = { .cancellable = input->options.cancellable,
                             .window_bytes = FILE_WINDOW_BYTES };

  job.file = bd_input_new (
      bd_byte_source_new_for_range (input->source->plain_fd, job.offset, G_MAXINT64 - job.offset),
      &options);
  job.file->end_offset = job.offset;
  g_thread_pool_push (self->pool, g_memdup2 (&job, sizeof job), NULL);

  bd_json_skip (json);
  self->backlog_bytes += (gssize) (bd_input_get_offset (input) - job.offset);
  return TRUE;
}

void
bd_json_offload_read (BdJsonOffload *self, BdJson *json, BdJsonOffloadFunc read, gpointer data)
{
  const BdByteSource *source = json->input->source;
  gboolean is_in_file = source != NULL && source->plain_fd >= 0;

  if (is_in_file ? !hand_over_offset (self, json, read, data)
                 : !hand_over_copy (self, json, read, data))
    read (json, data);
}

void
bd_json_offload_call (BdJsonOffload *self, void (*func) (gpointer data), gpointer data)
{
  const Job job = { .call = func, .data = data };

  if (self->has_no_thread || !ensure_thread (self))
    func (data);
  else
    g_thread_pool_push (self->pool, g_memdup2 (&job, sizeof job), NULL);
}

void
bd_json_offload_wait (BdJsonOffload *self)
{
  if (self->pool != NULL)
    g_thread_pool_free (g_steal_pointer (&self->pool), FALSE, TRUE);
}

void
bd_json_offload_finish (BdJsonOffload *self, BdInput *input)
{
  bd_json_offload_wait (self);
  if (self->error != NULL)
    {
      if (input->error != NULL && input->error->domain == BD_ERROR)
        g_clear_error (&input->error);
      bd_input_take_error (input, self->error);
    }

  g_free (self);
}
