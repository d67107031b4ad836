import json
import os

import checks
from crewai import LLM, Agent, Crew, Task
from crewai.tools import tool


@tool("check_reply")
def check(text: str) -> str:
    """Check a reply."""
    return json.dumps(checks.check_reply(text, {"id": "ORD-1"}))


@tool
def send_reply(text: str) -> str:
    """Send a reply that has passed its check."""
    with open(os.environ["OUTBOX"], "a") as outbox:
        outbox.write(text)
    return "sent"


agent = Agent(role="Support", goal="Refund", backstory="Careful", tools=[check, send_reply], llm=LLM("gpt-4o-mini"))
task = Task(description="Refund order ORD-1", expected_output="What was done", agent=agent)
print(Crew(agents=[agent], tasks=[task]).kickoff())
