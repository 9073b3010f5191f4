#include "formats/bd-importer.h"

#include "formats/chrome/bd-chrome.h"
#include "formats/firefox/bd-firefox-importer.h"
#include "formats/folded/bd-folded-importer.h"
#include "formats/heap/bd-heap-importers.h"
#include "formats/perf-data/bd-perf-data-importer.h"
#include "formats/perf-script/bd-perf-script-importer.h"
#include "formats/pprof/bd-pprof-importer.h"
#include "formats/simpleperf/bd-simpleperf-importer.h"
#include "formats/speedscope/bd-speedscope-importer.h"

const BdImporter *const bd_importers[] = {
  &bd_perf_data_importer,    &bd_simpleperf_importer,
  &bd_firefox_importer,      &bd_json_slabs_importer,
  &bd_chrome_trace_importer, &bd_cpuprofile_importer,
  &bd_heapprofile_importer,  &bd_speedscope_importer,
  &bd_dhat_importer,         &bd_pprof_importer,
  &bd_heaptrack_importer,    &bd_perf_script_importer,
  &bd_folded_importer,       NULL,
};
