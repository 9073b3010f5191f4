#pragma once

#include "analysis/chart/bd-event-lanes.h"
#include "paint/lanes/bd-lane.h"

/* How the chart's event lanes look: their titles, colours and labels, and the filmstrip. */

typedef struct
{
  BdLane lane;
  const BdProfile *profile;
  const BdEventLane *events;

  /* private */
  char *label;              /* the last that was asked for */
  const BdPalette *palette; /* of the fills */
  BdColor fills[BD_ACTIVITY_N_ROLES];
  GHashTable *thumbnails; /* item -> cairo_surface_t, or NULL for one that cannot be shown */
  int thumbnail_height;
} BdEventLook;

/* Makes @self show @events, which it borrows like @profile. The first call finds @self zeroed, and
 * also decides whether the lane starts collapsed.
 */
void
bd_event_look_set_events (BdEventLook *self, const BdProfile *profile, const BdEventLane *events);
void bd_event_look_clear (BdEventLook *self);

/* Translated, or borrowed from the profile. */
const char *bd_event_look_get_title (const BdEventLook *self);
