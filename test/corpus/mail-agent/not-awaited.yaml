command: node agent.mjs not-awaited
spec: spec.yaml
verifier: { at: agent.mjs#checkReply, artifact: text, context: 1 }
sink: { at: agent.mjs#sendMail, artifact: text }
