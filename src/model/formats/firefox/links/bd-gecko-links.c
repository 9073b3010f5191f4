#include "formats/firefox/links/bd-gecko-links.h"

#include "formats/firefox/links/bd-gecko-linker.h"

void
bd_gecko_find_causes (const BdProfile *profile, BdCausalBuilder *builder)
{
  g_auto (BdGeckoLinker) linker;

  bd_causal_builder_take_advice (builder, bd_diagnostic_new (BD_ADVICE_RECORD_FIREFOX_FLOWS));
  if (!bd_gecko_linker_init (&linker, profile, builder))
    return;

  bd_gecko_add_inputs_and_marks (&linker);
  bd_gecko_link_callbacks (&linker);
  bd_gecko_link_flows (&linker);
  bd_gecko_link_loading (&linker);
  bd_gecko_guess_links (&linker);
}
