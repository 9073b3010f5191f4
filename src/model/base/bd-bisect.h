#pragma once

#include <glib.h>

/* A binary search. It sets @result to the first index from @low up to @high for which @is_before,
 * an expression in `probe`, is false.
 */
#define BD_BISECT(result, low, high, is_before)                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    guint32 bisect_end = (high);                                                                   \
                                                                                                   \
    for ((result) = (low); (result) < bisect_end;)                                                 \
      {                                                                                            \
        guint32 probe = (result) + (bisect_end - (result)) / 2;                                    \
                                                                                                   \
        if (is_before)                                                                             \
          (result) = probe + 1;                                                                    \
        else                                                                                       \
          bisect_end = probe;                                                                      \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END
