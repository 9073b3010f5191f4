#pragma once

#include "base/bd-slice.h"

/* A clue is lower-case ASCII that every match of a search holds, in upper or lower case. Looking
 * for it costs far less than parsing a payload or running a regular expression.
 */

/* Returns NULL where no clue is certain. Free it with g_free(). */
char *bd_text_clue_for_expression (const char *expression, gboolean ignores_case);

/* FALSE only if no value in @json holds the clue, which is not empty. BD_INPUT_PADDING readable
 * bytes must follow the text.
 */
gboolean bd_text_clue_may_be_in_json (const char *clue, BdSlice json);
