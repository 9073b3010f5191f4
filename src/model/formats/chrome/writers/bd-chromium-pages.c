/* Tells the processes of the recorded page from Chromium's own. Its toolbar and its pop-ups are web
 * pages too, with renderers of their own.
 *
 * A trace that DevTools started lists the page's frames with their processes. Any other shows only
 * the documents that each renderer loaded meanwhile. A renderer of which it shows none may well be
 * the page's, so it counts as that.
 */

#include "formats/chrome/bd-trace-reader.h"
#include "io/json/bd-json-path.h"

typedef struct
{
  gboolean is_listed; /* among the frames or the workers of the page that DevTools recorded */
  gboolean has_web_document;
  gboolean has_internal_document;
  BdStringId url;
  gboolean url_is_outermost;
} Facts;

typedef struct
{
  BdTraceReader *reader;
  Facts *facts; /* for each process up to @n_processes */
  guint32 n_processes;
  gboolean has_list;
} Survey;

static gboolean
is_internal (const char *url)
{
  return g_str_has_prefix (url, "devtools:") ||
         (g_str_has_prefix (url, "chrome") && !g_str_has_prefix (url, "chrome-error:"));
}

/* A process is named after its first outermost document, or else after its first of any kind. */
static void
add_document (Survey *self, Facts *facts, BdSlice frame)
{
  g_autofree char *url = bd_json_path_dup_string (frame, "url");
  gboolean is_outermost = bd_json_path_find (frame, "parent").len == 0;

  if (url == NULL || strstr (url, "://") == NULL)
    return;

  facts->has_internal_document |= is_internal (url);
  facts->has_web_document |= !is_internal (url);
  if (facts->url == 0 || is_outermost > facts->url_is_outermost)
    {
      facts->url = bd_builder_add_string (self->reader->builder, url);
      facts->url_is_outermost = is_outermost;
    }
}

static void
add_listed_frame (Survey *self, BdSlice frame)
{
  BdBuilder *builder = self->reader->builder;
  BdStringId pid = bd_builder_add_slice (builder, bd_json_path_get_text (frame, "processId"));
  BdProcessIndex process = bd_builder_add_process (builder, pid, 0);

  if (pid == 0 || process >= self->n_processes)
    return;

  self->facts[process].is_listed = TRUE;
  add_document (self, &self->facts[process], frame);
}

static void
add_frame_list (Survey *self, BdSlice data)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;

  bd_input_init_for_slice (&input, bd_json_path_find (data, "frames"));
  bd_json_init (&json, &input);
  if (bd_json_peek (&json) == BD_JSON_ARRAY && bd_json_enter_array (&json))
    while (bd_json_next_element (&json))
      {
        self->has_list = TRUE;
        add_listed_frame (self, bd_json_read_raw (&json));
      }
}

static BdSlice
get_data (const Survey *self, BdPayloadId payload)
{
  return bd_json_path_find (bd_builder_get_payload (self->reader->builder, payload), "data");
}

/* Returns the frame of the spans that commit a document, or BD_NONE. */
static BdFrameIndex
find_commit_frame (const BdTraceReader *reader)
{
  for (const BdTraceLabel *label = reader->labels.items;
       label < reader->labels.items + reader->labels.len; label++)
    if (bd_slice_is (bd_builder_get_string (reader->builder, label->name), "CommitLoad"))
      return label->frame;

  return BD_NONE;
}

static void
survey_tracks (Survey *self)
{
  BdBuilder *builder = self->reader->builder;
  BdStringId started = bd_builder_add_string (builder, "TracingStartedInBrowser");
  BdStringId committed = bd_builder_add_string (builder, "FrameCommittedInBrowser");
  BdStringId ready = bd_builder_add_string (builder, "ProcessReadyInBrowser");
  BdStringId worker = bd_builder_add_string (builder, "TracingSessionIdForWorker");
  BdFrameIndex commit = find_commit_frame (self->reader);

  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (builder); t++)
    {
      const BdTrackBuilder *track = bd_builder_get_track (builder, t);
      Facts *own = &self->facts[track->process];

      own->is_listed |=
          bd_slice_is (bd_builder_get_string (builder, track->name), "ServiceWorker thread");
      for (const BdMarker *marker = track->markers.items;
           marker < track->markers.items + track->markers.len; marker++)
        if (marker->name == started)
          add_frame_list (self, get_data (self, marker->payload));
        else if (marker->name == committed || marker->name == ready)
          add_listed_frame (self, get_data (self, marker->payload));
        else if (marker->name == worker)
          own->is_listed = TRUE;

      for (guint32 i = 0; commit != BD_NONE && i < track->spans.len; i++)
        if (track->spans.items[i].frame == commit)
          add_document (self, own, get_data (self, track->spans.items[i].payload));
    }
}

/* Other programs can write into the same trace, and those are no part of the browser. */
static gboolean
is_helper (BdSlice name)
{
  static const char *const starts[] = { "Browser",
                                        "GPU Process",
                                        "Gpu",
                                        "Service: ",
                                        "Utility",
                                        "WebUI Top Renderer",
                                        "Extension Renderer",
                                        "Zygote" };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (bd_slice_has_prefix (name, starts[i]))
      return TRUE;

  return FALSE;
}

static gboolean
is_browser (const Survey *self, const Facts *facts, BdSlice name)
{
  if (self->has_list)
    return !facts->is_listed && (is_helper (name) || bd_slice_has_prefix (name, "Renderer"));

  return !facts->has_web_document && (facts->has_internal_document || is_helper (name));
}

void
bd_chromium_trace_find_page (BdTraceReader *reader)
{
  BdBuilder *builder = reader->builder;
  Survey self = { reader };
  gboolean has_page = FALSE;

  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (builder); t++)
    self.n_processes = MAX (self.n_processes, bd_builder_get_track (builder, t)->process + 1);

  g_autofree Facts *facts = self.facts =
      bd_allocator_new0 (reader->allocator, Facts, self.n_processes);

  if (facts == NULL)
    return;

  survey_tracks (&self);
  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (builder); t++)
    {
      BdProcessIndex index = bd_builder_get_track (builder, t)->process;

      has_page |= !is_browser (
          &self, &facts[index],
          bd_builder_get_string (builder, bd_builder_get_process (builder, index)->name));
    }

  for (BdProcessIndex index = 1; index < self.n_processes; index++)
    {
      BdProcess *process = bd_builder_get_process (builder, index);

      /* With no page beside it, the browser is what the recording is about. */
      process->is_browser = has_page && is_browser (&self, &facts[index],
                                                    bd_builder_get_string (builder, process->name));
      bd_builder_name_process_after_site (builder, index,
                                          bd_builder_get_string (builder, facts[index].url).data);
    }
}
