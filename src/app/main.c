#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

#include "bd-application.h"

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, BD_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_application_name (_ ("Backdraft"));

  /* The views are painted with cairo anyway. Its renderer starts sooner than the GL one, and
   * redraws only what has changed.
   */
  g_setenv ("GSK_RENDERER", "cairo", FALSE);

  g_autoptr (BdApplication) application = bd_application_new ();

  return g_application_run (G_APPLICATION (application), argc, argv);
}
