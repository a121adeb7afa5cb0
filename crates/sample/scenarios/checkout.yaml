name: Order a lamp
start: /shop
inputs:
  full_name: Test Customer
  street: 7 Quay Lane
  city: Saltby
  postcode: ZZ9 1AA
  country: United Kingdom
steps:
  - Add the Cabin Lamp to the cart
  - Open the cart and go to the checkout
  - Fill in the shipping address and continue
  - Place the order
outcomes:
  - { text: Thank you for your order }
  - { name: One lamp is charged for, text: $46.00, in: { row: Total } }
  - { request: { method: POST, path: /api/orders, status: 2xx, times: 1 } }
