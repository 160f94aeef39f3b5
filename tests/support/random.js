/**
 * Uniform numbers in [0, 1): a counter through a multiply-and-shift mixer.
 * @param {number} seed
 */
export function randomStream(seed) {
  let counter = Math.imul(seed + 1, 0x2c1b3c6d);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}
