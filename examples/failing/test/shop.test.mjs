import assert from "node:assert/strict";
import { test } from "node:test";

import { shipping, total } from "../src/shop.mjs";

test("cart/AC-1: sums prices by quantity", () => {
  const tea = { name: "Tea", cents: 350, quantity: 2 };
  const mug = { name: "Mug", cents: 900, quantity: 1 };
  assert.equal(total([tea, mug]), 1600);
});

test("AC-1: a large order ships free", () => {
  assert.equal(shipping(5000), 0);
});

test("shipping/AC-2: a small order pays the fee", () => {
  assert.equal(shipping(4999), 495);
});
