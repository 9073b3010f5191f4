#pragma once

#include "analysis/compare/bd-outcome.h"

/* The sentences with which every report and view of a comparison begins. All are plain text. */

/* "score_row +34%". */
char *bd_changed_describe (const BdChanged *self);

/* "FAILED: score_row +34%", or that the check passed. NULL if there is no check. */
char *bd_outcome_dup_check (const BdOutcome *self);

/* The most important thing that was found: a function or a group that changed, or else an
 * objective, or else the total.
 */
char *bd_outcome_dup_headline (const BdOutcome *self);

/* The overall change and its verdict. */
char *bd_comparison_dup_total (const BdComparison *self);

/* What the runs cannot tell, and how to find out. It may be empty. */
char *bd_outcome_dup_limits (const BdOutcome *self);

/* The warning that an even change may be the machine's, or NULL. The limits include it. */
BdDiagnostic *bd_comparison_describe_machine (const BdComparison *self);
