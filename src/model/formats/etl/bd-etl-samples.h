#pragma once

#include "formats/etl/bd-etl-stacks.h"

/* The CPU samples of a trace, and the walks that give them their stacks.
 *
 * A sample has only an address. Its stack follows in events of their own, which name the sample's
 * thread and time. The kernel's half is walked at once. The user's half is walked when the thread
 * leaves the kernel, and only once, however many samples were taken meanwhile:
 *
 *   time 10   sample in the kernel, and its walk    K1
 *   time 11   sample in the kernel, and its walk    K2
 *   time 12   the user's half, for time 10          U      gives U K1 and U K2
 *
 * Windows leaves the user's half out for some samples, such as those in interrupts. They get the
 * next one of their thread, as they do in PerfView.
 *
 * With stack caching, a walk has a key in place of addresses. A key is defined when it leaves the
 * cache, and is then used for another stack, so a walk takes the next definition.
 */
typedef struct BdEtlSamples BdEtlSamples;

/* Both must outlive the result. */
BdEtlSamples *bd_etl_samples_new (BdEtlTasks *tasks, BdEtlStacks *stacks);
void bd_etl_samples_free (BdEtlSamples *self);

/* Reads one of the kernel's events. Returns FALSE if it has nothing to do with samples. */
gboolean
bd_etl_samples_read (BdEtlSamples *self, const BdEtlEvent *event, const BdEtlHeader *header);

/* Adds the samples to their tracks, once the tasks, the code and the stacks are sealed. Returns how
 * many there were.
 */
guint64 bd_etl_samples_commit (BdEtlSamples *self);
