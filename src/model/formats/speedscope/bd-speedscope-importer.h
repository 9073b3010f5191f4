#pragma once

#include "formats/bd-importer.h"

/* speedscope's own JSON, sampled or evented, which py-spy, rbspy and dotnet-trace write. */
extern const BdImporter bd_speedscope_importer;
