#pragma once

#include "base/bd-slice.h"
#include "formats/bd-importer.h"

/* The grammar of one line of folded stacks, `main;parse;read_token 120`. Lines come trimmed. */

typedef enum
{
  BD_FOLDED_WEIGHT_NONE,
  BD_FOLDED_WEIGHT_TAKEN,
  BD_FOLDED_WEIGHT_AMBIGUOUS, /* 1,234 */
} BdFoldedWeight;

/* Takes a number, and the space before it, off the end of @text. Otherwise it changes nothing. */
BdFoldedWeight bd_folded_line_take_weight (BdSlice *text, double *weight);

/* `# rate 5` is a comment, but `#run#4;solve 5` is a stack: Julia and JavaScript have such names.
 */
gboolean bd_folded_line_is_blank_or_comment (BdSlice line);

/* Returns the semicolon after the first frame of @stack, or NULL if there is only one frame. */
const char *bd_folded_line_find_separator (BdSlice stack);

/* Tells whether @stack has a separator with no space after it, as prose hardly ever does. */
gboolean bd_folded_line_has_call (BdSlice stack);

/* Tells whether @stack could just as well be a sentence, as in `Listening on port 8080`. */
gboolean bd_folded_line_is_wordy (BdSlice stack);

/* Tells whether @frame has what only a profiler writes: a source file, a JIT's tier, or brackets
 * that end its only word, as in `(idle)`, `read_[k]` and `f(int, char)`.
 */
gboolean bd_folded_line_is_marked_frame (BdSlice frame);

/* Tells whether @stack starts as the lines of a log do: with a time of day and more words, or with
 * a terminal's colour, `ESC[1;31m`. A time that is a whole frame, as in `12:00:01;main`, does not,
 * and neither does one within the name of a caller, as in `job 12:00:01 UTC;main`.
 */
gboolean bd_folded_line_is_logged (BdSlice stack);

/* What the writers of folded stacks put around the name of a function. */

/* Splits py-spy's `name (file:line)` and rbspy's `name - file:line`. Returns FALSE for other text.
 */
gboolean bd_folded_frame_split_source (BdSlice text, BdSlice *name, BdSlice *file, guint32 *line);

/* Appends the frames that @text stands for to @frames, from the outermost on. That is one frame,
 * unless the name holds inlined methods too.
 */
void bd_folded_frame_parse (BdBuilder *builder, BdSlice text, BdIndexColumn *frames);

/* Folded stacks have no signature, and many a log or table has lines that end in a number. This
 * weighs the lines that read as stacks against those that do not.
 */
BdMatch bd_folded_sniff (const BdHead *head);
