export const REFUNDS = `---
name: refund-protocol
description: Steps for refunding an order. Load when a customer wants money back.
runtype:
  capabilities:
    inlineTools:
      - name: refund_order
        description: Refunds an order to the card that paid for it.
        type: http
        inputSchema: {type: object, properties: {order: {type: string}}, required: [order]}
        http:
          method: POST
          url: https://payments.example/orders/{order}/refund
          headers:
            Authorization: "Bearer {{secret:PAYMENTS_KEY}}"
      - name: print_return_label
        description: Makes a prepaid label for sending the goods back.
        type: client
---
# Refunding an order

1. Ask for the order number, and check that the order is under 30 days old.
2. If the goods were delivered, call \`print_return_label\`.
3. Call \`refund_order\` once, and say that the money takes up to five days.

Hand any order over 500 to a person.
`;

export const TONE = `---
name: tone-of-voice
description: How we write to customers. Load before answering a complaint.
---
# Tone of voice

- Answer the question in the first sentence.
- Apologise once, for the thing that went wrong.
- Give a date, never "soon".
`;

export const LATE_PARCELS = `---
name: late-parcels
description: What to do when a parcel is past its delivery date.
---
# Late parcels

Under three days late, give the tracking link and the carrier's new date.
After that, offer a replacement or a refund, and let the customer choose.
`;
