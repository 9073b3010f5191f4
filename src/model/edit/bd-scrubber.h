#pragma once

#include "edit/bd-private-fields.h"
#include "profile/bd-profile.h"

/* The scrubber is the part of stripping that finds and replaces private text. */

/* Either of these also removes titles, screenshots and the other content of pages. */
typedef enum
{
  BD_STRIP_URLS = 1 << 0,
  BD_STRIP_PATHS = 1 << 1,
} BdStripFlags;

/* Replaces what is private in text with numbered placeholders: "<URL 1>", "<path 1>" and
 * "<text 1>". Equal secrets get one number and others another, so no two functions become one.
 */
typedef struct BdScrubber BdScrubber;

/* Reads all text of @profile, to know the hosts, file names and titles in it where they stand
 * alone. It can then scrub @profile and whatever was made from it.
 */
BdScrubber *bd_scrubber_new (const BdProfile *profile, BdStripFlags flags, GError **error);
void bd_scrubber_free (BdScrubber *self);

/* Both append to @out. JSON stays valid. */
void bd_scrubber_scrub (BdScrubber *self, BdTextKind kind, BdSlice text, GString *out);
void bd_scrubber_scrub_json (BdScrubber *self, BdPayloadOwner owner, BdSlice json, GString *out);

/* Returns the scrubbed @text for g_free(). @self may be NULL. */
char *bd_scrubber_dup_text (BdScrubber *self, BdTextKind kind, const char *text);

/* Returns a copy of @diagnostic with its texts scrubbed. @self and @diagnostic may be NULL. */
BdDiagnostic *bd_scrubber_scrub_diagnostic (BdScrubber *self, const BdDiagnostic *diagnostic);

/* Tells what the value of @key is, by the marker's schema or else by the key itself. */
BdTextKind bd_scrubber_classify_field (const BdScrubber *self, BdPayloadOwner owner, BdSlice key);

/* Tells what the names of @library are. Those of the system's libraries are no secret. */
BdTextKind bd_scrubber_classify_library (const BdProfile *profile, const BdLibrary *library);

/* The subject of a span stands in the place of a file, but need not be one. */
static inline BdTextKind
bd_scrubber_classify_file (const BdFunction *function)
{
  return function->flags & BD_FUNCTION_HAS_SUBJECT ? BD_TEXT_MAYBE_PATH : BD_TEXT_FILE_NAME;
}

static inline BdPayloadOwner
bd_payload_owner (const BdProfile *profile, const BdMarker *marker)
{
  return (BdPayloadOwner){ bd_interner_get (&profile->strings, marker->name),
                           bd_interner_get (&profile->strings, marker->type) };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdScrubber, bd_scrubber_free)
