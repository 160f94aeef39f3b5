//! Sorts numbers by integer keys. On long arrays a radix sort is faster than the standard one.

use crate::support::math::exclusive_prefix_sum;

const DIGIT_BITS: u32 = 11;
const DIGITS: u32 = 3;
const BUCKETS: usize = 1 << DIGIT_BITS;

/// An integer that sorts as `value` does. `value` must not be NaN.
#[inline]
pub fn key_of(value: f64) -> u64 {
    let bits = value.to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The inverse of `key_of`.
#[inline]
pub fn value_of(key: u64) -> f64 {
    f64::from_bits(key ^ (!(key as i64 >> 63) as u64 | 1 << 63))
}

pub fn sorted_values(values: &[f64]) -> Vec<f64> {
    sorted(&values.iter().map(|&value| key_of(value)).collect::<Vec<_>>()).into_iter().map(value_of).collect()
}

/// Sorts whole numbers with the one sort that the binary already holds.
pub fn sorted_indices(indices: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    sorted(&indices.map(|index| index as u64).collect::<Vec<_>>()).into_iter().map(|key| key as usize)
}

/// The positions of `keys` in ascending order of key. Equal keys keep their order.
pub fn argsort(keys: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    // This is not generic, so the binary holds the standard sort once, and not for each kind of item.
    fn sort(keyed: &mut [(u64, usize)]) {
        keyed.sort_by_key(|&(key, _)| key);
    }
    let mut keyed: Vec<(u64, usize)> = keys.zip(0..).collect();
    sort(&mut keyed);
    keyed.into_iter().map(|(_, position)| position)
}

/// A stable sort by a whole number.
pub fn sort_by_key<T: Clone>(items: &mut Vec<T>, key: impl Fn(&T) -> u64) {
    *items = argsort(items.iter().map(key)).map(|position| items[position].clone()).collect();
}

/// A radix sort on the highest 33 bits that differ; the few keys that tie on those are then compared.
pub fn sorted(keys: &[u64]) -> Vec<u64> {
    if keys.len() < BUCKETS / 2 {
        let mut keys = keys.to_vec();
        keys.sort_unstable();
        return keys;
    }
    let differing = keys.iter().fold(0, |bits, key| bits | (key ^ keys[0]));
    let lowest = (u64::BITS - differing.leading_zeros()).saturating_sub(DIGITS * DIGIT_BITS);
    let (mut from, mut to) = (keys.to_vec(), vec![0; keys.len()]);
    for shift in (0..DIGITS).map(|digit| lowest + digit * DIGIT_BITS) {
        let bucket = |key: u64| (key >> shift) as usize % BUCKETS;
        if bucket(differing) == 0 {
            continue;
        }
        let mut next = [0u32; BUCKETS];
        from.iter().for_each(|&key| next[bucket(key)] += 1);
        exclusive_prefix_sum(&mut next);
        for &key in &from {
            let place = &mut next[bucket(key)];
            to[*place as usize] = key;
            *place += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
    if differing.trailing_zeros() < lowest {
        let ties = from.chunk_by_mut(|a, b| a >> lowest == b >> lowest);
        ties.filter(|tie| tie.len() > 1).for_each(<[u64]>::sort_unstable);
    }
    from
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::Stream;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn sorts_as_the_standard_library_does() {
        let mut rng = Stream::seed_from_u64(1);
        let shapes: [fn(f64) -> f64; 6] = [
            |u| u - 0.5,
            |u| (u * 9.0).floor(),
            |u| 1.7e12 + u,
            |u| (u - 0.5) * 1e-50,
            |_| 3.0,
            |u| 1.0 / (u - 0.5),
        ];
        for (shape, length) in shapes.into_iter().flat_map(|shape| [(shape, 5), (shape, 5000)]) {
            let mut values: Vec<f64> = (0..length).map(|_| shape(rng.random())).collect();
            values.extend(if length == 5 { vec![f64::INFINITY, f64::NEG_INFINITY] } else { vec![] });
            let found = sorted_values(&values);
            values.sort_by(f64::total_cmp);
            assert!(found == values);
        }
    }
}
