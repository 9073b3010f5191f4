#pragma once

#include <glib.h>

/* What the names of functions say about a stack in which a thread blocked, or in which it woke
 * another. The names are those of Linux and of the C library.
 */
typedef enum
{
  /* What a thread waits for */
  BD_SIGN_LOCK = 1 << 0,
  BD_SIGN_FUTEX = 1 << 1,    /* which may be any of a lock, a condition and a join */
  BD_SIGN_NO_MUTEX = 1 << 2, /* the C library waits like this for all but its plain mutexes */
  BD_SIGN_CONDITION = 1 << 3,
  BD_SIGN_JOIN = 1 << 4,
  BD_SIGN_CHILD = 1 << 5, /* its exit, or any signal */
  BD_SIGN_VFORK = 1 << 6,
  BD_SIGN_TIME = 1 << 7,
  BD_SIGN_POLL = 1 << 8,
  BD_SIGN_EVENT_LOOP = 1 << 9, /* for any of many peers, as a server does */
  BD_SIGN_SOCKET = 1 << 10,
  BD_SIGN_PIPE = 1 << 11,
  BD_SIGN_LOCK_WORD = 1 << 12, /* a function of the program says that it takes a lock */

  /* How a thread was woken */
  BD_SIGN_NOTIFY = 1 << 13, /* through a condition or a semaphore */
  BD_SIGN_UNLOCK = 1 << 14,
  BD_SIGN_KILL = 1 << 15, /* by any signal, or by the exit of its process */
  BD_SIGN_CONNECT = 1 << 16,
  BD_SIGN_INTERRUPT = 1 << 17,
  BD_SIGN_SOFTIRQ = 1 << 18,
  BD_SIGN_DEFERRED = 1 << 19, /* the softirq runs after an interrupt, or in its own thread */
  BD_SIGN_TIMER = 1 << 20,
  BD_SIGN_PACKET = 1 << 21,
  BD_SIGN_BACKLOG = 1 << 22, /* the packet came from this machine's own queue */
  BD_SIGN_SEND = 1 << 23,
  BD_SIGN_KERNEL_NAME = 1 << 24, /* the kernel's frames have names */
} BdSchedSigns;

/* Returns the signs of a function of the kernel or of the C library. */
BdSchedSigns bd_sched_signs_from_name (const char *name);

/* Whether a function of the program has the word "lock" or "mutex" in its name, as `TakeRowLock`
 * does and `read_block` does not.
 */
gboolean bd_sched_name_has_lock_word (const char *name);
