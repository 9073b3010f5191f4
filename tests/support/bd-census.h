/* Counts the live objects of every type. GLib's own counts are compiled out in distributions. */

#pragma once

#include <glib-object.h>

typedef struct BdCensus BdCensus;
typedef gboolean (*BdCensusFilter) (GType type);

/* Call this before any other class is set up. */
void bd_census_begin (void);

BdCensus *bd_census_take (void);
void bd_census_free (BdCensus *self);

/* Lists the types that pass @filter and have more objects now, as in "9 GMenu; 1 AdwBin; ". */
char *bd_census_describe_growth (const BdCensus *self, BdCensusFilter filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCensus, bd_census_free)
