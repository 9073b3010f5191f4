#include "import/bd-importer.h"

const BdImporter *const bd_importers[] = {
  NULL,
};
