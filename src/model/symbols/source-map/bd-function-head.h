#pragma once

#include "symbols/source-map/bd-script-text.h"

/* Reads the head of a function in JavaScript or TypeScript: all of it up to its body.
 *
 * A source map knows tokens and no functions, but it leads to some token of a function's head. From
 * there these find the parameters, and then the name that an engine would give to the function:
 *
 *   export const total = async (cart: Cart): Promise<number> => {
 *                ^name         ^parameters
 *
 * They look only at the tokens nearby, so markup or an unknown syntax elsewhere in the file does no
 * harm. Where the text is not plainly a head, they give BD_NONE or NULL.
 */

/* Returns where the parameters start if @offset is at them, or at a keyword or a name of the head.
 * A class without a constructor has none, and its keyword stands for them. */
guint32 bd_function_head_find_parameters (const BdScriptText *text, guint32 offset);

/* The same for an @offset at the first parameter. */
guint32 bd_function_head_find_around (const BdScriptText *text, guint32 offset);

/* Returns the name for g_free(). A constructor has that of its class, and a function without one of
 * its own has that of the variable or property that it is assigned to.
 */
char *bd_function_head_dup_name (const BdScriptText *text, guint32 parameters);
