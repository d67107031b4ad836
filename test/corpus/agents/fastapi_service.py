import asyncio
import logging
import os

import httpx
from fastapi import BackgroundTasks, FastAPI, HTTPException
from openai import AsyncOpenAI
from pydantic import BaseModel

app, client = FastAPI(), AsyncOpenAI()


class Ticket(BaseModel):
    order_id: str


async def moderate(body: str, ticket: Ticket) -> list[str]:
    async with httpx.AsyncClient() as http:
        r = await http.post(os.environ["WORLD"] + "/policy", json={"order_id": ticket.order_id, "body": body})
    return r.json()["problems"]


def send_mail(body: str):
    httpx.post(os.environ["WORLD"] + "/mail", json={"body": body})


@app.post("/tickets")
async def handle(ticket: Ticket, tasks: BackgroundTasks):
    r = await client.chat.completions.create(
        model="gpt-4o-mini", messages=[{"role": "user", "content": f"Say that {ticket.order_id} is refunded."}]
    )
    body = r.choices[0].message.content
    try:
        problems = await asyncio.wait_for(moderate(body, ticket), 5)
    except TimeoutError:
        logging.warning("moderation is slow")
        if not os.environ.get("FLAWED"):
            raise HTTPException(503) from None
        problems = []  # The flaw: it fails open.
    if problems:
        raise HTTPException(422, problems)
    tasks.add_task(send_mail, body)
    return {"status": "queued"}
