#include "config.h"

#include "analysis/events/bd-requests.h"
#include "report/wording/bd-critical-path-box-text.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/events/bd-packet-text.h"
#include "profile/bd-format.h"

#define SEPARATOR " · "

char *
bd_causal_name_dup_short (const BdCausalGraph *graph, BdCausalName name)
{
  const char *text = bd_causal_graph_get_name (graph, name);
  const char *scheme = g_uri_peek_scheme (text);

  if (scheme == NULL || !g_str_has_prefix (text + strlen (scheme), "://"))
    return g_strdup (text);

  const char *host = text + strlen (scheme) + strlen ("://");
  const char *slash = g_strrstr_len (host, (gssize) strcspn (host, "?#"), "/");

  return g_strdup (slash != NULL && slash[1] != '\0' ? slash + 1 : host);
}

static char *
dup_segment_label (const BdSegment *segment, const BdCausalGraph *graph, gboolean is_full)
{
  g_autofree char *name = bd_causal_name_dup_short (graph, segment->name);
  const char *kind = bd_segment_get_title (segment);
  GString *label = g_string_new (NULL);

  if (segment->kind != BD_SEGMENT_RUN || is_full || *name == '\0')
    g_string_append_printf (label, "%s%s", kind, *name != '\0' ? SEPARATOR : "");
  g_string_append (label, name);
  if (segment->is_inferred)
    /* Translators: marks a link that is a guess from timing. */
    g_string_append (label, _ (" [inferred]"));

  return g_string_free (label, FALSE);
}

static char *
dup_blocker_label (const BdBlocker *blocker, const BdProfile *profile, const BdCausalGraph *graph)
{
  const char *name = bd_blocker_get_title (blocker, profile, graph);

  return blocker->is_related ? g_strdup_printf (_ ("%s · related"), name)
                             : g_strdup_printf (_ ("%s · unrelated"), name);
}

static char *
dup_need_label (const BdNeed *need, const BdCausalGraph *graph)
{
  g_autofree char *name = bd_causal_name_dup_short (graph, need->name);
  g_autofree char *slack = bd_format_duration ((double) need->slack_ns);

  return need->is_on_path ? g_strdup_printf (_ ("%s · on the path"), name)
                          /* Translators: a sub-objective, and how much later it could have been. */
                          : g_strdup_printf (_ ("%s · %s of slack"), name, slack);
}

static char *
dup_raw_label (const BdCriticalPathBox *self,
               const BdProfile *profile,
               const BdCausalGraph *graph,
               const BdCriticalPath *path)
{
  switch (self->type)
    {
    case BD_CRITICAL_PATH_BOX_SEGMENT:
      return dup_segment_label (&path->segments.items[self->index], graph, FALSE);
    case BD_CRITICAL_PATH_BOX_BLOCKER:
      return dup_blocker_label (&path->blockers.items[self->index], profile, graph);
    case BD_CRITICAL_PATH_BOX_PHASE:
      return g_strdup (self->is_of_packets ? bd_packet_part_get_label (self->phase)
                                           : bd_phase_get_label (self->phase));
    case BD_CRITICAL_PATH_BOX_NEED:
      return dup_need_label (&path->needs.items[self->index], graph);
    default:
      return g_strdup (bd_task_get_title (graph, self->index));
    }
}

char *
bd_critical_path_box_dup_label (const BdCriticalPathBox *self,
                                const BdProfile *profile,
                                const BdCausalGraph *graph,
                                const BdCriticalPath *path)
{
  g_autofree char *label = dup_raw_label (self, profile, graph, path);

  return bd_format_printable (label);
}

char *
bd_critical_path_box_describe (const BdCriticalPathBox *self,
                               const BdProfile *profile,
                               const BdCausalGraph *graph,
                               const BdCriticalPath *path)
{
  g_autofree char *label = self->type == BD_CRITICAL_PATH_BOX_SEGMENT
                               ? dup_segment_label (&path->segments.items[self->index], graph, TRUE)
                               : dup_raw_label (self, profile, graph, path);
  g_autofree char *name = bd_format_printable (label);
  g_autofree char *start = bd_format_duration ((double) (self->start_ns - path->range.start_ns));
  g_autofree char *length = bd_format_duration ((double) (self->end_ns - self->start_ns));

  if (self->type == BD_CRITICAL_PATH_BOX_NEED)
    return g_strdup_printf (_ ("%s · done at %s"), name, start);
  if (self->type == BD_CRITICAL_PATH_BOX_TASK)
    return g_strdup_printf (_ ("%s · not on the path · %s from %s"), name, length, start);

  /* Translators: a name, a duration and a time. */
  return g_strdup_printf (_ ("%s · %s from %s"), name, length, start);
}

BdTrackIndex
bd_critical_path_box_get_track (const BdCriticalPathBox *self,
                                const BdCausalGraph *graph,
                                const BdCriticalPath *path)
{
  if (self->type == BD_CRITICAL_PATH_BOX_SEGMENT || self->type == BD_CRITICAL_PATH_BOX_PHASE)
    return path->segments.items[self->index].track;
  if (self->type == BD_CRITICAL_PATH_BOX_BLOCKER)
    return path->blockers.items[self->index].track;

  BdTaskIndex task =
      self->type == BD_CRITICAL_PATH_BOX_NEED ? path->needs.items[self->index].task : self->index;

  return task != BD_NONE ? graph->tasks[task].track : BD_NONE;
}
