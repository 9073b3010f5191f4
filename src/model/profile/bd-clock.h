#pragma once

#include "profile/bd-builder.h"

/* The system clock that a profile's times were read from. Two profiles of one boot of one machine
 * line up if they share a clock.
 */
typedef enum
{
  BD_CLOCK_UNKNOWN,
  BD_CLOCK_MONOTONIC,
  BD_CLOCK_MONOTONIC_RAW,
  BD_CLOCK_BOOTTIME,
  BD_CLOCK_REALTIME,
} BdClock;

void bd_builder_set_clock (BdBuilder *builder, BdClock clock);
BdClock bd_profile_get_clock (const BdProfile *profile);
