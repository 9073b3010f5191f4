#pragma once

#include "import/bd-dotnet-leaves.h"
#include "import/speedscope/bd-speedscope-document.h"

/* What the programs that write speedscope files mean by a frame, which the format leaves open. */
typedef struct
{
  BdFrameIndex frame;
  BdDotnetLeaf leaf;
} BdSpeedscopeMeaning;

BdSpeedscopeMeaning bd_speedscope_writers_interpret (const BdSpeedscopeDocument *document,
                                                     const BdSpeedscopeFrame *frame,
                                                     BdBuilder *builder);
