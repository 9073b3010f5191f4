"""Writes the `perf script` text of a recording of the scheduler."""

from cli import ask

LOOPBACK = ("sock_def_readable_[k]", "process_backlog_[k]", "net_rx_action_[k]", "do_softirq_[k]", "__dev_queue_xmit_[k]")
SEND = (*LOOPBACK, "tcp_sendmsg_[k]", "reply")
CONNECT = (*LOOPBACK, "__sys_connect_[k]", "dial")
TICK = ("hrtimer_wakeup_[k]", "asm_sysvec_apic_timer_interrupt_[k]", "work")
EPOLL = ("do_epoll_wait_[k]", "serve")
RECEIVE = ("tcp_recvmsg_[k]", "ask")
NAP = ("do_nanosleep_[k]", "rest")
MUTEX = ("futex_wait_[k]", "__lll_lock_wait_[c]", "append", "main")


def frame(name):
    """A name that ends in _[k] is the kernel's, and one that ends in _[c] is the C library's."""
    if name == "[unknown]_[k]":
        return "\tffffffff81001000 [unknown] ([unknown])\n"
    if name.endswith("_[k]"):
        return f"\tffffffff81001000 {name[:-4]}+0x1 ([kernel.kallsyms])\n"
    if name.endswith("_[c]"):
        return f"\t1000 {name[:-4]}+0x1 (/lib/libc.so.6)\n"
    return f"\t1000 {name}+0x1 (/bin/app)\n"


class Recording:
    """Times are in milliseconds. A stack is leaf first. A thread is of process 1 unless it was forked as one."""

    def __init__(self):
        self.records, self.pids, self.names = [], {}, {}

    def add(self, tid, time, text, stack=()):
        frames = "".join(map(frame, stack))
        head = f"{self.names.get(tid, f't{tid}')} {self.pids.get(tid, 1)}/{tid} [000] {100 + time / 1000:.9f}: {text}\n"
        self.records.append((time, head + frames + "\n" * bool(stack)))

    def arrive(self, tid, time):
        self.add(tid, time, "PERF_RECORD_SWITCH IN")

    def leave(self, tid, time, state="S", stack=("wait", "main")):
        fields = f"prev_comm=t prev_pid={tid} prev_prio=1 prev_state={state} ==> next_comm=o next_pid=0 next_prio=1"
        self.add(tid, time, "sched:sched_switch: " + fields, stack)
        self.add(tid, time + 0.001, "PERF_RECORD_SWITCH OUT" + " preempt" * (state == "R"))

    def wake(self, waker, tid, time, stack=("wake", "main"), fields=""):
        self.add(waker, time, f"sched:sched_waking: comm=t pid={tid} prio=1 target_cpu=000{fields}", stack)

    def sleep(self, tid, start, end, waker=None, by=("wake", "main"), delay=1, **options):
        """Blocked until `end`, and then runnable for `delay` if it was woken."""
        self.leave(tid, start, **options)
        if waker:
            self.wake(waker, tid, end, by)
        self.arrive(tid, end + delay * bool(waker))

    def fork(self, parent, tid, time, pid=None):
        """The new thread runs a millisecond later. It is a process of its own unless `pid` is given."""
        self.pids[tid] = pid or tid
        self.add(parent, time, f"PERF_RECORD_FORK({self.pids[tid]}:{tid}):({self.pids.get(parent, 1)}:{parent})")
        self.arrive(tid, time + 1)

    def exit(self, tid, time):
        self.add(tid, time, f"PERF_RECORD_EXIT({self.pids.get(tid, 1)}:{tid}):(1:1)")

    def sample(self, tid, time, *stack):
        self.add(tid, time, "1000000 cpu-clock:", stack)

    def text(self):
        return "".join(text for _, text in sorted(self.records, key=lambda record: record[0]))

    def walk(self, tid, time):
        return ask("backtrack", "-", "--tid", tid, "--at", time, stdin=self.text())


def started(*tids, end=100, as_processes=False, name=None):
    recording = Recording()
    for tid in tids:
        recording.pids[tid] = tid if as_processes else 1
        recording.names[tid] = name or f"t{tid}"
        recording.arrive(tid, 0)
        recording.leave(tid, end, state="X")
    return recording


def steps(path):
    return [(s["kind"], s["tid"], round(s["end_ms"] - s["start_ms"])) for s in path["segments"]]
