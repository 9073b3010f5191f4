#pragma once

#include "analysis/compare/bd-machine-model.h"
#include "analysis/compare/bd-run-order.h"

/* The judge decides which changes of a comparison are real. docs/compare-method.md has the method.
 *
 * All tests of a comparison share one budget: the chance that any of them gives a verdict though
 * nothing has changed. The shares do not depend on what a report or a view asks for, so all of
 * them give a row the same verdict.
 */

#define BD_FUNCTIONS_SHARE 0.7 /* divided by their costs */
#define BD_TOTAL_SHARE 0.15
#define BD_GROUPS_SHARE 0.05
#define BD_OBJECTIVES_SHARE 0.07
#define BD_GCS_SHARE 0.03

typedef enum
{
  BD_METHOD_NONE,    /* one run a side, and nothing else to tell the noise by */
  BD_METHOD_ONE_RUN, /* one run a side; sampling or the other functions tell the noise */
  BD_METHOD_RUNS,
} BdMethod;

typedef enum
{
  BD_ROW_FUNCTION, /* of the table that the judge was made from */
  BD_ROW_SUM,      /* of the costs of several functions */
  BD_ROW_DURATION, /* these two are not in the compared metric, and their minimum effect is */
  BD_ROW_COUNT,    /* a share of their own size */
} BdRowKind;

typedef struct
{
  BdRunFacts facts;
  BdRunOrder order;    /* the judge takes its pairs */
  double false_alarms; /* the budget, as a fraction */
  double min_effect;   /* as a share of A's cost */
  double min_change;   /* in the metric's unit */

  /* bd_judge_prepare() fills in the rest. */
  BdMethod method;
  double machine_ratio; /* B's slowness over A's; NAN if it is unknown */

  /* The costs as they were recorded and, if samples came unevenly, as if they had not. */
  BdMachineModel models[2];
  guint n_models;
} BdJudge;

/* @functions has the self costs. The judge is of no use if the allocator fails. */
void bd_judge_prepare (BdJudge *self, const BdCostTable *functions, BdAllocator *allocator);
void bd_judge_clear (BdJudge *self);

/* Whether B's machine seems to differ from A's, and the order of the runs does not rule that out.
 */
gboolean bd_judge_suspects_machine (const BdJudge *self);

/* The part of the metric that a row holds, from 0 to 1. */
double bd_judge_weigh (const BdJudge *self, const BdCostTable *table, guint32 row);

/* Tests a row with @share of the budget. It gives none of the verdicts added, removed and renamed.
 */
BdChange bd_judge_test (const BdJudge *self,
                        const BdCostTable *table,
                        guint32 row,
                        BdRowKind kind,
                        double share);

/* The verdict for a change in the metric that no test confirms. */
BdVerdict bd_judge_leave_open (const BdJudge *self, const BdChange *change);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdJudge, bd_judge_clear)
