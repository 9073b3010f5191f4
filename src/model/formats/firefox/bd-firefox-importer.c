#include "config.h"

#include "formats/bd-importer.h"

#include <glib/gi18n.h>

#include "formats/bd-preamble.h"
#include "formats/firefox/bd-firefox-convert.h"

static BdMatch
sniff_json (const BdHead *head)
{
  if (head->json_opener != '{')
    return BD_MATCH_NO;

  gboolean has_meta = bd_head_has_key (head, "meta");
  gboolean has_threads = bd_head_has_key (head, "threads");
  gboolean has_libraries = bd_head_has_key (head, "libs");
  gboolean is_devtools = bd_head_has_key (head, "profile") &&
                         (bd_head_has_key (head, "ticks") || bd_head_has_key (head, "fileType"));

  if (is_devtools || (has_libraries && has_threads) ||
      (has_meta && (has_threads || has_libraries || bd_head_has_key (head, "shared"))))
    return BD_MATCH_CERTAIN;

  /* Keys may come in any order, and one value may fill the head. */
  if (has_libraries || bd_slice_find (head->bytes, "\"preprocessedProfileVersion\"") != NULL ||
      bd_slice_find (head->bytes, "\"stackTable\"") != NULL ||
      bd_slice_find (head->bytes, "\"frameTable\"") != NULL ||
      (!head->is_whole_file && (has_meta || has_threads || bd_head_has_key (head, "processes") ||
                                bd_head_has_key (head, "counters"))))
    return BD_MATCH_POSSIBLE;

  return BD_MATCH_NO;
}

static void
read_json (BdInput *input, BdBuilder *builder)
{
  g_auto (BdJson) json;
  g_auto (BdFirefoxDocument) document = { builder };
  BdFirefoxReader reader = { &json, builder, bd_builder_get_allocator (builder) };

  reader.offload = bd_json_offload_new ();
  bd_json_init (&json, input);
  bd_firefox_document_read (&document, &reader);
  bd_preamble_skip_below (&json, builder);
  bd_json_offload_finish (reader.offload, input);
  bd_firefox_convert (&document, input);
}

static BdMatch
sniff_slabs (const BdHead *head)
{
  return bd_json_slabs_sniff (head->bytes) ? BD_MATCH_CERTAIN : BD_MATCH_NO;
}

static void
read_slabs (BdInput *input, BdBuilder *builder)
{
  BdJsonSlabs slabs = { 0 };
  g_auto (BdFirefoxDocument) document = { builder };
  BdJson file = { .input = input };
  BdFirefoxReader reader = { &file, builder, bd_builder_get_allocator (builder), &slabs };
  BdSlabType type;
  BdInput *root = bd_json_slabs_open (&slabs, input, reader.allocator)
                      ? bd_json_slabs_open_slab (&slabs, slabs.root, input, &type)
                      : NULL;

  if (root != NULL)
    {
      bd_firefox_take_input (&reader, root);
      bd_firefox_document_read (&document, &reader);
      bd_firefox_convert (&document, input);
      bd_builder_set_format (builder, bd_json_slabs_importer.id, bd_json_slabs_importer.title);
    }

  bd_column_clear (&slabs.slabs);
}

const BdImporter bd_firefox_importer = { "firefox", N_ ("Firefox profile"), sniff_json, read_json };

const BdImporter bd_json_slabs_importer = { "jslb", N_ ("Firefox profile in JsonSlabs"),
                                            sniff_slabs, read_slabs };
