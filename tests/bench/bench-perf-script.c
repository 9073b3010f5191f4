/* Measures the reading of `perf script` text that is generated as it is read, as from a pipe.
 *
 *   bench-perf-script [GIGABYTES]            prints the speed and the peak memory
 *   bench-perf-script GIGABYTES --print      writes the text, for timing other programs
 */

#include "formats/bd-load.h"

#include <stdio.h>
#include <sys/resource.h>

#define N_FUNCTIONS 4000
#define N_CALL_PATHS 20000

typedef struct
{
  BdByteSource source;
  GPtrArray *chains; /* of GString */
  GRand *rand;
  GString *pending;
  gsize n_pending_read;
  guint64 n_samples;
  guint64 bytes_left;
} Generator;

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

/* Paths share their roots and branch more towards the leaf, as those of real programs do. */
static GString *
make_chain (GRand *rand)
{
  GString *chain = g_string_new ("\n");
  int depth = g_rand_int_range (rand, 10, 30);
  int function = 0;

  for (int level = 0; level < depth; level++)
    {
      int callee = g_rand_int_range (rand, 0, 1 + level / 6);

      function = (function * 31 + callee + 1) % N_FUNCTIONS;

      g_autofree char *line =
          g_strdup_printf ("\t%16x engine::Stage%d::process+0x%x (/usr/lib/app/libengine.so)\n",
                           0x1000 + function * 256, function, 16 + callee);

      g_string_prepend (chain, line);
    }

  return chain;
}

static void
generate_sample (Generator *self)
{
  const GString *chain = self->chains->pdata[g_rand_int_range (self->rand, 0, N_CALL_PATHS)];
  guint time_us = (guint) (self->n_samples++ * 125);

  g_string_printf (self->pending, "worker 100/%d [001] %u.%06u:    1000000 cpu-clock: \n",
                   100 + (int) (self->n_samples % 8), 1 + time_us / 1000000, time_us % 1000000);
  g_string_append_len (self->pending, chain->str, (gssize) chain->len);
  self->n_pending_read = 0;
  self->bytes_left -= MIN (self->bytes_left, self->pending->len);
}

static gssize
generator_read (BdByteSource *source, void *buffer, gsize size, GError **error)
{
  Generator *self = (Generator *) source;
  gsize n_written = 0;

  while (n_written < size && (self->n_pending_read < self->pending->len || self->bytes_left > 0))
    {
      if (self->n_pending_read == self->pending->len)
        generate_sample (self);

      gsize n = MIN (size - n_written, self->pending->len - self->n_pending_read);

      memcpy ((char *) buffer + n_written, self->pending->str + self->n_pending_read, n);
      self->n_pending_read += n;
      n_written += n;
    }

  source->consumed_bytes += n_written;
  return (gssize) n_written;
}

static void
generator_clear (BdByteSource *source)
{
  Generator *self = (Generator *) source;

  g_ptr_array_unref (self->chains);
  g_rand_free (self->rand);
  g_string_free (self->pending, TRUE);
}

static BdByteSource *
generator_new (double gigabytes)
{
  Generator *self = g_new0 (Generator, 1);

  self->source.read = generator_read;
  self->source.clear = generator_clear;
  self->source.plain_fd = -1;
  self->chains = g_ptr_array_new_with_free_func (free_string);
  self->rand = g_rand_new_with_seed (1);
  self->pending = g_string_new (NULL);
  self->bytes_left = (guint64) (gigabytes * 1e9);
  for (guint i = 0; i < N_CALL_PATHS; i++)
    g_ptr_array_add (self->chains, make_chain (self->rand));

  return &self->source;
}

/* Takes @source, and returns the seconds that it took to generate. @output may be NULL. */
static double
drain (BdByteSource *source, FILE *output)
{
  static char buffer[1 << 18];
  g_autoptr (GTimer) timer = g_timer_new ();
  gssize n;

  while ((n = source->read (source, buffer, sizeof buffer, NULL)) > 0)
    if (output != NULL && fwrite (buffer, (gsize) n, 1, output) != 1)
      break;

  bd_byte_source_free (source);
  return g_timer_elapsed (timer, NULL);
}

int
main (int argc, char **argv)
{
  double gigabytes = argc > 1 ? g_ascii_strtod (argv[1], NULL) : 2;

  if (argc > 2 && g_str_equal (argv[2], "--print"))
    {
      drain (generator_new (gigabytes), stdout);
      return 0;
    }

  double baseline_s = drain (generator_new (gigabytes), NULL);
  BdByteSource *source = generator_new (gigabytes);
  g_autoptr (GError) error = NULL;
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (BdProfile) profile = bd_load_source (source, "generated", NULL, NULL, &error);
  double load_s = g_timer_elapsed (timer, NULL);
  struct rusage usage;

  if (profile == NULL)
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }

  getrusage (RUSAGE_SELF, &usage);
  g_print ("perf script: %.0f samples, %.2f GB/s (generating alone: %.2f GB/s), peak %ld MB\n",
           profile->metrics[profile->default_metric].total, gigabytes / load_s,
           gigabytes / baseline_s, usage.ru_maxrss / 1024);

  return 0;
}
