/* Times a call of the probe. Run it once as it is, and once with BACKDRAFT_TRACE set. */
#include <backdraft-probe.h>
#include <glib.h>

/* Few enough for the default buffer, so that none takes the quicker way of being dropped. */
#define N_JOBS_ON 50000
#define N_JOBS_OFF 100000000
#define CALLS_PER_JOB 3

int
main (void)
{
  gboolean is_on = bd_probe_dispatch ("start") != 0;
  int n_jobs = is_on ? N_JOBS_ON : N_JOBS_OFF;
  gint64 start_us = g_get_monotonic_time ();

  for (int i = 0; i < n_jobs; i++)
    {
      bd_probe_execute_begin (bd_probe_dispatch ("decode image"), "decode image");
      bd_probe_execute_end ();
    }

  double elapsed_ns = (double) (g_get_monotonic_time () - start_us) * 1e3;

  g_print ("probe %s: %.2f ns a call\n", is_on ? "on" : "off", elapsed_ns / n_jobs / CALLS_PER_JOB);
  return 0;
}
