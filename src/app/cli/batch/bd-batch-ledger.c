#include "config.h"

#include "batch/bd-batch-ledger.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/bd-holder.h"

#include "batch/bd-batch-plan.h"

/* A digest a line. Each is appended when its output is done, so an interrupt loses none. */
#define LEDGER_NAME ".backdraft-batch"

struct BdBatchLedger
{
  char *settings;    /* a digest of all that every output depends on */
  GHashTable *known; /* the lines from earlier runs */
  int fd;
};

char *
bd_batch_ledger_describe (const char *input)
{
  g_autofree char *path = g_canonicalize_filename (input, NULL);
  struct stat file = { 0 };

  /* A pipe may give other bytes each time. */
  if (g_str_has_prefix (input, "-/") ||
      (bd_holder_stat (path, &file) == 0 && !S_ISREG (file.st_mode)))
    return g_uuid_string_random ();

  return g_strdup_printf ("%s\n%lld %lld.%ld\n", path, (long long) file.st_size,
                          (long long) file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

static void
digest_text (GChecksum *digest, const char *text)
{
  g_checksum_update (digest, (const guchar *) text, (gssize) strlen (text) + 1);
}

/* Covers the files at and below each of @places, but for those in the output folder. */
static void
digest_files (GChecksum *digest, GStrv places, const char *folder_id)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  g_hash_table_add (seen, g_strdup (folder_id != NULL ? folder_id : ""));
  for (; places != NULL && *places != NULL; places++)
    g_ptr_array_add (paths, g_strdup (*places));

  for (guint next = 0; next < paths->len; next++)
    {
      const char *path = paths->pdata[next];
      char *id = bd_batch_identify (path);

      if (id == NULL || !g_hash_table_add (seen, id))
        continue;

      g_autoptr (GPtrArray) names = bd_batch_list_folder (path, NULL);
      g_autofree char *state = names == NULL ? bd_batch_ledger_describe (path) : NULL;

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        digest_text (digest, state);
      for (guint i = 0; names != NULL && i < names->len; i++)
        g_ptr_array_add (paths, g_build_filename (path, names->pdata[i], NULL));
    }
}

/* Going by the words as they were typed, no option can be forgotten here. */
static char *
digest_settings (const BdInvocation *invocation, const char *folder)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA256);
  g_autoptr (GHashTable) operands = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *folder_id = bd_batch_identify (folder);

  for (guint i = 0; i < invocation->n_files; i++)
    g_hash_table_add (operands, invocation->files[i]);

  digest_text (digest, BD_VERSION);
  for (GStrv word = invocation->words; *word != NULL; word++)
    if ((g_str_equal (*word, "-j") || g_str_equal (*word, "--jobs")) && word[1] != NULL)
      word++;
    else if (!g_hash_table_contains (operands, *word) && !g_str_equal (*word, "--force") &&
             !g_str_has_prefix (*word, "--jobs="))
      digest_text (digest, *word);

  digest_files (digest, invocation->load.symbol_places, folder_id);
  digest_files (digest, invocation->load.label_sources, folder_id);
  digest_files (digest, invocation->load.joined_files, folder_id);
  return g_strdup (g_checksum_get_string (digest));
}

BdBatchLedger *
bd_batch_ledger_open (const char *folder, const BdInvocation *invocation)
{
  BdBatchLedger *self = g_new0 (BdBatchLedger, 1);
  g_autofree char *path = g_build_filename (folder, LEDGER_NAME, NULL);
  g_autofree char *text = NULL;

  self->settings = digest_settings (invocation, folder);
  self->known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (g_file_get_contents (path, &text, NULL, NULL))
    {
      g_autofree GStrv lines = g_strsplit (text, "\n", -1);

      for (GStrv line = lines; *line != NULL; line++)
        g_hash_table_add (self->known, *line);
    }

  self->fd = open (path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  return self;
}

void
bd_batch_ledger_free (BdBatchLedger *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_hash_table_unref (self->known);
  g_free (self->settings);
  g_free (self);
}

static char *
make_entry (const BdBatchLedger *self, const char *input_state, const char *output)
{
  g_autofree char *output_state = bd_batch_ledger_describe (output);
  g_autofree char *all = g_strconcat (self->settings, input_state, output_state, NULL);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
}

gboolean
bd_batch_ledger_has (const BdBatchLedger *self, const char *input_state, const char *output)
{
  g_autofree char *entry = make_entry (self, input_state, output);

  return g_hash_table_contains (self->known, entry);
}

void
bd_batch_ledger_add (BdBatchLedger *self, const char *input_state, const char *output)
{
  g_autofree char *entry = make_entry (self, input_state, output);
  g_autofree char *line = g_strconcat (entry, "\n", NULL);

  if (self->fd >= 0 && write (self->fd, line, strlen (line)) < 0)
    g_debug ("The ledger cannot be written");
}
