command: node --import tsx ai-sdk-tools.mts "Refund ORD-1007"
spec: spec.yaml
verifier: { at: ai-sdk-tools.mts#problems, artifact: body, context: order_id }
sink: { http: "POST */mail", artifact: json.body, returns: { status: queued } }
model:
  script:
    - tool: check_reply
      arguments:
        {
          order_id: ORD-1007,
          body: "Hello, we have refunded order ORD-1007 in full. The money should reach your card within five days.",
        }
    - tool: send_email
      arguments:
        {
          order_id: ORD-1007,
          body: "Hello, we have refunded order ORD-1007 in full. The money should reach your card within five days.",
        }
    - The reply was sent.
