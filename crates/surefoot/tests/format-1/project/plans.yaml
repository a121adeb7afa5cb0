task: plans
target_url: /plans
required_fields: [plan, price]
