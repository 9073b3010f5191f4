#include "formats/common/sched/bd-sched-signs.h"

#include <string.h>

#define MAX_PARTS 10

static const struct
{
  BdSchedSigns sign;
  const char *parts[MAX_PARTS];
} signs[] = {
  { BD_SIGN_LOCK,
    { "lll_lock_wait", "pthread_mutex_", "pthread_rwlock_", "lock_contended", "futex_lock_pi",
      "locks_lock_inode_wait", "fcntl_setlk", "sys_flock", "rwsem_down_", "__mutex_lock" } },
  { BD_SIGN_FUTEX, { "futex" } },
  { BD_SIGN_CONDITION,
    { "pthread_cond_", "sem_wait", "sem_timedwait", "sem_clockwait", "pthread_barrier_" } },
  { BD_SIGN_NO_MUTEX, { "futex_abstimed_wait" } },
  { BD_SIGN_JOIN, { "pthread_join", "pthread_clockjoin" } },
  { BD_SIGN_CHILD,
    { "kernel_wait", "wait4", "waitid", "waitpid", "sigsuspend", "sys_pause", "sigtimedwait" } },
  { BD_SIGN_VFORK, { "kernel_clone", "_do_fork", "vfork" } },
  { BD_SIGN_TIME, { "nanosleep" } },
  { BD_SIGN_POLL, { "sys_poll", "sys_ppoll", "__poll", "do_select", "__select", "pselect" } },
  { BD_SIGN_EVENT_LOOP,
    { "epoll_wait", "epoll_pwait", "io_cqring_wait", "sys_accept", "libc_accept", "accept4" } },
  { BD_SIGN_SOCKET,
    { "recvmsg", "recvfrom", "libc_recv", "sock_read_iter", "sk_wait_data", "sk_stream_wait_",
      "sock_alloc_send_", "sys_connect" } },
  { BD_SIGN_PIPE, { "pipe_read", "pipe_write", "fifo_open", "eventfd_read", "tty_read" } },
  { BD_SIGN_NOTIFY, { "pthread_cond_signal", "pthread_cond_broadcast", "sem_post" } },
  { BD_SIGN_UNLOCK, { "lll_lock_wake", "mutex_unlock", "rwlock_unlock" } },
  { BD_SIGN_KILL, { "complete_signal", "signal_wake_up", "zap_other_threads" } },
  { BD_SIGN_CONNECT, { "sys_connect" } },
  { BD_SIGN_INTERRUPT,
    { "sysvec_", "common_interrupt", "timer_interrupt", "handle_irq_event", "do_IRQ",
      "el0_interrupt", "el1_interrupt", "hrtimer_wakeup" } },
  { BD_SIGN_SOFTIRQ, { "do_softirq", "handle_softirqs" } },
  { BD_SIGN_DEFERRED, { "irq_exit", "run_ksoftirqd" } },
  { BD_SIGN_TIMER, { "hrtimer_wakeup", "hrtimer_run_queues", "run_timer", "process_timeout" } },
  { BD_SIGN_PACKET, { "net_rx_action" } },
  { BD_SIGN_BACKLOG, { "process_backlog" } },
  { BD_SIGN_SEND, { "__dev_queue_xmit", "netif_rx" } },
};

BdSchedSigns
bd_sched_signs_from_name (const char *name)
{
  BdSchedSigns found = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
    for (gsize k = 0; k < MAX_PARTS && signs[i].parts[k] != NULL; k++)
      if (strstr (name, signs[i].parts[k]) != NULL)
        found |= signs[i].sign;

  return found;
}

gboolean
bd_sched_name_has_lock_word (const char *name)
{
  static const char *const words[] = { "lock", "mutex" };

  /* Arguments do not count, since a condition's has the type of its mutex. */
  const char *end = name + strcspn (name, "(<");

  /* Java parks a thread with this class, whatever the thread waits for. */
  if (strstr (name, "LockSupport") != NULL)
    return FALSE;

  for (const char *start = name; start < end; start++)
    for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
      if ((start == name || g_ascii_isupper (*start) || !g_ascii_isalpha (start[-1])) &&
          g_ascii_tolower (*start) == words[i][0] && g_str_has_prefix (start + 1, words[i] + 1) &&
          !g_ascii_islower (start[strlen (words[i])]))
        return TRUE;

  return FALSE;
}
