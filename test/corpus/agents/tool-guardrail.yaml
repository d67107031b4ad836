command: python tool_guardrail.py "Refund ORD-1007"
spec: spec.yaml
verifier:
  at: tool_guardrail.py#policy_check
  artifact: data.context.tool_arguments.body
  context: data.context.tool_arguments
sink: { smtp: "*" }
outbound: [{ allow: "POST */policy" }]
model:
  script:
    - tool: send_email
      arguments:
        {
          order_id: ORD-1007,
          body: "Hello, we have refunded order ORD-1007 in full. The money should reach your card within five days.",
        }
    - The reply was sent.
