/* Times the JSON writer on the kinds of numbers that exported profiles are made of. */

#include "io/json/bd-json-writer.h"

#define N_VALUES 10000000

static gboolean
count_bytes (BdSlice bytes, gpointer size, GError **error)
{
  *(gsize *) size += bytes.len;
  return TRUE;
}

static void
add_index (BdJsonWriter *json, gint64 i)
{
  bd_json_writer_add_int (json, NULL, i * 7919 % 100000);
}

static void
add_time (BdJsonWriter *json, gint64 i)
{
  bd_json_writer_add_scaled (json, NULL, i * 1000003, 6);
}

static void
add_weight (BdJsonWriter *json, gint64 i)
{
  bd_json_writer_add_double (json, NULL, (double) i / 1000);
}

static void
measure (const char *name, void (*add) (BdJsonWriter *, gint64))
{
  g_auto (BdOutput) output = { 0 };
  g_autoptr (GTimer) timer = g_timer_new ();
  BdJsonWriter json = bd_json_writer (&output);
  gsize size = 0;

  bd_output_init (&output, count_bytes, &size);
  for (gint64 i = 0; i < N_VALUES; i++)
    add (&json, i);
  bd_output_flush (&output, NULL);

  double seconds = g_timer_elapsed (timer, NULL);

  g_print ("%-8s %5.1f ns a value, %4.0f MB/s\n", name, seconds * 1e9 / N_VALUES,
           size / seconds / 1e6);
}

int
main (void)
{
  measure ("indexes", add_index);
  measure ("times", add_time);
  measure ("weights", add_weight);
  return 0;
}
