#pragma once

#include <gtk/gtk.h>

#include "profile/bd-packet-log.h"

/* Adds what a capture says of a request to a box from bd_details_new(): the parts of its time that
 * lie @within a range, and the figures of its connection. Adds nothing if @exchange is NULL.
 */
void bd_details_add_packets (GtkBox *self,
                             const BdPacketLog *log,
                             const BdExchange *exchange,
                             BdRange within);
