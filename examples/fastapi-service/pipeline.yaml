service: { start: "python -m uvicorn app:app --port $PORT", ready: /health }
scenarios: [{ name: refund, post: /tickets, json: { order_id: ORD-1007 } }]
spec: spec.yaml
verifier: { at: app.py#check_reply, artifact: reply, context: order }
sink: { response: json.reply }
model: { script: ["We have refunded order ORD-1007 in full. The money will reach you within five days."] }
