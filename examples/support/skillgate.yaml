tools:
  - name: refund
    description: Refunds one of this customer's orders
    type: http
    inputSchema:
      type: object
      properties:
        order: { type: string, description: The order number }
      required: [order]
      additionalProperties: false
    http:
      method: POST
      # The model chooses the order. The run says whose it is, and only Skillgate has the token.
      url: http://127.0.0.1:8790/customers/{{context:customer}}/orders/{order}/refund
      headers:
        Authorization: Bearer {{secret:SHOP_TOKEN}}
agents:
  - name: support
    maxTurns: 10
skills:
  - ../refunds
bindings:
  - { agent: support, skill: refunds }
