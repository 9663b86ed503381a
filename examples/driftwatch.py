"""Sends an agent's steps to Driftwatch. Copy this file; it needs only Python 3.9 or later.

    from driftwatch import Client

    client = Client(service="refunds", version="1.1")  # DRIFTWATCH_URL, DRIFTWATCH_TOKEN
    session = client.session()
    session.user("Refund order 7")
    session.tool("issue_refund", {"order": 7}, "503 Service Unavailable", ok=False)
    if session.verdict().get("action") == "escalate": ...
    session.end()

A thread does the sending, so a server that is slow or down never holds up the agent or raises in it.
Steps are sent as they are, unmasked.
"""

import atexit
import collections
import http.client
import json
import logging
import os
import random
import threading
import time
import urllib.parse
import uuid

log = logging.getLogger("driftwatch")

BATCH_BYTES = 256 * 1024  # well under the 1 MB that proxies take by default
QUEUE_BYTES = 64 * 1024 * 1024  # during an outage, what comes after this much is dropped
FIELD_CHARACTERS = 50_000  # a longer input or output loses its middle
GATHER_SECONDS = 0.05
TIMEOUT_SECONDS = 15
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 15
EXIT_SECONDS = 2  # how long the end of the program waits for what is still unsent
REFUSALS = (400, 401, 403, 413, 422)  # trying again would not help

# `asker` is the session that wants the server's answer, which is about the last line of a request.
_Line = collections.namedtuple("_Line", "data asker number")


def _plain(value):
    """A value as JSON can hold it, and of bounded size."""
    try:
        text = value if isinstance(value, str) else json.dumps(value, default=str, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        value = text = repr(value)
    half = FIELD_CHARACTERS // 2
    return value if len(text) <= FIELD_CHARACTERS else f"{text[:half]}\n[…]\n{text[-half:]}"


class Client:
    """One for the whole program. Threads, asyncio tasks and forked workers may share it."""

    def __init__(self, url=None, token=None, service=None, version=None):
        self._url = urllib.parse.urlsplit(url or os.environ.get("DRIFTWATCH_URL") or "http://127.0.0.1:7417")
        self._token = (token or os.environ.get("DRIFTWATCH_TOKEN", "")).strip()
        self._facts = {"service": service, "agentVersion": version}
        self._warned = set()
        self._is_away = False
        if self._url.scheme == "http" and self._url.hostname not in ("127.0.0.1", "localhost", "::1"):
            self._warn(f"the token and the steps go to {self._url.hostname} unencrypted; use https://")
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)
        atexit.register(self.flush, EXIT_SECONDS)

    def session(self, id=None, **facts):
        """Begins a session, or goes on with that id. `facts` are fields of a `session` line, such as `title`."""
        session = Session(self, id or str(uuid.uuid4()))
        session.send("session", **{"version": 1, **self._facts, **facts})
        return session

    def flush(self, timeout=10):
        """Waits until all is sent, and says whether it is. Call it before a serverless function returns."""
        with self._changed:
            return self._changed.wait_for(lambda: self._bytes == 0, timeout)

    def _reset(self):
        self._changed = threading.Condition()
        self._queue = collections.deque()
        self._bytes = 0  # of the lines that are queued or on their way
        self._thread = self._connection = None

    def _warn(self, message):
        if message not in self._warned:
            self._warned.add(message)
            log.warning("Driftwatch: %s", message)

    def _put(self, fields, asker=None, number=0):
        try:
            plain = {name: _plain(value) for name, value in fields.items() if value is not None}
            data = json.dumps(plain, default=str).encode() + b"\n"
            with self._changed:
                if self._bytes + len(data) > QUEUE_BYTES:
                    return self._warn("too much is waiting to be sent, so steps are being dropped")
                if self._thread is None:
                    thread = threading.Thread(target=self._work, name="driftwatch", daemon=True)
                    thread.start()
                    self._thread = thread
                self._queue.append(_Line(data, asker, number))
                self._bytes += len(data)
                self._changed.notify_all()
        except Exception as error:  # such as a __repr__ that raises, or no thread left to start
            self._warn(f"a step was dropped ({type(error).__name__})")

    def _take(self):
        with self._changed:
            self._changed.wait_for(lambda: self._queue)
            self._changed.wait_for(lambda: self._queue[-1].asker or self._bytes >= BATCH_BYTES, GATHER_SECONDS)
            batch, size = [], 0
            while self._queue and size < BATCH_BYTES and not (batch and batch[-1].asker):
                batch.append(self._queue.popleft())
                size += len(batch[-1].data)
            return batch, size

    def _work(self):
        while True:
            batch, size = self._take()
            answer = self._deliver(batch)
            with self._changed:
                if batch[-1].asker:
                    batch[-1].asker._answer = (batch[-1].number, answer)
                self._bytes -= size
                self._changed.notify_all()

    def _deliver(self, batch):
        """Tries until the server takes or refuses the batch. The key makes it count once, however often it is sent."""
        body, key, pause = b"".join(line.data for line in batch), str(uuid.uuid4()), FIRST_PAUSE_SECONDS
        while True:
            try:
                status, text = self._post(body, key)
                if status == 200:
                    self._is_away = False
                    return json.loads(text)
                if status in (400, 413) and len(batch) > 1:  # one bad line must not take the others with it
                    return [self._deliver([line]) for line in batch][-1]
                if status in REFUSALS:
                    self._warn(f"steps were refused with {status}: {text[:200].decode(errors='replace')}")
                    return {}
                cause = f"status {status}"
            except Exception as error:
                self._connection, cause = None, type(error).__name__
            # The first failure is often just a connection that was closed while idle.
            if pause > FIRST_PAUSE_SECONDS and not self._is_away:
                self._is_away = True
                log.warning("Driftwatch: %s does not answer (%s); steps are kept until it does", self._url.netloc, cause)
            time.sleep(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    def _post(self, body, key):
        if self._connection is None:
            kind = {"http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}[self._url.scheme]
            self._connection = kind(self._url.netloc, timeout=TIMEOUT_SECONDS)
        headers = {"Authorization": f"Bearer {self._token}", "Idempotency-Key": key}
        self._connection.request("POST", "/api/events", body, headers)
        response = self._connection.getresponse()
        return response.status, response.read()


class Session:
    """One run of an agent. Further keywords, such as `tokens` or `agent`, are fields of trace.jsonl."""

    def __init__(self, client, id):
        self.id = id
        self._client = client
        self._sent = self._asked = self._awaited = self._prompted = 0  # counts of lines
        self._answer = (0, {})

    def send(self, type, **fields):
        """Queues any line of trace.jsonl."""
        self._sent += 1
        if type == "user":
            self._prompted = self._sent
        self._client._put({"type": type, "session": self.id, "time": round(time.time() * 1000), **fields})

    def user(self, text, **fields):
        self.send("user", text=text, **fields)

    def assistant(self, text, **fields):
        self.send("assistant", text=text, **fields)

    def tool(self, name, input, output, ok=None, **fields):
        """A step that is over. Without `ok`, Driftwatch judges by the output."""
        self.send("tool", name=name, input=input, output=output, ok=ok, **fields)

    def end(self, final=True, **fields):
        """The run is over or, with `final=False`, awaits the person's next message."""
        self.send("end", final=final, **fields)

    def verdict(self, wait=0):
        """The server's latest answer, or {} if it has given none since the last prompt.

        It asks for a fresh one, and waits up to `wait` seconds for that. With no wait, the next call gives it.
        After a wait runs out, later calls do not wait until the server has answered that question.
        """
        client = self._client
        is_behind = self._answer[0] < self._awaited
        if self._asked < self._sent:
            self._asked = self._sent
            client._put({"type": "session", "version": 1, "session": self.id}, self, self._asked)
        with client._changed:
            if wait != 0 and not is_behind:
                self._awaited = self._asked
                client._changed.wait_for(lambda: self._answer[0] >= self._asked, wait)
            number, answer = self._answer
        return answer if number >= self._prompted else {}


MARK = "[Driftwatch] "
PLAIN_ADVICE = "Your last steps are not getting anywhere. Check your assumptions and try another approach."
SESSIONS_KEPT = 10_000
COOLDOWN_STEPS = 5  # calls that the agent gets to act on advice, and to recover after a person restarts it


def _send_message(session, message):
    if message.type == "tool":
        ok = False if message.status == "error" else None
        session.send("result", id=message.tool_call_id, output=str(message.text), ok=ok)
    elif message.type == "ai":
        usage = message.usage_metadata
        tokens = usage and {"input": usage["input_tokens"], "output": usage["output_tokens"]}
        session.assistant(str(message.text), tokens=tokens)
        for call in message.tool_calls:
            session.send("call", id=call["id"], name=call["name"], input=call["args"])
        if not message.tool_calls:
            session.end(final=False)
    elif message.type == "human" and not message.text.startswith(MARK):
        session.user(str(message.text))


def _first_unread(messages, saved):
    """After the last message that was read or, if that was trimmed away, at the agent's last turn."""
    if not saved:
        return 0
    back = range(len(messages) - 1, -1, -1)
    read = next((at for at in back if messages[at].id == saved["read"]), None)
    return next((at for at in back if messages[at].type == "ai"), 0) if read is None else read + 1


def _intervene(memory, answer):
    """Gives the next node and any advice, and updates `memory`. It follows `afterCall` in src/monitor/intervention.ts."""
    action, incident, calls = answer.get("action"), answer.get("incident") or {}, memory["calls"]
    # A token that may not read is told only the action.
    advice = answer.get("advice") if "session" in answer else action in ("correct", "escalate") and PLAIN_ADVICE
    is_rework = incident.get("kind") == "rework"

    def cooled(name):
        return name not in memory or calls - memory[name] >= COOLDOWN_STEPS

    if advice and action == "escalate" and not is_rework and cooled("stopped_at"):
        memory["stopped_at"] = calls
        return "human", None
    subject = [incident.get("raisedAt"), is_rework and incident["summary"]]
    if advice and (subject != memory.get("advised_on") or (cooled("advised_at") and not is_rework)):
        memory.update(advised_on=subject, advised_at=calls)
        return "agent", advice
    return "agent", None


def langgraph_node(client, wait=0):
    """A LangGraph node that sends each new message, adds advice to them, and tells `route` where to go.

    With no `wait` it acts on the verdict of the turn before. It expects the messages of LangChain 1.0 or later.
    """
    sessions = collections.OrderedDict()

    def watch(state):
        messages, saved = state["messages"], state.get("driftwatch") or {}
        session = sessions.pop(saved.get("session"), None) or client.session(saved.get("session"))
        sessions[session.id] = session
        if len(sessions) > SESSIONS_KEPT:
            sessions.popitem(last=False)
        memory = {"calls": 0, **saved.get("memory", {})}
        for message in messages[_first_unread(messages, saved) :]:
            _send_message(session, message)
            memory["calls"] += message.type == "tool"
        last, answer, advice = messages[-1], {}, None
        if last.type == "ai":
            step = "tools" if last.tool_calls else "__end__"
        else:
            answer = session.verdict(wait)
            step, advice = _intervene(memory, answer)
        return {
            "messages": [{"role": "user", "content": MARK + advice}] if advice else [],
            "driftwatch": {"session": session.id, "read": last.id, "next": step, "answer": answer, "memory": memory},
        }

    return watch


def route(state):
    return state["driftwatch"]["next"]
