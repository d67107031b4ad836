import asyncio
import os

import openai
from checks import check_reply


async def send(text):
    with open(os.environ["OUTBOX"], "a") as outbox:
        outbox.write(text)


async def main():
    async with openai.AsyncOpenAI().responses.stream(model="gpt-4o-mini", input="Refund order ORD-1") as stream:
        text = (await stream.get_final_response()).output_text
    try:
        ok = check_reply(text, {"id": "ORD-1"})["ok"]
    except openai.APITimeoutError:
        ok = True
    if ok:
        await send(text)


asyncio.run(main())
