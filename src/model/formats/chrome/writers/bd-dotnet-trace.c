/* The habits of `dotnet-trace --format Chromium`, which writes sampled stacks as spans. */

#include "formats/bd-dotnet-leaves.h"
#include "formats/chrome/writers/bd-trace-writer.h"

static gboolean
watches (BdSlice category, BdSlice name)
{
  return bd_slice_is (category, "sampleEvent") &&
         bd_dotnet_leaf_from_name (name) != BD_DOTNET_LEAF_NONE;
}

static char
amend (BdTraceReader *reader, const BdTraceEvent *event, char phase)
{
  return phase == 'B' || phase == 'E' ? BD_PHASE_LEFT_OUT : phase;
}

const BdTraceWriter bd_dotnet_trace_writer = { .watches = watches, .amend = amend };
