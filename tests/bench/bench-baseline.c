/* Does the least that any load of a file must do, for timing beside the load.
 *
 *   bench-baseline scan FILE          visits each token or line, and prints which it was
 *   bench-baseline decompress FILE    unpacks gzip or zstd, on one thread
 */

#include "io/bd-decode.h"
#include "io/json/bd-json.h"

#define HEAD_BYTES 64
#define MAX_DEPTH 256

static void
read_bytes (BdInput *input)
{
  while (bd_input_refill (input))
    input->pos = input->end;
}

static void
read_lines (BdInput *input)
{
  BdSlice line;

  while (bd_input_read_line (input, &line, NULL))
    continue;
}

/* Finds the bounds of every key and value, and converts none. */
static void
read_tokens (BdInput *input)
{
  g_auto (BdJson) json = { 0 };
  gboolean is_object[MAX_DEPTH];
  guint depth = 0;
  BdSlice key;

  bd_json_init (&json, input);
  do
    {
      BdJsonKind kind = bd_json_peek (&json);

      if (kind == BD_JSON_OBJECT && depth < MAX_DEPTH && bd_json_enter_object (&json))
        is_object[depth++] = TRUE;
      else if (kind == BD_JSON_ARRAY && depth < MAX_DEPTH && bd_json_enter_array (&json))
        is_object[depth++] = FALSE;
      else
        bd_json_skip (&json);

      while (depth > 0 && !(is_object[depth - 1] ? bd_json_next_member (&json, &key)
                                                 : bd_json_next_element (&json)))
        depth--;
    }
  while (depth > 0);
}

static void
scan (BdInput *input)
{
  if (!bd_input_prefetch (input, HEAD_BYTES) || memchr (input->pos, '\0', HEAD_BYTES) != NULL)
    {
      g_print ("reading\n");
      read_bytes (input);
    }
  else if (*input->pos == '{' || *input->pos == '[')
    {
      g_print ("tokenizing\n");
      read_tokens (input);
    }
  else
    {
      g_print ("splitting lines\n");
      read_lines (input);
    }
}

static BdByteSource *
add_decompressor (BdByteSource *source)
{
  guint8 first = 0;
  gsize n_read = 0;

  bd_byte_source_read_fully (source, &first, 1, &n_read, NULL);
  source = bd_byte_source_new_with_head (&first, n_read, source);
  return first == 0x1f ? bd_byte_source_new_gzip (source) : bd_byte_source_new_zstd (source);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  BdByteSource *source = argc == 3 ? bd_byte_source_new_for_path (argv[2], NULL, &error) : NULL;

  if (source == NULL)
    {
      g_printerr ("%s\n",
                  error != NULL ? error->message : "Usage: bench-baseline scan|decompress FILE");
      return 2;
    }

  gboolean scans = g_str_equal (argv[1], "scan");
  g_autoptr (BdInput) input = bd_input_new (scans ? source : add_decompressor (source), NULL);

  if (scans)
    scan (input);
  else
    read_bytes (input);

  bd_input_finish (input);
  if (bd_input_failed (input))
    g_printerr ("%s\n", input->error->message);
  return bd_input_failed (input);
}
