#include "profile/bd-clock.h"

#define CLOCK_HOOK "clock"

void
bd_builder_set_clock (BdBuilder *builder, BdClock clock)
{
  bd_builder_attach (builder, CLOCK_HOOK, g_memdup2 (&clock, sizeof clock), g_free);
}

BdClock
bd_profile_get_clock (const BdProfile *profile)
{
  const BdClock *clock = bd_profile_get_hook (profile, CLOCK_HOOK);

  return clock != NULL ? *clock : BD_CLOCK_UNKNOWN;
}
