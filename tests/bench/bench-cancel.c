/* Cancels the load of a file at several points. Prints the longest wait for the load to return,
 * and the time of a whole load, in ms.
 *
 *   bench-cancel FILE
 */

#include "formats/bd-load.h"

#define N_POINTS 8

typedef struct
{
  GCancellable *cancellable;
  gint64 delay_us;
  gint64 cancelled_us;
} Alarm;

static gpointer
cancel_later (gpointer data)
{
  Alarm *alarm = data;

  g_usleep ((gulong) alarm->delay_us);
  alarm->cancelled_us = g_get_monotonic_time ();
  g_cancellable_cancel (alarm->cancellable);
  return NULL;
}

static gint64
time_cancel (const char *path, gint64 delay_us)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Alarm alarm = { cancellable, delay_us };
  GThread *thread = g_thread_new ("alarm", cancel_later, &alarm);
  g_autoptr (BdProfile) profile = bd_load_file (path, NULL, cancellable, NULL);
  gint64 returned_us = g_get_monotonic_time ();

  g_thread_join (thread);
  return returned_us - alarm.cancelled_us;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  gint64 start_us = g_get_monotonic_time ();
  g_autoptr (BdProfile) profile = argc == 2 ? bd_load_file (argv[1], NULL, NULL, &error) : NULL;
  gint64 load_us = g_get_monotonic_time () - start_us;
  gint64 worst_us = 0;

  if (profile == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-cancel FILE");
      return 2;
    }

  for (int point = 1; point <= N_POINTS; point++)
    {
      gint64 wait_us = time_cancel (argv[1], load_us * point / (N_POINTS + 1));

      worst_us = MAX (worst_us, wait_us);
    }

  g_print ("%.1f %.1f\n", (double) worst_us / 1000, (double) load_us / 1000);
  return 0;
}
