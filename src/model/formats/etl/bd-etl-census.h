#pragma once

#include "base/bd-id-map.h"
#include "formats/etl/bd-etl-event.h"

/* How many events each provider logged, and how many of those are not shown. The kernel's groups
 * count as providers. Set the builder of a zeroed struct.
 */

typedef struct
{
  BdGuid provider;
  guint32 group; /* BD_NONE unless it is the kernel's */
  BdStringId name;
  guint64 n_events;
  guint64 n_unread;
} BdEtlTally;

typedef struct
{
  BdBuilder *builder;
  guint64 n_events;
  guint64 n_unread;

  /* private */
  BdEtlTally groups[256];
  BD_COLUMN (BdEtlTally) providers;
  BdIdMap provider_indexes;
} BdEtlCensus;

/* Counts @event. One that only describes the trace or the machine never counts as unread. */
void bd_etl_census_add (BdEtlCensus *self, const BdEtlEvent *event, gboolean is_read);

/* Lists the providers with the most events, or the most unread ones, in no language:
 * "Kernel/FileIo (120), Microsoft-Windows-DNS-Client (7)".
 */
char *bd_etl_census_dup_list (BdEtlCensus *self, gboolean only_unread);

void bd_etl_census_clear (BdEtlCensus *self);
