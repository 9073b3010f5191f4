#include "config.h"

#include "cli/batch/bd-batch.h"

#include <errno.h>
#include <glib/gi18n.h>

#include "base/bd-parallel.h"
#include "cli/batch/bd-batch-plan.h"
#include "cli/batch/bd-batch-record.h"
#include "cli/bd-console.h"

typedef enum
{
  OUTCOME_CONVERTED,
  OUTCOME_UP_TO_DATE,
  OUTCOME_FAILED,
  N_OUTCOMES,
} Outcome;

typedef struct
{
  const BdInvocation *invocation;
  BdBatchOptions options;
  GPtrArray *items;
  BdBatchRecord *record;

  GMutex lock; /* of the rest */
  guint counts[N_OUTCOMES];
  guint n_done;
  GHashTable *losses; /* that have been told */
  BdProgressLine progress;
} Batch;

static gboolean
make_folder (const char *path, GError **error)
{
  if (g_mkdir_with_parents (path, 0777) == 0)
    return TRUE;

  int number = errno;
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number),
               _ ("Could not make the folder “%s”: %s"), name, g_strerror (number));
  return FALSE;
}

static Outcome
convert (Batch *self, BdBatchItem *item, char **loss)
{
  g_autofree char *output = g_build_filename (self->options.folder, item->name, NULL);
  g_autofree char *folder = g_path_get_dirname (output);
  g_autofree char *input_state = bd_batch_record_describe (item->input);
  const BdSaveRequest save = { .path = output, .options = self->options.format };

  if (item->error != NULL)
    return OUTCOME_FAILED;
  if (!self->options.force && bd_batch_record_has (self->record, input_state, item->name))
    return OUTCOME_UP_TO_DATE;
  if (!bd_batch_record_check_replaceable (self->record, item->name, &item->error) ||
      !make_folder (folder, &item->error) ||
      (*loss = bd_loading_convert (&self->invocation->load, (const char *[]){ item->input, NULL },
                                   &self->invocation->query, save, &item->error)) == NULL ||
      !bd_batch_record_add (self->record, input_state, item->name, &item->error))
    return OUTCOME_FAILED;

  return OUTCOME_CONVERTED;
}

static void
report_failure (BdBatchItem *item)
{
  g_autofree char *name = g_filename_display_name (item->input);

  if (strstr (item->error->message, name) == NULL)
    bd_loading_prefix_error (&item->error, item->input);
  bd_console_report (item->error);
}

static void
run_item (guint32 index, BdAllocator *allocator, gpointer data)
{
  Batch *self = data;
  BdBatchItem *item = self->items->pdata[index];
  g_autofree char *loss = NULL;
  Outcome outcome = convert (self, item, &loss);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->counts[outcome]++;
  self->n_done++;

  if (outcome == OUTCOME_FAILED)
    {
      bd_progress_line_clear (&self->progress);
      report_failure (item);
    }
  else if (loss != NULL && loss[0] != '\0' && g_hash_table_add (self->losses, g_strdup (loss)))
    {
      bd_progress_line_clear (&self->progress);
      bd_console_warn ("%s", loss);
    }

  if (bd_progress_line_is_due (&self->progress))
    {
      g_autofree char *text = g_strdup_printf (
          ngettext ("Done with %u of %u file", "Done with %u of %u files", self->items->len),
          self->n_done, self->items->len);

      bd_progress_line_show (&self->progress, text);
    }
}

static gboolean
summarize (const Batch *self, BdOutput *output, GError **error)
{
  guint n_failed = self->counts[OUTCOME_FAILED];

  /* Translators: each %u is a number of files. */
  bd_output_printf (output, _ ("Converted: %u, up to date: %u, failed: %u"),
                    self->counts[OUTCOME_CONVERTED], self->counts[OUTCOME_UP_TO_DATE], n_failed);
  bd_output_put (output, '\n');
  bd_output_flush (output, NULL);

  if (n_failed > 0)
    g_set_error (
        error, G_IO_ERROR, G_IO_ERROR_FAILED,
        ngettext ("%u file could not be converted.", "%u files could not be converted.", n_failed),
        n_failed);

  return n_failed == 0;
}

gboolean
bd_batch_run (const BdInvocation *invocation, const BdBatchOptions *options, GError **error)
{
  g_autoptr (GPtrArray) items =
      bd_batch_plan ((const char *const *) invocation->files, &invocation->load, options->folder,
                     &options->format, error);

  if (items == NULL)
    return FALSE;

  if (items->len == 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                           _ ("There is no file to convert."));
      return FALSE;
    }

  if (!make_folder (options->folder, error))
    return FALSE;

  g_autoptr (BdBatchRecord) record = bd_batch_record_open (options->folder, invocation, error);

  if (record == NULL)
    return FALSE;

  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (GHashTable) losses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Batch self = { invocation, *options,         items,
                 record,     .losses = losses, .progress = bd_progress_line () };
  guint n_processors = bd_parallel_get_n_threads ();
  guint n_jobs = MIN (options->n_jobs > 0 ? options->n_jobs : n_processors, items->len);

  self.options.format.n_threads = MAX (n_processors / n_jobs, 1);
  g_mutex_init (&self.lock);
  bd_parallel_for (items->len, n_jobs, &allocator, run_item, &self);
  bd_progress_line_clear (&self.progress);
  g_mutex_clear (&self.lock);

  return summarize (&self, invocation->output, error);
}
