#include "config.h"

#include "cli/batch/bd-batch-record.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/bd-file-source.h"
#include "io/bd-outer-file.h"

#include "cli/batch/bd-batch-plan.h"

/* A digest a line, and two for each output: one of what it was made from, and one of what it holds.
 * They are appended when the output is done, so an interrupt loses none.
 */
#define LEDGER_NAME ".backdraft-batch"

struct BdBatchRecord
{
  char *folder;
  char *settings;    /* a digest of all that every output depends on */
  GHashTable *known; /* the lines from earlier runs */
  int fd;
};

char *
bd_batch_record_describe (const char *input)
{
  g_autofree char *path = g_canonicalize_filename (input, NULL);
  struct stat file = { 0 };

  /* A pipe may give other bytes each time. */
  if (g_str_has_prefix (input, "-/") ||
      (bd_outer_file_stat (path, &file) == 0 && !S_ISREG (file.st_mode)))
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
      g_autofree char *state = names == NULL ? bd_batch_record_describe (path) : NULL;

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        digest_text (digest, state);
      for (guint i = 0; names != NULL && i < names->len; i++)
        if (!g_str_has_prefix (names->pdata[i], "."))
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
  digest_files (digest, invocation->load.edits.label_sources, folder_id);
  digest_files (digest, invocation->load.edits.joined_paths, folder_id);
  return g_strdup (g_checksum_get_string (digest));
}

static gboolean
fail_to_write (const BdBatchRecord *self, const char *name, const char *cause, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  g_autofree char *shown = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Could not write “%s”: %s"), shown, cause);
  return FALSE;
}

BdBatchRecord *
bd_batch_record_open (const char *folder, const BdInvocation *invocation, GError **error)
{
  g_autoptr (BdBatchRecord) self = g_new0 (BdBatchRecord, 1);
  g_autofree char *path = g_build_filename (folder, LEDGER_NAME, NULL);
  g_autofree char *text = NULL;

  self->folder = g_strdup (folder);
  self->settings = digest_settings (invocation, folder);
  self->known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (g_file_get_contents (path, &text, NULL, NULL))
    {
      g_autofree GStrv lines = g_strsplit (text, "\n", -1);

      for (GStrv line = lines; *line != NULL; line++)
        g_hash_table_add (self->known, *line);
    }

  self->fd = open (path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (self->fd >= 0)
    return g_steal_pointer (&self);

  fail_to_write (self, LEDGER_NAME, g_strerror (errno), error);
  return NULL;
}

void
bd_batch_record_free (BdBatchRecord *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_hash_table_unref (self->known);
  g_free (self->settings);
  g_free (self->folder);
  g_free (self);
}

static char *
digest_origin (const BdBatchRecord *self, const char *input_state, const char *name)
{
  g_autofree char *output = g_build_filename (self->folder, name, NULL);
  g_autofree char *output_state = bd_batch_record_describe (output);
  g_autofree char *all = g_strconcat (self->settings, input_state, output_state, NULL);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
}

/* It goes by the bytes, so that a folder may be moved or restored from a cache. Returns NULL for
 * what is no readable file.
 */
static char *
digest_content (const BdBatchRecord *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  g_autoptr (BdByteSource) source = bd_byte_source_new_for_regular_file (path, NULL);
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA256);
  guchar block[64 << 10];
  gssize n = -1;

  digest_text (digest, name);
  while (source != NULL && (n = source->read (source, block, sizeof block, NULL)) > 0)
    g_checksum_update (digest, block, n);

  return n == 0 ? g_strdup (g_checksum_get_string (digest)) : NULL;
}

gboolean
bd_batch_record_has (const BdBatchRecord *self, const char *input_state, const char *name)
{
  g_autofree char *origin = digest_origin (self, input_state, name);

  return g_hash_table_contains (self->known, origin);
}

gboolean
bd_batch_record_check_replaceable (const BdBatchRecord *self, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  g_autofree char *content = digest_content (self, name);

  if (content != NULL ? g_hash_table_contains (self->known, content)
                      : !g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;

  return fail_to_write (self, name,
                        _ ("a file is there that no batch wrote, or that was changed since. Move "
                           "it away, or choose another folder."),
                        error);
}

gboolean
bd_batch_record_add (BdBatchRecord *self, const char *input_state, const char *name, GError **error)
{
  g_autofree char *origin = digest_origin (self, input_state, name);
  g_autofree char *content = digest_content (self, name);
  g_autofree char *lines = g_strconcat (origin, "\n", content, "\n", NULL);
  gssize n_written = write (self->fd, lines, strlen (lines));

  return n_written == (gssize) strlen (lines) ||
         fail_to_write (self, LEDGER_NAME, g_strerror (n_written < 0 ? errno : ENOSPC), error);
}
