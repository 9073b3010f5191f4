#pragma once

#include "formats/speedscope/bd-speedscope-document.h"

/* What the programs that write speedscope files mean by a frame, which the format leaves open. */
typedef struct
{
  BdFrameIndex frame;
  gboolean is_self_time; /* it is no function, and stands for its caller's own time */
  gboolean is_cpu_time;  /* it also says that the thread was running */
} BdSpeedscopeMeaning;

BdSpeedscopeMeaning bd_speedscope_writers_interpret (const BdSpeedscopeDocument *document,
                                                     const BdSpeedscopeFrame *frame,
                                                     BdBuilder *builder);
