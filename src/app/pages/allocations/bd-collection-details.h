#pragma once

#include <gtk/gtk.h>

#include "analysis/bd-window-ranking.h"
#include "document/bd-document.h"

#define BD_COLLECTION_DETAILS_N_TOP 4

/* What the details pane says about one collection. */
typedef struct
{
  BdProfile *profile;
  BdQuery *query;
  const BdCollection *collection;

  BdWindowRanking ranking; /* its functions are those below */
  BdWindowFunction top[BD_COLLECTION_DETAILS_N_TOP];
} BdCollectionFacts;

/* The ranking is empty until bd_collection_facts_rank() has run, which belongs in a worker. */
BdCollectionFacts *bd_collection_facts_new (const BdProfile *profile,
                                            const BdQuery *query,
                                            const BdCollection *collection);
BdCollectionFacts *bd_collection_facts_rank (const BdCollectionFacts *self, GError **error);
void bd_collection_facts_free (BdCollectionFacts *self);

/* Returns NULL if there are allocation triggers to show, or else a sentence on why not. */
const char *bd_collection_explain_no_triggers (const BdCollection *collection,
                                               const BdProfile *profile);

/* A click on one of the functions selects it in @document. */
GtkWidget *bd_collection_details_new (const BdCollectionFacts *facts, BdDocument *document);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCollectionFacts, bd_collection_facts_free)
