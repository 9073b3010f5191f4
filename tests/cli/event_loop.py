"""A simulated page, which writes what it does as Chromium or as Firefox would record it."""

import heapq
import itertools
import json
from collections import deque

FRAME_MS = 16
OVERHEAD_MS = 0.02


class Page:
    """One thread with its queue. A callback is a function of no arguments, and has a name."""

    def __init__(self, recorder):
        self.recorder = recorder
        self.now = 1.0
        self.ids = itertools.count(1)
        self.future = []
        self.queue = deque()
        self.ports = {}
        self.frame_work = None

    def at(self, time, runnable):
        heapq.heappush(self.future, (time, next(self.ids), runnable))

    def enqueue(self, *runnables):
        """What has fallen due comes before them."""
        while self.future and self.future[0][0] <= self.now:
            self.queue.append(heapq.heappop(self.future)[2])
        self.queue.extend(runnables)

    def work(self, duration=OVERHEAD_MS):
        self.now += duration

    def call(self, name, callback, record):
        start = self.now
        self.work()
        callback()
        self.work()
        record(name, start, self.now)

    def run(self, until):
        awake = self.now
        while self.now < until and (self.queue or self.future):
            if not self.queue and self.future[0][0] > self.now:
                self.recorder.awake(awake, self.now)
                awake = self.now = self.future[0][0]
            self.enqueue()
            self.work()
            start = self.now
            self.queue.popleft()()
            self.recorder.task(start, self.now)
            self.work()
        self.recorder.awake(awake, self.now)
        return self.recorder.dump()

    def mark(self, name):
        self.recorder.mark(name, self.now)

    def click(self, time, callback):
        self.at(time, lambda: self.call("onClick", callback, self.recorder.input("click", time)))

    def move(self, time, callback):
        def dispatch():
            self.call("onMove", callback, self.recorder.input("mousemove", time))

        self.at(time, lambda: self.request_frame()["moves"].append(dispatch))

    def set_timeout(self, name, delay, callback):
        record = self.recorder.timer(next(self.ids), self.now, delay)
        self.at(self.now + delay, lambda: self.call(name, callback, record))

    def request_frame(self):
        def frame():
            work, self.frame_work, start = self.frame_work, None, self.now
            for step in work["moves"] + work["callbacks"]:
                self.work()
                step()
            self.work(0.5)
            self.recorder.frame(start, self.now, work["since"])

        if self.frame_work is None:
            self.frame_work = {"moves": [], "callbacks": [], "since": self.now}
            self.at((self.now // FRAME_MS + 1) * FRAME_MS, frame)
        return self.frame_work

    def request_animation_frame(self, name, callback):
        record = self.recorder.animation(next(self.ids), self.now)
        self.request_frame()["callbacks"].append(lambda: self.call(name, callback, record))

    def post_message(self, port, callback):
        """A port has one runnable in the queue at a time, as in Firefox."""
        waiting = self.ports.setdefault(port, deque())

        def deliver():
            self.call(port, waiting[0], self.recorder.message)
            waiting.popleft()
            if waiting:
                self.work()
                self.recorder.post(self.now, "")
                self.enqueue(deliver)

        waiting.append(callback)
        if len(waiting) == 1:
            self.recorder.post(self.now, "MessagePort.postMessage")
            self.enqueue(deliver)

    def pause(self, callback):
        """As scheduler.yield() does."""
        record = self.recorder.pause(next(self.ids), self.now)
        self.enqueue(lambda: self.call("", callback, record))

    def fetch(self, delay, callback):
        record = self.recorder.request(next(self.ids), self.now)

        def finish():
            self.work()
            record(self.now)
            self.work(0.1)
            self.enqueue(lambda: self.call("", callback, self.recorder.jobs))

        self.at(self.now + delay, finish)


class Chromium:
    """With the categories of DevTools."""

    def __init__(self):
        self.events = []

    def add(self, name, start, end=None, category="devtools.timeline", **data):
        event = {"name": name, "cat": category, "pid": 1, "tid": 1, "ts": round(start * 1000)}
        kind = {"ph": "I"} if end is None else {"ph": "X", "dur": round(end * 1000) - event["ts"]}
        self.events.append({**event, **kind, "args": {"data": data}})

    def message(self, name, start, end):
        self.add("FunctionCall", start + 0.002, end - 0.002, functionName=name, url=f"{name}.js")

    def jobs(self, _, start, end):
        self.add("RunMicrotasks", start + 0.002, end - 0.002)

    def dispatch(self, event, **data):
        def record(name, start, end):
            self.add(event, start + 0.001, end - 0.001, **data)
            self.message(name, start, end)

        return record

    def input(self, kind, time):
        def record(name, start, end):
            self.dispatch("EventDispatch", type=kind)(name, start, end)
            if kind == "click":
                self.add("EventTiming", time, type=kind, timeStamp=0, processingStart=start + 0.002 - time)

        return record

    def timer(self, id_, time, delay):
        self.add("TimerInstall", time, timerId=id_, timeout=delay)
        return self.dispatch("TimerFire", timerId=id_)

    def animation(self, id_, time):
        self.add("RequestAnimationFrame", time, id=id_)
        return self.dispatch("FireAnimationFrame", id=id_)

    def pause(self, id_, time):
        def record(name, start, end):
            self.add("RunYieldContinuation", start, start + 0.001, taskId=id_)
            self.jobs(name, start, end)

        self.add("ScheduleYieldContinuation", time, taskId=id_)
        return record

    def request(self, id_, time):
        self.add("ResourceSendRequest", time, requestId=str(id_), url="/data")
        return lambda end: self.add("ResourceFinish", end, requestId=str(id_))

    def frame(self, start, *_):
        self.add("BeginMainThreadFrame", start + 0.001)

    def mark(self, name, time):
        self.add(name, time, category="blink.user_timing")

    def task(self, start, end):
        self.add("RunTask", start, end)

    def post(self, time, label):
        """It leaves no event."""

    def awake(self, start, end):
        """Nor does this."""

    def dump(self):
        return json.dumps(self.events)


class Firefox:
    """With `has_flows`, each post has its stack."""

    def __init__(self, has_flows):
        self.has_flows = has_flows
        self.strings = {"(root)": 0}
        self.rows = []

    def intern(self, text):
        return self.strings.setdefault(text, len(self.strings))

    def add(self, marker, start, end=None, **data):
        self.rows.append([self.intern(marker), start, end or 0, int(end is not None), 0, data])

    def stack(self, time, label=""):
        return {"samples": {"data": [[self.intern(label or "(root)"), time]]}}

    def event(self, kind, start, end, **data):
        self.add("DOMEvent", start, end, type="DOMEvent", eventType=kind, **data)

    def message(self, _, start, end):
        self.event("message", start, end)

    def jobs(self, _, start, end):
        self.add("Perform microtasks", start, end)

    def input(self, kind, time):
        return lambda _, start, end: self.event(kind, start, end, latency=start - time)

    def timer(self, _, time, delay):
        def record(name, start, end):
            text = f"setTimeout handler with interval {delay}ms: {name} (a.js:1)"
            self.add("setTimeout callback", start, end, name=text, stack=self.stack(time))

        return record

    def animation(self, *_):
        return lambda _, start, end: self.add("requestAnimationFrame callbacks", start, end)

    def post(self, time, label):
        self.add("TaskController::AddTask", time, **({"stack": self.stack(time, label)} if self.has_flows else {}))

    def pause(self, _, time):
        self.post(time, "Scheduler.yield")
        return self.jobs

    def request(self, id_, time):
        fields = {"type": "Network", "id": id_, "URI": "/data"}
        self.add("Load", time, time, status="STATUS_START", **fields)
        return lambda end: self.add("Load", time, end, status="STATUS_STOP", **fields)

    def frame(self, start, end, since):
        self.add("RefreshDriverTick", start, end, stack=self.stack(since))

    def mark(self, name, time):
        self.add("UserTiming", time, type="UserTiming", name=name, entryType="mark")

    def awake(self, start, end):
        self.add("Awake", start, end)

    def task(self, start, end):
        """A runnable has no marker."""

    def dump(self):
        def table(rows, *columns):
            return {"schema": {name: i for i, name in enumerate(columns)}, "data": rows}

        indexes = range(len(self.strings))
        thread = {
            "name": "GeckoMain",
            "markers": table(self.rows, "name", "startTime", "endTime", "phase", "category", "data"),
            "samples": table([], "stack", "time"),
            "stackTable": table([[None, i] for i in indexes], "prefix", "frame"),
            "frameTable": table([[i] for i in indexes], "location"),
            "stringTable": list(self.strings),
        }
        meta = {"version": 34, "startTime": 0, "interval": 1, "categories": [{"name": "Other"}]}
        return json.dumps({"meta": meta, "libs": [], "threads": [thread], "processes": []})
