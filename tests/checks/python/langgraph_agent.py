"""A real LangGraph graph under examples/driftwatch.py, with a scripted model that repeats a failing call.

Needs `langgraph`, a running server, DRIFTWATCH_URL, and a DRIFTWATCH_TOKEN that may ingest and read.
"""

import json, os, pathlib, sys, time, urllib.request, uuid

os.environ["LANGSMITH_TRACING"] = "false"
sys.path.insert(0, str(pathlib.Path(__file__).parents[3] / "examples"))

from driftwatch import MARK, Client, langgraph_node, route
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt


class State(MessagesState):
    driftwatch: dict


@tool
def bash(command: str) -> str:
    """Runs a command."""
    raise RuntimeError("1 failed: TypeError: login is not a function")


def agent(state):
    time.sleep(0.3)  # as a model would
    if state["messages"][-1].text == "Stop there":
        return {"messages": [AIMessage("The test still fails.")]}
    call = {"id": str(uuid.uuid4()), "name": "bash", "args": {"command": "npm test"}}
    return {"messages": [AIMessage("Once more.", tool_calls=[call])]}


def human(state):
    return {"messages": [{"role": "user", "content": interrupt(state["driftwatch"]["answer"])}]}


def stored(id):
    headers = {"Authorization": "Bearer " + os.environ["DRIFTWATCH_TOKEN"]}
    request = urllib.request.Request(os.environ["DRIFTWATCH_URL"] + "/api/sessions", None, headers)
    with urllib.request.urlopen(request) as reply:
        return next(session for session in json.load(reply)["sessions"] if session["id"] == id)


client = Client(service="checks", version="1")
for wait in (0, 5):
    graph = StateGraph(State)
    graph.add_node("agent", agent).add_node("tools", ToolNode([bash], handle_tool_errors=True)).add_node("human", human)
    graph.add_node("watch", langgraph_node(client, wait))
    graph.add_edge(START, "agent").add_edge("agent", "watch").add_edge("tools", "watch").add_edge("human", "agent")
    graph.add_conditional_edges("watch", route, ["agent", "tools", "human", END])
    app, thread = graph.compile(InMemorySaver()), {"configurable": {"thread_id": "1"}, "recursion_limit": 400}

    state = app.invoke({"messages": [("user", "Fix the login test")]}, thread)
    assert state["__interrupt__"][0].value["action"] == "escalate"
    state = app.invoke(Command(resume="Stop there"), thread)
    calls = sum(message.type == "tool" for message in state["messages"])
    advice = sum(message.text.startswith(MARK) for message in state["messages"])
    assert client.flush() and advice > 0
    time.sleep(2)
    session = stored(state["driftwatch"]["session"])
    assert (session["steps"], session["statuses"]["failed"], session["service"]) == (calls, calls, "checks"), session
    print(f"wait={wait}: advised {advice} times, handed over after {calls} calls")
