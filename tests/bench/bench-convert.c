/* Times saving a profile against loading it, and one pass against a pass for each thread:
 *
 *   bench-convert PROFILE OUTPUT
 */

#include <sys/resource.h>

#include "formats/bd-export.h"
#include "formats/bd-load.h"

#define MAX_TIME_RATIO 3.0
#define MAX_MEMORY_RATIO 1.5

/* Reading the file again for every thread would take minutes, so a few stand for all. */
#define N_TIMED_PASSES 3

static double
get_seconds (void)
{
  return (double) g_get_monotonic_time () / G_USEC_PER_SEC;
}

static double
get_peak_mb (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return (double) usage.ru_maxrss / 1024;
}

static BdProfile *
load (const char *path)
{
  g_autoptr (GError) error = NULL;
  BdProfile *profile = bd_load_file (path, NULL, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

/* Returns the seconds that it took. */
static double
save (const BdProfile *profile, const char *input, const char *path, guint n_threads)
{
  double start = get_seconds ();
  BdExportOptions options = { &bd_firefox_exporter, bd_export_guess_compression (path), BD_NONE,
                              n_threads };
  g_autoptr (GError) error = NULL;
  g_autoptr (BdOutputFile) file =
      bd_output_file_new (path, (const char *[]){ input, NULL }, &error);

  g_assert_no_error (error);
  bd_export_to_file (profile, &options, file, path, NULL, &error);
  g_assert_no_error (error);
  return get_seconds () - start;
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    {
      g_printerr ("usage: %s PROFILE OUTPUT\n", argv[0]);
      return 2;
    }

  double start = get_seconds ();
  g_autoptr (BdProfile) profile = load (argv[1]);
  double load_s = get_seconds () - start;
  double load_mb = get_peak_mb ();
  double save_s = save (profile, argv[1], argv[2], 0);
  double time_ratio = (load_s + save_s) / load_s;
  double memory_ratio = get_peak_mb () / load_mb;

  g_print ("load                 %7.2f s %5.0f MB\n", load_s, load_mb);
  g_print ("convert in one pass  %7.2f s %5.0f MB  %.2f and %.2f times the load\n", load_s + save_s,
           get_peak_mb (), time_ratio, memory_ratio);

  start = get_seconds ();
  for (guint i = 0; i < N_TIMED_PASSES; i++)
    bd_profile_unref (load (argv[1]));

  double pass_s = (get_seconds () - start) / N_TIMED_PASSES;

  g_print ("a pass for each of %u threads: %.1f s, projected from %d passes of %.2f s\n",
           profile->n_tracks, pass_s * profile->n_tracks + save (profile, argv[1], argv[2], 1),
           N_TIMED_PASSES, pass_s);

  return time_ratio < MAX_TIME_RATIO && memory_ratio < MAX_MEMORY_RATIO ? 0 : 1;
}
