#pragma once

#include "analysis/compare/bd-critical-path-comparison.h"
#include "analysis/compare/bd-group-changes.h"

/* The outcome of a comparison: its confirmed changes in the order of their importance, and whether
 * they fail the check for regressions. It borrows from what it is made of.
 */

/* From the most important down. */
typedef enum
{
  BD_CHANGED_FUNCTION,
  BD_CHANGED_GROUP,
  BD_CHANGED_OBJECTIVE,
  BD_CHANGED_TOTAL,
} BdChangedKind;

typedef struct
{
  BdChangedKind kind;
  const char *name; /* empty for the total */
  const BdChange *change;
  BdUnit unit;
  gboolean fails; /* the check */
} BdChanged;

typedef struct
{
  const BdComparison *comparison;
  const BdGroupChanges *groups;          /* may be NULL */
  const BdCriticalPathComparison *paths; /* may be NULL */

  /* A confirmed increase fails the check if it reaches @min_share of A's total, or of the time to
   * the objective of @paths. Other objectives never do, since they may wait for a network.
   */
  gboolean is_checked;
  double min_share;

  /* bd_outcome_find() fills in these. Within a kind, increases come before decreases. */
  GArray *changes; /* of BdChanged */
  guint n_failures;
} BdOutcome;

void bd_outcome_find (BdOutcome *self);
void bd_outcome_clear (BdOutcome *self);

/* Returns the tested function that costs most in A, or NULL. */
const BdFunctionChange *bd_comparison_find_costliest (const BdComparison *self);

/* How well a row's test sees. */
typedef struct
{
  double missed_share;   /* an increase of up to this share of the row could go unseen */
  double aim;            /* 5%, or more if the minimum effect is */
  guint32 n_needed_runs; /* a side and in turns, to see an increase of @aim */
} BdSensitivity;

/* For a change in the metric. Returns FALSE if it was not tested. */
gboolean bd_comparison_get_sensitivity (const BdComparison *self,
                                        const BdChange *change,
                                        BdSensitivity *sensitivity);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdOutcome, bd_outcome_clear)
