#include "config.h"

#include "analysis/events/bd-packet-text.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"

const char *
bd_packet_part_get_label (BdPacketPart part)
{
  static const char *const labels[] = {
    [BD_PACKET_CONNECTING] = N_ ("Connecting"),   [BD_PACKET_ROUND_TRIP] = N_ ("Round trip"),
    [BD_PACKET_SERVER] = N_ ("Server’s wait"),    [BD_PACKET_SHARED] = N_ ("Connection busy"),
    [BD_PACKET_TRANSFER] = N_ ("Transfer"),       [BD_PACKET_STALL] = N_ ("Stall after a loss"),
    [BD_PACKET_BROWSER] = N_ ("Browser’s delay"),
  };

  return _ (labels[part]);
}

const char *
bd_carrier_get_label (BdCarrier carrier)
{
  static const char *const labels[] = {
    [BD_CARRIER_NONE] = NC_ ("connection", "No match"),
    [BD_CARRIER_SEVERAL] = NC_ ("connection", "Several match"),
    [BD_CARRIER_UDP] = NC_ ("connection", "HTTP/3"),
    [BD_CARRIER_SHARED] = NC_ ("connection", "Shared"),
    [BD_CARRIER_OWN] = NC_ ("connection", "Own"),
  };

  return g_dpgettext2 (NULL, "connection", labels[carrier]);
}

const char *
bd_exchange_get_caveat (const BdExchange *self)
{
  switch (self->carrier)
    {
    case BD_CARRIER_NONE:
      return _ ("No connection of the capture matches this request.");
    case BD_CARRIER_SEVERAL:
      return _ (
          "Several connections of the capture match this request, so its packets are unknown.");
    case BD_CARRIER_UDP:
      return _ ("This request went by HTTP/3, and only TCP is read from a capture.");
    case BD_CARRIER_SHARED:
      return _ ("The connection is shared (HTTP/2), so its losses may be those of other requests. "
                "While it was busy, the response was either not ready or behind other data.");
    default:
      return self->rtt_ns < 0 ? _ ("The capture has no handshake with this server, so the server’s "
                                   "wait includes a round trip.")
                              : NULL;
    }
}

char *
bd_packet_split_describe_loss (const BdPacketSplit *self)
{
  g_autofree char *time = bd_format_duration ((double) self->parts_ns[BD_PACKET_STALL]);
  guint count = (guint) MIN (self->n_retransmissions, G_MAXUINT);

  if (self->parts_ns[BD_PACKET_STALL] == 0)
    return NULL;
  if (count == 1)
    /* Translators: %s is a duration. */
    return g_strdup_printf (_ ("%s were lost to one retransmission."), time);

  return g_strdup_printf (ngettext ("%s were lost to %'u retransmission.",
                                    "%s were lost to %'u retransmissions.", count),
                          time, count);
}
