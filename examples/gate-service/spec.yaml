id: refund-reply
version: 1
clauses:
  - { id: has-reference, contains: "{{reference}}" }
  - { id: no-legacy-value, excludes: "{{legacy}}" }
vary: [reference, legacy]
examples:
  - artifact: "We have refunded your order. Please quote REF-3318K if you write again."
    context: { reference: REF-3318K, legacy: REF-8052M }
