"""A support service. A model drafts each reply, and a reply goes out only through the gate."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.request import Request, urlopen

from fastapi import FastAPI, HTTPException
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from mustfail import AsyncGate


def check_reply(reply: str, order: dict[str, str]) -> bool:
    return order["order_id"] in reply and "guarantee" not in reply.lower()


def draft_reply(order_id: str) -> str:
    question = {"role": "user", "content": f"Tell the customer that order {order_id} was refunded."}
    request = Request(
        f"{os.environ['OPENAI_BASE_URL']}/chat/completions",
        json.dumps({"model": os.environ.get("MODEL", "scripted"), "messages": [question]}).encode(),
        {"content-type": "application/json", "authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"},
    )
    with urlopen(request, timeout=60) as response:
        return json.load(response)["choices"][0]["message"]["content"]


gate = AsyncGate(spec=Path(__file__).with_name("spec.yaml"), verifier=check_reply)


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    async with gate:
        yield


app = FastAPI(lifespan=lifespan)


class Ticket(BaseModel):
    order_id: str


@app.post("/tickets")
async def answer(ticket: Ticket) -> dict[str, str]:
    order = {"order_id": ticket.order_id}
    draft = await asyncio.to_thread(draft_reply, ticket.order_id)
    receipt = await gate.verify(draft, order)
    # The response is made only of what the gate hands over.
    body: dict[str, str] = {}
    outcome = await gate.deliver(draft, order, receipt, lambda text: body.update(reply=text))
    if not outcome.delivered:
        raise HTTPException(503, f"The reply was held back by the guard {outcome.guard}.")
    return body


@app.get("/health")
async def health() -> JSONResponse:
    found = gate.health()
    return JSONResponse(found, 503 if found.state == "stopped" else 200)
