#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-application.h"
#include "base/bd-language.h"

int
main (int argc, char **argv)
{
  bd_language_init ();
  g_set_application_name (_ ("Backdraft"));

  /* The views are painted with cairo anyway. Its renderer starts sooner than the GL one, and
   * redraws only what has changed.
   */
  g_setenv ("GSK_RENDERER", "cairo", FALSE);

  g_autoptr (AdwApplication) application = bd_application_new ();

  return g_application_run (G_APPLICATION (application), argc, argv);
}
