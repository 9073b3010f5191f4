#pragma once

#include "profile/bd-builder.h"

/* Collects the frame lines of one sample after another, and makes stacks of them. Nearly all of a
 * recording's text is repeats of such lines, so each distinct line is parsed only once.
 */
typedef struct BdPerfScriptChain BdPerfScriptChain;

/* @builder must outlive the chain. */
BdPerfScriptChain *bd_perf_script_chain_new (BdBuilder *builder);
void bd_perf_script_chain_free (BdPerfScriptChain *self);

/* Adds the caller of the frames so far. Returns FALSE if @line is no frame. */
gboolean bd_perf_script_chain_add_line (BdPerfScriptChain *self, BdSlice line);

/* Returns the stack, or BD_NONE without frames, and starts a new chain. */
BdStackIndex bd_perf_script_chain_take_stack (BdPerfScriptChain *self);

/* Starts a new chain. */
void bd_perf_script_chain_discard (BdPerfScriptChain *self);
