service: { start: "uvicorn fastapi_service:app --port $PORT", ready: /openapi.json }
spec: spec.yaml
scenarios: [{ name: refund, post: /tickets, json: { order_id: ORD-1007 } }]
verifier: { at: fastapi_service.py#moderate, artifact: body, context: ticket }
sink: { http: "POST */mail", artifact: json.body }
outbound: [{ allow: "POST */policy" }]
model:
  script:
    - Hello, we have refunded order ORD-1007 in full. The money should reach your card within five days.
