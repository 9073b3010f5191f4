#include "io/bd-json-offload.h"

#define MIN_VALUE_BYTES ((gsize) 16 << 10)
#define MAX_VALUE_BYTES ((gsize) 8 << 20)
#define MAX_BACKLOG_BYTES ((gsize) 4 << 20)

struct BdJsonOffload
{
  GThreadPool *pool; /* of one thread, so values are read in order; started on demand */
  gboolean has_no_thread;
  _Atomic gsize backlog_bytes;
  GError *error; /* belongs to the pool's thread */
};

typedef struct
{
  BdJsonOffloadFunc read;
  void (*call) (gpointer data); /* instead of @read, for a job without text */
  gpointer data;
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
read_value (BdJsonOffload *self, const Job *job)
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

  self->backlog_bytes -= job->len;
}

static void
run_job (gpointer job_data, gpointer self)
{
  g_autofree Job *job = job_data;

  if (job->call != NULL)
    job->call (job->data);
  else
    read_value (self, job);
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
hand_over (BdJsonOffload *self, BdJson *json, BdJsonOffloadFunc read, gpointer data)
{
  if (self->has_no_thread || self->backlog_bytes > MAX_BACKLOG_BYTES)
    return FALSE;

  BdSlice text = bd_json_peek_container (json, MAX_VALUE_BYTES);

  if (text.len < MIN_VALUE_BYTES || !ensure_thread (self))
    return FALSE;

  Job *job = g_try_malloc (sizeof *job + text.len + BD_INPUT_PADDING);

  if (job == NULL)
    return FALSE;

  *job = (Job){ read, NULL, data, bd_input_get_offset (json->input), text.len };
  memset (mempcpy (job->text, text.data, text.len), 0, BD_INPUT_PADDING);
  json->input->pos += text.len;

  self->backlog_bytes += text.len;
  g_thread_pool_push (self->pool, job, NULL);
  return TRUE;
}

void
bd_json_offload_read (BdJsonOffload *self, BdJson *json, BdJsonOffloadFunc read, gpointer data)
{
  if (!hand_over (self, json, read, data))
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
