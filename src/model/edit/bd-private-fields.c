#include "edit/bd-private-fields.h"

typedef struct
{
  BdSlice text;
  BdTextKind kind;
} Rule;

/* The formats that sanitizeFromMarkerSchema() cleans in the Firefox Profiler. */
static const Rule formats[] = {
  { BD_SLICE_LITERAL ("url"), BD_TEXT_URL },
  { BD_SLICE_LITERAL ("file-path"), BD_TEXT_PRIVATE_PATH },
  { BD_SLICE_LITERAL ("sanitized-string"), BD_TEXT_TITLE },
};

/* These match the end of a key, in any case. */
static const Rule key_endings[] = {
  /* It may be a `data:` URL that holds a source map, with all of the sources. */
  { BD_SLICE_LITERAL ("sourceMapUrl"), BD_TEXT_CONTENT },

  { BD_SLICE_LITERAL ("url"), BD_TEXT_URL },
  { BD_SLICE_LITERAL ("urls"), BD_TEXT_URL },
  { BD_SLICE_LITERAL ("uri"), BD_TEXT_URL },
  { BD_SLICE_LITERAL ("href"), BD_TEXT_URL },
  { BD_SLICE_LITERAL ("host"), BD_TEXT_URL },
  { BD_SLICE_LITERAL ("hostname"), BD_TEXT_URL },
  { BD_SLICE_LITERAL ("ip_address"), BD_TEXT_URL },
  { BD_SLICE_LITERAL ("endpoint_address"), BD_TEXT_URL },
  { BD_SLICE_LITERAL ("filename"), BD_TEXT_FILE_NAME },
  { BD_SLICE_LITERAL ("file_name"), BD_TEXT_FILE_NAME },
  { BD_SLICE_LITERAL ("path"), BD_TEXT_MAYBE_PATH },
  { BD_SLICE_LITERAL ("file"), BD_TEXT_MAYBE_PATH },
  { BD_SLICE_LITERAL ("dir"), BD_TEXT_MAYBE_PATH },
  { BD_SLICE_LITERAL ("cwd"), BD_TEXT_MAYBE_PATH },
  { BD_SLICE_LITERAL ("title"), BD_TEXT_TITLE },

  /* Linux's events name threads, and so programs, by keys like "prev_comm". */
  { BD_SLICE_LITERAL ("comm"), BD_TEXT_NAME },

  /* Firefox's values of preferences, which sanitize.ts removes too. */
  { BD_SLICE_LITERAL ("prefValue"), BD_TEXT_CONTENT },

  /* Chromium's pictures of the page, its scripts' sources, and the headers of its requests, which
   * have cookies and the names of downloads.
   */
  { BD_SLICE_LITERAL ("snapshot"), BD_TEXT_CONTENT },
  { BD_SLICE_LITERAL ("skp64"), BD_TEXT_CONTENT },
  { BD_SLICE_LITERAL ("sourceText"), BD_TEXT_CONTENT },
  { BD_SLICE_LITERAL ("headers"), BD_TEXT_CONTENT },

  /* Chromium's log of the network has these in Base64, where the name of the site is not seen. */
  { BD_SLICE_LITERAL ("certificates"), BD_TEXT_CONTENT },
  { BD_SLICE_LITERAL ("ech_config_list"), BD_TEXT_CONTENT },
  { BD_SLICE_LITERAL ("encoded_bytes"), BD_TEXT_CONTENT },
};

BdTextKind
bd_private_fields_classify_format (BdSlice format)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (bd_slice_equal (format, formats[i].text))
      return formats[i].kind;

  return BD_TEXT_FREE;
}

/* The text of these Firefox markers has the id of an extension (sanitizeExtensionTextMarker()). */
static gboolean
names_extension (BdPayloadOwner owner)
{
  return bd_slice_is (owner.name, "ExtensionParent") ||
         bd_slice_is (owner.name, "ExtensionChild") ||
         bd_slice_is (owner.name, "Extension Suspend");
}

BdTextKind
bd_private_fields_classify_key (BdPayloadOwner owner, BdSlice key)
{
  for (const Rule *rule = key_endings; rule < key_endings + G_N_ELEMENTS (key_endings); rule++)
    if (key.len >= rule->text.len && g_ascii_strncasecmp (bd_slice_end (key) - rule->text.len,
                                                          rule->text.data, rule->text.len) == 0)
      return rule->kind;

  /* That log's `bytes` are what went over the wire. Longer keys with that ending are sizes. */
  if (bd_slice_is (key, "bytes"))
    return BD_TEXT_CONTENT;

  return bd_slice_is (key, "name") && names_extension (owner) ? BD_TEXT_CONTENT : BD_TEXT_VALUE;
}

gboolean
bd_private_fields_is_screenshot (BdPayloadOwner marker)
{
  return bd_slice_is (marker.type, "CompositorScreenshot") ||
         bd_slice_is (marker.name, "Screenshot");
}

/* The reader of traces puts a process's labels in brackets after its name. Chromium's are the
 * titles of its pages, but PyTorch's only tell the device.
 */
BdSlice
bd_private_fields_find_titles (BdSlice process_name)
{
  const char *open = memchr (process_name.data, '(', process_name.len);

  if (open == NULL || !bd_slice_has_suffix (process_name, ")"))
    return BD_SLICE_EMPTY;

  BdSlice labels = bd_slice_between (open + 1, bd_slice_end (process_name) - 1);
  gboolean is_device = bd_slice_is (labels, "CPU") ||
                       (bd_slice_has_prefix (labels, "GPU ") && labels.len <= strlen ("GPU 99") &&
                        g_ascii_isdigit (labels.data[labels.len - 1]));

  return is_device ? BD_SLICE_EMPTY : labels;
}
