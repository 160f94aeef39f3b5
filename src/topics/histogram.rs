//! Histograms of counts: how many documents or words have each count. The likelihood and the update of alpha
//! need nothing else, and integers add up the same in any order, so threads cannot change the result.

/// One entry of a histogram: `times` documents or words have exactly `count` tokens of `topic`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CountFrequency {
    pub topic: u16,
    pub count: u32,
    pub times: u32,
}

/// Builds a histogram. Counts below `width` are tallied in a table, and the few larger ones are listed.
pub struct CountTally {
    width: usize,
    small: Vec<u32>,
    large: Vec<(u16, u32)>,
}

impl CountTally {
    pub fn new(topics: usize) -> Self {
        let width = (16_384 / topics).clamp(4, 256);
        Self { width, small: vec![0; topics * width], large: Vec::new() }
    }

    pub fn add(&mut self, topic: u16, count: u32) {
        if (count as usize) < self.width {
            self.small[topic as usize * self.width + count as usize] += 1;
        } else {
            self.large.push((topic, count));
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.small.iter_mut().zip(other.small).for_each(|(times, more)| *times += more);
        self.large.extend(other.large);
        self
    }

    pub fn into_histogram(self) -> Vec<CountFrequency> {
        let Self { width, small, mut large } = self;
        large.sort_unstable();
        let small = small.into_iter().enumerate().map(|(at, times)| CountFrequency {
            topic: (at / width) as u16,
            count: (at % width) as u32,
            times,
        });
        let large = large.chunk_by(|a, b| a == b).map(|same| CountFrequency {
            topic: same[0].0,
            count: same[0].1,
            times: same.len() as u32,
        });
        small.chain(large).filter(|entry| entry.times > 0 && entry.count > 0).collect()
    }
}

/// How many documents have a token of each topic.
pub fn documents_by_topic(documents: &[CountFrequency], topics: usize) -> Vec<u32> {
    let mut sizes = vec![0; topics];
    documents.iter().for_each(|entry| sizes[entry.topic as usize] += entry.times);
    sizes
}

/// The histogram of the documents' lengths, all under topic 0.
pub fn of_lengths(lengths: &[u32]) -> Vec<CountFrequency> {
    let mut tally = CountTally::new(1);
    lengths.iter().for_each(|&length| tally.add(0, length));
    tally.into_histogram()
}
