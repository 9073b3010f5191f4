#include "paint/bd-packet-colors.h"

BdColor
bd_packet_part_get_fill (BdPacketPart part, const BdPalette *palette)
{
  /* These are the hues of the like phases in the table of requests. */
  static const double hues[BD_N_PACKET_PARTS] = {
    [BD_PACKET_CONNECTING] = 70, [BD_PACKET_ROUND_TRIP] = 195, [BD_PACKET_SERVER] = 150,
    [BD_PACKET_SHARED] = 310,    [BD_PACKET_TRANSFER] = 255,
  };

  if (part == BD_PACKET_STALL)
    return bd_color_from_oklch (0.56, 0.2, 27);

  return bd_color_from_oklch (palette->dark ? 0.43 : 0.87, part == BD_PACKET_BROWSER ? 0 : 0.07,
                              hues[part]);
}
