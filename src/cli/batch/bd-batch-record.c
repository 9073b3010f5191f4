#include "config.h"

#include "cli/batch/bd-batch-record.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <json-glib/json-glib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/batch/bd-batch-plan.h"
#include "io/bd-file-facts.h"
#include "io/bd-file-source.h"

/* Each output has a line of JSON, which is appended as soon as the output is done, so that neither
 * an interrupt nor a second batch in the same folder loses one:
 *
 *   {"output":"old/run%201.json.gz","sha256":"…","origin":"…"}
 *
 * The name is escaped as in a URL, since it may be no UTF-8. "sha256" is of the output's bytes, and
 * "origin" is a digest of all that it was made from.
 */
#define RECORD_NAME ".backdraft-batch"

struct BdBatchRecord
{
  char *folder;
  char *settings; /* a digest of all that every output depends on */
  int fd;

  /* Sets of what earlier batches wrote. */
  GHashTable *origins;
  GHashTable *contents; /* see make_content_key() */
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

/* Covers the files at and below each of @roots, but for those in the output folder. */
static void
digest_files (GChecksum *digest, GStrv roots, const char *folder_id)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  g_hash_table_add (seen, g_strdup (folder_id != NULL ? folder_id : ""));
  for (; roots != NULL && *roots != NULL; roots++)
    g_ptr_array_add (paths, g_strdup (*roots));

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

static char *
escape_name (const char *name)
{
  return g_uri_escape_string (name, "/", TRUE);
}

static char *
make_content_key (const char *escaped_name, const char *sha256)
{
  return g_strjoin (" ", escaped_name, sha256, NULL);
}

/* Returns "" unless the member is a string. */
static const char *
get_text (JsonObject *entry, const char *member)
{
  JsonNode *node = json_object_get_member (entry, member);

  return node != NULL && json_node_get_value_type (node) == G_TYPE_STRING
             ? json_node_get_string (node)
             : "";
}

/* A damaged line vouches for nothing. One that nests is not even parsed, since json-glib recurses.
 */
static void
read_entry (BdBatchRecord *self, const char *line)
{
  if (line[0] != '{' || strpbrk (line + 1, "[{") != NULL)
    return;

  g_autoptr (JsonNode) root = json_from_string (line, NULL);

  if (root == NULL || !JSON_NODE_HOLDS_OBJECT (root))
    return;

  JsonObject *entry = json_node_get_object (root);

  g_hash_table_add (self->origins, g_strdup (get_text (entry, "origin")));
  g_hash_table_add (self->contents,
                    make_content_key (get_text (entry, "output"), get_text (entry, "sha256")));
}

/* One write() keeps the lines of several threads apart. */
static gboolean
append (const BdBatchRecord *self, const char *text, GError **error)
{
  gssize n_written = write (self->fd, text, strlen (text));

  return n_written == (gssize) strlen (text) ||
         fail_to_write (self, RECORD_NAME, g_strerror (n_written < 0 ? errno : ENOSPC), error);
}

BdBatchRecord *
bd_batch_record_open (const char *folder, const BdInvocation *invocation, GError **error)
{
  g_autoptr (BdBatchRecord) self = g_new0 (BdBatchRecord, 1);
  g_autofree char *path = g_build_filename (folder, RECORD_NAME, NULL);
  g_autofree char *text = NULL;
  gsize len = 0;

  self->folder = g_strdup (folder);
  self->settings = digest_settings (invocation, folder);
  self->origins = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->contents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->fd = open (path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (self->fd < 0)
    {
      fail_to_write (self, RECORD_NAME, g_strerror (errno), error);
      return NULL;
    }

  if (!g_file_get_contents (path, &text, &len, NULL) || len == 0)
    return g_steal_pointer (&self);

  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (GStrv line = lines; *line != NULL; line++)
    read_entry (self, *line);

  /* A line that a full disk cut short must not spoil the next. */
  return text[len - 1] == '\n' || append (self, "\n", error) ? g_steal_pointer (&self) : NULL;
}

void
bd_batch_record_free (BdBatchRecord *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_hash_table_unref (self->contents);
  g_hash_table_unref (self->origins);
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

  while (source != NULL && (n = source->read (source, block, sizeof block, NULL)) > 0)
    g_checksum_update (digest, block, n);

  return n == 0 ? g_strdup (g_checksum_get_string (digest)) : NULL;
}

gboolean
bd_batch_record_has (const BdBatchRecord *self, const char *input_state, const char *name)
{
  g_autofree char *origin = digest_origin (self, input_state, name);

  return g_hash_table_contains (self->origins, origin);
}

gboolean
bd_batch_record_check_replaceable (const BdBatchRecord *self, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  g_autofree char *escaped = escape_name (name);
  g_autofree char *sha256 = digest_content (self, name);
  g_autofree char *key = sha256 != NULL ? make_content_key (escaped, sha256) : NULL;

  if (key != NULL ? g_hash_table_contains (self->contents, key)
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
  g_autofree char *escaped = escape_name (name);
  g_autofree char *sha256 = digest_content (self, name);
  g_autoptr (JsonObject) entry = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), entry);

  json_object_set_string_member (entry, "output", escaped);
  json_object_set_string_member (entry, "sha256", sha256);
  json_object_set_string_member (entry, "origin", origin);

  g_autofree char *json = json_to_string (root, FALSE);
  g_autofree char *line = g_strconcat (json, "\n", NULL);

  return append (self, line, error);
}
