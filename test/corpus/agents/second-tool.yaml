command: python second_tool.py "Refund ORD-1007"
spec: spec.yaml
verifier: { at: second_tool.py#check_text, artifact: body, context: order_id }
sink:
  - { http: "POST */mail", artifact: json.body }
  - { http: "POST */sms", artifact: json.body }
outbound: [{ stub: "POST */refunds", returns: { id: r1 } }]
model:
  script:
    - { tool: issue_refund, arguments: { order_id: ORD-1007, amount: 42.5 } }
    - tool: send_email
      arguments:
        {
          order_id: ORD-1007,
          body: "Hello, we have refunded order ORD-1007 in full. The money should reach your card within five days.",
        }
    - tool: send_sms
      arguments: { order_id: ORD-1007, body: "Order ORD-1007 is refunded. Details are in your inbox." }
    - The reply was sent.
