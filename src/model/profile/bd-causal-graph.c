#include "base/bd-time-sort.h"
#include "profile/bd-causal-builder.h"

static void
translate_spans (const BdProfile *profile, BdCausalBuilder *builder)
{
  bd_causal_builder_add_spans (builder, profile);
  bd_causal_builder_seal_tasks (builder);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    bd_causal_builder_add_long_tasks (builder, track);
}

static gpointer
derive (const BdProfile *profile, GError **error)
{
  const BdCausalHook *hook = bd_profile_get_hook (profile, BD_CAUSAL_HOOK);
  g_autoptr (BdCausalBuilder) builder = bd_causal_builder_new (profile->n_tracks);

  (hook != NULL ? hook->translate : translate_spans) (profile, builder);
  return bd_causal_builder_finish (builder, error);
}

const BdCausalGraph *
bd_causal_graph_get (const BdProfile *profile, GError **error)
{
  static const BdDerivation derivation = { derive, (GDestroyNotify) bd_causal_graph_free };

  return bd_profile_get_derived (profile, &derivation, error);
}

void
bd_causal_graph_free (BdCausalGraph *self)
{
  bd_interner_clear (&self->names);
  bd_diagnostics_free (self->warnings);
  g_free (bd_unconst (self->tasks));
  g_free (bd_unconst (self->track_starts));
  g_free (bd_unconst (self->edges));
  g_free (bd_unconst (self->edge_starts));
  g_free (bd_unconst (self->waits));
  g_free (bd_unconst (self->origins));
  g_free (bd_unconst (self->objectives));
  g_free (bd_unconst (self->sub_objectives));
  g_free (bd_unconst (self->requests));
  g_free (self);
}

BdTaskIndex
bd_causal_graph_seek_task (const BdCausalGraph *self, BdTrackIndex track, gint64 time_ns)
{
  BdTaskIndex first = self->track_starts[track];
  guint32 n_tasks = self->track_starts[track + 1] - first;

  if (n_tasks == 0)
    return first;

  return first + bd_time_lower_bound (&self->tasks[first].end_ns, sizeof (BdTask), n_tasks,
                                      MIN (time_ns, BD_TIME_LIMIT) + 1);
}

BdTaskIndex
bd_causal_graph_find_task (const BdCausalGraph *self, BdTrackIndex track, gint64 time_ns)
{
  if (track >= self->n_tracks || self->n_tasks == 0)
    return BD_NONE;

  BdTaskIndex next = bd_causal_graph_seek_task (self, track, time_ns);

  if (next < self->track_starts[track + 1] && self->tasks[next].start_ns <= time_ns)
    return next;
  if (next > self->track_starts[track] && self->tasks[next - 1].end_ns == time_ns)
    return next - 1;

  return BD_NONE;
}

gsize
bd_causal_graph_get_size (const BdCausalGraph *self)
{
  return self->names.bytes.len + self->names.offsets.len * sizeof (guint32) +
         (self->names.index.mask + (gsize) 1) * sizeof (BdHashSlot) +
         self->n_tasks * (sizeof *self->tasks + sizeof *self->edge_starts) +
         self->n_tracks * sizeof *self->track_starts + self->n_edges * sizeof *self->edges +
         self->n_waits * sizeof *self->waits + self->n_origins * sizeof *self->origins +
         self->n_objectives * sizeof *self->objectives +
         self->n_sub_objectives * sizeof *self->sub_objectives +
         self->n_requests * sizeof *self->requests;
}
