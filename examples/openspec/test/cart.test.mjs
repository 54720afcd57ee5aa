import assert from "node:assert/strict";
import { test } from "node:test";

import { shipping, total } from "../src/cart.mjs";

test("Scenario: Empty cart", () => {
  assert.equal(total([]), 0);
});

test("prices are summed by quantity", () => {
  const tea = { cents: 350, quantity: 2 };
  const mug = { cents: 900, quantity: 1 };
  assert.equal(total([tea, mug]), 1600);
});

// cart/large-order
test("ships free from 50.00", () => {
  assert.equal(shipping(5000), 0);
  assert.equal(shipping(4999), 495);
});
