#pragma once

#include "formats/common/bd-pending-stacks.h"
#include "io/json/bd-json.h"

/* A speedscope file as it stands, before its frames and events are interpreted. */

/* A number whose unit may come later in the file: @digits / 10^@decimals. A double would lose
 * digits of an epoch time.
 */
typedef struct
{
  gint64 digits;
  guint decimals;
} BdSpeedscopeValue;

typedef struct
{
  BdSpeedscopeValue at;
  guint32 frame;
  gboolean opens;
} BdSpeedscopeEvent;

typedef struct
{
  BdStringId name;
  BdStringId file;
  guint32 line;
  guint32 column;
  gboolean has_column; /* it may be 0 */
} BdSpeedscopeFrame;

typedef struct
{
  BdStringId name;
  BdUnit unit;
  guint unit_decimals; /* a time of 1 is 10^this nanoseconds */
  BdSpeedscopeValue start;
  BdSpeedscopeValue end;

  BdIndexColumn samples;                 /* nodes */
  BD_COLUMN (BdSpeedscopeValue) weights; /* at least one for each sample */
  BD_COLUMN (BdSpeedscopeEvent) events;
} BdSpeedscopeProfile;

typedef struct
{
  BD_COLUMN (BdSpeedscopeProfile) profiles; /* only whole ones */
  BD_COLUMN (BdSpeedscopeFrame) frames;
  BdStringId exporter;
  BdPendingStacks stacks;
  guint32 n_frames_needed;
} BdSpeedscopeDocument;

/* Reads the whole file into a zeroed document. */
void bd_speedscope_document_read (BdSpeedscopeDocument *self, BdJson *json, BdBuilder *builder);
void bd_speedscope_document_clear (BdSpeedscopeDocument *self);

double bd_speedscope_value_to_double (BdSpeedscopeValue value);

/* Multiplies by 10^@decimals and rounds. The result is clamped to +-BD_TIME_LIMIT. */
gint64 bd_speedscope_value_scale (BdSpeedscopeValue value, guint decimals);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdSpeedscopeDocument, bd_speedscope_document_clear)
