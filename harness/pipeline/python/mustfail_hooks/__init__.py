"""Hooks the verifier, the sink and the source of a pipeline. harness/pipeline/protocol.ts has the messages."""
