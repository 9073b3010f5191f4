#include "config.h"

#include "bd-loading.h"

#include <glib/gi18n.h>

#include "bd-console.h"
#include "import/bd-load.h"
#include "text/bd-format.h"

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
  };

  return bd_load_file (path, &options, NULL, error);
}

const char *
bd_loading_get_name (const char *path)
{
  return g_str_equal (path, "-") ? _ ("standard input") : path;
}

BdProfile *
bd_loading_open (const BdLoadSettings *settings, const char *path, GError **error)
{
  BdProfile *profile = load_with_progress (settings, path, error);

  if (profile == NULL)
    return NULL;

  for (const char *const *warning = profile->warnings; *warning != NULL; warning++)
    bd_console_warn ("%s: %s", bd_loading_get_name (path), *warning);

  return profile;
}
