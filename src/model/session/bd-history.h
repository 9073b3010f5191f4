#pragma once

#include "analysis/query/bd-query.h"

/* The queries of a document, for undo and redo. There is always a current one. */
typedef struct
{
  GPtrArray *queries;
  guint position;
} BdHistory;

/* The part of a query that a page may keep for itself. */
typedef struct
{
  BdMetricIndex metric;
  gboolean inverted;
} BdMeasure;

void bd_history_init (BdHistory *self, const BdQuery *first);
void bd_history_clear (BdHistory *self);

BdQuery *bd_history_get_current (const BdHistory *self);

/* Makes a copy of @query current. A change of the search alone is not a step of its own. */
void bd_history_push (BdHistory *self, const BdQuery *query);

/* Puts @measure into every query, and drops the steps that then change nothing. */
void bd_history_set_measure (BdHistory *self, BdMeasure measure);

/* @step is -1 to undo and 1 to redo. The search stays as it is. */
gboolean bd_history_can_step (const BdHistory *self, int step);
void bd_history_step (BdHistory *self, int step);
