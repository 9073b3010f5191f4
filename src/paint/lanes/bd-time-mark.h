#pragma once

#include "profile/bd-tables.h"

typedef enum
{
  BD_TIME_MARK_MINOR,   /* a minor collection: short and faint */
  BD_TIME_MARK_MAJOR,   /* a major collection, or one slice of it */
  BD_TIME_MARK_WARNING, /* jank */
} BdTimeMarkKind;

/* A stretch to point out over a thread. It is drawn at least one pixel wide. */
typedef struct
{
  BdRange range;
  BdTrackIndex track;
  BdTimeMarkKind kind;
} BdTimeMark;
