#pragma once

#include "formats/firefox/bd-firefox-document.h"

/* How long the samples of a Firefox profile last. Many programs write this format, and the gap
 * between two samples means something else in each, so this is the one place that tells them apart.
 */

typedef enum
{
  BD_FIREFOX_PACE_NONE,   /* the samples do not stand for time */
  BD_FIREFOX_PACE_FIXED,  /* each unit of weight lasts one interval */
  BD_FIREFOX_PACE_LATE,   /* a sample lasts until the next, unless the sampler had stopped */
  BD_FIREFOX_PACE_MERGED, /* a row is a run of equal samples, and lasts until the next row */
} BdFirefoxPaceKind;

typedef struct
{
  BdFirefoxPaceKind kind;
  gint64 interval_ns; /* for a unit of weight; it may differ from the one that the file states */
} BdFirefoxPace;

/* Call it before any of the process's threads is converted. */
BdFirefoxPace bd_firefox_pace_find (const BdFirefoxProcess *process, const BdBuilder *builder);

/* Weighs @rows, which are the thread's samples, in time. Each of the samples has a time. */
void bd_firefox_pace_measure (BdFirefoxPace self,
                              BdBuilder *builder,
                              const BdFirefoxProcess *process,
                              const BdFirefoxThread *thread,
                              BdRows *rows);

/* Adds a `pausedRanges` to the start times of pauses, in which nothing is sampled. */
void bd_firefox_pauses_read (BdTimeColumn *starts_ns, BdFirefoxReader *reader);
