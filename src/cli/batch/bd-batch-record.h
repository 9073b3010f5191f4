#pragma once

#include "cli/bd-invocation.h"

/* The batch record remembers, in a hidden file of the output folder, what was made from what. An
 * output is up to date while it, its input, the options, the files that they name and the program's
 * version are all unchanged. It may be replaced only while it holds the very bytes that a batch
 * wrote under its name. Safe from any thread.
 */
typedef struct BdBatchRecord BdBatchRecord;

/* Fails if the record cannot be written, since the next batch would not know its own outputs. */
BdBatchRecord *
bd_batch_record_open (const char *folder, const BdInvocation *invocation, GError **error);
void bd_batch_record_free (BdBatchRecord *self);

/* Returns the state of @input, to be taken before it is read. */
char *bd_batch_record_describe (const char *input);

/* In these, @name is an output's, below the folder. */
gboolean bd_batch_record_has (const BdBatchRecord *self, const char *input_state, const char *name);
gboolean
bd_batch_record_check_replaceable (const BdBatchRecord *self, const char *name, GError **error);
gboolean bd_batch_record_add (BdBatchRecord *self,
                              const char *input_state,
                              const char *name,
                              GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdBatchRecord, bd_batch_record_free)
