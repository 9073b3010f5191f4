#include "import/bd-importer.h"

#include "import/chrome/bd-chrome.h"
#include "import/firefox/bd-firefox-importer.h"
#include "import/folded/bd-folded-importer.h"
#include "import/heap/bd-heap-importers.h"
#include "import/perf/bd-perf-script-importer.h"
#include "import/perfdata/bd-perf-data-importer.h"
#include "import/pprof/bd-pprof-importer.h"
#include "import/simpleperf/bd-simpleperf-importer.h"
#include "import/speedscope/bd-speedscope-importer.h"

const BdImporter *const bd_importers[] = {
  &bd_perf_data_importer,    &bd_simpleperf_importer,
  &bd_firefox_importer,      &bd_json_slabs_importer,
  &bd_chrome_trace_importer, &bd_cpuprofile_importer,
  &bd_heapprofile_importer,  &bd_speedscope_importer,
  &bd_dhat_importer,         &bd_pprof_importer,
  &bd_heaptrack_importer,    &bd_perf_script_importer,
  &bd_folded_importer,       NULL,
};
