#include "config.h"

#include "widgets/bd-packet-details.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-packet-text.h"
#include "profile/bd-format.h"
#include "widgets/bd-details-parts.h"

/* Adds nothing for a negative @value, which is unknown. */
static void
add_known (GtkBox *self, const char *name, gint64 value, BdUnit unit)
{
  if (value >= 0)
    bd_details_take_field (self, name, bd_format_value ((double) value, unit));
}

void
bd_details_add_packets (GtkBox *self,
                        const BdPacketLog *log,
                        const BdExchange *exchange,
                        BdRange within)
{
  BdPacketSplit split = { 0 };

  if (exchange == NULL)
    return;

  bd_packet_split_add (&split, log, exchange, within);

  g_autofree char *loss = bd_packet_split_describe_loss (&split);

  bd_details_add_heading (self, _ ("Packets"));
  if (loss != NULL)
    bd_details_add_warning (self, loss);
  for (BdPacketPart part = 0; part < BD_N_PACKET_PARTS; part++)
    if (split.parts_ns[part] > 0)
      {
        g_autofree char *time = bd_format_duration ((double) split.parts_ns[part]);

        bd_details_add_line (self, bd_packet_part_get_label (part), time);
      }

  if (bd_exchange_is_matched (exchange))
    {
      add_known (self, _ ("Handshake"), exchange->handshake_rtt_ns, BD_UNIT_NS);
      add_known (self, _ ("Received"), exchange->bytes_down, BD_UNIT_BYTES);
      add_known (self, _ ("Resent"),
                 (gint64) exchange->n_retransmissions + exchange->n_client_retransmissions,
                 BD_UNIT_COUNT);
      bd_details_take_field (self, _ ("Local port"), g_strdup_printf ("%u", exchange->client_port));
    }

  if (bd_exchange_get_caveat (exchange) != NULL)
    bd_details_add_note (self, bd_exchange_get_caveat (exchange));
}
