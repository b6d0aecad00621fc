"""The values that checks pass and compare. Each kind of value has one module in `kinds/`."""
