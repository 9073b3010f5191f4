#pragma once

#include "paint/bd-palette.h"
#include "profile/bd-packet-log.h"

/* The colour of each part of a request's time, for a box with a label. Only a stall's is strong. */
BdColor bd_packet_part_get_fill (BdPacketPart part, const BdPalette *palette);
