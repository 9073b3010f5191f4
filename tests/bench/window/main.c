/* Times the application's window on a profile. It needs a display and a session bus.
 *
 *   bench-window [--cpu] [--symbols DIR]... PART[,PART...] FILE
 *
 * The parts are stall, views, hover, frames and queries. The part `start` only draws the first view
 * in a window of the usual size and exits, for timing from outside.
 */

#include <unistd.h>

#include "app/bd-application.h"
#include "app/pages/bd-pages.h"
#include "app/window/bd-window.h"
#include "bd-driver.h"

#define WIDTH 1920
#define HEIGHT 1080

static gboolean counts_cpu;
static char **symbol_places;

static const GOptionEntry options[] = {
  { "cpu", 0, 0, G_OPTION_ARG_NONE, &counts_cpu, "Count CPU time" },
  { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &symbol_places, "Look here for symbols", "DIR" },
  { NULL },
};

static void
measure_views (BdWindow *window)
{
  for (guint i = 1; bd_pages[i] != NULL; i++)
    {
      double start_ms = bd_driver_get_now_ms ();

      bd_driver_take_stall_ms ();
      if (bd_driver_show_view (bd_pages[i]->name) == NULL)
        continue;

      bd_driver_settle ();
      bd_driver_report ("views", bd_pages[i]->name, bd_driver_get_now_ms () - start_ms,
                        bd_driver_take_stall_ms ());
    }
}

static void
measure_load (BdWindow *window, const char *path)
{
  gtk_window_set_default_size (GTK_WINDOW (window), WIDTH, HEIGHT);
  gtk_window_present (GTK_WINDOW (window));
  bd_driver_settle ();
  for (guint i = 0; symbol_places != NULL && symbol_places[i] != NULL; i++)
    bd_symbol_finder_add_place (bd_window_get_symbols (window), symbol_places[i]);

  double start_ms = bd_driver_get_now_ms ();

  bd_driver_take_stall_ms ();
  bd_opener_open (bd_window_get_opener (window), (const char *[]){ path, NULL });
  bd_driver_settle ();
  bd_driver_report ("stall", "", bd_driver_take_stall_ms (), bd_driver_get_now_ms () - start_ms);
}

static gboolean
awaits_answer (BdWindow *window)
{
  BdDocument *document = bd_open_documents_get_front (bd_window_get_documents (window));

  return document != NULL ? bd_document_get_result (document) == NULL : bd_window_is_busy (window);
}

/* In the order of the application's own command line. */
static void
start (BdWindow *window, const char *path)
{
  bd_opener_open (bd_window_get_opener (window), (const char *[]){ path, NULL });
  gtk_window_present (GTK_WINDOW (window));
  while (awaits_answer (window))
    g_main_context_iteration (NULL, TRUE);
  bd_driver_draw_frame ();
}

static int
run (BdWindow *window, const char *const *parts, const char *path)
{
  bd_driver_init (window, counts_cpu);
  if (g_strv_contains (parts, "start"))
    start (window, path);
  else
    measure_load (window, path);

  if (bd_open_documents_get_front (bd_window_get_documents (window)) == NULL)
    {
      g_printerr ("The window could not open %s\n", path);
      return 3;
    }

  if (g_strv_contains (parts, "views"))
    measure_views (window);
  if (g_strv_contains (parts, "hover"))
    bd_measure_hover (window);
  if (g_strv_contains (parts, "frames"))
    bd_measure_frames (window);
  if (g_strv_contains (parts, "queries"))
    bd_measure_queries (window);
  return 0;
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("PART[,PART...] FILE");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, NULL) || argc != 3)
    {
      g_printerr ("%s", g_option_context_get_help (context, TRUE, NULL));
      return 2;
    }

  g_auto (GStrv) parts = g_strsplit (argv[1], ",", -1);
  g_autoptr (AdwApplication) application = bd_application_new ();

  if (!g_application_register (G_APPLICATION (application), NULL, &error))
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }

  /* Taking the window down is no part of what is timed. */
  _exit (run (bd_window_new (GTK_APPLICATION (application)), (gconstpointer) parts, argv[2]));
}
