#include "config.h"

#include "base/bd-language.h"

#include <glib/gi18n.h>
#include <locale.h>

/* Returns the catalogues of the build folder or the prefix that the program lies in, so that both
 * work wherever they are, or NULL.
 */
static char *
find_own_catalogues (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);

  if (program == NULL)
    return NULL;

  g_autofree char *built = g_canonicalize_filename ("../po", program);
  g_autofree char *installed = g_canonicalize_filename ("../../share/locale", program);

  if (g_file_test (built, G_FILE_TEST_IS_DIR))
    return g_steal_pointer (&built);

  return g_file_test (installed, G_FILE_TEST_IS_DIR) ? g_steal_pointer (&installed) : NULL;
}

void
bd_language_init (void)
{
  g_autofree char *own = find_own_catalogues ();

  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, own != NULL ? own : BD_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

void
bd_language_use_neutral (void)
{
  (void) setlocale (LC_ALL, "C");
}

void
bd_language_set_thread_neutral (gboolean is_neutral)
{
  static _Thread_local guint depth;

  if (is_neutral ? depth++ > 0 : --depth > 0)
    return;

  locale_t previous =
      uselocale (is_neutral ? newlocale (LC_ALL_MASK, "C", NULL) : LC_GLOBAL_LOCALE);

  if (previous != LC_GLOBAL_LOCALE)
    freelocale (previous);
}
