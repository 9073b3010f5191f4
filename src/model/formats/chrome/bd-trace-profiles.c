#include "config.h"

#include "formats/chrome/bd-trace-reader.h"

#include <glib/gi18n.h>

#include "io/json/bd-json-path.h"

/* Returns NULL on failure. A profile that is whole in one event has no id. */
static BdTraceProfile *
ensure_profile (BdTraceReader *self,
                const BdTraceThread *thread,
                const BdTraceEvent *event,
                gboolean is_header)
{
  gboolean has_id = bd_trace_event_get_phase (event) == 'P';
  gboolean is_local;
  guint64 id = bd_trace_event_hash_id (event, &is_local);
  guint32 index = has_id ? bd_id_map_get (&self->latest_profiles, thread->pid, id) : BD_NONE;

  /* A second header starts a new profile under the same id. */
  gboolean is_new = index == BD_NONE || (is_header && self->profiles.items[index].has_header);

  if (is_new)
    {
      if (!bd_column_reserve (self->allocator, &self->profiles, 1))
        return NULL;

      index = self->profiles.len++;
      self->profiles.items[index].profile = BD_V8_PROFILE_INIT;
      if (has_id)
        bd_id_map_set (&self->latest_profiles, self->allocator, thread->pid, id, index);
    }

  BdTraceProfile *profile = &self->profiles.items[index];

  /* Chunks are written by the profiler's own thread; only the header is on the sampled one. */
  if (is_new || is_header)
    {
      profile->thread = thread->index;
      profile->has_header = is_header;
      profile->fallback_start_ns = bd_trace_event_get_time (event, BD_FIELD_TIME, 0);
    }

  return profile;
}

static void
read_arguments (BdTraceReader *self, BdV8Profile *profile, const BdTraceEvent *event)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;

  bd_input_init_for_slice (&input, bd_trace_event_get_text (event, BD_FIELD_ARGS));
  bd_json_init (&json, &input);
  bd_v8_profile_read (profile, &json, self->builder,
                      bd_trace_event_get_time (event, BD_FIELD_TIME, 0));

  if (bd_input_failed (&input) && self->error == NULL)
    self->error =
        g_error_new (BD_ERROR, BD_ERROR_MALFORMED,
                     /* Translators: %s is a place and a cause, like "byte 9: expected a number". */
                     _ ("byte %llu: in the “args” of this profile event, at %s"),
                     (unsigned long long) event->offset, input.error->message);
}

gboolean
bd_trace_reader_add_profile (BdTraceReader *self,
                             const BdTraceThread *thread,
                             const BdTraceEvent *event)
{
  BdSlice name = bd_trace_event_get_text (event, BD_FIELD_NAME);
  BdSlice args = bd_trace_event_get_text (event, BD_FIELD_ARGS);
  gboolean is_chunk = bd_slice_is (name, "ProfileChunk");
  gboolean is_piece =
      bd_trace_event_get_phase (event) == 'P' && (is_chunk || bd_slice_is (name, "Profile"));

  if (!is_piece &&
      !(bd_slice_is (name, "CpuProfile") && bd_json_path_find (args, "data.cpuProfile").len > 0))
    return FALSE;

  BdTraceProfile *profile = ensure_profile (self, thread, event, !is_chunk);

  if (profile != NULL && args.len > 0)
    read_arguments (self, &profile->profile, event);

  return TRUE;
}

static gint64
get_start_ns (const BdTraceProfile *self)
{
  return self->profile.start_ns != BD_TIME_NEVER ? self->profile.start_ns : self->fallback_start_ns;
}

static int
compare_starts (gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
  return (get_start_ns (a) > get_start_ns (b)) - (get_start_ns (a) < get_start_ns (b));
}

void
bd_trace_reader_commit_profiles (BdTraceReader *self)
{
  g_qsort_with_data (self->profiles.items, (int) self->profiles.len, sizeof (BdTraceProfile),
                     compare_starts, NULL);

  for (guint32 i = 0; i < self->profiles.len; i++)
    {
      BdTraceProfile *entry = &self->profiles.items[i];
      BdTraceThread *thread = &self->threads.items[entry->thread];

      if (entry->profile.samples.len == 0)
        continue;

      if (!entry->has_header)
        bd_builder_warn (self->builder, BD_WARN_CPU_PROFILE_WITHOUT_START);

      entry->profile.start_ns = get_start_ns (entry);
      bd_v8_profile_commit (&entry->profile, self->builder,
                            bd_trace_reader_ensure_track (self, thread), &thread->samples,
                            &self->sample_faults);
      for (guint32 j = 0; j < entry->profile.traced_samples.len; j++)
        {
          BdV8TracedSample traced = entry->profile.traced_samples.items[j];
          BdEventStack row = { (gint64) traced.trace_id,
                               bd_v8_tree_find_stack (&entry->profile.tree, traced.node_id) };

          if (row.stack != BD_NONE)
            bd_column_append (self->allocator, &thread->traced_stacks, row);
        }
      bd_v8_profile_clear (&entry->profile);
    }
}
