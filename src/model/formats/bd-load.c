#include "formats/bd-load.h"

#include <glib/gi18n.h>

#include "formats/bd-head.h"
#include "formats/bd-preamble.h"
#include "io/bd-decode.h"
#include "symbols/elf/bd-prefetch.h"

static const BdLoadOptions default_options;

static gboolean
has_data (const BdProfile *profile)
{
  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    if (profile->metrics[metric].total != 0)
      return TRUE;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (profile->tracks[track].n_markers > 0)
      return TRUE;

  return FALSE;
}

/* Returns what was read, unless the failure of one of the @inputs makes it worthless. Sets @culprit
 * to the index of that input.
 */
static BdProfile *
finish (const GPtrArray *inputs, BdBuilder *builder, guint *culprit, GError **error)
{
  BdInput *failed = NULL;
  gboolean is_only_cut = TRUE;

  for (guint i = 0; i < inputs->len && is_only_cut; i++)
    {
      BdInput *input = inputs->pdata[i];

      bd_input_finish (input);
      if (!bd_input_failed (input))
        continue;

      failed = input;
      *culprit = i;
      is_only_cut = g_error_matches (input->error, BD_ERROR, BD_ERROR_CUT_SHORT);
      if (is_only_cut)
        bd_builder_warn (builder, BD_WARN_FILE_CUT_SHORT, bd_error_get_english (input->error));
    }

  if (failed == NULL)
    return bd_builder_finish (builder, error);

  g_autoptr (BdProfile) profile = is_only_cut ? bd_builder_finish (builder, NULL) : NULL;

  if (profile != NULL && has_data (profile))
    return g_steal_pointer (&profile);

  g_propagate_error (error, g_steal_pointer (&failed->error));
  return NULL;
}

/* Adds an input to @inputs for each of @paths, which may be NULL. */
static gboolean
open_other_parts (const char *const *paths,
                  const BdLoadOptions *options,
                  const BdInputOptions *input_options,
                  GPtrArray *inputs,
                  GError **error)
{
  for (; paths != NULL && *paths != NULL; paths++)
    {
      BdByteSource *source = bd_load_open (*paths, options, input_options->cancellable, error);

      if (source == NULL)
        return FALSE;
      g_ptr_array_add (inputs, bd_input_new (source, input_options));
    }

  return TRUE;
}

/* Takes @source, which is decoded, or NULL after a failure. @path is NULL where it is no file. */
static BdProfile *
load (BdByteSource *source,
      const char *name,
      const char *path,
      const BdLoadOptions *options,
      GCancellable *cancellable,
      GError **error)
{
  g_autoptr (BdByteSource) decoded = source;
  BdHeadFindings findings = { 0 };
  const BdImporter *importer =
      decoded != NULL ? bd_head_choose_importer (&decoded, &findings, error) : NULL;

  if (importer == NULL)
    {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }

  g_autoptr (BdSymbolSearch) symbols = bd_symbol_search_new_for_profile (options->symbols, path);
  g_autoptr (BdBuilder) builder = bd_builder_new ();

  bd_builder_set_cancellable (builder, cancellable);
  bd_builder_set_format (builder, importer->id, importer->title);
  bd_prefetch_symbols (symbols, builder);

  BdInputOptions input_options = {
    .cancellable = cancellable,
    .window_bytes = options->window_bytes,
    .progress = options->progress,
    .progress_data = options->progress_data,
    .sink_error = &bd_builder_get_allocator (builder)->error,
  };
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_input_free);
  BdInput *input = bd_input_new (g_steal_pointer (&decoded), &input_options);

  g_ptr_array_add (inputs, input);
  if (!open_other_parts (options->other_parts, options, &input_options, inputs, error))
    return NULL;

  bd_preamble_skip_above (input, findings.preamble_bytes, builder);
  if (importer->read_parts != NULL)
    importer->read_parts ((BdInput *const *) inputs->pdata, inputs->len, builder);
  else if (importer->read_with_symbols != NULL)
    importer->read_with_symbols (input, builder, symbols);
  else
    importer->read (input, builder);

  g_autoptr (GError) failure = NULL;
  guint culprit = 0;
  BdProfile *profile = finish (inputs, builder, &culprit, &failure);

  if (profile != NULL)
    return profile;

  g_autofree char *part_name =
      culprit > 0 ? bd_load_dup_name (options->other_parts[culprit - 1]) : NULL;

  /* Steps that were left out may have caused faults of their own. */
  if (!g_cancellable_set_error_if_cancelled (cancellable, error))
    g_propagate_error (error, g_steal_pointer (&failure));
  g_prefix_error (error, "%s (%s): ", part_name != NULL ? part_name : name, _ (importer->title));
  return NULL;
}

BdProfile *
bd_load_source (BdByteSource *source,
                const char *name,
                const BdLoadOptions *options,
                GCancellable *cancellable,
                GError **error)
{
  return load (bd_byte_source_decode (source, error), name, NULL,
               options != NULL ? options : &default_options, cancellable, error);
}

char *
bd_load_dup_name (const char *path)
{
  return g_str_equal (path, "-") ? g_strdup (_ ("standard input")) : g_filename_display_name (path);
}

BdByteSource *
bd_load_open (const char *path,
              const BdLoadOptions *options,
              GCancellable *cancellable,
              GError **error)
{
  g_autofree char *name = bd_load_dup_name (path);
  g_autoptr (BdOpenArchives) archives = options != NULL && options->archives != NULL
                                            ? bd_open_archives_ref (options->archives)
                                            : bd_open_archives_new ();
  g_auto (BdArchivePath) found = { 0 };
  BdByteSource *source = bd_archive_path_open (&found, archives, path, cancellable, error)
                             ? bd_archive_path_steal_source (&found, error)
                             : NULL;

  if (source == NULL)
    g_prefix_error (error, "%s: ", name);
  return source;
}

BdProfile *
bd_load_opened (BdByteSource *source,
                const char *path,
                const BdLoadOptions *options,
                GCancellable *cancellable,
                GError **error)
{
  g_autofree char *name = bd_load_dup_name (path);

  return load (source, name, path, options != NULL ? options : &default_options, cancellable,
               error);
}

BdProfile *
bd_load_file (const char *path,
              const BdLoadOptions *options,
              GCancellable *cancellable,
              GError **error)
{
  BdByteSource *source = bd_load_open (path, options, cancellable, error);

  return source != NULL ? bd_load_opened (source, path, options, cancellable, error) : NULL;
}

BdProfile *
bd_load_bytes (GBytes *bytes,
               const char *name,
               const BdLoadOptions *options,
               GCancellable *cancellable,
               GError **error)
{
  return bd_load_source (bd_byte_source_new_for_bytes (bytes), name, options, cancellable, error);
}
