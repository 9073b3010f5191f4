#include "config.h"

#include "analysis/backtrack/bd-critical-path-packets.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-packet-text.h"
#include "profile/bd-format.h"

const BdExchange *
bd_segment_get_exchange (const BdSegment *self,
                         const BdCausalGraph *graph,
                         const BdPacketLog *packets)
{
  if (self->kind != BD_SEGMENT_NETWORK || self->request == BD_NONE)
    return NULL;

  return bd_packet_log_find (packets, graph->requests[self->request].phases);
}

BdPacketSplit
bd_segment_split (const BdSegment *self, const BdCausalGraph *graph, const BdPacketLog *packets)
{
  BdPacketSplit split = { 0 };

  bd_packet_split_add (&split, packets, bd_segment_get_exchange (self, graph, packets),
                       (BdRange){ self->start_ns, self->end_ns });
  return split;
}

/* Takes @sentence, which may be NULL. */
static void
add_sentence (GString *answer, char *sentence)
{
  if (sentence != NULL)
    g_string_append_printf (answer, " %s", sentence);
  g_free (sentence);
}

/* Returns NULL if the stalls are the largest, since they have a sentence of their own. */
static char *
describe_largest (const BdPacketSplit *split)
{
  BdPacketPart largest = 0;

  for (BdPacketPart part = 0; part < BD_N_PACKET_PARTS; part++)
    if (split->parts_ns[part] > split->parts_ns[largest])
      largest = part;

  g_autofree char *time = bd_format_duration ((double) split->parts_ns[largest]);

  if (split->parts_ns[largest] == 0)
    return NULL;

  switch (largest)
    {
    case BD_PACKET_CONNECTING:
      return g_strdup_printf (_ ("On the network, connecting took longest, with %s."), time);
    case BD_PACKET_ROUND_TRIP:
      return g_strdup_printf (_ ("On the network, round trips took longest, with %s."), time);
    case BD_PACKET_SERVER:
      return g_strdup_printf (_ ("On the network, the server’s wait took longest, with %s."), time);
    case BD_PACKET_SHARED:
      return g_strdup_printf (
          _ ("On the network, waits on a busy connection took longest, with %s."), time);
    case BD_PACKET_TRANSFER:
      return g_strdup_printf (_ ("On the network, the transfer took longest, with %s."), time);
    case BD_PACKET_BROWSER:
      return g_strdup_printf (_ ("On the network, the browser’s own delay took longest, with %s."),
                              time);
    default:
      return NULL;
    }
}

void
bd_critical_path_describe_packets (const BdCriticalPath *self,
                                   const BdCausalGraph *graph,
                                   const BdPacketLog *packets,
                                   GString *answer)
{
  BdPacketSplit split = { 0 };
  const BdExchange *previous = NULL;
  guint n_shared = 0;
  guint n_unmatched = 0;

  for (guint32 i = 0; i < self->segments.len; i++)
    {
      const BdSegment *segment = &self->segments.items[i];
      const BdExchange *exchange = bd_segment_get_exchange (segment, graph, packets);

      bd_packet_split_add (&split, packets, exchange,
                           (BdRange){ segment->start_ns, segment->end_ns });
      if (exchange == NULL || exchange == previous)
        continue;

      n_shared += exchange->carrier == BD_CARRIER_SHARED;
      n_unmatched += !bd_exchange_is_matched (exchange);
      previous = exchange;
    }

  /* A request without packets could make any other part the largest. */
  if (n_unmatched == 0)
    add_sentence (answer, describe_largest (&split));
  add_sentence (answer, bd_packet_split_describe_loss (&split));

  if (n_shared > 0)
    add_sentence (
        answer,
        g_strdup_printf (ngettext ("%'u request was on a shared connection (HTTP/2).",
                                   "%'u requests were on shared connections (HTTP/2).", n_shared),
                         n_shared));
  if (n_unmatched > 0)
    add_sentence (answer,
                  g_strdup_printf (ngettext ("The capture has no certain match for %'u request.",
                                             "The capture has no certain match for %'u requests.",
                                             n_unmatched),
                                   n_unmatched));
}
