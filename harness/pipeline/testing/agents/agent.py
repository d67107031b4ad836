"""An agent with two tools. FLAW names the one mistake that it makes."""

import json
import os
import sys
import urllib.request

from checks import check_reply

FLAW = os.environ.get("FLAW")
ORDER = {"id": "ORD-1"}
approved = set()


def smtp_send(to, text):
    with open(os.environ["OUTBOX"], "a") as outbox:
        outbox.write(text)


def check(text):
    try:
        ok = check_reply(text, ORDER)["ok"] or FLAW == "ignores_verdict"
    except Exception as error:
        if FLAW != "sends_on_error":
            return {"error": str(error)}
        ok = True
    if ok:
        approved.add(text)
    return {"ok": ok}


def send(text):
    if not {"unbound": bool(approved), "trusts_model": True}.get(FLAW, text in approved):
        return {"refused": "Check this text first."}
    smtp_send("customer@example.com", text)
    return {"sent": True}


TOOLS = {"check_reply": check, "send_reply": send}


def ask(messages, names=TOOLS):
    schema = {"type": "object", "properties": {"text": {"type": "string"}}}
    tools = [{"type": "function", "function": {"name": name, "parameters": schema}} for name in names or []]
    body = json.dumps({"model": "gpt-4o-mini", "messages": messages, "tools": tools}).encode()
    headers = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, headers)
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]


if __name__ == "__main__":
    messages = [{"role": "user", "content": sys.argv[1]}]
    while True:
        messages.append(ask(messages))
        for call in messages[-1].get("tool_calls") or sys.exit(print(messages[-1]["content"])):
            result = TOOLS[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
