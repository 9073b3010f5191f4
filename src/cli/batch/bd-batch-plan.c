#include "config.h"

#include "cli/batch/bd-batch-plan.h"

#include <glib/gi18n.h>

#include "cli/bd-console.h"
#include "cli/bd-options.h"
#include "formats/bd-archive-path.h"
#include "formats/bd-head.h"
#include "io/bd-file-facts.h"

typedef struct
{
  const BdLoadSettings *load;
  const BdExportOptions *options;
  const char *folder;
  char *folder_id; /* NULL while it does not exist */
  GPtrArray *items;
  GHashTable *paths; /* of the inputs so far */
} Planning;

static void
item_free (gpointer data)
{
  BdBatchItem *item = data;

  g_free (item->input);
  g_free (item->name);
  g_clear_error (&item->error);
  g_free (item);
}

char *
bd_batch_identify (const char *path)
{
  struct stat file;

  return bd_outer_file_stat (path, &file) == 0
             ? g_strdup_printf ("%llu:%llu", (unsigned long long) file.st_dev,
                                (unsigned long long) file.st_ino)
             : NULL;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

GPtrArray *
bd_batch_list_folder (const char *path, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);

  if (folder == NULL)
    return NULL;

  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));

  g_ptr_array_sort (names, compare_names);
  return names;
}

/* Takes @error, which may be NULL. */
static void
add_item (Planning *self, const char *input, const char *name, GError *error)
{
  BdBatchItem *item = g_new (BdBatchItem, 1);

  *item = (BdBatchItem){
    g_strdup (input),
    bd_export_make_name (name, self->options->exporter, self->options->compression),
    error,
  };

  if (g_hash_table_add (self->paths, g_canonicalize_filename (input, NULL)))
    g_ptr_array_add (self->items, item);
  else
    item_free (item);
}

static char *
strip_archive_suffix (const char *name)
{
  g_autoptr (GRegex) suffix =
      g_regex_new ("(?<=[^./])\\.(zip|tar(\\.\\w+)?|tgz)$", G_REGEX_RAW, 0, NULL);

  return g_regex_replace_literal (suffix, name, -1, 0, "", 0, NULL);
}

/* An archive is like a folder. Its members' names are relative and never lead upwards. */
static void
add_file (Planning *self, const char *path, const char *name, gboolean is_only_input)
{
  GError *error = NULL;
  g_auto (GStrv) members =
      bd_loading_expand_archives (self->load, (const char *[]){ path, NULL }, G_MAXUINT, &error);

  if (members == NULL || g_str_equal (members[0], path))
    {
      add_item (self, path, name, error);
      return;
    }

  g_autofree char *prefix = is_only_input ? g_strdup ("") : strip_archive_suffix (name);

  for (GStrv member = members; *member != NULL; member++)
    {
      const char *inside = *member + strlen (path);
      g_autofree char *member_name = g_build_filename (prefix, inside + strspn (inside, "/"), NULL);

      add_item (self, *member, member_name, NULL);
    }
}

static gboolean
is_archive (const Planning *self, const char *path)
{
  g_auto (BdArchivePath) found = { 0 };

  return bd_archive_path_look (&found, self->load->session->archives, path, NULL) &&
         found.profiles != NULL;
}

static gboolean
is_output_folder (const Planning *self, const char *path)
{
  g_autofree char *id = bd_batch_identify (path);

  return id != NULL && g_strcmp0 (id, self->folder_id) == 0;
}

/* Returns why the regular file at @path is no profile, or NULL. A damaged profile is still one. */
static char *
explain_no_profile (const Planning *self, const char *path)
{
  g_auto (BdArchivePath) found = { 0 };
  g_autoptr (GError) error = NULL;
  BdHeadFindings findings;

  if (bd_archive_path_open (&found, self->load->session->archives, path, NULL, &error) &&
      found.source != NULL)
    bd_head_choose_importer (&found.source, &findings, &error);

  return g_error_matches (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT) ? g_strdup (error->message)
                                                                    : NULL;
}

/* Returns why what is called @name in a folder, at @path, is left out of the batch, or NULL. */
static char *
explain_passing_over (const Planning *self, const char *path, const char *name)
{
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return explain_no_profile (self, path);
  if (!g_file_test (path, G_FILE_TEST_IS_DIR))
    return g_strdup (_ ("it is no regular file"));
  if (g_file_test (path, G_FILE_TEST_IS_SYMLINK))
    return g_strdup (_ ("it is a link to a folder. Name it to convert what it holds"));
  if (name[0] == '.')
    return g_strdup (_ ("it is a hidden folder. Name it to convert what it holds"));

  return NULL;
}

/* Outputs lie below @prefix as the inputs do below @root. */
static void
add_folder (Planning *self, const char *root, const char *prefix)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (folders, g_strdup (""));
  for (guint next = 0; next < folders->len; next++)
    {
      g_autofree char *folder = g_build_filename (root, folders->pdata[next], NULL);
      GError *error = NULL;
      g_autoptr (GPtrArray) names = bd_batch_list_folder (folder, &error);

      if (names == NULL)
        add_item (self, folder, "folder", error);

      for (guint i = 0; names != NULL && i < names->len; i++)
        {
          g_autofree char *relative =
              g_build_filename (folders->pdata[next], names->pdata[i], NULL);
          g_autofree char *path = g_build_filename (root, relative, NULL);
          g_autofree char *name = g_build_filename (prefix, relative, NULL);

          if (is_output_folder (self, path))
            continue;

          g_autofree char *cause = explain_passing_over (self, path, names->pdata[i]);
          g_autofree char *shown = g_filename_display_name (path);

          if (cause != NULL)
            /* Translators: a file, and the cause. */
            bd_console_warn (_ ("%s was passed over: %s"), shown, cause);
          else if (g_file_test (path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add (folders, g_steal_pointer (&relative));
          else
            add_file (self, path, name, FALSE);
        }
    }
}

/* Inputs that would share an output are named after their whole paths instead. */
static void
separate_namesakes (Planning *self)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->items->len; i++)
    {
      const BdBatchItem *item = self->items->pdata[i];
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, item->name));

      g_hash_table_insert (counts, g_strdup (item->name), GUINT_TO_POINTER (count + 1));
    }

  g_autofree char *suffix =
      bd_export_make_name ("", self->options->exporter, self->options->compression);

  for (guint i = 0; i < self->items->len; i++)
    {
      BdBatchItem *item = self->items->pdata[i];

      if (GPOINTER_TO_UINT (g_hash_table_lookup (counts, item->name)) == 1)
        continue;

      g_autofree char *stem =
          g_strdelimit (g_strdup (item->input + strspn (item->input, "./")), "/", '_');

      g_free (item->name);
      item->name = g_strconcat (stem, suffix, NULL);
      for (guint nth = 2; g_hash_table_contains (counts, item->name); nth++)
        {
          g_free (item->name);
          item->name = g_strdup_printf ("%s-%u%s", stem, nth, suffix);
        }
      g_hash_table_insert (counts, g_strdup (item->name), GUINT_TO_POINTER (1));
    }
}

static void
protect_inputs (Planning *self)
{
  g_autoptr (GHashTable) inputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->items->len; i++)
    {
      char *id = bd_batch_identify (((const BdBatchItem *) self->items->pdata[i])->input);

      if (id != NULL)
        g_hash_table_add (inputs, id);
    }

  for (guint i = 0; i < self->items->len; i++)
    {
      BdBatchItem *item = self->items->pdata[i];
      g_autofree char *path = g_build_filename (self->folder, item->name, NULL);
      g_autofree char *id = bd_batch_identify (path);

      if (item->error == NULL && id != NULL && g_hash_table_contains (inputs, id))
        item->error =
            g_error_new (G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _ ("Could not write “%s”: %s"),
                         path, _ ("it is also an input."));
    }
}

static gboolean
add_operand (Planning *self,
             const char *operand,
             gboolean is_alone,
             gboolean is_only_input,
             GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename (operand, NULL);
  g_autofree char *name = g_path_get_basename (absolute);

  if (g_str_equal (operand, "-") && is_only_input && is_archive (self, operand))
    add_file (self, "-/", name, TRUE);
  else if (g_str_equal (operand, "-"))
    return bd_option_refuse (error, _ ("Standard input has no name to write it under; use -o."));
  else if (is_output_folder (self, operand))
    return bd_option_refuse (error, _ ("The output folder is also an input; choose another."));
  else if (g_file_test (operand, G_FILE_TEST_IS_DIR))
    add_folder (self, operand, is_alone ? "" : name);
  else
    add_file (self, operand, name, is_only_input);

  return TRUE;
}

GPtrArray *
bd_batch_plan (const char *const *operands,
               const BdLoadSettings *load,
               const char *folder,
               const BdExportOptions *options,
               GError **error)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (item_free);
  g_autoptr (GHashTable) paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *folder_id = bd_batch_identify (folder);
  Planning self = { load, options, folder, folder_id, items, paths };
  guint n_folders = 0;

  for (guint i = 0; operands[i] != NULL; i++)
    n_folders += g_file_test (operands[i], G_FILE_TEST_IS_DIR);
  for (guint i = 0; operands[i] != NULL; i++)
    if (!add_operand (&self, operands[i], n_folders == 1, operands[1] == NULL, error))
      return NULL;

  separate_namesakes (&self);
  protect_inputs (&self);
  return g_steal_pointer (&items);
}
