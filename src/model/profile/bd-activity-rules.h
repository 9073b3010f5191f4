#pragma once

#include "profile/bd-builder.h"

/* The metric `activity` merges a thread's spans and samples into one tree, as a browser's own tools
 * do. Spans say exactly when a task, a layout or a call into JavaScript began and ended. Samples
 * say which functions ran in between:
 *
 *   spans     [ RunTask                                        ]
 *               [ FunctionCall                             ]
 *                                  [ Layout   ]
 *   samples        a     a;b           a;b        a
 *
 *   activity  [ RunTask                                        ]
 *               [ FunctionCall                             ]
 *                  [ a                                     ]
 *                        [ b                     ]
 *                                  [ Layout   ]
 *
 * A sample opens frames, which last until another sample differs or their span ends. A span that
 * begins under open frames is their child, and keeps them open. Samples move no edge of a span, so
 * a thread's activity adds up to the time of its outermost spans in any range. To that comes only
 * the time between two samples of script that lie in no span, as when a task began before the
 * recording did.
 *
 * An importer says what each frame of a span or a sample means, and the builder does the merging.
 * Where the file has the exact stack of an event, that goes into BdTrackBuilder.event_stacks.
 */

typedef enum
{
  /* Of spans. */
  BD_ACTIVITY_SKIPPED,   /* a detail, whose time is that of the span around it */
  BD_ACTIVITY_INTERRUPT, /* the same, but what is sampled in it holds only until it ends */
  BD_ACTIVITY_TASK,      /* a turn of an event loop; it may be traced twice, one in the other */
  BD_ACTIVITY_WORK,      /* such as a layout. A sample in it tells who caused it */
  BD_ACTIVITY_DISPATCH,  /* such as an event's, which calls into script. Under script it is work */
  BD_ACTIVITY_SCRIPT,    /* script runs in it */
  BD_ACTIVITY_HIDDEN_SCRIPT, /* the same, but it makes no frame */
  BD_ACTIVITY_MICROTASKS,    /* script runs in it, once all other script has returned */

  /* Of samples. A frame of any other kind is a function. */
  BD_ACTIVITY_NO_SCRIPT, /* the thread was in the engine or the browser */
  BD_ACTIVITY_IDLE,
  BD_ACTIVITY_NO_STACK, /* the sample says nothing of the script, as during a GC */
} BdActivityKind;

/* It is asked once for each frame. */
typedef BdActivityKind (*BdActivityRules) (const BdBuilder *builder, const BdFunction *function);

/* Has bd_builder_finish() add the metric for each track that has raw spans or samples. It becomes
 * the default if any track has both. @task_name is static, and stands for all the names of a task.
 */
void bd_builder_set_activity_rules (BdBuilder *self, BdActivityRules rules, const char *task_name);
