export function total(items) {
  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}

export function shipping(totalCents) {
  return totalCents >= 5000 ? 0 : 495;
}
