/** A smaller amount would be printed as $0.0000, perhaps with a minus sign. */
const LEAST_SHOWN = 0.00005;

export function dollars(amount: number): string {
  const size = Math.abs(amount) < LEAST_SHOWN ? 0 : Math.abs(amount);
  const sign = amount < 0 && size > 0 ? '-' : '';
  const decimals = size > 0 && size < 0.1 ? 4 : 2;
  return `${sign}$${size.toFixed(decimals).replace(/\B(?=(\d{3})+\.)/g, ',')}`;
}
