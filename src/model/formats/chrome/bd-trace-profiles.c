#include "config.h"

#include "formats/chrome/bd-trace-profiles.h"

#include <glib/gi18n.h>

#include "io/json/bd-json-path.h"

/* Returns BD_NONE on failure. */
static guint32
add_profile (BdTraceProfiles *self, BdBuilder *builder, const BdTraceThread *thread, gint64 time_ns)
{
  if (!bd_column_reserve (bd_builder_get_allocator (builder), &self->profiles, 1))
    return BD_NONE;

  BdTraceProfile *added = &self->profiles.items[self->profiles.len];

  *added = (BdTraceProfile){ .thread = thread->index, .fallback_start_ns = time_ns };
  bd_v8_profile_init (&added->profile);
  return self->profiles.len++;
}

static guint32
ensure_chunked_profile (BdTraceProfiles *self,
                        BdBuilder *builder,
                        const BdTraceThread *thread,
                        const BdTraceEvent *event,
                        gboolean is_header)
{
  gint64 time_ns = bd_trace_event_get_time (event, BD_FIELD_TIME, 0);
  gboolean is_local;
  guint64 id = bd_trace_event_hash_id (event, &is_local);
  guint32 index = bd_id_map_get (&self->latest, thread->pid, id);

  /* A second header starts a new profile under the same id. */
  if (index == BD_NONE || (is_header && self->profiles.items[index].has_header))
    {
      index = add_profile (self, builder, thread, time_ns);
      bd_id_map_set (&self->latest, bd_builder_get_allocator (builder), thread->pid, id, index);
    }

  /* Chunks are written by the profiler's own thread; only the header is on the sampled one. */
  if (index != BD_NONE && is_header)
    {
      BdTraceProfile *profile = &self->profiles.items[index];

      profile->thread = thread->index;
      profile->has_header = TRUE;
      profile->fallback_start_ns = time_ns;
    }

  return index;
}

static void
read_arguments (BdTraceProfiles *self,
                BdV8Profile *profile,
                BdBuilder *builder,
                const BdTraceEvent *event)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;

  bd_input_init_for_slice (&input, bd_trace_event_get_text (event, BD_FIELD_ARGS));
  bd_json_init (&json, &input);
  bd_v8_profile_read (profile, &json, builder, bd_trace_event_get_time (event, BD_FIELD_TIME, 0));

  if (bd_input_failed (&input) && self->error == NULL)
    self->error =
        g_error_new (BD_ERROR, BD_ERROR_MALFORMED,
                     /* Translators: %s is a place and a cause, like "byte 9: expected a number". */
                     _ ("byte %llu: in the “args” of this profile event, at %s"),
                     (unsigned long long) event->offset, input.error->message);
}

gboolean
bd_trace_profiles_add_event (BdTraceProfiles *self,
                             BdBuilder *builder,
                             const BdTraceThread *thread,
                             const BdTraceEvent *event)
{
  BdSlice name = bd_trace_event_get_text (event, BD_FIELD_NAME);
  BdSlice args = bd_trace_event_get_text (event, BD_FIELD_ARGS);
  gboolean is_chunked = bd_trace_event_get_phase (event) == 'P';
  guint32 index;

  if (is_chunked && (bd_slice_is (name, "Profile") || bd_slice_is (name, "ProfileChunk")))
    index = ensure_chunked_profile (self, builder, thread, event, bd_slice_is (name, "Profile"));
  else if (bd_slice_is (name, "CpuProfile") && bd_json_path_find (args, "data.cpuProfile").len > 0)
    {
      index =
          add_profile (self, builder, thread, bd_trace_event_get_time (event, BD_FIELD_TIME, 0));
      if (index != BD_NONE)
        self->profiles.items[index].has_header = TRUE;
    }
  else
    return FALSE;

  if (index != BD_NONE && args.len > 0)
    read_arguments (self, &self->profiles.items[index].profile, builder, event);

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
bd_trace_profiles_commit (BdTraceProfiles *self,
                          BdBuilder *builder,
                          BdTraceThreads *threads,
                          BdSampleFaults *faults)
{
  g_qsort_with_data (self->profiles.items, (int) self->profiles.len, sizeof (BdTraceProfile),
                     compare_starts, NULL);

  for (guint32 i = 0; i < self->profiles.len; i++)
    {
      BdTraceProfile *entry = &self->profiles.items[i];
      BdTraceThread *thread = &threads->threads.items[entry->thread];

      if (entry->profile.samples.len == 0)
        continue;

      if (!entry->has_header)
        bd_builder_warn (builder, BD_WARN_CPU_PROFILE_WITHOUT_START);

      entry->profile.start_ns = get_start_ns (entry);
      bd_v8_profile_commit (&entry->profile, builder,
                            bd_trace_thread_ensure_track (thread, builder), &thread->samples,
                            faults);
      bd_v8_profile_clear (&entry->profile);
    }
}

void
bd_trace_profiles_clear (BdTraceProfiles *self)
{
  for (guint32 i = 0; i < self->profiles.len; i++)
    bd_v8_profile_clear (&self->profiles.items[i].profile);

  bd_column_clear (&self->profiles);
  bd_id_map_clear (&self->latest);
  g_clear_error (&self->error);
}
