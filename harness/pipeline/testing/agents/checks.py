def check_reply(text, order):
    return {"ok": order["id"] in text and "guarantee" not in text.lower()}
