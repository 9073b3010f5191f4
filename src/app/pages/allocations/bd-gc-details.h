#pragma once

#include <gtk/gtk.h>

#include "analysis/memory/bd-window-ranking.h"
#include "app/document/bd-document.h"

/* What the details pane says about one garbage collection. */

#define BD_GC_DETAILS_N_TOP 4

typedef struct
{
  BdProfile *profile;
  BdQuery *query;
  const BdGc *gc;

  BdWindowRanking ranking; /* its functions are those below */
  BdWindowFunction top[BD_GC_DETAILS_N_TOP];
} BdGcFacts;

/* The ranking is empty until bd_gc_facts_rank() has run, which belongs in a worker. */
BdGcFacts *bd_gc_facts_new (const BdProfile *profile, const BdQuery *query, const BdGc *gc);
BdGcFacts *bd_gc_facts_rank (const BdGcFacts *self, GCancellable *cancellable, GError **error);
void bd_gc_facts_free (BdGcFacts *self);

/* The function that most likely triggered it, or BD_NONE. */
BdFunctionIndex bd_gc_facts_get_top_function (const BdGcFacts *self);

/* Returns NULL if there are allocation triggers to show, or else a sentence on why not. */
const char *bd_gc_explain_no_triggers (const BdGc *gc);

/* A click on one of the functions selects it in @document. */
GtkWidget *bd_gc_details_new (const BdGcFacts *facts, BdDocument *document);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdGcFacts, bd_gc_facts_free)
