#include "base/bd-error.h"

G_DEFINE_QUARK (bd - error - quark, bd_error)
