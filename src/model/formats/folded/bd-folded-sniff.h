#pragma once

#include "formats/bd-importer.h"

/* Folded stacks have no signature, and many a log or table has lines that end in a number. This
 * weighs the lines that read as stacks against those that do not.
 */
BdMatch bd_folded_sniff (const BdHead *head);
