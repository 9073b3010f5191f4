#include "config.h"

#include "cli/bd-loading.h"

#include <glib/gi18n.h>

#include "cli/bd-console.h"
#include "cli/bd-member-options.h"
#include "cli/bd-option-values.h"
#include "edit/bd-join.h"
#include "edit/bd-labelling.h"
#include "formats/bd-load.h"
#include "profile/bd-format.h"
#include "profile/bd-stack-rewrite.h"
#include "symbols/bd-symbolicate.h"

static void
show_progress (guint64 consumed_bytes, guint64 size_bytes, gpointer user_data)
{
  BdProgressLine *line = user_data;

  if (!bd_progress_line_is_due (line))
    return;

  g_autofree char *consumed = bd_format_value ((double) consumed_bytes, BD_UNIT_BYTES);
  g_autofree char *size = bd_format_value ((double) size_bytes, BD_UNIT_BYTES);
  /* Translators: each %s is a size, such as "31.1 MB". */
  g_autofree char *text = size_bytes > 0 ? g_strdup_printf (_ ("Read %s of %s"), consumed, size)
                                         : g_strdup_printf (_ ("Read %s"), consumed);

  bd_progress_line_show (line, text);
}

static BdProfile *
load_with_progress (const BdLoadSettings *settings, const char *path, GError **error)
{
  g_auto (BdProgressLine) line = bd_progress_line ();
  BdLoadOptions options = {
    .progress = settings->hide_progress ? NULL : show_progress,
    .progress_data = &line,
    .symbols = settings->symbols,
  };

  g_autofree char *chosen = bd_member_options_choose (settings, path, error);
  if (chosen == NULL)
    return NULL;

  g_autoptr (BdProfile) recorded = bd_load_file (chosen, &options, NULL, error);

  if (recorded == NULL)
    bd_member_options_add_hint (error);
  if (recorded == NULL || settings->skip_symbols)
    return g_steal_pointer (&recorded);

  g_autoptr (BdSymbolSearch) search = bd_symbol_search_new_for_profile (settings->symbols, path);

  bd_stack_rewrite_set_in_place (recorded, TRUE);

  BdProfile *named = bd_symbolicate (recorded, search, NULL, error);

  bd_stack_rewrite_set_in_place (recorded, FALSE);
  return named;
}

static gboolean
read_labels (BdLoadSettings *settings, GError **error)
{
  settings->labels = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_label_rules_free);
  for (GStrv source = settings->label_sources; source != NULL && *source != NULL; source++)
    {
      BdLabelRules *rules = bd_label_rules_load (*source, error);

      if (rules == NULL)
        return FALSE;
      g_ptr_array_add (settings->labels, rules);
    }

  return TRUE;
}

/* Takes @profile, which may be NULL. */
static BdProfile *
apply_labels (const BdLoadSettings *settings, BdProfile *profile, GError **error)
{
  for (guint i = 0; profile != NULL && settings->labels != NULL && i < settings->labels->len; i++)
    {
      g_autoptr (BdProfile) plain = profile;

      profile = bd_labelling_apply (plain, settings->labels->pdata[i], error);
    }

  return profile;
}

gboolean
bd_loading_prepare (BdLoadSettings *settings, GError **error)
{
  const char *const *places = (const char *const *) settings->symbol_places;

  if (settings->skip_symbols && (places != NULL || settings->use_debuginfod))
    return bd_option_refuse (error,
                             _ ("--no-symbols goes with neither --symbols nor --debuginfod."));

  for (guint i = 0; places != NULL && places[i] != NULL; i++)
    if (!g_file_test (places[i], G_FILE_TEST_EXISTS))
      {
        g_autofree char *name = g_filename_display_name (places[i]);

        return bd_option_refuse (error, _ ("--symbols: there is no folder or file “%s”."), name);
      }

  BdSymbolSearchFlags flags = (settings->use_debuginfod ? BD_SYMBOL_SEARCH_DEBUGINFOD : 0) |
                              (settings->skip_symbols ? 0 : BD_SYMBOL_SEARCH_PREFETCH);

  settings->symbols = bd_symbol_search_new (places, flags);
  return read_labels (settings, error);
}

void
bd_loading_clear (BdLoadSettings *settings)
{
  g_clear_pointer (&settings->symbol_places, g_strfreev);
  g_clear_pointer (&settings->label_sources, g_strfreev);
  g_clear_pointer (&settings->members, g_strfreev);
  g_clear_pointer (&settings->joined_files, g_strfreev);
  g_clear_pointer (&settings->labels, g_ptr_array_unref);
  g_clear_pointer (&settings->symbols, bd_symbol_search_unref);
}

const char *
bd_loading_get_name (const char *path)
{
  return g_str_equal (path, "-") ? _ ("standard input") : path;
}

void
bd_loading_prefix_error (GError **error, const char *path)
{
  g_autofree char *name = bd_format_printable (bd_loading_get_name (path));

  g_prefix_error (error, "%s: ", name);
}

void
bd_loading_warn (const char *path, const char *const *sentences)
{
  for (; *sentences != NULL; sentences++)
    bd_console_warn ("%s: %s", bd_loading_get_name (path), *sentences);
}

void
bd_loading_print_warnings (const BdProfile *profile, const char *name, const GPtrArray *sources)
{
  for (const char *const *warning = profile->warnings; *warning != NULL; warning++)
    {
      gboolean is_new = TRUE;

      for (guint i = 0; i < sources->len; i++)
        is_new = is_new && !g_strv_contains (((BdProfile *) sources->pdata[i])->warnings, *warning);
      if (is_new)
        bd_console_warn ("%s: %s", bd_loading_get_name (name), *warning);
    }
}

static gboolean
load_all (const BdLoadSettings *settings,
          const char *const *paths,
          GPtrArray *profiles,
          GError **error)
{
  for (; paths != NULL && *paths != NULL; paths++)
    {
      BdProfile *profile = load_with_progress (settings, *paths, error);

      if (profile == NULL)
        return FALSE;

      bd_loading_warn (*paths, profile->warnings);
      g_ptr_array_add (profiles, profile);
    }

  return TRUE;
}

BdProfile *
bd_loading_open_joined (const BdLoadSettings *settings, const char *const *paths, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_profile_unref);

  if (!load_all (settings, paths, parts, error) ||
      !load_all (settings, (const char *const *) settings->joined_files, parts, error))
    return NULL;

  BdProfile *whole = parts->len > 1
                         ? bd_join ((const BdProfile *const *) parts->pdata, parts->len, error)
                         : bd_profile_ref (parts->pdata[0]);
  BdProfile *profile = apply_labels (settings, whole, error);

  if (profile != NULL)
    bd_loading_print_warnings (profile, paths[0], parts);

  return profile;
}

BdProfile *
bd_loading_open (const BdLoadSettings *settings, const char *path, GError **error)
{
  return bd_loading_open_joined (settings, (const char *[]){ path, NULL }, error);
}
