#pragma once

#include "profile/bd-profile.h"

typedef enum
{
  BD_STRIP_URLS = 1 << 0,
  BD_STRIP_PATHS = 1 << 1,
} BdStripFlags;

/* Replaces URLs and paths in text with numbered placeholders, "<URL 1>" and "<path 1>". Equal ones
 * get one number and others another, so no two functions become one. Safe from any thread.
 */
typedef struct BdScrubber BdScrubber;

/* Learns the hosts of the URLs in @profile, to know them where they stand alone. */
BdScrubber *bd_scrubber_new (const BdProfile *profile, BdStripFlags flags, GError **error);
void bd_scrubber_free (BdScrubber *self);

/* These append to @out. Text may have URLs and paths anywhere in it. A location is the name of a
 * file and nothing else, so all of it goes, whatever spaces it has. JSON stays valid.
 */
void bd_scrubber_scrub_text (BdScrubber *self, BdSlice text, GString *out);
void bd_scrubber_scrub_location (BdScrubber *self, BdSlice text, GString *out);
void bd_scrubber_scrub_json (BdScrubber *self, BdSlice json, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdScrubber, bd_scrubber_free)
