#pragma once

#include "profile/bd-builder.h"

/* Tells spans of one name apart by a detail in their `args`, such as the header that is parsed. */

/* Puts @detail into @function, which is a copy of the span's own. */
typedef void (*BdDetailFunc) (BdBuilder *builder, const char *detail, BdFunction *function);

/* A BdDetailFunc for a detail that is the span's subject as it stands. */
void bd_span_details_set_subject (BdBuilder *builder, const char *detail, BdFunction *function);

/* Gives each span that has one of the NULL-terminated @keys the function that @func makes. */
void bd_span_details_apply (BdBuilder *builder, const char *const *keys, BdDetailFunc func);
