#include "formats/bd-head.h"

#include <glib/gi18n.h>

#include "formats/bd-preamble.h"

#define FIRST_HEAD_BYTES ((gsize) 64 << 10)

/* The telling key of a JSON object may come after a large member. Other formats show early. */
#define MAX_JSON_HEAD_BYTES ((gsize) 256 << 20)
#define MAX_OTHER_HEAD_BYTES ((gsize) 1 << 20)

#define MAX_KEYS 1000

/* NULL-terminated. The first of equally good matches wins. */
static const BdImporter *const importers[] = {
  &bd_perf_data_importer,
  &bd_simpleperf_importer,
  &bd_etl_importer,
  &bd_jfr_importer,
  &bd_nettrace_importer,
  &bd_firefox_importer,
  &bd_json_slabs_importer,
  &bd_chrome_trace_importer,
  &bd_cpuprofile_importer,
  &bd_heapprofile_importer,
  &bd_heapsnapshot_importer,
  &bd_speedscope_importer,
  &bd_dhat_importer,
  &bd_perfetto_importer,
  &bd_pprof_importer,
  &bd_heaptrack_importer,
  &bd_perf_script_importer,
  &bd_folded_importer,
  NULL,
};

typedef struct
{
  const BdImporter *importer;
  BdMatch match;
  gsize preamble_bytes;
  gboolean is_json_object;
  gboolean has_open_object; /* its telling key may yet come */
  GError *json_error;       /* what ended the search for keys */
  const char *advice;       /* for a well-known file that no importer reads */
} Choice;

gboolean
bd_head_has_key (const BdHead *self, const char *key)
{
  return g_ptr_array_find_with_equal_func (self->json_keys, key, g_str_equal, NULL);
}

BdHead
bd_head_shorten (const BdHead *self)
{
  BdHead start = *self;

  start.bytes.len = MIN (self->bytes.len, MAX_OTHER_HEAD_BYTES);
  start.is_whole_file = self->is_whole_file && start.bytes.len == self->bytes.len;
  return start;
}

/* Returns the fault that ended the JSON before the end of the head, if any. */
static GError *
read_json_outline (BdHead *head)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  BdSlice key;

  bd_input_init_for_slice (&input, head->bytes);
  bd_json_init (&json, &input);

  BdJsonKind kind = bd_json_peek (&json);

  if (kind == BD_JSON_ARRAY || kind == BD_JSON_OBJECT)
    head->json_opener = *input.pos;

  if (kind == BD_JSON_OBJECT && bd_json_enter_object (&json))
    while (head->json_keys->len < MAX_KEYS && bd_json_next_member (&json, &key))
      {
        g_ptr_array_add (head->json_keys, bd_slice_dup (key));
        bd_json_skip (&json);
      }

  return g_steal_pointer (&input.error);
}

static Choice
sniff (BdSlice bytes, gboolean is_whole_file)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  BdHead head = { bytes, is_whole_file, .json_keys = keys };
  Choice choice = { .json_error = read_json_outline (&head) };

  choice.is_json_object = head.json_opener == '{';
  choice.has_open_object =
      choice.is_json_object && g_error_matches (choice.json_error, BD_ERROR, BD_ERROR_CUT_SHORT);

  for (const BdImporter *const *importer = importers; *importer != NULL; importer++)
    {
      BdMatch match = (*importer)->sniff (&head);

      if (match > choice.match)
        {
          choice.importer = *importer;
          choice.match = match;
        }
      if (match == BD_MATCH_CERTAIN)
        return choice;
    }

  choice.advice = bd_foreign_formats_explain (&head);
  if (choice.advice != NULL)
    {
      choice.importer = NULL;
      choice.match = BD_MATCH_CERTAIN;
    }

  return choice;
}

const BdImporter *
bd_head_choose_importer_of_parts (BdSlice bytes)
{
  for (const BdImporter *const *importer = importers; *importer != NULL; importer++)
    if ((*importer)->read_parts != NULL &&
        (*importer)->sniff (&(BdHead){ bytes }) == BD_MATCH_CERTAIN)
      return *importer;

  return NULL;
}

/* Looks for a profile in JSON below a tool's messages, which may be JSON too. */
static void
sniff_below_preamble (BdSlice bytes, gboolean is_whole_file, Choice *choice)
{
  BdSlice rest = bytes;
  BdSlice value;

  while (choice->match != BD_MATCH_CERTAIN && bd_preamble_take_json (&rest, &value) &&
         (gsize) (value.data - bytes.data) < MAX_OTHER_HEAD_BYTES)
    {
      Choice below = sniff (value, is_whole_file || rest.len > 0);

      g_clear_error (&below.json_error);
      choice->has_open_object = below.has_open_object;
      if (below.match != BD_MATCH_NO)
        {
          choice->importer = below.importer;
          choice->match = below.match;
          choice->advice = below.advice;
          choice->preamble_bytes = (gsize) (value.data - bytes.data);
        }
    }
}

static gboolean
needs_more (const Choice *choice, gsize head_bytes)
{
  return choice->match != BD_MATCH_CERTAIN &&
         head_bytes < (choice->has_open_object ? MAX_JSON_HEAD_BYTES : MAX_OTHER_HEAD_BYTES);
}

static void
explain_no_match (const Choice *choice, BdSlice bytes, GError **error)
{
  char start[25] = { 0 };

  for (gsize i = 0; i < MIN (bytes.len, sizeof start - 1); i++)
    start[i] = g_ascii_isprint (bytes.data[i]) ? bytes.data[i] : '?';

  if (choice->advice != NULL)
    g_set_error_literal (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT, choice->advice);
  else if (bd_slice_trim (bytes).len == 0)
    g_set_error_literal (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT, _ ("the file is empty"));
  else if (choice->has_open_object && bytes.len >= MAX_JSON_HEAD_BYTES)
    g_set_error (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT,
                 _ ("the first %u MiB of the JSON have no key of a known profile format"),
                 (guint) (MAX_JSON_HEAD_BYTES >> 20));
  else if (choice->is_json_object && choice->json_error != NULL)
    g_propagate_error (error, g_error_copy (choice->json_error));
  else
    g_set_error (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT,
                 _ ("byte 0: no known profile format starts with “%s”"), start);
}

/* Reads until @head has @size bytes, and pads it. */
static gboolean
read_head (BdByteSource *source, BdByteColumn *head, gsize size, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  gsize n_read = 0;

  if (!bd_column_reserve (&allocator, head, size - head->len + BD_INPUT_PADDING + 1))
    return bd_allocator_check (&allocator, error);

  gboolean ok =
      bd_byte_source_read_fully (source, head->items + head->len, size - head->len, &n_read, error);

  head->len += (guint32) n_read;
  memset (head->items + head->len, 0, BD_INPUT_PADDING + 1);
  return ok;
}

const BdImporter *
bd_head_choose_importer (BdByteSource **source, BdHeadFindings *findings, GError **error)
{
  g_autoptr (GError) read_error = NULL;
  BdByteColumn head = { 0 };
  BdSlice bytes = BD_SLICE_EMPTY;
  Choice choice = { 0 };

  for (gsize size = FIRST_HEAD_BYTES;; size *= 4)
    {
      /* The start of a stream that was cut short is worth reading; the cut shows again later. */
      if (!read_head (*source, &head, size, &read_error) &&
          !g_error_matches (read_error, BD_ERROR, BD_ERROR_CUT_SHORT))
        {
          choice.importer = NULL;
          break;
        }

      gboolean is_whole_file = head.len < size;

      bytes = (BdSlice){ (const char *) head.items, head.len };
      g_clear_error (&choice.json_error);
      choice = sniff (bytes, is_whole_file);
      if (!choice.has_open_object)
        sniff_below_preamble (bytes, is_whole_file, &choice);
      if (is_whole_file || !needs_more (&choice, size))
        break;
    }

  if (choice.importer == NULL && read_error != NULL)
    g_propagate_error (error, g_steal_pointer (&read_error));
  else if (choice.importer == NULL)
    explain_no_match (&choice, bytes, error);
  else
    *source = bd_byte_source_new_with_head (head.items, head.len, *source);

  g_clear_error (&choice.json_error);
  bd_column_clear (&head);
  *findings =
      (BdHeadFindings){ choice.preamble_bytes, choice.match == BD_MATCH_DOUBTFUL, choice.advice };
  return choice.importer;
}
