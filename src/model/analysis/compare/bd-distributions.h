#pragma once

#include <glib.h>

/* Two-sided tails of the distributions that the tests of a comparison need. */

/* The chance that Student's t lies further from 0 than @t. With INFINITY @degrees of freedom this
 * is the normal distribution.
 */
double bd_student_get_p (double t, double degrees);

/* The inverse: the positive t at which that chance is @p. */
double bd_student_get_critical (double p, double degrees);
