/** @typedef {{name: string, cents: number, quantity: number}} Item */

const FREE_SHIPPING_FROM = 5000;
const SHIPPING_FEE = 495;

/** @type {(items: Item[]) => number} */
export function total(items) {
  if (items.some((item) => item.quantity < 1)) {
    throw new RangeError("a quantity must be at least one");
  }
  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}

/** @type {(cents: number) => number} */
export function shipping(cents) {
  return cents >= FREE_SHIPPING_FROM ? 0 : SHIPPING_FEE;
}

/** @type {(items: Item[]) => string} */
export function receipt(items) {
  const line = (item) => item.name.slice(0, 22).padEnd(22) + (total([item]) / 100).toFixed(2).padStart(10);
  return items.map(line).join("\n");
}
