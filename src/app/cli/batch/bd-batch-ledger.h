#pragma once

#include "bd-command.h"

/* Remembers, in a hidden file of the output folder, what was made from what. An output is up to
 * date while it, its input, the options, the files that they name and the program's version are
 * all unchanged. Safe from any thread.
 */
typedef struct BdBatchLedger BdBatchLedger;

/* A ledger that cannot be read or written only means that work is done again. */
BdBatchLedger *bd_batch_ledger_open (const char *folder, const BdInvocation *invocation);
void bd_batch_ledger_free (BdBatchLedger *self);

/* Returns the state of @input, to be taken before it is read. */
char *bd_batch_ledger_describe (const char *input);

gboolean
bd_batch_ledger_has (const BdBatchLedger *self, const char *input_state, const char *output);
void bd_batch_ledger_add (BdBatchLedger *self, const char *input_state, const char *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdBatchLedger, bd_batch_ledger_free)
